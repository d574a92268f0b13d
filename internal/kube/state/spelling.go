package state

import (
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

// ToCluster returns a copy of obj with its keys spelled as the cluster spells them.
func ToCluster(obj doc.Object) doc.Object { return doc.Map(doc.RenameKeys(obj, dashed)) }

func toSDK(obj doc.Object) doc.Object { return doc.Map(doc.RenameKeys(obj, underscored)) }
