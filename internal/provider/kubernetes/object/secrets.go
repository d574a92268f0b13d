package object

import (
	"slices"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/doc"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/state"
	"tenon/internal/provider/wire"
)

// inputSecrets returns the secret paths of checked inputs. Checking respells some
// keys, so a path stops short of them.
func inputSecrets(news wire.Document) []doc.Path {
	paths := object.SecretPaths(news.Object)
	for _, path := range news.Secrets {
		if i := slices.IndexFunc(path, func(step doc.Step) bool {
			return strings.HasPrefix(strings.ReplaceAll(step.Key, "_", "-"), "x-kubernetes-")
		}); i > 0 {
			path = path[:i]
		}
		paths = append(paths, path)
	}
	return paths
}

// protect marks what is secret in a resource's new outputs, besides the positions that are known to be.
func (o *Object) protect(outputs doc.Object, known []doc.Path) wire.Document {
	declared := wire.Document{Secrets: object.SecretPaths(outputs)}
	for _, path := range inputSecrets(o.req.News) {
		// The live list may have other items, or another order.
		declared.Secrets = append(declared.Secrets, path.UpToList())
	}
	paths := slices.Concat(known, declared.Secrets, declared.SecretsAt(doc.Keys(state.InputsKey)))

	if targets, found := o.run.Record.Secrets.Get(object.RefOf(o.req.News.Object)); found && o.isPatch() { // its outputs are the whole object
		for _, path := range targets {
			paths = append(paths, path.UpToList())
		}
	}

	// A secret's value can outlast its place in the program, if the field is ignored or stays, or if the write has failed.
	hasFailed, earlier := doc.Bool(outputs, state.TenonKey, "unready"), wire.NewRedactor(o.req.OldInputs)
	for _, path := range o.req.Outputs.Secrets {
		path = path.UpToList()
		input := path
		if path.HasPrefix(doc.Keys(state.InputsKey)) {
			input = path[1:]
		}
		if len(input) == 0 || input.Get(o.req.News.Object) == nil || len(o.req.IgnoreChanges) > 0 || hasFailed || earlier.Finds(path.Get(outputs)) {
			paths = append(paths, path)
		}
	}
	if len(paths) == 0 {
		return wire.Document{Object: outputs}
	}

	// These hold copies of other fields.
	paths = append(slices.Concat(paths, state.Copies()), doc.Keys("metadata", "annotations", object.LastAppliedAnnotation))
	if hasSecretKeys(o.req.News) {
		paths = append(paths, doc.Keys("metadata", "managedFields"))
	}
	for _, path := range []doc.Path{doc.Keys("status"), doc.Keys("metadata", "managedFields")} {
		if object.RefOf(outputs).GroupKind != kinds.Secret && o.req.Redactor.Finds(path.Get(outputs)) {
			paths = append(paths, path)
		}
	}
	return wire.Document{Object: outputs, Secrets: paths}
}

// hasSecretKeys reports whether the inputs have a map or a list that is secret as a whole, so that its keys may be.
// The keys of a Secret's data are not.
func hasSecretKeys(inputs wire.Document) bool {
	return slices.ContainsFunc(inputs.Secrets, func(path doc.Path) bool { return mayHideKeys(inputs, path) })
}

func mayHideKeys(inputs wire.Document, path doc.Path) bool {
	v := path.Get(inputs.Object)
	return (doc.Map(v) != nil || doc.List(v) != nil) && !slices.ContainsFunc(object.SecretPaths(inputs.Object), path.HasPrefix)
}

// hideSecretKeys shows a change inside a map that is secret as a whole as a change of the map, since the engine prints a diff's paths.
func (o *Object) hideSecretKeys(e wire.DiffEntry) wire.DiffEntry {
	for _, inputs := range []wire.Document{o.req.News, o.req.OldInputs} {
		for _, path := range inputs.Secrets {
			if len(path) > 0 && len(path) < len(e.At) && e.At.HasPrefix(path) && mayHideKeys(inputs, path) {
				e.At, e.Kind = path, pulumirpc.PropertyDiff_UPDATE
			}
		}
	}
	return e
}
