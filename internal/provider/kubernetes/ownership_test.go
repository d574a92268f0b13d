package kubernetes_test

import (
	"testing"

	"tenon/internal/cli/doctor"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

func TestOurPastSelvesAreNotRivals(t *testing.T) {
	t.Parallel()
	for _, past := range []string{"pulumi-kubernetes", "pulumi-resource-kubernetes", "pulumi-kubernetes.exe"} {
		t.Run(past, func(t *testing.T) {
			r := start(t).resource("apps/v1", "Deployment", "web")
			before := "metadata: {labels: {a: x, b: x}}\n" +
				deployment("replicas: 3", "volumes: [{name: v, configMap: {name: c}}]", "livenessProbe: {httpGet: {port: 80}}")
			r.live.Create(past, before)
			r.live.Edit(past, "metadata: {labels: {undeclared: x}}")
			r.inherit(before, "pulumi-kubernetes")
			r.wantDiff(before)

			after := "metadata: {labels: {a: x}}\n" + deployment("replicas: 2, strategy: {type: Recreate}", "volumes: [{name: v, emptyDir: {}}]", "")
			Must(t, r.tryPreview(after))
			Equal(t, "writes in preview", r.live.Writes(), 0)
			r.up(after)
			Equal(t, "labels", r.live.At("metadata labels"), any(Parse(t, "{a: x, undeclared: x}")))
			Equal(t, "replicas", r.live.At("spec replicas"), int64(2))
			Equal(t, "the probe", r.live.At(container+"livenessProbe"), nil)
			Equal(t, "the volume", r.live.At("spec template spec volumes v"), any(Parse(t, "{name: v, emptyDir: {}}")))
			Equal(t, "the strategy", r.live.At("spec strategy"), any(Parse(t, "type: Recreate")))
			Equal(t, "managers", r.live.Owners("spec"), []string{"pulumi-kubernetes", "tenon-keeper"})
			r.settled(after)

			r.up(deployment("", "", ""))
			Equal(t, "volumes, dropped later", r.live.At("spec template spec volumes"), nil)
		})
	}

	for name, c := range map[string]struct{ manager, annotations string }{
		"a Helm release's":     {"pulumi-resource-kubernetes", "meta.helm.sh/release-name: r"},
		"a name that is near":  {"pulumi-kubernetes-operator", ""},
		"a kubectl look-alike": {"kubectl-operator", ""},
	} {
		t.Run(name+" manager is a rival", func(t *testing.T) {
			r := start(t).resource("v1", "ConfigMap", "c")
			r.up("data: {a: x}")
			r.live.Edit(c.manager, "{metadata: {annotations: {"+c.annotations+"}}, data: {a: theirs}}")
			Mentions(t, r.tryUp("data: {a: z}"), "owner:  "+c.manager)
			Equal(t, "data", r.live.At("data a"), "theirs")
		})
	}
}

func TestARefusedBodyLeavesTheOwnersAsTheyWere(t *testing.T) {
	r := start(t).resource("v1", "ConfigMap", "c")
	r.up("data: {a: x}")
	before := r.live.Get()
	Mentions(t, r.tryUp(`{metadata: {annotations: {pulumi.com/patchFieldManager: renamed}}, data: {"not valid": x}}`), "not valid")
	Equal(t, "the object", r.live.Get(), before)
}

func TestStrategyRecreateClearsTheDefaultThatForbidsIt(t *testing.T) {
	r := start(t).resource("apps/v1", "Deployment", "web")
	r.up(deployment("", "", ""))
	r.up(deployment("strategy: {type: Recreate}", "", ""))
	Equal(t, "the strategy", r.live.At("spec strategy"), any(Parse(t, "type: Recreate")))
}

func TestDriftThatTheOfficialRefreshWroteIntoTheInputsIsNotAnEdit(t *testing.T) {
	r := start(t).resource("apps/v1", "Deployment", "web")
	const manager = "pulumi-kubernetes-0a0b0c0d"
	r.live.Apply(manager, deployment("replicas: 2", "", ""))
	r.live.Edit("autoscaler", "spec: {replicas: 5}", "scale")
	r.inherit(deployment("replicas: 5", "", ""), manager)
	r.wantDiff(deployment("replicas: 2", "", ""))
	r.up(deployment("replicas: 2", "", "image: 'web:2'"))
	Equal(t, "replicas", r.live.At("spec replicas"), int64(5))
}

// The official refresh pairs list items by position, so a Patch's inputs then name the target's first item, not its own.
func TestAPatchWhoseInputsTheOfficialRefreshGarbledRemovesJustItsOwn(t *testing.T) {
	t.Parallel()
	const manager = "pulumi-kubernetes-0a0b0c0d"
	volume := func(name string) string {
		return "spec: {template: {spec: {volumes: [{name: " + name + ", emptyDir: {}}]}}}"
	}
	for name, upFirst := range map[string]bool{"after an up with no change": true, "at once": false} {
		t.Run(name, func(t *testing.T) {
			r := start(t).resource("apps/v1", "DeploymentPatch", "web")
			r.live.Apply("vendor", deployment("", "volumes: [{name: theirs, emptyDir: {}}]", ""))
			original := r.live.At("spec")
			r.live.Apply(manager, volume("ours"))
			r.inherit(volume("theirs"), manager)
			if upFirst {
				r.wantDiff(volume("ours"))
				r.up(volume("ours"))
			}
			r.destroy()
			Equal(t, "spec", r.live.At("spec"), original)
			Equal(t, "managers", r.live.Owners("spec"), []string{"vendor"})
		})
	}

	t.Run("unless its manager has stolen fields too", func(t *testing.T) {
		r := start(t).resource("apps/v1", "DeploymentPatch", "web")
		r.live.Apply(manager, deployment("", "volumes: [{name: stolen, emptyDir: {}}]", ""))
		r.live.Apply("vendor", volume("theirs"))
		original := r.live.At("spec")
		r.inherit(volume("theirs"), manager)
		r.destroy()
		Equal(t, "spec", r.live.At("spec"), original)
	})
}

func TestInputsThatTheOfficialProviderNeverAppliedAreApplied(t *testing.T) {
	r := start(t).resource("v1", "ConfigMap", "c")
	const manager = "pulumi-kubernetes-0a0b0c0d"
	r.live.Apply(manager, "data: {a: old}")
	r.inherit("data: {a: old}", manager)
	applied := r.inputs
	r.inherit("data: {a: new}", manager)
	r.inputs = applied
	r.up("data: {a: new}")
	Equal(t, "data", r.live.At("data a"), "new")
}

func TestYieldingHasLimits(t *testing.T) {
	r := start(t).resource("apps/v1", "Deployment", "web")
	r.up(deployment("replicas: 2", "", ""))
	r.live.Edit("autoscaler", "spec: {replicas: 4}", "scale")
	Mentions(t, r.tryPreview(deployment("replicas: 3", "", "")), "autoscaler (Update of scale)", "ours:   3", "theirs: 4")
	r.up("metadata: {annotations: {pulumi.com/patchForce: 'true'}}\n" + deployment("replicas: 2", "", ""))
	Equal(t, "replicas, forced", r.live.At("spec replicas"), int64(2))

	r.live.Edit("operator", "spec: {replicas: 4}")
	Mentions(t, r.tryUp(deployment("replicas: 2", "", "")), "operator (Update)")
	r.run = configure(r.Space, `yield: '{"*": ["spec.replicas"]}'`)
	r.up(deployment("replicas: 2", "", ""))
	Equal(t, "replicas, yielded by the setting", r.live.At("spec replicas"), int64(4))
}

func TestAnAggregatedRoleKeepsItsRules(t *testing.T) {
	r := start(t).resource("rbac.authorization.k8s.io/v1", "ClusterRole", "$NS")
	r.Object("rbac.authorization.k8s.io/v1", "ClusterRole", "$NS-part").Create("admin",
		"{metadata: {labels: {part: $NS}}, rules: [{apiGroups: [''], resources: [pods], verbs: [get]}]}")
	const program = "aggregationRule: {clusterRoleSelectors: [{matchLabels: {part: $NS}}]}\nrules: []\n"
	r.up(program)
	Eventually(t, "the controller fills it in", func() bool { return r.live.At("rules") != nil })
	r.settled(program)
	r.up(program + "metadata: {labels: {a: x}}")
	Equal(t, "owners", r.live.Owners("rules"), []string{"clusterrole-aggregation-controller"})
}

func TestIgnoreChanges(t *testing.T) {
	t.Parallel()
	t.Run("inside a list that is owned whole", func(t *testing.T) {
		r := start(t).resource("apps/v1", "Deployment", "web")
		r.ignoreChanges = []string{"spec.template.spec.containers[0].args[1]"}
		r.up(deployment("", "", "args: [a, b]"))
		r.live.Edit("operator", "spec: {template: {spec: {containers: [{name: web, args: [a, theirs]}]}}}")
		r.settled(deployment("", "", "args: [a, b]"))
		r.up(deployment("replicas: 2", "", "args: [a, b]"))
		Equal(t, "args", r.live.At(container+"args"), any([]any{"a", "theirs"}))
	})

	t.Run("with no refresh", func(t *testing.T) {
		r := start(t).resource("apps/v1", "Deployment", "web")
		r.ignoreChanges = []string{"spec.replicas"}
		r.up(deployment("replicas: 2", "", ""))
		r.live.Edit("operator", "spec: {replicas: 5}")
		r.up(deployment("replicas: 2", "", "image: 'web:2'"))
		Equal(t, "replicas", r.live.At("spec replicas"), int64(5))
	})

	t.Run("a dropped field stays, and an edit shows once it is no longer ignored", func(t *testing.T) {
		r := start(t).resource("v1", "ConfigMap", "c")
		r.up("data: {a: x, b: x, c: x}")
		r.ignoreChanges = []string{"data.a", "data.b"}
		r.up("data: {b: z, c: z}")
		Equal(t, "data", r.live.At("data"), any(Parse(t, "{a: x, b: x, c: z}")))
		r.ignoreChanges = nil
		r.wantDiff("data: {b: z, c: z}", "DELETE data.a", "UPDATE data.b")
	})

	t.Run("a new item gets its ignored field", func(t *testing.T) {
		r := start(t).resource("v1", "PodTemplate", "t")
		r.ignoreChanges = []string{"template.spec.containers[*].image"}
		r.up("template: {spec: {containers: [{name: a, image: one}]}}")
		r.up("template: {spec: {containers: [{name: a, image: two}, {name: b, image: two}]}}")
		Equal(t, "images", []any{r.live.At("template spec containers a image"), r.live.At("template spec containers b image")}, []any{"one", "two"})
		r.up("template: {spec: {containers: [{name: b, image: two}]}}")
		Equal(t, "a dropped item", r.live.At("template spec containers a"), nil)
	})

	t.Run("a path that cannot be read is an error", func(t *testing.T) {
		r := start(t).resource("v1", "ConfigMap", "c")
		r.up("data: {a: x}")
		r.ignoreChanges = []string{"data[a"}
		Mentions(t, r.tryUp("data: {a: z}"), "ignoreChanges", "data[a")
	})
}

func TestPatches(t *testing.T) {
	t.Parallel()
	const force = "metadata: {annotations: {pulumi.com/patchForce: 'true'}}\n"
	patch := func(entries string) string {
		return "spec: {template: {spec: {containers: [{name: web, " + entries + "}]}}}"
	}
	target := func(t *testing.T, manager, entries string) *resource {
		r := start(t).resource("apps/v1", "DeploymentPatch", "web")
		r.live.Apply(manager, deployment("", "", entries))
		return r
	}

	t.Run("must be told to take a field, even from kubectl", func(t *testing.T) {
		r := target(t, "kubectl", "")
		Mentions(t, r.tryPreview(patch("image: 'web:2'")), "kubectl (Apply)")
		Mentions(t, r.tryUp(patch("image: 'web:2'")), "kubectl (Apply)")
		Equal(t, "writes", r.live.Writes(), 0)
	})

	t.Run("another spelling of another's value is no conflict", func(t *testing.T) {
		r := target(t, "vendor", "resources: {limits: {cpu: 1}}, stdin: false")
		r.up(patch("resources: {limits: {cpu: 1000m}}, stdin: false"))
		r.destroy()
		Equal(t, "cpu", r.live.At(container+"resources limits cpu"), "1")
	})

	t.Run("keep the live order", func(t *testing.T) {
		r := target(t, "vendor", "env: [{name: A, value: a}, {name: B, value: b}]")
		before := r.live.At("spec")
		r.up(patch("env: [{name: B, value: b}, {name: A, value: a}]"))
		Equal(t, "spec", r.live.At("spec"), before)
	})

	t.Run("can turn a flag off, and give it back", func(t *testing.T) {
		r := target(t, "vendor", "tty: true")
		r.up(force + patch("tty: false"))
		Equal(t, "tty", r.live.At(container+"tty"), nil)
		r.settled(force + patch("tty: false"))
		r.destroy()
		Equal(t, "tty", r.live.At(container+"tty"), true)
	})

	t.Run("give back a value that had no owner", func(t *testing.T) {
		r := target(t, "vendor", "")
		r.up(patch("image: 'web:1', imagePullPolicy: Always"))
		r.destroy()
		Equal(t, "the policy", r.live.At(container+"imagePullPolicy"), "IfNotPresent")
		Equal(t, "managers", r.live.Owners("spec"), []string{"vendor"})
	})

	t.Run("leave a required field that they cannot give back, and say so", func(t *testing.T) {
		r := target(t, "vendor", "")
		r.up("metadata: {annotations: {pulumi.com/patchForce: 'true', tenon/giveBack: 'false'}}\n" + patch("image: 'web:2', workingDir: /ours"))
		r.destroy()
		Equal(t, "the container", []any{r.live.At(container + "image"), r.live.At(container + "workingDir")}, []any{"web:2", nil})
		Mentions(t, r.logged(), "image is no longer declared but keeps its value")
	})

	t.Run("finish giving back after an interruption", func(t *testing.T) {
		r := target(t, "vendor", "")
		r.up(force + patch("image: 'web:2'"))
		r.live.Apply(r.manager(), patch("image: 'web:1'")) // the first of the two writes
		r.destroy()
		Equal(t, "managers", r.live.Owners("spec"), []string{"vendor"})
	})

	t.Run("stacked and deleted in the wrong order still give back", func(t *testing.T) {
		lower := target(t, "vendor", "")
		upper := lower.patchOf("apps/v1", "Deployment", "web", "upper")
		lower.up(force + patch("image: 'web:2'"))
		upper.up(force + patch("image: 'web:3'"))
		lower.destroy()
		upper.destroy()
		Equal(t, "image", lower.live.At(container+"image"), "web:1")
	})

	t.Run("with managers of their own do not fight over the annotation", func(t *testing.T) {
		first := target(t, "vendor", "")
		second := first.patchOf("apps/v1", "Deployment", "web", "second")
		program := func(name string) string {
			return "metadata: {annotations: {pulumi.com/patchFieldManager: " + name + "}, labels: {" + name + ": x}}"
		}
		first.up(program("first"))
		second.up(program("second"))
		first.settled(program("first"))
		second.settled(program("second"))
	})

	t.Run("change a value in one write", func(t *testing.T) {
		r := target(t, "vendor", "")
		r.up(patch("workingDir: /one"))
		manager := r.manager()
		r.up(patch("workingDir: /two"))
		Equal(t, "writes and manager", []any{r.live.Writes(), r.manager()}, []any{2, manager})
	})

	t.Run("remove another's fields, keep them away, and give them back", func(t *testing.T) {
		r := target(t, "vendor", "env: [{name: A, value: a}, {name: B, value: b}]")
		r.live.Edit("labeller", "metadata: {labels: {x: one, kept: two}}")
		const program = `metadata: {annotations: {tenon/remove: '["metadata.labels.x", "spec.template.spec.containers[name=web].env[name=A]"]'}}`
		r.up(program)
		Equal(t, "labels", r.live.At("metadata labels"), any(Parse(t, "{kept: two}")))
		Equal(t, "variables", r.live.At(container+"env"), any([]any{Parse(t, "{name: B, value: b}")}))
		r.settled(program)

		r.live.Edit("labeller", "metadata: {labels: {x: again}}")
		r.refresh()
		r.wantDiff(program, "DELETE metadata.labels.x")
		r.up(program)
		Equal(t, "the label", r.live.At("metadata labels x"), nil)

		r.destroy()
		Equal(t, "values", []any{r.live.At("metadata labels x"), r.live.At(container + "env A value")}, []any{"again", "a"})
		Equal(t, "owners", [][]string{r.live.Owners("metadata labels x"), r.live.Owners(container + "env A")}, [][]string{{"labeller"}, {"vendor"}})
	})

	t.Run("finish giving back what they removed after an interruption", func(t *testing.T) {
		const env = "env: [{name: A, value: a}]"
		r := target(t, "vendor", env)
		r.up(`metadata: {annotations: {tenon/remove: '["spec.template.spec.containers[0].env[name=A]"]'}}`)
		r.live.Apply(r.manager(), patch(env)) // the first of the two writes
		r.destroy()
		Equal(t, "value and managers", []any{r.live.At(container + "env A value"), r.live.Owners("spec")}, []any{"a", []string{"vendor"}})
	})

	t.Run("wait for the rollout", func(t *testing.T) {
		r := target(t, "vendor", "")
		r.timeout = 3
		TimesOutWith(t, func() error { return r.tryUp(force + patch("image: 'web:unready'")) }, "running but not ready")
		r.destroy()
		Equal(t, "image", r.live.At(container+"image"), "web:1")
	})

	t.Run("never bring a deleted target back", func(t *testing.T) {
		r := target(t, "vendor", "")
		r.up(patch("workingDir: /ours"))
		r.live.Delete()
		r.destroy()
		Equal(t, "exists", r.live.Exists(), false)
	})

	for name, meanwhile := range map[string]func(*resource){
		"nothing":   func(*resource) {},
		"a refresh": func(r *resource) { r.refresh() },
		"an update": func(r *resource) { r.up(force + patch("image: 'web:3'")) },
	} {
		t.Run("give back to a target restored from a backup, after "+name, func(t *testing.T) {
			r := target(t, "vendor", "")
			r.up(force + patch("image: 'web:2'"))
			r.live.Delete()
			r.live.Apply("vendor", deployment("", "", ""))
			r.live.Apply(r.manager(), patch("image: 'web:2'"))
			meanwhile(r)
			r.destroy()
			Equal(t, "image and managers", []any{r.live.At(container + "image"), r.live.Owners("spec")}, []any{"web:1", []string{"vendor"}})
		})

		t.Run("give a new target nothing of the old one's, after "+name, func(t *testing.T) {
			r := target(t, "vendor", "")
			r.up(force + patch("image: 'web:2'"))
			r.live.Delete()
			r.live.Apply("successor", deployment("", "", "image: 'web:9'"))
			meanwhile(r)
			r.destroy()
			Equal(t, "image and managers", []any{r.live.At(container + "image"), r.live.Owners("spec")}, []any{"web:9", []string{"successor"}})
		})
	}

	t.Run("preview on a target that the same run creates", func(t *testing.T) {
		run := start(t)
		Must(t, run.resource("apps/v1", "Deployment", "web").tryPreview(deployment("", "", "")))
		Must(t, run.resource("apps/v1", "DeploymentPatch", "web").tryPreview(patch("workingDir: /ours")))
		Equal(t, "warnings", run.logged(), "")
	})
}

func TestNothingIsAdoptedOrDeletedByMistake(t *testing.T) {
	t.Parallel()
	// This pins a behaviour that Kubernetes does not document: see apply.ServerSide.
	for kind, body := range map[string]string{"ConfigMap": "data: {a: x}", "Service": "spec: {ports: [{port: 1}]}", "Namespace": "{}"} {
		t.Run("a create leaves an equal "+kind+" alone", func(t *testing.T) {
			r := start(t).resource("v1", kind, "$NS-taken")
			r.live.Apply("someone", body)
			before := r.live.Get()
			Mentions(t, r.tryUp(body), "already exists", "import", kind+"Patch")
			Equal(t, "the object", r.live.Get(), before)
			Equal(t, "ID", r.id, "")
		})
	}

	t.Run("a namesake is neither updated nor deleted", func(t *testing.T) {
		r := start(t).resource("v1", "ConfigMap", "c")
		r.up("data: {a: x}")
		r.live.Delete()
		Mentions(t, r.tryUp("data: {a: z}"), "deleted outside Pulumi", "refresh")
		before := r.live.Create("someone", "{}")
		Mentions(t, r.tryUp("data: {a: z}"), "another object has its name")
		r.destroy()
		Equal(t, "the object", r.live.Get(), before)
	})

	t.Run("an account that may not patch can still create", func(t *testing.T) {
		t.Parallel()
		space := Use(t)
		r := configure(space, "kubeconfig: "+space.Account("create")).resource("v1", "ConfigMap", "c")
		r.up("data: {a: x}")
		Equal(t, "data", doc.String(r.live.At("data a")), "x")
	})
}

func TestAChartsFieldThatAControllerRewroteCanBeYieldedAlone(t *testing.T) {
	r := start(t).resource("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "$NS")
	rules := func(resource string) string {
		return "rules: [{apiGroups: [unused.example.com], apiVersions: [v1], operations: [CREATE], resources: [" + resource + "]}]"
	}
	program := "\nwebhooks: [{name: a.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: 'https://127.0.0.1:1'}, " + rules("ours") + "}]"
	r.up(program)
	r.live.Edit("operator", "webhooks: [{name: a.example.com, clientConfig: {caBundle: Y2E=}, "+rules("theirs")+"}]")
	r.up(program)
	const yield = `'{"operator":["webhooks[name=a.example.com].rules"]}'`
	Mentions(t, r.tryPreview("metadata: {labels: {a: x}}"+program), "operator", "ours", "theirs", yield)
	r.up("metadata: {labels: {a: x}, annotations: {tenon/yield: " + yield + "}}" + program)
	Mentions(t, r.live.At("webhooks"), "theirs", "Y2E=")
}

func TestDoctorNamesTheRecordOfAReleaseWhoseObjectWasAdopted(t *testing.T) {
	r := start(t, "upsertExistingObjects: true").resource("v1", "ConfigMap", "c")
	r.live.Create("helm", "metadata: {annotations: {meta.helm.sh/release-name: app, meta.helm.sh/release-namespace: $NS}}")
	record := r.Object("v1", "Secret", "sh.helm.release.v1.app.v1")
	record.Create("helm", "metadata: {labels: {owner: helm, name: app}}")
	r.up("data: {a: b}")
	reader := r.Account("get", "list")
	Mentions(t, r.wantProblems(reader, r.stackOf("", r), doctor.LeftoverRecord), "kubectl delete secret --namespace "+r.Name+" --selector owner=helm,name=app")
	record.Delete()
	r.wantProblems(reader, r.stackOf("", r))
}
