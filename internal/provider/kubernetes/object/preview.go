package object

import (
	"context"
	"errors"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"tenon/internal/change"
	"tenon/internal/doc"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/describe"
	"tenon/internal/kube/field"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/run"
	"tenon/internal/provider/wire"
)

// This file works out the plans that `tenon preview` shows.

// reportWrite reports a previewed create or update. result is empty if the server was not asked, or if doubt says why it did not confirm the write.
func (o *Object) reportWrite(ctx context.Context, stored state.State, declared doc.Object, result apply.Result, doubt error) {
	if !o.req.Preview || !o.req.Log.WantsPlans() {
		return
	}
	before, after := result.Before, result.Live
	isNew := stored.Live == nil && !o.isPatch()
	clash, isClash := errors.AsType[*apply.ExistsError](doubt)
	if mayAdopt := o.run.Settings.MayAdopt(declared) && !o.run.Record.Diffed.Has(o.req.URN); after == nil && (!isNew || mayAdopt) {
		before, after = o.predict(ctx, stored, declared)
	}
	var p change.Plan
	switch {
	case isNew && before == nil:
		if p = describe.Create(describe.Declaration{Object: declared, Secrets: o.declaration(o.req.News).Secrets}); isClash {
			p.ID = object.UID(clash.Live)
			p.Note(change.Refusal, doubt.Error())
		}
	case isNew:
		p = o.describeWrite(ctx, stored, before, after)
		p.Action = change.Adopt
	case before == nil: // only the program's edits are known
		p = o.describeWrite(ctx, stored, doc.Overlay(object.Stub(declared), stored.Memory.Declared), declared)
	default:
		p = o.describeWrite(ctx, stored, before, after)
	}
	if result.Live == nil && stored.Live != nil && o.isWorkload() && p.Notes == nil && o.run.PlanRestart(ctx, o.req, o.workload(declared, stored)).Causes != nil {
		p.Notes = append(p.Notes, describe.NewData)
	}
	if rules := &o.run.Record.Rules; cluster.FaultOf(doubt) == cluster.Rejected && !rules.Has("") && !rules.Has(object.RefOf(declared).Namespace) {
		p.Note(change.Refusal, doubt.Error())
	}
	if result.Live != nil { // the server has settled its namespace
		declared = result.Live
	}
	o.report(p, declared)
}

// reportRemake reports the delete of what an interrupted create has left, which the program no longer fits.
func (o *Object) reportRemake(ctx context.Context, left doc.Object) {
	if o.req.Log.WantsPlans() {
		o.req.Log.Plan(change.Plan{
			Object: object.RefOf(left).String(), Via: "an interrupted create", ID: object.UID(left), Action: change.Delete,
			Notes: o.run.Consequences(ctx, o.req, run.Removal{Live: left, Replaced: true}),
		})
	}
}

// predict stands in for a dry run. It returns nothing if the object does not exist, or cannot be planned for.
func (o *Object) predict(ctx context.Context, stored state.State, declared doc.Object) (before, after doc.Object) {
	job, err := o.job(declared, stored)
	if err != nil || doc.HasUnknown(declared) || o.run.ConfirmCluster(ctx, stored) != nil {
		return nil, nil
	}
	if stored.Live == nil && !o.isPatch() {
		job.Holder = "preview"
	}
	if before, after, err = job.Predict(ctx, declared, stored.Memory); err != nil { // the write has warned that it is not confirmed
		return nil, nil
	}
	return before, after
}

func (o *Object) describeWrite(ctx context.Context, stored state.State, before, after doc.Object) change.Plan {
	kind, _ := o.run.KindOf(ctx, before) // with no schema, a list is compared as a whole
	_, storedSecrets := o.storedSecrets(stored.Memory.Declared)
	manager, isAdoption := managerOf(o.req.News.Object, stored), stored.Live == nil && !o.isPatch()
	write := describe.Write{
		Kind: kind, Before: before, After: after, Applied: stored.Memory.Declared,
		Declarations: []describe.Declaration{o.declaration(o.req.News), o.declaration(o.req.OldInputs)},
		MayBeSecret: slices.Concat(storedSecrets, o.req.Outputs.Secrets, journal.SecretPaths(before),
			o.run.SecretsWrittenTo(o.req, before, manager, o.req.News.Object)),
		IsOthers: func(m field.Manager) bool {
			isEarlierHolder := isAdoption && (plan.IsHelms(m) || plan.IsPulumis(m))
			return m.Name != manager && m.Name != stored.Memory.Manager && !plan.IsKeeper(m) && !isEarlierHolder
		},
	}
	for _, taken := range stored.Memory.Taken {
		if n := kind.Shape.Tree(after).Find(taken.Path); n != nil && taken.Secret {
			write.MayBeSecret = append(write.MayBeSecret, n.At)
		}
	}
	return change.Plan{ID: object.UID(before), Action: change.Update, Fields: write.Fields(), Notes: describe.Effects(before, after)}
}

