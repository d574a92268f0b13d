package release

import (
	"context"
	"slices"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	"tenon/internal/helm/render"
	"tenon/internal/kube/manifest"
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

// Render returns the objects that Write would make, without hooks and the crds folder.
func (r Release) Render(ctx context.Context, c fetch.Chart, values doc.Object, last *Revision) ([]manifest.Document, error) {
	t, err := r.template(values, last)
	if err != nil {
		return nil, err
	}
	return r.render(ctx, c, t)
}

func (r Release) render(ctx context.Context, c fetch.Chart, t render.Template) ([]manifest.Document, error) {
	rendered, err := render.Render(ctx, c, t)
	if err != nil {
		err = render.MaskError(ctx, c, t, err)
		return nil, maskedError{r.Secrets.Redactor(render.SecretData(rendered.Objects))(err.Error()), err}
	}
	return manifest.Flatten(rendered.Objects)
}

// An UpgradePreview is what an upgrade would do.
type UpgradePreview struct {
	// Objects are those of Render.
	Objects []manifest.Document
	// Changes has a line for each object or field that would change, with secrets masked.
	Changes []string
}

// PreviewUpgrade warns of what Write would warn of. It may return a preview along with the error that would stop the upgrade.
func (r Release) PreviewUpgrade(ctx context.Context, c fetch.Chart, values doc.Object, last *Revision) (UpgradePreview, error) {
	t, err := r.template(values, last)
	if err != nil {
		return UpgradePreview{}, err
	}
	if err := r.refreshCRDs(ctx, c, render.ForHelm(t.Values, r.Settings.Integers), true); err != nil {
		return UpgradePreview{}, err
	}
	after, err := r.render(ctx, c, t)
	if err != nil {
		return UpgradePreview{}, err
	}
	preview := UpgradePreview{Objects: after}
	before, err := last.Objects()
	if err != nil {
		return preview, err
	}
	old, now := side{before, r.secretsOf(ctx, last, c, before)}, side{after, render.FindSecrets(ctx, c, t, after)}
	preview.Changes = changes(old, now, r.Secrets.Repeats)

	op, err := r.begin(ctx, nil, nil) // it builds no objects, so it has nothing to mask
	if err != nil {
		return preview, err
	}
	return preview, op.fail(op.checkDropped(after))
}
