package kubernetes

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/doc"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/ready"
	"tenon/internal/kube/state"
	"tenon/internal/provider/wire"
)

// Read implements the protocol: a refresh, an import or a get.
func (p *Provider) Read(ctx context.Context, req *pulumirpc.ReadRequest) (*pulumirpc.ReadResponse, error) {
	c, err := p.newCall(req.GetUrn(), req.GetInputs(), req.GetInputs(), req.GetProperties())
	if err != nil {
		return nil, err
	}
	o, err := c.resource().read(c.context(ctx), req.GetId())
	if err = c.finish(o, err); err != nil || o.outputs.Object == nil {
		return &pulumirpc.ReadResponse{}, err
	}
	return &pulumirpc.ReadResponse{Id: o.id, Properties: o.outputs.Encode(), Inputs: o.inputs.Encode()}, nil
}

func (c *call) read(ctx context.Context, id string) (outcome, error) {
	stored, err := c.stored()
	if err != nil {
		return outcome{}, err
	}
	if stored.Memory.Declared == nil && object.UID(stored.Live) == "" {
		return c.adopt(ctx, id)
	}
	o, err := c.refresh(ctx, stored)
	return c.afterRefresh(id, o, err)
}

func (c *call) refresh(ctx context.Context, stored state.State) (outcome, error) {
	declared := stored.Memory.Declared
	job, err := c.job(declared, stored)
	if err == nil {
		err = c.confirmCluster(ctx, stored)
	}
	if err != nil {
		return outcome{}, err
	}
	gvk := object.GVK(stored.Live)
	if declared["apiVersion"] != nil {
		gvk = object.GVK(declared)
	}
	live, err := job.Find(ctx, gvk, object.RefOf(stored.Live))
	if err != nil || live == nil {
		return outcome{}, err
	}
	if served := doc.String(live, "apiVersion"); served != gvk.GroupVersion().String() {
		c.log.Warn(fmt.Sprintf("%s is no longer served, so the object was read through %s: move the program to it", gvk.GroupVersion(), served))
	}
	if was := object.UID(stored.Live); was != "" && was != object.UID(live) {
		c.log.Warn("the object was deleted and made again outside Pulumi; the resource now stands for the new one")
		stored.Memory.Taken, stored.Holder = stored.Memory.CarriedTo(live).Taken, object.Annotation(live, plan.HolderAnnotation)
	}
	stored.Live, stored.Cluster = live, string(c.cluster.Identity())

	// A refresh wipes the engine's record of a failed wait unless it fails too. An
	// object that was ready once is only reported: its next up has nothing to do.
	health, err := job.Health(ctx, declared, live)
	switch {
	case health.State == ready.Ready:
		stored.Unready = false
	case stored.Unready || stored.Memory.Foreign:
		err = fmt.Errorf("it is not ready: %s", health.Reason)
	default:
		c.log.Warn("it is not ready at the moment: " + health.Reason)
	}
	o, encodeErr := c.outcomeOf(stored)
	return o, cmp.Or(encodeErr, err)
}

func parseID(id string) (object.Ref, error) {
	ref := object.Ref{Namespace: "default", Name: id}
	if namespace, name, found := strings.Cut(id, "/"); found {
		ref.Namespace, ref.Name = cmp.Or(namespace, ref.Namespace), name
	}
	if ref.Name == "" || strings.Contains(ref.Name, "/") {
		return ref, fmt.Errorf("ID %q is neither namespace/name nor a name", id)
	}
	return ref, nil
}

// adopt reads an object that the stack has no state for.
func (c *call) adopt(ctx context.Context, id string) (outcome, error) {
	if c.cluster == nil {
		return outcome{}, c.noCluster
	}
	ref, err := parseID(id)
	if err != nil {
		return outcome{}, err
	}
	r, err := c.cluster.Resource(ctx, c.token.GroupVersionKind)
	if cluster.IsNotServed(err) && strings.HasSuffix(c.token.Kind, "Patch") {
		return outcome{}, fmt.Errorf("a Patch has nothing to import: declare it, and it is applied to %s", id)
	} else if err != nil {
		return outcome{}, apply.Explain(err)
	}
	live, err := r.Get(ctx, ref)
	if err != nil || live == nil {
		return outcome{}, apply.Explain(err)
	}
	shape, err := r.Shape(ctx)
	if err != nil {
		return outcome{}, err
	}
	inputs, err := plan.Import(shape, live)
	if err != nil {
		return outcome{}, err
	}
	o, err := c.outcomeOf(state.State{
		Live: live, Holder: object.Annotation(live, plan.HolderAnnotation), Cluster: string(c.cluster.Identity()),
		Memory: plan.Memory{Declared: inputs, Manager: cmp.Or(c.abandonedManager(ctx, live), apply.NewManager(c.stack(), live))},
	})
	o.id, o.inputs = id, wire.Document{Object: state.Exact(inputs), Secrets: inputSecrets(wire.Document{Object: inputs, Secrets: c.news.Secrets})}
	return o, err
}
