package object

import (
	"encoding/base64"

	"tenon/internal/doc"
	"tenon/internal/kube/kinds"
)

// LastAppliedAnnotation is client-side apply's copy of the whole object, secrets and all.
const LastAppliedAnnotation = "kubectl.kubernetes.io/last-applied-configuration"

// FoldStringData moves a Secret's stringData into its data, as the server would.
// Applied as stringData, a key would have no owner, and would outlive its removal.
func FoldStringData(obj doc.Object) {
	if RefOf(obj).GroupKind != kinds.Secret {
		return
	}
	if doc.IsUnknown(obj["stringData"]) {
		obj["data"] = doc.Unknown{}
	}
	for key, v := range doc.Map(obj, "stringData") {
		if text, isText := v.(string); isText {
			v = base64.StdEncoding.EncodeToString([]byte(text))
		}
		if v != nil {
			doc.Set(obj, v, "data", key)
		}
	}
	delete(obj, "stringData")
}

// SecretPaths lists what is secret in an object by its kind alone.
func SecretPaths(obj doc.Object) []doc.Path {
	if RefOf(obj).GroupKind != kinds.Secret {
		return nil
	}
	return []doc.Path{doc.Keys("data"), doc.Keys("stringData"), doc.Keys("metadata", "annotations", LastAppliedAnnotation)}
}
