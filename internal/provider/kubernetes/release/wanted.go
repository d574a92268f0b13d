package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	helmrelease "tenon/internal/helm/release"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/report"
	"tenon/internal/kube/state"
	"tenon/internal/parallel"
	"tenon/internal/provider/kubernetes/chartinput"
	"tenon/internal/provider/kubernetes/run"
)

// This file tells the rest of the run which objects a Release wants, so that nothing deletes them on their way to it.

// prepare returns what an install of a Release that has been checked would start from.
func (r Release) prepare(ctx context.Context, in releaseInputs) (helmrelease.Release, fetch.Chart, doc.Object, error) {
	h, _, findErr := r.find(ctx, in, state.Release{})
	chart, loadErr := r.loadChart(ctx, in)
	values, valuesErr := chartinput.MergedValues(r.req.News)
	h.Secrets.Values = chartinput.SecretValues(values) // they include those of the values files
	return h, chart, doc.Map(values.Object, "values"), cmp.Or(findErr, loadErr, valuesErr)
}

// awaitedObjects is wantedObjects for a Release that has been checked.
func (r Release) awaitedObjects(ctx context.Context, in releaseInputs) []object.Ref {
	h, chart, values, err := r.prepare(ctx, in)
	if err != nil {
		return []object.Ref{run.AnyObject}
	}
	return wantedObjects(ctx, h, chart, values)
}

// wantedObjects returns what an install would make, with the crds folder. A chart that does not render may want any object.
func wantedObjects(ctx context.Context, h helmrelease.Release, chart fetch.Chart, values doc.Object) []object.Ref {
	if h.Cluster == nil || chart.Loaded == nil {
		return []object.Ref{run.AnyObject}
	}
	objects, err := h.Render(ctx, chart, values, nil)
	refs := h.Refs(objects)
	for _, crd := range chart.DefinedKinds() {
		refs = append(refs, object.RefOf(crd))
	}
	if err != nil {
		refs = append(refs, run.AnyObject)
	}
	return refs
}

// noteFailure records the objects of a Release that could not be written.
func (r Release) noteFailure(ctx context.Context, h helmrelease.Release, chart fetch.Chart, values doc.Object) {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) { // the run goes on
		ctx = context.WithoutCancel(ctx)
	}
	parallel.Each(wantedObjects(ctx, h, chart, values), func(_ int, ref object.Ref) error {
		r.run.NoteFailedCreate(ctx, r.req, ref.WithVersion(""), ref)
		return nil
	})
}

// registrationTime is how long an upgrade gives the engine to show the resources that are updated beside it, before it deletes data.
const registrationTime = 2 * time.Second

// wanted returns those of the objects that an upgrade drops which another resource of the program declares.
func (r Release) wanted(ctx context.Context, dropped []object.Ref) (wanted []object.Ref) {
	holdsData := func(ref object.Ref) bool { return kinds.Of(ref.GroupKind).HoldsData }
	if slices.ContainsFunc(dropped, holdsData) {
		select {
		case <-ctx.Done():
		case <-time.After(registrationTime):
		}
	}
	var others []object.Ref
	for name, release := range r.run.Record.Releases.All {
		if name != r.req.URN {
			others = append(others, release.Objects(ctx)...)
		}
	}
	for _, ref := range dropped {
		if other, isDeclared := r.run.Record.Declared.Get(ref); isDeclared && other.URN != r.req.URN || slices.Contains(others, ref) {
			wanted = append(wanted, ref)
		} else if holdsData(ref) {
			r.run.Record.Dropped.Put(ref, r.req.URN)
		}
	}
	return wanted
}

// checkNotDropped fails the preview of a Release that wants data which another's upgrade deletes before this one begins.
func (r Release) checkNotDropped(objects []object.Ref) error {
	for _, ref := range objects {
		if other, isDropped := r.run.Record.Dropped.Get(ref); isDropped && other != r.req.URN {
			return helmrelease.SureFailure{Err: fmt.Errorf("the upgrade of the Release %q deletes a %s before this Release, which declares it, can take it over."+
				"\n  - to keep it, set takeOwnership here, and first give it the annotation helm.sh/resource-policy: keep, or drop this Release's dependency on that one"+
				"\n  - to have a new one, apply that upgrade by itself first", other.Name(), ref.Kind)}
		}
	}
	return nil
}

// takeBack gives an object the values of the release's manifest again. declared is what the resource that had adopted it wrote.
func (r Release) takeBack(ctx context.Context, in releaseInputs, declared doc.Object, log report.Reporter) error {
	h, last, err := r.find(ctx, in, state.Release{})
	if err != nil || !last.Exists() || last.Status() != helmrelease.Deployed { // the next update is an upgrade anyway
		return err
	}
	h.Report = log
	return h.TakeBack(ctx, last, func() fetch.Chart { chart, _ := r.loadChart(ctx, in); return chart }, declared)
}

// try returns the reason why a Release that has been checked could not be installed once its predecessor has gone, if that is sure.
func (r Release) try(ctx context.Context, in releaseInputs) error {
	h, chart, values, err := r.prepare(ctx, in)
	if err != nil || doc.HasUnknown(r.req.News.Object) {
		return err
	}
	h.Report, h.Forecast = silence{}, nil
	objects, err := h.Preview(ctx, chart, values, nil, true)
	if _, isSure := errors.AsType[helmrelease.SureFailure](err); isSure || objects == nil {
		return err
	}
	return nil
}

type silence struct{}

func (silence) Status(string) {}
func (silence) Info(string)   {}
func (silence) Warn(string)   {}

// checkSuccessor refuses the delete that begins a replacement, if the create that follows would fail.
func (r Release) checkSuccessor(ctx context.Context) error {
	if successor, _ := r.run.Record.Releases.Get(r.req.URN); successor.Awaited {
		if err := successor.Try(ctx); err != nil {
			return fmt.Errorf("its replacement would be refused, so it is left as it is: %w", err)
		}
	}
	return nil
}
