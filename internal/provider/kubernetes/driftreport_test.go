package kubernetes_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"
	"google.golang.org/protobuf/types/known/structpb"

	"tenon/internal/cli/doctor"
	"tenon/internal/cli/drift"
	"tenon/internal/cli/inspect"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

// asExported spells the secrets in a property bag as `pulumi stack export --show-secrets` does.
func asExported(t *testing.T, v any) any {
	switch v := v.(type) {
	case []any:
		for i, item := range v {
			v[i] = asExported(t, item)
		}
	case doc.Object:
		for key, child := range v {
			v[key] = asExported(t, child)
		}
		if v[sig.Key] == sig.Secret {
			return doc.Object{sig.Key: sig.Secret, "plaintext": JSON(t, v["value"])}
		}
	}
	return v
}

// exportOf returns the export of a stack that has the resources, under one provider with the given settings.
func (r *run) exportOf(settings string, resources ...*resource) string {
	provider := fmt.Sprintf("urn:pulumi:%s::test::pulumi:providers:kubernetes::default", r.Name)
	id := "provider-of-" + r.Name
	entries := []any{doc.Object{"urn": provider, "id": id, "custom": true, "inputs": r.bag("{" + settings + "}").AsMap()}}
	for _, res := range resources {
		entries = append(entries, doc.Object{
			"urn": res.urn, "id": res.id, "custom": true, "provider": provider + "::" + id, "ignoreChanges": res.ignoreChanges,
			"inputs": asExported(r.T, res.inputs.AsMap()), "outputs": asExported(r.T, res.outputs.AsMap()),
		})
	}
	return JSON(r.T, doc.Object{"deployment": doc.Object{"resources": entries}})
}

func (r *run) stackOf(settings string, resources ...*resource) []inspect.Stored {
	stored, err := inspect.ReadExport([]byte(r.exportOf(settings, resources...)))
	Must(r.T, err)
	return stored
}

func (r *run) scan(stored []inspect.Stored) drift.Report {
	r.T.Helper()
	report, err := drift.Scan(r.T.Context(), drift.Options{}, drift.Stack{Resources: stored})
	Must(r.T, err)
	return report
}

// wantDrift checks the report on a stack, as lines such as "restore changed spec.replicas", and returns it in all formats.
func (r *run) wantDrift(stored []inspect.Stored, want ...string) string {
	r.T.Helper()
	report := r.scan(stored)
	Equal(r.T, "unread", report.Unread, []drift.Unread{})
	var lines []string
	for _, o := range report.Objects {
		if o.Event != nil {
			lines = append(lines, fmt.Sprint(o.Event.Action, " ", o.Event.Type))
		}
		for _, f := range o.Fields {
			lines = append(lines, fmt.Sprint(f.Action, " ", f.Change, " ", strings.TrimPrefix(f.Path, "spec.template.spec.")))
		}
	}
	slices.Sort(lines)
	slices.Sort(want)
	Equal(r.T, "drift", lines, want)
	return inAllFormats(r.T, report)
}

func inAllFormats(t *testing.T, report drift.Report) string {
	var b strings.Builder
	Must(t, cmp.Or(report.WriteText(&b, false), report.WriteMarkdown(&b), json.NewEncoder(&b).Encode(report)))
	return b.String()
}

func (r *resource) drifts(want ...string) string {
	r.T.Helper()
	return r.wantDrift(r.stackOf("", r), want...)
}

const notWaiting = `metadata: {annotations: {pulumi.com/skipAwait: "true"}}`

