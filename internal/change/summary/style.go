package summary

import "strings"

// A Colour is a terminal's code for a colour or a weight. The zero value leaves text as it is.
type Colour string

// The colours that reports use.
const (
	Bold   Colour = "1"
	Faint  Colour = "2"
	Red    Colour = "31"
	Green  Colour = "32"
	Yellow Colour = "33"
	Cyan   Colour = "36"
)

// Paint returns the text in the colour if isOn, and otherwise as it is.
func (c Colour) Paint(isOn bool, text string) string {
	if !isOn || c == "" {
		return text
	}
	return "\x1b[" + string(c) + "m" + text + "\x1b[0m"
}

// LongestComment keeps Markdown inside GitHub's limit for a comment, which is 65,536 characters.
const LongestComment = 60_000

// Fence returns a run of at least the given number of backticks that the text does not have.
func Fence(text string, least int) string {
	fence := strings.Repeat("`", least)
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence
}
