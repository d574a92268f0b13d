package e2e

import (
	"regexp"
	"slices"
	"testing"

	. "tenon/internal/dev/testbed"
)

// webhook matches no real resource, so the server never calls it.
func webhook(policy, resource, annotations string) string {
	return `
		hook:
		  type: kubernetes:admissionregistration.k8s.io/v1:ValidatingWebhookConfiguration
		  properties:
		    metadata:
		      name: $NS
		      annotations:
		        note: fixed
		        ` + annotations + `
		    webhooks:
		      - name: check.example.com
		        failurePolicy: ` + policy + `
		        timeoutSeconds: 5
		        sideEffects: None
		        admissionReviewVersions: [v1]
		        clientConfig: {url: "https://127.0.0.1:1/check", caBundle: ""}
		        rules: [{apiGroups: [unused.example.com], apiVersions: [v1], operations: [CREATE], resources: [` + resource + `]}]`
}

const hook = "webhooks check.example.com "

func TestAWebhooksControllerKeepsWhatItSet(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	live := p.Object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "$NS")
	p.program(webhook("Ignore", "gadgets", ""))
	p.pulumi("up")
	live.Edit("pilot-discovery", `webhooks: [{name: check.example.com, failurePolicy: Fail, clientConfig: {caBundle: Y2E=}}]`)
	for _, resource := range []string{"other", "gadgets"} { // an update owns what it changes
		live.Edit("pulumi-resource-kubernetes", `webhooks: [{name: check.example.com,
			rules: [{apiGroups: [unused.example.com], apiVersions: [v1], operations: [CREATE], resources: [`+resource+`]}]}]`)
	}
	Equal(t, "owners of the rules", live.Owners(hook+"rules"), []string{"pulumi-resource-kubernetes"})
	stays := func() {
		t.Helper()
		Equal(t, "policy and bundle", []any{live.At(hook + "failurePolicy"), live.At(hook + "clientConfig caBundle")}, []any{"Fail", "Y2E="})
	}

	p.pulumi("preview", "--expect-no-changes")
	p.quiet(live)
	Mentions(t, p.pulumi("preview", "--expect-no-changes"), "failurePolicy is left to pilot-discovery")
	stays()

	p.program(webhook("Ignore", "gizmos", ""))
	Omits(t, p.pulumi("preview"), `"Fail" =>`)
	p.pulumi("up")
	stays()
	Mentions(t, live.At(hook+"rules"), "gizmos")
	Equal(t, "the leftover manager is there", slices.Contains(live.Owners(""), "pulumi-resource-kubernetes"), false)
	p.quiet(live)

	t.Log("the setting turns yielding off")
	p.pulumi("config", "set", "kubernetes:yield", "false")
	Mentions(t, p.pulumiFails("preview"), "pilot-discovery", "To yield")
}

func TestAnUnknownManagersChangeIsAConflictThatExplainsItself(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		field, edit, ours, theirs string
		want                      any
	}{
		"a changed timeout": {"timeoutSeconds", "9", "5", "9", int64(9)},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			live := p.Object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "$NS")
			p.program(webhook("Fail", "gadgets", ""))
			p.pulumi("up")
			edit := func() { live.Edit("stranger", `webhooks: [{name: check.example.com, `+c.field+`: `+c.edit+`}]`) }
			edit()
			Mentions(t, p.pulumi("refresh", "--diff"), c.field, "1 updated")
			message := p.pulumiFails("preview")
			Mentions(t, message, "webhooks[name=check.example.com]."+c.field, "ours:   "+c.ours, "theirs: "+c.theirs, "owner:  stranger (Update), since")
			Mentions(t, p.pulumiFails("up"), "stranger")
			report, _ := p.fails("tenon", "doctor")
			Mentions(t, report, "fought-over", "stranger")
			line := func(pattern string) string { return regexp.MustCompile(pattern).FindString(message) }

			t.Log("each of the three lines works as printed")
			p.program(webhook("Fail", "gadgets", line(`"tenon/yield": .*`)))
			p.pulumi("up")
			Equal(t, "after yielding", live.At(hook+c.field), c.want)
			p.quiet(live)

			p.program(webhook("Fail", "gadgets", line(`"pulumi.com/patchForce": .*`)))
			p.pulumi("up")
			Equal(t, "owners after forcing", live.Owners(hook+c.field), []string{p.manager("hook")})

			edit()
			p.shell(line(`tenon release .*`) + " --yes")
			Equal(t, "after releasing", live.At(hook+c.field), c.want)
			p.program(webhook("Fail", "gadgets", ""))
			p.pulumi("up")
			Equal(t, "owners after the next up", live.Owners(hook+c.field), []string{p.manager("hook")})
		})
	}
}

func TestAnAutoscalerKeepsTheReplicasItSet(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	live := p.Object("apps/v1", "Deployment", "web")
	p.program(web("web:1", "", "replicas: 2"))
	p.pulumi("up")

	t.Log("kubectl scale is drift")
	p.run("kubectl", "scale", "deployment/web", "--replicas=5")
	Mentions(t, p.pulumi("refresh", "--diff"), "replicas: 2 => 5")
	Mentions(t, p.pulumi("preview"), "replicas: 5 => 2")
	p.pulumi("up")
	Equal(t, "replicas", live.At("spec replicas"), int64(2))

	t.Log("the real autoscaler is not")
	autoscaler := p.Object("autoscaling/v2", "HorizontalPodAutoscaler", "web")
	autoscaler.Create("admin", "spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, minReplicas: 4, maxReplicas: 9}")
	Eventually(t, "it scales", func() bool { return live.At("spec replicas") == int64(4) })
	autoscaler.Delete() // with no metrics server it would only log errors from here on
	p.program(web("web:2", "", "replicas: 2"))
	p.pulumi("preview")
	Mentions(t, p.pulumi("up"), "spec.replicas is left to kube-controller-manager")
	Equal(t, "image and replicas", []any{live.At(podSpec + "containers web image"), live.At("spec replicas")}, []any{"web:2", int64(4)})
	p.quiet(live)

	p.program(web("web:2", "", ""))
	p.pulumi("up")
	Equal(t, "replicas after dropping them", live.At("spec replicas"), int64(4))
}

func TestIgnoreChangesNeitherTakesNorRemoves(t *testing.T) {
	t.Parallel()
	for _, item := range []string{"name=web"} {
		t.Run(item, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			live := p.Object("apps/v1", "Deployment", "web")
			image := podSpec + "containers web image"
			up := func(image, spec string) {
				p.program(web(image, "", spec), `  options: {ignoreChanges: ["spec.template.spec.containers[`+item+`].image"]}`)
				p.pulumi("up")
			}
			up("web:1", "")
			up("web:2", "minReadySeconds: 0, replicas: 2")
			Equal(t, "image, edited in the program", live.At(image), "web:1")

			live.Edit("deployer", "spec: {template: {spec: {containers: [{name: web, image: 'web:3'}]}}}")
			up("web:2", "replicas: 1")
			Equal(t, "image, set outside", live.At(image), "web:3")
			Equal(t, "its owners", live.Owners(image), []string{"deployer"})
			p.quiet(live)
		})
	}
}
