package kubernetes_test

import (
	"slices"
	"strings"
	"testing"

	"tenon/internal/cli/drift"
	"tenon/internal/cli/owners"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/kube/field"
)

// planRevert returns the revert of the resources, and its plan in all formats.
func (r *run) planRevert(settings string, resources ...*resource) (*drift.Revert, string) {
	r.T.Helper()
	revert, err := drift.PlanRevert(r.T.Context(), drift.Options{}, drift.Stack{Resources: r.stackOf(settings, resources...)})
	Must(r.T, err)
	r.T.Cleanup(revert.Close)
	return revert, inAllFormats(r.T, revert.Plan)
}

// revert does what the command does, refresh included, and returns the plan.
func (r *run) revert(settings string, resources ...*resource) string {
	r.T.Helper()
	revert, shown := r.planRevert(settings, resources...)
	_, err := revert.Apply(r.T.Context())
	Must(r.T, err)
	for _, res := range resources {
		if slices.Contains(revert.Outdated(0), res.urn) {
			res.refresh()
		}
	}
	return shown
}

const debugContainer = "spec: {template: {spec: {containers: [{name: debug, image: shell, command: [sleep, a-very-long-time-to-come], args: [and, some, more, words], securityContext: {privileged: true}}]}}}"

func TestRevertEndsWhereTheLastUpdateDid(t *testing.T) {
	for _, settings := range []string{"enableServerSideApply: true", "enableServerSideApply: false"} {
		t.Run(settings, func(t *testing.T) {
			r := start(t, settings)
			web := r.resource("apps/v1", "Deployment", "web")
			program := notWaiting + "\n" + deployment("strategy: {type: Recreate}", "volumes: [{name: tmp, emptyDir: {}}]",
				"env: [{name: A, value: a}, {name: B, value: $(A)}], livenessProbe: {tcpSocket: {port: 80}}")
			web.up(program)
			web.live.Edit("some-operator", "spec: {template: {spec: {containers: [{name: web, resources: {requests: {cpu: 1}}}]}}}")
			r.Kubectl("rollout", "restart", "deploy/web")
			want, managers := web.live.At("spec"), web.live.Owners(container+"image")

			for _, isRefreshed := range []bool{false, true} {
				r.Kubectl("set", "image", "deploy/web", "web=web:latest")
				r.Kubectl("set", "env", "deploy/web", "DEBUG=1", "A-")
				r.Kubectl("set", "serviceaccount", "deploy/web", "admin")
				web.live.Edit("kubectl-patch", "spec: {replicas: 0}")
				r.Kubectl("label", "deploy/web", "team=ops")
				web.live.Edit("kubectl-patch", debugContainer)
				web.live.Edit("kubectl-edit", `spec: {strategy: {type: RollingUpdate}, template: {spec: {volumes: [{name: tmp, emptyDir: {medium: Memory}}],
					containers: [{name: web, livenessProbe: null, readinessProbe: {httpGet: {port: 80}}, resources: {limits: {cpu: 2}}}]}}}`)
				if isRefreshed {
					web.refresh()
				}
				writes := web.live.Writes()
				revert, shown := r.planRevert(settings, web)
				Mentions(t, shown, "containers[name=debug] is", "+   privileged: true", "and is removed", `and becomes "web:1"`)
				Omits(t, shown, "will stay")
				Equal(t, "writes of the plan, and whether it needs a refresh", []any{web.live.Writes(), len(revert.Outdated(0)) > 0}, []any{writes, isRefreshed})

				r.revert(settings, web)
				Equal(t, "spec", web.live.At("spec"), want)
				Equal(t, "owners", web.live.Owners(container+"image"), managers)
				r.wantDrift(r.stackOf(settings, web))
				web.wantDiff(program)
			}
			web.refresh()
			web.wantDiff(program)
			web.up(notWaiting + "\n" + deployment("", "", ""))
			Equal(t, "what the program has dropped since", []any{web.live.At(container + "livenessProbe"), web.live.At(container + "env")}, []any{nil, nil})
		})
	}
}

