package install

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	. "tenon/internal/dev/testbed"
)

const (
	platform = runtime.GOOS + "-" + runtime.GOARCH
	awkward  = `it's a "[$name]" & more`
)

// publish writes a release whose programs print its version and their arguments, and returns the archive's path.
func publish(t *testing.T, dir, version string) string {
	programs, name := t.TempDir(), "tenon-v"+version+"-"+platform+".tar.gz"
	for _, program := range []string{"tenon", command("kubernetes"), command("aws-native")} {
		Must(t, os.WriteFile(filepath.Join(programs, program), []byte("#!/bin/sh\nprintf '%s|' "+version+` "$@"`), 0o755))
	}
	archive, err := exec.Command("tar", "-czf", "-", "-C", programs, ".").Output()
	Must(t, err)
	Must(t, WriteFile(filepath.Join(dir, name), archive, 0o644))
	Must(t, WriteFile(filepath.Join(dir, checksumsName), fmt.Appendf(nil, "%x  %s\n", sha256.Sum256(archive), name), 0o644))
	return filepath.Join(dir, name)
}

// A server has one release, in a folder with an awkward name.
type server struct {
	*httptest.Server
	archive   string
	downloads atomic.Int32
	// intercept, if set, sees each request for the archive first, and says whether it has answered.
	intercept func(http.ResponseWriter, *http.Request) bool
}

func serve(t *testing.T) *server {
	root := t.TempDir()
	s := &server{archive: publish(t, filepath.Join(root, awkward), "1.0.0")}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if path.Base(r.URL.Path) != checksumsName {
			if s.downloads.Add(1); s.intercept != nil && s.intercept(w, r) {
				return
			}
		}
		http.FileServer(http.Dir(root)).ServeHTTP(w, r)
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *server) from() string { return s.URL + "/" + awkward + "/" }

// A checkout is a pinned project, on a machine whose home is empty.
type checkout struct {
	*testing.T
	file, home string
	env        []string
}

func pinned(t *testing.T, from string) *checkout {
	c := &checkout{T: t, file: filepath.Join(t.TempDir(), awkward, "Pulumi.yaml"), home: filepath.Join(t.TempDir(), awkward)}
	Must(t, WriteFile(c.file, []byte("name: p\n"), 0o644))
	c.pin(from)
	return c
}

func (c *checkout) pin(from string) {
	release, _, err := FindRelease(c.Context(), from, c.file)
	Must(c, err)
	Must(c, All.Pin(c.file, release))
}

func (c *checkout) path(name string) string {
	return filepath.Join(filepath.Dir(c.file), LauncherFolder, name)
}

func (c *checkout) lock() string {
	text, err := os.ReadFile(c.path(lockName))
	Must(c, err)
	return string(text)
}

// A launch is a launcher that has been started, in a process group of its own, as Pulumi starts one.
type launch struct {
	*exec.Cmd
	out, messages bytes.Buffer
}

func (c *checkout) start(program string) *launch {
	l := &launch{Cmd: exec.CommandContext(Step(c), c.path(program), "a b", "$c")}
	l.Env = append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + c.home}, c.env...)
	l.Stdout, l.Stderr, l.SysProcAttr = &l.out, &l.messages, &syscall.SysProcAttr{Setpgid: true}
	Must(c, l.Start())
	return l
}

func (c *checkout) finishes(l *launch, version string) {
	c.Helper()
	if err := l.Wait(); err != nil {
		c.Fatalf("%v\n%s", err, &l.messages)
	}
	Equal(c, "standard output", l.out.String(), version+"|a b|$c|")
	Omits(c, l.messages.String(), "hunter2")
}

func (c *checkout) runs(version string) {
	c.Helper()
	c.finishes(c.start(command("kubernetes")), version)
}

func (c *checkout) fails(phrases ...string) {
	c.Helper()
	l := c.start(command("kubernetes"))
	Mentions(c, l.Wait(), "exit status 2")
	Equal(c, "standard output", l.out.String(), "")
	Mentions(c, l.messages.String(), phrases...)
	Omits(c, l.messages.String(), "hunter2")
}

func TestLaunchersThatStartTogetherFetchOnce(t *testing.T) {
	s := serve(t)
	c, started := pinned(t, s.from()), make(chan struct{})
	s.intercept = func(http.ResponseWriter, *http.Request) bool { <-started; return false }
	var launches []*launch
	for range 3 {
		launches = append(launches, c.start("tenon"), c.start(command("kubernetes")), c.start(command("aws-native")))
	}
	close(started)
	for _, l := range launches {
		c.finishes(l, "1.0.0")
	}
	Equal(t, "downloads", s.downloads.Load(), int32(1))
	s.Close()
	c.runs("1.0.0")
}

