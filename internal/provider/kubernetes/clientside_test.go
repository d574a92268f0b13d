package kubernetes_test

import (
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

const clientSide = `enableServerSideApply: "false"`

func TestClientSideMode(t *testing.T) {
	r := start(t, clientSide).resource("apps/v1", "Deployment", "web")
	before := "metadata: {labels: {a: x, b: x}}\n" + deployment("replicas: 3", "", "env: [{name: A}]")
	r.up(before)
	r.settled(before)
	Equal(t, "managers", r.live.Owners("spec"), []string{"pulumi-kubernetes"})
	Equal(t, "the label", r.live.At("metadata labels app.kubernetes.io/managed-by"), "pulumi")

	t.Log("it overwrites what it declares, and leaves the rest")
	r.live.Edit("rival", "spec: {template: {spec: {containers: [{name: web, image: 'web:theirs', env: [{name: THEIRS}]}]}}}")
	after := "metadata: {labels: {a: x}}\n" + deployment("replicas: 3", "", "")
	r.up(after)
	Equal(t, "the container", []any{r.live.At(container + "image"), r.live.At(container + "env")}, []any{"web:1", []any{doc.Object{"name": "THEIRS"}}})
	Equal(t, "the dropped label", r.live.At("metadata labels b"), nil)
	r.settled(after)

	t.Log("it refuses what could be created but never updated, and a Patch")
	Mentions(t, r.resource("apps/v1", "Deployment", "twice").tryPreview(deployment("", "", "env: [{name: A}, {name: A}]")), `name="A"`)
	Mentions(t, r.tryUp(deployment("", "", "env: [{name: A}, {name: A}]")), `name="A"`)
	Mentions(t, r.resource("apps/v1", "DeploymentPatch", "web").tryPreview("{}"), "needs server-side apply")

	t.Log("server-side mode takes over with no conflict")
	r.run = configure(r.Space)
	r.wantDiff(after)
	r.up(deployment("replicas: 2", "", ""))
	Equal(t, "replicas and the dropped label", []any{r.live.At("spec replicas"), r.live.At("metadata labels a")}, []any{int64(2), nil})
}

func TestACRDChangesInPlaceInEitherModeAndNeverInAPreview(t *testing.T) {
	definition := start(t, clientSide).crd()
	const status = "\nstatus: {acceptedNames: {kind: '', plural: ''}, conditions: [], storedVersions: []}"
	definition.up(crd("v1: "+size) + status)
	widget := definition.Object(v1, "Widget", "w")
	widget.Create("someone", "{}")
	for _, c := range []struct{ mode, properties string }{{clientSide, size + ", " + free}, {"enableServerSideApply: true", size + ", " + parts}} {
		definition.run = configure(definition.Space, c.mode)
		program, version := crd("v1: "+c.properties)+status, definition.live.At("metadata resourceVersion")
		Must(t, definition.tryPreview(program))
		Equal(t, "resourceVersion after a preview", definition.live.At("metadata resourceVersion"), version)
		definition.up(program)
		definition.settled(program)
		Equal(t, "its object exists", widget.Exists(), true)
	}
	Mentions(t, definition.live.At("spec"), "parts")
	Omits(t, definition.live.At("spec"), "free")
}

func TestAnAccountThatMayOnlyReadCanPreview(t *testing.T) {
	t.Parallel()
	space := Use(t)
	account := "kubeconfig: " + space.Account("get", "list")
	for _, mode := range []string{clientSide, "enableServerSideApply: true"} {
		outputs, err := configure(space, account, mode).resource("v1", "ConfigMap", "c").step("data: {a: x}", true)
		Must(t, err)
		Equal(t, "data", doc.String(outputs, "data", "a"), "x")
	}
}
