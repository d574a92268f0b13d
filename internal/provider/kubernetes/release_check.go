package kubernetes

import (
	"cmp"
	"context"
	"slices"

	pulumi "github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	helmrelease "tenon/internal/helm/release"
	"tenon/internal/kube/state"
	"tenon/internal/provider/wire"
)

// sourceKeys are the inputs that only say where the chart is.
var sourceKeys = []string{"chart", "dependencyUpdate", "devel", "keyring", "repositoryOpts", "verify", "version"}

// check returns every scalar input, as the official provider does, with the values
// merged, the chart's version resolved and its checksum added.
func (r release) check(ctx context.Context, n naming) (wire.Document, []fault, error) {
	if r.isSkipped(ctx) {
		return r.oldInputs, nil, nil
	}
	news := r.news.Object
	in, err := parseRelease(news)
	if err != nil {
		return r.news, nil, err
	}
	values, err := mergedValues(r.news)
	if err != nil {
		return r.news, nil, err
	}
	if in.Name = cmp.Or(in.Name, doc.String(r.oldInputs.Object, "name")); in.Name == "" {
		if in.Name, err = pulumi.NewUniqueName(n.seed, r.urn.Name()+"-", 0, 0, nil); err != nil {
			return r.news, nil, err
		}
	}
	in.Namespace = cmp.Or(in.Namespace, r.settings.namespace, "default")
	if in.TimeoutSeconds == 0 && !in.SkipAwait {
		in.TimeoutSeconds = int(helmrelease.DefaultTimeout.Seconds())
	}
	if in.Verify {
		in.Keyring = cmp.Or(in.Keyring, fetch.DefaultKeyring())
	}
	if in.AllowNullValues {
		r.log.Warn("allowNullValues has no effect: a null always deletes the chart's default")
	}

	var faults []fault
	if err := helmrelease.ValidateName(in.Name); err != nil && !doc.IsUnknown(news["name"]) {
		faults = append(faults, fault{doc.Keys("name"), err.Error()})
	}
	inputs := doc.Overlay(doc.From(in), values.Object)
	for key := range inputs {
		if key != "values" && doc.HasUnknown(news[key]) {
			inputs[key] = news[key]
		}
	}
	for key, old := range r.oldInputs.Object { // each version of the official provider has its own flags, and would miss one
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
		faults = append(faults, fault{doc.Keys("chart"), "is required"})
	default:
		chart, err := r.loadChart(ctx, in)
		if err != nil {
			faults = append(faults, fault{doc.Keys("chart"), err.Error()})
			break
		}
		inputs["version"], inputs[state.ChecksumKey] = chart.Version(), chart.Checksum()
		for _, crd := range chart.DefinedKinds() {
			r.noteScope(crd)
		}
		if chart.Deprecated() {
			r.log.Warn("the chart is deprecated")
		}
	}
	secrets := slices.Concat(r.news.Secrets, values.Secrets)
	if in.Repository.Password != "" {
		secrets = append(secrets, passwordPath)
	}
	return wire.Document{Object: inputs, Secrets: secrets}, faults, nil
}
