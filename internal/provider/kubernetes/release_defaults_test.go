package kubernetes_test

import (
	"net/http"
	"strings"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/provider/wire"
)

func TestARefreshRestoresWhatAPersonHasDoneToARelease(t *testing.T) {
	r, program, web, service := driftingRelease(t)
	program += "}"
	r.live.Edit("flux", "data: {greeting: theirs}")
	r.settled(program)
	Mentions(t, r.logged(), `data.greeting is "theirs", set by flux`)

	r.Kubectl("scale", "deployment/web", "--replicas=0")
	service.Delete()
	earlier := r.anotherRun("helmDrift: report")
	earlier.refresh()
	r = earlier.anotherRun()
	r.wantDiff(program) // drift that was only reported is no diff
	r.refresh()
	r.wantDiff(program, "DELETE drift")
	r.up(program)
	Equal(t, "the objects and the revision", []any{web.At("spec replicas"), service.Exists(), r.live.At("data greeting"), r.revision()}, []any{int64(1), true, "theirs", int64(1)})
	r.settled(program)
}

func TestAReleaseKeepsItsPasswordAndRenewsACertificateThatIsDue(t *testing.T) {
	r := start(t).release()
	folder := webChart(r.Space, `password: "{{ randAlphaNum 16 }}", cert: {{ (genSelfSignedCertWithKey "a" nil nil (int .Values.days) (genPrivateKey "ecdsa")).Cert | quote }},
		given: {{ quote .Values.given }}`, nil)
	program := "chart: " + folder + "\nvalues: "
	r.up(program + "{days: 0}")
	password, cert := r.live.At("data password"), r.live.At("data cert")
	r.wantDiff(program+"{days: 0}", "UPDATE certificates")
	r.up(program + "{days: 0}")
	Equal(t, "the password stays, and the certificate", []bool{r.live.At("data password") == password, r.live.At("data cert") == cert}, []bool{true, false})

	t.Log("one that the chart is given is not the chart's to renew")
	program += "{days: 9, given: " + JSON(t, cert) + "}"
	r.up(program)
	r.settled(program)
	Equal(t, "password", r.live.At("data password"), password)
}

func TestAKilledUpgradeIsUndoneWithNoRefresh(t *testing.T) {
	run, proxy := behindProxy(t)
	r := run.release()
	program := "skipAwait: true\nchart: " + webChart(r.Space, greeting, nil) + "\nvalues: "
	r.up(program + "{image: 'web:1'}")
	dieAt(proxy, http.MethodPut, "/secrets/")
	killed := *r
	Mentions(t, killed.tryUp(program+"{image: 'web:missing'}"), "failed to update")
	proxy.Inject(nil)
	r = r.anotherRun()
	r.up(program + "{image: 'web:1'}")
	Equal(t, "image", r.Object("apps/v1", "Deployment", "web").At(container+"image"), "web:1")

	t.Log("somebody else's upgrade stays")
	r.Helm("upgrade", "app", webChart(r.Space, greeting, nil), "--set", "image=web:theirs")
	r.anotherRun().wantDiff(program + "{image: 'web:1'}")
}

func TestAReleasesCustomTimeoutHolds(t *testing.T) {
	r := start(t).release()
	r.timeout = 1
	err := r.tryUp("timeout: 20\nchart: " + webChart(r.Space, greeting, Files{"templates/hook.yaml": hookJob("hangs", "pre-install", "c:slow-600s")}))
	Mentions(t, err, "Job", "hangs", "customTimeouts")
	Equal(t, "status", doc.String(r.state().Object, "status", "status"), "failed")
}

func TestAReleaseIsNotUninstalledForAReplacementThatWouldFail(t *testing.T) {
	r := start(t).release()
	program := "chart: " + webChart(r.Space, `greeting: {{ required "name a greeting" .Values.greeting }}`, Files{"templates/bad.yaml": "{{ if .Values.bad }}" + badService + "{{ end }}"})
	r.up(program)
	uid := r.live.UID()
	replace := func(program string) error {
		next := r.anotherRun()
		next.diff(program)
		return next.tryDeleteFirst(program)
	}
	Mentions(t, replace(program+"\nvalues: {greeting: null}"), "left as it is", "name a greeting")
	Mentions(t, replace(program+"\nvalues: {bad: true}"), "left as it is", "Bogus")
	Equal(t, "UID", r.live.UID(), uid)
	Must(t, replace(program+"\nvalues: {greeting: hi}"))
	Equal(t, "data", r.live.At("data greeting"), "hi")
}

const claimSpec = "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}"

func claimChart(s Space) string {
	return "skipAwait: true\nchart: " + s.Chart("db", Files{
		"templates/claim.yaml": "{{ if not .Values.without }}{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, " + claimSpec + "}{{ end }}",
		"templates/fail.yaml":  `{{ if .Values.broken }}{{ fail "it is broken" }}{{ end }}`,
	}) + "\n"
}

func isAlive(o Object) bool { return o.Exists() && o.At("metadata deletionTimestamp") == nil }

