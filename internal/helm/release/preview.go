package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/change"
	"tenon/internal/change/summary"
	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	"tenon/internal/helm/generated"
	"tenon/internal/helm/hook"
	helmplan "tenon/internal/helm/plan"
	"tenon/internal/helm/render"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// A SureFailure is an error of Preview that nothing else in the run can cure.
type SureFailure struct{ Err error }

func (f SureFailure) Error() string { return f.Err.Error() }
func (f SureFailure) Unwrap() error { return f.Err }

// Preview says what Write would do to the live objects, and has the server check it. It returns the manifest's objects,
// even along with an error. remakes says that the release is uninstalled first.
func (r Release) Preview(ctx context.Context, c fetch.Chart, values doc.Object, last *Revision, remakes bool) ([]manifest.Document, error) {
	d, err := r.newDraft(c, values, last)
	if err == nil {
		err = r.planDraftsCRDs(ctx, d, last)
	}
	if err != nil {
		return nil, err
	}
	if err := r.render(ctx, d, last); err != nil {
		masked := r.maskRenderError(ctx, d, err)
		if r.Settings.KeepGenerated { // the same fault then has the same words
			d.template.Generate = generated.NewRecorder(d.kept).Answer
		}
		if ctx.Err() != nil || render.MayRenderLater(ctx, d.chart, d.template, err, r.IsDeclared) {
			return nil, masked
		}
		return nil, SureFailure{masked}
	}
	converger, err := r.beginDraft(ctx, d, last)
	if err != nil {
		return d.objects, err
	}
	p := previewer{converger: converger, isUpgrade: d.isUpgrade(), remakes: remakes, changing: map[schema.GroupKind]bool{}}
	return d.objects, cmp.Or(p.preview(d, p.hooksToRun(d.rendered.Hooks)), r.checkLock(last, time.Now()))
}

// A previewer sends only dry runs.
type previewer struct {
	*converger
	isUpgrade, remakes bool
	// changing holds the kinds whose CRD the release creates or changes, and namespaces the Namespaces that it creates.
	changing   map[schema.GroupKind]bool
	namespaces []string
}

// hooksToRun returns the hooks of the events around the write.
func (p *previewer) hooksToRun(hooks []manifest.Document) []member {
	event, isOff := "-install", p.Options.NoInstallHooks
	if p.isUpgrade {
		event, isOff = "-upgrade", p.Options.NoUpgradeHooks
	}
	objects, _ := flatten(slices.DeleteFunc(hooks, func(d manifest.Document) bool { // a faulty hook fails when its turn comes
		if isOff || !runsAt(d.Object, event) {
			return true
		}
		// A hook that runs a program first may delete an object, just because the server would refuse its update, or upgrade a CRD.
		p.remakes = p.remakes || runsAt(d.Object, "pre"+event) && p.rules().Place(d.Object).Runs()
		return false
	}))
	return p.place(objects)
}

func (p *previewer) preview(d *draft, hooks []member) error {
	t, err := p.transition(p.ctx, p.objectsOf(p.past.base), d.objects)
	if err != nil {
		return p.fail(err)
	}
	crdErr := p.previewCRDs(d, t)
	findings := make([]Finding, len(t.Target))
	live := p.readSome(p.ctx, t.Target, func(m member) bool { return t.Earlier[m.Ref] != nil })
	if err := sourcesFirst(live, func(i int, f found) { findings[i] = p.try(t, f) }); err != nil {
		return p.fail(err)
	}
	crdErr = errors.Join(append(p.checkCRDs(findings, t), crdErr)...)
	p.describe(t, p.sides().mask(findings), hooks, d.crds)
	if p.Forecast == nil { // the plans have the cascades
		crdErr = cmp.Or(crdErr, p.remover().checkDropped(p.ctx, t))
	}
	if err := p.checkMove(findings); err != nil {
		return err
	}
	return cmp.Or(p.judge(findings, hooks), p.fail(crdErr))
}

