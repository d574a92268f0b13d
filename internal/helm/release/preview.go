package release

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	"tenon/internal/helm/render"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/parallel"
)

func (r Release) capabilities() (render.Capabilities, error) {
	capabilities, err := render.CapabilitiesOf(r.Cluster)
	capabilities.Only = true
	return capabilities, err
}

// template returns what the SDK would render a chart with, to install it or to upgrade from last.
func (r Release) template(values doc.Object, last *Revision) (render.Template, error) {
	capabilities, err := r.capabilities()
	t := render.Template{
		Name: r.Name, Namespace: r.Namespace, Values: values, Capabilities: capabilities, Lookup: r.Cluster,
		PostRenderer: render.PostRenderer{Command: r.Options.PostRender}, Integers: r.Settings.Integers, SecretValues: r.Secrets.Values,
	}
	if last.Exists() {
		if t.UpgradeTo = last.Number() + 1; r.Options.KeepsValues() {
			t.Values, t.SecretValues = doc.Overlay(last.Values(), values), slices.Concat(r.Secrets.Values, r.Secrets.StoredValues)
		}
		if r.resumesInstall(last) {
			t.UpgradeTo = 0
		}
	}
	return t, err
}

// Render returns the objects that Write would make, with hooks but without tests and the crds folder.
func (r Release) Render(ctx context.Context, c fetch.Chart, values doc.Object, last *Revision) ([]manifest.Document, error) {
	t, err := r.template(values, last)
	if err != nil {
		return nil, err
	}
	rendered, err := render.Render(ctx, c, t)
	if err != nil {
		return nil, r.maskRenderError(ctx, c, t, rendered, err)
	}
	return flatten(slices.Concat(rendered.Objects, slices.DeleteFunc(rendered.Hooks, func(d manifest.Document) bool { return render.IsTest(d.Object) })))
}

func (r Release) maskRenderError(ctx context.Context, c fetch.Chart, t render.Template, rendered render.Rendered, err error) error {
	err = render.MaskError(ctx, c, t, err)
	return maskedError{r.Secrets.Redactor(render.SecretData(rendered.Objects))(err.Error()), err}
}

// A SureFailure is an error of Preview that nothing else in the run can cure.
type SureFailure struct{ error }

// Preview says what Write would do to the live objects, and has the server check it. It returns the manifest's objects,
// even along with an error. remakes says that the release is uninstalled first.
func (r Release) Preview(ctx context.Context, c fetch.Chart, values doc.Object, last *Revision, remakes bool) ([]manifest.Document, error) {
	t, err := r.template(values, last)
	if err != nil {
		return nil, err
	}
	if last.Exists() && r.Options.KeepsValues() { // Helm then takes the old revision's complete values as the defaults
		if old, err := render.WithDefaults(fetch.Chart{Loaded: last.record.Chart}, last.record.Config); err == nil {
			c = c.Clone()
			c.Loaded.Values = old
		}
	}
	rendered, err := render.Render(ctx, c, t)
	if err != nil {
		masked := r.maskRenderError(ctx, c, t, rendered, err)
		if ctx.Err() != nil || render.MayRenderLater(ctx, c, t, err, r.IsDeclared) {
			return nil, masked
		}
		return nil, SureFailure{masked}
	}
	op, err := r.beginWrite(ctx, c, t, last)
	if err != nil {
		return nil, err
	}
	op.masker.see(manifest.Items(slices.Concat(rendered.Objects, rendered.Hooks)))
	objects, err := flatten(rendered.Objects)
	if err != nil {
		return nil, SureFailure{op.fail(err)}
	}
	p := previewer{operation: op, isUpgrade: t.UpgradeTo > 0, remakes: remakes, changing: map[schema.GroupKind]bool{}}
	return objects, p.preview(objects, p.hooksToRun(rendered.Hooks), r.crdsOf(c, render.ForHelm(t.Values, r.Settings.Integers)))
}

// A previewer is an operation that sends only dry runs.
type previewer struct {
	*operation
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
		events := strings.ToLower(object.Annotation(d.Object, render.HookAnnotation))
		if isOff || render.HasUnknownEvent(d.Object) || !strings.Contains(events, event) {
			return true
		}
		// A hook that runs a program first may delete an object, just because the server would refuse its update, or upgrade a CRD.
		kind := object.RefOf(d.Object).GroupKind
		p.remakes = p.remakes || strings.Contains(events, "pre"+event) && (kind == kinds.Job || kind == kinds.Pod)
		return false
	}))
	return p.place(objects)
}

