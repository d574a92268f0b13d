package e2e

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/json"

	"tenon/internal/doc"
	. "tenon/internal/testbed"
)

// A project is a Pulumi project that uses Tenon, with one stack and a namespace of its own.
type project struct {
	Space
	dir string
	// example is set for a copy of a TypeScript example.
	example string
	env     []string
}

// newProject returns a YAML project, whose resources program sets.
func newProject(t *testing.T) *project {
	t.Helper()
	p := &project{Space: Use(t), dir: t.TempDir()}
	p.write("Pulumi.yaml", "name: $NS\nruntime: yaml\n")
	return p.start()
}

func fromExample(t *testing.T, name string) *project {
	t.Helper()
	p := &project{Space: Use(t), dir: t.TempDir()}
	Must(t, os.CopyFS(p.dir, os.DirFS(filepath.Join("..", "examples", name))))
	if strings.HasSuffix(name, "-typescript") {
		p.example = name
	}
	return p.start()
}

func (p *project) start() *project {
	p.env = []string{"KUBECONFIG=" + p.Kubeconfig(nil), "NODE_PATH=" + nodeModules, "STACK=" + p.Name}
	p.tenon("install")
	p.pulumi("stack", "init", p.Name)
	return p
}

func (p *project) write(name, text string) {
	Must(p.T, os.WriteFile(filepath.Join(p.dir, name), []byte(p.Expand(text)), 0o600))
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
	switch {
	case name == "tenon":
		name = filepath.Join(bin, name)
	case name == "pulumi" && p.example != "" && (args[0] == "up" || args[0] == "preview"):
		script, err := filepath.Abs("testdata/node/run.js")
		Must(p.T, err)
		name, args = node, append([]string{script, p.example}, args...)
	case name == "pulumi" && slices.Contains([]string{"up", "refresh", "destroy"}, args[0]):
		args = append(args, "--yes", "--skip-preview")
	case name == "pulumi" && args[0] == "preview":
		args = append(args, "--diff")
	}
	cmd := exec.CommandContext(p.T.Context(), name, args...)
	cmd.Dir, cmd.Env = p.dir, append(os.Environ(), p.env...)
	return cmd
}

func (p *project) run(name string, args ...string) string {
	p.T.Helper()
	out, err := output(p.command(name, args...))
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
	if !failed {
		p.T.Fatalf("%s %v should have failed (%v):\n%s", name, args, err, out)
	}
	Omits(p.T, string(out), "panic", "internal error in Tenon", "tenon: internal error")
	return string(out), exit.ExitCode()
}

func (p *project) pulumiFails(args ...string) string {
	p.T.Helper()
	out, _ := p.fails("pulumi", args...)
	return out
}

// quiet checks that up shows no change and sends no write, also after a refresh.
func (p *project) quiet(o Object) {
	p.T.Helper()
	writes := o.Writes()
	p.pulumi("up", "--expect-no-changes")
	p.pulumi("refresh", "--expect-no-changes")
	p.pulumi("up", "--expect-no-changes")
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
