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
	missed := slices.Concat(r.missedValues(last), r.recordedSecrets(last))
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

// recordedSecrets returns the values that the revision itself calls secret, unless the program now gives that very value in plain text.
func (r Release) recordedSecrets(last *helmrelease.Revision) []doc.Path {
	stored, given := last.Values(), r.req.News.Sub(doc.Keys("values"))
	return slices.DeleteFunc(last.SecretValues(), func(p doc.Path) bool {
		return p.Get(stored) == nil || !given.HasSecret(p) && reflect.DeepEqual(p.Get(stored), p.Get(given.Object))
	})
}

// inValues returns the paths of some values as the marks of a release's inputs or outputs.
func inValues(paths []doc.Path) (marks []doc.Path) {
	for _, path := range paths {
		marks = append(marks, slices.Concat(doc.Keys("values"), path.UpToList()))
	}
	return marks
}

// hasPlainSecret reports whether the outputs have a value in plain text that the program calls secret, as after an import.
// The engine keeps the outputs of a resource that has no diff.
func (r Release) hasPlainSecret() bool {
	return slices.ContainsFunc(inValues(chartinput.SecretValues(r.req.News)), func(p doc.Path) bool {
		return p.Get(r.req.Outputs.Object) != nil && !r.req.Outputs.HasSecret(p)
	})
}

var passwordPath = doc.Keys("repositoryOpts", "password")

// protect marks what is secret in a release's outputs. The release can hold a value that
// the program has dropped, so what was secret once stays so, until the program gives that very value in plain text.
func (r Release) protect(outputs doc.Object, more ...doc.Path) wire.Document {
	secrets := []doc.Path{doc.Keys(state.InputsKey), passwordPath} // the official provider needs the first, secret or not
	earlier := slices.DeleteFunc(slices.Clone(r.req.Outputs.Secrets), func(path doc.Path) bool {
		given := path.Get(r.req.News.Object)
		return given != nil && !r.req.News.HasSecret(path) && reflect.DeepEqual(given, path.Get(outputs))
	})
	for _, path := range slices.Concat(r.req.News.Secrets, r.req.OldInputs.Secrets, earlier, more) {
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
