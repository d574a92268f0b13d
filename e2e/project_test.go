package e2e

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/kballard/go-shellquote"
	"k8s.io/apimachinery/pkg/util/json"

	"tenon/internal/dev/rig"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

// A project is a Pulumi project that uses Tenon, with one stack and a namespace of its own.
type project struct {
	Space
	dir      string
	language string
	env      []string
}

// newProject returns a YAML project, whose resources program sets.
func newProject(t *testing.T) *project {
	t.Helper()
	p := &project{Space: Use(t), dir: t.TempDir()}
	p.write("Pulumi.yaml", "name: $NS\nruntime: yaml\n"+plugins)
	return p.linkProviders().start()
}

// fromExample returns a copy of one of the examples, in which the real `tenon install` has run.
func fromExample(t *testing.T, name string) *project {
	t.Helper()
	p := &project{Space: Use(t), dir: t.TempDir()}
	Must(t, os.CopyFS(p.dir, os.DirFS(filepath.Join("..", "examples", name))))
	p.language = name[strings.LastIndex(name, "-")+1:]
	p.tenon("install")
	return p.start()
}

// newTypeScript returns a TypeScript project, whose program script sets.
func newTypeScript(t *testing.T) *project {
	t.Helper()
	p := &project{Space: Use(t), dir: t.TempDir(), language: "typescript"}
	p.write("Pulumi.yaml", "name: $NS\nruntime: nodejs\n"+plugins)
	return p.linkProviders().start()
}

func (p *project) script(lines ...string) {
	p.write("index.ts", `import * as k8s from "@pulumi/kubernetes"; import * as pulumi from "@pulumi/pulumi";`+"\n"+strings.Join(lines, "\n"))
}

// plugins is what `tenon install` adds to Pulumi.yaml.
const plugins = `plugins:
  providers:
    - {name: kubernetes, path: .tenon/bin}
    - {name: aws-native, path: .tenon/bin}
`

// linkProviders puts scripts where `tenon install` would put copies, which would cost each test 140 MB of writes.
func (p *project) linkProviders() *project { return p.launchProviders("exec") }

// launchProviders has the providers started with the given word of the shell, and with no pulumi on their PATH.
func (p *project) launchProviders(how string) *project {
	path := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, "pulumi"))
		return err == nil
	})
	folder := filepath.Join(p.dir, ".tenon", "bin")
	Must(p.T, os.MkdirAll(folder, 0o755))
	syscall.ForkLock.RLock() // another test's fork would keep the script open for writing, and so from being run
	defer syscall.ForkLock.RUnlock()
	for _, name := range []string{"pulumi-resource-kubernetes", "pulumi-resource-aws-native"} {
		script := "#!/bin/sh\nexport PATH=" + shellquote.Join(strings.Join(path, ":")) + "\n" + how + " " + shellquote.Join(filepath.Join(bin, name)) + ` "$@"` + "\nexit\n"
		Must(p.T, os.WriteFile(filepath.Join(folder, name), []byte(script), 0o755))
	}
	return p
}

func (p *project) start() *project {
	p.env = []string{"KUBECONFIG=" + p.Kubeconfig(nil)}
	// A test with Secret in its name uses a passphrase, as a user of the file backend would. That is too slow for all.
	secrets := SecretsProvider
	if strings.Contains(p.T.Name(), "Secret") {
		secrets = "passphrase"
	}
	p.pulumi("stack", "init", p.Name, "--secrets-provider", secrets)
	return p
}

func (p *project) write(name, text string) {
	p.Write(p.dir, Files{name: text})
}

// children lists the names of the stack's resources that have the named one as their parent.
func (p *project) children(parent string) []string {
	var names []string
	for _, r := range doc.List(p.export(), "deployment", "resources") {
		if urn := doc.String(r, "urn"); strings.HasSuffix(doc.String(r, "parent"), "::"+parent) {
			names = append(names, strings.ReplaceAll(strings.SplitN(urn, "::", 4)[3], p.Name, "$NS"))
		}
	}
	slices.Sort(names)
	return names
}

// program sets the resources of a YAML project.
func (p *project) program(resources ...string) {
	text := "resources:\n"
	for line := range strings.Lines(Dedent(strings.Join(resources, "\n"))) {
		text += "  " + line
	}
	p.write("Main.yaml", text)
}

