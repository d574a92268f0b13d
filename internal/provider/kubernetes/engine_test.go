package kubernetes_test

import (
	"context"
	"fmt"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-logr/logr"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/klog/v2"

	"tenon/internal/dev/rig"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/provider/kubernetes"
	"tenon/internal/provider/wire"
	programs "tenon/internal/sandbox/parts"
)

// These tests make the engine's calls themselves, over gRPC, against a real
// cluster. That is many times quicker than the CLI, which package e2e uses.

func TestMain(m *testing.M) {
	klog.SetLogger(logr.Discard()) // as in the binary
	Main(m, func(ctx context.Context) error { return rig.UseParts(ctx, programs.Helm, programs.Kubectl) })
}

// A run is one configured provider, with what it has logged.
type run struct {
	Space
	pulumirpc.UnimplementedEngineServer
	provider pulumirpc.ResourceProviderClient

	mu   sync.Mutex
	logs []string
	// subjects holds, for each type, the object's name in the first resource that was declared with it.
	subjects map[string]string
}

func start(t *testing.T, settings ...string) *run {
	t.Parallel()
	return configure(Use(t), settings...)
}

// configure starts a provider. Settings are entries of a YAML map.
func configure(space Space, settings ...string) *run {
	t, r := space.T, &run{Space: space, subjects: map[string]string{}}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
	engine := grpc.NewServer()
	pulumirpc.RegisterEngineServer(engine, r)
	go func() { _ = engine.Serve(listener) }()
	t.Cleanup(engine.Stop)

	provider := kubernetes.New()
	handle, err := provider.Listen(t.Context(), provider)
	Must(t, err)
	conn, err := grpc.NewClient(fmt.Sprintf("127.0.0.1:%d", handle.Port),
		grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithUnaryInterceptor(asOneStep))
	Must(t, err)
	t.Cleanup(func() { conn.Close() })
	r.provider = pulumirpc.NewResourceProviderClient(conn)
	_, err = r.provider.Attach(t.Context(), &pulumirpc.PluginAttach{Address: listener.Addr().String()})
	Must(t, err)
	_, err = r.provider.Configure(t.Context(), &pulumirpc.ConfigureRequest{
		Id: new("provider-of-" + space.Name), AcceptSecrets: true, Args: r.bag("{" + strings.Join(append(settings, "namespace: $NS"), ", ") + "}"),
	})
	Must(t, err)
	return r
}

func asOneStep(ctx context.Context, method string, req, reply any, conn *grpc.ClientConn, call grpc.UnaryInvoker, options ...grpc.CallOption) error {
	ctx, cancel := context.WithTimeout(ctx, StepLimit)
	defer cancel()
	return call(ctx, method, req, reply, conn, options...)
}

func (r *run) Log(_ context.Context, req *pulumirpc.LogRequest) (*emptypb.Empty, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.logs = append(r.logs, req.GetMessage())
	return &emptypb.Empty{}, nil
}

func (r *run) logged() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return strings.Join(r.logs, "\n")
}

// bag reads YAML in which UNKNOWN is an unknown, {SECRET: v} a secret and {ASSET: text} an asset.
func (r *run) bag(text string) *structpb.Struct {
	bag, err := structpb.NewStruct(Parse(r.T, strings.NewReplacer(
		"UNKNOWN", "04da6b54-80e4-46f7-96ec-b56ff0331ba9",
		"ASSET:", `"4dabf18193072939515e22adb298388d": "c44067f5952c0a294b673a41bacd8c17", text:`,
		"SECRET:", `"4dabf18193072939515e22adb298388d": "1b47061264138c4ac30d75fd1eb44270", value:`,
	).Replace(r.Expand(text))))
	Must(r.T, err)
	return bag
}

// A resource is what the engine keeps about one. Programs are its inputs, as YAML.
type resource struct {
	*run
	live            Object
	urn, id         string
	identity        doc.Object
	inputs, outputs *structpb.Struct
	ignoreChanges   []string
	timeout         float64
	// unready is set after a partial failure, which makes the engine update even with no diff.
	unready bool
}

// resource declares one by its type's module and name, and its object's name, which may be "".
func (r *run) resource(apiVersion, kind, name string) *resource {
	res := &resource{run: r, timeout: 60}
	res.retype(apiVersion, kind, name)
	if !r.isSubject(res.urn, r.Expand(name)) {
		res.urn += "-" + r.Expand(name)
	}
	return res
}

