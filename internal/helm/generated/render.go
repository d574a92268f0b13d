package generated

import (
	"context"
	"maps"
	"slices"
	"time"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	"tenon/internal/helm/render"
	"tenon/internal/kube/manifest"
)

// Render renders a chart that has changed, or whose values have. It keeps the old values and those that find shows, and
// returns all that are to be kept from now on. A chart that generates nothing is rendered once.
func Render(ctx context.Context, c fetch.Chart, t render.Template, old Set, find func(doc.Object) (doc.Object, error)) (rendered render.Rendered, kept Set, err error) {
	keeper := Keeper{Changed: true, Now: time.Now(), Find: find, Others: old}
	keeper.Render = func(source render.Source) (_ []doc.Object, err error) {
		rendered, err = render.With(ctx, c, t, source, nil)
		return manifest.Objects(rendered.All()), err
	}
	var called []string
	_, err = keeper.Render(func(call render.Call) (render.Result, error) {
		called = append(called, call.Function)
		return call.StandIn, nil
	})
	if called == nil {
		return rendered, old, err
	}
	kept = Set{}
	for _, keeper.Functions = range [][]string{render.ValueFunctions, render.CertificateFunctions} { // a certificate may be made from a generated key
		some := merged(old)
		maps.DeleteFunc(some, func(id render.CallID, _ Value) bool { return !keeper.answers(id.Function) })
		if slices.ContainsFunc(called, keeper.answers) {
			if some, _, err = keeper.Update(some); err != nil {
				return rendered, old, err
			}
		}
		maps.Copy(kept, some)
		keeper.Others = kept
	}
	recorder := NewRecorder(kept)
	_, err = keeper.Render(recorder.Answer)
	return rendered, merged(kept, recorder.Used), err
}