func TestDriftReportAgreesWithTheNextUpdate(t *testing.T) {
	for _, settings := range []string{"enableServerSideApply: true", "enableServerSideApply: false", "leanState: true"} {
		t.Run(settings, func(t *testing.T) {
			r := start(t, settings)
			web := r.resource("apps/v1", "Deployment", "web")
			program := notWaiting + "\n" + deployment("replicas: 2, minReadySeconds: 1", "", "env: [{name: A, value: a}], resources: {limits: {cpu: 1000m}}, "+
				"livenessProbe: {tcpSocket: {port: 80}, periodSeconds: 3}")
			web.up(program)
			r.wantDrift(r.stackOf(settings, web))

			web.live.Edit("autoscaler", "spec: {replicas: 4}", "scale")
			Equal(t, "objects that have drifted", r.scan(r.stackOf(settings, web)).Drifted, 0)
			r.Kubectl("set", "image", "deploy/web", "web=web:fix")
			r.Kubectl("set", "env", "deploy/web", "DEBUG=1", "A-")
			r.Kubectl("label", "deploy/web", "team=ops")
			r.Kubectl("rollout", "restart", "deploy/web")
			web.live.Edit("kubectl-edit", "spec: {template: {spec: {containers: [{name: debug, image: shell}, {name: web, livenessProbe: null, readinessProbe: {httpGet: {port: 80}}}]}}}")
			web.live.Edit("some-operator", "metadata: {annotations: {seen: yes please}}")
			left := []string{
				"yield changed spec.replicas", "leave added metadata.labels.team", "leave added containers[name=debug]",
				"leave added containers[name=web].env[name=DEBUG].value", "leave added containers[name=web].readinessProbe.httpGet.port",
			}
			all := append([]string{
				"restore changed containers[name=web].image", "restore removed containers[name=web].env[name=A].value",
				"restore removed containers[name=web].livenessProbe",
			}, left...)
			requests := len(web.live.Requests())
			Mentions(t, r.wantDrift(r.stackOf(settings, web), all...), `image is "web:fix", set by kubectl-set (Update), and becomes "web:1" [20`, "is left to autoscaler (Update of scale)")
			Equal(t, "requests", web.live.Requests()[requests:], []string{"get"})

			t.Log("a refresh stores the drift, and does not hide it")
			web.refresh()
			r.wantDrift(r.stackOf(settings, web), all...)
			web.up(program)
			Equal(t, "image", web.live.At(container+"image"), "web:1")
			r.wantDrift(r.stackOf(settings, web), left...)

			web.live.Edit("stranger", "spec: {minReadySeconds: 9}")
			overwrites, want := strings.HasSuffix(settings, "false"), "conflict"
			if overwrites {
				want = "restore"
			}
			r.wantDrift(r.stackOf(settings, web), append(left, want+" changed spec.minReadySeconds")...)
			web.refresh()
			Equal(t, "the update works", web.tryUp(program) == nil, overwrites)
		})
	}
}

func TestDriftReportOnPatchesListsAndIgnoredFields(t *testing.T) {
	r := start(t)
	whole, patch := r.resource("v1", "ConfigMap", "map"), r.resource("v1", "ConfigMapPatch", "map")
	whole.ignoreChanges = []string{"data.tuned", "metadata.labels"}
	whole.up("data: {a: a, tuned: a}")
	patch.up("data: {b: b}")
	r.wantDrift(r.stackOf("", whole, patch))
	whole.live.Edit("kubectl-edit", "{metadata: {labels: {x: z}}, data: {b: edited, c: added, tuned: edited}}")
	Mentions(t, r.wantDrift(r.stackOf("", whole, patch), "restore changed data.b", "leave added data.c"), "declared by Patch subject")
	patch.drifts("restore changed data.b")
	whole.live.Delete()
	patch.drifts("conflict missing")
	r.wantDrift(r.stackOf("", whole, patch), "restore missing", "restore missing")

	list := r.resource("v1", "ConfigMap", "")
	list.urn, list.identity = strings.Replace(list.urn, "ConfigMap", "ConfigMapList", 1), doc.Object{}
	list.ignoreChanges = []string{"items[1].data.k"}
	program := "items: [{metadata: {name: a}, data: {k: v}}, {metadata: {name: b}, data: {k: v}}, {metadata: {name: c}}]"
	list.up(program)
	for _, name := range []string{"a", "b"} {
		r.Object("v1", "ConfigMap", name).Edit("kubectl-edit", "data: {k: edited}")
	}
	r.Object("v1", "ConfigMap", "c").Delete()
	list.drifts("restore changed data.k", "restore missing")
	list.refresh()
	list.drifts("restore changed data.k", "restore missing")
	list.up(program)
	list.drifts()
}

func TestDriftReportOnObjectsThatWereMadeAgain(t *testing.T) {
	r := start(t)
	pod := "template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: web, ports: [{containerPort: 80}]}]}}"
	for _, c := range [][3]string{
		{"apps/v1", "Deployment", "spec: {selector: {matchLabels: {app: web}}, " + pod + "}"},
		{"apps/v1", "StatefulSet", "spec: {serviceName: web, selector: {matchLabels: {app: web}}, " + pod + "}"},
		{"apps/v1", "DaemonSet", "spec: {selector: {matchLabels: {app: web}}, " + pod + "}"},
		{"batch/v1", "CronJob", `spec: {schedule: "0 0 1 1 *", jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: "a:1"}]}}}}}`},
		{"v1", "Service", "spec: {type: NodePort, ports: [{port: 80}]}"},
		{"v1", "Secret", "stringData: {key: value}"},
		{"networking.k8s.io/v1", "NetworkPolicy", "spec: {podSelector: {}}"},
	} {
		res := r.resource(c[0], c[1], "again")
		res.up(notWaiting + "\n" + c[2])
		res.live.Delete()
		res.drifts("restore missing")
		res.live.Create("kubectl-create", notWaiting+"\n"+c[2])
		res.drifts("leave recreated")
		res.refresh()
		res.drifts()
	}

	t.Log("one that is made from a copy of itself")
	service := r.resource("v1", "Service", "copied")
	service.up(notWaiting + "\nspec: {ports: [{port: 80}]}")
	saved := r.Folder(Files{"service.yaml": r.Kubectl("get", "service/copied", "-o", "json")})
	service.live.Delete()
	r.Kubectl("apply", "-f", saved)
	service.drifts("leave recreated")

	sealed := r.resource("v1", "ConfigMap", "sealed")
	sealed.up("data: {k: v}")
	sealed.live.Edit("kubectl-edit", "{immutable: true, data: {k: edited}}")
	sealed.drifts("conflict changed data.k", "leave added immutable")
	sealed.refresh()
	Mentions(t, sealed.tryUp("data: {k: v}"), "immutable")
}

