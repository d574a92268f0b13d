package kubernetes_test

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"google.golang.org/protobuf/types/known/emptypb"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

// release declares a Release named app. Its live object is the ConfigMap of webChart.
func (r *run) release() *resource {
	res := r.resource("helm.sh/v3", "Release", "")
	res.identity, res.live = doc.Object{"name": "app"}, r.Object("v1", "ConfigMap", "app")
	return res
}

func (r *resource) revision() int64 { return doc.Int(r.state().Object, "status", "revision") }

const webTemplate = `
	apiVersion: apps/v1
	kind: Deployment
	metadata: {name: web}
	spec:
	  replicas: 1
	  selector: {matchLabels: {app: web}}
	  template:
	    metadata: {labels: {app: web}}
	    spec: {containers: [{name: web, image: "{{ .Values.image }}"}]}`

// webChart has a ConfigMap with the given data, and a Deployment if the values name an image.
func webChart(s Space, data string, more Files) string {
	dir := s.Chart("web", Files{
		"values.yaml":        "{greeting: hello, selector: {a: x, b: x}, tolerations: [{key: k}]}",
		"templates/map.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: app}\ndata: {" + data + " }",
		"templates/web.yaml": "{{ if .Values.image }}" + webTemplate + "{{ end }}",
	})
	s.Write(dir, more)
	return dir
}

const greeting = `greeting: "{{ .Values.greeting }}"`

func hookJob(name, event, image string) string {
	return fmt.Sprintf("apiVersion: batch/v1\nkind: Job\nmetadata: {name: %s, annotations: {helm.sh/hook: %q}}\n"+
		"spec: {backoffLimit: 0, template: {spec: {restartPolicy: Never, containers: [{name: c, image: %q}]}}}\n---\n", name, event, image)
}

func TestAReleasesValues(t *testing.T) {
	r := start(t).release()
	chart := "chart: " + webChart(r.Space, `selector: '{{ toJson .Values.selector }}', tolerations: '{{ toJson .Values.tolerations }}', number: "{{ .Values.number }}"`, nil) + "\n"
	for _, program := range []string{
		"values: {selector: {a: null}, tolerations: [], number: 20161216}",
		`valueYamlFiles: [{ASSET: "selector: {a: z}\nnumber: 1"}, {ASSET: "\uFEFFselector:\r\n  a:\r\ntolerations: []\r\nnumber: 20161216"}]`,
	} {
		r.up(chart + program)
		Equal(t, "data", r.live.At("data"), any(Parse(t, `{selector: '{"b":"x"}', tolerations: "[]", number: "2.0161216e+07"}`)))
		r.settled(chart + program)
	}
	Equal(t, "revision, with the same values from another place", r.revision(), int64(1))

	r.run = configure(r.Space, "helmIntegers: true")
	r.up(chart + "values: {number: 20161216}")
	Equal(t, "data", r.live.At("data"), any(Parse(t, `{selector: '{"a":"x","b":"x"}', tolerations: '[{"key":"k"}]', number: "20161216"}`)))
	r.wantDiff(chart+"values: {number: 20161216, greeting: UNKNOWN}", "ADD values.greeting")
	Must(t, r.tryPreview(chart+"values: {greeting: UNKNOWN}"))
	r.up(chart + "reuseValues: true\nvalues: {greeting: hi}")
	Equal(t, "a reused value", r.live.At("data number"), "2.0161216e+07")
	r.settled(chart + "reuseValues: true\nvalues: {greeting: hi}")
	r.up(chart)
	Equal(t, "a dropped value", r.live.At("data number"), "")

	Mentions(t, r.tryUp(chart+`valueYamlFiles: [{ASSET: "a: 1\n b: 2"}]`), "valueYamlFiles[0]:2")
	Mentions(t, r.tryUp(chart+"timeout: soon"), "timeout has the wrong type")
}

