package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tenon/internal/dev/rig"
	. "tenon/internal/dev/testbed"
)

var (
	fencedCode   = regexp.MustCompile("(?ms)^```.*?^```")
	inlineCode   = regexp.MustCompile("`[^`]*`")
	linkTarget   = regexp.MustCompile(`\]\(([^)]+)\)`)
	headingLine  = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInAnchors = regexp.MustCompile(`[^a-z0-9_ -]`)
	pageMention  = regexp.MustCompile(`docs/[a-z-]+\.md(#[a-z0-9-]+)?`)
)

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	Must(t, err)
	return string(content)
}

// filesEndingIn lists the files of the checkout's own folders whose names have the suffix, without test data.
func filesEndingIn(t *testing.T, suffix string) []string {
	var files []string
	root := rig.Path(".")
	Must(t, filepath.WalkDir(root, func(path string, entry os.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != root && slices.Contains([]string{".git", "bin", "node_modules", "testdata"}, entry.Name()):
			return filepath.SkipDir
		case strings.HasSuffix(path, suffix):
			files = append(files, path)
		}
		return nil
	}))
	return files
}

// leadsSomewhere reports whether a link's file exists, and has a heading for its anchor as GitHub spells those.
func leadsSomewhere(t *testing.T, link string) bool {
	file, anchor, _ := strings.Cut(link, "#")
	if _, err := os.Stat(file); err != nil || anchor == "" {
		return err == nil
	}
	headings := headingLine.FindAllStringSubmatch(fencedCode.ReplaceAllString(readFile(t, file), ""), -1)
	return slices.ContainsFunc(headings, func(heading []string) bool {
		return anchor == strings.ReplaceAll(notInAnchors.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-")
	})
}

func TestEveryLinkInTheManualLeadsSomewhere(t *testing.T) {
	t.Parallel()
	links := 0
	for _, page := range filesEndingIn(t, ".md") {
		prose := inlineCode.ReplaceAllString(fencedCode.ReplaceAllString(readFile(t, page), ""), "")
		for _, match := range linkTarget.FindAllStringSubmatch(prose, -1) {
			links++
			link := filepath.Join(filepath.Dir(page), match[1])
			if strings.HasPrefix(match[1], "#") {
				link = page + match[1]
			}
			if !strings.HasPrefix(match[1], "https://") && !leadsSomewhere(t, link) {
				t.Errorf("%s has a broken link to %s", page, match[1])
			}
		}
	}
	Equal(t, "links were found", links > 0, true)
}

func TestEveryPageThatTheCodeNamesExists(t *testing.T) {
	t.Parallel()
	for _, file := range filesEndingIn(t, ".go") {
		for _, page := range pageMention.FindAllString(readFile(t, file), -1) {
			if !leadsSomewhere(t, rig.Path(page)) {
				t.Errorf("%s names %s, which does not exist", file, page)
			}
		}
	}
}
