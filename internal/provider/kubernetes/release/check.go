package release

import (
	"cmp"
	"context"
	"slices"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	helmrelease "tenon/internal/helm/release"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/chartinput"
	"tenon/internal/provider/kubernetes/resource"
	"tenon/internal/provider/wire"
)

// sourceKeys are the inputs that only say where the chart is.
var sourceKeys = []string{"chart", "dependencyUpdate", "devel", "keyring", "repositoryOpts", "verify", "version"}

// Check returns every scalar input, as the official provider does, with the values
// merged, the chart's version resolved and its checksum added.
func (r Release) Check(ctx context.Context, n resource.Naming) (wire.Document, []resource.BadInput, error) {
	if r.run.Skips(ctx, r.req) {
		return r.req.OldInputs, nil, nil
	}
	news := r.req.News.Object
	in, err := parseRelease(news)
	if err != nil {
		return r.req.News, nil, err
	}
	in.Checksum = "" // ignoreChanges may have put the old one there
	values, err := chartinput.MergedValues(r.req.News)
	if err != nil {
		return r.req.News, nil, err
	}
	if in.Name = cmp.Or(in.Name, doc.String(r.req.OldInputs.Object, "name")); in.Name == "" {
		if in.Name, err = r.nameFor(ctx, in, n); err != nil {
			return r.req.News, nil, err
		}
	}
	in.Namespace = cmp.Or(in.Namespace, r.run.Settings.Namespace, "default")
	if in.TimeoutSeconds == 0 && !in.SkipAwait {
		in.TimeoutSeconds = int(helmrelease.DefaultTimeout.Seconds())
	}
	if in.Verify {
		in.Keyring = cmp.Or(in.Keyring, fetch.DefaultKeyring())
	}
	if in.AllowNullValues {
		r.req.Log.Warn("allowNullValues has no effect: a null always deletes the chart's default")
	}

	r.noteAwaited(in, len(r.req.OldInputs.Object) == 0) // the engine gives no old inputs exactly when it is going to create

	var bad []resource.BadInput
	if err := helmrelease.ValidateName(in.Name); err != nil && !doc.IsUnknown(news["name"]) {
		bad = append(bad, resource.Bad(doc.Keys("name"), err.Error()))
	}
	inputs := doc.Overlay(doc.From(in), values.Object)
	for key := range inputs {
		if key != "values" && doc.HasUnknown(news[key]) {
			inputs[key] = news[key]
		}
	}
	for key, old := range r.req.OldInputs.Object { // each version of the official provider has its own flags, and would see a diff if one were missing
		if old == false && inputs[key] == nil {
			inputs[key] = false
		}
	}
	switch {
	case slices.ContainsFunc(sourceKeys, func(key string) bool { return doc.HasUnknown(news[key]) }):
		if inputs[state.ChecksumKey] = (doc.Unknown{}); in.Version == "" {
			inputs["version"] = doc.Unknown{}
		}
		if doc.HasUnknown(news["repositoryOpts"]) {
			inputs["repositoryOpts"] = news["repositoryOpts"]
		}
	case in.Chart == "":
		bad = append(bad, resource.Bad(doc.Keys("chart"), "is required"))
	default:
		chart, err := r.loadChart(ctx, in)
		if err != nil {
			bad = append(bad, resource.Bad(doc.Keys("chart"), err.Error()))
			break
		}
		inputs["version"], inputs[state.ChecksumKey] = chart.Version(), r.run.Charts.Check(chart)
		for _, crd := range chart.DefinedKinds() {
			r.run.NoteScope(crd)
		}
		if chart.Deprecated() {
			r.req.Log.Warn("the chart is deprecated")
		}
	}
	secrets := slices.Concat(r.req.News.Secrets, values.Secrets)
	if in.Repository.Password != "" {
		secrets = append(secrets, passwordPath)
	}
	return wire.Document{Object: inputs, Secrets: secrets}, bad, nil
}
