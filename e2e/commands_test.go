package e2e

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/json"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

func TestSandboxUpEnvDown(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	p := &project{Space: Use(t), dir: t.TempDir(), env: []string{"HOME=" + home, "KUBECONFIG="}}
	const dir = "my sandbox's"
	out, _ := p.fails("tenon", "sandbox", "env", "--dir", dir)
	Mentions(t, out, "not running")

	p.write("precious", "")
	out, _ = p.fails("tenon", "sandbox", "up", "--dir", ".")
	Mentions(t, out, "is not a sandbox's folder")

	t.Cleanup(func() { _ = os.RemoveAll(filepath.Join(p.dir, dir)) }) // this too stops it
	p.tenon("sandbox", "up", "--dir", dir)
	p.tenon("sandbox", "up", "--dir", dir)
	const use = `eval "$(tenon sandbox env --dir "my sandbox's")"; `
	Mentions(t, p.shell(use+"kubectl get pods -n kube-system --cache-dir=cache"), "coredns-", "kube-proxy-", "Running")
	Mentions(t, p.shell(use+"pulumi whoami -v"), "sandbox")
	Mentions(t, p.shell("AWS_PROFILE=mine; "+use+`echo "$AWS_ENDPOINT_URL $AWS_ACCESS_KEY_ID ${AWS_PROFILE-unset}"`), "http://127.0.0.1:", " sandbox unset")
	_, err := os.Stat(filepath.Join(home, ".kube", "config"))
	Equal(t, "the user has no kubeconfig", os.IsNotExist(err), true)

	kubeconfig := p.shell(use + `cat "$KUBECONFIG"`)
	p.tenon("sandbox", "down", "--dir", dir)
	p.write("old", kubeconfig)
	out, _ = p.fails("kubectl", "--kubeconfig=old", "get", "--raw=/readyz")
	Mentions(t, out, "refused")
	p.tenon("sandbox", "down", "--dir", dir)
}

func TestOnlyInstallSwitchesAStack(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	Must(t, os.RemoveAll(filepath.Join(p.dir, ".tenon")))
	p.tenon("install")
	p.program(settings("one"), "  options: {version: 3.30.2}")
	Omits(t, p.pulumi("up"), "warning")

	p.tenon("uninstall", "aws-native")
	Omits(t, p.run("cat", "Pulumi.yaml")+p.run("ls", ".tenon/bin"), "aws-native")
	p.pulumi("preview", "--expect-no-changes")
	p.tenon("uninstall")
	files, err := filepath.Glob(filepath.Join(p.dir, ".*"))
	Must(t, err)
	Equal(t, "hidden files", files, []string(nil))
	Equal(t, "the project file", p.run("cat", "Pulumi.yaml"), "name: "+p.Name+"\nruntime: yaml\n")
	Mentions(t, p.pulumiFails("preview"), "pulumi-resource-kubernetes")

	userBin := t.TempDir()
	out, _ := p.fails("tenon", "install", "--user", "--bin-dir", userBin)
	Mentions(t, out, "is not on PATH")
	p.env = append(p.env, "PATH="+userBin+string(filepath.ListSeparator)+os.Getenv("PATH"))
	p.tenon("install", "--user", "--bin-dir", userBin)
	p.pulumi("preview", "--expect-no-changes")
	p.tenon("uninstall", "--user", "--bin-dir", userBin)
	Mentions(t, p.pulumiFails("preview"), "pulumi-resource-kubernetes")
}

// shared is a ConfigMap with a key for each of two managers, and one that they share.
func shared(t *testing.T) (*project, Object) {
	t.Parallel()
	p := &project{Space: Use(t), dir: t.TempDir()}
	p.env = []string{"KUBECONFIG=" + p.Kubeconfig(nil)}
	live := p.Object("v1", "ConfigMap", "shared")
	live.Apply("alpha", "data: {a: '1', both: x}")
	live.Apply("beta", "data: {b.txt: \"two\\nlines\", both: x}")
	return p, live
}

func TestOwners(t *testing.T) {
	p, live := shared(t)
	out := p.tenon("owners", "cm/shared")
	Mentions(t, out, `a: "1"     # alpha (Apply)`, "b.txt: |-  # beta (Apply)", "both: x    # alpha (Apply), beta (Apply)")
	Equal(t, "the output, read as YAML", Parse(t, out)["data"], live.At("data"))
	Omits(t, out, "\x1b", "managedFields")
	Omits(t, p.tenon("owners", "ConfigMap", "shared", "--manager", "alpha"), "b.txt")

	var listed doc.Object
	Must(t, json.Unmarshal([]byte(p.tenon("owners", "deploy/coredns", "-n", "kube-system", "-o", "json")), &listed))
	owners := map[string]any{}
	for _, f := range doc.List(listed, "fields") {
		owners[doc.String(f, "path")] = doc.At(f, "owners")
	}
	Mentions(t, owners["spec.template.spec.containers[name=coredns].ports[containerPort=53,protocol=UDP].name"], "manager:eks")
	Equal(t, "owners of a default", owners["spec.revisionHistoryLimit"], any([]any{}))

	plugins := t.TempDir()
	for _, name := range []string{"kubectl-tenon", "kubectl-owners"} {
		Must(t, os.Symlink(filepath.Join(bin, "tenon"), filepath.Join(plugins, name)))
	}
	p.env = append(p.env, "PATH="+plugins+string(filepath.ListSeparator)+os.Getenv("PATH"))
	Equal(t, "as kubectl tenon owners", p.run("kubectl", "tenon", "owners", "cm/shared"), out)
	Equal(t, "as kubectl owners", p.run("kubectl", "owners", "cm/shared", "--context", "tenon-sandbox"), out)

	for args, want := range map[string]string{"cm/absent": "does not exist", "nosuchkind/x": `no kind "nosuchkind"`, "cm": "KIND/NAME"} {
		out, code := p.fails("tenon", "owners", args)
		Mentions(t, out, want)
		Equal(t, "exit code", code, 2)
	}
}

