package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	helmrelease "tenon/internal/helm/release"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/resource"
	"tenon/internal/provider/kubernetes/settings"
)

// Create implements resource.Resource.
func (r Release) Create(ctx context.Context) (resource.Outcome, error) {
	ctx, explain := r.limit(ctx)
	out, err := r.write(ctx, state.Release{}, true)
	return out, explain(err)
}

// Update implements resource.Resource.
func (r Release) Update(ctx context.Context) (resource.Outcome, error) {
	stored, err := state.DecodeRelease(r.req.Outputs.Object)
	if err != nil {
		return resource.Outcome{}, err
	}
	ctx, explain := r.limit(ctx)
	out, err := r.write(ctx, stored, false)
	return out, explain(err)
}

// limit bounds an operation by its customTimeouts entry. Call explain with the operation's error once it has ended.
func (r Release) limit(ctx context.Context) (_ context.Context, explain func(error) error) {
	if r.req.Preview {
		return ctx, func(err error) error { return err }
	}
	ctx, cancel := cluster.WithTimeout(ctx, r.req.Timeout)
	return ctx, func(err error) error {
		defer cancel()
		if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
			return fmt.Errorf("it has taken longer than the %s that its customTimeouts option allows: %w", r.req.Timeout, err)
		}
		return err
	}
}

// write installs or upgrades, whichever the cluster calls for.
func (r Release) write(ctx context.Context, stored state.Release, creating bool) (out resource.Outcome, failure error) {
	in, err := parseRelease(r.req.News.Object)
	if err != nil {
		return resource.Outcome{}, err
	}
	// With --continue-on-error, a preview is all that a real run sends for a create whose dependency has failed.
	in.Namespace = cmp.Or(in.Namespace, r.run.Settings.Namespace, "default")
	if r.noteAwaited(in, creating && r.req.Preview); doc.HasUnknown(r.req.News.Object) {
		return r.guess(), nil
	}
	if r.ignores(doc.Keys("version")) && stored.Version != "" && stored.Version != in.Version {
		in.Version, in.Checksum = stored.Version, ""
	}
	h, last, err := r.find(ctx, in, stored)
	h.Creating = creating
	chart, loadErr := r.loadChart(ctx, in)
	values := doc.Map(r.req.News.Object, "values")
	defer func() {
		if failure == nil || r.req.Preview {
			return
		}
		if creating && out.ID == "" {
			r.run.Record.FailedCreates.Add(keyOf(h.Namespace, h.Name))
			if last.Exists() {
				r.run.FlagRelease(ctx, r.req, h.Namespace+"/"+h.Name)
			}
		}
		// The objects may be on their way from other resources, or from an auto-named release whose resource was renamed.
		r.noteFailure(ctx, h, chart, values)
	}()
	if loadErr != nil {
		return resource.Outcome{}, loadErr
	}
	defer func() {
		for _, crd := range chart.DefinedKinds() {
			r.run.NoteWrite(crd)
		}
	}()

	if err == nil && creating && last.Exists() {
		err = r.mayAdopt(h, last)
		r.reportExisting(h, last, err)
	}
	adopting := creating || last.Exists() && isNamesake(h, last, stored)
	if err == nil && adopting && !creating && !r.run.Settings.Adopt && !in.TakeOwnership {
		err = errors.New(namesakeReason + ". Nothing was changed." +
			"\n  - to leave that one alone, run `pulumi refresh` and give this release another name" +
			"\n  - to take it over, set the provider's upsertExistingObjects")
	}
	switch {
	case err == nil && !adopting && r.needsOnlyRepairs(ctx, in, stored, last):
		return r.repair(ctx, h, chart, last, stored)
	case r.req.Preview:
		if err == nil {
			err = r.preview(ctx, h, chart, last, creating)
		}
		if _, isSure := errors.AsType[helmrelease.SureFailure](err); isSure {
			return resource.Outcome{}, err
		} else if err != nil {
			r.warnUnconfirmed(err)
		}
		return r.guess(), nil
	case err != nil:
		return resource.Outcome{}, err
	}
	return r.apply(ctx, h, chart, last, stored, adopting)
}

func (r Release) warnUnconfirmed(err error) {
	r.req.Log.Warn("this change could not be confirmed; as things stand, `pulumi up` would say: " + err.Error())
}