func TestAReleaseFollowsItsChartsFilesAndNotWhatTheyRender(t *testing.T) {
	r := start(t).release()
	folder := webChart(r.Space, `random: "{{ randAlphaNum 20 }}"`, nil)
	r.up("chart: " + folder)
	for range 3 {
		r.refresh()
		r.up("chart: " + folder)
	}
	archives := t.TempDir()
	r.Helm("package", folder, "--destination", archives)
	r.up("chart: " + filepath.Join(archives, "web-1.0.0.tgz"))
	Equal(t, "revision", r.revision(), int64(1))

	r.Write(folder, Files{"templates/map.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: app}\ndata: {edited: x}"})
	r.wantDiff("chart: "+folder, "UPDATE checksum")
	r.up("chart: " + folder)
	Mentions(t, r.logged(), `~ ConfigMap app data.edited: `, `=> "x"`)
	Equal(t, "data", r.live.At("data"), any(doc.Object{"edited": "x"}))
}

func TestAReleaseWhoseNameIsInUse(t *testing.T) {
	t.Parallel()
	t.Run("by its own failed install is upgraded", func(t *testing.T) {
		r := start(t).release()
		chart := "chart: " + webChart(r.Space, greeting, nil) + "\n"
		Mentions(t, r.tryUp(chart+"timeout: 2\nvalues: {image: 'web:missing'}"), "app (a Helm release)", "Deployment", "not ready after 2s")
		Equal(t, "status", doc.String(r.state().Object, "status", "status"), "failed")
		r = r.release() // as if the engine had never learnt of it
		r.up(chart + "values: {image: 'web:1'}")
		Equal(t, "revision", r.revision(), int64(2))
	})

	t.Run("by helm's is adopted only if asked", func(t *testing.T) {
		r := start(t).release()
		folder := webChart(r.Space, greeting, nil)
		r.Helm("install", "app", folder, "--set", "image=web:1") // server-side, as Helm 4 does
		r.Object("apps/v1", "Deployment", "web").Edit("autoscaler", "spec: {replicas: 2}", "scale")
		program := "chart: " + folder + "\nvalues: {greeting: hi, image: 'web:2'}"
		Mentions(t, r.tryUp(program), "already exists", `import: "`+r.Name+`/app"`, "upsertExistingObjects")
		Equal(t, "data", r.live.At("data greeting"), "hello")
		r.run = configure(r.Space, "upsertExistingObjects: true")
		r.up(program)
		Equal(t, "data", r.live.At("data greeting"), "hi")

		t.Log("and the resource that had it before spares it")
		successor := r.release()
		successor.urn += "-successor"
		successor.up(program)
		r.destroy()
		Equal(t, "exists", r.live.Exists(), true)
		successor.destroy()
		Equal(t, "exists", r.live.Exists(), false)
	})
}

func TestAScaledDeploymentDoesNotBlockAnUpgrade(t *testing.T) {
	r := start(t).release()
	chart, web := "chart: "+webChart(r.Space, greeting, nil)+"\n", r.Object("apps/v1", "Deployment", "web")
	r.up(chart + "values: {image: 'web:1'}")
	web.Edit("autoscaler", "spec: {replicas: 2}", "scale")
	r.up(chart + "values: {image: 'web:2'}")
	Equal(t, "image", web.At(container+"image"), "web:2")
}

func TestARunningUpgradeIsLeftAloneAndACancelledOneReachesTheState(t *testing.T) {
	r := start(t).release()
	chart := "chart: " + webChart(r.Space, greeting, nil) + "\n"
	r.up(chart)
	second := *r
	second.run, second.urn = configure(r.Space), r.urn+"-of-another-stack"
	done := r.startUp(chart + "values: {image: 'web:unready'}")
	Eventually(t, "it waits", func() bool { return strings.Contains(r.logged(), "Waiting") })
	Mentions(t, second.tryUp(chart+"values: {greeting: hi}"), "revision 2 is pending-upgrade", "may still be working on it")
	_, err := r.provider.Cancel(t.Context(), &emptypb.Empty{})
	Must(t, err)
	Mentions(t, done(), "cancelled")
	Equal(t, "status", doc.String(r.state().Object, "status", "status"), "failed")
	r.run = second.run
	r.up(chart)
	Equal(t, "revision", r.revision(), int64(3))
}

