package state

import (
	"strconv"
	"strings"

	"tenon/internal/doc"
)

// The SDKs spell these keys of a CRD's schema with underscores.
var dashed, underscored = func() (map[string]string, map[string]string) {
	dashed, underscored := map[string]string{}, map[string]string{}
	for _, suffix := range []string{
		"embedded-resource", "int-or-string", "list-map-keys", "list-type", "map-type", "preserve-unknown-fields", "validations",
	} {
		key := "x-kubernetes-" + suffix
		sdk := strings.ReplaceAll(key, "-", "_")
		dashed[sdk], underscored[key] = key, sdk
	}
	return dashed, underscored
}()

// Pulumi's numbers are floats. An integer that no float can hold crosses the engine as text after this tag.
const integerTag = "!!int "

func fitsFloat(n int64) bool { return doc.Whole(float64(n)) == n }

// ToCluster returns a copy of obj with its keys and integers spelled as the cluster spells them.
func ToCluster(obj doc.Object) doc.Object {
	obj = doc.Map(doc.RenameKeys(obj, dashed))
	if !doc.Any(obj, func(v any) bool { return untag(v) != v }) {
		return obj
	}
	return doc.Rewrite(obj, untag)
}

func untag(v any) any {
	if digits, tagged := strings.CutPrefix(doc.String(v), integerTag); tagged {
		if n, err := strconv.ParseInt(digits, 10, 64); err == nil && !fitsFloat(n) {
			return n
		}
	}
	return v
}

// Exact returns a copy of a resource's inputs that the engine cannot round.
func Exact(obj doc.Object) doc.Object {
	return doc.Rewrite(obj, func(v any) any {
		if n, isInteger := v.(int64); isInteger && !fitsFloat(n) {
			return integerTag + strconv.FormatInt(n, 10)
		}
		return v
	})
}

func toSDK(obj doc.Object) doc.Object { return doc.Map(doc.RenameKeys(obj, underscored)) }
