// Package doc reads and edits the user's own documents: trees of maps, lists, strings, booleans, int64 and
// float64. During a preview, some of their values may be Unknown.
package doc

import (
	"maps"
	"slices"
)

// Object is a document whose root is a map.
type Object = map[string]any

// Unknown stands for a value that a preview does not know yet.
type Unknown struct{}

// IsUnknown reports whether v itself is unknown.
func IsUnknown(v any) bool {
	_, unknown := v.(Unknown)
	return unknown
}

// HasUnknown reports whether v or anything inside it is unknown.
func HasUnknown(v any) bool { return Any(v, IsUnknown) }

// HasNull reports whether v or anything inside it is null.
func HasNull(v any) bool { return Any(v, func(v any) bool { return v == nil }) }

// Any reports whether test holds for some scalar in v.
func Any(v any, test func(any) bool) bool {
	switch v := v.(type) {
	case Object:
		for _, child := range v {
			if Any(child, test) {
				return true
			}
		}
		return false
	case []any:
		return slices.ContainsFunc(v, func(item any) bool { return Any(item, test) })
	}
	return test(v)
}

// Clone returns a copy that shares no map or list with v.
func Clone[T any](v T) T {
	copied, _ := RenameKeys(v, nil).(T)
	return copied
}

// RenameKeys returns a copy of v in which the listed map keys, at any depth, have their new names.
func RenameKeys(v any, names map[string]string) any {
	switch v := v.(type) {
	case Object:
		if v == nil {
			return v
		}
		out := make(Object, len(v))
		for key, child := range v {
			if renamed, ok := names[key]; ok {
				key = renamed
			}
			out[key] = RenameKeys(child, names)
		}
		return out
	case []any:
		out := make([]any, len(v))
		for i, item := range v {
			out[i] = RenameKeys(item, names)
		}
		return out
	}
	return v
}

// Overlay returns base with the entries of top laid over it. Where both have a map, the two are merged. Any
// other value in top replaces the one in base.
func Overlay(base, top Object) Object {
	out := make(Object, len(base))
	maps.Copy(out, base)
	for key, v := range top {
		under, underIsMap := out[key].(Object)
		if over, isMap := v.(Object); isMap && underIsMap {
			v = Overlay(under, over)
		}
		out[key] = v
	}
	return out
}

// At returns the value that the map keys lead to, starting from v. It returns nil if a key is missing, and
// Unknown if the keys lead into an unknown value.
func At(v any, keys ...string) any {
	for _, key := range keys {
		if IsUnknown(v) {
			break
		}
		m, _ := v.(Object)
		v = m[key]
	}
	return v
}

// String returns the string at keys, or "".
func String(v any, keys ...string) string { return typedAt[string](v, keys) }

// Int returns the integer at keys, or 0.
func Int(v any, keys ...string) int64 { return typedAt[int64](v, keys) }

// Bool returns the boolean at keys, or false.
func Bool(v any, keys ...string) bool { return typedAt[bool](v, keys) }

// Map returns the map at keys, or nil.
func Map(v any, keys ...string) Object { return typedAt[Object](v, keys) }

// List returns the list at keys, or nil.
func List(v any, keys ...string) []any { return typedAt[[]any](v, keys) }

func typedAt[T any](v any, keys []string) T {
	found, _ := At(v, keys...).(T)
	return found
}

// Set stores value at keys, and creates any missing maps above it. It does nothing if the keys lead into an
// unknown value.
func Set(obj Object, value any, keys ...string) {
	for _, key := range keys[:len(keys)-1] {
		if IsUnknown(obj[key]) {
			return
		}
		next := Map(obj, key)
		if next == nil {
			next = Object{}
			obj[key] = next
		}
		obj = next
	}
	obj[keys[len(keys)-1]] = value
}

// Delete removes the value at keys, and each map that this leaves empty.
func Delete(obj Object, keys ...string) {
	if len(keys) > 1 {
		child := Map(obj, keys[0])
		if len(child) == 0 {
			return
		}
		if Delete(child, keys[1:]...); len(child) > 0 {
			return
		}
	}
	delete(obj, keys[0])
}