// previewCRDs says what becomes of the crds folder, and notes the kinds that it brings or changes.
func (p *previewer) previewCRDs(d *draft, t helmplan.Transition) error {
	err := p.checkFolder(&d.crdPlan, t)
	if err == nil {
		p.announceCRDs(d.crdPlan, p.isUpgrade)
	}
	mayWriteAll := d.crdPlan.unread != nil && (!p.isUpgrade || p.Settings.CRDs == CRDsAlways)
	for _, m := range d.crds {
		kind, _ := object.DefinedKind(m.Rendered)
		p.changing[kind] = mayWriteAll || slices.ContainsFunc(d.crdPlan.written, func(f Finding) bool { return f.Ref == m.Ref })
	}
	return err
}

// try is converge with a dry run. If the object cannot be read, it compares the two manifests.
func (p *previewer) try(t helmplan.Transition, f found) Finding {
	if f.err != nil {
		in := p.upgradeInput(t, f)
		in.Live = in.Earlier[0]
		assumed, _ := helmplan.Upgrade(in) // it fails only on managedFields
		return Finding{Declared: in.Now, Live: in.Live, Plan: assumed, Err: f.err, member: f.member, was: t.Base[f.Ref]}
	}
	if p.changing[f.Ref.GroupKind] { // the server has the old schema, and would drop a field that the new one adds
		finding := p.converge(cluster.WithWarnings(p.ctx, func(string) {}), t, f, dryRun)
		finding.Plan, finding.answer = finding.Plan.Unconfirmed(), nil
		return finding
	}
	finding := p.converge(p.ctx, t, f, dryRun)
	if finding.Err == nil || finding.Live != nil || t.Earlier[f.Ref] != nil || f.Ref.Name == "" {
		return finding
	}
	// A new object is not read first, and the server may refuse its create before it looks for a namesake.
	if f = p.readEach(p.ctx, []member{f.member})[0]; f.live == nil {
		return finding
	}
	return p.converge(p.ctx, t, f, dryRun)
}

// ErrUnaskedMove is the cause of a preview's failure if the chart has objects that other resources have made.
var ErrUnaskedMove = errors.New("a release never takes over an object unasked")

// checkMove fails the preview of a release that may not take over the objects of other resources. Those are deleted only after it is written.
func (p *previewer) checkMove(findings []Finding) error {
	var names []string
	for _, f := range findings {
		if p.clashOf(f) != nil && plan.HasResource(f.Live) && plan.ReleaseOf(f.Live) == "" && !p.remakes {
			names = append(names, f.Name)
		}
	}
	if names == nil {
		return nil
	}
	return SureFailure{fmt.Errorf("other resources have made these objects of the chart (%s), and %w", new(summary.Writer).Names(names, 3), ErrUnaskedMove)}
}

// clashOf says why the release may not have an existing object, if that has stopped the dry run.
func (p *previewer) clashOf(f Finding) (err error) {
	if f.Err != nil && f.Live != nil && f.Plan.Before == nil {
		_, err = p.rules().MustTakeOver(f.Live)
	}
	return err
}