func (p *project) command(name string, args ...string) *exec.Cmd {
	ctx := Step(p.T)
	switch {
	case name == "go": // a build from an empty cache outlasts a step
		ctx = p.T.Context()
	case name == "tenon":
		name = filepath.Join(bin, name)
	case name == "pulumi" && slices.Contains([]string{"up", "refresh", "destroy"}, args[0]):
		args = append(args, "--yes", "--skip-preview")
	case name == "pulumi" && args[0] == "preview":
		args = append(args, "--diff")
	}
	cmd := exec.CommandContext(ctx, name, args...)
	switch runsProgram := name == "pulumi" && (args[0] == "up" || args[0] == "preview"); {
	case runsProgram && p.language == "typescript":
		cmd = node.Pulumi(ctx, args...)
	case runsProgram && p.language == "go":
		cmd = exec.CommandContext(ctx, goExample, p.Name, args[0])
	}
	cmd.Dir, cmd.Env, cmd.WaitDelay = p.dir, append(os.Environ(), p.env...), PipeLimit
	return cmd
}

func (p *project) run(name string, args ...string) string {
	p.T.Helper()
	out, err := rig.Output(p.command(name, args...))
	Must(p.T, err)
	return out
}

func (p *project) pulumi(args ...string) string {
	p.T.Helper()
	return p.run("pulumi", args...)
}

func (p *project) tenon(args ...string) string {
	p.T.Helper()
	return p.run("tenon", args...)
}

// shell runs a command line as a user would paste it.
func (p *project) shell(line string) string {
	p.T.Helper()
	return p.run("sh", "-c", `tenon() { "$0/tenon" "$@"; }; `+line, bin)
}

// fails runs a command that must fail, and returns its output and exit code.
func (p *project) fails(name string, args ...string) (string, int) {
	p.T.Helper()
	out, err := p.command(name, args...).CombinedOutput()
	exit, failed := errors.AsType[*exec.ExitError](err)
	if !failed || !exit.Exited() {
		p.T.Fatalf("%s %v should have failed by itself (%v):\n%s", name, args, err, out)
	}
	Omits(p.T, string(out), "panic", "internal error in Tenon", "tenon: internal error")
	return string(out), exit.ExitCode()
}

func (p *project) pulumiFails(args ...string) string {
	p.T.Helper()
	out, _ := p.fails("pulumi", args...)
	return out
}

// unchanged runs a command that must show no change.
func (p *project) unchanged(args ...string) {
	p.T.Helper()
	out := p.pulumi(append(args, "--expect-no-changes")...)
	if changes.MatchString(out) { // the Go example takes no flag
		p.T.Fatalf("pulumi %v shows changes:\n%s", args, out)
	}
}

var changes = regexp.MustCompile(`\d (to )?(create|update|replace|delete)d?\n`)

// quiet checks that up shows no change and sends no write, also after a refresh.
func (p *project) quiet(o Object) {
	p.T.Helper()
	writes := o.Writes()
	p.unchanged("up")
	p.unchanged("refresh")
	p.unchanged("up")
	Equal(p.T, "writes", o.Writes(), writes)
}

func (p *project) export() doc.Object {
	var export doc.Object
	Must(p.T, json.Unmarshal([]byte(p.pulumi("stack", "export")), &export))
	return export
}

func named(export doc.Object, name string) doc.Object {
	for _, r := range doc.List(export, "deployment", "resources") {
		if strings.HasSuffix(doc.String(r, "urn"), "::"+name) {
			return doc.Map(r)
		}
	}
	return nil
}

// stored returns a resource's entry in the state, or nil.
func (p *project) stored(name string) doc.Object { return named(p.export(), name) }

func (p *project) manager(name string) string {
	return doc.String(p.stored(name), "outputs", "__fieldManager")
}

// editState changes the state behind Pulumi's back.
func (p *project) editState(edit func(export doc.Object)) {
	export := p.export()
	edit(export)
	data, err := json.Marshal(export)
	Must(p.T, err)
	p.write("edited.json", string(data))
	p.pulumi("stack", "import", "--file", "edited.json")
}

// kubeProxy installs a kube-proxy in the project's namespace with the real kubectl apply.
func (p *project) kubeProxy() Object {
	manifest, err := os.ReadFile("../internal/sandbox/addons/kube-proxy.yaml")
	Must(p.T, err)
	p.write("kube-proxy.yaml", strings.ReplaceAll(string(manifest), "kube-system", p.Name))
	p.run("kubectl", "apply", "-f", "kube-proxy.yaml")
	return p.Object("apps/v1", "DaemonSet", "kube-proxy")
}

// web declares a Deployment. annotations and spec are extra entries for those two maps.
func web(image, annotations, spec string) string {
	return `
		web:
		  type: kubernetes:apps/v1:Deployment
		  properties:
		    metadata: {name: web, annotations: {` + annotations + `}}
		    spec: {
		      selector: {matchLabels: {app: web}},
		      template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: "` + image + `"}]}},
		      ` + spec + `}`
}

const podSpec = "spec template spec "
