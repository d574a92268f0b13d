package release

import (
	"crypto/rand"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

// Each test here pins something that sdk.go relies on. If one fails after an upgrade of the SDK, look there.

func TestTheSDKStoresWhatTheHelmCommandWould(t *testing.T) {
	b := newBench(t)
	chart := b.mapChart(`a: "{{ .Values.a }} {{ "{{" }} x }}"`, Files{
		"values.yaml": "{a: default, b: other}", "templates/NOTES.txt": "a is {{ .Values.a }}",
		"templates/test.yaml":           job("check", "helm.sh/hook: test", "c"),
		"charts/sub/Chart.yaml":         "{apiVersion: v2, name: sub, version: 1.0.0}",
		"charts/sub/templates/map.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: sub}}",
	})
	stored := func() (parts []string) {
		for _, part := range []string{"manifest", "hooks", "notes", "values"} {
			parts = append(parts, strings.TrimSpace(b.Helm("get", part, "app")))
		}
		return append(parts, b.Helm("get", "values", "app", "--all"), b.last().Checksum())
	}
	Must(t, b.write(chart, "a: given"))
	ours := stored()
	b.Helm("upgrade", "app", chart, "--set", "a=given")
	Equal(t, "the record", ours, stored())
}

// count returns the number of requests from now on whose method and path have the text.
func (b *bench) count(text string) *atomic.Int64 {
	var n atomic.Int64
	b.proxy.Inject(func(w http.ResponseWriter, req *http.Request, server http.Handler) {
		if strings.Contains(req.Method+" "+req.URL.Path, b.Expand(text)) {
			n.Add(1)
		}
		server.ServeHTTP(w, req)
	})
	return &n
}

func TestAWriteRendersOnceAndTheSDKReadsNoObject(t *testing.T) {
	b := newBench(t)
	b.release.Settings.KeepGenerated = true
	reads := b.count("GET /api/v1/namespaces/$NS/configmaps/")
	Must(t, b.write(b.mapChart(`a: "{{ len (lookup "v1" "ConfigMap" .Release.Namespace "probe") }}"`, nil), ""))
	Equal(t, "the template's lookup, and our own read", reads.Load(), int64(2))
}

func TestTheSDKInstallsTheCRDsThatTheTemplatesHaveSeen(t *testing.T) {
	b := newBench(t)
	Must(t, b.write(b.mapChart(`has: "{{ .Capabilities.APIVersions.Has "$NS.example.com/v1/Widget" }}", found: "{{ len (lookup "$NS.example.com/v1" "Widget" "" "w") }}"`, Files{
		"charts/sub/Chart.yaml": "{apiVersion: v2, name: sub, version: 1.0.0}", "charts/sub/crds/widgets.yaml": widgets("a"),
		"templates/widget.yaml": "{apiVersion: $NS.example.com/v1, kind: Widget, metadata: {name: w}}",
	}), ""))
	Equal(t, "data", b.data(), any(doc.Object{"has": "true", "found": "0"}))
}

func widgets(property string) string {
	return `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.$NS.example.com}, spec: {group: $NS.example.com,
		scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true,
		schema: {openAPIV3Schema: {type: object, properties: {` + property + `: {type: string}}}}}]}}`
}

func TestTheSDKKeepsItsRecordWhereWeLookForIt(t *testing.T) {
	for _, driver := range []string{"", "secrets", "configmap"} {
		t.Run(driver, func(t *testing.T) {
			b := newBench(t)
			b.release.Settings.Driver = driver
			Must(t, b.write(b.mapChart("", nil), ""))
			gvk, ref, _ := b.release.RecordOf(1)
			Equal(t, "its label", b.Object("v1", gvk.Kind, ref.Name).At("metadata labels "+revisionLabel), any("1"))
		})
	}
}

func TestTheSDKGoesOnWithTheRecordThatWeHaveEdited(t *testing.T) {
	b := newBench(t)
	hook := b.Object("v1", "ConfigMap", "hook")
	chart := b.mapChart("", Files{"templates/hooks.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: hook, annotations: {helm.sh/hook: pre-install}}}\n---\n" +
		job("late", "helm.sh/hook: post-install", "{{ .Values.image }}")})
	Mentions(t, b.write(chart, "image: ''"), "post-install")
	first, uid := b.last().FirstDeployed(), hook.UID()
	Must(t, b.write(chart, "image: c"))
	Equal(t, "the time of the install, and the hook that had run", []any{b.last().FirstDeployed().Equal(first), hook.UID()}, []any{true, uid})
}

func TestTheSDKsRollbackAndUninstallComeToOurClient(t *testing.T) {
	b := newBench(t)
	b.release.Options.Atomic = true
	chart := b.mapChart(`a: "{{ .Values.a }}"`, Files{"templates/hook.yaml": job("late", "helm.sh/hook: post-upgrade", "")})
	Must(t, b.write(chart, "a: one"))
	Mentions(t, b.write(chart, "a: two"), "rolled back")
	Equal(t, "data", b.data(), any(doc.Object{"a": "one"}))

	b.refuse(func(req *http.Request) bool { return req.Method == http.MethodDelete })
	Mentions(t, b.release.Uninstall(t.Context(), b.last()), "ConfigMap", "permission")
	b.proxy.Inject(nil)
	b.Object("v1", "ConfigMap", "app").Edit("operator", "metadata: {labels: {app.kubernetes.io/managed-by: operator}}")
	Must(t, b.release.Uninstall(t.Context(), b.last()))
	Equal(t, "what is left", []bool{b.Object("v1", "ConfigMap", "app").Exists(), b.last().Exists()}, []bool{false, false})
}

func TestARecordThatCannotBeStoredStopsAMoveBeforeItMarksAnything(t *testing.T) {
	b := newBench(t)
	b.release.Options.TakeOwnership = true
	live := b.Object("v1", "ConfigMap", "app")
	live.Create("pulumi-kubernetes", "data: {a: b}")
	chartWith := func(bytes int) string {
		var noise strings.Builder
		for noise.Len() < bytes {
			noise.WriteString(rand.Text())
		}
		return b.mapChart("", Files{"noise": noise.String()})
	}
	_, err := b.release.Preview(t.Context(), b.load(chartWith(1_300_000)), nil, nil, false)
	_, isSure := err.(SureFailure) //nolint:errorlint // it is not wrapped
	Equal(t, "the preview fails", isSure, true)
	Mentions(t, err, "1 MiB")

	b.refuse(isRecordWrite)
	Mentions(t, b.write(chartWith(0), ""), "permission")
	Equal(t, "annotations", live.At("metadata annotations"), nil)
	b.proxy.Inject(nil)
	Must(t, b.write(chartWith(900_000), ""))
}