func TestALauncherThatIsKilledHalfwayHoldsNobodyUp(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGINT} {
		s := serve(t)
		c, halfway := pinned(t, s.from()), make(chan struct{})
		s.intercept = func(w http.ResponseWriter, r *http.Request) bool {
			if s.downloads.Load() > 1 {
				return false
			}
			fmt.Fprint(w, "half of it")
			_ = http.NewResponseController(w).Flush()
			close(halfway)
			<-r.Context().Done()
			return true
		}
		first := c.start(command("kubernetes"))
		<-halfway
		second := c.start(command("aws-native"))
		Must(t, syscall.Kill(-first.Process.Pid, signal))
		Equal(t, "the first failed", first.Wait() != nil, true)
		c.finishes(second, "1.0.0")
		c.runs("1.0.0")
	}
}

func TestAFailedFetchExplainsItselfAndIsNotKept(t *testing.T) {
	s := serve(t)
	c := pinned(t, s.from())
	s.intercept = func(w http.ResponseWriter, _ *http.Request) bool { fmt.Fprint(w, "something else"); return true }
	c.fails("wrong checksum", fmt.Sprintf("the archive has %x", sha256.Sum256([]byte("something else"))))
	s.Close()
	c.fails("could not fetch "+s.URL, "TENON_FROM")
	left, err := exec.Command("find", c.home, "-type", "f").Output()
	Must(t, err)
	Equal(t, "files in the cache", string(left), "")

	c.env = []string{"TENON_FROM=" + filepath.Dir(s.archive)}
	c.runs("1.0.0")
}

func TestALoginIsUsedButNeitherCommittedNorPrinted(t *testing.T) {
	s := serve(t)
	s.intercept = func(w http.ResponseWriter, r *http.Request) bool {
		_, password, _ := r.BasicAuth()
		if password != "hunter2" {
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
		}
		return password != "hunter2"
	}
	withLogin := strings.Replace(s.from(), "://", "://me:hunter2@", 1)
	c := pinned(t, withLogin)
	Omits(t, c.lock(), "hunter2", "me:")
	c.fails("401", ".netrc")
	Must(t, WriteFile(filepath.Join(c.home, ".netrc"), []byte("machine 127.0.0.1 login me password hunter2\n"), 0o600))
	c.runs("1.0.0")

	c.home, c.env = t.TempDir(), []string{"TENON_FROM=" + withLogin + "absent"}
	c.fails("404")
	c.env = []string{"TENON_FROM=" + withLogin}
	c.runs("1.0.0")
}

func TestAnUpgradeAndItsRevertEachRunTheirOwnVersion(t *testing.T) {
	c := pinned(t, serve(t).from())
	c.runs("1.0.0")
	old, vendored := c.lock(), filepath.Join(filepath.Dir(c.file), awkward)
	publish(t, vendored, "2.0.0")
	c.pin(vendored)
	c.runs("2.0.0")
	Must(t, os.WriteFile(c.path(lockName), []byte(old), 0o644))
	c.runs("1.0.0")

	t.Log("tenon run overrides the pin")
	other := t.TempDir()
	Must(t, exec.Command("tar", "-xzf", publish(t, other, "3.0.0"), "-C", other).Run())
	c.env = []string{runSetting + "=" + other}
	c.runs("3.0.0")
}

func TestALockThatAPersonHasEditedIsReadOrRefused(t *testing.T) {
	c := pinned(t, serve(t).from())
	lock := c.lock()
	sum := lock[len(lock)-65 : len(lock)-1]
	for text, want := range map[string]string{
		"\uFEFF" + strings.ReplaceAll(lock, "\n", " \t\r\n\r\n  "):                      "",
		strings.TrimSpace(strings.Replace(lock, " "+sum, "\t"+strings.ToUpper(sum), 1)): "",
		strings.Replace(lock, sum, sum[1:], 1):                                          "not 64 hexadecimal digits",
		strings.Replace(lock, sum, strings.Repeat("0", 64), 1):                          "wrong checksum",
		strings.Replace(lock, "version 1.0.0", "version 1.0.1", 1):                      "could not fetch",
		strings.Replace(lock, "version 1.0.0", "version ../1", 1):                       "needs a line such as",
		strings.Replace(lock, "\n"+platform, "\nplan9-386", 1):                          "no checksum for " + platform,
		lock + "version 2.0.0\n":                                                        "line 6: version is given twice",
		lock + "<<<<<<< HEAD\n":                                                         "line 6: expected",
		lock + "https://me:hunter2@127.0.0.1/\n":                                        "line 6: expected",
		"":                                                                              "needs a line such as",
	} {
		Must(t, os.WriteFile(c.path(lockName), []byte(text), 0o644))
		if want == "" {
			c.runs("1.0.0")
		} else {
			c.fails(want)
		}
	}
}
