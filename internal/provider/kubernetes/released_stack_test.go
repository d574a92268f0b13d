package kubernetes_test

import (
	"context"
	"fmt"
	"io/fs"
	"net"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"

	"tenon/internal/dev/released"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

// This file records and restores the fixtures of released_test.go, and runs their programs.

// A snapshot is all that a stack's last run left behind.
type snapshot struct {
	// Provider holds the provider's own checked inputs.
	Provider  doc.Object          `json:"provider"`
	Resources []released.Resource `json:"resources"`
	Objects   []doc.Object        `json:"objects,omitempty"`
	Files     Files               `json:"files,omitempty"`
}

// An upgraded is the stack of one upgrade, with its namespace and its folder for rendered files.
type upgraded struct {
	*run
	story     upgrade
	from      released.Release
	dir       string
	fixture   snapshot
	resources []*resource
	// uids holds the UID of each restored object, by kind and name.
	uids map[string]string
}

// namespacePrefixes keeps the releases' objects apart.
var namespacePrefixes = map[released.Release]string{released.First: "first-", released.Second: "second-"}

// open returns the story's stack with no resources, in a namespace with no objects.
func (story upgrade) open(t *testing.T, from released.Release) *upgraded {
	space := UseNamed(t, namespacePrefixes[from]+story.name)
	u := &upgraded{run: &run{Space: space}, story: story, from: from, dir: t.TempDir(), uids: map[string]string{}}
	if story.kind == "Widget" {
		definition := u.crd().live
		definition.Apply("operator", crd(`v1: size: {type: integer}, parts: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name],
			items: {type: object, required: [name], properties: {name: {type: string}, count: {type: integer}}}}`))
		probe := u.Object(story.apiVersion, story.kind, "probe")
		Eventually(t, "the kind is served", func() bool { return probe.TryApply("operator", "{}") == nil })
	}
	for _, obj := range u.objects() {
		u.Handle(obj).Delete()
	}
	u.nextRun()
	return u
}

func (u *upgraded) settings() []string {
	if u.story.settings == "" {
		return nil
	}
	return []string{strings.ReplaceAll(u.story.settings, "$DIR", u.dir)}
}

// nextRun ends the run, and starts a new provider, as each pulumi command does.
func (u *upgraded) nextRun() {
	if u.host != nil {
		u.host.End()
	}
	u.run = configure(u.Space, u.settings()...)
	for _, r := range u.resources {
		r.run = u.run
	}
}

// checkConfig returns the provider's checked inputs.
func (u *upgraded) checkConfig() doc.Object {
	checked, err := u.provider.CheckConfig(u.T.Context(), &pulumirpc.CheckRequest{
		Urn: u.providerURN("default"), Olds: released.Bag(u.T, u.fixture.Provider),
		News: u.settingsBag(u.settings()),
	})
	Must(u.T, err)
	Equal(u.T, "failures", len(checked.GetFailures()), 0)
	return checked.GetInputs().AsMap()
}

func (u *upgraded) placeholders() released.Placeholders {
	placeholders := released.ClusterPlaceholders(u.Space)
	placeholders["$DIR"] = u.dir
	return placeholders
}

// record plays the story's history with the release's binary, and saves the fixture.
func (story upgrade) record(t *testing.T, from released.Release) {
	u := story.open(t, from)
	if story.before != nil {
		story.before(u.Space)
	}
	for _, program := range story.history {
		plugin := from.Provider(t, "kubernetes")
		u.provider = plugin
		u.fixture.Provider = u.checkConfig()
		Must(t, plugin.SetUp(t.Context(), u.providerURN("default"), "provider-of-"+u.Name, released.Bag(t, u.fixture.Provider)))
		u.up(program)
	}
	if story.meanwhile != nil {
		story.meanwhile(u.Space)
	}
	u.awaitRollouts()
	for _, r := range u.resources {
		u.fixture.Resources = append(u.fixture.Resources, released.Resource{URN: r.urn, ID: r.id, Inputs: r.inputs.AsMap(), Outputs: r.outputs.AsMap()})
	}
	u.fixture.Objects, u.fixture.Files = u.objects(), u.files()
	from.Save(t, story.name, u.fixture, u.placeholders())
}

// restore puts the fixture's objects on the cluster and its files in the folder, and returns its stack.
func (story upgrade) restore(t *testing.T, from released.Release) *upgraded {
	u := story.open(t, from)
	from.Load(t, story.name, &u.fixture, u.placeholders())
	u.Write(u.dir, u.fixture.Files)
	for _, saved := range u.fixture.Objects {
		u.Restore(saved)
	}
	u.awaitRollouts()
	for _, saved := range u.fixture.Objects {
		live := u.Handle(saved).Get()
		u.uids[nameOf(live)] = doc.String(live, "metadata", "uid")
		for _, r := range u.fixture.Resources {
			released.Renumber(r.Outputs, saved, live)
		}
	}
	for _, r := range u.fixture.Resources {
		u.resources = append(u.resources, &resource{
			run: u.run, urn: r.URN, id: r.ID, inputs: released.Bag(t, r.Inputs), outputs: released.Bag(t, r.Outputs), timeout: 60,
		})
	}
	return u
}

func (u *upgraded) awaitRollouts() {
	Eventually(u.T, "the Deployments roll out", func() bool {
		return !slices.ContainsFunc(u.List("apps/v1", "Deployment"), func(d doc.Object) bool {
			status, replicas := doc.Map(d, "status"), doc.At(d, "spec", "replicas")
			return status["observedGeneration"] != doc.At(d, "metadata", "generation") ||
				status["replicas"] != replicas || status["updatedReplicas"] != replicas || status["availableReplicas"] != replicas
		})
	})
}

// objects returns the namespace's objects of the kinds that the stories use.
func (u *upgraded) objects() []doc.Object {
	objects := slices.Concat(u.List("v1", "ConfigMap"), u.List("v1", "Secret"), u.List("apps/v1", "Deployment"))
	if u.story.kind == "Widget" {
		objects = append(objects, u.List(u.story.apiVersion, u.story.kind)...)
	}
	return slices.DeleteFunc(objects, func(obj doc.Object) bool { return nameOf(obj) == "ConfigMap kube-root-ca.crt" })
}

func nameOf(obj doc.Object) string {
	return doc.String(obj, "kind") + " " + doc.String(obj, "metadata", "name")
}

func (u *upgraded) names() (names []string) {
	for _, obj := range u.objects() {
		names = append(names, nameOf(obj))
	}
	return names
}

// files returns what has been rendered to the folder.
func (u *upgraded) files() Files {
	files, folder := Files{}, os.DirFS(u.dir)
	names, err := fs.Glob(folder, "*/*")
	Must(u.T, err)
	for _, name := range names {
		text, err := fs.ReadFile(folder, name)
		Must(u.T, err)
		files[name] = string(text)
	}
	return files
}

// A registration is a program's request for one resource.
type registration struct {
	urn      string
	identity doc.Object
	program  string
}

// A monitor notes the children that a component registers.
type monitor struct {
	pulumirpc.UnimplementedResourceMonitorServer
	stack    string
	mu       sync.Mutex
	children []*pulumirpc.RegisterResourceRequest
}

func (m *monitor) urn(req *pulumirpc.RegisterResourceRequest) string {
	path := req.GetType()
	if parent := strings.Split(req.GetParent(), "::"); len(parent) > 2 {
		path = parent[2] + "$" + path
	}
	return fmt.Sprintf("urn:pulumi:%s::test::%s::%s", m.stack, path, req.GetName())
}

func (m *monitor) RegisterResource(_ context.Context, req *pulumirpc.RegisterResourceRequest) (*pulumirpc.RegisterResourceResponse, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if req.GetCustom() {
		m.children = append(m.children, req)
	}
	return &pulumirpc.RegisterResourceResponse{Urn: m.urn(req)}, nil
}

func (m *monitor) RegisterResourceOutputs(context.Context, *pulumirpc.RegisterResourceOutputsRequest) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, nil
}

