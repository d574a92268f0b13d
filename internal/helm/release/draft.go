package release

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	commonutil "helm.sh/helm/v4/pkg/chart/common/util"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	"tenon/internal/helm/generated"
	helmplan "tenon/internal/helm/plan"
	"tenon/internal/helm/render"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
	"tenon/internal/memo"
)

// A draft is the revision that an install or an upgrade is going to store. A preview and a write start from the same one.
type draft struct {
	chart    fetch.Chart
	template render.Template
	rendered render.Rendered
	// objects is the manifest, and crds the crds folder.
	objects []manifest.Document
	crds    []member
	// kept holds the generated values to store with the revision.
	kept generated.Set
}

func (d *draft) isUpgrade() bool { return d.template.UpgradeTo > 0 }

// template returns what a chart is rendered with, to install it or to upgrade from last.
func (r Release) template(values doc.Object, last *Revision) (render.Template, error) {
	capabilities, err := render.CapabilitiesOf(r.Cluster)
	capabilities.Only = true
	t := render.Template{
		Name: r.Name, Namespace: r.Namespace, Values: render.ForHelm(values, r.Settings.Integers), Capabilities: capabilities, Lookup: r.Cluster,
		PostRenderer: render.PostRenderer{Command: r.Options.PostRender}, Integers: r.Settings.Integers, SecretValues: r.Secrets.Values,
	}
	if last.Exists() && r.Options.KeepsValues() {
		t.Values, t.SecretValues = commonutil.CoalesceTables(t.Values, doc.Clone(last.record.Config)), slices.Concat(r.Secrets.Values, r.Secrets.StoredValues)
	}
	if last.Exists() && !r.resumesInstall(last) {
		t.UpgradeTo = last.Number() + 1
	}
	return t, err
}

// resumesInstall reports whether last is an install that ended before its hooks had run. The chart is then installed again, over the objects that exist.
func (r Release) resumesInstall(last *Revision) bool {
	return last.Exists() && !r.Options.NoInstallHooks && last.owesInstallHooks()
}

// newDraft returns a draft that is not rendered yet.
func (r Release) newDraft(c fetch.Chart, values doc.Object, last *Revision) (*draft, error) {
	t, err := r.template(values, last)
	if last.Exists() && r.Options.KeepsValues() && last.chart().Loaded != nil { // Helm then takes the old revision's complete values as the defaults
		if old, err := render.WithDefaults(last.chart(), last.record.Config); err == nil {
			c = c.Clone()
			c.Loaded.Values = old
		}
	}
	d := &draft{chart: c, template: t, crds: r.crdsOf(c, t.Values)}
	if !d.isUpgrade() || r.Settings.UpgradeCRDs {
		for _, m := range d.crds {
			d.template.Coming = append(d.template.Coming, m.Rendered)
		}
	}
	return d, err
}

// render fills the draft in. A chart that generates nothing is rendered once. The error is not masked.
func (r Release) render(ctx context.Context, d *draft, last *Revision) (err error) {
	var called []string
	if r.Settings.KeepGenerated {
		d.kept = last.generated()
		d.template.Generate = func(call render.Call) (render.Result, error) {
			called = append(called, call.Function)
			return call.StandIn, nil
		}
	}
	if d.rendered, err = render.Render(ctx, d.chart, d.template); called == nil {
		d.kept = d.kept.WithoutUnusedCertificates(nil)
		return err
	}
	old := d.kept
	keeper := generated.Keeper{Others: old, Changed: true, Now: time.Now(), Find: r.finder(ctx, last)}
	keeper.Render = func(source render.Source) ([]doc.Object, error) {
		d.template.Generate = source
		d.rendered, err = render.Render(ctx, d.chart, d.template)
		return objectsIn(d.rendered.All()), err
	}
	d.kept = generated.Set{}
	for _, keeper.Functions = range [][]string{render.ValueFunctions, render.CertificateFunctions} { // a certificate may be made from a generated key
		kept := old.Of(keeper.Functions)
		if slices.ContainsFunc(called, func(name string) bool { return slices.Contains(keeper.Functions, name) }) {
			if kept, _, err = keeper.Update(kept); err != nil {
				return err
			}
		}
		maps.Copy(d.kept, kept)
		keeper.Others = d.kept
	}
	tape := generated.NewTape(d.kept)
	_, err = keeper.Render(tape.Answer)
	maps.Copy(d.kept, tape.Used)
	d.kept = d.kept.WithoutUnusedCertificates(tape.Used)
	return err
}

