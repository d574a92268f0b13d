package textdiff

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestLines(t *testing.T) {
	long := strings.Repeat("x", 300)
	for name, c := range map[string]struct {
		before, after string
		want          []string
	}{
		"equal":          {"a\n", "a\n", nil},
		"one line":       {"a\nb\nc\nd\ne\n", "a\nb\nC\nd\ne\n", []string{"  b", "- c", "+ C", "  d"}},
		"from nothing":   {"", "a\nb\n", []string{"+ a", "+ b"}},
		"last line ends": {"a", "a\n", []string{"  a", "+ "}},
		"near edits":     {"a\nb\nc", "A\nb\nC", []string{"- a", "+ A", "  b", "- c", "+ C"}},
		"far edits":      {"a\n1\n2\n3\n4\n5\n6\n7\nb", "A\n1\n2\n3\n4\n5\n6\n7\nB", []string{"- a", "+ A", "  1", "  ...", "  7", "- b", "+ B"}},
		"escapes":        {"a", "a\x1b[2J\r\u202e", []string{"- a", `+ a\x1b[2J\r\u202e`}},
		"like a diff":    {"@@ a\n--- b\n", "@@ a\n+++ b\n", []string{"  @@ a", "- --- b", "+ +++ b"}},
		"long line": {long + "old" + long, long + "new" + long, []string{
			"- ..." + long[:30] + "old" + long[:67] + "...", "+ ..." + long[:30] + "new" + long[:67] + "...",
		}},
		"two changes in a long line": {"v=1 " + long + " safe=true end", "v=2 " + long + " safe=false end", []string{
			"- v=1 " + long[:96] + "... safe=true ...", "+ v=2 " + long[:96] + "... safe=false ...",
		}},
		"two changes in a long word": {"1" + long + "a", "2" + long + "b", []string{
			"- 1" + long[:99] + "... (more changes follow)", "+ 2" + long[:99] + "... (more changes follow)",
		}},
		"long run": {strings.Repeat("a\n", 11), "b\n", append(slices.Repeat([]string{"- a"}, 8), "  ... 3 more lines removed", "+ b")},
	} {
		if got := Lines(c.before, c.after); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAnyDifferenceShowsWithinBounds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := func() string {
		var b strings.Builder
		for range random.IntN(1 << random.IntN(10)) {
			b.WriteString([]string{"\n", "\n", "a", "b", "-", "\xff", strings.Repeat("é", 70)}[random.IntN(7)])
		}
		return b.String()
	}
	for range 1000 {
		before, after := text(), text()
		lines := Lines(before, after)
		if shows := slices.ContainsFunc(lines, func(line string) bool { return line[0] != ' ' }); shows == (before == after) || len(lines) > maxLines {
			t.Fatalf("%q to %q gives %q", before, after, lines)
		}
		if all := All(before, after); (len(all) == 0) != (before == after) || slices.ContainsFunc(all, func(line string) bool { return strings.Contains(line, "more") }) {
			t.Fatalf("%q to %q gives, in full, %q", before, after, all)
		}
		for _, line := range lines {
			if !slices.Contains([]string{"- ", "+ ", "  "}, line[:2]) || utf8.RuneCountInString(strings.TrimSuffix(line, " (more changes follow)")) > maxWidth+8 || !utf8.ValidString(line) {
				t.Fatalf("%q to %q gives the line %q", before, after, line)
			}
		}
	}
}
