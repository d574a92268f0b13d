package render

import (
	"encoding/base64"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"tenon/internal/doc"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
)

// A change turns a secret scalar into another. It is not random, so that a chart's
// secret paths are the same on every run.
type change func(any) any

// withSecretsChanged returns the template for a trial. own holds the objects that the chart really renders.
func (t Template) withSecretsChanged(change change, public vocabulary, own objectSet) Template {
	t.Values = doc.Map(editAt(t.Values, t.SecretValues, func(v any) any { return changeAll(v, change, public) }))
	t.disguise = func(_ object.Ref, found doc.Object) doc.Object { return disguise(found, change, own) }
	return t
}

// editAt returns a copy of v in which the value at each path is what edit makes of it.
func editAt(v any, paths []doc.Path, edit func(any) any) any {
	if len(paths) == 0 {
		return v
	} else if slices.ContainsFunc(paths, func(p doc.Path) bool { return len(p) == 0 }) {
		return edit(v)
	}
	inside := map[doc.Step][]doc.Path{}
	for _, path := range paths {
		inside[path[0]] = append(inside[path[0]], path[1:])
	}
	switch v := v.(type) {
	case doc.Object:
		edited := make(doc.Object, len(v))
		for key, child := range v {
			edited[key] = editAt(child, inside[doc.Step{Key: key}], edit)
		}
		return edited
	case []any:
		edited := make([]any, len(v))
		for i, item := range v {
			edited[i] = editAt(item, inside[doc.Step{Index: i, IsIndex: true}], edit)
		}
		return edited
	}
	return v
}

// changeAll changes each scalar in a secret value. A secret map's keys are secret too, so
// it also changes those, except for the public ones, which the chart may look for.
func changeAll(v any, change change, public vocabulary) any {
	switch v := v.(type) {
	case doc.Object:
		changed := make(doc.Object, len(v))
		for key, child := range v {
			if !public.covers(key) {
				key = doc.String(change(key))
			}
			changed[key] = changeAll(child, change, public)
		}
		return changed
	case []any:
		changed := make([]any, len(v))
		for i, item := range v {
			changed[i] = changeAll(item, change, public)
		}
		return changed
	}
	return change(v)
}

// disguise returns what a lookup finds in a trial. A chart often reads back what it wrote on an earlier
// run, and that would be the same in the trial although it came from a secret. So a Secret's
// data is changed, and the chart's other objects are not found.
func disguise(found doc.Object, change change, own objectSet) doc.Object {
	switch ref := object.RefOf(found); {
	case found["items"] != nil && ref.Name == "":
		items := []any{}
		for _, item := range doc.List(found, "items") {
			if kept := disguise(doc.Map(item), change, own); len(kept) > 0 {
				items = append(items, kept)
			}
		}
		found["items"] = items
	case ref.GroupKind == kinds.Secret:
		for key, v := range doc.Map(found, "data") {
			data, _ := base64.StdEncoding.DecodeString(doc.String(v))
			doc.Set(found, base64.StdEncoding.EncodeToString([]byte(doc.String(change(string(data))))), "data", key)
		}
	case own.has(found):
		return doc.Object{}
	}
	return found
}

// sameShape changes every letter and digit, and keeps the length and the punctuation. A URL stays a URL,
// and hex and base64 stay valid, so most charts accept the result.
func sameShape(v any) any {
	switch v := v.(type) {
	case bool:
		return !v
	case int64, float64:
		digits := strings.Map(nextOfItsKind, textsIn(v, false)[0])
		if whole := strings.TrimPrefix(digits, "-"); whole[0] == '0' { // it was a 9, and a leading 0 would shorten the number
			digits = strings.Replace(digits, "0", "1", 1)
		}
		n, _ := strconv.ParseFloat(digits, 64)
		return doc.Whole(n)
	case string:
		if decoded, err := base64.StdEncoding.DecodeString(v); err == nil && len(decoded) >= shortestEncoded && isPrintable(decoded) {
			return base64.StdEncoding.EncodeToString([]byte(doc.String(sameShape(string(decoded)))))
		} else if changed := strings.Map(nextOfItsKind, v); changed != v {
			return changed
		}
		return strings.Repeat("x", len(v)) // it is all punctuation, or empty
	}
	return v
}

// shortestEncoded is the length below which an ordinary word could pass for base64 by chance.
const shortestEncoded = 4

func isPrintable(data []byte) bool {
	return utf8.Valid(data) && !strings.ContainsFunc(string(data), func(r rune) bool { return !unicode.IsPrint(r) && !unicode.IsSpace(r) })
}

func nextOfItsKind(r rune) rune {
	for _, span := range []struct{ first, last rune }{{'0', '9'}, {'a', 'f'}, {'g', 'z'}, {'A', 'F'}, {'G', 'Z'}} {
		if span.first <= r && r <= span.last {
			return span.first + (r-span.first+1)%(span.last-span.first+1)
		}
	}
	if r > unicode.MaxASCII {
		return r ^ 1
	}
	return r
}

// otherShape changes what sameShape keeps: it makes a value longer, and replaces its punctuation.
// An empty string stays empty, since charts take it to mean "not set".
func otherShape(v any) any {
	switch v := v.(type) {
	case int64:
		return doc.Whole(float64(v)*10 + 7)
	case float64:
		return v*10 + 7
	case string:
		if v == "" {
			return v
		}
		return "kqkq" + strings.Map(func(r rune) rune {
			if r != '\n' && separatesWords(r) {
				return 'q'
			}
			return nextOfItsKind(nextOfItsKind(r))
		}, v)
	}
	return v
}
