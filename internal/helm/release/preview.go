package release

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	"tenon/internal/helm/generated"
	helmplan "tenon/internal/helm/plan"
	"tenon/internal/helm/render"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/parallel"
)

// A SureFailure is an error of Preview that nothing else in the run can cure.
type SureFailure struct{ Err error }

func (f SureFailure) Error() string { return f.Err.Error() }
func (f SureFailure) Unwrap() error { return f.Err }

// Preview says what Write would do to the live objects, and has the server check it. It returns the manifest's objects,
// even along with an error. remakes says that the release is uninstalled first.
func (r Release) Preview(ctx context.Context, c fetch.Chart, values doc.Object, last *Revision, remakes bool) ([]manifest.Document, error) {
	d, err := r.newDraft(c, values, last)
	if err != nil {
		return nil, err
	}
	if err := r.render(ctx, d, last); err != nil {
		masked := r.maskRenderError(ctx, d, err)
		if r.Settings.KeepGenerated { // the same fault then has the same words
			d.template.Generate = generated.NewTape(d.kept).Answer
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
	return d.objects, cmp.Or(p.preview(d.objects, p.hooksToRun(d.rendered.Hooks), d.crds), r.checkLock(last, time.Now()))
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

func (p *previewer) preview(objects []manifest.Document, hooks, crds []member) error {
	t, err := p.transition(p.ctx, p.objectsOf(p.past.base), objects)
	if err != nil {
		return p.fail(err)
	}
	crdErr := p.previewCRDs(crds)
	findings := make([]Finding, len(t.Target))
	live := p.readSome(p.ctx, t.Target, func(m member) bool { return t.Earlier[m.Ref] != nil })
	if err := cmp.Or(parallel.Each(live, func(i int, f found) error {
		findings[i] = p.try(t, f)
		return nil
	})...); err != nil {
		return p.fail(err)
	}
	p.describe(t, p.sides().mask(findings), hooks)
	return cmp.Or(p.judge(findings, hooks), p.fail(cmp.Or(crdErr, p.remover().checkDropped(p.ctx, t))))
}

// previewCRDs says what becomes of the crds folder, and notes the kinds that it brings or changes.
func (p *previewer) previewCRDs(crds []member) error {
	var existing []member
	for _, f := range p.readEach(p.ctx, crds) {
		kind, _ := object.DefinedKind(f.Rendered)
		if p.changing[kind] = f.live == nil && !p.isUpgrade; !p.changing[kind] {
			existing = append(existing, f.member)
		}
	}
	stale, err := p.announceCRDs(existing, p.isUpgrade)
	for _, m := range existing {
		kind, _ := object.DefinedKind(m.Rendered)
		p.changing[kind] = p.Settings.UpgradeCRDs && (err != nil || slices.ContainsFunc(stale, func(f Finding) bool { return f.Ref == m.Ref }))
	}
	if !p.Settings.UpgradeCRDs {
		return nil // Helm needs no permission to read or write them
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
		finding.Plan = finding.Plan.Unconfirmed()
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

func (p *previewer) describe(t helmplan.Transition, findings []Finding, hooks []member) {
	existing := slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return f.Plan.Before == nil })
	foreign := slices.DeleteFunc(slices.Clone(existing), func(f Finding) bool {
		return t.IsCarriedOver(f.Ref, f.Live) || p.rules().Owns(f.Live) && !plan.HasResource(f.Live)
	})
	if len(foreign) > 0 {
		p.exact.Info(fmt.Sprintf("the release takes over existing objects (%d), and writes the chart's values to them", len(foreign)))
	}
	if p.isUpgrade {
		var dropped []string
		remover, objects := p.remover(), p.readEach(p.ctx, t.Dropped)
		remover.spareDropped(p.ctx, slices.DeleteFunc(slices.Clone(objects), func(f found) bool { return f.live == nil || !t.LetsGo(f.member, f.live) }))
		for _, f := range objects {
			if f.err != nil || f.live != nil && remover.goes(f) {
				secrets := p.sides().old
				if t.Base[f.Ref] == nil {
					secrets = p.sides().newest
				}
				dropped = append(dropped, nameIn(secrets(), f.Rendered))
			}
		}
		if lines := changeLines(findings, dropped); len(lines) > 0 {
			p.exact.Info(listed("the upgrade changes these objects:", lines, ""))
		} else {
			p.exact.Info("the upgrade changes no object")
		}
	} else if lines := changeLines(existing, nil); len(lines) > 0 {
		p.exact.Info(listed("the install changes these objects:", lines, ""))
	}
	p.reportOthers(findings)
	var running []string
	for _, m := range hooks {
		if m.Runs() {
			running = append(running, nameIn(p.sides().now, m.Rendered))
		}
	}
	if running != nil {
		p.exact.Info("these hooks run: " + strings.Join(running, ", "))
	}
}