func TestNothingIsDeletedThatAReleaseWhichDoesNotRenderMayWant(t *testing.T) {
	run := start(t)
	claim := run.resource("v1", "PersistentVolumeClaim", "data")
	claim.up(notWaiting + "\n" + claimSpec)
	claim = claim.anotherRun()
	Mentions(t, claim.release().tryUp(claimChart(run.Space)+"takeOwnership: true\nvalues: {broken: true}"), "it is broken")
	Mentions(t, claim.tryDestroy(), "it is not deleted")
	Equal(t, "the claim is there", isAlive(claim.live), true)
}

func TestAClaimSurvivesItsMoveToAnotherRelease(t *testing.T) {
	from := start(t).release()
	program, claim := claimChart(from.Space), from.Object("v1", "PersistentVolumeClaim", "data")
	from.up(program)
	uid := claim.UID()
	successor := func() *resource {
		to := from.release()
		to.urn, to.identity = to.urn+"-next", doc.Object{"name": "next"}
		return to
	}

	t.Log("the preview stops a release that comes only after the other has deleted it")
	from = from.anotherRun()
	Must(t, from.tryPreview(program+"values: {without: true}"))
	Mentions(t, successor().tryPreview(program+"takeOwnership: true"), "PersistentVolumeClaim", "helm.sh/resource-policy")

	from = from.anotherRun()
	to := successor()
	_, err := to.check(program+"takeOwnership: true")
	Must(t, err)
	from.up(program + "values: {without: true}")
	to.up(program + "takeOwnership: true")
	Equal(t, "the claim", []any{isAlive(claim), claim.UID()}, []any{true, uid})
}

func TestWhatIsSecretInAReleaseIsSecretToItsPatchAndItsReader(t *testing.T) {
	for _, installer := range []string{"the Release", "helm", "helm --server-side=false"} {
		t.Run(installer, func(t *testing.T) {
			r := start(t, upsert).release()
			folder := webChart(r.Space, `url: "db://{{ .Values.password }}", `+greeting, nil)
			if flags, isHelm := strings.CutPrefix(installer, "helm"); isHelm {
				r.Helm(append([]string{"install", "app", folder, "--set", "password=very-hidden"}, strings.Fields(flags)...)...)
			}
			r.up("chart: " + folder + "\nvalues: {password: {SECRET: very-hidden}}")

			other := configure(r.Space)
			read, err := other.provider.Read(t.Context(), &pulumirpc.ReadRequest{Urn: other.resource("v1", "ConfigMap", "app").urn, Id: r.Name + "/app"})
			Must(t, err)
			got, err := wire.Decode(read.GetProperties())
			Must(t, err)
			patch := other.resource("v1", "ConfigMapPatch", "app")
			patch.up("data: {more: x}")
			url, greeting := doc.Keys("data", "url"), doc.Keys("data", "greeting")
			Equal(t, "secret", []bool{got.HasSecret(url), patch.state().HasSecret(url), got.HasSecret(greeting)}, []bool{true, true, false})

			patch.up("{metadata: {annotations: {pulumi.com/patchForce: 'true'}}, data: {url: patched}}")
			Omits(t, []any{journals(r.live), other.logged()}, "hidden")
			Equal(t, "what the Patch must give back is secret", patch.state().HasSecret(doc.Keys("__tenon", "taken")), true)
		})
	}
}

func TestAReleaseInstallsTheVersionThatTheProgramNames(t *testing.T) {
	r := start(t).release()
	repository := r.Repository(false)
	repository.Publish(webChart(r.Space, greeting, nil), "web", "1.14.5-build")
	r.Write(repository.Dir, Files{"index.yaml": "{apiVersion: v1, entries: {web: [{apiVersion: v2, name: web, version: 1.14.5, urls: [web-1.14.5-build.tgz]}]}}"})
	program := "chart: web\nversion: 1.14.5\nrepositoryOpts: {repo: '" + repository.URL + "'}"
	r.up(program)
	r.settled(program)
}

func TestAChartOfTheSDKTakesItsPasswordFromTheCluster(t *testing.T) {
	run := start(t)
	options := "path: " + webChart(run.Space, `password: "{{ randAlphaNum 16 }}"`, nil)
	run.Object("v1", "ConfigMap", "app").Create("pulumi-kubernetes", "data: {password: sixteen0letters0}")
	objects, err := run.template(options + ", namespace: $NS")
	Must(t, err)
	Equal(t, "password", doc.String(objects[0], "data", "password"), "sixteen0letters0")
}

func TestANamespaceIsNotDeletedWithAClaimThatItsReleaseHasKept(t *testing.T) {
	r := start(t).release()
	namespace := r.resource("v1", "Namespace", "$NS-own")
	namespace.up("{}")
	r.up("skipAwait: true\nnamespace: $NS-own\nchart: " + r.Chart("db", Files{
		"templates/claim.yaml": "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, annotations: {helm.sh/resource-policy: keep}}, " + claimSpec + "}",
	}))
	r.destroy()
	Mentions(t, namespace.tryDestroy(), "PersistentVolumeClaim "+r.Name+"-own/data")
	Equal(t, "the claim is there", isAlive(r.Object("v1", "PersistentVolumeClaim", "data").In(r.Name+"-own")), true)
}
