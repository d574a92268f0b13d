package component

import (
	"context"
	"errors"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	"tenon/internal/helm/generated"
	"tenon/internal/helm/render"
	"tenon/internal/kube/manifest"
	"tenon/internal/provider/kubernetes/chartinput"
)

// A rendering is a v4 Chart's render, with what it takes to render it again with the same generated values.
type rendering struct {
	chart    fetch.Chart
	template render.Template
	rendered render.Rendered
	recorder *generated.Recorder
	// hidden holds the objects that the lookup function did not find.
	hidden []manifest.Document
	// generations is helper.Chart's Generations.
	generations doc.Object
	// fresh holds the kept values that this run has generated.
	fresh generated.Set
}

// render fills in the rendering.
func (c *construction) render(ctx context.Context, r *rendering) (err error) {
	switch {
	case c.run.Settings.Helm.KeepGenerated:
		return c.renderWithKeptValues(ctx, r)
	case c.runsHooks():
		r.recorder = generated.NewRecorder()
		r.rendered, err = render.With(ctx, r.chart, r.template, r.recorder.Answer, nil)
	default:
		r.rendered, err = render.Render(ctx, r.chart, r.template)
	}
	return r.mask(ctx, r.rendered, err)
}

// mask takes the secrets out of a render's error.
func (r *rendering) mask(ctx context.Context, rendered render.Rendered, err error) error {
	if err == nil {
		return nil
	}
	redact := chartinput.Redactor(render.SecretData(rendered.Objects)) // a post-renderer's complaint may quote them
	return errors.New(redact(render.MaskError(ctx, r.chart, r.template, err).Error()))
}