func TestDriftReportOnTypedCustomResources(t *testing.T) {
	r := start(t)
	r.crd().up(crd("v1: size: {type: integer}, colour: {type: string, default: red}"))
	widget := r.resource("$NS.example.com/v1", "Widget", "w")
	widget.urn = strings.Replace(widget.urn, "::kubernetes:", "::widgets:", 1)
	widget.up("spec: {size: 1}")
	widget.live.Edit("kubectl-edit", "spec: {size: 2}")
	widget.live.Edit("kubectl-edit", "status: {note: x}", "status")
	widget.drifts("restore changed spec.size")
}

func TestDriftReportOnInheritedState(t *testing.T) {
	r := start(t)
	const manager, program = "pulumi-kubernetes-0badcafe", "data: {a: a, b: b}"
	res := r.resource("v1", "ConfigMap", "old")
	res.live.Apply(manager, program)
	res.inherit(program, manager)
	res.drifts()
	res.live.Edit("kubectl-edit", "data: {a: edited}")
	res.drifts("restore changed data.a")

	t.Log("the official provider's refresh writes the live value over the program's")
	res.inherit("data: {a: edited, b: b}", manager)
	Mentions(t, res.drifts("restore changed data.a"), `data.a is "edited"`, "official provider")
	res.refresh()
	res.up(program)
	Equal(t, "value", res.live.At("data a"), "a")
	res.drifts()
}

func TestDriftReportShowsNoSecret(t *testing.T) {
	for _, settings := range []string{"leanState: false", "leanState: true"} {
		t.Run(settings, func(t *testing.T) { driftReportShowsNoSecret(t, start(t, settings)) })
	}
}

func driftReportShowsNoSecret(t *testing.T, r *run) {
	secret, web, keyed := r.resource("v1", "Secret", "db"), r.resource("apps/v1", "Deployment", "web"), r.resource("v1", "ConfigMap", "keyed")
	secret.up("stringData: {password: hidden-password}")
	web.up(notWaiting + "\n" + deployment("", "", "env: [{name: TOKEN, value: {SECRET: hidden-token}}, {name: {SECRET: HIDDEN_NAME}, value: a}]"))
	keyed.up("data: {SECRET: {hidden-key: hidden-value}}")
	plain := r.resource("v1", "ConfigMap", "plain")
	plain.up("data: {url: none, encoded: none}")

	secret.live.Apply("kubectl", "stringData: {password: hidden-rotated, extra: hidden-extra}")
	r.Kubectl("set", "env", "deploy/web", "TOKEN=hidden-other", "HIDDEN_NAME=b")
	r.Kubectl("set", "image", "deploy/web", "web=web:fix")
	keyed.live.Edit("kubectl-edit", "data: {hidden-key: hidden-edit}")
	plain.live.Edit("kubectl-edit", `data: {url: "db://me:hidden-rotated@host", encoded: bWU6aGlkZGVuLXRva2Vu, hidden-password: x}`)
	out := r.wantDrift(r.stackOf("", secret, web, keyed, plain),
		"restore changed data.password", "leave added data.extra", "restore changed data", "leave added data",
		"restore changed containers[name=web].env[name=TOKEN].value", "restore changed containers[name=web].env",
		"restore changed containers[name=web].image", "restore changed data.url", "restore changed data.encoded")
	Omits(t, out, "hidden", "HIDDEN", "aGlkZGVu", "bWU6")
	Mentions(t, out, `is "web:fix", set by kubectl-set (Update), and becomes "web:1"`, "data.password is [secret], set by kubectl")

	t.Log("an export that does not show secrets")
	stored, err := inspect.ReadExport([]byte(strings.ReplaceAll(r.exportOf("", secret, plain), `"plaintext"`, `"ciphertext"`)))
	Must(t, err)
	Mentions(t, inAllFormats(t, r.scan(stored)), "Incomplete: 1 object could not be read", "--show-secrets")
}

