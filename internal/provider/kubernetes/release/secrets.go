package release

import (
	"reflect"
	"slices"

	"tenon/internal/doc"
	helmrelease "tenon/internal/helm/release"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/chartinput"
	"tenon/internal/provider/wire"
)

// secrets says what is secret in the program's values, and in those of the newest revision, which may be nil.
func (r Release) secrets(last *helmrelease.Revision) helmrelease.Secrets {
	at := doc.Keys("values")
	outputs := wire.Document{Object: r.req.Outputs.Object, Secrets: r.req.Outputs.Sub(at).SecretsAt(at)}
	s := helmrelease.Secrets{
		Values: chartinput.SecretValues(r.req.News), Redactor: chartinput.Redactor,
		Repeats: wire.NewRedactor(r.req.News, r.req.OldInputs, outputs).Finds, // the outputs can hold a secret that the inputs no longer do
	}
	s.Ever = len(s.Values)+len(chartinput.SecretValues(r.req.OldInputs))+len(chartinput.SecretValues(outputs)) > 0
	if last == nil {
		return s
	}
	stored := last.Values()
	// The outputs' marks are coarser than the inputs', so they count only where the revision differs from the old inputs.
	unexplained := slices.DeleteFunc(chartinput.SecretValues(outputs), func(p doc.Path) bool {
		return reflect.DeepEqual(p.Get(stored), p.Get(r.req.OldInputs.Object["values"]))
	})
	missed := r.missedValues(last)
	s.Ever = s.Ever || len(missed) > 0
	s.StoredValues = slices.DeleteFunc(slices.Concat(s.Values, chartinput.SecretValues(r.req.OldInputs), unexplained, missed),
		func(p doc.Path) bool { return p.Get(stored) == nil })
	return s
}

// missedValues returns the values that only an interrupted run of ours has known. Nothing says which were secret, so all count as such.
func (r Release) missedValues(last *helmrelease.Revision) (paths []doc.Path) {
	if !last.IsTenons() || int64(last.Number()) <= doc.Int(r.req.Outputs.Object, "status", "revision") || r.req.Outputs.Object == nil {
		return nil
	}
	for _, change := range doc.Compare(doc.Overlay(doc.Map(r.req.Outputs.Object, "values"), nil), last.Values()) {
		if !change.Removed && !reflect.DeepEqual(change.New, change.At.Get(r.req.News.Object["values"])) {
			paths = append(paths, change.At.UpToList())
		}
	}
	return paths
}

var passwordPath = doc.Keys("repositoryOpts", "password")

// protect marks what is secret in a release's outputs. The release can hold a value that
// the program has dropped, so what was secret once stays so, until the program gives that very value in plain text.
func (r Release) protect(outputs doc.Object) wire.Document {
	secrets := []doc.Path{doc.Keys(state.InputsKey), passwordPath} // the official provider needs the first, secret or not
	earlier := slices.DeleteFunc(slices.Clone(r.req.Outputs.Secrets), func(path doc.Path) bool {
		given := path.Get(r.req.News.Object)
		return given != nil && !r.req.News.HasSecret(path) && reflect.DeepEqual(given, path.Get(outputs))
	})
	for _, path := range slices.Concat(r.req.News.Secrets, r.req.OldInputs.Secrets, earlier) {
		if !path.HasPrefix(secrets[0]) {
			secrets = append(secrets, path.UpToList())
		}
	}
	for _, path := range doc.Where(outputs["values"], r.req.Redactor.Finds) {
		secrets = append(secrets, slices.Concat(doc.Keys("values"), path))
	}
	if slices.ContainsFunc(secrets, func(path doc.Path) bool { return path.HasPrefix(doc.Keys("values")) }) { // a name may be made of one
		secrets = append(secrets, doc.Keys(state.TenonKey, state.RestartKey))
	}
	return wire.Document{Object: outputs, Secrets: secrets}
}