// declaration leaves a Secret's data out of the secret positions, since its keys may be shown.
func (o *Object) declaration(inputs wire.Document) describe.Declaration {
	byKind := object.SecretPaths(inputs.Object)
	secrets := slices.DeleteFunc(inputSecrets(inputs), func(at doc.Path) bool { return slices.ContainsFunc(byKind, at.HasPrefix) })
	return describe.Declaration{Object: state.ToCluster(inputs.Object), Secrets: secrets}
}

func (o *Object) report(p change.Plan, obj doc.Object) {
	ref := object.RefOf(obj)
	if ref.Name == "" {
		ref.Name = change.Unknown
	}
	if p.Object = ref.String(); o.isPatch() || o.isItem() {
		p.Via = string(o.req.URN.Type().Name()) + " " + o.req.URN.Name()
	}
	if p.Action == change.Update && p.Fields == nil {
		p.Action = change.None
	}
	o.req.Log.Plan(p)
}

// PreviewDelete reports what Delete would do, and changes nothing. isReplaced says that another object takes this one's place.
func (o *Object) PreviewDelete(ctx context.Context, isReplaced bool) error {
	var found apply.DeletePreview
	var said noteTaker
	stored, err := o.Stored()
	if err == nil {
		err = o.withDelete(ctx, func(job apply.Job, d apply.DeleteRequest) (err error) {
			job.Report, d.Cascade = &said, nil // the consequences have all of it
			if found, err = job.PreviewDelete(ctx, d); err == nil && d.Needed != "" {
				err = o.run.HandBack(ctx, d.Stored, d.Last.Declared, &said)
			}
			return err
		})
	}
	if err != nil {
		return err
	}
	p := change.Plan{ID: object.UID(stored.Live), Action: change.Forget}
	switch {
	case found.Live == nil || !o.isPatch() && o.run.WillAdopt(found.Live):
		p.Action = change.None
	case found.Outcome == plan.Refuse:
		p.Action = change.Delete
		p.Note(change.Refusal, found.Reason)
	case found.Outcome == plan.RemoveObject:
		p.Action, p.Notes = change.Delete, o.run.Consequences(ctx, o.req, run.Removal{
			Live: found.Live, Declared: stored.Memory.Declared, Replaced: isReplaced, Orphans: found.Propagation == metav1.DeletePropagationOrphan,
		})
	case found.Outcome == plan.Withdraw:
		p = o.describeWrite(ctx, stored, found.Live, o.withRestOfRun(ctx, stored.Memory, found.Live, found.After))
		if p.Notes = append(p.Notes, said...); len(p.Fields) > 0 {
			p.Note(change.Info, "a deleted resource withdraws its fields, and gives back what it took")
		}
	}
	if reason := found.Reason + found.Warning; reason != "" && found.Outcome != plan.Refuse && p.Action != change.None {
		p.Note(change.Info, reason)
	}
	o.report(p, stored.Live)
	return nil
}

// withRestOfRun completes the result of a withdrawal. Patches under this one that are deleted too give
// back what they took, and the fields that other resources will have taken by then stay.
func (o *Object) withRestOfRun(ctx context.Context, own plan.Memory, live, after doc.Object) doc.Object {
	if o.run.Outlook == nil {
		return after
	}
	kind, _ := o.run.KindOf(ctx, live) // with no schema, a list is taken as a whole
	target, tree, after := object.RefOf(live), kind.Shape.Tree(live), doc.Clone(after)
	for _, taken := range own.Taken {
		switch original, isUnwound := describe.Unwind(taken, o.run.Outlook.Leaving[object.UID(live)]); {
		case !isUnwound || original.Lost:
		case original.Value == nil:
			kind.Shape.Remove(after, taken.Path)
		case original.Secret || taken.Secret:
			kind.Shape.Put(after, taken.Path, change.Secret)
		default:
			kind.Shape.Put(after, taken.Path, original.Value)
		}
	}
	for _, declared := range o.run.Outlook.Written {
		if ref := object.RefOf(declared); ref.GroupKind != target.GroupKind || ref.Name != target.Name || ref.Namespace != target.Namespace && ref.Namespace != "" {
			continue
		}
		for leaf := range kind.Shape.Tree(object.Content(declared)).Leaves() {
			if n := tree.Find(leaf.Path); n != nil && !leaf.Divisible() {
				kind.Shape.Put(after, n.Path, n.Value)
			}
		}
	}
	return after
}

// A noteTaker keeps the warnings of a delete that is only previewed.
type noteTaker []change.Note

func (*noteTaker) Status(string) {}
func (*noteTaker) Info(string)   {}
func (n *noteTaker) Warn(text string) {
	*n = append(*n, change.Note{Topic: change.Warning, Text: text})
}
