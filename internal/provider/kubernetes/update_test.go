package kubernetes_test

import (
	"encoding/base64"
	"strings"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

func TestAHotFixThatAnUpdateUndoesIsNamed(t *testing.T) {
	web := start(t).resource("apps/v1", "Deployment", "web")
	program := func(label string) string {
		return `{metadata: {labels: {team: ` + label + `}}, ` + deployment("replicas: 0", "", "env: [{name: KEY, value: {SECRET: hidden-0001}}]") + "}"
	}
	web.up(program("a"))
	web.live.Edit("kubectl-set", `spec: {template: {spec: {containers: [{name: web, image: "web:fix", env: [{name: KEY, value: hidden-0002}]}]}}}`)
	for _, step := range []func() error{
		func() error { return web.tryPreview(program("b")) },
		func() error { return web.tryPreview(program("UNKNOWN")) },
		func() error { return web.tryUp(program("b")) },
	} {
		web.run = configure(web.Space)
		Must(t, step())
		Mentions(t, web.logged(), `spec.template.spec.containers[name=web].image is "web:fix", set by kubectl-set (Update), and becomes "web:1"`,
			"env[name=KEY].value is [secret]")
		Omits(t, web.logged(), "hidden-")
	}
	Equal(t, "image", web.live.At(container+"image"), "web:1")
}

func TestAPatchSwapsFieldsThatExcludeEachOtherAndSwapsThemBack(t *testing.T) {
	pod := func(pod, container string) string {
		return "template: {spec: {containers: [{name: web, " + container + "}], " + pod + "}}"
	}
	for name, c := range map[string]struct{ vendors, ours, gone string }{
		"probe":            {deployment("", "", "livenessProbe: {httpGet: {port: 80}, periodSeconds: 5}"), pod("", "livenessProbe: {exec: {command: [ok]}}"), container + "livenessProbe httpGet"},
		"value":            {deployment("", "", "env: [{name: A, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]"), pod("", "env: [{name: A, value: a}]"), container + "env A valueFrom"},
		"volume":           {deployment("", "volumes: [{name: v, configMap: {name: c}}]", ""), pod("volumes: [{name: v, emptyDir: {}}]", ""), "spec template spec volumes v configMap"},
		"strategy":         {deployment("strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 2}}", "", ""), "strategy: {type: Recreate}", "spec strategy rollingUpdate"},
		"strategy default": {deployment("strategy: {type: Recreate}", "", ""), "strategy: {type: RollingUpdate}", "spec nothing"},
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t)
			patch, renamed := r.patchOf("apps/v1", "Deployment", "web", "patch"), r.patchOf("apps/v1", "Deployment", "web", "renamed")
			patch.live.Apply("vendor", c.vendors)
			before := patch.live.At("spec")
			Mentions(t, patch.tryPreview("{"+noWait+"spec: {"+c.ours+"}}"), "vendor (Apply)")

			program := "{" + forced + "spec: {" + c.ours + "}}"
			patch.up(program)
			Equal(t, "the excluded field", patch.live.At(c.gone), nil)
			patch.settled(program)
			renamed.up(program)
			patch.destroy()
			renamed.destroy()
			Equal(t, "spec", patch.live.At("spec"), before)
			Equal(t, "owners", patch.live.Owners("spec"), []string{"vendor"})
		})
	}
}

func TestAnImportedObjectsVolumeChangesItsSource(t *testing.T) {
	for manager, wantConflict := range map[string]bool{"kubectl-create": false, "helm": false, "argocd-controller": true} {
		t.Run(manager, func(t *testing.T) {
			web := start(t).resource("apps/v1", "Deployment", "web")
			web.live.Create(manager, deployment("replicas: 0", "volumes: [{name: v, configMap: {name: c}}]", ""))
			web.id = web.Name + "/web"
			web.refresh()
			err := web.tryUp(deployment("replicas: 0", "volumes: [{name: v, emptyDir: {}}]", ""))
			if wantConflict {
				Mentions(t, err, "volumes[name=v].configMap.name", "cannot stand beside emptyDir", manager+" (Update)")
				return
			}
			Must(t, err)
			Equal(t, "volume", web.live.At("spec template spec volumes v"), Parse(t, "{name: v, emptyDir: {}}"))

			web.live.Edit("helm", "spec: {replicas: 1}")
			Mentions(t, web.tryUp(deployment("replicas: 2", "", "")), "helm (Update)") // after the first write it is a rival
		})
	}
}

func TestAFieldThatCannotChangeGetsTheLineThatReplacesItsObject(t *testing.T) {
	Since(t, "1.25", "validation rules in CRDs")
	r := start(t)
	r.crd().up(crd(`v1: size: {type: integer, maximum: 9}, zone: {type: string, x-kubernetes-validations: [{rule: self == oldSelf, message: stays}]}`))
	widget := configure(r.Space).resource("$NS.example.com/v1", "Widget", "w")
	widget.up("spec: {size: 1, zone: a}")
	uid := widget.live.UID()
	widget.wantDiff("spec: {size: 2, zone: b}", "UPDATE spec.size", "UPDATE spec.zone")
	Mentions(t, widget.tryPreview("spec: {size: 2, zone: b}"), "stays", `replaceOnChanges: ["spec.zone"]`)
	Omits(t, widget.tryUp("spec: {size: 10, zone: a}").Error(), "replaceOnChanges") // no new object could have that size either
	Equal(t, "UID", widget.live.UID(), uid)
}

