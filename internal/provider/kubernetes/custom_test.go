package kubernetes_test

import (
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

const (
	v1    = "$NS.example.com/v1"
	beta  = "$NS.example.com/v1beta1"
	size  = "size: {type: integer}"
	parts = `parts: {type: array, x_kubernetes_list_type: map, x_kubernetes_list_map_keys: [name],
		items: {type: object, required: [name], properties: {name: {type: string}}}}`
	free = "free: {type: object, x_kubernetes_preserve_unknown_fields: true}"
)

func TestCustomResources(t *testing.T) {
	run := start(t)
	definition, widget := run.crd(), run.resource(v1, "Widget", "w")
	program := crd("v1: "+size+", "+parts+", "+free) + "\nstatus: {acceptedNames: {kind: '', plural: ''}, conditions: [], storedVersions: []}"
	Must(t, definition.tryPreview(program))
	Must(t, widget.tryPreview("spec: {size: 1}"))
	Equal(t, "warnings in a preview of both", run.logged(), "")

	t.Log("a create waits for its kind")
	created := widget.startUp("{spec: {size: 1, parts: [{name: a}], free: {a: 1}}, status: {made: up}}")
	Eventually(t, "it says so", func() bool { return strings.Contains(run.logged(), "does not serve kind Widget") })
	definition.up(program)
	Must(t, created())
	definition.settled(program)
	Mentions(t, definition.live.At("spec versions v1"), "x-kubernetes-list-type")
	Mentions(t, definition.state().Object["spec"], "x_kubernetes_list_type")

	for _, spec := range []string{
		"{size: 1, parts: [{name: b}], free: {a: 1}}",
		"{size: 1, parts: [{name: b}], free: {}}",
		"{size: 1, free: {kept: null}}",
		"{}",
	} {
		program := "{spec: " + spec + ", status: {made: up}}"
		widget.up(program)
		Equal(t, "spec", widget.live.At("spec"), any(Parse(t, spec)))
		widget.settled(program)
	}

	t.Log("a field that the schema lacks is never dropped in silence")
	widget.run = configure(run.Space)
	Mentions(t, widget.tryPreview("spec: {sise: 1}"), ".spec.sise")
	Mentions(t, widget.run.resource(v1, "Widget", "other").tryUp("spec: {sise: 1}"), ".spec.sise")
	Mentions(t, widget.tryUp("spec: {size: big}"), ".spec.size", "expected numeric", "got string")

	t.Log("a Patch leaves the object")
	patch := run.resource(v1, "WidgetPatch", "w")
	patch.up("metadata: {labels: {a: x}}")
	patch.destroy()
	Equal(t, "labels", widget.live.At("metadata labels"), nil)
}

func TestAVersionThatItsCRDHasLost(t *testing.T) {
	run := start(t)
	definition := run.crd()
	definition.up(crd("v1beta1: "+size, "v1: "+size))
	const background = "metadata: {annotations: {pulumi.com/deletionPropagationPolicy: background}}\n"
	moved, doomed := run.resource(beta, "Widget", "moved"), run.resource(beta, "Widget", "doomed")
	moved.up(background + "spec: {size: 1}")
	doomed.up(background + "spec: {size: 1}")
	moved.live.Apply("other", "metadata: {labels: {a: x}}")
	uid := moved.live.UID()

	definition.up(crd("v1: " + size))
	Eventually(t, "v1beta1 goes", func() bool { return !moved.live.Exists() })

	moved.timeout = 1
	Mentions(t, moved.tryUp(background+"spec: {size: 2}"), "use "+run.Name+".example.com/v1")
	moved.timeout = 60
	moved.refresh()
	moved.wantDiff(background + "spec: {size: 1}")
	moved.retype(v1, "Widget", "moved")
	moved.wantDiff(background+"spec: {size: 1}", "UPDATE apiVersion")
	moved.up(background + "spec: {size: 2}")
	Equal(t, "UID and size", []any{moved.live.UID(), moved.live.At("spec size")}, []any{uid, int64(2)})
	Equal(t, "owners of the label", moved.live.Owners("metadata labels"), []string{"other"})

	doomed.destroy()
	Equal(t, "exists", run.Object(v1, "Widget", "doomed").Exists(), false)
}

func TestAnOwnerThatNamesADroppedVersionOfAConvertedKindBlocksNoUpdate(t *testing.T) {
	run := start(t)
	converter := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		var review doc.Object
		if json.NewDecoder(req.Body).Decode(&review) != nil {
			panic(http.ErrAbortHandler)
		}
		request := doc.Map(review, "request")
		for _, obj := range doc.List(request, "objects") {
			doc.Map(obj)["apiVersion"] = request["desiredAPIVersion"]
		}
		review["response"] = doc.Object{"uid": request["uid"], "convertedObjects": request["objects"], "result": doc.Object{"status": "Success"}}
		_ = json.NewEncoder(w).Encode(review)
	}))
	defer converter.Close()
	converted := func(versions ...string) string {
		return strings.Replace(crd(versions...), "scope:", `conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1],
			clientConfig: {url: "`+converter.URL+`", caBundle: `+base64.StdEncoding.EncodeToString(CertificateOf(converter))+`}}}, scope:`, 1)
	}
	definition, r, old := run.crd(), run.resource(v1, "Widget", "w"), run.Object(beta, "Widget", "w")
	definition.up(converted("v1beta1: "+size, "v1: "+size))
	r.up("spec: {size: 1}")
	old.Apply("other", "metadata: {labels: {a: x}}")
	definition.up(converted("v1: " + size))
	Eventually(t, "v1beta1 goes", func() bool { return !old.Exists() })
	r.up("spec: {size: 2}")
	Equal(t, "size, and the label's owners", []any{r.live.At("spec size"), r.live.Owners("metadata labels")}, []any{int64(2), []string{"other"}})
}