// register returns the story's one resource, or its component's children sorted by URN.
func (u *upgraded) register(program string) (all []registration) {
	switch story := u.story; {
	case story.kind == "Release":
		return []registration{{urn: u.release().urn, program: program}}
	case story.apiVersion != "":
		r := u.resource(story.apiVersion, story.kind, story.object)
		if story.object == "" {
			delete(r.identity, "metadata")
		}
		return []registration{{r.urn, r.identity, program}}
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Must(u.T, err)
	m, server := &monitor{stack: u.Name}, grpc.NewServer()
	pulumirpc.RegisterResourceMonitorServer(server, m)
	go func() { _ = server.Serve(listener) }()
	defer server.Stop()
	_, err = u.provider.Construct(u.T.Context(), &pulumirpc.ConstructRequest{
		Project: "test", Stack: u.Name, Type: u.story.kind, Name: "subject", Inputs: u.bag(program), MonitorEndpoint: listener.Addr().String(),
	})
	Must(u.T, err)
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, child := range m.children {
		all = append(all, registration{urn: m.urn(child), program: JSON(u.T, child.GetObject().AsMap())})
	}
	slices.SortFunc(all, func(a, b registration) int { return strings.Compare(a.urn, b.urn) })
	return all
}

// up applies a program, and deletes the resources that it no longer registers.
func (u *upgraded) up(program string) {
	u.T.Helper()
	old := u.resources
	u.resources = nil
	for _, wanted := range u.register(program) {
		r := &resource{run: u.run, urn: wanted.urn, timeout: 60}
		if i := slices.IndexFunc(old, func(r *resource) bool { return r.urn == wanted.urn }); i >= 0 {
			r = old[i]
			old = slices.Delete(old, i, i+1)
		}
		r.identity = wanted.identity
		r.up(wanted.program)
		u.resources = append(u.resources, r)
	}
	for _, r := range old {
		r.destroy()
	}
}

func (u *upgraded) destroy() {
	u.T.Helper()
	for _, r := range u.resources {
		r.destroy()
	}
}

// showsNoDiff checks that a program registers the stack's resources, and that none of them differs.
func (u *upgraded) showsNoDiff(program string) {
	u.T.Helper()
	wanted := u.register(program)
	Equal(u.T, "resources", len(wanted), len(u.resources))
	for i, r := range u.resources {
		Equal(u.T, "URN", wanted[i].urn, r.urn)
		r.identity = wanted[i].identity
		s := r.plan(wanted[i].program)
		Must(u.T, s.Err)
		if s.Diff.GetChanges() != pulumirpc.DiffResponse_DIFF_NONE {
			u.T.Fatalf("%s shows a change: %v", r.urn, s.Diff)
		}
	}
}

// isUnchanged checks that the release's last program shows no diff, and that nothing is written meanwhile.
func (u *upgraded) isUnchanged(refresh bool) {
	u.T.Helper()
	before, writes, program := u.names(), u.writes(), u.story.history[len(u.story.history)-1]
	stored := released.Bag(u.T, u.fixture.Provider)
	d, err := u.provider.DiffConfig(u.T.Context(), &pulumirpc.DiffRequest{
		Urn: u.providerURN("default"), Olds: stored, OldInputs: stored, News: released.Bag(u.T, u.checkConfig()),
	})
	Must(u.T, err)
	Equal(u.T, "the provider's own diff", d.GetChanges(), pulumirpc.DiffResponse_DIFF_NONE)
	u.showsNoDiff(program)
	if u.nextRun(); refresh {
		for i, r := range u.resources {
			r.refresh()
			Equal(u.T, "ID after a refresh", r.id, u.fixture.Resources[i].ID)
			Equal(u.T, "inputs after a refresh", JSON(u.T, r.inputs.AsMap()), JSON(u.T, u.fixture.Resources[i].Inputs))
		}
		u.nextRun()
		u.showsNoDiff(program)
		u.nextRun()
	}
	Equal(u.T, "objects", u.names(), before)
	Equal(u.T, "writes", u.writes(), writes)
	Equal(u.T, "files", len(u.files()), len(u.fixture.Files))
}

// isReplaced checks that `pulumi up --replace` gives an auto-named resource a new object, and deletes the old one.
func (u *upgraded) isReplaced() {
	u.T.Helper()
	before, wanted := u.names(), u.register(u.story.history[len(u.story.history)-1])[0]
	r := u.resources[0]
	r.identity = wanted.identity
	Must(u.T, r.tryReplace(wanted.program))
	Equal(u.T, "objects", len(u.names()), 1)
	Omits(u.T, u.names()[0], before[0])
}

// writes counts the writes that providers have sent to the restored objects.
func (u *upgraded) writes() (count int) {
	for _, saved := range u.fixture.Objects {
		count += u.Handle(saved).Writes()
	}
	return count
}

// storedManager is the field manager that the release chose.
func (u *upgraded) storedManager() string {
	return doc.String(u.fixture.Resources[0].Outputs, "__fieldManager")
}

// kept returns an object, having checked that it is the restored one and not a replacement.
func (u *upgraded) kept(apiVersion, kind, name string) Object {
	u.T.Helper()
	o := u.Object(apiVersion, kind, name)
	Equal(u.T, "UID of "+name, o.UID(), u.uids[kind+" "+name])
	return o
}

// holds checks a field's value, given as YAML, and its owners.
func (u *upgraded) holds(o Object, path, value string, owners ...string) {
	u.T.Helper()
	Equal(u.T, path, o.At(path), Parse(u.T, "value: "+value)["value"])
	Equal(u.T, "owners of "+path, o.Owners(path), owners)
}
