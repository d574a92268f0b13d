package e2e

import (
	"archive/tar"
	"bufio"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/version"
)

// publishRelease writes an archive of the Kubernetes provider and any other programs, and its checksum. It is not compressed, to save time.
func publishRelease(t *testing.T, dir string, others ...string) {
	name := "tenon-v" + version.Tenon + "-" + runtime.GOOS + "-" + runtime.GOARCH + ".tar.gz"
	file, err := os.Create(filepath.Join(dir, name))
	Must(t, err)
	digest := sha256.New()
	zipped, err := gzip.NewWriterLevel(io.MultiWriter(file, digest), gzip.NoCompression)
	Must(t, err)
	entries := tar.NewWriter(zipped)
	for _, program := range append(others, "pulumi-resource-kubernetes") {
		content, err := os.ReadFile(filepath.Join(bin, program))
		Must(t, err)
		Must(t, entries.WriteHeader(&tar.Header{Name: program, Mode: 0o755, Size: int64(len(content))}))
		_, err = entries.Write(content)
		Must(t, err)
	}
	Must(t, errors.Join(entries.Close(), zipped.Close(), file.Close()))
	Must(t, os.WriteFile(filepath.Join(dir, "checksums.txt"), fmt.Appendf(nil, "%x  %s\n", digest.Sum(nil), name), 0o644))
}

// withoutTenon returns a YAML project in which nothing is installed.
func withoutTenon(t *testing.T) *project {
	p := &project{Space: Use(t), dir: t.TempDir()}
	p.write("Pulumi.yaml", "name: $NS\nruntime: yaml\n")
	p.program(settings("one"))
	return p.start()
}

func TestAFreshCloneRunsThePinnedRelease(t *testing.T) {
	t.Parallel()
	p := withoutTenon(t)
	server := p.Repository(false)
	publishRelease(t, server.Dir)
	p.write(".gitignore", ".tenon/\n*.lock\n")
	// clone commits the project, and clones it as git does by default on Windows, for a user whose home is empty.
	clone := func() *project {
		home := t.TempDir()
		p.shell("git init -q && git add --all && git -c user.name=test -c user.email=test@example.com commit -qm change")
		p.run("git", "clone", "--config", "core.autocrlf=true", ".", filepath.Join(home, "a teammate's clone"))
		return &project{Space: p.Space, dir: filepath.Join(home, "a teammate's clone"), env: append([]string{"HOME=" + home, "TENON_CACHE_DIR="}, p.env...)}
	}

	p.tenon("install", "kubernetes")
	Mentions(t, clone().pulumiFails("up", "--stack", p.Name), "run-tenon-install-to-make-this-folder", "no folder at path")

	Mentions(t, p.tenon("install", "--from", server.URL), "pins Tenon "+version.Tenon+" for kubernetes, from")
	teammate := clone()
	teammate.env = append(teammate.env, "TENON_FROM="+server.URL+"/absent")
	Mentions(t, teammate.pulumiFails("up", "--stack", p.Name), "tenon launcher: could not fetch")
	teammate.env = teammate.env[:len(teammate.env)-1]
	before := server.Requests.Load()
	out := teammate.pulumi("up", "--stack", p.Name)
	Mentions(t, out, "settings created")
	Omits(t, out, "warning")
	Equal(t, "the value", p.Object("v1", "ConfigMap", "settings").At("data key"), any("one"))
	Equal(t, "downloads", server.Requests.Load()-before, int64(1))
	Equal(t, "changes in the clone", teammate.run("git", "status", "--porcelain", "--ignored"), "")

	Mentions(t, p.tenon("install", "kubernetes"), "replaced the pinned launcher")
	p.tenon("uninstall")
	Equal(t, "hidden files", p.shell("ls -A | grep '^[.]'"), ".git\n.gitignore\n")
	Equal(t, "the project file", p.run("cat", "Pulumi.yaml"), "name: "+p.Name+"\nruntime: yaml\n")
}

func TestRunSwitchesOneCommand(t *testing.T) {
	t.Parallel()
	p := withoutTenon(t)
	const files = "find . -type f | sort | xargs cksum"
	before := p.shell(files)
	out := p.tenon("run", "--", "pulumi", "up", "--yes", "--skip-preview")
	Mentions(t, out, "2 created")
	Equal(t, "Pulumi's warnings", strings.Count(out, "from $PATH at "+bin), 1)
	Equal(t, "the project's files", p.shell(files), before)
	Equal(t, "what --provider leaves out", p.tenon("run", "--provider", "kubernetes", "sh", "-c", "command -v pulumi-resource-aws-native || echo none"), "none\n")

	t.Log("a pulumi that the command starts is checked too")
	p.write("other/Pulumi.yaml", "name: other\nruntime: yaml\nplugins: {providers: [{name: kubernetes, path: .}]}")
	for line, want := range map[string]string{
		"cd other && pulumi preview":                     "does not lead to Tenon",
		"PULUMI_IGNORE_AMBIENT_PLUGINS=1 pulumi preview": "PULUMI_IGNORE_AMBIENT_PLUGINS is set",
	} {
		out, code := p.fails("tenon", "run", "--", "sh", "-c", line)
		Mentions(t, out, want)
		Equal(t, "exit code", code, 2)
	}
}

func TestRunServesAnInlineProgram(t *testing.T) {
	t.Parallel()
	p := &project{Space: Use(t), dir: t.TempDir()}
	p.env = []string{"KUBECONFIG=" + p.Kubeconfig(nil)}
	p.write("deploy.js", `
		const { LocalWorkspace } = require("@pulumi/pulumi/automation");
		const { ConfigMap } = require("@pulumi/kubernetes/core/v1/configMap");
		const program = async () => { new ConfigMap("inline", { metadata: { name: "inline" }, data: { a: "1" } }); };
		LocalWorkspace.createStack({ projectName: "$NS", stackName: "$NS", program }, { secretsProvider: process.argv[2] })
		    .then((stack) => stack.up({ onOutput: console.log }));`)
	Mentions(t, p.tenon("run", "--", node.Binary, "deploy.js", SecretsProvider), "from $PATH at "+bin)
	Equal(t, "the value", p.Object("v1", "ConfigMap", "inline").At("data a"), any("1"))
}

func TestRunBecomesTheCommand(t *testing.T) {
	t.Parallel()
	p := &project{Space: Use(t), dir: t.TempDir()}
	cmd := p.command("tenon", "run", "--", "sh", "-c", `trap 'exit 42' INT; echo $$; while :; do sleep 0.1; done`)
	stdout, err := cmd.StdoutPipe()
	Must(t, err)
	Must(t, cmd.Start())
	pid, err := bufio.NewReader(stdout).ReadString('\n')
	Must(t, err)
	// With no process in between, nothing can repeat a signal or stand between the command and its terminal.
	Equal(t, "the command's process", pid, fmt.Sprintln(cmd.Process.Pid))
	Must(t, cmd.Process.Signal(syscall.SIGINT))
	Mentions(t, cmd.Wait(), "exit status 42")
}
