package install

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	lockName      = "tenon.lock"
	checksumsName = "checksums.txt"
)

// A Release is one version's archives, as a lock pins them.
type Release struct {
	Version string
	// From is the URL or the folder that holds the archives. It has no credentials.
	From string
	// checksums has each archive's SHA-256, by its platform, such as linux-amd64.
	checksums map[string]string
}

// Platforms lists the platforms that the release has an archive for.
func (r Release) Platforms() []string { return slices.Sorted(maps.Keys(r.checksums)) }

// archiveLine matches what sha256sum prints for an archive that holds the command and the providers.
var archiveLine = regexp.MustCompile(`^(\S+)\s+\*?(?:\./)?tenon-v([0-9][0-9A-Za-z.+-]*)-([a-z0-9]+-[a-z0-9]+)\.tar\.gz$`)

var checksum = regexp.MustCompile(`^[0-9a-f]{64}$`)

// parseChecksums reads the release from the text of checksums.txt. It skips the lines for other files.
func parseChecksums(text string) (Release, error) {
	r := Release{checksums: map[string]string{}}
	for i, line := range strings.Split(strings.TrimPrefix(text, "\uFEFF"), "\n") {
		match := archiveLine.FindStringSubmatch(strings.TrimSpace(line))
		if match == nil || match[1] == "#" {
			continue
		}
		sum, version, platform := strings.ToLower(match[1]), match[2], match[3]
		switch earlier, listed := r.checksums[platform]; {
		case !checksum.MatchString(sum):
			return Release{}, fmt.Errorf("line %d does not start with a SHA-256 checksum", i+1)
		case r.Version != "" && r.Version != version:
			return Release{}, fmt.Errorf("it lists both %s and %s: keep each version in a folder of its own", r.Version, version)
		case listed && earlier != sum:
			return Release{}, fmt.Errorf("it has two checksums for %s", platform)
		}
		r.Version, r.checksums[platform] = version, sum
	}
	if r.Version == "" {
		return Release{}, errors.New("it lists no tenon-vVERSION-OS-ARCH.tar.gz: name the folder that `go run ./tools/dist archives` wrote, or a copy of it")
	}
	return r, nil
}

// lock returns the text that the launchers read.
func (r Release) lock() string {
	var text strings.Builder
	text.WriteString("# The Tenon that this project runs, and the SHA-256 of its archive for each platform.\n")
	text.WriteString("# To change it, run `tenon install --from URL`.\n")
	fmt.Fprintf(&text, "version %s\nfrom %s\n", r.Version, r.From)
	for _, platform := range r.Platforms() {
		fmt.Fprintf(&text, "%s %s\n", platform, r.checksums[platform])
	}
	return text.String()
}

var versionLine = regexp.MustCompile(`(?m)^\x{FEFF}?[ \t]*version[ \t]+(\S+)`)

// pinnedVersion returns the version in a launcher folder's lock, for a message.
func pinnedVersion(dir string) string {
	text, _ := os.ReadFile(filepath.Join(dir, lockName))
	if match := versionLine.FindSubmatch(text); match != nil {
		return string(match[1])
	}
	return "at an unknown version"
}
