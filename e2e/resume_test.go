package e2e

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

// killEngine kills pulumi and all that it started, as the loss of a CI runner does.
func killEngine(pulumi *os.Process) error { return syscall.Kill(-pulumi.Pid, syscall.SIGKILL) }

// held declares a ConfigMap whose create waits for ever while hold is set. metadata and options are entries for those maps.
func held(resource, metadata, value, options string, hold bool) string {
	waitFor := map[bool]string{true: "jsonpath={.data.never}", false: "jsonpath={.data.key}"}[hold]
	return resource + `: {type: "kubernetes:core/v1:ConfigMap", options: {` + options + `}, properties: {data: {key: ` + value + `},
		metadata: {labels: {of: ` + resource + `}, annotations: {pulumi.com/waitFor: "` + waitFor + `"}, ` + metadata + `}}}`
}

// made lists the UIDs of the ConfigMaps that a resource has made.
func (p *project) made(resource string) []string {
	return strings.Fields(p.Kubectl("get", "configmaps", "--selector=of="+resource, "--output=jsonpath={.items[*].metadata.uid}"))
}

func (p *project) storedUID(resource string) string {
	return doc.String(p.stored(resource), "outputs", "metadata", "uid")
}

func oneLine(resources ...string) []string {
	for i, text := range resources {
		resources[i] = strings.Join(strings.Fields(text), " ")
	}
	return resources
}

func TestAKilledCreateIsResumedByItsOwnStackAlone(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	declare := func(p *project, hold bool, app string) {
		deployment := strings.ReplaceAll(web("web:1", `pulumi.com/skipAwait: "`+map[bool]string{true: "false", false: "true"}[hold]+`"`, "minReadySeconds: 500"), "app: web", "app: "+app)
		p.program(append(oneLine(held("fixed", "name: fixed", "a", "", hold), held("auto", "", "a", "", hold)), Dedent(deployment))...)
	}
	deployment := p.Object("apps/v1", "Deployment", "web")
	declare(p, true, "web")
	p.interrupt("up", killEngine, func(string) bool { return len(p.made("fixed"))+len(p.made("auto")) == 2 && deployment.Exists() })
	p.pulumi("cancel", "--yes") // the engine's lock
	fixed, auto := p.made("fixed"), p.made("auto")

	t.Log("a stack of the same names in another backend")
	other := &project{Space: p.Space, dir: t.TempDir(), env: append([]string{"PULUMI_BACKEND_URL=file://" + t.TempDir()}, p.env...)}
	other.write("Pulumi.yaml", "name: $NS\nruntime: yaml\n")
	other.tenon("install")
	other.pulumi("stack", "init", p.Name)
	other.program(oneLine(held("fixed", "name: fixed", "a", "", false), held("auto", "", "a", "", false))...)
	Mentions(t, other.pulumiFails("up", "--continue-on-error"), "already exists")
	other.pulumi("destroy")
	Equal(t, "the objects after its destroy", [][]string{p.made("fixed"), p.made("auto")}, [][]string{fixed, auto})

	t.Log("the stack itself, whose Deployment now has another selector")
	declare(p, false, "shop")
	Mentions(t, p.pulumi("preview"), "an earlier run has created the object", "deleted and made again")
	p.pulumi("up")
	Equal(t, "the objects", [][]string{p.made("fixed"), p.made("auto")}, [][]string{fixed, auto})
	Equal(t, "the state", []string{p.storedUID("fixed"), p.storedUID("auto"), p.storedUID("web")}, []string{fixed[0], auto[0], deployment.UID()})
	Equal(t, "selector", deployment.At("spec selector matchLabels app"), "shop")
	Mentions(t, p.tenon("doctor"), "Findings: 0")
}

func TestAReplacementResumesItsOwnCreateAndNoRetainedObject(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	const retain = "retainOnDelete: true"
	fixed := `fixed: {type: "kubernetes:core/v1:Secret", options: {` + retain + `}, properties: {metadata: {name: fixed}}}`
	p.program(oneLine(fixed, held("auto", "", "a", retain, false))...)
	p.pulumi("up")
	first := p.storedUID("auto")

	t.Log("a replacement that is killed")
	p.program(oneLine(fixed, held("auto", "", "b", retain, true))...)
	p.interrupt("up", killProvider, func(string) bool { return len(p.made("auto")) == 2 })
	p.program(oneLine(held("auto", "", "b", retain, false))...)
	p.pulumi("up")
	Equal(t, "objects, and whether the state still has the first", []any{len(p.made("auto")), p.storedUID("auto") == first}, []any{2, false})

	t.Log("another replacement, and a resource that comes back")
	p.program(oneLine(fixed, held("auto", "", "a", retain, false))...)
	Mentions(t, p.pulumiFails("up", "--continue-on-error"), "already exists")
	Equal(t, "objects, and whether the state has the first again", []any{len(p.made("auto")), p.storedUID("auto") == first}, []any{3, false})
}

func TestAKilledInstallOfAnAutoNamedReleaseIsResumed(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	folder := greetingChart(p, Files{"templates/web.yaml": strings.Replace(webTemplate, "metadata: {name: web", `metadata: {name: "{{ .Release.Name }}"`, 1)})
	declare := func(image string) {
		p.program(strings.Replace(release(folder, "values: {image: '"+image+"'}", ""), "name: app, ", "", 1))
	}
	declare("web:slow-600s")
	p.interrupt("up", killProvider, waiting)
	first := strings.TrimSpace(p.Helm("list", "--short", "--pending"))
	declare("web:1")
	p.pulumi("up")
	Equal(t, "the release in the state", doc.String(p.stored("app"), "id"), p.Name+"/"+first)

	t.Log("a replacement is another release")
	p.pulumi("up", "--replace", doc.String(p.stored("app"), "urn"))
	releases := strings.Fields(p.Helm("list", "--short"))
	Equal(t, "releases, and whether it is the first", []any{len(releases), releases[0] == first}, []any{1, false})
}

func TestAResumedCreateKeepsALeftoverThatCouldNotBeMadeAgain(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	declare := func(spec string) {
		p.program(`web: {type: "kubernetes:core/v1:Service", properties: {metadata: {name: web}, spec: {` + spec + `}}}`)
	}
	declare("clusterIP: None, ports: [{port: 80}]")
	p.pulumi("up")
	p.pulumi("state", "delete", "--yes", "urn:pulumi:"+p.Name+"::"+p.Name+"::kubernetes:core/v1:Service::web") // as a kill leaves it
	live := p.Object("v1", "Service", "web")
	uid := live.UID()
	holder, gone := p.Object("v1", "Service", "holder"), p.Object("v1", "Service", "gone")
	port := doc.Int(doc.List(holder.Create("someone", "spec: {type: NodePort, ports: [{port: 80}]}"), "spec", "ports")[0], "nodePort")
	free := doc.String(gone.Create("someone", "spec: {ports: [{port: 80}]}"), "spec", "clusterIP")
	gone.Delete()
	declare(fmt.Sprintf("type: NodePort, clusterIP: %s, ports: [{port: 80, nodePort: %d}]", free, port))
	Mentions(t, p.pulumiFails("up"), "left as it is", "already allocated")
	Equal(t, "UID", live.UID(), uid)
}
