package wire

import (
	"context"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"
	"github.com/pulumi/pulumi/sdk/v3/go/common/util/rpcutil"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/types/known/structpb"

	"tenon/internal/doc"
)

// A Component is a resource that the provider is constructing.
type Component struct {
	URN string

	conn    *grpc.ClientConn
	monitor pulumirpc.ResourceMonitorClient
	preview bool
	// parallel is how many resources the engine works on at a time.
	parallel int
	// timeouts are the component's customTimeouts, which the engine does not pass on to its children.
	timeouts *pulumirpc.RegisterResourceRequest_CustomTimeouts
	// oldURNs are those that the component's aliases give in full.
	oldURNs []string
	// Note, if set, gives a note for the component's next construction, from the helpers that Finish has registered, by their names.
	Note func(helpers map[string]Registered) doc.Object
	// OnStored, if set, is told the URN of a child that has succeeded, and so is stored. If a sibling needs the child,
	// that is put off until the sibling begins, so that the work which it starts does not hold the sibling up.
	OnStored func(child string)
}

// A Child is a resource that a component registers.
type Child struct {
	Type, Name string
	Inputs     Document
	// Needs holds the positions of the children that it depends on.
	Needs []int
	// OldTypes and OldName are what else the state may know it as.
	OldTypes []string
	OldName  string
	Retain   bool

	// Helper marks a child that stands for no object. The component's output does not list it, and it is never protected.
	Helper bool
	// Follows holds the positions of children that it waits for, but depends on only if they
	// fail. The engine then skips it, and yet can delete one of them without it.
	Follows []int
	// Rank orders the children that are ready to be registered: the lowest goes first.
	Rank int
	// LateInputs, if set, gives the inputs in place of Inputs, from the children that it needs.
	LateInputs func(needed []Registered) Document
	// DeletesFirst has the engine delete the child before it creates its replacement.
	DeletesFirst bool
	// DeletedWithParent has the engine call the child's Delete only if the component stays.
	DeletedWithParent bool
}

// Registered is the engine's answer about a child.
type Registered struct {
	URN string
	// ID is "" if a preview has yet to create the child.
	ID string
	// Done is unset if the child failed or was skipped.
	Done bool

	isHelper bool
	outputs  *structpb.Struct
}

// Outputs decodes the child's outputs. They are empty if it has none, or they cannot be read.
func (r Registered) Outputs() doc.Object {
	outputs, _ := Decode(r.outputs)
	return outputs.Object
}

// RegisterComponent registers the component itself, with its options but no inputs.
// The engine passes its providers, protection and transforms on to its children.
func RegisterComponent(ctx context.Context, req *pulumirpc.ConstructRequest) (*Component, error) {
	conn, err := grpc.NewClient(req.GetMonitorEndpoint(), grpc.WithTransportCredentials(insecure.NewCredentials()), rpcutil.GrpcChannelOptions())
	if err != nil {
		return nil, err
	}
	c := &Component{conn: conn, monitor: pulumirpc.NewResourceMonitorClient(conn), preview: req.GetDryRun(), parallel: int(req.GetParallel())}
	if given := req.GetCustomTimeouts(); given != nil {
		c.timeouts = &pulumirpc.RegisterResourceRequest_CustomTimeouts{Create: given.GetCreate(), Update: given.GetUpdate(), Delete: given.GetDelete()}
	}
	for _, alias := range req.GetAliases() {
		if alias.GetUrn() != "" {
			c.oldURNs = append(c.oldURNs, alias.GetUrn())
		}
	}
	hooks := req.GetResourceHooks()
	registered, err := c.monitor.RegisterResource(ctx, &pulumirpc.RegisterResourceRequest{
		Type: req.GetType(), Name: req.GetName(), Parent: req.GetParent(), Aliases: req.GetAliases(), AliasSpecs: true,
		Providers: req.GetProviders(), Dependencies: req.GetDependencies(), Protect: req.Protect, RetainOnDelete: req.RetainOnDelete,
		DeletedWith: req.GetDeletedWith(), ReplaceWith: req.GetReplaceWith(), ReplacementTrigger: req.GetReplacementTrigger(),
		IgnoreChanges: req.GetIgnoreChanges(), ReplaceOnChanges: req.GetReplaceOnChanges(), ParentStackTraceHandle: req.GetStackTraceHandle(),
		AcceptSecrets: true, SupportsResultReporting: true,
		Hooks: &pulumirpc.RegisterResourceRequest_ResourceHooksBinding{
			BeforeCreate: hooks.GetBeforeCreate(), AfterCreate: hooks.GetAfterCreate(), BeforeUpdate: hooks.GetBeforeUpdate(),
			AfterUpdate: hooks.GetAfterUpdate(), BeforeDelete: hooks.GetBeforeDelete(), AfterDelete: hooks.GetAfterDelete(), OnError: hooks.GetOnError(),
		},
	})
	if err != nil {
		c.Close()
		return nil, err
	}
	c.URN = registered.GetUrn()
	return c, nil
}

