package drift

import (
	"regexp"
	"strings"
	"testing"
	"unicode"

	"tenon/internal/kube/field"
	"tenon/internal/kube/finding"
)

// reportWith has the text in every place that a cluster or a program can fill.
func reportWith(text string) Report {
	short := finding.Field{
		Shown: text, Ours: "y", Theirs: text, Fate: finding.Restored, Beside: text, Owners: []field.Manager{{Name: text, Subresource: text, Time: text}},
	}
	long := short
	long.Ours, long.Theirs = "a\nb\n", "a\n"+text+"\n"
	return Report{
		Checked: 1, Drifted: 1, Unread: []Unread{{Object: text, Reason: text}},
		Objects: []Object{{Object: text, Via: text, Event: &Event{"missing", text, finding.Left}, Fields: []Field{fieldOf(short), fieldOf(long)}}},
	}
}

var awkward = []string{
	"\x1b[2J\x1b]0;MARK\a", "\u009b31mMARK\r", "\u202eMARK", "` MARK", "MARK `` x ` MARK`", "\n```\n# MARK", "\n    ````\nMARK",
	"<img src=MARK> @MARK [a](MARK)", `\` + "` MARK", "\n\nMARK",
}

func TestTextHasNoEscapesButItsOwn(t *testing.T) {
	colours := regexp.MustCompile("\x1b\\[[0-9]+m")
	for _, text := range awkward {
		var plain, coloured strings.Builder
		if reportWith(text).WriteText(&plain, false) != nil || reportWith(text).WriteText(&coloured, true) != nil {
			t.Fatal("writing failed")
		}
		if strings.ContainsFunc(plain.String(), func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }) {
			t.Errorf("%q gives %q", text, plain.String())
		}
		if coloured.String() == plain.String() || colours.ReplaceAllString(coloured.String(), "") != plain.String() {
			t.Errorf("%q in colour gives %q", text, coloured.String())
		}
	}
}

// outsideCode drops code blocks and spans by CommonMark's rule: each ends at the next run of as many backticks as began it.
func outsideCode(markdown string) string {
	var b strings.Builder
	open := ""
	for _, token := range regexp.MustCompile("`+|[^`]+").FindAllString(markdown, -1) {
		switch {
		case open == "" && token[0] == '`':
			open = token
		case open == "":
			b.WriteString(token)
		case token == open:
			open = ""
		}
	}
	return b.String() + open
}

func TestMarkdownKeepsOthersTextInCode(t *testing.T) {
	for _, text := range awkward {
		var b strings.Builder
		if err := reportWith(text).WriteMarkdown(&b); err != nil {
			t.Fatal(err)
		}
		_, list, _ := strings.Cut(b.String(), "\n\n")
		if outside := outsideCode(list); strings.Contains(outside, "MARK") || strings.Contains(outside, "`") || !strings.Contains(list, "MARK") {
			t.Errorf("%q gives:\n%s", text, list)
		}
		for line := range strings.Lines(list) {
			if !strings.HasPrefix(line, "- ") && !strings.HasPrefix(line, "  - ") && !strings.HasPrefix(line, "    ") {
				t.Errorf("%q leaves the list with the line %q", text, line)
			}
		}
	}
}

func TestMarkdownFitsAComment(t *testing.T) {
	report := reportWith(strings.Repeat("x", 50))
	for range 10 {
		report.Objects = append(report.Objects, report.Objects...)
	}
	var b strings.Builder
	if err := report.WriteMarkdown(&b); err != nil || b.Len() > 65_536 || !strings.Contains(b.String(), "too long") {
		t.Errorf("%d characters, error %v", b.Len(), err)
	}
}
