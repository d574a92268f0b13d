package install

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "tenon/internal/dev/testbed"
)

func TestChecksumsAreRead(t *testing.T) {
	a, b := strings.Repeat("a", 64), strings.Repeat("b", 64)
	r, err := parseChecksums("\uFEFF" + strings.ToUpper(a) + "  tenon-v1.2.0-rc.1-linux-amd64.tar.gz\r\n" +
		b + "  pulumi-resource-kubernetes-v4.999.0+tenon.1.2.0-linux-amd64.tar.gz\n\n" + b + " *./tenon-v1.2.0-rc.1-darwin-arm64.tar.gz")
	Must(t, err)
	Mentions(t, r.lock(), "version 1.2.0-rc.1\n", "darwin-arm64 "+b+"\nlinux-amd64 "+a+"\n")

	const name = "  tenon-v1.0.0-linux-amd64.tar.gz\n"
	for text, want := range map[string]string{
		"<html>Sign in</html>": "lists no tenon-v",
		"abc" + name:           "line 1",
		a + name + b + name:    "two checksums",
		a + name + b + "  tenon-v2.0.0-linux-arm64.tar.gz": "both 1.0.0 and 2.0.0",
	} {
		_, err := parseChecksums(text)
		Mentions(t, err, want)
	}
}

func TestNoErrorQuotesACredential(t *testing.T) {
	server := serve(t)
	host := strings.TrimPrefix(server.URL, "http://")
	for from, want := range map[string]string{
		"http://hunter2@" + host + "/absent":      "404",
		"http://me:hunter2@" + host + "/%zz":      "not a valid URL",
		"http://me:1/hunter2@" + host:             "not a valid URL",
		"http://" + host + "?token=hunter2":       "query",
		"ftp://me:hunter2@" + host:                "https or http",
		"me:hunter2@" + host:                      "neither a folder nor a URL",
		"https://hunter2:hunter2@" + host + "/v1": "HTTPS client",
		"": "neither a folder nor a URL",
	} {
		_, _, err := FindRelease(t.Context(), from, "Pulumi.yaml")
		Mentions(t, err, want)
		Omits(t, err, "hunter2")
	}
}

func TestAFolderInTheRepositoryIsPinnedByARelativePath(t *testing.T) {
	top := t.TempDir()
	Must(t, os.MkdirAll(filepath.Join(top, "repo", ".git"), 0o755))
	for dir, want := range map[string]string{"repo/vendor": "./../vendor", "shared": filepath.Join(top, "shared")} {
		publish(t, filepath.Join(top, dir), "1.0.0")
		release, _, err := FindRelease(t.Context(), filepath.Join(top, dir), filepath.Join(top, "repo", "infra", "Pulumi.yaml"))
		Must(t, err)
		Equal(t, "from", release.From, want)
	}
}
