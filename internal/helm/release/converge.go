package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"tenon/internal/debuglog"
	"tenon/internal/doc"
	helmplan "tenon/internal/helm/plan"
	"tenon/internal/helm/render"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/finding"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// A converger brings a release's objects to a manifest, or asks the server what that would give.
type converger struct {
	*session
	past past
	// keeps says which drift stays in an object. replaces also removes what no revision has declared.
	keeps    func(object.Ref) helmplan.KeptDrift
	replaces bool
	// taken holds the objects that are taken over from somebody else.
	taken map[object.Ref]bool
	// sides finds what is secret in the old and the new manifest.
	sides func() sides
	// isNewRevision is false while drift is sought or mended.
	isNewRevision bool
	// isUpdate is set for a new revision and while drift is mended. Only those restart pods and resize StatefulSets.
	isUpdate bool
}

// A past holds the revisions that may have left something on the cluster.
type past struct {
	// base is the last good revision or, with isBaseUnfinished, the newest one. It is nil for an install.
	base             *Revision
	isBaseUnfinished bool
	// attempts are the unfinished revisions whose writes are still to be undone.
	attempts []*Revision
}

// pastOf returns the past of a release whose newest revision is last, which may be nil.
func (r Release) pastOf(last *Revision) (p past, err error) {
	if !last.Exists() {
		return p, nil
	} else if last.IsDeployed() {
		return past{base: last}, nil
	}
	history, err := r.history()
	if p.base, p.attempts = helmplan.Unfinished(history); p.base == nil && !r.resumesInstall(last) {
		p.base, p.isBaseUnfinished = last, true // Helm compares with this one if none has succeeded
	}
	return p, err
}

// beginDraft starts an install or an upgrade, or its preview, and checks the rendered draft.
func (r Release) beginDraft(ctx context.Context, d *draft, last *Revision) (*converger, error) {
	m := &masker{isTemplated: func(obj doc.Object) bool { return object.RefOf(obj).GroupKind != kinds.CRD }, chart: d.chart, names: r.ID()}
	m.find = func(seen []manifest.Document) render.Secrets {
		trial := d.template
		if !trial.HasSecrets() {
			trial.SecretValues = r.Secrets.StoredValues // a rollback can quote the old objects
		}
		return render.FindSecrets(ctx, d.chart, trial, seen)
	}
	m.see(d.rendered.All())
	m.seeGenerated(last.generated(), d.kept)
	c := &converger{session: r.begin(ctx, last, m), keeps: r.Settings.Mending.KeepsInUpgrade, taken: map[object.Ref]bool{}, isNewRevision: true, isUpdate: true}
	if d.isUpgrade() && r.Options.ForceUpdate {
		c.keeps, c.replaces = helmplan.MendAll.KeepsInUpgrade, true
	}
	if err := r.check(d); err != nil {
		return nil, SureFailure{c.fail(err)}
	}
	var err error
	if c.past, err = r.pastOf(last); err == nil && c.past.base != nil {
		_, err = c.past.base.Objects()
	}
	base := r.objectsOf(c.past.base)
	m.see(base) // the server may quote the live objects
	m.see(r.objectsOf(c.past.attempts...))
	c.sides = sync.OnceValue(func() sides {
		s := sides{now: m.found(), hasSecrets: d.template.HasSecrets(), unfinished: len(c.past.attempts) > 0 && r.Secrets.Ever, repeats: c.repeats}
		s.old = sync.OnceValue(func() render.Secrets { return r.secretsOf(ctx, c.past.base, d.chart, base) })
		if s.newest = s.old; last.Exists() && last != c.past.base {
			s.newest = sync.OnceValue(func() render.Secrets { return r.secretsOf(ctx, last, d.chart, r.objectsOf(last)) })
		}
		return s
	})
	return c, c.fail(err)
}

// repeats reports whether a value holds the text of a secret input, of one of the release's Secrets or of a generated value.
func (s *session) repeats(v any) bool { return s.Secrets.Repeats(v) || s.masker.repeats(v) }

// transition returns the way from one manifest to another, which also undoes the unfinished attempts.
func (c *converger) transition(ctx context.Context, base, target []manifest.Document) (helmplan.Transition, error) {
	var errs []error
	locate := func(objects []manifest.Document) []member {
		members, err := c.locate(ctx, objects)
		errs = append(errs, err)
		return members
	}
	from := helmplan.Past{Base: locate(base), IsBaseUnfinished: c.past.isBaseUnfinished}
	for _, v := range c.past.attempts {
		from.Attempts = append(from.Attempts, locate(c.objectsOf(v)))
	}
	t := c.rules().Transition(from, locate(target))
	return t, cmp.Or(errs...)
}

// A Finding is how one object of a release stands to its manifest.
type Finding struct {
	member
	// Name names the object in a message. Unlike Ref, it holds no secret.
	Name string
	// Declared is the object in the manifest. Live is nil if it does not exist.
	Declared, Live doc.Object
	Kind           plan.Kind
	// Plan has the changes that the server has confirmed or, if Err is set, those that it probably would.
	Plan helmplan.UpgradePlan
	// Missing says that an object which the release has made is gone, or is going. Fate then says what becomes of it.
	Missing bool
	Fate    finding.Fate
	// MovedTo, if set, says who has the object now.
	MovedTo string
	// Secrets lists the positions of the values in Declared that depend on a secret.
	Secrets []doc.Path
	Err     error

	// was is the object as the last good revision rendered it, or nil.
	was       doc.Object
	isCreated bool
	answer    doc.Object
	// surveyor is set in the findings of a survey.
	surveyor *session
}

