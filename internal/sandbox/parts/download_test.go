package parts

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"tenon/internal/userdir"
)

// A mirror serves files on loopback, by host and path.
type mirror struct {
	files    map[string]string
	requests atomic.Int32
	// before may answer a request itself, and reports whether it did.
	before func(http.ResponseWriter, *http.Request) bool
}

// newMirror also empties the cache, and leaves on PATH only a micromamba that installs a stub control plane.
func newMirror(t *testing.T) *mirror {
	m := &mirror{files: map[string]string{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		m.requests.Add(1)
		if m.before != nil && m.before(w, r) {
			return
		}
		if content, ok := m.files[strings.TrimPrefix(r.URL.Path, "/mirror/")]; ok {
			fmt.Fprint(w, content)
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	bin := t.TempDir()
	script := "#!/bin/sh\nPATH=/bin:/usr/bin\nmkdir -p \"$5/bin\" && cd \"$5/bin\" || exit\n" +
		"for p in " + strings.Join(controlPlane, " ") + "; do printf conda >$p; chmod +x $p; done\n"
	if err := os.WriteFile(filepath.Join(bin, "micromamba"), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv(DownloadsSetting, strings.Replace(server.URL, "//", "//user:hunter2@", 1)+"/mirror/")
	t.Setenv(userdir.CacheSetting, t.TempDir())
	t.Setenv("PATH", bin)
	for _, name := range []string{"KUBEBUILDER_ASSETS", Etcd.Setting, Kubernetes.Setting, Kubectl.Setting, Pulumi.Setting} {
		t.Setenv(name, "")
	}
	return m
}

// publish serves a part as its makers lay it out. Each program's content is "published".
func (m *mirror) publish(t *testing.T, p Part, system string) {
	content := fstest.MapFS{"folder/README.md": {}}
	for _, prog := range p.programs {
		content[p.programs[0].name+"/"+prog.name] = &fstest.MapFile{Data: []byte("published")}
	}
	for _, f := range p.published(system, runtime.GOARCH) {
		var data bytes.Buffer
		var err error
		switch path.Ext(f.file) {
		case ".gz":
			compressed := gzip.NewWriter(&data)
			archive := tar.NewWriter(compressed)
			err = errors.Join(archive.AddFS(content), archive.Close(), compressed.Close())
		case ".zip":
			archive := zip.NewWriter(&data)
			err = errors.Join(archive.AddFS(content), archive.Close())
		default:
			data.WriteString("published")
		}
		if err != nil {
			t.Fatal(err)
		}
		sum := fmt.Sprintf("%x", sha256.Sum256(data.Bytes()))
		if path.Ext(f.checksums) != ".sha256" {
			sum = fmt.Sprintf("%x  another.zip\n%s  %s\n", sha256.Sum256(nil), sum, path.Base(f.file))
		}
		m.files[f.file], m.files[f.checksums] = data.String(), sum
	}
}

// publishedFor returns the part as it is published for another system.
func publishedFor(p Part, system string) Part {
	list := p.published
	p.published = func(_, arch string) []published { return list(system, arch) }
	return p
}

func expectPrograms(t *testing.T, p Part, dir, content string) {
	t.Helper()
	if entries, err := os.ReadDir(dir); err != nil || len(entries) != len(p.programs) || p.missingFrom(dir) != "" {
		t.Fatalf("%s: the folder has %v (%v)", p.Name, entries, err)
	}
	for _, prog := range p.programs {
		if got, err := os.ReadFile(filepath.Join(dir, prog.name)); string(got) != content {
			t.Errorf("%s is %q, not %q (%v)", prog.name, got, content, err)
		}
	}
}

func TestPublishedBinariesAreDownloadedOnceAndKeptFromTheTests(t *testing.T) {
	for _, system := range []string{"linux", "darwin"} {
		m := newMirror(t)
		wanted := []Part{publishedFor(Etcd, system), publishedFor(Pulumi, system), publishedFor(Kubectl, system), publishedFor(Kubernetes, "linux")}
		for _, p := range wanted {
			m.publish(t, p, system)
		}
		var progress bytes.Buffer
		if err := GetQuickly(t.Context(), &progress, nil, wanted...); err != nil {
			t.Fatal(err, progress.String())
		}
		m.requests.Store(0)
		for _, p := range wanted {
			dir := os.Getenv(p.Setting)
			expectPrograms(t, p, dir, "published")
			t.Setenv(p.Setting, "")
			if again, err := p.Quick().Get(t.Context(), io.Discard); again != dir || m.requests.Load() != 0 {
				t.Errorf("%s: the second time gave %q after %d requests (%v)", p.Name, again, m.requests.Load(), err)
			}
			if found, err := p.Find(io.Discard); found != "" || err != nil {
				t.Errorf("the tests would use %q (%v)", found, err)
			}
		}
	}
}

func TestAFailedDownloadFallsBackAndLeavesNothing(t *testing.T) {
	last := publishedKubernetes("linux", runtime.GOARCH, "kube-scheduler")
	stall := func(start string) func(*mirror) {
		return func(m *mirror) {
			silenceLimit = 200 * time.Millisecond
			m.before = func(w http.ResponseWriter, r *http.Request) bool {
				if start != "" {
					fmt.Fprint(w, start)
					w.(http.Flusher).Flush()
				}
				<-r.Context().Done()
				return true
			}
		}
	}
	for name, c := range map[string]struct {
		spoil func(*mirror)
		says  string
	}{
		"a changed file": {func(m *mirror) { m.files[last.file] = "changed" }, "the checksum of kube-scheduler is"},
		"no file":        {func(m *mirror) { delete(m.files, last.file) }, "404"},
		"no checksum":    {func(m *mirror) { delete(m.files, last.checksums) }, "404"},
		"a login page":   {func(m *mirror) { m.files[last.checksums] = "<html>" }, "has no checksum of kube-scheduler"},
		"endless redirects": {func(m *mirror) {
			m.before = func(w http.ResponseWriter, r *http.Request) bool {
				http.Redirect(w, r, r.URL.Path, http.StatusFound)
				return true
			}
		}, "redirects too often"},
		"silence":          {stall(""), "no answer"},
		"silence half way": {stall("ab"), "no answer"},
	} {
		t.Run(name, func(t *testing.T) {
			defer func(limit time.Duration) { silenceLimit = limit }(silenceLimit)
			m, p := newMirror(t), publishedFor(Kubernetes, "linux")
			m.publish(t, p, "linux")
			c.spoil(m)
			var progress bytes.Buffer
			dir, err := p.Quick().Get(t.Context(), &progress)
			if said := progress.String(); err != nil || !strings.Contains(said, c.says) || strings.Contains(said, "hunter2") {
				t.Fatalf("%v\n%s", err, said)
			}
			expectPrograms(t, p, dir, "conda")
		})
	}
}

func TestNothingIsDownloadedForTheTestsOrWhenDownloadsAreOff(t *testing.T) {
	m := newMirror(t)
	m.publish(t, Kubernetes, "linux")
	dir, err := Kubernetes.Get(t.Context(), io.Discard)
	if err != nil || m.requests.Load() != 0 {
		t.Fatalf("%d requests, %v", m.requests.Load(), err)
	}
	if quick, err := Kubernetes.Quick().Find(io.Discard); quick != dir {
		t.Errorf("the demo finds %q, not the tests' copy (%v)", quick, err)
	}
	for value, valid := range map[string]bool{"off": true, "OFF": false, "false": false, "mirror.example": false, "file:///mirror": false} {
		t.Setenv(DownloadsSetting, value)
		if base, err := Etcd.Quick().downloadBase(); base != "" || (err == nil) != valid {
			t.Errorf("%s: %q, %v", value, base, err)
		}
	}
}

func TestPulumiIsFoundThroughALinkOnPath(t *testing.T) {
	m := newMirror(t)
	m.publish(t, Pulumi, runtime.GOOS)
	installed, err := Pulumi.Quick().Get(t.Context(), io.Discard)
	if err == nil {
		installed, err = filepath.EvalSymlinks(installed)
	}
	if err = errors.Join(err, os.Symlink(filepath.Join(installed, "pulumi"), filepath.Join(os.Getenv("PATH"), "pulumi"))); err != nil {
		t.Fatal(err)
	}
	if found, err := Pulumi.Find(io.Discard); found != installed {
		t.Errorf("found %q, %v", found, err)
	}
}
