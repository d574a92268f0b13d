package kubernetes_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/state"
)

const configMapType = "kubernetes:core/v1:ConfigMap"

// listPage makes one List call, and returns its IDs and its continuation.
func (r *run) listPage(ctx context.Context, req *pulumirpc.ListRequest) (ids []string, next string, err error) {
	stream, err := r.provider.List(ctx, req)
	for err == nil {
		var response *pulumirpc.ListResponse
		switch response, err = stream.Recv(); {
		case response.GetComputed() != nil:
			ids = append(ids, "unknown")
		case response.GetResult() != nil:
			ids = append(ids, strings.ReplaceAll(response.GetResult().GetId(), r.Name, "$NS"))
		case response != nil:
			next = response.GetContinuation().GetContinuationToken()
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return ids, next, err
}

// listAll returns a list's IDs, with a semicolon between its pages.
func (r *run) listAll(token, query string, size, limit int64) (string, error) {
	var pages []string
	for req := (&pulumirpc.ListRequest{Token: r.Expand(token), Query: r.bag(query), PageSize: size, Limit: limit}); ; {
		ids, next, err := r.listPage(Step(r.T), req)
		if pages, req.ContinuationToken = append(pages, strings.Join(ids, " ")), next; next == "" {
			return strings.Join(pages, "; "), err
		}
	}
}

func TestTheListCall(t *testing.T) {
	run := start(t)
	for name, tier := range map[string]string{"a": "web", "b": "web", "c": "db"} {
		run.Object("v1", "ConfigMap", name).Create("testbed", "metadata: {labels: {tier: "+tier+", test: $NS}}")
	}
	const role = "kubernetes:rbac.authorization.k8s.io/v1:Role"
	for _, name := range []string{"x", `x,metadata.name!=y\`} {
		run.Object("rbac.authorization.k8s.io/v1", "Role", name).Create("testbed", "{}")
	}
	run.crd().up(crd("v1: "))
	run.resource("$NS.example.com/v1", "Widget", "w").up("{}")
	run.resource("apiextensions.k8s.io/v1", "CustomResourceDefinition", "widgetpatches.$NS.example.com").
		up(strings.Replace(crd("v1: "), "kind: Widget, plural: widgets", "kind: GardenPatch, plural: widgetpatches", 1))

	for _, c := range []struct {
		token, query string
		size, limit  int64
		want         string
	}{
		{configMapType, "labelSelector: test=$NS", 0, 0, "$NS/a $NS/b $NS/c"},
		{configMapType, "{namespace: $NS, labelSelector: test}", 2, 0, "$NS/a $NS/b; $NS/c"},
		{configMapType, "{namespace: $NS, labelSelector: test}", 1, 2, "$NS/a; $NS/b"},
		{configMapType, "{namespace: $NS, labelSelector: 'tier in (web)', fieldSelector: metadata.name!=a}", 0, 0, "$NS/b"},
		{configMapType, "{namespace: $NS, name: a, fieldSelector: metadata.name!=a}", 0, 0, ""},
		{configMapType, "{namespace: default, labelSelector: test=$NS}", 0, 0, ""},
		{configMapType, "{metadata: {namespace: $NS, name: b}, labelSelector: null}", 0, 0, "$NS/b"},
		{configMapType, "{namespace: $NS, name: {SECRET: c}, metadata: {namespace: default, name: b}}", 0, 0, "$NS/c"},
		{configMapType, "namespace: UNKNOWN", 0, 0, "unknown"},
		{configMapType + "Patch", "{namespace: $NS, name: a}", 0, 0, "$NS/a"},
		{role, `{namespace: $NS, name: 'x,metadata.name!=y\'}`, 0, 0, `$NS/x,metadata.name!=y\`},
		{role, `{namespace: $NS, name: 'x,metadata.name!=z'}`, 0, 0, ""},
		{"kubernetes:core/v1:Namespace", "name: $NS", 0, 0, "$NS"},
		{"kubernetes:$NS.example.com/v1:Widget", "{}", 0, 0, "$NS/w"},
		{"kubernetes:$NS.example.com/v1:WidgetPatch", "{}", 0, 0, "$NS/w"},
		{"kubernetes:$NS.example.com/v1:GardenPatch", "{}", 0, 0, ""},
		{"shop:$NS.example.com/v1:Widget", "{}", 0, 0, "$NS/w"},
	} {
		pages, err := run.listAll(c.token, c.query, c.size, c.limit)
		Must(t, err)
		Equal(t, c.token+" "+c.query, pages, c.want)
		if id, _, _ := strings.Cut(pages, " "); strings.HasPrefix(id, "$NS") && c.size == 0 && !strings.HasSuffix(c.token, "Patch") {
			read, err := run.provider.Read(t.Context(), &pulumirpc.ReadRequest{Urn: run.Expand("urn:pulumi:s::p::" + c.token + "::imported"), Id: run.Expand(id)})
			Must(t, err)
			Equal(t, "the imported ID", read.GetId(), run.Expand(id))
		}
	}

	for _, c := range [][3]string{
		{configMapType, "namespaces: a", "no property namespaces"},
		{configMapType, "metadata: {labels: a}", "no property metadata.labels"},
		{configMapType, "metadata: a", "must be an object"},
		{configMapType, "name: 1", "name must be a string"},
		{configMapType, "labelSelector: 'a b'", "labelSelector"},
		{configMapType, `{name: a, fieldSelector: {SECRET: 'hunter2'}}`, "fieldSelector"},
		{configMapType, `{name: a, fieldSelector: 'metadata.name!=b\'}`, "fieldSelector"},
		{configMapType, "namespace: a/secrets", "namespace"},
		{"kubernetes:core/v1:Namespace", "namespace: a", "has no namespace"},
		{"kubernetes:authentication.k8s.io/v1:TokenReview", "{}", "does not list kind TokenReview"},
		{configMapType + "List", "{}", "only the objects of one kind"},
		{"kubernetes:helm.sh/v3:Release", "{}", "only the objects of one kind"},
		{"kubernetes:yaml/v2:ConfigFile", "{}", "only the objects of one kind"},
		{"kubernetes:apiextensions.k8s.io:CustomResource", "{}", "only the objects of one kind"},
	} {
		_, err := run.listAll(c[0], c[1], 0, 0)
		Mentions(t, err, c[0], c[2])
		Omits(t, err, "hunter2")
		Equal(t, c[2], status.Code(err), codes.InvalidArgument)
	}
	_, err := run.listAll("kubernetes:apps/v1beta1:Deployment", "{}", 0, 0)
	Mentions(t, err, "use apps/v1")
	_, err = run.listAll(configMapType, "fieldSelector: data.key=1", 0, 0)
	Mentions(t, err, "data.key")
	_, err = configure(run.Space, "kubeconfig: "+run.Account("get")).listAll(configMapType, "namespace: $NS", 0, 0)
	Mentions(t, err, "permission refused")
	_, err = configure(run.Space, "kubeconfig: "+run.Unreachable()).listAll(configMapType, "{}", 0, 0)
	Mentions(t, err, "is unreachable")
}

func TestEveryKindThatTheClusterListsCanBeListed(t *testing.T) {
	run := start(t)
	for _, gvk := range builtInKinds(t) {
		_, err := run.listAll(state.Token{GroupVersionKind: gvk}.String(), "{}", 0, 1)
		Must(t, err)
	}
}

// builtInKinds returns the kinds that the sandbox lists, without other tests' custom ones, which come and go.
func builtInKinds(t *testing.T) (found []schema.GroupVersionKind) {
	config, err := Dir.Config()
	Must(t, err)
	_, lists, _ := discovery.NewDiscoveryClientForConfigOrDie(config).ServerGroupsAndResources() // some tests break an aggregated API
	for _, list := range discovery.FilteredBy(discovery.SupportsAllVerbs{Verbs: []string{"list"}}, lists) {
		for _, r := range list.APIResources {
			if gvk := schema.FromAPIVersionAndKind(list.GroupVersion, r.Kind); kinds.BuiltIn(gvk.Group) {
				found = append(found, gvk)
			}
		}
	}
	Equal(t, "there are many kinds", len(found) > 40, true)
	return found
}

func TestAListThatIsCutShortSaysWhy(t *testing.T) {
	run, proxy := behindProxy(t)
	run.Object("v1", "ConfigMap", "a").Create("testbed", "{}")
	run.Object("v1", "ConfigMap", "b").Create("testbed", "{}")
	continues := func(req *http.Request) bool { return req.URL.Query().Has("continue") }

	proxy.Inject(onlyFor(continues, answering(http.StatusGone, "application/json",
		JSON(t, doc.Object{"kind": "Status", "apiVersion": "v1", "status": "Failure", "reason": "Expired", "code": 410}))))
	_, err := run.listAll(configMapType, "namespace: $NS", 1, 0)
	Mentions(t, err, "only a few minutes", "start it again")

	proxy.Inject(onlyFor(continues, plain404))
	_, err = run.listAll(configMapType, "namespace: $NS", 1, 0)
	Mentions(t, err, notAnAPIServer)

	_, _, err = run.listPage(t.Context(), &pulumirpc.ListRequest{Token: configMapType, ContinuationToken: "?"})
	Mentions(t, err, "start the list again")

	proxy.Inject(onlyFor(continues, func(_ http.ResponseWriter, req *http.Request, _ http.Handler) {
		_, _ = run.provider.Cancel(req.Context(), &emptypb.Empty{})
		<-req.Context().Done()
	}))
	_, err = run.listAll(configMapType, "namespace: $NS", 1, 0)
	Equal(t, "the end of a cancelled list", status.Code(err), codes.Canceled)
}
