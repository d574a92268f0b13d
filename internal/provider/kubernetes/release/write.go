package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	helmrelease "tenon/internal/helm/release"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/resource"
	"tenon/internal/provider/wire"
)

// Create implements resource.Resource.
func (r Release) Create(ctx context.Context) (resource.Outcome, error) {
	return r.write(ctx, state.Release{}, true)
}

// Update implements resource.Resource.
func (r Release) Update(ctx context.Context) (resource.Outcome, error) {
	stored, err := state.DecodeRelease(r.req.Outputs.Object)
	if err != nil {
		return resource.Outcome{}, err
	}
	return r.write(ctx, stored, false)
}

// write installs or upgrades, whichever the cluster calls for.
func (r Release) write(ctx context.Context, stored state.Release, creating bool) (resource.Outcome, error) {
	if doc.HasUnknown(r.req.News.Object) {
		return r.guess(), nil
	}
	in, err := parseRelease(r.req.News.Object)
	if err != nil {
		return resource.Outcome{}, err
	}
	if r.ignores(doc.Keys("version")) {
		in.Version = cmp.Or(stored.Version, in.Version)
	}
	chart, err := r.loadChart(ctx, in)
	if err != nil {
		return resource.Outcome{}, err
	}
	defer func(crds []doc.Object) {
		for _, crd := range crds {
			r.run.NoteWrite(crd)
		}
	}(chart.DefinedKinds())

	h, last, err := r.find(ctx, in, stored)
	if err == nil && creating && last.Exists() {
		err = r.mayAdopt(ctx, h, last)
	}
	values := doc.Map(r.req.News.Object, "values")
	if r.req.Preview {
		if err == nil {
			err = r.showChanges(ctx, h, chart, values, last)
		}
		if err != nil {
			r.req.Log.Warn("this change could not be confirmed; as things stand, `pulumi up` would say: " + err.Error())
		}
		return r.guess(), nil
	} else if err != nil {
		return resource.Outcome{}, err
	}

	err = h.Write(ctx, chart, values, last, creating)
	written, readErr := h.Last(context.WithoutCancel(ctx)) // a release that was cancelled must still reach the state
	if !written.Exists() || err != nil && last != nil && written.Number() == last.Number() {
		return resource.Outcome{}, cmp.Or(err, readErr, errors.New("it was uninstalled while it was being written"))
	}
	return r.outcomeOf(ctx, h, written, state.Release{Inputs: r.req.News.Object}), err
}

// mayAdopt says why a create must leave an existing release alone, if it must.
func (r Release) mayAdopt(ctx context.Context, h helmrelease.Release, last *helmrelease.Revision) error {
	replacing := r.req.Preview && r.run.Record.Diffed.Has(r.req.URN)
	if replacing || r.run.Settings.Adopt || h.Options.TakeOwnership || last.IsFailureOf(h.Owner) || h.Options.Replace && last.Status() != helmrelease.Deployed {
		return nil
	}
	id, hint := h.Namespace+"/"+h.Name, ""
	if holder := r.run.FindStored(ctx, r.req, func(s wire.Stored) bool { return s.ID == id && s.URN.Type() == r.req.URN.Type() }); holder == r.req.URN {
		hint = resource.SameClusterHint
	} else if holder != "" {
		hint = resource.RenameHint(resource.AliasFor(holder, r.req.URN))
	}
	return fmt.Errorf("it already exists, and a create never takes over a release unasked. Nothing was changed.%s"+
		"\n  - to take it over, add the resource option import: %q, or set the provider's upsertExistingObjects", hint, id)
}

// guess is a preview's outcome.
func (r Release) guess() resource.Outcome {
	outputs := state.Release{Inputs: r.req.News.Object}.Encode()
	outputs["values"], outputs["version"] = r.req.News.Object["values"], r.req.News.Object["version"]
	outputs["status"], outputs["resourceNames"] = doc.Unknown{}, doc.Unknown{}
	return resource.Outcome{Outputs: r.protect(outputs)}
}

// showChanges renders the chart, and tells what an upgrade would do to the objects.
func (r Release) showChanges(ctx context.Context, h helmrelease.Release, chart fetch.Chart, values doc.Object, last *helmrelease.Revision) error {
	rendered, err := h.Render(ctx, chart, values, last)
	for _, d := range rendered.Objects {
		r.run.NoteScope(d.Object)
		r.run.NoteWrite(d.Object)
	}
	if err != nil || !last.Exists() {
		return err
	}
	before, err := last.Objects()
	if err != nil {
		return err
	}
	after, err := manifest.Flatten(rendered.Objects)
	if err != nil {
		return err
	}
	// The outputs can hold a secret that the inputs no longer do.
	secrets := wire.NewRedactor(r.req.News, r.req.OldInputs, wire.Document{Object: r.req.Outputs.Object, Secrets: r.req.Outputs.Sub(doc.Keys("values")).SecretsAt(doc.Keys("values"))})
	if lines := helmrelease.Changes(before, after, secrets.Finds); lines != nil {
		r.req.Log.Info("the upgrade changes these objects:\n  " + strings.Join(lines, "\n  "))
	} else {
		r.req.Log.Info("the upgrade changes no object")
	}
	return nil
}
