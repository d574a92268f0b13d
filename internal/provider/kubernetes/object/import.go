package object

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"tenon/internal/doc"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/field"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/restart"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/resource"
	"tenon/internal/provider/wire"
)

// readNew reads an object that the stack has no state for.
func (o *Object) readNew(ctx context.Context, id string) (resource.Outcome, error) {
	if o.run.Cluster == nil {
		return resource.Outcome{}, o.run.NoCluster
	}
	ref, err := resource.ParseID(id)
	if err != nil {
		return resource.Outcome{}, err
	}
	r, err := o.run.Cluster.Resource(ctx, o.req.Token.GroupVersionKind)
	if cluster.FaultOf(err) == cluster.NotServed && strings.HasSuffix(o.req.Token.Kind, "Patch") {
		return resource.Outcome{}, fmt.Errorf("a Patch has nothing to import: declare it, and it is applied to %s", id)
	} else if err != nil {
		return resource.Outcome{}, err
	}
	live, err := r.Get(ctx, ref)
	if err != nil || live == nil {
		return resource.Outcome{}, err
	}
	shape, err := r.Shape(ctx)
	if err != nil {
		return resource.Outcome{}, err
	}
	inputs, err := plan.Import(shape, journal.Without(live))
	if err != nil {
		return resource.Outcome{}, err
	}
	// What another resource wrote as a secret stays one, in the inputs too.
	secrets := slices.Concat(journal.SecretPaths(live), o.run.SecretsWrittenTo(o.req, live, ""))
	o.req.News.Secrets = append(o.req.News.Secrets, secrets...)
	marks := restart.Workload{Now: inputs, Since: time.Now().UnixMilli()}.Plan(nil).Marks // an import restarts nothing
	out := o.OutcomeOf(state.State{
		Live: live, Holder: object.Annotation(live, plan.HolderAnnotation), Cluster: o.run.Here(ctx),
		Memory: plan.Memory{
			Declared: inputs, Manager: cmp.Or(o.importedManager(live), apply.NewManager(o.req.Stack(), live)), Restart: restart.Memory{Marks: marks},
		},
	})
	out.ID, out.Inputs = id, wire.Document{Object: state.Exact(inputs), Secrets: inputSecrets(wire.Document{Object: inputs, Secrets: o.req.News.Secrets})}
	return out, nil
}

// importedManager returns the name under which a whole resource of this stack has written the object, or "".
// The imported resource goes on under it, or its next change would conflict with it.
func (o *Object) importedManager(live doc.Object) string {
	for _, a := range o.run.Predecessors(o.req, live) {
		if a.Entry != nil && a.Operation == field.Apply {
			return a.Name
		}
	}
	return ""
}