func TestANewVersionsOwnFieldIsPreviewedAndStored(t *testing.T) {
	run := start(t)
	run.crd().up(crd("v1beta1: "+size, "v1: "+size+", added: {type: string}, defaulted: {type: string, default: x}"))
	r := configure(run.Space).resource(beta, "Widget", "w")
	r.up("{metadata: {labels: {dropped: x}}, spec: {size: 1}}")
	r.live.Apply("other", "metadata: {labels: {theirs: x}}")
	r.retype(v1, "Widget", "w")
	r.up("spec: {size: 1, added: x}")
	Equal(t, "spec", r.live.At("spec"), any(Parse(t, "{size: 1, added: x, defaulted: x}")))
	Equal(t, "labels", r.live.At("metadata labels"), any(Parse(t, "{theirs: x}")))
	r.settled("spec: {size: 1, added: x}")
}

func TestANewVersionWithNoAliasPrintsTheAlias(t *testing.T) {
	run := start(t)
	run.crd().up(crd("v1beta1: "+size, "v1: "+size))
	run.resource(beta, "Widget", "w").up("spec: {size: 1}")
	Mentions(t, run.resource(v1, "Widget", "w").tryUp("spec: {size: 1}"), `aliases: [{type: "kubernetes:`+run.Name+`.example.com/v1beta1:Widget"}]`)
}

func TestACustomKindDoesNotTakeAfterItsBuiltInNamesake(t *testing.T) {
	run := start(t)
	rename := strings.NewReplacer("Widget", "Node", "widgets", "nodes")
	run.resource("apiextensions.k8s.io/v1", "CustomResourceDefinition", "nodes.$NS.example.com").up(rename.Replace(crd("v1: " + size)))
	node := configure(run.Space).resource(v1, "Node", "n")
	node.up("spec: {size: 1}")
	Equal(t, "ID", node.id, run.Name+"/n")
	node.resource(v1, "NodePatch", "n").up("metadata: {labels: {a: x}}")
	Equal(t, "the Patch's label", node.live.At("metadata labels a"), "x")
}

func TestALargeCRDNeedsNoCopyOfItself(t *testing.T) {
	definition := start(t).crd()
	large := "size: {type: integer, description: " + strings.Repeat("x", 300<<10) + "}"
	definition.up(crd("v1: " + large))
	definition.up(crd("v1: " + large + ", " + free))
	Omits(t, definition.live.At("metadata annotations"), "xxx")
}
