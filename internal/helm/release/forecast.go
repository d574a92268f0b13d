package release

import (
	"context"
	"slices"

	"tenon/internal/change"
	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	"tenon/internal/helm/hook"
	helmplan "tenon/internal/helm/plan"
	"tenon/internal/helm/render"
	"tenon/internal/kube/describe"
	"tenon/internal/kube/field"
	"tenon/internal/kube/finding"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// This file turns findings into the plans that a preview shows.

// A Forecast takes the plans of a preview, and knows the rest of its run.
type Forecast interface {
	Plan(change.Plan)
	// Consequences says what is lost with a live object. staying lists the release's objects that are meant to stay.
	Consequences(ctx context.Context, live doc.Object, staying []object.Ref) []change.Note
	// WillAdopt reports whether another resource takes a live object over before the run's deletes.
	WillAdopt(live doc.Object) bool
}

// tell sends an object's plan, under a name that has the namespace which a manifest often leaves out.
func (r Release) tell(ref object.Ref, p change.Plan) {
	if r.Forecast == nil {
		return
	}
	if p.Object == (object.Ref{GroupKind: ref.GroupKind, Name: ref.Name}).String() {
		p.Object = ref.String()
	}
	p.Via = "Release " + r.ID()
	r.Forecast.Plan(p)
}

// planOf returns the plan for a finding that has been masked.
func planOf(f Finding) change.Plan {
	if f.Live == nil || f.Missing {
		p := describe.Create(describe.Declaration{Object: f.Declared, Secrets: f.Secrets})
		if p.Object = f.Name; f.Missing {
			p.Note(change.Info, "it is missing, and is made again")
		}
		return p
	}
	p, after := change.Plan{Object: f.Name, ID: object.UID(f.Live), Action: change.None}, f.answer
	if after == nil {
		after = f.Plan.After
	}
	tree := f.Kind.Shape.Tree(after)
	for _, c := range f.Plan.Changes {
		if n := tree.Find(c.Path); n != nil && c.Ours != nil && c.Theirs != nil && !c.Order {
			c.Ours = n.Value // it has the server's defaults, as the live value does
		}
		p.Fields = append(p.Fields, fieldsOf(c)...)
	}
	if len(p.Fields) > 0 {
		p.Action, p.Notes = change.Update, describe.Effects(f.Live, after)
	}
	return p
}

func fieldsOf(c helmplan.Change) []change.Field {
	whole := change.Field{Path: c.Name(), Old: c.Theirs, New: c.Ours}
	switch {
	case journal.IsPath(c.Path):
		return []change.Field{{Path: c.Name(), New: "the names of the secret fields"}}
	case c.Hidden != "":
		whole.Old, whole.New = change.Secret, change.Secret
	case c.Order && !c.Secret:
		whole.Old, whole.New = finding.AsText(c.Theirs), finding.AsText(c.Ours)
	}
	if c.Secret && c.Theirs != nil {
		whole.Old = change.Secret
	}
	if c.Secret && !c.OursIsPublic && c.Ours != nil {
		whole.New = change.Secret
	}
	fields := change.Compare(whole.Path, whole.Old, whole.New)
	if fields == nil {
		fields = []change.Field{whole}
	}
	for i := range fields {
		if fields[i].Overwrites = c.Overwrites; c.Overwrites {
			fields[i].SetBy = finding.Names(c.Owners)
		}
	}
	return fields
}

// fieldsUndone lists what a resource has declared for an object that it had adopted, and the manifest lacks. Its delete takes that back.
func fieldsUndone(f Finding) []change.Field {
	owners, _ := field.ReadOwners(f.Live) // the dry run has read them
	adopters := owners.Of(plan.HolderPath)
	held := owners.HeldBy(func(m field.Manager) bool { return slices.ContainsFunc(adopters, m.Is) })
	declared, after := doc.Clone(f.Declared), doc.Clone(f.Live)
	object.FoldStringData(declared)
	kept := f.Kind.Shape.Tree(declared)
	for leaf := range f.Kind.Shape.Tree(object.Content(f.Live)).Leaves() {
		if held.Has(leaf.Path) && !leaf.IsKey() && kept.Find(leaf.Path) == nil && field.Spell(leaf.Path) != "spec.replicas" { // an upgrade never drops those
			f.Kind.Shape.Remove(after, leaf.Path)
		}
	}
	return describe.Write{Kind: f.Kind, Before: f.Live, After: after, MayBeSecret: journal.SecretPaths(f.Live), IsOthers: func(field.Manager) bool { return false }}.Fields()
}

// tellMending sends the plans of an update that only undoes drift.
func (c *converger) tellMending(restored []Finding) {
	for _, f := range restored {
		f.Plan.Changes = slices.DeleteFunc(slices.Clone(f.Plan.Changes), func(c helmplan.Change) bool { return c.Fate != finding.Restored })
		f.answer, f.Plan.After = nil, doc.Clone(f.Live) // the dry run has also undone the drift that stays
		for _, c := range f.Plan.Changes {
			if c.Ours == nil {
				f.Kind.Shape.Remove(f.Plan.After, c.Path)
			} else if !c.Order {
				f.Kind.Shape.Put(f.Plan.After, c.Path, c.Ours)
			}
		}
		c.tell(f.Ref, planOf(f))
	}
}

// tellCRDs sends the plans of the CRDs that are written from the crds folder.
func (s *session) tellCRDs(crds []Finding) {
	if s.Forecast == nil {
		return
	}
	for _, f := range crds {
		f.Plan, f.Missing = f.Plan.Masked(helmplan.Secrecy{Repeats: func(any) bool { return false }}), false
		for i := range f.Plan.Changes {
			f.Plan.Changes[i].Overwrites = false // nothing records what was declared last time
		}
		s.tell(f.Ref, planOf(f))
	}
}

// planOfRemoval says what becomes of a live object that the release lets go of. isKept says that its manifest asks Helm to leave it.
func (r *remover) planOfRemoval(ctx context.Context, f found, secrets render.Secrets, isKept bool, staying []object.Ref) change.Plan {
	p := change.Plan{Object: nameIn(secrets, f.Rendered), ID: object.UID(f.live), Action: change.Forget}
	switch {
	case r.rules().HasMoved(f.live), r.Forecast != nil && r.Forecast.WillAdopt(f.live):
		p.ID, p.Action = "", change.None
	case r.spared[f.liveRef()]:
		p.Note(change.Info, "it is not deleted, because another resource needs it")
	case isKept || plan.HasKeepPolicy(f.live):
		p.Note(change.Info, "it is not deleted, because its helm.sh/resource-policy is keep")
	case !r.goes(f):
		p.Note(change.Info, "it is not deleted, because its annotations no longer give it to this release")
	default:
		if p.Action = change.Delete; r.Forecast != nil {
			p.Notes = r.Forecast.Consequences(ctx, f.live, staying)
		}
	}
	return p
}

// PreviewUninstall sends the plans of Uninstall to the Forecast, and changes nothing. It returns the delete hooks that would run.
// chart is called only if secrets must be found in the objects.
func (r Release) PreviewUninstall(ctx context.Context, last *Revision, chart func() fetch.Chart) (hooks []string, err error) {
	find := func(seen []manifest.Document) render.Secrets { return r.secretsOf(ctx, last, fetch.Chart{}, seen) }
	remover := r.begin(ctx, last, &masker{isTemplated: helmplan.IsHook, find: find}).remover()
	existing, _, err := remover.readUninstalled(last)
	if err != nil {
		return nil, remover.fail(err)
	}
	var adopted []object.Ref
	for _, f := range existing {
		if r.Forecast.WillAdopt(f.live) {
			adopted = append(adopted, f.liveRef())
		}
	}
	remover.spare(existing, adopted)
	var secrets render.Secrets
	if len(r.Secrets.StoredValues) > 0 {
		secrets = r.secretsOf(ctx, last, chart(), slices.Concat(r.objectsOf(last), last.hooks()))
	}
	for _, f := range existing {
		r.tell(f.liveRef(), remover.planOfRemoval(ctx, f, secrets, f.OutlivesUninstall(), nil))
	}
	for _, m := range remover.place(manifest.Items(last.hooks())) {
		if len(remover.spared) == 0 && runsAt(m.Rendered, "-delete") {
			hooks = append(hooks, nameIn(secrets, m.Rendered))
			r.tellHook(found{member: m}, nameIn(secrets, m.Rendered), secrets.In(m.Rendered))
		}
	}
	return hooks, nil
}

// tellHook sends the plan of a hook that will run.
func (r Release) tellHook(f found, name string, secrets []doc.Path) {
	p := describe.Hook(describe.Declaration{Object: f.Rendered, Secrets: secrets})
	if p.Object = name; f.live != nil && hook.LosesData(f.Rendered) {
		p.Notes = append(p.Notes, describe.HookLoss)
	}
	r.tell(f.Ref, p)
}
