package kubernetes_test

import (
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

func (r *resource) hasWholeCopy() bool {
	return doc.At(r.state().Object, "__inputs", "spec", "template") != nil
}

func TestLeanStateGoesOnAndOffWithNoDiff(t *testing.T) {
	whole := start(t)
	lean := configure(whole.Space, "leanState: true")
	r, program := whole.resource("apps/v1", "Deployment", "web"), deployment("replicas: 1", "", "env: [{name: A, value: a}]")
	r.up(program)
	for _, r.run = range []*run{lean, whole, lean} {
		r.settled(program)
		Equal(t, "the copy is whole", r.hasWholeCopy(), r.run == whole)
	}
	Equal(t, "writes", r.live.Writes(), 1)
	Equal(t, "what decides a replacement", Find(r.state().Object, "__inputs spec selector matchLabels app"), "web")

	r.live.Edit("kubectl-edit", "spec: {template: {spec: {containers: [{name: web, image: 'web:2', env: [{name: A, value: a}]}]}}}")
	r.refresh()
	r.wantDiff(program, "UPDATE spec.template.spec.containers[0].image")
	r.up(deployment("replicas: 1", "", ""))
	Equal(t, "the dropped variable", r.live.At(container+"env"), nil)
	Equal(t, "the copy is whole", r.hasWholeCopy(), false)

	r.inputs = nil
	Mentions(t, r.tryDestroy(), "its state is lean")
}

func TestLeanStateKeepsTheCopyAfterAPartialFailure(t *testing.T) {
	r := start(t, "leanState: true").resource("apps/v1", "Deployment", "web")
	good := deployment("", "", "")
	r.up(good)
	Mentions(t, r.tryUp(deployment("", "", "image: 'NOT VALID', env: [{name: A, value: a}]")), "InvalidImageName")
	Equal(t, "the copy is whole", r.hasWholeCopy(), true)
	r.up(good)
	Equal(t, "the failed update's variable", r.live.At(container+"env"), nil)
	Equal(t, "the copy is whole", r.hasWholeCopy(), false)
}

func TestLeanStateForgetsNoEditOfAnIgnoredField(t *testing.T) {
	r := start(t, "leanState: true").resource("apps/v1", "Deployment", "web")
	r.up(deployment("", "", ""))
	edited := deployment("", "", "image: 'web:2'")
	r.ignoreChanges = []string{"spec.template.spec.containers[name=web].image"}
	r.up(edited)
	r.settled(edited)
	Equal(t, "the ignored image", r.live.At(container+"image"), "web:1")
	r.ignoreChanges = nil
	r.up(edited)
	Equal(t, "the image", r.live.At(container+"image"), "web:2")
}

func TestLeanStateLeavesSomeResourcesWhole(t *testing.T) {
	run := start(t, "leanState: true")
	secret := run.resource("apps/v1", "Deployment", "web")
	secret.up(deployment("", "", "env: [{name: A, value: {SECRET: a}}]"))
	patch := run.resource("apps/v1", "DeploymentPatch", "web")
	patch.up("spec: {template: {metadata: {labels: {a: b}}}}")
	Equal(t, "the copies are whole", secret.hasWholeCopy() && patch.hasWholeCopy(), true)
	list := run.resource("apps/v1", "DeploymentList", "")
	list.up("items: [{metadata: {name: item}, " + deployment("replicas: 0", "", "") + "}]")
	Equal(t, "an item's copy is whole", doc.At(doc.List(list.state().Object, "items")[0], "__inputs", "spec", "template") != nil, true)
}
