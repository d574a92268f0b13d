package object

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/debuglog"
	"tenon/internal/doc"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/field"
	"tenon/internal/kube/finding"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/ready"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/resource"
	"tenon/internal/provider/kubernetes/run"
	"tenon/internal/provider/wire"
)

// Diff compares the stored object with the program, so it sees drift only after a refresh.
func (o *Object) Diff(ctx context.Context) (resource.Difference, error) {
	stored, err := o.Stored()
	if err != nil {
		return resource.Difference{}, err
	}
	if err := o.run.ConfirmCluster(ctx, stored); errors.Is(err, run.ErrOtherCluster) && !o.run.Settings.DeleteUnreachable {
		return resource.Difference{}, err
	}
	o.run.NoteStored(o.req, stored, o.scope(), inputSecrets(o.req.OldInputs))
	declared := o.Declared(stored)
	d := resource.Difference{DeleteFirst: o.KeepsName(stored)}

	if !stored.IsSettled() || !reflect.DeepEqual(stored.Memory.Declared, declared) {
		if d.Entries, err = o.planned(ctx, declared, stored); err != nil {
			return d, err
		}
	}
	if len(d.Entries) == 0 {
		if d.Entries, err = o.missedWrite(ctx, declared, stored); err != nil {
			return d, err
		}
	}
	if len(d.Entries) == 0 {
		d.Entries = o.keepApplied(declared, stored)
	}
	if rerun, err := o.needsRerun(ctx, declared, stored); err != nil {
		return d, err
	} else if rerun {
		at := doc.Keys("metadata", "annotations", plan.ReplaceUnreadyAnnotation)
		d.Entries = append(d.Entries, wire.DiffEntry{At: at, Kind: pulumirpc.PropertyDiff_UPDATE, Replaces: true})
	}
	d.Entries = append(d.Entries, o.restartEntries(ctx, d, declared, stored)...)
	if err := o.checkGrowth(ctx, d, declared, stored); err != nil {
		return d, err
	}
	return d, o.checkReplacement(ctx, d, declared, stored)
}

// KeepsName reports whether a replacement would have the stored object's name.
func (o *Object) KeepsName(stored state.State) bool {
	was, is := object.RefOf(stored.Live), object.RefOf(o.req.News.Object)
	return !plan.Autonamed(o.req.News.Object) && was.Name == is.Name && (was.Namespace == "" || was.Namespace == is.Namespace)
}

var diffKinds = map[plan.Op]pulumirpc.PropertyDiff_Kind{
	plan.Add: pulumirpc.PropertyDiff_ADD, plan.Remove: pulumirpc.PropertyDiff_DELETE, plan.Update: pulumirpc.PropertyDiff_UPDATE,
}

// planned returns the changes of a plan made from the stored object.
func (o *Object) planned(ctx context.Context, declared doc.Object, stored state.State) ([]wire.DiffEntry, error) {
	options, err := o.options(declared)
	if err == nil {
		stored, declared, err = o.unpack(stored, declared, nil)
	}
	if err != nil {
		return nil, err
	}
	kind, offline := o.run.KindOf(ctx, declared)
	if offline != nil && !cluster.FaultOf(offline).Offline() {
		return nil, offline
	}
	p, err := plan.Make(plan.Input{
		Kind: kind, Scope: o.scope(), Now: declared, Last: stored.Memory, Live: stored.Live,
		Manager: managerOf(declared, stored), Options: options, Secrets: o.req.News.Secrets,
	})
	if err != nil {
		return nil, err
	}

	if debuglog.On() {
		secrets := slices.Concat(o.req.News.Secrets, o.req.OldInputs.Secrets, o.req.Outputs.Secrets)
		debuglog.Printf("plan for %s, from the state: %s", object.RefOf(stored.Live), apply.Summary(p, secrets))
	}
	// With no schema, the program's edits still show, but nothing that needs the meaning of a field.
	var entries []wire.DiffEntry
	for _, change := range p.Changes {
		switch {
		case offline != nil && change.Drift:
			continue
		case offline != nil && change.Replaces && change.Path != nil && !plan.Rolls(declared, change.At, options.MutableData):
			change.Replaces = false // never on a guess
			o.req.Log.Warn(fmt.Sprintf("%s is shown as an update, but may need a replacement. That depends on the kind's schema, and %v", change.At, offline))
		case change.Drift && len(change.At) < len(change.Path):
			o.req.Log.Info(field.Spell(change.Path) + " was changed outside Pulumi")
		}
		entries = append(entries, o.hideSecretKeys(o.entry(change, declared)))
	}
	if offline != nil && len(entries) > 0 {
		o.req.Log.WarnOfMany("these changes could not be checked against the cluster: " + offline.Error())
	}
	if len(p.Yields) > 0 {
		o.req.Log.Info(finding.LeftToControllers(finding.Yields(p.Yields)))
	}
	return o.atStubs(entries, stored, declared), nil
}

// entry shows an edit against the engine's old inputs. After a failed update
// those are older than what was applied, and may not show the edit at all.
func (o *Object) entry(change plan.Change, declared doc.Object) wire.DiffEntry {
	e := wire.DiffEntry{At: change.At, Kind: diffKinds[change.Op], Replaces: change.Replaces, FromInputs: !change.Drift}
	old := change.At.Get(o.req.OldInputs.Object)
	if e.FromInputs && (reflect.DeepEqual(old, change.At.Get(declared)) || old == nil && change.Op != plan.Add) {
		e.FromInputs = false
		if whole := change.At.UpToList(); len(whole) < len(change.At) {
			e.At, e.Kind = whole, pulumirpc.PropertyDiff_UPDATE
		}
	}
	return e
}

// needsRerun reports whether the object is a Job that has not completed, and is to be replaced for that.
func (o *Object) needsRerun(ctx context.Context, declared doc.Object, stored state.State) (bool, error) {
	if object.Annotation(declared, plan.ReplaceUnreadyAnnotation) != "true" {
		return false, nil
	}
	if object.RefOf(declared).GroupKind != kinds.Job || o.isPatch() {
		o.req.Log.Warn("annotation " + plan.ReplaceUnreadyAnnotation + " has an effect only on a Job")
		return false, nil
	}
	live, err := doc.Object(nil), o.run.NoCluster
	if o.run.Cluster != nil {
		live, err = o.run.Job(o.req.Log).Find(ctx, object.GVK(stored.Live), object.RefOf(stored.Live))
	}
	if cluster.FaultOf(err).Offline() {
		o.req.Log.Warn("the Job is not run again, since it cannot be seen whether it has completed: " + err.Error())
		return false, nil
	}
	if live == nil {
		live = stored.Live // cleaned up since; it ran as we last saw it
	}
	return ready.Judge(live, ready.Surroundings{}).State != ready.Ready, err
}
