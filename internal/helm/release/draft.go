package release

import (
	"context"
	"errors"
	"fmt"
	"slices"

	commonutil "helm.sh/helm/v4/pkg/chart/common/util"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	"tenon/internal/helm/generated"
	helmplan "tenon/internal/helm/plan"
	"tenon/internal/helm/render"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
)

// A draft is the revision that an install or an upgrade is going to store. A preview and a write start from the same one.
type draft struct {
	chart    fetch.Chart
	template render.Template
	rendered render.Rendered
	// objects is the manifest, and crds the crds folder.
	objects []manifest.Document
	crds    []member
	// crdPlan says what becomes of the crds folder.
	crdPlan crdPlan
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
		Memory:       &render.Memory{},
		PostRenderer: render.PostRenderer{Command: r.Options.PostRender}, Integers: r.Settings.Integers, SecretValues: r.Secrets.Values,
	}
	if last.Exists() && r.Options.KeepsValues() {
		good := last.lastGood()
		t.Values, t.SecretValues = commonutil.CoalesceTables(t.Values, doc.Clone(good.record.Config)), slices.Concat(r.Secrets.Values, r.Secrets.StoredValues)
		if good != last {
			t.SecretValues = append(t.SecretValues, good.SecretValues()...)
		}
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
	if last.Exists() && r.Options.KeepsValues() && last.lastGood().chart().Loaded != nil { // Helm then takes the old revision's complete values as the defaults
		if old, err := render.WithDefaults(last.lastGood().chart(), last.lastGood().record.Config); err == nil {
			c = c.Clone()
			c.Loaded.Values = old
		}
	}
	d := &draft{chart: c, template: t, crds: r.crdsOf(c, t.Values)}
	if !d.isUpgrade() || r.Settings.CRDs == CRDsAlways {
		for _, m := range d.crds {
			d.template.Coming = append(d.template.Coming, m.Rendered)
		}
	}
	return d, err
}

// planDraftsCRDs decides about the crds folder before the templates are rendered, since they see the kinds that it brings.
func (r Release) planDraftsCRDs(ctx context.Context, d *draft, last *Revision) error {
	if len(d.crds) == 0 {
		return nil
	}
	past, err := r.pastOf(last)
	isNewChart := false
	if d.isUpgrade() && past.base != nil {
		_, version, _ := past.base.Chart()
		isNewChart = version != d.chart.Version()
	}
	if d.crdPlan = r.begin(ctx, last, &masker{}).planCRDs(d.crds, d.isUpgrade(), isNewChart); d.crdPlan.isNewChart {
		for _, f := range d.crdPlan.written {
			d.template.Coming = append(d.template.Coming, f.Rendered)
		}
	}
	return err
}

// maskRenderError masks an error that comes before any object exists to tell what it quotes.
func (r Release) maskRenderError(ctx context.Context, d *draft, err error) error {
	err = render.MaskError(ctx, d.chart, d.template, err)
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
