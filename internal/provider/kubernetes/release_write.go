package kubernetes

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
	"tenon/internal/provider/wire"
)

func (r release) create(ctx context.Context) (outcome, error) {
	return r.write(ctx, state.Release{}, true)
}

func (r release) update(ctx context.Context) (outcome, error) {
	stored, err := state.DecodeRelease(r.outputs.Object)
	if err != nil {
		return outcome{}, err
	}
	return r.write(ctx, stored, false)
}

// write installs or upgrades, whichever the cluster calls for.
func (r release) write(ctx context.Context, stored state.Release, creating bool) (outcome, error) {
	if doc.HasUnknown(r.news.Object) {
		return r.guess(), nil
	}
	in, err := parseRelease(r.news.Object)
	if err != nil {
		return outcome{}, err
	}
	if r.ignores(doc.Keys("version")) {
		in.Version = cmp.Or(stored.Version, in.Version)
	}
	chart, err := r.loadChart(ctx, in)
	if err != nil {
		return outcome{}, err
	}
	defer func(crds []doc.Object) {
		for _, crd := range crds {
			r.noteWrite(crd)
		}
	}(chart.DefinedKinds())

	h, last, err := r.find(ctx, in, stored)
	if err == nil && creating && last.Exists() {
		err = r.mayAdopt(ctx, h, last)
	}
	values := doc.Map(r.news.Object, "values")
	if r.preview {
		if err == nil {
			err = r.showChanges(ctx, h, chart, values, last)
		}
		if err != nil {
			r.log.Warn("this change could not be confirmed; as things stand, `pulumi up` would say: " + err.Error())
		}
		return r.guess(), nil
	} else if err != nil {
		return outcome{}, err
	}

	err = h.Write(ctx, chart, values, last, creating)
	written, readErr := h.Last(context.WithoutCancel(ctx)) // a release that was cancelled must still reach the state
	if !written.Exists() || err != nil && last != nil && written.Number() == last.Number() {
		return outcome{}, cmp.Or(err, readErr, errors.New("it was uninstalled while it was being written"))
	}
	return r.outcomeOf(h, written, state.Release{Inputs: r.news.Object}), err
}

// mayAdopt says why a create must leave an existing release alone, if it must.
func (r release) mayAdopt(ctx context.Context, h helmrelease.Release, last *helmrelease.Revision) error {
	replacing := r.preview && has(&r.existing, r.urn)
	if replacing || r.settings.adopt || h.Options.TakeOwnership || last.IsFailureOf(h.Owner) || h.Options.Replace && last.Status() != helmrelease.Deployed {
		return nil
	}
	id, hint := h.Namespace+"/"+h.Name, ""
	if holder := r.predecessor(ctx, func(s wire.Stored) bool { return s.ID == id && s.URN.Type() == r.urn.Type() }); holder == r.urn {
		hint = sameClusterHint
	} else if holder != "" {
		hint = renameHint(aliasFor(holder, r.urn))
	}
	return fmt.Errorf("it already exists, and a create never takes over a release unasked. Nothing was changed.%s"+
		"\n  - to take it over, add the resource option import: %q, or set the provider's upsertExistingObjects", hint, id)
}

// guess is a preview's outcome.
func (r release) guess() outcome {
	outputs := state.Release{Inputs: r.news.Object}.Encode()
	outputs["values"], outputs["version"] = r.news.Object["values"], r.news.Object["version"]
	outputs["status"], outputs["resourceNames"] = doc.Unknown{}, doc.Unknown{}
	return outcome{outputs: r.protect(outputs)}
}

// showChanges renders the chart, and tells what an upgrade would do to the objects.
func (r release) showChanges(ctx context.Context, h helmrelease.Release, chart fetch.Chart, values doc.Object, last *helmrelease.Revision) error {
	rendered, err := h.Render(ctx, chart, values, last)
	for _, d := range rendered.Objects {
		r.noteScope(d.Object)
		r.noteWrite(d.Object)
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
	secrets := wire.NewRedactor(r.news, r.oldInputs, wire.Document{Object: r.outputs.Object, Secrets: r.outputs.Sub(doc.Keys("values")).SecretsAt(doc.Keys("values"))})
	if lines := helmrelease.Changes(before, after, secrets.Finds); lines != nil {
		r.log.Info("the upgrade changes these objects:\n  " + strings.Join(lines, "\n  "))
	} else {
		r.log.Info("the upgrade changes no object")
	}
	return nil
}
