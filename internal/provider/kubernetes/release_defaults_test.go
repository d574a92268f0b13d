package kubernetes_test

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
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
	replace := func(program string) error { return r.anotherRun().tryDeleteFirst(program) }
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
	_, err := to.check(program + "takeOwnership: true")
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

// registryWith serves a chart's archive under one tag, and returns the chart's reference.
func registryWith(t *testing.T, tag, archive string) string {
	const manifestType = "application/vnd.oci.image.manifest.v1+json"
	digest := func(content string) string { return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(content))) }
	answers := map[string]string{"list": `{"tags": ["` + tag + `"]}`}
	describe := func(mediaType, content string) string {
		answers[digest(content)] = content
		return fmt.Sprintf(`{"mediaType": %q, "digest": %q, "size": %d}`, mediaType, digest(content), len(content))
	}
	answers[tag] = fmt.Sprintf(`{"schemaVersion": 2, "config": %s, "layers": [%s]}`,
		describe("application/vnd.cncf.helm.config.v1+json", "{}"), describe("application/vnd.cncf.helm.chart.content.v1.tar+gzip", archive))
	describe(manifestType, answers[tag])
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		answer, exists := answers[path.Base(req.URL.Path)]
		if !exists {
			http.NotFound(w, req)
			return
		}
		w.Header().Set("Content-Type", manifestType)
		w.Header().Set("Content-Length", strconv.Itoa(len(answer)))
		w.Header().Set("Docker-Content-Digest", digest(answer))
		_, _ = io.WriteString(w, answer)
	}))
	t.Cleanup(server.Close)
	return strings.Replace(server.URL, "http", "oci", 1) + "/web"
}

func TestAReleaseInstallsTheTagThatTheProgramNames(t *testing.T) {
	r := start(t).release()
	packer := r.Repository(false)
	packer.Publish(webChart(r.Space, greeting, nil), "web", "v1.14.5")
	archive, err := os.ReadFile(filepath.Join(packer.Dir, "web-v1.14.5.tgz"))
	Must(t, err)
	program := "chart: " + registryWith(t, "1.14.5", string(archive)) + "\nversion: 1.14.5\nrepositoryOpts: {username: u, password: unchecked}\n"
	r.up(program)
	r.settled(program)
	r.anotherRun().up(program + "values: {greeting: hi}")
	Equal(t, "data", r.live.At("data greeting"), "hi")
}

func TestAReleaseWaitsForAJobThatIsSuspendedAtItsCreation(t *testing.T) {
	for name, annotations := range map[string]string{"a hook": "helm.sh/hook: pre-install, helm.sh/hook-delete-policy: hook-succeeded", "waitForJobs": ""} {
		t.Run(name, func(t *testing.T) {
			r := start(t).release()
			job := r.Object("batch/v1", "Job", "queued")
			program := fmt.Sprintf("waitForJobs: %t\nchart: ", annotations == "") + webChart(r.Space, greeting, Files{
				"templates/job.yaml": "{apiVersion: batch/v1, kind: Job, metadata: {name: queued, annotations: {" + annotations + "}}, " +
					"spec: {suspend: true, template: {spec: {restartPolicy: Never, containers: [{name: c, image: c}]}}}}",
			})
			var ended atomic.Bool
			done := Meanwhile(func() error { defer ended.Store(true); return r.tryUp(program) })
			Eventually(t, "it waits", func() bool { return ended.Load() || strings.Contains(r.logged(), "it is suspended") })
			Equal(t, "the install has ended, and the Job is there", []bool{ended.Load(), isAlive(job)}, []bool{false, true})
			job.Edit("queue", "spec: {suspend: false}")
			Must(t, done())
		})
	}
}

func TestAChartOfTheSDKTakesItsPasswordFromTheCluster(t *testing.T) {
	run := start(t)
	options := "path: " + webChart(run.Space, `password: "{{ randAlphaNum 16 }}"`, nil)
	run.Object("v1", "ConfigMap", "app").Create("pulumi-kubernetes", "data: {password: sixteen0letters0}")
	objects, err := run.template(options + ", namespace: $NS")
	Must(t, err)
	Equal(t, "password", doc.String(objects[0], "data", "password"), "sixteen0letters0")
}

func TestAKustomizationOfTheSDKTakesItsChartsPasswordFromTheCluster(t *testing.T) {
	t.Setenv("PULUMI_K8S_KUSTOMIZE_HELM", "true")
	run := configure(Use(t))
	folder := run.Folder(Files{
		"kustomization.yaml":           "{namespace: " + run.Name + ", namePrefix: shop-, helmCharts: [{name: db, releaseName: db}]}",
		"charts/db/Chart.yaml":         "{apiVersion: v2, name: db, version: 1.0.0}",
		"charts/db/values.yaml":        "{}",
		"charts/db/templates/map.yaml": `{apiVersion: v1, kind: ConfigMap, metadata: {name: db}, data: {password: "{{ randAlphaNum 16 }}"}}`,
	})
	run.Object("v1", "ConfigMap", "shop-db").Create("pulumi-kubernetes", "data: {password: sixteen0letters0}")
	objects, err := run.invoke("kustomize:directory", doc.Object{"directory": folder})
	Must(t, err)
	Equal(t, "the password and the annotations", []any{doc.At(objects[0], "data", "password"), doc.At(objects[0], "metadata", "annotations")}, []any{"sixteen0letters0", nil})
}

func TestANamespaceIsNotDeletedWithAClaimThatItsReleaseHasKept(t *testing.T) {
	r := start(t).release()
	namespace := r.resource("v1", "Namespace", "$NS-own")
	namespace.up("{}")
	r.up("skipAwait: true\nnamespace: $NS-own\nchart: " + r.Chart("db", Files{
		"templates/claim.yaml": "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, annotations: {helm.sh/resource-policy: keep}}, " + claimSpec + "}",
		"templates/login.yaml": "{apiVersion: v1, kind: Secret, metadata: {name: login, annotations: {helm.sh/resource-policy: keep}}}",
	}))
	r = r.anotherRun()
	namespace = namespace.in(r.run)
	r.destroy()
	claim := r.Object("v1", "PersistentVolumeClaim", "data").In(r.Name + "-own")
	Mentions(t, namespace.tryDestroy(), "PersistentVolumeClaim "+r.Name+"-own/data")
	Equal(t, "the claim is there", isAlive(claim), true)

	t.Log("a kept Secret stops it too, which nothing but its annotation guards")
	claim.Delete()
	Mentions(t, namespace.anotherRun().tryDestroy(), "Secret "+r.Name+"-own/login")
}