// isSubject reports whether the object is the first that the run has declared under the URN. The others need URNs of their own:
// the engine never gives two resources the same one, and the provider takes a second object under a URN for the first one's replacement.
func (r *run) isSubject(urn, name string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if _, taken := r.subjects[urn]; !taken {
		r.subjects[urn] = name
	}
	return r.subjects[urn] == name
}

func (r *resource) retype(apiVersion, typeName, name string) {
	apiVersion, name = r.Expand(apiVersion), r.Expand(name)
	kind, module := strings.TrimSuffix(typeName, "Patch"), apiVersion
	if module == "v1" {
		module = "core/v1"
	}
	r.urn = fmt.Sprintf("urn:pulumi:%s::test::kubernetes:%s:%s::subject", r.Name, module, typeName)
	r.identity = doc.Object{"apiVersion": apiVersion, "kind": kind, "metadata": doc.Object{"name": name}}
	r.live = r.Object(apiVersion, kind, name)
}

func (r *resource) check(program string, olds *structpb.Struct) (*structpb.Struct, error) {
	news, err := structpb.NewStruct(doc.Overlay(r.identity, r.bag(program).AsMap()))
	Must(r.T, err)
	checked, err := r.provider.Check(r.T.Context(), &pulumirpc.CheckRequest{Urn: r.urn, Olds: olds, News: news})
	if len(checked.GetFailures()) > 0 {
		return nil, fmt.Errorf("%v", checked.GetFailures())
	}
	return checked.GetInputs(), err
}

func (r *resource) compare(news *structpb.Struct) (*pulumirpc.DiffResponse, error) {
	return r.provider.Diff(r.T.Context(), &pulumirpc.DiffRequest{
		Urn: r.urn, Id: r.id, Olds: r.outputs, OldInputs: r.inputs, News: news, IgnoreChanges: r.ignoreChanges,
	})
}

// diff returns the detailed diff as sorted lines such as "UPDATE spec.replicas".
func (r *resource) diff(program string) []string {
	r.T.Helper()
	news, err := r.check(program, r.inputs)
	Must(r.T, err)
	d, err := r.compare(news)
	Must(r.T, err)
	var lines []string
	for path, change := range d.GetDetailedDiff() {
		lines = append(lines, change.GetKind().String()+" "+path)
	}
	slices.Sort(lines)
	return lines
}

func (r *resource) wantDiff(program string, want ...string) {
	r.T.Helper()
	Equal(r.T, "diff", r.diff(program), want)
}

// step does for the resource what pulumi up or pulumi preview would, and returns its outputs.
func (r *resource) step(program string, preview bool) (doc.Object, error) {
	ctx := r.T.Context()
	news, err := r.check(program, r.inputs)
	if err != nil {
		return nil, err
	}
	next := *r
	create := func() error {
		created, err := r.provider.Create(ctx, &pulumirpc.CreateRequest{Urn: r.urn, Properties: news, Preview: preview, Timeout: r.timeout})
		return next.keep(created.GetId(), news, created.GetProperties(), err)
	}
	var d *pulumirpc.DiffResponse
	if r.id != "" {
		if d, err = r.compare(news); err != nil {
			return nil, err
		}
	}
	switch {
	case r.id == "":
		err = create()
	case len(d.GetReplaces()) > 0:
		news, err = r.check(program, nil)
		Must(r.T, err)
		if d.GetDeleteBeforeReplace() && !preview {
			Must(r.T, r.tryDestroy())
		}
		if err = create(); err == nil && !d.GetDeleteBeforeReplace() && !preview {
			Must(r.T, r.tryDestroy())
		}
	case d.GetChanges() == pulumirpc.DiffResponse_DIFF_SOME || r.unready:
		updated, updateErr := r.provider.Update(ctx, &pulumirpc.UpdateRequest{
			Urn: r.urn, Id: r.id, Olds: r.outputs, OldInputs: r.inputs, News: news,
			IgnoreChanges: r.ignoreChanges, Preview: preview, Timeout: r.timeout,
		})
		if err = next.keep(r.id, news, updated.GetProperties(), updateErr); err != nil {
			next.inputs = r.inputs
		}
	default:
		next.inputs = news
	}
	if !preview {
		r.id, r.inputs, r.outputs, r.unready = next.id, next.inputs, next.outputs, next.unready
	}
	return next.state().Object, err
}