// An install writes its record, its object and its record again. An upgrade also supersedes the old record.
func TestAReleaseConvergesWhicheverReplyIsLost(t *testing.T) {
	t.Parallel()
	for lost := range int64(4) {
		t.Run(fmt.Sprint("write ", lost+1), func(t *testing.T) {
			t.Parallel()
			space := Use(t)
			proxy := space.Proxy()
			r := configure(space, "kubeconfig: "+proxy.Kubeconfig(nil)).release()
			chart := "chart: " + webChart(space, greeting, nil)
			for _, value := range []string{"installed", "upgraded"} {
				var writes atomic.Int64
				proxy.Inject(func(w http.ResponseWriter, req *http.Request, server http.Handler) {
					if req.Method != http.MethodGet && writes.Add(1) == lost+1 {
						server.ServeHTTP(httptest.NewRecorder(), req)
						panic(http.ErrAbortHandler)
					}
					server.ServeHTTP(w, req)
				})
				program := chart + "\nvalues: {greeting: " + value + "}"
				_ = r.tryUp(program) // Helm may or may not notice
				proxy.Inject(nil)
				r.up(program)
				r.settled(program)
				Equal(t, "data", r.live.At("data greeting"), value)
			}
			r.destroy()
			Equal(t, "what is left", r.Kubectl("get", "secrets,configmaps", "--selector=owner=helm", "--output=name"), "")
			Equal(t, "exists", r.live.Exists(), false)
		})
	}
}

func TestAReleaseThatTimesOutQuotesTheCause(t *testing.T) {
	r := start(t).release()
	program := "chart: " + webChart(r.Space, greeting, nil) + "\ntimeout: 2\nvalues: {image: 'web:missing'}"
	TimesOutWith(t, func() error { return r.tryUp(program) }, "app (a Helm release)", "Deployment", "ImagePullBackOff")
}

func TestAWaitNamesTheHooksThatItKeepsFromRunning(t *testing.T) {
	r := start(t).release()
	chart := "chart: " + webChart(r.Space, greeting, Files{"templates/hook.yaml": hookJob("migrate", "post-install", "c:1")}) + "\n"
	Mentions(t, r.tryUp(chart+"timeout: 1\nvalues: {image: 'web:unready'}"), "post-install hooks (Job migrate) have not run", "skipAwait")
	r.destroy()
	r.up(chart + "skipAwait: true\nvalues: {image: 'web:unready'}")
	Equal(t, "the hook has run", r.Object("batch/v1", "Job", "migrate").At("status succeeded"), int64(1))
}

func TestAReleasesStaleCRD(t *testing.T) {
	r := start(t).release()
	definition := func(properties string) Files {
		return Files{"crds/widgets.yaml": "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: widgets.$NS.example.com}\n" +
			crd("v1: "+properties)}
	}
	folder, live := webChart(r.Space, greeting, definition(size)), r.crd().live
	r.up("chart: " + folder)
	r.up("values: {greeting: hi}\nchart: " + folder)
	Omits(t, r.logged(), "stale")
	r.Write(folder, definition(size+", added: {type: string}"))
	r.up("chart: " + folder)
	Mentions(t, r.logged(), "widgets."+r.Name+".example.com is stale", "helmUpgradeCrds")
	Omits(t, live.At("spec"), "added")
	r.run = configure(r.Space, "helmUpgradeCrds: true")
	r.up("values: {greeting: hi}\nchart: " + folder)
	Mentions(t, live.At("spec"), "added")
}

func TestAReleaseMovesToAnotherNamespaceByReplacement(t *testing.T) {
	r := start(t).release()
	chart := "chart: " + webChart(r.Space, greeting, nil) + "\n"
	r.up(chart)
	moved := chart + "namespace: $NS-new\ncreateNamespace: true"
	r.wantDiff(moved, "ADD createNamespace", "UPDATE_REPLACE namespace")
	r.up(moved)
	Equal(t, "exists, in the old and the new", []bool{r.live.Exists(), r.live.In(r.Name + "-new").Exists()}, []bool{false, true})
}

