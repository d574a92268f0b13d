package e2e

import (
	"cmp"
	"errors"
	"os/exec"
	"slices"
	"strings"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

// page runs tenon preview, checks its exit code, and returns its standard output.
func (p *project) page(code int, args ...string) string {
	p.T.Helper()
	cmd := p.command("tenon", append([]string{"preview"}, args...)...)
	out, err := cmd.Output()
	exit, failed := errors.AsType[*exec.ExitError](err)
	if !failed {
		Must(p.T, err)
		exit = &exec.ExitError{}
	}
	if cmd.ProcessState.ExitCode() != code {
		p.T.Fatalf("tenon preview %v has the exit code %d, not %d:\n%s%s", args, cmd.ProcessState.ExitCode(), code, out, exit.Stderr)
	}
	p.T.Logf("tenon preview %v:\n%s", args, out)
	return strings.ReplaceAll(string(out), p.Name, "NS")
}

func TestPreviewShowsWhatAReleaseHidesAndWhatAMoveDoes(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	chart := p.Chart("site", Files{
		"templates/page.yaml":   `{apiVersion: v1, kind: ConfigMap, metadata: {name: page}, data: {flags: "--version={{ .Values.v }} {{ repeat 30 "--same " }}--safe={{ eq .Values.v "one" }}"}}`,
		"templates/secret.yaml": `{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {password: "hidden-{{ .Values.v }}"}}`,
		"templates/admin.yaml": `{{ if ne .Values.v "one" }}
			{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: helper}, roleRef: {kind: ClusterRole, name: cluster-admin}, subjects: [{kind: ServiceAccount, name: default}]}
			{{ end }}`,
	})
	declare := func(kind, v string) {
		p.program("site-" + kind[3:] + ": {type: 'kubernetes:helm.sh/" + kind + "', properties: {name: site, chart: " + chart + ", namespace: $NS, values: {v: " + v + "}}}")
	}
	declare("v3:Release", "one")
	p.pulumi("up")
	Equal(t, "the page for the same program", p.page(0), "No change.\n")

	declare("v3:Release", "two")
	page := p.page(1)
	Mentions(t, page, "+ RoleBinding NS/helper", "grants ClusterRole cluster-admin to ServiceAccount default", "--safe=false", "stringData.password: [secret] => [secret]")
	Omits(t, page, "hidden", "aGlkZGVu")

	t.Log("a move that is not allowed fails once, and the command that it prints lets it go on")
	declare("v4:Chart", "three")
	const allow = "pulumi config set kubernetes:upsertExistingObjects true"
	Equal(t, "times that pulumi gives the command", strings.Count(p.pulumiFails("preview"), allow), 1)
	Equal(t, "times that the page gives it", strings.Count(p.page(4), allow), 1)
	p.shell(allow)
	page = p.page(1, "-o", "markdown")
	Mentions(t, page, "2 objects adopted", "~ Secret NS/login data.password: [secret] => [secret]", "- Release NS/site")
	Omits(t, page, "- ConfigMap", "- Secret", "+ ConfigMap", "hidden", "aGlkZGVu")

	t.Log("so does the move back")
	p.pulumi("up")
	p.pulumi("config", "rm", "kubernetes:upsertExistingObjects")
	declare("v3:Release", "three")
	Equal(t, "times that pulumi gives the command", strings.Count(p.pulumiFails("preview"), allow), 1)
}

// unboundClaim declares a claim named disk that never gets a volume, with more metadata and with resource options.
func unboundClaim(metadata, options string) string {
	return `{type: 'kubernetes:core/v1:PersistentVolumeClaim', options: {` + options + `}, properties: {` +
		`metadata: {name: disk, ` + metadata + ` annotations: {pulumi.com/skipAwait: "true"}}, ` +
		`spec: {accessModes: [ReadWriteOnce], storageClassName: none, resources: {requests: {storage: 1Gi}}}}}`
}

func TestPreviewOfADestroyShowsEachOutcomeFirst(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	shared, theirs := p.Object("v1", "ConfigMap", "shared"), p.Object("v1", "ConfigMap", "theirs").In(p.Name+"-shop")
	shared.Apply("installer", "data: {mode: slow}")
	p.program(`
		shop: {type: 'kubernetes:core/v1:Namespace', properties: {metadata: {name: $NS-shop}}}
		disk: ` + unboundClaim("", "") + `
		kept: {type: 'kubernetes:core/v1:ConfigMap', properties: {metadata: {name: kept}}, options: {retainOnDelete: true}}
		tuning:
		  type: kubernetes:core/v1:ConfigMapPatch
		  properties: {metadata: {name: shared, annotations: {pulumi.com/patchForce: "true"}}, data: {mode: fast}}
		more:
		  type: kubernetes:core/v1:ConfigMapPatch
		  properties: {metadata: {name: shared, annotations: {pulumi.com/patchForce: "true"}}, data: {mode: faster}}
		  options: {dependsOn: ["${tuning}"]}`)
	p.pulumi("up")
	theirs.Apply("argocd-controller", "data: {a: b}")

	state, writes := p.export(), shared.Writes()
	page := p.page(4, "--destroy")
	Mentions(t, page, "PersistentVolumeClaim NS/disk: its volume", "Namespace NS-shop is not deleted", "ConfigMap NS-shop/theirs", "tenon/deleteGuard=false",
		`~ ConfigMap NS/shared data.mode: "faster" => "slow"`, "ConfigMap NS/kept: it is not deleted, because of retainOnDelete")
	Omits(t, page, "has not used Tenon")
	order := []int{strings.Index(page, "Data that will be lost"), strings.Index(page, "Refusals"), strings.Index(page, "Changes")}
	Equal(t, "the worst comes first", order[0] == 0 && slices.IsSorted(order), true)
	Mentions(t, p.page(2, "--destroy", "--preview-only=false", "--yes"), "only previews")
	Equal(t, "state", p.export(), state)
	Equal(t, "writes", shared.Writes(), writes)

	t.Log("an update deletes under the stack's new configuration, though the engine shows no step for the default provider")
	p.program("kept: {type: 'kubernetes:core/v1:ConfigMap', properties: {metadata: {name: kept}}, options: {retainOnDelete: true}}")
	p.pulumi("config", "set", "kubernetes:deleteGuard", "false")
	Mentions(t, p.page(3), "ConfigMap NS-shop/theirs")

	p.program("broken: {type: 'kubernetes:core/v1:ConfigMap', properties: {data: {a: '${missing}'}}}")
	page = p.page(2, "-o", "json")
	Mentions(t, page, `"verdict": "failed"`, "missing")
}

func TestPreviewOfADestroyKnowsThatDeletedWithSkipsADelete(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	shared := p.Object("v1", "ConfigMap", "shared")
	shared.Apply("installer", "data: {mode: slow}")
	p.program(`
		shop: {type: 'kubernetes:core/v1:Namespace', properties: {metadata: {name: $NS-shop}}}
		disk: ` + unboundClaim(`namespace: "${shop.metadata.name}",`, `deletedWith: "${shop}"`) + `
		tuning:
		  type: kubernetes:core/v1:ConfigMapPatch
		  properties: {metadata: {name: shared, annotations: {pulumi.com/patchForce: "true"}}, data: {mode: fast}}
		  options: {deletedWith: "${shop}"}`)
	p.pulumi("up")

	page := p.page(4, "--destroy")
	Mentions(t, page, "Namespace NS-shop is not deleted", "no deletedWith", "PersistentVolumeClaim NS-shop/disk")
	Mentions(t, page, "its volume, if it has one", "tuning: its fields are not withdrawn, because of deletedWith")
	Omits(t, page, `"slow"`)
	Mentions(t, p.pulumiFails("destroy"), "no deletedWith")
	Equal(t, "the patched value", doc.String(shared.Get(), "data", "mode"), "fast")
}

func TestPreviewOfADestroyLetsANamespaceTakeWhatIsDeletedWithIt(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.program(`
		shop: {type: 'kubernetes:core/v1:Namespace', properties: {metadata: {name: $NS-shop}}}
		settings:
		  type: kubernetes:core/v1:ConfigMap
		  properties: {metadata: {name: settings, namespace: "${shop.metadata.name}"}, data: {mode: fast}}
		  options: {deletedWith: "${shop}"}`)
	p.pulumi("up")

	Mentions(t, p.page(1, "--destroy"), "- Namespace NS-shop", "- ConfigMap NS-shop/settings")
	p.pulumi("destroy")
}

func TestPreviewOfADestroyShowsNoRefusalOfADeleteThatIsSkipped(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.program(`
		cluster: {type: 'kubernetes:core/v1:ConfigMap', properties: {metadata: {name: cluster}}}
		shop:
		  type: kubernetes:core/v1:Namespace
		  properties: {metadata: {name: $NS-shop}}
		  options: {deletedWith: "${cluster}"}
		disk: ` + unboundClaim(`namespace: "${shop.metadata.name}",`, `deletedWith: "${cluster}"`))
	p.pulumi("up")

	Omits(t, p.page(3, "--destroy"), "Refusals")
	p.pulumi("destroy")
}

// hookedFiles is a chart whose hooks grant a role, hold a claim, and have what its templates make of a secret.
var hookedFiles = Files{
	"templates/page.yaml":  `{apiVersion: v1, kind: ConfigMap, metadata: {name: page}, data: {v: "{{ .Values.v }}", loud: "{{ upper .Values.token }}", tail: "{{ substr 0 9 .Values.token }}"}}`,
	"templates/login.yaml": `{apiVersion: v1, kind: Secret, metadata: {name: login}, data: {url: "{{ printf "db://%s" .Values.token | b64enc }}"}}`,
	"templates/hooks.yaml": `
		{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: migrate, annotations: {helm.sh/hook: "pre-upgrade,pre-delete"}},
		  roleRef: {kind: ClusterRole, name: cluster-admin}, subjects: [{kind: ServiceAccount, name: default}]}
		---
		{apiVersion: v1, kind: ConfigMap, metadata: {name: script, annotations: {helm.sh/hook: "post-install,post-upgrade,pre-delete"}},
		  data: {run: migrate --all, loud: "{{ upper .Values.token }}", digest: "hidden{{ sha256sum .Values.token }}"}}
		---
		{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: scratch, annotations: {helm.sh/hook: "pre-install,pre-upgrade"}},
		  spec: {accessModes: [ReadWriteOnce], storageClassName: none, resources: {requests: {storage: 1Gi}}}}`,
}

func TestPreviewShowsTheObjectsOfHooksAndNothingMadeOfAToken(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"v3:Release", "v4:Chart"} {
		t.Run(kind[3:], func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			chart := p.Chart("site", hookedFiles)
			declare := func(v string) {
				p.program("site: {type: 'kubernetes:helm.sh/" + kind + "', properties: {name: site, chart: " + chart +
					", namespace: $NS, skipAwait: true, values: {v: " + v + ", token: {'fn::secret': hidden-" + v + "-token}}}}")
			}
			declare("one")
			p.pulumi("config", "set", "kubernetes:helmHooks", "true") // a Chart runs delete hooks only if asked
			p.pulumi("up")
			p.Object("v1", "Secret", "login").Edit("kubectl-edit", "stringData: {url: hidden-by-hand}")
			declare("two")
			const grant = "RoleBinding NS/migrate: grants ClusterRole cluster-admin"
			upgrade, destroy := p.page(3, "--full"), p.page(3, "--destroy", "--full")
			Mentions(t, upgrade, grant, "migrate --all", "PersistentVolumeClaim NS/scratch: as a hook, it is deleted and made again")
			Mentions(t, destroy, grant, "migrate --all")
			Omits(t, upgrade+destroy, "hidden", "HIDDEN", "ZGI6Ly9o", "aGlkZGVu")
		})
	}
}