// apply has Helm write the release. If that fails after a revision was stored, it returns the new state with the error.
func (r Release) apply(ctx context.Context, h helmrelease.Release, chart fetch.Chart, last *helmrelease.Revision, stored state.Release, adopting bool) (resource.Outcome, error) {
	if last.Exists() && last.IsWrittenBy(h.Owner) && last.Number() > stored.Status.Revision {
		r.run.NoteInterruption(r.req)
	}
	written, err := h.Write(ctx, chart, doc.Map(r.req.News.Object, "values"), last, adopting)
	newest, readErr := h.Last()
	if !newest.Exists() || err != nil && last != nil && newest.Number() == last.Number() {
		return resource.Outcome{}, cmp.Or(err, readErr, errors.New("it was uninstalled while it was being written"))
	}
	if h.Creating {
		r.run.WhenStored(r.req, func(ctx context.Context) error { return h.FinishCreate(ctx, newest.Number()) })
	}
	next := state.Release{Inputs: r.req.News.Object, CRDsCurrent: written.CRDsCurrent}
	if err != nil && newest.IsDeployed() { // atomic has rolled it back
		next.Inputs = withUnknownChart(next.Inputs)
		wasStored := !adopting && last.Exists() && last.IsDeployed() && last.Number() == stored.Status.Revision && stored.Inputs[state.ChecksumKey] != nil
		if wasStored && newest.Number() > last.Number()+1 { // it is back where the state had it
			next = state.Release{Inputs: stored.Inputs}
		}
	}
	out := r.outcomeOf(context.WithoutCancel(ctx), h, newest, next) // a cancelled release must still reach the state
	if written.SecretNames {
		out.Outputs.Secrets = append(out.Outputs.Secrets, doc.Keys("resourceNames"))
	}
	return out, err
}

// mayAdopt says why a create must leave an existing release alone, if it must.
func (r Release) mayAdopt(h helmrelease.Release, last *helmrelease.Revision) error {
	if r.resumes(h, last) {
		r.run.Record.Resumed.Add(instanceOf(h, last))
		return nil
	}
	replacing := r.req.Preview && r.run.Record.Diffed.Has(r.req.URN)
	if replacing || r.run.Settings.Adopt || h.Options.TakeOwnership || h.Options.Replace && last.Status() != helmrelease.Deployed {
		return nil
	}
	id := h.Namespace + "/" + h.Name
	hint := r.req.RenameHint("Release", id)
	if last.IsWrittenBy(h.Owner) {
		hint = resource.SameClusterHint
	}
	return fmt.Errorf("it already exists, and a create never takes over a release unasked. Nothing was changed.%s"+
		"\n  - to take it over, add the resource option import: %q, or set the provider's upsertExistingObjects", hint, id)
}

// guess returns the outputs for a preview, in which the status is not known yet.
func (r Release) guess() resource.Outcome {
	outputs := state.Release{Inputs: r.req.News.Object}.Encode()
	outputs["values"], outputs["version"] = r.req.News.Object["values"], r.req.News.Object["version"]
	outputs["status"], outputs["resourceNames"] = doc.Unknown{}, doc.Unknown{}
	return resource.Outcome{Outputs: r.protect(outputs)}
}

// preview tells what the write would do, and notes the CRDs that it brings for the resources that follow.
func (r Release) preview(ctx context.Context, h helmrelease.Release, chart fetch.Chart, last *helmrelease.Revision, creating bool) error {
	isReplaced := creating && r.run.Record.Diffed.Has(r.req.URN)
	objects, err := h.Preview(ctx, chart, doc.Map(r.req.News.Object, "values"), last, isReplaced)
	for _, d := range objects {
		r.run.NoteScope(d.Object)
		r.run.NoteWrite(d.Object)
	}
	if errors.Is(err, helmrelease.ErrUnaskedMove) {
		err = fmt.Errorf("%w. To take them over, run this and then the same command again:\n    %s", err, settings.Command(r.run.ProviderURN, "upsertExistingObjects", "true"))
	}
	return cmp.Or(r.checkNotDropped(h.Refs(objects)), err)
}

func (r Release) isComing(ref object.Ref) bool {
	return r.run.Record.Creations.Has(ref) || ref.Name == "" && r.run.Record.CRDWrites.Has(ref.GroupKind)
}
