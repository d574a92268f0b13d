package object

import (
	"fmt"
	"slices"
	"strings"

	"tenon/internal/doc"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
)

// podSpecs are the places where the built-in kinds have a pod's spec.
var podSpecs = []doc.Path{doc.Keys("spec"), doc.Keys("spec", "template", "spec"), doc.Keys("spec", "jobTemplate", "spec", "template", "spec")}

// dropOverriddenVariables removes, with a warning, each environment variable that a chart's or a file's container
// sets again later. The last one wins in the container anyway, but server-side apply refuses a repeated name.
func (o *Object) dropOverriddenVariables(obj doc.Object) {
	if !underManifest.MatchString(string(o.req.URN.QualifiedType())) || !kinds.BuiltIn(object.RefOf(obj).Group) {
		return
	}
	for _, spec := range podSpecs {
		for _, list := range []string{"initContainers", "containers"} {
			for i, container := range doc.List(spec.Get(obj), list) {
				at, env := spec.Key(list).Index(i).Key("env"), doc.List(container, "env")
				for j := len(env) - 1; j >= 0; j-- {
					if isOverridden(env, j) {
						o.req.Log.Warn(fmt.Sprintf("%s is left out, because a later variable has the same name, %s", at.Index(j), doc.String(env[j], "name")))
						env = slices.Concat(env[:j], env[j+1:])
						doc.Map(container)["env"], o.req.News.Secrets = env, afterRemoval(o.req.News.Secrets, at, j)
					}
				}
			}
		}
	}
}

// isOverridden reports whether env[i] has no effect: its name is set again, and no value up to there refers to it as $(NAME).
func isOverridden(env []any, i int) bool {
	name := doc.String(env[i], "name")
	for _, later := range env[i+1:] {
		if name == "" || strings.Contains(doc.String(later, "value"), "$("+name+")") {
			return false
		} else if doc.String(later, "name") == name {
			return true
		}
	}
	return false
}

// afterRemoval returns the paths as they are once an item has been removed from a list.
func afterRemoval(paths []doc.Path, list doc.Path, removed int) []doc.Path {
	var moved []doc.Path
	for _, path := range paths {
		if path.HasPrefix(list.Index(removed)) {
			continue
		}
		if len(path) > len(list) && path.HasPrefix(list) && path[len(list)].Index > removed {
			path = slices.Clone(path)
			path[len(list)].Index--
		}
		moved = append(moved, path)
	}
	return moved
}
