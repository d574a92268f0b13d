package kubernetes_test

import (
	"testing"
	"time"

	. "tenon/internal/dev/testbed"
)

func TestAKilledUpdateIsRolledBackWithNoRefresh(t *testing.T) {
	program := func(container string) string { return "{" + deployment("replicas: 0", "", container) + "}" }
	for name, killed := range map[string]string{
		"a value":       `image: "web:2", args: [a], workingDir: /a`,
		"a new field":   `args: [a], workingDir: /a, env: [{name: NEW, value: x}]`,
		"a dropped one": `workingDir: /a`,
	} {
		t.Run(name, func(t *testing.T) {
			web := start(t).resource("apps/v1", "Deployment", "web")
			first := program("args: [a], workingDir: /a")
			web.up(first)
			before := web.live.At("spec")
			if name == "a dropped one" { // only the time of our write tells this from a person's removal, and it is in whole seconds
				written := time.Now()
				Eventually(t, "a second has passed", func() bool { return time.Since(written) > time.Second })
			}
			web.killedIn(program(killed))
			web.up(first)
			Equal(t, "spec", web.live.At("spec"), before)
			web.next()
			web.wantDiff(first)
		})
	}
}

func TestARollbackLeavesOthersChanges(t *testing.T) {
	web := start(t).resource("apps/v1", "Deployment", "web")
	program := func(image string) string {
		return "{" + deployment("replicas: 0", "", "image: '"+image+"', workingDir: /a, args: [a]") + "}"
	}
	hotFix := func(container string) {
		web.live.Edit("kubectl-edit", "spec: {template: {spec: {containers: [{name: web, "+container+"}]}}}")
	}
	web.up(program("web:1"))
	hotFix("workingDir: /first")
	web.next()
	web.wantDiff(program("web:1"))

	web.killedIn(program("web:2"))
	written := time.Now()
	Eventually(t, "a second has passed", func() bool { return time.Since(written) > time.Second })
	web.killedIn(program("web:3"))
	hotFix("workingDir: /second")
	Must(t, web.tryPreview(program("web:1")))
	Mentions(t, web.logged(), `"web:3"`)
	web.up(program("web:1"))
	Equal(t, "image and folder", []any{web.live.At(container + "image"), web.live.At(container + "workingDir")}, []any{"web:1", "/second"})
}

func TestTheSearchForAKilledWriteNeedsNoCluster(t *testing.T) {
	web := start(t).resource("apps/v1", "Deployment", "web")
	program := "{" + deployment("replicas: 0", "", "") + "}"
	web.up(program)
	web.run = configure(web.Space, "kubeconfig: "+web.Unreachable())
	web.wantDiff(program)
	Mentions(t, web.logged(), "interrupted run")
}
