package kubernetes

import (
	"context"
	"errors"
	"fmt"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/doc"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/field"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/state"
	"tenon/internal/provider/wire"
)

// Create implements the protocol.
func (p *Provider) Create(ctx context.Context, req *pulumirpc.CreateRequest) (*pulumirpc.CreateResponse, error) {
	c, err := p.newCall(req.GetUrn(), req.GetProperties(), nil, nil)
	if err != nil {
		return nil, err
	}
	c.preview, c.customTimeout = req.GetPreview(), wire.Seconds(req.GetTimeout())
	o, err := c.resource().create(c.context(ctx))
	if err = c.finish(o, err); err != nil {
		return nil, err
	}
	if c.preview {
		o.id = ""
	}
	return &pulumirpc.CreateResponse{Id: o.id, Properties: o.outputs.Encode()}, nil
}

func (c *call) create(ctx context.Context) (outcome, error) {
	if !c.isPatch() {
		c.noteCreation(c.news.Object)
	}
	return c.write(ctx, state.State{}, func(job apply.Job, declared doc.Object) (apply.Result, error) {
		if job.Patch {
			return job.Update(ctx, declared, plan.Memory{}, "")
		}
		// In the preview of a replacement, the object that is to go is still there.
		replacing := c.preview && has(&c.existing, c.urn)
		job.Adopt = c.settings.adopt && !replacing
		result, err := job.Create(ctx, declared)
		exists, clash := errors.AsType[*apply.ExistsError](err)
		switch {
		case clash && replacing:
			return apply.Result{}, job.CheckCreatable(ctx, declared)
		case clash:
			return result, fmt.Errorf("%w%s", err, c.waysToAdopt(exists))
		}
		return result, err
	})
}

func (c *call) waysToAdopt(exists *apply.ExistsError) string {
	ref := object.RefOf(exists.Live)
	adopt := fmt.Sprintf("\n  - to take it over, add the resource option import: %q, or set the provider's upsertExistingObjects", ref.ID())
	if !exists.FromThisStack {
		return ", and a create never takes over an object unasked:" + adopt +
			"\n  - to change only some of its fields, use a " + ref.Kind + "Patch" +
			"\n  - if the resource was renamed in the program, add its old name to the aliases option"
	}
	alias := `{name: "<its old name>"}`
	for _, entry := range doc.List(exists.Live, "metadata", "managedFields") {
		m := field.ReadManager(entry)
		if old := object.GVK(doc.Object{"apiVersion": m.APIVersion, "kind": ref.Kind}); plan.IsNameOf(m.Name, c.stack(), ref) && old != c.token.GroupVersionKind {
			alias = fmt.Sprintf("{type: %q}", state.Token{GroupVersionKind: old})
		}
	}
	return ", and this stack made it. Nothing was deleted." +
		"\n  - if the resource was renamed or retyped in the program, add the resource option aliases: [" + alias + "]" +
		"\n  - if its provider was replaced but leads to the same cluster, give both the same clusterIdentifier" +
		"\n  - if an interrupted run left it, `tenon doctor` confirms that" + adopt
}
