package cluster

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"tenon/internal/doc"
)

// directDecoding has the dynamic client parse an object once. Left alone, it parses one three times in order to find its
// type, which is much of Tenon's CPU time on large CRDs.
type directDecoding struct{ runtime.NegotiatedSerializer }

func (d directDecoding) DecoderToVersion(decoder runtime.Decoder, version runtime.GroupVersioner) runtime.Decoder {
	return directDecoder{d.NegotiatedSerializer.DecoderToVersion(decoder, version)}
}

// A directDecoder leaves lists, statuses and whatever is malformed to the usual one.
type directDecoder struct{ usual runtime.Decoder }

func (d directDecoder) Decode(data []byte, defaults *schema.GroupVersionKind, into runtime.Object) (runtime.Object, *schema.GroupVersionKind, error) {
	target, isObject := into.(*unstructured.Unstructured)
	if into == nil {
		target, isObject = &unstructured.Unstructured{}, true
	}
	var obj doc.Object
	if !isObject || utiljson.Unmarshal(data, &obj) != nil || doc.String(obj, "apiVersion") == "" || doc.String(obj, "kind") == "" || doc.String(obj, "metadata", "name") == "" {
		return d.usual.Decode(data, defaults, into)
	}
	target.Object = obj
	return target, new(target.GroupVersionKind()), nil
}
