package kubernetes_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/go-logr/logr"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/klog/v2"

	"tenon/internal/dev/engine"
	"tenon/internal/dev/rig"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/helm/helmcmd"
	"tenon/internal/provider/kubernetes"
	"tenon/internal/provider/wire"
	programs "tenon/internal/sandbox/parts"
)

// These tests drive the provider with a model of the engine, over gRPC, against a real
// cluster. That is many times quicker than the CLI, which package e2e uses.

func TestMain(m *testing.M) {
	klog.SetLogger(logr.Discard())      // as in the binary
	if helmcmd.IsCommand(os.Args[1:]) { // Kustomize starts this binary for its charts
		if err := helmcmd.Command(context.Background(), os.Args[1:], os.Stdout); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return
	}
	Main(m, func(ctx context.Context) error { return rig.UseParts(ctx, programs.Helm, programs.Kubectl) })
}

// A run is one configured provider.
type run struct {
	Space
	// host is the run's engine. It can end the run in order, or kill it.
	host     *engine.Host
	provider pulumirpc.ResourceProviderClient
	// subjects holds, for each type, the object's name in the first resource that was declared with it.
	subjects sync.Map
}

func start(t *testing.T, settings ...string) *run {
	t.Parallel()
	return configure(Use(t), settings...)
}

// configure starts a new run with one provider. Settings are entries of a YAML map.
func configure(space Space, settings ...string) *run {
	return newRun(space).startProvider("default", "provider-of-"+space.Name, settings)
}

// sibling starts another provider in the same run.
func (r *run) sibling(name string, settings ...string) *run {
	return (&run{Space: r.Space, host: r.host}).startProvider(name, name+"-of-"+r.Name, settings)
}

func newRun(space Space) *run {
	host, err := engine.Listen()
	Must(space.T, err)
	space.T.Cleanup(host.Close)
	return &run{Space: space, host: host}
}

func (r *run) startProvider(name, id string, settings []string) *run {
	plugin, err := r.host.Serve(kubernetes.New(), grpc.WithUnaryInterceptor(asOneStep))
	Must(r.T, err)
	Must(r.T, plugin.SetUp(r.T.Context(), r.providerURN(name), id, r.settingsBag(settings)))
	r.provider = plugin
	return r
}

func (r *run) providerURN(name string) string {
	return "urn:pulumi:" + r.Name + "::test::pulumi:providers:kubernetes::" + name
}

func (r *run) settingsBag(settings []string) *structpb.Struct {
	return r.bag("{" + strings.Join(append(settings, "namespace: $NS"), ", ") + "}")
}

func asOneStep(ctx context.Context, method string, req, reply any, conn *grpc.ClientConn, call grpc.UnaryInvoker, options ...grpc.CallOption) error {
	ctx, cancel := context.WithTimeout(ctx, StepLimit)
	defer cancel()
	return call(ctx, method, req, reply, conn, options...)
}

// logged returns all that the run's providers have said.
func (r *run) logged() string {
	var lines []string
	for _, m := range r.host.Messages() {
		lines = append(lines, m.Text)
	}
	return strings.Join(lines, "\n")
}

// bag reads YAML in which UNKNOWN is an unknown, {SECRET: v} a secret and {ASSET: text} an asset.
func (r *run) bag(text string) *structpb.Struct {
	bag, err := structpb.NewStruct(Parse(r.T, strings.NewReplacer(
		"UNKNOWN", engine.Unknown,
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
	// pendingReplacement is set if it was deleted for a replacement whose create then failed.
	pendingReplacement bool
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
	first, _ := r.subjects.LoadOrStore(urn, name)
	return first == name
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

// goal returns what a program would register.
func (r *resource) goal(program string) engine.Goal {
	inputs, err := structpb.NewStruct(doc.Overlay(r.identity, r.bag(program).AsMap()))
	Must(r.T, err)
	return engine.Goal{URN: r.urn, Inputs: inputs, Options: r.options()}
}

func (r *resource) options() engine.Options {
	return engine.Options{IgnoreChanges: r.ignoreChanges, Timeout: r.timeout}
}

// deployment returns the engine for a stack that has only this resource.
func (r *resource) deployment() *engine.Deployment {
	d := &engine.Deployment{Provider: r.provider}
	if r.id == "" {
		return d
	}
	stored := &engine.State{URN: r.urn, ID: r.id, Inputs: r.inputs, Outputs: r.outputs, Options: r.options(), PendingReplacement: r.pendingReplacement}
	if r.unready {
		stored.InitErrors = []string{"it was not ready"}
	}
	d.Resources = []*engine.State{stored}
	return d
}

// store takes over what a deployment has left.
func (r *resource) store(d *engine.Deployment) {
	stored := d.Current(r.urn)
	if stored == nil {
		stored = &engine.State{}
	}
	r.id, r.inputs, r.outputs = stored.ID, stored.Inputs, stored.Outputs
	r.unready, r.pendingReplacement = len(stored.InitErrors) > 0, stored.PendingReplacement
}

func (r *resource) check(program string) (*structpb.Struct, error) {
	return engine.Check(r.T.Context(), r.provider, r.urn, nil, r.goal(program).Inputs, nil)
}

// plan returns the step that the engine would take.
func (r *resource) plan(program string) *engine.Step {
	return r.deployment().Plan(r.T.Context(), r.goal(program))
}

// diff returns the detailed diff as sorted lines such as "UPDATE spec.replicas".
func (r *resource) diff(program string) []string {
	r.T.Helper()
	s := r.plan(program)
	Must(r.T, s.Err)
	return s.Changes()
}

func (r *resource) wantDiff(program string, want ...string) {
	r.T.Helper()
	Equal(r.T, "diff", r.diff(program), want)
}

// step does for the resource what pulumi up or pulumi preview would, and returns its outputs.
func (r *resource) step(program string, preview bool) (doc.Object, error) {
	return r.deploy(r.goal(program), preview)
}

func (r *resource) deploy(goal engine.Goal, preview bool) (doc.Object, error) {
	d := r.deployment()
	d.Preview = preview
	err := d.Up(r.T.Context(), goal)
	if preview {
		r = new(*r)
	}
	r.store(d)
	return r.state().Object, err
}

// tryReplace is pulumi up --replace.
func (r *resource) tryReplace(program string) error {
	goal := r.goal(program)
	goal.Replace = true
	_, err := r.deploy(goal, false)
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

// refresh reads the resource again, and expects it to be ready. With an ID and no outputs, it imports it.
func (r *resource) refresh() {
	r.T.Helper()
	d := r.deployment()
	if r.outputs == nil {
		d.Resources = nil
		Must(r.T, d.Import(r.T.Context(), r.urn, r.id))
	} else {
		Must(r.T, d.Refresh(r.T.Context()))
	}
	if stored := d.Current(r.urn); stored != nil {
		Equal(r.T, "the refresh's errors", stored.InitErrors, []string(nil))
	}
	r.store(d)
}

// settled checks that the program shows no diff, before a refresh and after.
func (r *resource) settled(program string) {
	r.T.Helper()
	r.wantDiff(program)
	r.refresh()
	r.wantDiff(program)
}

// tryDestroy deletes the resource, and leaves its state for the test to look at.
func (r *resource) tryDestroy() error { return r.deployment().Up(r.T.Context()) }

func (r *resource) destroy() {
	r.T.Helper()
	Must(r.T, r.tryDestroy())
	r.id, r.inputs, r.outputs = "", nil, nil
}

// inherit gives the resource the state that the official provider would have for its live object.
func (r *resource) inherit(program, manager string) {
	var err error
	r.inputs, err = r.check(program)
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
