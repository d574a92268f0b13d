package e2e

import (
	"regexp"
	"slices"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

const clientSide = "kubectl-client-side-apply"

func proxyPatch(manager, value, options string) string {
	return `
		proxy:
		  type: kubernetes:apps/v1:DaemonSetPatch
		  properties:
		    metadata:
		      name: kube-proxy
		      annotations: {pulumi.com/patchForce: "true", pulumi.com/patchFieldManager: ` + manager + `}
		    spec: {template: {spec: {containers: [{name: kube-proxy, env: [{name: PROXY, value: ` + value + `}]}]}}}
		  options: {` + options + `}`
}

const proxyVariable = podSpec + "containers kube-proxy env PROXY"

// specWithoutVariable is the DaemonSet's spec apart from what the Patch adds.
func specWithoutVariable(proxy Object) any {
	live := proxy.Get()
	container := doc.Map(Find(live, podSpec+"containers kube-proxy"))
	container["env"] = slices.DeleteFunc(doc.List(container, "env"), func(v any) bool { return doc.String(v, "name") == "PROXY" })
	return live["spec"]
}

func TestAForcedPatchOnKubeProxyOwnsOnlyItsVariable(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	proxy := p.kubeProxy()
	original := proxy.At("spec")
	for _, value := range []string{"one", "two", "three"} {
		p.program(proxyPatch("ours", value, ""))
		p.pulumi("preview")
		p.pulumi("up")
		Equal(t, "value", proxy.At(proxyVariable+" value"), value)
		Equal(t, "the rest", specWithoutVariable(proxy), original)
		Equal(t, "owners of the variable", proxy.Owners(proxyVariable), []string{"ours"})
		Equal(t, "owners of the selector", proxy.Owners("spec selector"), []string{clientSide})
		Equal(t, "owners of the labels", proxy.Owners("spec template metadata labels"), []string{clientSide})
	}
	p.quiet(proxy)
	p.pulumi("destroy")
	Equal(t, "spec", proxy.At("spec"), original)
	Equal(t, "owners", proxy.Owners("spec"), []string{clientSide})
}

// robbedProxy is a kube-proxy whose every field an earlier provider gave to the Patch's manager.
func robbedProxy(t *testing.T, options string) (*project, Object, any) {
	t.Parallel()
	p := newProject(t)
	proxy := p.kubeProxy()
	original := proxy.At("spec")
	p.program(proxyPatch("ours", "one", options))
	p.pulumi("up")

	proxy.Apply("ours", "{}")
	proxy.Edit(clientSide, `{metadata: {annotations: {pulumi.com/patchForce: "true", pulumi.com/patchFieldManager: ours}},
		spec: {template: {spec: {containers: [{name: kube-proxy, env: [{name: PROXY, value: one}]}]}}}}`)
	proxy.Rename(clientSide, "ours", "Apply")
	Equal(t, "owners", proxy.Owners("spec"), []string{"ours"})
	p.editState(func(export doc.Object) {
		outputs := doc.Map(named(export, "proxy"), "outputs")
		delete(outputs, "__tenon")
		if options != "" { // the official provider stores the live value of an ignored path as if it were declared
			doc.Set(outputs, proxy.At("spec selector"), "__inputs", "spec", "selector")
		}
	})
	return p, proxy, original
}

func TestAPatchThatHoldsUndeclaredFieldsNeverPrunesThem(t *testing.T) {
	t.Parallel()
	const workaround = "ignoreChanges: [spec.selector, spec.template.metadata]"
	for name, c := range map[string]struct{ options, manager string }{
		"a dropped ignoreChanges": {workaround, "ours"},
	} {
		t.Run(name, func(t *testing.T) {
			p, proxy, original := robbedProxy(t, c.options)
			p.program(proxyPatch(c.manager, "two", ""))
			writes := proxy.Writes()
			Omits(t, p.pulumi("preview"), "selector")
			Equal(t, "writes in preview", proxy.Writes(), writes)
			p.pulumi("up")
			Equal(t, "value", proxy.At(proxyVariable+" value"), "two")
			Equal(t, "the rest", specWithoutVariable(proxy), original)
			Equal(t, "owners of the variable", proxy.Owners(proxyVariable), []string{c.manager})
			Equal(t, "owners of the selector", proxy.Owners("spec selector"), []string{"tenon-keeper"})
			p.quiet(proxy)
			p.pulumi("destroy")
			Equal(t, "spec", proxy.At("spec"), original)
			Equal(t, "owners", proxy.Owners("spec"), []string{"tenon-keeper"})
		})
	}

	for _, cure := range []string{"release", "doctor --fix"} {
		t.Run("cured by tenon "+cure, func(t *testing.T) {
			p, proxy, original := robbedProxy(t, "")
			report, code := p.fails("tenon", "doctor")
			Equal(t, "the exit code after "+report, code, 1)
			Mentions(t, report, "stolen-fields", "spec.selector", "containers[name=kube-proxy].image")
			Omits(t, report, "PROXY")
			if cure == "release" {
				p.shell(regexp.MustCompile(`tenon release .*`).FindString(report) + " --yes")
			} else {
				Mentions(t, p.tenon("doctor", "--fix"), "Fixed: 1")
			}
			Mentions(t, p.tenon("doctor"), "Findings: 0")
			Equal(t, "the rest", specWithoutVariable(proxy), original)
			Equal(t, "owners of the selector", proxy.Owners("spec selector"), []string{"tenon-keeper"})
			p.pulumi("destroy")
			Equal(t, "spec", proxy.At("spec"), original)
		})
	}
}
