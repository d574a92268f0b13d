package kubernetes

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/doc"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/field"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/ready"
	"tenon/internal/kube/state"
	"tenon/internal/provider/wire"
)

// A difference is the answer to Diff.
type difference struct {
	entries []wire.DiffEntry
	// deleteFirst says that a replacement, whoever asks for it, needs the old object's name.
	deleteFirst bool
}

func (d difference) replaces() bool {
	return slices.ContainsFunc(d.entries, func(e wire.DiffEntry) bool { return e.Replaces })
}

// Diff implements the protocol. It compares the stored object with the program,
// so it sees drift only after a refresh.
func (p *Provider) Diff(ctx context.Context, req *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	c, err := p.newCall(req.GetUrn(), req.GetNews(), req.GetOldInputs(), req.GetOlds())
	if err != nil {
		return nil, err
	}
	c.ignoreChanges = req.GetIgnoreChanges()
	p.existing.Store(c.urn, true)
	d, err := c.resource().diff(ctx)
	if err != nil {
		return nil, c.fail(err)
	}
	response := wire.DiffResponse(d.entries)
	response.DeleteBeforeReplace = d.deleteFirst
	return response, nil
}

func (c *call) diff(ctx context.Context) (difference, error) {
	stored, err := c.stored()
	if err != nil {
		return difference{}, err
	}
	if err := c.confirmCluster(ctx, stored); errors.Is(err, errOtherCluster) && !c.settings.deleteUnreachable {
		return difference{}, err
	}
	declared := c.declared(stored)
	d := difference{deleteFirst: c.keepsName(stored)}

	if stored.Held != stored.Fingerprint() || !reflect.DeepEqual(stored.Memory.Declared, declared) {
		if d.entries, err = c.planned(ctx, declared, stored); err != nil {
			return d, err
		}
	}
	if rerun, err := c.needsRerun(ctx, declared, stored); err != nil {
		return d, err
	} else if rerun {
		at := doc.Keys("metadata", "annotations", plan.ReplaceUnreadyAnnotation)
		d.entries = append(d.entries, wire.DiffEntry{At: at, Kind: pulumirpc.PropertyDiff_UPDATE, Replaces: true})
	}
	if !d.deleteFirst || !d.replaces() || doc.HasUnknown(declared) {
		return d, nil
	}
	job, err := c.job(declared, stored)
	if err != nil {
		return d, err
	}
	return d, job.CheckCreatable(ctx, declared)
}

// keepsName reports whether a replacement would have the stored object's name.
func (c *call) keepsName(stored state.State) bool {
	was, is := object.RefOf(stored.Live), object.RefOf(c.news.Object)
	return !plan.Autonamed(c.news.Object) && was.Name == is.Name && (was.Namespace == "" || was.Namespace == is.Namespace)
}

var diffKinds = map[plan.Op]pulumirpc.PropertyDiff_Kind{
	plan.Add: pulumirpc.PropertyDiff_ADD, plan.Remove: pulumirpc.PropertyDiff_DELETE, plan.Update: pulumirpc.PropertyDiff_UPDATE,
}

// planned returns the changes of a plan made from the stored object.
func (c *call) planned(ctx context.Context, declared doc.Object, stored state.State) ([]wire.DiffEntry, error) {
	options, err := c.options(declared)
	if err != nil {
		return nil, err
	}
	kind, offline := c.kindOf(ctx, declared)
	if offline != nil && !cluster.IsUnreachable(offline) {
		return nil, offline
	}
	p, err := plan.Make(plan.Input{
		Kind: kind, Patch: c.isPatch(), Now: declared, Last: stored.Memory, Live: stored.Live,
		Manager: managerOf(declared, stored), Options: options,
	})
	if err != nil {
		return nil, err
	}

	// With no schema, the program's edits still show, but nothing that needs the meaning of a field.
	var entries []wire.DiffEntry
	for _, change := range p.Changes {
		switch {
		case offline != nil && change.Drift:
			continue
		case offline != nil && change.Replaces && change.Path != nil:
			return nil, fmt.Errorf("whether %s calls for a replacement depends on the kind's schema, but %w", change.At, offline)
		case change.Drift && len(change.At) < len(change.Path):
			c.log.Info(field.Spell(change.Path) + " was changed outside Pulumi")
		}
		entries = append(entries, c.entry(change, declared))
	}
	for _, yielded := range p.Yields {
		c.log.Info(plan.Explainer{Declared: declared, Secrets: c.news.Secrets}.Yield(yielded))
	}
	return entries, nil
}

// entry shows an edit against the engine's old inputs. After a failed update
// those are older than what was applied, and may not show the edit at all.
func (c *call) entry(change plan.Change, declared doc.Object) wire.DiffEntry {
	e := wire.DiffEntry{At: change.At, Kind: diffKinds[change.Op], Replaces: change.Replaces, FromInputs: !change.Drift}
	old := change.At.Get(c.oldInputs.Object)
	if e.FromInputs && (reflect.DeepEqual(old, change.At.Get(declared)) || old == nil && change.Op != plan.Add) {
		e.FromInputs = false
		if whole := change.At.UpToList(); len(whole) < len(change.At) {
			e.At, e.Kind = whole, pulumirpc.PropertyDiff_UPDATE
		}
	}
	return e
}

// kindOf asks about the object's kind. One whose CRD is still to come has no schema.
func (c *call) kindOf(ctx context.Context, declared doc.Object) (plan.Kind, error) {
	if c.cluster == nil {
		return plan.Kind{}, c.noCluster
	}
	r, err := c.cluster.AnyVersion(ctx, object.GVK(declared))
	if cluster.IsNotServed(err) {
		return plan.Kind{}, nil
	} else if err != nil {
		return plan.Kind{}, apply.Explain(err)
	}
	return apply.KindOf(ctx, r)
}

// needsRerun reports whether the object is a Job that has not completed, and is to be replaced for that.
func (c *call) needsRerun(ctx context.Context, declared doc.Object, stored state.State) (bool, error) {
	if object.Annotation(declared, plan.ReplaceUnreadyAnnotation) != "true" {
		return false, nil
	}
	if object.RefOf(declared).GroupKind != object.Job || c.isPatch() {
		c.log.Warn("annotation " + plan.ReplaceUnreadyAnnotation + " has an effect only on a Job")
		return false, nil
	}
	if c.cluster == nil {
		return false, c.noCluster
	}
	_, live, err := c.cluster.Find(ctx, object.GVK(stored.Live), object.RefOf(stored.Live))
	if live == nil {
		live = stored.Live // cleaned up since; it ran as we last saw it
	}
	return ready.Judge(live, ready.Surroundings{}).State != ready.Ready, apply.Explain(err)
}