func TestAnEditOfGenerateNameKeepsTheName(t *testing.T) {
	for name, before := range map[string]string{"changed": "generateName: data-", "added": "labels: {}"} {
		t.Run(name, func(t *testing.T) {
			claim := start(t).resource("v1", "PersistentVolumeClaim", "")
			program := func(metadata string) string {
				return `{metadata: {annotations: {pulumi.com/skipAwait: "true"}, ` + metadata + `}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`
			}
			claim.up(program(before))
			was := doc.At(claim.state().Object, "metadata", "uid")
			Omits(t, claim.diff(program("generateName: UNKNOWN")), "REPLACE")
			claim.up(program("generateName: store-"))
			Equal(t, "UID", doc.At(claim.state().Object, "metadata", "uid"), was)
			claim.settled(program("generateName: store-"))
		})
	}
}

func TestAnUnreachableClusterIsOnlyAWarningForAJobOrAConfigMapsData(t *testing.T) {
	r := start(t)
	job, settings := r.resource("batch/v1", "Job", "once"), r.resource("v1", "ConfigMap", "")
	const program = `{metadata: {annotations: {pulumi.com/replaceUnready: "true"}}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: c}]}}}}`
	job.up(program)
	settings.up("data: {a: one}")

	job.run = configure(r.Space, "kubeconfig: "+r.Unreachable())
	settings.run = job.run
	job.wantDiff(program)
	settings.wantDiff("data: {a: two}", "UPDATE_REPLACE data.a")
	Must(t, settings.tryPreview("data: {a: two}"))
	Mentions(t, job.logged(), "the Job is not run again", "could not be checked", "unreachable")

	job.run = configure(r.Space, "kubeconfig: "+r.Unreachable(), "skipUpdateUnreachable: true")
	settings.run, settings.unready = job.run, true
	id := settings.id
	job.up(program)
	settings.up("data: {a: two}")
	Equal(t, "the ConfigMap's ID", settings.id, id)
	Mentions(t, job.logged(), "left as it is")
}

func TestAPatchsSecretIsSecretInItsTargetsOutputs(t *testing.T) {
	r := start(t)
	target, patch := r.resource("v1", "ConfigMap", "settings"), r.patchOf("v1", "ConfigMap", "settings", "patch")
	target.up("data: {a: one}")
	patch.up("data: {token: {SECRET: hidden-0001}}")
	Omits(t, journals(target.live), "hidden-0001")

	imported := configure(r.Space).resource("v1", "ConfigMap", "settings")
	imported.id, target.run = target.id, imported.run
	for what, step := range map[string]func() *resource{
		"refresh": func() *resource { target.refresh(); return target },
		"update":  func() *resource { target.up("data: {a: two}"); return target },
		"import":  func() *resource { imported.refresh(); return imported },
	} {
		outputs := step().state()
		Equal(t, "after "+what+", whether the token and the other key are secret",
			[]bool{outputs.HasSecret(doc.Keys("data", "token")), outputs.HasSecret(doc.Keys("data", "a"))}, []bool{true, false})
	}
}

func TestTheKeysOfAMapThatIsSecretAsAWholeAreHidden(t *testing.T) {
	settings := start(t).resource("v1", "ConfigMap", "settings")
	settings.up("data: {SECRET: {hidden-0001: a}}")
	settings.wantDiff("data: {SECRET: {hidden-0002: a}}", "UPDATE data")
	Equal(t, "managedFields is secret", settings.state().HasSecret(doc.Keys("metadata", "managedFields")), true)
}

func TestTextArrivesAsItWasWritten(t *testing.T) {
	r := start(t).resource("v1", "ConfigMap", "text")
	for _, escaped := range []string{`a\u0085b`, `\u0099`, `\u007f`, `\u2028 \u2029`, `\ufeff\ufffe\uffff`, `\U0001F600\u00a0\u0000`} {
		program := `data: {a: "` + escaped + `"}`
		r.up(program)
		Equal(t, escaped, r.live.At("data"), Parse(t, program)["data"])
		r.settled(program)
	}
}