func TestAReleasesOtherOptions(t *testing.T) {
	r := start(t, "helmReleaseSettings: {driver: configmap}").release()
	folder := webChart(r.Space, greeting, Files{"templates/job.yaml": strings.Replace(hookJob("work", "", "c:slow-1s"), `helm.sh/hook: ""`, "", 1)})
	chart := "chart: " + folder + "\nmaxHistory: 1\nwaitForJobs: true\nlint: true\ndescription: mine\n"
	r.up(chart + "values: {image: 'web:1'}")
	Equal(t, "the Job was waited for", r.Object("batch/v1", "Job", "work").At("status succeeded"), int64(1))
	Equal(t, "resourceNames", r.state().Object["resourceNames"], any(Parse(t, "{ConfigMap/v1: [app], Deployment.apps/apps/v1: [web], Job.batch/batch/v1: [work]}")))
	pod := r.Object("v1", "Pod", r.Kubectl("get", "pods", "--selector=app=web", "--output=jsonpath={.items[0].metadata.name}"))
	r.up(chart + "recreatePods: true\nvalues: {image: 'web:1', greeting: two}")
	Eventually(t, "the pod is made anew", func() bool { return !pod.Exists() })
	r.up(chart + "values: {image: 'web:1', greeting: three}")
	record := func(n int) bool {
		return r.Object("v1", "ConfigMap", fmt.Sprint("sh.helm.release.v1.app.v", n)).Exists()
	}
	Equal(t, "records", []bool{record(1), record(3)}, []bool{false, true})

	t.Log("one that is gone is no error to destroy, and a refresh forgets it")
	gone := *r
	r.destroy()
	Must(t, gone.tryDestroy())
	gone.refresh()
	Equal(t, "ID", gone.id, "")
}

func TestAChartsSecretsStaySecret(t *testing.T) {
	r := start(t).release()
	chart := "chart: " + webChart(r.Space, greeting, Files{
		"templates/secret.yaml": "apiVersion: v1\nkind: List\nitems: [{apiVersion: v1, kind: Secret, metadata: {name: app}, stringData: {key: '{{ .Values.plain }}'}}]",
		"templates/fail.yaml":   `{{ if .Values.fail }}{{ fail .Values.greeting }}{{ end }}`,
	}) + "\n"
	r.up(chart + "values: {greeting: {SECRET: first-hidden}, plain: first-plain}")
	r.up(chart + `valueYamlFiles: [{SECRET: {ASSET: "greeting: second-hidden"}}]` + "\nvalues: {plain: second-plain}")
	Mentions(t, r.logged(), "data.greeting: [secret] => [secret]", "stringData.key: [secret] => [secret]")
	Equal(t, "it is secret in the outputs", r.state().HasSecret(doc.Keys("values", "greeting")), true)
	err := r.tryUp(chart + "values: {fail: true, greeting: {SECRET: third-hidden}}")
	Mentions(t, err, "fail.yaml", "[secret]")
	Omits(t, []any{err, r.logged()}, "-hidden", "-plain")
}

func TestABadChartIsNamed(t *testing.T) {
	r := start(t).release()
	outside := filepath.Join(t.TempDir(), "outside")
	for want, chart := range map[string]string{
		"there is no such archive":    "./absent",
		"Helm knows no repository":    "nowhere/web",
		"library chart":               r.Folder(Files{"Chart.yaml": "{apiVersion: v2, name: lib, version: 1.0.0, type: library}"}),
		"chart.metadata.name":         r.Folder(Files{"Chart.yaml": "{apiVersion: v2, name: ../../outside, version: 1.0.0}"}),
		"values.yaml":                 r.Chart("web", Files{"values.yaml": "a: 1\n b: 2"}),
		"excessive aliasing":          r.Chart("web", Files{"values.yaml": yamlBomb()}),
		"illegally references parent": archive(t, "web/../../"+outside, 1),
		"larger than the maximum":     archive(t, "web/big.txt", 200<<20),
		"no Chart.lock pins it":       r.Folder(Files{"Chart.yaml": "{apiVersion: v2, name: web, version: 1.0.0, dependencies: [{name: d, version: 1.0.0}]}"}),
	} {
		Mentions(t, r.tryPreview("chart: "+chart), want)
	}
	_, err := os.Stat(outside)
	Equal(t, "nothing was written outside", os.IsNotExist(err), true)
}

func yamlBomb() string {
	text := "a0: &a0 x\n"
	for i := 1; i <= 12; i++ {
		text += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	return text
}

// archive writes a chart's archive that starts a file of the given name and size.
func archive(t *testing.T, name string, size int64) string {
	file, err := os.Create(filepath.Join(t.TempDir(), "web.tgz"))
	Must(t, err)
	zipped := gzip.NewWriter(file)
	entries := tar.NewWriter(zipped)
	Must(t, entries.WriteHeader(&tar.Header{Name: name, Size: size}))
	_, err = entries.Write([]byte("x"))
	Must(t, errors.Join(err, zipped.Close(), file.Close()))
	return file.Name()
}