// Close ends the connection to the engine.
func (c *Component) Close() { c.conn.Close() }

// Finish registers each child as soon as those that it needs are done, and returns them as the
// output named resources. version is that of the default provider that the children should share.
func (c *Component) Finish(ctx context.Context, children []Child, version string) (*pulumirpc.ConstructResponse, error) {
	results, width := make([]Registered, len(children)), c.parallel
	if c.preview || width < 1 {
		width = len(children)
	}
	isNeeded := make([]bool, len(children))
	for _, child := range children {
		for _, needed := range child.Needs {
			isNeeded[needed] = true
		}
	}
	err := schedule(ctx, children, width, func(ctx context.Context, i int) (err error) {
		child := children[i]
		var dependencies []Registered
		for n, earlier := range slices.Concat(child.Needs, child.Follows) {
			if n < len(child.Needs) || !results[earlier].Done && !c.preview {
				dependencies = append(dependencies, results[earlier])
			}
		}
		if child.LateInputs != nil {
			child.Inputs = child.LateInputs(dependencies[:len(child.Needs)])
		}
		results[i], err = c.Register(ctx, child, version, dependencies...)
		if !isNeeded[i] {
			c.noteStored(results[i])
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	urns, references, helpers := make([]string, len(children)), []any{}, map[string]Registered{}
	for i, child := range children {
		if urns[i] = results[i].URN; child.Helper {
			helpers[child.Name] = results[i]
		} else {
			references = append(references, doc.Object{sig.Key: sig.ResourceReference, "urn": urns[i], "id": results[i].ID})
		}
	}
	// The engine holds the outputs that it records to a saved plan, and there a reference
	// with no ID yet does not match the same one with its ID. An unknown matches anything.
	recorded := slices.Clone(references)
	for i, reference := range references {
		if c.preview && doc.String(reference, "id") == "" {
			recorded[i] = doc.Unknown{}
		}
	}
	outputs := doc.Object{"resources": recorded}
	if c.Note != nil {
		outputs[noteKey] = c.Note(helpers)
	}
	return c.answer(ctx, references, outputs, urns)
}

// Register registers one child, and waits until the engine is done with it. A child that
// fails is the engine's to report, and it skips those that depend on it.
func (c *Component) Register(ctx context.Context, child Child, version string, dependencies ...Registered) (Registered, error) {
	c.noteStored(dependencies...)
	req := child.request(c.URN, version)
	req.CustomTimeouts = c.timeouts
	child.dependOn(req, dependencies)
	// Once a failed run has stored the component under its new URN, the engine no longer derives these aliases itself.
	for _, old := range c.oldURNs {
		spec := &pulumirpc.Alias_Spec{Parent: &pulumirpc.Alias_Spec_ParentUrn{ParentUrn: old}}
		req.Aliases = append(req.Aliases, &pulumirpc.Alias{Alias: &pulumirpc.Alias_Spec_{Spec: spec}})
	}
	answer, err := c.monitor.RegisterResource(ctx, req)
	isDone := answer.GetResult() == pulumirpc.Result_SUCCESS && !answer.GetUnknown()
	return Registered{URN: answer.GetUrn(), ID: answer.GetId(), Done: isDone, isHelper: child.Helper, outputs: answer.GetObject()}, err
}

func (c *Component) noteStored(children ...Registered) {
	for _, child := range children {
		if child.Done && c.OnStored != nil {
			c.OnStored(child.URN)
		}
	}
}

// FinishUnknown is Finish for a preview that cannot tell the children.
func (c *Component) FinishUnknown(ctx context.Context) (*pulumirpc.ConstructResponse, error) {
	return c.answer(ctx, doc.Unknown{}, doc.Object{"resources": doc.Unknown{}}, nil)
}

// answer gives the output named resources to the program, and the recorded outputs to the engine.
func (c *Component) answer(ctx context.Context, resources any, recorded doc.Object, urns []string) (*pulumirpc.ConstructResponse, error) {
	outputs := Document{Object: recorded}.Encode()
	_, err := c.monitor.RegisterResourceOutputs(ctx, &pulumirpc.RegisterResourceOutputsRequest{Urn: c.URN, Outputs: outputs})
	return &pulumirpc.ConstructResponse{
		Urn: c.URN, State: Document{Object: doc.Object{"resources": resources}}.Encode(),
		StateDependencies: map[string]*pulumirpc.ConstructResponse_PropertyDependencies{"resources": {Urns: urns}},
	}, err
}

func (child Child) request(parent, version string) *pulumirpc.RegisterResourceRequest {
	req := &pulumirpc.RegisterResourceRequest{
		Type: child.Type, Name: child.Name, Parent: parent, Custom: true, Object: child.Inputs.Encode(), Version: version,
		AcceptSecrets: true, AliasSpecs: true, SupportsPartialValues: true, SupportsResultReporting: true,
	}
	alias := func(spec *pulumirpc.Alias_Spec) {
		req.Aliases = append(req.Aliases, &pulumirpc.Alias{Alias: &pulumirpc.Alias_Spec_{Spec: spec}})
	}
	for _, old := range child.OldTypes {
		alias(&pulumirpc.Alias_Spec{Type: old})
	}
	if child.OldName != "" {
		alias(&pulumirpc.Alias_Spec{Name: child.OldName})
	}
	if child.Retain {
		req.RetainOnDelete = new(true)
	}
	if child.DeletesFirst {
		req.DeleteBeforeReplace, req.DeleteBeforeReplaceDefined = true, true
	}
	if child.DeletedWithParent {
		req.DeletedWith = parent
	}
	if child.Helper { // or a run with its setting off would fail
		req.Protect = new(false)
	}
	return req
}

// dependOn gives a request its dependencies. Unless told otherwise, the engine takes every input to depend on each of them, stores
// that, and may replace the child with them. A dependency on a helper, or of one, is only about order.
func (child Child) dependOn(req *pulumirpc.RegisterResourceRequest, dependencies []Registered) {
	ofInputs := &pulumirpc.RegisterResourceRequest_PropertyDependencies{}
	for _, dependency := range dependencies {
		if req.Dependencies = append(req.Dependencies, dependency.URN); !child.Helper && !dependency.isHelper {
			ofInputs.Urns = append(ofInputs.Urns, dependency.URN)
		}
	}
	if len(ofInputs.Urns) == len(dependencies) {
		return
	}
	req.PropertyDependencies = map[string]*pulumirpc.RegisterResourceRequest_PropertyDependencies{"kind": ofInputs}
	if len(ofInputs.Urns) > 0 {
		for key := range child.Inputs.Object {
			req.PropertyDependencies[key] = ofInputs
		}
	}
}