// describe sends the plans to the Forecast, or else sums them up in a message.
func (p *previewer) describe(t helmplan.Transition, findings []Finding, hooks, crds []member) {
	var plans []change.Plan
	add := func(ref object.Ref, planned change.Plan) {
		p.tell(ref, planned)
		if planned.Action == change.Create { // a message has no room for whole objects
			planned.Fields = nil
		}
		plans = append(plans, planned)
	}
	adopted := 0
	for _, f := range findings {
		planned := planOf(f)
		switch {
		case p.clashOf(f) != nil:
			planned.Action = change.Create
			planned.Note(change.Refusal, "it already exists, and "+ErrUnaskedMove.Error())
		case f.Plan.Before != nil && !t.IsCarriedOver(f.Ref, f.Live) && (!p.rules().Owns(f.Live) || plan.HasResource(f.Live)):
			planned.Action = change.Adopt
			if adopted++; plan.IsAdopted(f.Live) && !p.IsDeclared(f.Ref) {
				planned.Fields = append(planned.Fields, fieldsUndone(f)...)
			}
		}
		if cluster.FaultOf(f.Err) == cluster.Rejected {
			planned.Note(change.Refusal, p.fail(f.Err).Error())
		}
		add(f.Ref, planned)
	}
	remover, dropped := p.remover(), p.readEach(p.ctx, t.Dropped)
	dropped = slices.DeleteFunc(dropped, func(f found) bool { return f.err == nil && (f.live == nil || !t.LetsGo(f.member, f.live)) })
	remover.spareDropped(p.ctx, slices.DeleteFunc(slices.Clone(dropped), func(f found) bool { return f.live == nil }))
	for _, f := range dropped {
		secrets := p.sides().old
		if t.Base[f.Ref] == nil {
			secrets = p.sides().newest
		}
		if f.err != nil {
			add(f.Ref, change.Plan{Object: nameIn(secrets(), f.Rendered), Action: change.Delete})
		} else {
			add(f.Ref, remover.planOfRemoval(p.ctx, f, secrets(), false, helmplan.Refs(t.Target)))
		}
	}
	if p.Forecast != nil {
		p.tellTheRest(hooks, crds, !p.isUpgrade && (adopted > 0 || p.Options.TakeOwnership))
	} else {
		p.sumUp(plans, hooks, adopted)
	}
	p.reportOthers(findings)
	p.warnOfRecreatedPods(findings)
}

func (p *previewer) warnOfRecreatedPods(findings []Finding) {
	var names []string
	for _, f := range findings {
		if p.isUpgrade && p.Options.RecreatePods && f.Live != nil && f.Ref.Group == "apps" {
			names = append(names, f.Name)
		}
	}
	if names != nil {
		p.exact.Warn("recreatePods deletes all the pods of these workloads at once: " + strings.Join(names, ", "))
	}
}

// tellTheRest sends the plans for the release itself, and for what is beside its manifest. With takesOver, it goes on with those that a resource has.
func (p *previewer) tellTheRest(hooks, crds []member, takesOver bool) {
	p.Forecast.Plan(change.Plan{Object: "Release " + p.ID()})
	isHook := func(m member) bool { return helmplan.IsHook(m.Rendered) }
	for _, f := range p.readSome(p.ctx, slices.Concat(crds, hooks), func(m member) bool { return takesOver || hook.LosesData(m.Rendered) }) {
		name := nameIn(p.sides().now, f.Rendered)
		switch {
		case takesOver && f.live != nil && plan.HasResource(f.live) && !p.IsDeclared(f.liveRef()):
			p.tell(f.Ref, change.Plan{Object: name, ID: object.UID(f.live), Action: change.Adopt})
		case isHook(f.member):
			p.tellHook(f, name, p.sides().in(f.Rendered))
		}
	}
}

// sumUp names the release in each message, since Pulumi may print one far from its resource.
func (p *previewer) sumUp(plans []change.Plan, hooks []member, adopted int) {
	const room = 100
	if adopted > 0 {
		p.exact.Info(fmt.Sprintf("the release %s takes over existing objects (%d), and writes the chart's values to them", p.ID(), adopted))
	}
	title, w, advice := "the install of the release "+p.ID(), &summary.Writer{}, ""
	if p.isUpgrade {
		title = "the upgrade of the release " + p.ID()
	}
	lines := slices.Concat(w.Changes(plans, room), w.Notes(plans, change.Info, 3))
	if w.Shortened || slices.ContainsFunc(plans, func(p change.Plan) bool { return p.Action == change.Create }) {
		advice = "Some names or values are left out: `tenon preview --full` shows all."
	}
	if len(lines) > 0 {
		p.exact.Info(listed(title+" changes these objects:", lines, advice))
	} else if p.isUpgrade {
		p.exact.Info(title + " changes no object")
	}
	var running []string
	for _, m := range hooks {
		if m.Runs() {
			running = append(running, nameIn(p.sides().now, m.Rendered))
		}
	}
	if running != nil {
		p.exact.Info("for " + title + ", these hooks run: " + strings.Join(running, ", "))
	}
}