func TestADefaultFollowsTheFieldThatItComesFrom(t *testing.T) {
	t.Parallel()
	const pod, egress = "spec template spec ", "spec: {podSelector: {}, egress: [{ports: [{port: 53}]}]}"
	web := func(pod, container string) string { return deployment("replicas: 0", pod, container) }
	for name, c := range map[string]struct {
		apiVersion, kind, before, after, path string
		want                                  any
	}{
		"an account":     {"apps/v1", "Deployment", web("serviceAccountName: admin", ""), web("", ""), pod + "serviceAccountName", nil},
		"its old name":   {"apps/v1", "Deployment", web("serviceAccount: admin", ""), web("serviceAccount: app", ""), pod + "serviceAccountName", "app"},
		"a pull policy":  {"apps/v1", "Deployment", web("", ""), web("", "image: 'web:latest'"), container + "imagePullPolicy", "Always"},
		"egress":         {"networking.k8s.io/v1", "NetworkPolicy", "spec: {podSelector: {}}", egress, "spec policyTypes", []any{"Ingress", "Egress"}},
		"no more egress": {"networking.k8s.io/v1", "NetworkPolicy", egress, "spec: {podSelector: {}}", "spec policyTypes", []any{"Ingress"}},
	} {
		for _, serverSide := range []string{"true", "false"} {
			t.Run(name+", server-side "+serverSide, func(t *testing.T) {
				r := start(t, "enableServerSideApply: "+serverSide).resource(c.apiVersion, c.kind, "subject")
				r.up(c.before)
				r.up(c.after)
				Equal(t, c.path, r.live.At(c.path), c.want)
				r.settled(c.after)
			})
		}
	}

	t.Run("an account that a Patch has given", func(t *testing.T) {
		patch := start(t).patchOf("apps/v1", "Deployment", "web", "patch")
		patch.live.Apply("vendor", web("", ""))
		patch.up("spec: {template: {spec: {serviceAccountName: admin}}}")
		patch.destroy()
		Equal(t, "account", patch.live.At(pod+"serviceAccountName"), nil)
	})

	t.Run("the rules that a ClusterRole has gathered", func(t *testing.T) {
		r := start(t).resource("rbac.authorization.k8s.io/v1", "ClusterRole", "$NS")
		r.up("aggregationRule: {clusterRoleSelectors: [{matchLabels: {rbac.authorization.k8s.io/aggregate-to-edit: 'true'}}]}")
		Eventually(t, "it gathers rules", func() bool { return r.live.At("rules") != nil })
		r.up("{}")
		Equal(t, "rules", r.live.At("rules"), nil)
	})
}

func TestAnInjectedBundleGoesWithItsWebhook(t *testing.T) {
	t.Parallel()
	for name, after := range map[string]string{"dropped": "", "turned off": "conversion: {strategy: None}, "} {
		t.Run(name, func(t *testing.T) {
			r := start(t).crd()
			with := func(conversion string) string { return strings.Replace(crd("v1:"), "scope:", conversion+"scope:", 1) }
			r.up(with("conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: 'https://127.0.0.1:1'}}}, "))
			bundle := base64.StdEncoding.EncodeToString(CertificateOf(r.Proxy().Server))
			r.live.Edit("cainjector", "spec: {conversion: {webhook: {clientConfig: {caBundle: "+bundle+"}}}}")
			r.up(with(after))
			Equal(t, "conversion", r.live.At("spec conversion"), any(Parse(t, "strategy: None")))
			r.settled(with(after))
		})
	}
}

func TestOnePortMayHaveTwoNames(t *testing.T) {
	r := start(t).resource("apps/v1", "Deployment", "web")
	const a, b, c = "{name: a, containerPort: 7800}, ", "{name: b, containerPort: 7800}, ", "{name: c, containerPort: 80}, "
	for i, step := range []struct{ ports, image, names string }{
		{a + b + c, "web:1", "a b c"}, {a + b + c, "web:2", "a b c"}, {b + c, "web:2", "b c"}, {b + c, "web:3", "b c"}, {b + a + c, "web:3", "b a c"}, {c, "web:3", "c"},
	} {
		program := deployment("replicas: 0", "", "image: '"+step.image+"', ports: ["+step.ports+"]")
		r.up(program)
		var names []string
		for _, port := range doc.List(r.live.At(container + "ports")) {
			names = append(names, doc.String(port, "name"))
		}
		Equal(t, "ports and image", []any{strings.Join(names, " "), r.live.At(container + "image")}, []any{step.names, step.image})
		Equal(t, "rollouts", doc.Int(r.live.Get(), "metadata", "generation"), int64(i+1))
		r.settled(program)
	}
}

func TestADefaultFollowsItsSourceInARelease(t *testing.T) {
	r := start(t).release()
	chart := "chart: " + webChart(r.Space, greeting, Files{"templates/more.yaml": `
		apiVersion: v1
		kind: PodTemplate
		metadata: {name: web}
		template: {spec: {containers: [{name: c, image: c}]{{ if .Values.first }}, serviceAccountName: admin{{ end }} }}
		---
		apiVersion: networking.k8s.io/v1
		kind: NetworkPolicy
		metadata: {name: web}
		spec: {podSelector: {}{{ if not .Values.first }}, egress: [{}]{{ end }} }`}) + "\n"
	r.up(chart + "values: {first: true}")
	r.up(chart)
	Equal(t, "account", r.Object("v1", "PodTemplate", "web").At("template spec serviceAccountName"), nil)
	Equal(t, "policy types", r.Object("networking.k8s.io/v1", "NetworkPolicy", "web").At("spec policyTypes"), any([]any{"Ingress", "Egress"}))
	r.settled(chart)
}
