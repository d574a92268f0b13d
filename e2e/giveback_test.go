package e2e

import (
	"testing"

	. "tenon/internal/dev/testbed"
)

// theirs is a Deployment that another manager applied.
func theirs(t *testing.T) (*project, Object) {
	t.Parallel()
	p := newProject(t)
	live := p.Object("apps/v1", "Deployment", "theirs")
	live.Apply("vendor", `spec: {selector: {matchLabels: {app: theirs}}, template: {metadata: {labels: {app: theirs}},
		spec: {containers: [{name: main, image: "vendor:1", args: [--a, --b]}]}}}`)
	return p, live
}

func forced(name, container, options string) string {
	return name + `:
		  type: kubernetes:apps/v1:DeploymentPatch
		  properties:
		    metadata: {name: theirs, annotations: {pulumi.com/patchForce: "true"}}
		    spec: {template: {spec: {containers: [{name: main, ` + container + `}]}}}
		  options: {` + options + `}`
}

const (
	image = podSpec + "containers main image"
	args  = podSpec + "containers main args"
)

func holds(t *testing.T, live Object, path string, value any, owner string) {
	t.Helper()
	Equal(t, path, live.At(path), value)
	Equal(t, "owners of "+path, live.Owners(path), []string{owner})
}

func isOriginal(t *testing.T, live Object) {
	t.Helper()
	holds(t, live, image, "vendor:1", "vendor")
	holds(t, live, args, []any{"--a", "--b"}, "vendor")
}

func TestAPatchGivesBackWhatItTook(t *testing.T) {
	t.Parallel()
	const both = `image: "ours:1", args: [--c]`

	t.Run("on destroy", func(t *testing.T) {
		p, live := theirs(t)
		p.program(forced("patch", both, ""))
		p.pulumi("up")
		p.program(forced("patch", `image: "ours:2", args: [--d]`, ""))
		p.pulumi("up")
		holds(t, live, image, "ours:2", p.manager("patch"))
		p.quiet(live)
		p.pulumi("destroy")
		isOriginal(t, live)
		Equal(t, "owners", live.Owners("spec"), []string{"vendor"})
	})
}