// finder returns a function that gives the live object for a rendered one. If that is gone or may not be read, it gives the one of the last revision.
func (r Release) finder(ctx context.Context, last *Revision) func(doc.Object) (doc.Object, error) {
	var known memo.Memo[object.Ref, doc.Object]
	return func(rendered doc.Object) (doc.Object, error) {
		m := r.rules().Place(rendered)
		return known.Get(m.Ref, func() (doc.Object, error) {
			f := r.readEach(ctx, []member{m})[0]
			if f.err != nil && !cluster.FaultOf(f.err).Forbidden() {
				return nil, fmt.Errorf("reading a %s for the generated values that it has: %w", m.Ref.Kind, f.err)
			}
			if f.live == nil && last.Exists() {
				for _, old := range r.place(slices.Concat(r.objectsOf(last), last.hooks())) {
					if old.Ref == m.Ref {
						f.live = doc.Clone(old.Rendered)
						object.FoldStringData(f.live)
					}
				}
			}
			return f.live, nil
		})
	}
}

func objectsIn(documents []manifest.Document) []doc.Object {
	objects := make([]doc.Object, len(documents))
	for i, d := range documents {
		objects[i] = d.Object
	}
	return objects
}

// maskRenderError masks an error that comes before any object exists to tell what it quotes.
func (r Release) maskRenderError(ctx context.Context, d *draft, err error) error {
	t := d.template
	t.Generate = nil
	err = render.MaskError(ctx, d.chart, t, err)
	return maskedError{r.Secrets.Redactor(render.SecretData(d.rendered.Objects))(err.Error()), err}
}

// check finds the faults of a rendered draft that need no cluster, and sets its objects.
func (r Release) check(d *draft) (err error) {
	if !r.Options.SkipCRDs {
		if _, err := d.chart.EnabledBy(d.template.Values).CRDs(); manifest.IsPastLimit(err) {
			return err
		}
	}
	if d.objects, err = flatten(d.rendered.Objects); err != nil {
		return err
	}
	for _, o := range d.objects {
		if err := helmplan.CheckMetadata(o.Object); err != nil {
			return fmt.Errorf("%s: %s: %w", o.Source, object.RefOf(o.Object), err)
		}
	}
	if _, _, isOnCluster := r.RecordOf(1); isOnCluster && !d.fitsRecord() {
		return errors.New("Helm's record of the release, which holds the chart and its manifest, would be larger than the 1 MiB that the cluster stores. " + //nolint:staticcheck // a name
			"Nothing was changed. Leave large files out with .helmignore, use a helm.sh/v4:Chart, or set helmReleaseSettings.driver to sql")
	}
	return nil
}

// Render returns the objects that an install would make, with hooks but without tests and the crds folder.
func (r Release) Render(ctx context.Context, c fetch.Chart, values doc.Object, last *Revision) ([]manifest.Document, error) {
	d, err := r.newDraft(c, values, last)
	if err != nil {
		return nil, err
	}
	if d.rendered, err = render.Render(ctx, d.chart, d.template); err != nil {
		return nil, r.maskRenderError(ctx, d, err)
	}
	return flatten(slices.Concat(d.rendered.Objects, slices.DeleteFunc(d.rendered.Hooks, func(d manifest.Document) bool { return render.IsTest(d.Object) })))
}
