package doc

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Printable spells each character that a terminal would obey or hide as Go would in a string, such as \x1b or \n.
// Pass through it any text that comes from a cluster or a program: a name, a key, a manager or a message.
func Printable(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsPrint(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}

// PrintableLines is Printable for a whole message, which keeps its line breaks and tabs.
func PrintableLines(text string) string {
	var b strings.Builder
	for _, r := range text {
		if r == '\n' || r == '\t' {
			b.WriteRune(r)
		} else {
			b.WriteString(Printable(string(r)))
		}
	}
	return b.String()
}

// FirstFew shortens a list for a message.
func FirstFew(items []string, most int) []string {
	if len(items) <= most {
		return items
	}
	return append(slices.Clip(items[:most]), fmt.Sprintf("and %d more", len(items)-most))
}
