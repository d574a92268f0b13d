package release

import (
	"fmt"
	"slices"

	"tenon/internal/doc"
	"tenon/internal/helm/render"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// A side is a release's objects before or after an upgrade, and what is secret in them.
type side struct {
	objects []manifest.Document
	secrets render.Secrets
}

const mask = "[secret]"

func (s side) name(obj doc.Object) string {
	if s.secrets.InName(obj) {
		return object.RefOf(obj).Kind + " " + mask
	}
	return object.RefOf(obj).String()
}

// changes returns a line for each object or field in which two sides differ. It shows no data of
// a Secret, nothing that depends on a secret value, and no value for which repeatsSecret is true.
func changes(before, after side, repeatsSecret func(any) bool) []string {
	olds := map[object.Ref]doc.Object{}
	for _, d := range before.objects {
		olds[object.RefOf(d.Object)] = d.Object
	}
	var lines []string
	for _, d := range after.objects {
		ref := object.RefOf(d.Object)
		old, existed := olds[ref]
		if delete(olds, ref); !existed {
			lines = append(lines, "+ "+after.name(d.Object))
			continue
		}
		wasSecret, isSecret, data := before.secrets.In(old), after.secrets.In(d.Object), object.SecretPaths(d.Object)
		var fields []string
		for _, change := range doc.Compare(old, d.Object) {
			show := func(v any, secretPaths ...[]doc.Path) string {
				if v != nil && (repeatsSecret(v) || overlaps(change.At, slices.Concat(secretPaths...))) {
					return mask
				}
				return plan.Quote(v)
			}
			field := fmt.Sprintf("%s: %s => %s", change.At, show(change.Old, data, isSecret, wasSecret), show(change.New, data, isSecret))
			// Inside a map that is secret as a whole, a key may be secret too.
			if at := around(change.At, isSecret); at != nil {
				field = fmt.Sprintf("%s: %s => %s", at, mask, mask)
			} else if at := around(change.At, wasSecret); at != nil && change.Removed {
				field = fmt.Sprintf("%s: a key is removed", at)
			}
			if !slices.Contains(fields, field) {
				fields = append(fields, field)
				lines = append(lines, "~ "+after.name(d.Object)+" "+field)
			}
		}
	}
	for _, d := range before.objects {
		if olds[object.RefOf(d.Object)] != nil {
			lines = append(lines, "- "+before.name(d.Object))
		}
	}
	return lines
}

func overlaps(at doc.Path, paths []doc.Path) bool {
	return slices.ContainsFunc(paths, func(p doc.Path) bool { return at.HasPrefix(p) || p.HasPrefix(at) })
}

// around returns the one of the paths that at lies strictly inside, or nil.
func around(at doc.Path, paths []doc.Path) doc.Path {
	for _, p := range paths {
		if len(p) < len(at) && at.HasPrefix(p) {
			return p
		}
	}
	return nil
}
