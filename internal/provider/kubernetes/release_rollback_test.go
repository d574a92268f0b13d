package kubernetes_test

import (
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

// failingRelease has a chart that prints the value password, and fails with the value bad.
func failingRelease(t *testing.T) (r *resource, program string) {
	r = start(t).release()
	return r, "chart: " + webChart(r.Space, `url: "db://{{ .Values.password }}", `+greeting, Files{
		"templates/bad.yaml": "{{ if .Values.bad }}" + badService + "{{ end }}",
	}) + "\n"
}

const withPassword = "values: {password: {SECRET: very-hidden}}"

func (r *resource) hidesPassword() {
	r.T.Helper()
	at := doc.Keys("values", "password")
	Equal(r.T, "the value, and whether it is secret", []any{at.Get(r.state().Object), r.state().HasSecret(at)}, []any{"very-hidden", true})
	Omits(r.T, r.logged(), "hidden")
}

func TestReuseValuesTakesNothingFromAFailedUpgrade(t *testing.T) {
	r, program := failingRelease(t)
	r.up(program + withPassword)
	Mentions(t, r.tryUp(program+"values: {bad: true, greeting: failed}"), "Bogus")
	r.up(program + "reuseValues: true")
	Equal(t, "data", r.live.At("data"), any(Parse(t, "{url: 'db://very-hidden', greeting: hello}")))
	r.hidesPassword()
	r.settled(program + "reuseValues: true")
}

func TestASecretThatARollbackBringsBackIsStillSecret(t *testing.T) {
	t.Run("by the helm command", func(t *testing.T) {
		r, program := failingRelease(t)
		r.up(program + withPassword)
		r.up(program)
		r.Helm("rollback", "app", "1")
		r.refresh()
		r.hidesPassword()
		r.up(program + "values: {password: plain}")
		Omits(t, r.logged(), "hidden")
	})
	t.Run("and then by atomic, with no refresh between", func(t *testing.T) {
		r, program := failingRelease(t)
		r.up(program + withPassword)
		r.up(program)
		r.Helm("rollback", "app", "1")
		Mentions(t, r.tryUp(program+"atomic: true\nvalues: {bad: true}"), "rolled back")
		r.hidesPassword()
	})
}

func TestAReleasesSecretValuesAreSecretToItsReader(t *testing.T) {
	r, program := failingRelease(t)
	r.up(program + withPassword)
	reader := configure(r.Space).release()
	reader.id = r.id
	reader.refresh()
	reader.hidesPassword()
}

func TestARollbackThatChangesOnlyTheTemplatesIsUndone(t *testing.T) {
	r := start(t).release()
	folder := webChart(r.Space, greeting, nil)
	program := "chart: " + folder
	r.up(program)
	r.Write(folder, Files{"templates/more.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: more}}"})
	r.up(program)
	r.Helm("rollback", "app", "2")
	r.settled(program)
	r.Helm("rollback", "app", "1")
	r.refresh()
	r.refresh()
	r.up(program)
	Equal(t, "the object is back", r.hasMap("more"), true)
	r.settled(program)
}

func TestTheDiffAfterAnAtomicRollbackStartsFromWhatIsDeployed(t *testing.T) {
	r, program := failingRelease(t)
	program += "atomic: true\n"
	r.up(program + "values: {greeting: one}")
	Mentions(t, r.tryUp(program+"values: {greeting: two, bad: true}"), "rolled back")
	r.refresh()
	r.wantDiff(program+"values: {greeting: two}", "UPDATE values.greeting")
	r.wantDiff(program + "values: {greeting: one}")
}

func TestAPreviewSaysThatRecreatePodsDeletesPods(t *testing.T) {
	r := start(t).release()
	program := "chart: " + webChart(r.Space, greeting, nil) + "\nrecreatePods: true\nskipAwait: true\n"
	r.up(program + "values: {image: 'web:1'}")
	Omits(t, r.logged(), "recreatePods")
	Must(t, r.tryPreview(program+"values: {image: 'web:1', unused: 1}"))
	Mentions(t, r.logged(), "recreatePods deletes all the pods of these workloads at once: Deployment web")
}

func TestARollbackRestoresWhatItCanThoughAClaimHasGrown(t *testing.T) {
	r := start(t).release()
	r.Object("storage.k8s.io/v1", "StorageClass", "$NS").Create("admin", "{provisioner: tenon/sandbox, allowVolumeExpansion: true}")
	program := "atomic: true\nchart: " + webChart(r.Space, greeting, Files{"templates/claim.yaml": `
		apiVersion: v1
		kind: PersistentVolumeClaim
		metadata: {name: data}
		spec: {storageClassName: $NS, accessModes: [ReadWriteOnce], resources: {requests: {storage: "{{ .Values.size }}"}}}`,
	}) + "\n"
	r.up(program + "values: {size: 2Gi, image: 'web:1'}")
	web := r.Object("apps/v1", "Deployment", "web")
	Mentions(t, r.tryUp(program+"values: {size: 3Gi, image: 'Not/Valid!'}"), "InvalidImageName")
	Equal(t, "the image", web.At("spec template spec containers web image"), "web:1")
}

func TestAValueThatBecomesSecretLeavesThePlainStateWithNoNewRevision(t *testing.T) {
	r, program := failingRelease(t)
	r.up(program + "values: {password: very-hidden}")
	r.up(program + withPassword)
	r.hidesPassword()
	Equal(t, "revision", r.revision(), int64(1))
	r.settled(program + withPassword)
}

func TestAFailedAtomicInstallLeavesOnlyWhatMayHoldData(t *testing.T) {
	r := start(t).release()
	r.Object("storage.k8s.io/v1", "StorageClass", "$NS").Create("admin", "provisioner: tenon/sandbox")
	claim := r.Object("v1", "PersistentVolumeClaim", "data-db-0") // as a release that this one replaces leaves it
	claim.Create("admin", "spec: {storageClassName: $NS, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}")
	program := "atomic: true\nchart: " + webChart(r.Space, greeting, Files{
		"templates/kept.yaml": "{apiVersion: v1, kind: Secret, metadata: {name: kept, annotations: {helm.sh/resource-policy: keep}}}",
		"templates/db.yaml": `
			apiVersion: apps/v1
			kind: StatefulSet
			metadata: {name: db}
			spec:
			  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}
			  selector: {matchLabels: {app: db}}
			  template: {metadata: {labels: {app: db}}, spec: {containers: [{name: db, image: "{{ .Values.db }}"}]}}
			  volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]`,
	}) + "\n"
	Mentions(t, r.tryUp(program+"values: {db: 'Not/Valid!'}"), "has been uninstalled")
	exists := []bool{r.live.Exists(), r.Object("apps/v1", "StatefulSet", "db").Exists(), r.Object("v1", "Secret", "kept").Exists(), claim.Exists() && isAlive(claim)}
	Equal(t, "exists: the ConfigMap, the StatefulSet, the kept Secret, the claim", exists, []bool{false, false, true, true})
	Equal(t, "the claim's owners", claim.At("metadata ownerReferences"), nil)
	r.up(program + "values: {db: 'db:1'}")
}

func TestAFailedAtomicInstallSparesObjectsThatHaveLostTheirRecord(t *testing.T) {
	r, program := failingRelease(t)
	r.Helm("install", "app", webChart(r.Space, greeting, nil))
	r.Object("v1", "Secret", "sh.helm.release.v1.app.v1").Delete()
	uid := r.live.UID()
	Mentions(t, r.tryUp(program+"atomic: true\nvalues: {bad: true}"), "Bogus")
	Equal(t, "the older object", r.live.Exists() && r.live.UID() == uid, true)
}

func TestAnAtomicInstallWhoseUninstallStoppedStillRunsItsInstallHooks(t *testing.T) {
	r := start(t).release()
	program := "atomic: true\nchart: " + webChart(r.Space, greeting, Files{
		"templates/after.yaml": hookMap("post-install"),
		"templates/bad.yaml":   "{{ if .Values.bad }}" + badService + "{{ end }}",
		"templates/last.yaml":  "{apiVersion: v1, kind: Service, metadata: {name: last, annotations: {helm.sh/hook: pre-delete}}, spec: {type: Bogus}}",
	})
	Mentions(t, r.tryUp(program+"\nvalues: {bad: true}"), "while uninstalling")
	r.up(program)
	Equal(t, "the hook has run", r.hasMap("post-install"), true)
	r.settled(program)
}

func TestAnAtomicUpgradeThatRunsOutOfTimeSaysHowFarItsRollbackGot(t *testing.T) {
	r := start(t).release()
	program := "atomic: true\nchart: " + webChart(r.Space, greeting, nil) + "\n"
	r.up(program + "values: {image: 'web:1'}")
	r.timeout = 3
	failure := r.tryUp(program + "values: {image: 'web:slow-600s'}")
	Mentions(t, failure, "customTimeouts", "the rollback has restored the objects")
	Omits(t, failure, "after 5m0s")
	Equal(t, "the image", r.Object("apps/v1", "Deployment", "web").At("spec template spec containers web image"), "web:1")
	r.timeout = 60
	r.up(program + "values: {image: 'web:1'}")
	Mentions(t, r.Helm("status", "app"), "STATUS: deployed")
	r.settled(program + "values: {image: 'web:1'}")
}
