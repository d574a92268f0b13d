package component

import (
	"context"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	"tenon/internal/helm/generated"
	"tenon/internal/helm/render"
	"tenon/internal/kube/manifest"
)

// A rendering is a v4 Chart's render, with what it takes to render it again with the same generated values.
type rendering struct {
	chart    fetch.Chart
	template render.Template
	rendered render.Rendered
	tape     *generated.Tape
	// hidden holds the objects that the lookup function did not find.
	hidden []manifest.Document
	// secrets are the texts of the secret values.
	secrets []string
	// generations is helper.Chart's Generations, and renewed says that this run has added to the kept values.
	generations doc.Object
	renewed     bool
}

// render fills in the rendering.
func (c *construction) render(ctx context.Context, r *rendering) (err error) {
	if !c.runsHooks() {
		r.rendered, err = render.Render(ctx, r.chart, r.template)
		return err
	}
	r.tape = generated.NewTape()
	r.rendered, err = render.With(ctx, r.chart, r.template, r.tape.Answer, nil)
	return err
}