func TestPreviewShowsThatAV3ChartsHookStaysInAMove(t *testing.T) {
	t.Parallel()
	p := newTypeScript(t)
	chart := p.Chart("site", Files{
		"templates/page.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: page, namespace: $NS}}",
		"templates/hook.yaml": "{apiVersion: v1, kind: Secret, metadata: {name: seed, namespace: $NS, annotations: {helm.sh/hook: pre-install}}}",
	})
	p.script(`new k8s.helm.v3.Chart("site", {path: "` + chart + `", namespace: "$NS"});`)
	p.pulumi("up")
	p.pulumi("config", "set", "kubernetes:upsertExistingObjects", "true")
	p.write("Pulumi.yaml", "name: $NS\nruntime: yaml\n"+plugins)
	p.language = "yaml"
	moved := "site4: {type: 'kubernetes:helm.sh/v4:Chart', properties: {name: site, chart: " + chart + ", namespace: $NS}"
	p.program(moved + "}")
	Mentions(t, p.page(3), "- Secret NS/seed") // the old provider does not hear of another's Chart
	var version string
	for _, r := range doc.List(p.export(), "deployment", "resources") {
		version = cmp.Or(version, doc.String(r, "inputs", "version"))
	}
	p.program(moved + ", options: {version: " + version + "}}")
	Mentions(t, p.page(1), "but not deleted: Secret NS/seed")
	p.pulumi("up")
	Equal(t, "the hook's object exists", p.Object("v1", "Secret", "seed").Exists(), true)
}