func TestRevertTouchesOnlyWhatPeopleWrote(t *testing.T) {
	r := start(t)
	res := r.resource("v1", "ConfigMap", "map")
	res.ignoreChanges = []string{"data.ignored"}
	res.up("data: {edited: a, fought: a, ignored: a}")
	res.live.Edit("kubectl-patch", "data: {edited: b, ignored: b, released: b}")
	res.live.Edit("pulumi-kubernetes", "data: {kept: b}")
	res.live.Edit("stranger", "data: {fought: b, theirs: b}")
	res.live.Edit("kubectl-edit", "data: {shared: b}")
	res.live.Apply("operator", "data: {shared: b}")
	for _, manager := range []string{"kubectl-patch", "pulumi-kubernetes"} {
		_, after, err := owners.Release{From: manager}.Plan(field.Shape{}, res.live.Get())
		Must(t, err)
		entries, err := after.Encode()
		Must(t, err)
		res.live.Edit("kubectl-edit", JSON(t, doc.Object{"metadata": doc.Object{"managedFields": entries}}))
	}
	Mentions(t, res.drifts("restore changed data.edited", "conflict changed data.fought", "leave added data.released"), "tenon-keeper-for-kubectl-patch", "--revert")

	Mentions(t, r.revert("", res), "2 changes can be reverted. 1 change will stay.")
	Equal(t, "data", res.live.At("data"), any(Parse(t, "{edited: a, fought: b, ignored: b, kept: b, theirs: b, shared: b}")))
	Omits(t, res.drifts("conflict changed data.fought"), "--revert")
}

func TestRevertWritesOnlyWhatItShowed(t *testing.T) {
	r := start(t)
	res := r.resource("v1", "ConfigMap", "map")
	res.up("data: {k: a}")
	applyAfter := func(meanwhile func()) error {
		res.live.Edit("kubectl-edit", "data: {k: shown, extra: shown}")
		revert, _ := r.planRevert("", res)
		meanwhile()
		_, err := revert.Apply(t.Context())
		return err
	}
	Mentions(t, applyAfter(func() { res.live.Edit("kubectl-edit", "data: {k: later}") }), "has changed since it was shown")
	Equal(t, "data", res.live.At("data"), any(Parse(t, "{k: later, extra: shown}")))
	Must(t, applyAfter(func() { res.live.Edit("kubectl-edit", "data: {unseen: later}") }))
	Equal(t, "data", res.live.At("data"), any(Parse(t, "{k: a, unseen: later}")))
	Mentions(t, applyAfter(func() { res.live.Apply("operator", "data: {extra: shown}") }), "has changed since it was shown")
	Mentions(t, applyAfter(func() { res.live.Delete(); res.live.Create("kubectl-edit", "data: {k: shown}") }), "deleted meanwhile")

	res.live.Delete()
	revert, _ := r.planRevert("", res)
	res.live.Create("helm", "data: {k: theirs}")
	_, err := revert.Apply(t.Context())
	Mentions(t, err, "was not reverted")
	Mentions(t, r.revert("", res), "nothing to revert")
	Equal(t, "data", res.live.At("data k"), "theirs")

	t.Log("an update that the state does not know of is no person's change")
	ahead := r.resource("v1", "ConfigMap", "ahead")
	ahead.up("data: {k: old, dropped: old}")
	stored := *ahead
	ahead.up("data: {k: new}")
	Mentions(t, r.revert("", &stored), "nothing to revert", "does not know of")
}

func TestRevertLeavesWhatItCannotOrMustNotUndo(t *testing.T) {
	r := start(t)
	sealed, job := r.resource("v1", "Secret", "sealed"), r.resource("batch/v1", "Job", "once")
	web, scaler := r.resource("apps/v1", "Deployment", "web"), r.resource("autoscaling/v1", "HorizontalPodAutoscaler", "web")
	sealed.up("stringData: {k: hidden-first}")
	job.up(notWaiting + "\nspec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}")
	web.up(notWaiting + "\n" + deployment("", "", ""))
	scaler.up("spec: {maxReplicas: 9, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}")
	sealed.live.Edit("kubectl-edit", "{metadata: {labels: {a: b}}, immutable: true, stringData: {k: hidden-second}}")
	job.live.Delete()
	web.live.Edit("kubectl-patch", "spec: {replicas: 7}")

	shown := r.revert("", sealed, job, web, scaler)
	Mentions(t, shown, "1 change can be reverted. 4 changes will stay.", "the server refuses", "would run it again", "has an autoscaler")
	Omits(t, shown, "hidden", "aGlkZGVu")
	Equal(t, "label, Job and replicas", []any{sealed.live.At("metadata labels a"), job.live.Exists(), web.live.At("spec replicas")}, []any{nil, false, int64(7)})
}

