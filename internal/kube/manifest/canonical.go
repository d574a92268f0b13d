package manifest

import (
	"reflect"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/scheme"

	"tenon/internal/doc"
	"tenon/internal/kube/object"
)

// Canonical returns a built-in object as its Go type would write it, which is how the official provider
// renders files: 1024Mi becomes 1Gi, and a zero that means "not set" is dropped. Fields that the type lacks are kept.
func Canonical(obj doc.Object) doc.Object {
	typed, err := scheme.Scheme.New(object.GVK(obj))
	if err != nil || doc.HasUnknown(obj) || runtime.DefaultUnstructuredConverter.FromUnstructured(obj, typed) != nil {
		return obj
	}
	converted, err := runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
	if err != nil {
		return obj
	}
	return doc.Map(respell(obj, converted))
}

// MayHaveUnknownFields reports whether a built-in object has a field that its Go type lacks. A newer server may know it.
func MayHaveUnknownFields(obj doc.Object) bool {
	typed, err := scheme.Scheme.New(object.GVK(obj))
	return err == nil && !doc.HasUnknown(obj) &&
		runtime.IsStrictDecodingError(runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(obj, typed, true))
}

func respell(given, typed any) any {
	if typed == nil {
		return given
	}
	switch given := given.(type) {
	case doc.Object:
		out := doc.Object{}
		for key, child := range given {
			if other, kept := doc.Map(typed)[key]; kept || !isZero(child) {
				out[key] = respell(child, other)
			}
		}
		return out
	case []any:
		out := make([]any, len(given))
		for i, item := range given {
			if out[i] = item; i < len(doc.List(typed)) {
				out[i] = respell(item, doc.List(typed)[i])
			}
		}
		return out
	case nil:
		return nil
	}
	return typed
}

func isZero(v any) bool {
	value := reflect.ValueOf(v)
	return v == nil || value.IsZero() || (value.Kind() == reflect.Map || value.Kind() == reflect.Slice) && value.Len() == 0
}