func (p *previewer) preview(objects []manifest.Document, hooks, crds []member) error {
	p.replaces = p.isUpgrade && p.Options.ForceUpdate
	t, err := p.transition(p.ctx, p.base, objects)
	if err != nil {
		return p.fail(err)
	}
	crdErr := p.previewCRDs(crds)
	findings := make([]Finding, len(t.target))
	live := p.readSome(p.ctx, t.target, func(m member) bool { return t.earlier[m.ref] != nil })
	if err := cmp.Or(parallel.Each(live, func(i int, f found) error {
		findings[i] = p.try(t, f)
		return nil
	})...); err != nil {
		return p.fail(err)
	}
	p.describe(t, p.sides().mask(findings), hooks)
	return cmp.Or(p.judge(findings, hooks), p.fail(cmp.Or(crdErr, p.checkDropped(p.ctx, t))))
}

// previewCRDs says what becomes of the crds folder, and notes the kinds that it brings or changes.
func (p *previewer) previewCRDs(crds []member) error {
	var existing []member
	for _, f := range p.readEach(p.ctx, crds) {
		kind, _ := object.DefinedKind(f.rendered)
		if p.changing[kind] = f.live == nil && !p.isUpgrade; !p.changing[kind] {
			existing = append(existing, f.member)
		}
	}
	stale, err := p.announceCRDs(existing)
	for _, m := range existing {
		kind, _ := object.DefinedKind(m.rendered)
		p.changing[kind] = p.Settings.UpgradeCRDs && (err != nil || slices.ContainsFunc(stale, func(f Finding) bool { return f.Ref == m.ref }))
	}
	if !p.Settings.UpgradeCRDs {
		return nil // Helm needs no permission to read or write them
	}
	return err
}

// try is converge with a dry run. If the object cannot be read, it compares the two manifests.
func (p *previewer) try(t transition, f found) Finding {
	if f.err != nil {
		in := p.upgradeInput(t, f)
		in.Live = in.Earlier[0]
		assumed, _ := plan.Upgrade(in) // it fails only on managedFields
		return Finding{Ref: f.ref, Declared: in.Now, Live: in.Live, Plan: assumed, Err: f.err, member: f.member, was: t.base[f.ref]}
	}
	if p.changing[f.ref.GroupKind] { // the server has the old schema, and would drop a field that the new one adds
		finding := p.converge(cluster.WithWarnings(p.ctx, func(string) {}), t, f, dryRun)
		finding.Plan = finding.Plan.Unconfirmed()
		return finding
	}
	finding := p.converge(p.ctx, t, f, dryRun)
	if finding.Err == nil || finding.Live != nil || t.earlier[f.ref] != nil || f.ref.Name == "" {
		return finding
	}
	// A new object is not read first, and the server may refuse its create before it looks for a namesake.
	if f = p.readEach(p.ctx, []member{f.member})[0]; f.live == nil {
		return finding
	}
	return p.converge(p.ctx, t, f, dryRun)
}

func (p *previewer) describe(t transition, findings []Finding, hooks []member) {
	existing := slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return f.Plan.Before == nil })
	foreign := slices.DeleteFunc(slices.Clone(existing), func(f Finding) bool {
		return p.isCarriedOver(t, f.Ref, f.Live) || p.owns(f.Live) && !plan.HasResource(f.Live)
	})
	if len(foreign) > 0 {
		p.exact.Info(fmt.Sprintf("the release takes over existing objects (%d), and writes the chart's values to them", len(foreign)))
	}
	if p.isUpgrade {
		var dropped []string
		for _, f := range p.readEach(p.ctx, t.dropped) {
			if f.err != nil || f.live != nil && p.goes(f) {
				secrets := p.sides().old
				if t.base[f.ref] == nil {
					secrets = p.sides().newest()
				}
				dropped = append(dropped, nameIn(secrets, f.rendered))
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
		if kind := m.ref.GroupKind; kind == kinds.Job || kind == kinds.Pod {
			running = append(running, nameIn(p.sides().now, m.rendered))
		}
	}
	if running != nil {
		p.exact.Info("these hooks run: " + strings.Join(running, ", "))
	}
}
