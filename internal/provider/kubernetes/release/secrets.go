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
	s.StoredValues = slices.DeleteFunc(slices.Concat(s.Values, chartinput.SecretValues(r.req.OldInputs), unexplained),
		func(p doc.Path) bool { return p.Get(stored) == nil })
	return s
}

var passwordPath = doc.Keys("repositoryOpts", "password")

// protect marks what is secret in a release's outputs. The release can hold a value that
// the program has dropped, so what was secret once stays so.
func (r Release) protect(outputs doc.Object) wire.Document {
	secrets := []doc.Path{doc.Keys(state.InputsKey), passwordPath} // the official provider needs the first, secret or not
	for _, path := range slices.Concat(r.req.News.Secrets, r.req.OldInputs.Secrets, r.req.Outputs.Secrets) {
		if !path.HasPrefix(secrets[0]) {
			secrets = append(secrets, path.UpToList())
		}
	}
	for _, path := range doc.Where(outputs["values"], r.req.Redactor.Finds) {
		secrets = append(secrets, slices.Concat(doc.Keys("values"), path))
	}
	return wire.Document{Object: outputs, Secrets: secrets}
}