func TestPreviewsExitCodeTellsARoutineChangeFromARefusal(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	declare := func(v string) {
		p.program(`
			auto: {type: 'kubernetes:core/v1:ConfigMap', properties: {data: {a: ` + v + `}}}
			named: {type: 'kubernetes:core/v1:ConfigMap', properties: {metadata: {name: named}, data: {a: x}}, options: {protect: true}}`)
	}
	declare("one")
	p.pulumi("up")
	declare("two")
	Mentions(t, p.page(1), "± ConfigMap NS/auto-")
	Mentions(t, p.page(4, "--destroy"), "it is protected")

	named := p.Object("v1", "ConfigMap", "named")
	named.Edit("kubectl-edit", "data: {a: edited}")
	diff := p.pulumi("preview", "--refresh")
	Mentions(t, diff, "edited")
	Omits(t, diff, "fieldsV1", "f:data", "managedFields")
	named.Edit("argocd-controller", "data: {a: theirs}")
	Mentions(t, p.page(4, "--refresh"), "argocd-controller")
	p.env = append(p.env, "KUBECONFIG="+p.Unreachable())
	Mentions(t, p.page(2, "--refresh"), "unreachable")
}

func TestPreviewHidesANewAWSResourcesWriteOnlyValue(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.program("db: {type: 'aws-native:rds:DbInstance', properties: {engine: postgres, dbInstanceClass: db.t3.micro, masterUserPassword: hidden-password}}")
	page := p.page(1, "--full")
	Mentions(t, page, "+ AWS::RDS::DBInstance db", `engine: "postgres"`, "masterUserPassword: [secret]")
	Omits(t, page, "hidden")
}

func TestPreviewSeesAnOutputGoFromOneSecretToAnother(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	scratch := t.TempDir()
	p.env = append(p.env, "TMPDIR="+scratch)
	declare := func(v string) {
		p.write("Pulumi.yaml", "name: $NS\nruntime: yaml\noutputs: {steady: {'fn::secret': hidden-steady}, "+
			"token: {'fn::secret': hidden-"+v+"}, login: {user: admin, password: {'fn::secret': hidden-password-"+v+"}}}")
	}
	declare("one")
	p.pulumi("up")
	Equal(t, "the page for the same program", p.page(0), "No change.\n")

	declare("two")
	page := p.page(1, "--refresh")
	Mentions(t, page, "Stack outputs token: [secret] => [secret]", "Stack outputs login: [secret] => [secret]")
	Omits(t, page, "hidden", "steady")
	Equal(t, "the page beside the user's own plan", p.page(1, "--save-plan", "plan.json"), page)
	Mentions(t, p.run("cat", "plan.json"), "resourcePlans")
	Omits(t, p.page(1, "--destroy", "--refresh"), "Stack outputs")
	Omits(t, p.run("ls", scratch), "tenon")
}