// keep stores the answer to a call, or the partial state in its error.
func (r *resource) keep(id string, inputs, outputs *structpb.Struct, err error) error {
	for _, detail := range status.Convert(err).Details() {
		if partial, ok := detail.(*pulumirpc.ErrorResourceInitFailed); ok {
			r.id, r.inputs, r.outputs, r.unready = partial.GetId(), inputs, partial.GetProperties(), true
		}
	}
	if err == nil {
		r.id, r.inputs, r.outputs, r.unready = id, inputs, outputs, false
	}
	return err
}

func (r *resource) state() wire.Document {
	outputs, err := wire.Decode(r.outputs)
	Must(r.T, err)
	return outputs
}

func (r *resource) manager() string { return doc.String(r.state().Object, "__fieldManager") }

func (r *resource) tryPreview(program string) error {
	_, err := r.step(program, true)
	return err
}

func (r *resource) tryUp(program string) error {
	_, err := r.step(program, false)
	return err
}

// startUp begins tryUp, and returns a function that waits for its end.
func (r *resource) startUp(program string) func() error {
	return Meanwhile(func() error { return r.tryUp(program) })
}

// up previews the program, then applies it.
func (r *resource) up(program string) {
	r.T.Helper()
	Must(r.T, r.tryPreview(program))
	Must(r.T, r.tryUp(program))
}

func (r *resource) refresh() {
	r.T.Helper()
	read, err := r.provider.Read(r.T.Context(), &pulumirpc.ReadRequest{Urn: r.urn, Id: r.id, Inputs: r.inputs, Properties: r.outputs})
	Must(r.T, r.keep(read.GetId(), read.GetInputs(), read.GetProperties(), err))
}

// settled checks that the program shows no diff, before a refresh and after.
func (r *resource) settled(program string) {
	r.T.Helper()
	r.wantDiff(program)
	r.refresh()
	r.wantDiff(program)
}

func (r *resource) tryDestroy() error {
	_, err := r.provider.Delete(r.T.Context(), &pulumirpc.DeleteRequest{
		Urn: r.urn, Id: r.id, Properties: r.outputs, OldInputs: r.inputs, Timeout: r.timeout,
	})
	return err
}

func (r *resource) destroy() {
	r.T.Helper()
	Must(r.T, r.tryDestroy())
	r.id, r.inputs, r.outputs = "", nil, nil
}

// inherit gives the resource the state that the official provider would have for its live object.
func (r *resource) inherit(program, manager string) {
	var err error
	r.inputs, err = r.check(program, nil)
	Must(r.T, err)
	r.outputs, err = structpb.NewStruct(doc.Overlay(r.live.Get(), doc.Object{
		"__inputs": r.inputs.AsMap(), "__fieldManager": manager, "__initialApiVersion": r.identity["apiVersion"],
	}))
	Must(r.T, err)
	r.id = r.Name + "/" + doc.String(r.identity, "metadata", "name")
}

// deployment is a Deployment's program. Its arguments are extra entries for the spec, the pod and its container.
func deployment(spec, pod, container string) string {
	if !strings.Contains(container, "image:") {
		container = `image: "web:1", ` + container
	}
	return `spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}},
		spec: {containers: [{name: web, ` + container + `}], ` + pod + `}}, ` + spec + `}`
}

const container = "spec template spec containers web "

// crd is a CRD's program, for kind Widget in the group $NS.example.com. Each version is "name: properties of spec".
func crd(versions ...string) string {
	for i, version := range versions {
		name, properties, _ := strings.Cut(version, ":")
		versions[i] = fmt.Sprintf(`{name: %s, served: true, storage: %t, subresources: {status: {}}, schema: {openAPIV3Schema: {type: object,
			properties: {spec: {type: object, properties: {%s}}, status: {type: object, x-kubernetes-preserve-unknown-fields: true}}}}}`,
			name, i == len(versions)-1, properties)
	}
	return `spec: {group: $NS.example.com, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [` + strings.Join(versions, ",") + `]}`
}

func (r *run) crd() *resource {
	return r.resource("apiextensions.k8s.io/v1", "CustomResourceDefinition", "widgets.$NS.example.com")
}
