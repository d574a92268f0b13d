package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	. "tenon/internal/dev/testbed"
)

func folderWith(t *testing.T, names ...string) string {
	dir := t.TempDir()
	for _, name := range names {
		Must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		Must(t, os.WriteFile(filepath.Join(dir, name), []byte("text of "+name), 0o644))
	}
	return dir
}

func TestNoticesComeFromTheTopAndFromAboveLinkedPackages(t *testing.T) {
	dir := folderWith(t, "LICENSE.md", "NOTICE", "notice.go", "LICENSE_TEMPLATE", "forked/COPYING", "forked/pkg/a.go", "unused/LICENSE")
	files, err := module{"m v1", dir, []string{filepath.Join(dir, "forked", "pkg")}}.noticeFiles()
	Must(t, err)
	Equal(t, "files", files, []string{"LICENSE.md", "NOTICE", filepath.Join("forked", "COPYING")})
}

func TestAModuleWithNoLicenceStopsTheRelease(t *testing.T) {
	dir := folderWith(t, "NOTICE", "license.go", "forked/LICENSE")
	_, err := notices([]module{{"m v1", dir, []string{filepath.Join(dir, "forked")}}})
	Mentions(t, err, "m v1 has no licence file")
}

// This packs stand-ins for the programs, but lists what the real ones link, so it fails for a new module with no licence.
func TestAnArchiveCarriesTheNoticesOfWhatItsProgramsLink(t *testing.T) {
	host, programs := platform{runtime.GOOS, runtime.GOARCH}, archives[0].programs
	packed, err := host.pack(t.Context(), folderWith(t, programs...), programs)
	Must(t, err)
	unpack := exec.Command("tar", "-xzOf", "-")
	unpack.Stdin = packed
	out, err := unpack.Output()
	Must(t, err)
	for _, phrase := range []string{
		"standard library " + runtime.Version() + ": LICENSE", "The Go Authors", "\nhelm.sh/helm/", "\nk8s.io/client-go v",
		"\ngithub.com/aws/aws-sdk-go-v2 v", ": NOTICE.txt", "Apache License", "text of tenon", "text of " + kubernetes,
	} {
		Equal(t, "the archive has "+phrase, strings.Contains(string(out), phrase), true)
	}
	Equal(t, "it names a module that only tests use", strings.Contains(string(out), "pgregory.net/rapid"), false)
}