func TestRevertOfPatchesAndLists(t *testing.T) {
	r := start(t)
	target := r.Object("apps/v1", "Deployment", "theirs")
	target.Apply("installer", deployment("", "", ""))
	original := target.At("spec")
	patch := r.resource("apps/v1", "DeploymentPatch", "theirs")
	program := `{metadata: {annotations: {pulumi.com/patchForce: "true", pulumi.com/skipAwait: "true"}},
		spec: {template: {spec: {containers: [{name: web, image: "web:2"}, {name: sidecar, image: "proxy:1"}]}}}}`
	patch.up(program)
	patched := target.At("spec")
	target.Edit("kubectl-edit", `{metadata: {labels: {not: ours}}, spec: {template: {spec: {containers: [{name: web, image: "web:3"}, {name: sidecar, $patch: delete}]}}}}`)
	r.revert("", patch)
	Equal(t, "spec and label", []any{target.At("spec"), target.At("metadata labels not")}, []any{patched, "ours"})
	patch.wantDiff(program)
	patch.destroy()
	Equal(t, "spec after the Patch's delete", target.At("spec"), original)

	t.Log("a deleted object comes back with its Patch")
	whole, extra := r.resource("v1", "ConfigMap", "map"), r.resource("v1", "ConfigMapPatch", "map")
	whole.up("data: {a: a}")
	extra.up("data: {b: b}")
	whole.live.Delete()
	r.revert("", extra, whole)
	Equal(t, "data", whole.live.At("data"), any(Parse(t, "{a: a, b: b}")))
	r.wantDrift(r.stackOf("", whole, extra))
	whole.settled("data: {a: a}")
	extra.settled("data: {b: b}")

	list := r.resource("v1", "ConfigMap", "")
	list.urn, list.identity = strings.Replace(list.urn, "ConfigMap", "ConfigMapList", 1), doc.Object{}
	program = "items: [{metadata: {name: a}, data: {k: v}}, {metadata: {name: b}, data: {k: v}}, {metadata: {name: c}, data: {k: v}}]"
	list.up(program)
	r.Object("v1", "ConfigMap", "a").Edit("kubectl-edit", "data: {k: edited, extra: added}")
	r.Object("v1", "ConfigMap", "b").Delete()
	r.Object("v1", "ConfigMap", "c").Delete()
	r.Object("v1", "ConfigMap", "c").Create("kubectl-create", "data: {k: typed}")
	r.revert("", list)
	list.drifts()
	list.wantDiff(program)
}

func TestRevertOfARelease(t *testing.T) {
	r := start(t)
	app := r.release()
	program := "skipAwait: true\nvalues: {image: 'web:1', token: {SECRET: hidden-token}}\nchart: " + webChart(r.Space, greeting+`, digest: "{{ sha256sum .Values.token }}"`, Files{
		"templates/more.yaml": "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80}]}}\n---\n" +
			"{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {password: hidden-first}}",
	})
	app.up(program)
	web, service, secret := r.Object("apps/v1", "Deployment", "web"), r.Object("v1", "Service", "web"), r.Object("v1", "Secret", "db")
	web.Edit("autoscaler", "spec: {replicas: 4}", "scale")
	values := func() []any {
		return []any{web.At("spec"), service.At("spec"), secret.At("data"), app.live.At("data"), app.live.At("metadata annotations"), app.revision()}
	}
	want := values()
	for _, isRefreshed := range []bool{false, true} {
		r.Kubectl("set", "image", "deploy/web", "web=web:fix")
		web.Edit("kubectl-patch", debugContainer)
		service.Edit("kubectl-edit", "spec: {type: NodePort, selector: {app: web, track: canary}}")
		secret.Edit("kubectl-edit", "stringData: {password: hidden-second, extra: hidden-third}")
		app.live.Delete()
		if isRefreshed {
			app.refresh()
		}
		Omits(t, r.revert("", app), "hidden", "aGlkZGVu", "will stay")
		Equal(t, "values", values(), want)
		app.drifts("yield changed spec.replicas")
		app.wantDiff(program)
	}
}

func TestAPatchsContainerGoesAfterARevertThatWasKilledBetweenItsWrites(t *testing.T) {
	r := start(t)
	target := r.Object("apps/v1", "Deployment", "theirs")
	target.Apply("installer", deployment("", "", ""))
	original := target.At("spec")
	patch := r.resource("apps/v1", "DeploymentPatch", "theirs")
	const sidecar = `spec: {template: {spec: {containers: [{name: sidecar, image: "proxy:1", ports: [{containerPort: 80}]}]}}}`
	patch.up(notWaiting + "\n" + sidecar)
	manager, _, _ := strings.Cut(target.Owners(`spec template spec containers sidecar image`)[0], " ")
	target.Edit("kubectl-edit", "spec: {template: {spec: {containers: [{name: sidecar, $patch: delete}]}}}")
	target.Edit(manager, sidecar) // the revert's first write
	patch.destroy()
	Equal(t, "spec after the Patch's delete", target.At("spec"), original)
}