// upgradeInput returns what the object's plan needs, except for what the cluster says of its kind.
func (c *converger) upgradeInput(t helmplan.Transition, f found) helmplan.UpgradeInput {
	options, _ := c.Settings.Ownership.Annotated(f.Rendered) // an annotation that is not understood has never stopped an upgrade
	in := helmplan.UpgradeInput{Now: c.rules().Marked(f.member), Earlier: t.Earlier[f.Ref], Live: f.live, Options: options, Replace: c.replaces, Keeps: c.keeps(f.Ref)}
	if (c.isNewRevision || f.live == nil) && f.Ref.GroupKind != kinds.CRD {
		in.Now = helmplan.WithSecrets(in.Now, f.live, c.manager, c.sides().toNote(f.Rendered))
	}
	return in
}

// converge brings one object to the manifest, or with a DryRun writer asks the server what that would give.
func (c *converger) converge(ctx context.Context, t helmplan.Transition, f found, writer apply.Writer) Finding {
	in := c.upgradeInput(t, f)
	admit := func(in *helmplan.UpgradeInput) error {
		in.Patches = c.PatchesOf(ctx, in.Live)
		isHooks := helmplan.IsHook(in.Live) && plan.ReleaseOf(in.Live) == ""
		if !t.HasWritten(f.Ref, in.Live) {
			in.Earlier = nil
		}
		if t.IsCarriedOver(f.Ref, in.Live) || c.taken[f.Ref] || isHooks {
			return nil
		}
		_, err := c.rules().MustTakeOver(in.Live)
		return err
	}
	job := c.job(f.member, writer)
	job.ResizesInRelease, job.WillExpand = c.isUpdate, c.willExpand(t)
	if err := c.addRestart(ctx, f, &in, job.Report); err != nil {
		return Finding{member: f.member, Declared: in.Now, Err: err}
	}
	noteRevision := c.addRevision(ctx, t, f, &in, writer)
	ctx = namingUnknownFields(ctx, f.Ref)
	out, err := job.Upgrade(ctx, in, admit)
	// A refusal to undo what Helm 3 would have left must not stop an upgrade.
	isRefused := cluster.FaultOf(err).BadContent() || cluster.FaultOf(err) == cluster.Rejected
	if isRefused && c.isNewRevision && !kinds.BuiltIn(f.Ref.Group) && !c.replaces && slices.ContainsFunc(out.Plan.Changes, func(c helmplan.Change) bool { return c.Drift }) {
		in.Keeps = helmplan.KeepAll
		if second, secondErr := job.Upgrade(ctx, in, admit); secondErr == nil {
			job.Report.Warn("what others have changed in it stays, because the server refuses the chart's values: " + err.Error())
			out, err = second, nil
		}
	}
	noteRevision(out)
	if debuglog.On() {
		debuglog.Printf("plan for a %s of release %s: %d changes, %d yields, created: %t", f.Ref.Kind, c.ID(), len(out.Plan.Changes), len(out.Plan.Yields), out.Created)
	}
	return Finding{
		member: f.member, Declared: in.Now, Live: out.Live, Kind: out.Kind, Plan: out.Plan, Err: err, was: t.Base[f.Ref], isCreated: out.Created, answer: out.Answer,
		Missing: t.Base[f.Ref] != nil && out.Live == nil && !f.MayExpire() && len(c.past.attempts) == 0, Fate: finding.Restored,
	}
}

// namingUnknownFields adds the object's name to the server's warning of an unknown field. Its other warnings are mostly about a whole kind.
func namingUnknownFields(ctx context.Context, ref object.Ref) context.Context {
	return cluster.WithWarnings(ctx, func(text string) {
		if strings.HasPrefix(text, "unknown field") {
			text = ref.String() + ": " + text
		}
		cluster.Warn(ctx, text)
	})
}

// writeAll writes the target's objects. It returns a finding for each one that it has come to.
func (c *converger) writeAll(ctx context.Context, t helmplan.Transition) ([]Finding, error) {
	// A new object is not read first: its create finds one that is in the way.
	objects := c.readSome(ctx, t.Target, func(m member) bool { return t.Earlier[m.Ref] != nil || c.taken[m.Ref] })
	for _, f := range objects {
		if f.err != nil {
			return nil, fmt.Errorf("%s could not be read: %w", f.Ref, f.err)
		}
	}
	findings := make([]Finding, len(objects))
	errs := make([]error, len(objects))
	_ = kindByKind(objects, func(i int, f found) error {
		if findings[i] = c.converge(ctx, t, f, apply.ClientSide{}); findings[i].Err != nil {
			errs[i] = fmt.Errorf("%s: %w", f.Ref, findings[i].Err)
		}
		if c.isRollback { // it restores all that it can: a claim that cannot shrink must not leave a workload broken
			return nil
		}
		return errs[i]
	})
	findings = slices.DeleteFunc(findings, func(f Finding) bool { return f.Declared == nil })
	// The preview, which names what is overwritten and what is left to controllers, may have been skipped.
	notable := slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return f.Err != nil || !f.overwrites() && len(f.Plan.Yields) == 0 })
	if len(notable) > 0 {
		c.reportOthers(c.sides().mask(notable))
	}
	return findings, errors.Join(errs...)
}

func (f Finding) overwrites() bool {
	return f.Missing || slices.ContainsFunc(f.Plan.Changes, func(c helmplan.Change) bool { return c.Overwrites })
}
