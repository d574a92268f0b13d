package doc

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
)

// Rewrite returns a copy of obj in which each scalar is replaced by the result of calling edit on it.
func Rewrite(obj Object, edit func(any) any) Object {
	if obj == nil {
		return nil
	}
	return Map(rewrite(obj, edit))
}

func rewrite(v any, edit func(any) any) any {
	switch v := v.(type) {
	case Object:
		out := make(Object, len(v))
		for key, child := range v {
			out[key] = rewrite(child, edit)
		}
		return out
	case []any:
		out := make([]any, len(v))
		for i, item := range v {
			out[i] = rewrite(item, edit)
		}
		return out
	}
	return edit(v)
}

// Whole turns a float64 that is a whole number into an int64. It returns any other value unchanged.
func Whole(v any) any {
	if n, isFloat := v.(float64); isFloat && n == math.Trunc(n) && math.Abs(n) < 1<<63 {
		return int64(n)
	}
	return v
}

// Where returns the path of each scalar in v that passes the test.
func Where(v any, test func(any) bool) []Path { return where(nil, make(Path, 0, 32), v, test) }

// where appends to paths. It reuses the array behind at, so it clones a path that it keeps.
func where(paths []Path, at Path, v any, test func(any) bool) []Path {
	switch v := v.(type) {
	case Object:
		for key, child := range v {
			paths = where(paths, append(at, Step{Key: key}), child, test)
		}
	case []any:
		for i, item := range v {
			paths = where(paths, append(at, Step{Index: i, IsIndex: true}), item, test)
		}
	default:
		if test(v) {
			paths = append(paths, append(Path(nil), at...))
		}
	}
	return paths
}

// Into fills a struct from a document, by the struct's JSON tags. An unknown value is treated as a JSON null, so
// it sets nothing.
func Into(obj Object, target any) error {
	data, err := json.Marshal(Rewrite(obj, func(v any) any {
		if IsUnknown(v) {
			return nil
		}
		return v
	}))
	if err != nil {
		return err
	}
	err = json.Unmarshal(data, target)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s has the wrong type: it must be %s", wrong.Field, wrong.Type.Kind())
	}
	return err
}

// From is the reverse of Into, for a struct of strings, booleans and numbers.
func From(source any) Object {
	var obj Object
	data, _ := json.Marshal(source) // such a struct always encodes, and decodes again
	_ = json.Unmarshal(data, &obj)
	return Rewrite(obj, Whole)
}