func TestRelease(t *testing.T) {
	p, live := shared(t)
	data := live.At("data")
	out, _ := p.fails("tenon", "release", "cm/shared", "--manager", "alpha")
	Mentions(t, out, "alpha (Apply) gives to tenon-keeper", "data.a", "nothing was released")
	out, _ = p.fails("tenon", "release", "cm/shared", "--manager", "alpha", "--yes", "data[b.txt]")
	Mentions(t, out, "owns nothing at data[b.txt]")
	out, _ = p.fails("tenon", "release", "cm/shared", "--manager", "gamma", "--yes")
	Mentions(t, out, "the managers are: alpha, beta")

	// answer says yes, after another writer has got in while the question stood.
	answer := func(meanwhile string) (string, error) {
		cmd := p.command("tenon", "release", "cm/shared", "--manager", "alpha")
		stdin, err := cmd.StdinPipe()
		Must(t, err)
		stdout, err := cmd.StdoutPipe()
		Must(t, err)
		cmd.Stderr = cmd.Stdout
		Must(t, cmd.Start())
		reader := bufio.NewReader(stdout)
		_, err = reader.ReadString('?')
		Must(t, err)
		live.Edit("gamma", meanwhile)
		_, err = io.WriteString(stdin, "y\n")
		Must(t, err)
		rest, _ := io.ReadAll(reader)
		return string(rest), cmd.Wait()
	}
	out, err := answer("data: {a: '2'}")
	Mentions(t, out, "changed meanwhile")
	Mentions(t, err, "exit status 2")
	live.Apply("alpha", "data: {a: '1', both: x}")

	_, err = answer("metadata: {labels: {unrelated: x}}")
	Must(t, err)
	Equal(t, "owners", [][]string{live.Owners("data a"), live.Owners("data both"), live.Owners("metadata")},
		[][]string{{"tenon-keeper"}, {"beta"}, {"gamma"}})

	p.tenon("release", "cm/shared", "--manager", "beta", "--to", "delta", "--yes", "data[b.txt]")
	Equal(t, "owners", [][]string{live.Owners("data b.txt"), live.Owners("data both")}, [][]string{{"delta"}, {"beta"}})
	Equal(t, "data", live.At("data"), data)
}

func TestDoctor(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	resource := func(name, options string) string {
		return name + `: {type: "kubernetes:core/v1:ConfigMap", properties: {metadata: {name: ` + strings.TrimSuffix(name, "-again") +
			`}, data: {key: x}}, options: {` + options + `}}`
	}
	p.program(resource("lost", ""), resource("old", ""), resource("twice", ""), resource("gone", ""), resource("well", ""))
	p.pulumi("up")
	Mentions(t, p.tenon("doctor"), "resources: 5. Findings: 0")

	p.program(resource("lost", ""), resource("old", ""), resource("twice", ""), resource("gone", ""), resource("well", ""),
		resource("twice-again", "import: $NS/twice"))
	p.pulumi("up")
	// This is all that a provider killed in mid-create leaves: the object, and no state.
	p.pulumi("state", "delete", "--yes", doc.String(p.stored("lost"), "urn"))
	old := p.Object("v1", "ConfigMap", "old")
	old.Edit("pulumi-kubernetes", "data: {extra: kept}")
	p.Object("v1", "ConfigMap", "gone").Delete()

	p.write("export.json", "\uFEFF"+p.pulumi("stack", "export"))
	problems := func(args ...string) []string {
		out, code := p.fails("tenon", append([]string{"doctor", "-o", "json"}, args...)...)
		Equal(t, "exit code", code, 1)
		var report doc.Object
		Must(t, json.Unmarshal([]byte(out), &report))
		var found []string
		for _, f := range doc.List(report, "findings") {
			if !doc.Bool(f, "fixed") {
				found = append(found, filepath.Base(doc.String(f, "object"))+" "+doc.String(f, "problem"))
			}
		}
		return found
	}
	all := []string{"lost orphan", "old leftover-manager", "twice shared-object"} // what is gone is for tenon drift
	Equal(t, "from the current stack", problems(), all)
	Equal(t, "from an export", problems("--file", "export.json"), all)
	Equal(t, "after --fix", problems("--fix"), slices.Delete(all, 1, 2))
	Equal(t, "the mended object", []any{old.At("data extra"), old.Owners("data extra")}, []any{"kept", []string{"tenon-keeper"}})
	Equal(t, "the orphan exists", p.Object("v1", "ConfigMap", "lost").Exists(), true)

	t.Log("the next up takes the orphan in, and can change it")
	p.write("Main.yaml", strings.Replace(p.run("cat", "Main.yaml"), "key: x", "key: changed", 1))
	p.pulumi("up")
	Equal(t, "its owners", p.Object("v1", "ConfigMap", "lost").Owners("data key"), []string{p.manager("lost")})

	out, code := p.fails("tenon", "doctor", "--kubeconfig", p.Unreachable())
	Mentions(t, out, "unreachable")
	Equal(t, "exit code", code, 2)
}
