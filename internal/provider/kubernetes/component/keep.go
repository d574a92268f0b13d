package component

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"tenon/internal/doc"
	"tenon/internal/helm/generated"
	"tenon/internal/helm/render"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
	"tenon/internal/provider/kubernetes/helper"
)

// renderWithKeptValues registers the children that keep the chart's generated values, and renders it with those.
func (c *construction) renderWithKeptValues(ctx context.Context, r *rendering) (err error) {
	kept := generated.Set{}
	r.fresh, r.generations = generated.Set{}, doc.Object{}
	for _, role := range []string{helper.Values, helper.Certificates} { // a certificate may be made from a generated key
		functions := render.ValueFunctions
		if role == helper.Certificates {
			functions = render.CertificateFunctions
		}
		if !render.HasAnyWord(r.chart, r.template, functions...) {
			continue
		}
		if err := c.loadHistory(ctx); err != nil {
			return err
		}
		keeping := helper.Keeping{Run: c.run, Component: c.component, History: c.history, Preview: c.preview,
			Digest: digestOf(r.chart.Checksum(), r.template.Values), Update: c.updater(ctx, r, functions, kept)}
		child, err := keeping.Register(ctx, role)
		if err != nil {
			return err
		}
		c.keepers[c.name+":"+role] = child.Registered
		maps.Copy(kept, child.Values)
		maps.Copy(r.fresh, child.Fresh)
		if child.ID != "" {
			r.generations[role] = child.ID
		} else if c.preview {
			r.generations[role] = doc.Unknown{}
		}
	}
	r.recorder = generated.NewRecorder(kept)
	if r.rendered, err = render.With(ctx, r.chart, r.template, r.recorder.Answer, nil); err != nil {
		return r.mask(ctx, r.rendered, err)
	}
	if r.recorder.Generated {
		c.log.Warn("some of the chart's generated values are new and are not kept, as happens if --target leaves out the children that keep them")
	}
	r.steadyChecksums(ctx, kept)
	kept.Hold(manifest.Objects(r.rendered.All()))
	return nil
}

// updater returns a helper.Keeping's Update for some functions.
func (c *construction) updater(ctx context.Context, r *rendering, functions []string, others generated.Set) func(generated.Set, bool, bool) (_, _ generated.Set, _ error) {
	return func(old generated.Set, renew, changed bool) (kept, fresh generated.Set, err error) {
		keeper := generated.Keeper{Functions: functions, Others: others, Now: time.Now(), Changed: changed}
		var last render.Rendered
		var renderErr error
		t := r.template
		t.CRDs = t.CRDs && t.PostRenderer.Command != "" // the crds folders are large, and are no templates
		keeper.Render = func(source render.Source) ([]doc.Object, error) {
			last, renderErr = render.With(ctx, r.chart, t, source, nil)
			return manifest.Objects(last.All()), renderErr
		}
		if !renew {
			keeper.Find = func(obj doc.Object) (doc.Object, error) { return c.findLive(ctx, obj) }
		}
		if kept, fresh, err = keeper.Update(old); renderErr != nil {
			err = errors.New(c.redactor.Redact(r.mask(ctx, last, renderErr).Error()))
		}
		return kept, fresh, err
	}
}

// findLive returns the live object that a rendered one stands for, or nil.
func (c *construction) findLive(ctx context.Context, obj doc.Object) (doc.Object, error) {
	ref := object.RefOf(obj)
	if c.run.Cluster == nil || c.run.Settings.RenderTo != "" || ref.Name == "" {
		return nil, nil
	}
	if ref.Namespace == "" {
		ref.Namespace = c.namespace()
	}
	live, err := c.run.Job(c.log).Find(ctx, object.GVK(obj), ref)
	switch fault := cluster.FaultOf(err); {
	case err == nil:
	case c.preview && (fault.Offline() || fault.Forbidden()):
		c.log.Warn(fmt.Sprintf("%s could not be read, so this preview may show new values where `pulumi up` keeps its own: %v", ref, err))
	default:
		return nil, fmt.Errorf("reading %s for the generated values that it has: %w", ref, err)
	}
	return live, nil
}

// steadyChecksums is for a chart that generates a value at first, and later reads it back with lookup. A checksum annotation often
// differs between the two ways, which would roll the pods in the second run. If nothing else differs, the first way is kept.
func (r *rendering) steadyChecksums(ctx context.Context, kept generated.Set) {
	unused := maps.Clone(kept)
	maps.DeleteFunc(unused, func(id render.CallID, _ generated.Value) bool { return r.recorder.Used[id].Function != "" })
	hidden := slices.DeleteFunc(r.rendered.All(), func(d manifest.Document) bool { return !unused.IsIn(d.Object) })
	if len(hidden) == 0 || r.template.Lookup == nil {
		return
	}
	recorder := generated.NewRecorder(kept)
	first, err := render.With(ctx, r.chart, r.template, recorder.Answer, hidden)
	if err == nil && !recorder.Generated && differsOnlyInAnnotations(first, r.rendered, hidden) {
		r.rendered, r.recorder, r.hidden = first, recorder, hidden
	}
}

// differsOnlyInAnnotations reports whether two renders are the same but for the values of annotations, and those not on the given objects.
func differsOnlyInAnnotations(a, b render.Rendered, same []manifest.Document) bool {
	return slices.EqualFunc(a.All(), b.All(), func(one, other manifest.Document) bool {
		strict := slices.ContainsFunc(same, func(d manifest.Document) bool { return object.RefOf(d.Object) == object.RefOf(one.Object) })
		return !slices.ContainsFunc(doc.Compare(one.Object, other.Object), func(d doc.Difference) bool {
			return strict || d.Added || d.Removed || len(d.At) < 2 || d.At[len(d.At)-2].Key != "annotations"
		})
	})
}

// markGenerated makes secret all that depends on a generated value. In a preview, what depends on a new one is unknown.
func (c *construction) markGenerated(ctx context.Context, r *rendering) {
	if len(r.recorder.Used) == 0 {
		return
	}
	renderWithout := func(left generated.Set) []manifest.Document {
		known := maps.Clone(r.recorder.Used)
		maps.DeleteFunc(known, func(id render.CallID, _ generated.Value) bool { return left[id].Function != "" })
		rendered, err := render.With(ctx, r.chart, r.template, known.OrStandIns, r.hidden)
		if err != nil { // the chart insists on real values; if it fails again, everything counts as different
			rendered, _ = render.With(ctx, r.chart, r.template, generated.NewRecorder(known).Answer, r.hidden)
		}
		return rendered.All()
	}
	c.templated = c.templated.With(renderWithout(r.recorder.Used.Confidential(manifest.Objects(r.rendered.All()))))
	if c.preview && len(r.fresh) > 0 {
		c.unsettled = c.unsettled.With(renderWithout(r.fresh))
	}
}