func TestDriftReportNamesWhatItCannotRead(t *testing.T) {
	r := start(t)
	a, b := r.resource("v1", "ConfigMap", "a"), r.resource("v1", "ConfigMap", "b")
	a.up("data: {k: v}")
	b.up("data: {k: v}")
	unread := func(stored []inspect.Stored, phrases ...string) {
		t.Helper()
		report := r.scan(stored)
		Equal(t, "checked and unread", []int{report.Checked, len(report.Unread), len(report.Objects)}, []int{0, 2, 0})
		Mentions(t, inAllFormats(t, report), append(phrases, r.Name+"/a")...)
		Omits(t, inAllFormats(t, report), "No drift")
	}
	unread(r.stackOf("kubeconfig: "+r.Account("list"), a, b), "forbidden")
	unread(r.stackOf("kubeconfig: "+r.Unreachable(), a, b), "refused")
	unread(r.stackOf("context: nowhere", a, b), "provider default", "nowhere")
	gateway := r.Proxy()
	gateway.Inject(func(w http.ResponseWriter, req *http.Request, server http.Handler) {
		if strings.Contains(req.URL.Path, "/configmaps/") {
			http.Error(w, "<html>no route</html>", http.StatusNotFound)
		} else {
			server.ServeHTTP(w, req)
		}
	})
	unread(r.stackOf("kubeconfig: "+gateway.Kubeconfig(nil), a, b))

	t.Log("a kubeconfig's path starts from the project's folder")
	dir, name := filepath.Split(r.Kubeconfig(nil))
	report, err := drift.Scan(t.Context(), drift.Options{}, drift.Stack{Dir: dir, Resources: r.stackOf("kubeconfig: "+name, a, b)})
	Must(t, err)
	Equal(t, "checked", report.Checked, 2)

	t.Log("two providers, of which one is out of reach")
	lost := r.stackOf("kubeconfig: "+r.Unreachable(), b)
	lost[0].ID, lost[1].Provider = "lost", string(lost[0].URN)+"::lost"
	a.live.Edit("kubectl-edit", "data: {k: edited}")
	Mentions(t, inAllFormats(t, r.scan(append(r.stackOf("", a), lost...))), "1 object could not be read. Drift in 1 of the other 1.")

	t.Log("state from another cluster")
	a.live.Delete()
	b.live.Delete()
	elsewhere := r.stackOf("", a, b)
	for _, stored := range elsewhere[1:] {
		doc.Set(stored.Outputs, "another", "__tenon", "clusterUid")
	}
	unread(elsewhere, "another cluster")
	_, err = doctor.Examine(t.Context(), elsewhere, doctor.Options{})
	Mentions(t, err, "another cluster")
	for _, res := range []*resource{a, b} {
		res.outputs.Fields["__tenon"] = structpb.NewNullValue()
	}
	unread(r.stackOf("", a, b), "does not say which cluster")
}

func TestDriftReportOnSeveralStacksSaysWhatItDidNotCheck(t *testing.T) {
	r := start(t)
	a, b := r.resource("v1", "ConfigMap", "a"), r.resource("v1", "Secret", "b")
	a.up("data: {k: v}")
	b.up("stringData: {k: hidden-password}")
	password := inspect.Stored{URN: "urn:pulumi:prod::test::random:index/randomPassword:RandomPassword::p", Managed: true}

	alone := r.scan([]inspect.Stored{password})
	Mentions(t, alone.Gap(), "none of the resources")
	Mentions(t, inAllFormats(t, alone), "Nothing was compared.", "Not checked: 1 resource of the provider random.")
	Omits(t, inAllFormats(t, alone)+inAllFormats(t, r.scan(nil)), "No drift")
	mixed := r.scan(append(r.stackOf("", a), password))
	Must(t, mixed.Gap())
	Mentions(t, inAllFormats(t, mixed), "No drift in 1 object, with 1 resource not checked.", string(password.URN))

	a.live.Edit("kubectl-edit", "data: {k: hidden-password}")
	report, err := drift.Scan(t.Context(), drift.Options{}, drift.Stack{Name: "lost", Err: errors.New("no such stack")},
		drift.Stack{Name: "dev", Resources: r.stackOf("", a)}, drift.Stack{Name: "prod", Resources: append(r.stackOf("", b), password)})
	Must(t, err)
	Equal(t, "stacks", report.Stacks, []drift.Tally{{Stack: "lost", Unread: 1}, {Stack: "dev", Checked: 1, Drifted: 1}, {Stack: "prod", Checked: 1, Unchecked: 1}})
	Mentions(t, report.Gap(), "incomplete")
	Mentions(t, inAllFormats(t, report), "/a, in stack dev", "Stack dev: Drift in 1 of 1 object.", "no such stack")
	Omits(t, inAllFormats(t, report), "hidden")
}
