package simulation

import (
	"encoding/base64"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"tenon/internal/doc"
)

// fields maps paths, such as spec.rules[name=a].value, to values in JSON. An absent field is "".
// A Secret's data is decoded. The provider's own code for paths and comparisons is not used, so
// that a fault there cannot hide itself.
type fields map[string]string

func (f fields) paths() []string { return slices.Sorted(maps.Keys(f)) }

func (f fields) String() string {
	var pairs []string
	for _, path := range f.paths() {
		pairs = append(pairs, path+"="+f[path])
	}
	return "{" + strings.Join(pairs, ", ") + "}"
}

// differences lists the paths at which the two disagree.
func differences(a, b fields) []string {
	both := fields{}
	maps.Copy(both, a)
	maps.Copy(both, b)
	return slices.DeleteFunc(both.paths(), func(path string) bool { return a[path] == b[path] })
}

// within reports whether a path is the outer one, or lies inside it.
func within(path, outer string) bool {
	return path == outer || strings.HasPrefix(path, outer+".") || strings.HasPrefix(path, outer+"[")
}

// unfinishedLabel is on an auto-named object until the provider marks it as stored.
const unfinishedLabel = "tenon/unfinished"

// flatten returns an object's content. It leaves out the status, the server's metadata, Helm's marks, and the
// label and annotations that instruct the provider or that it keeps for itself.
func flatten(obj doc.Object) fields {
	out := fields{}
	for key, v := range obj {
		if !slices.Contains([]string{"apiVersion", "kind", "metadata", "status"}, key) && !strings.HasPrefix(key, "__") {
			out.add(key, v)
		}
	}
	out.add("metadata.labels", doc.At(obj, "metadata", "labels"))
	delete(out, "metadata.labels.app.kubernetes.io/managed-by")
	delete(out, "metadata.labels."+unfinishedLabel)
	for key, v := range doc.Map(obj, "metadata", "annotations") {
		if !isBookkeeping(key) && !strings.Contains(key, "helm.sh/") {
			out.add("metadata.annotations."+key, v)
		}
	}
	if obj["kind"] == "Secret" {
		for key, v := range doc.Map(obj, "data") {
			if plain, err := base64.StdEncoding.DecodeString(doc.String(v)); err == nil {
				out["data."+key] = encode(string(plain))
			}
		}
	}
	return out
}

func isBookkeeping(annotation string) bool {
	return strings.HasPrefix(annotation, "pulumi.com/") || strings.HasPrefix(annotation, "tenon/journal-") || annotation == "tenon/holder"
}

// add relies on two facts about the kinds in use: each list of maps is keyed by
// name, and nodeSelector is the only atomic map that anybody edits.
func (f fields) add(path string, v any) {
	switch list, isList := v.([]any); {
	case path == claimTemplates:
	case doc.Map(v) != nil && !strings.HasSuffix(path, ".nodeSelector"):
		for key, child := range doc.Map(v) {
			if key != "name" || !strings.HasSuffix(path, "]") {
				f.add(path+"."+key, child)
			}
		}
	case isList && (len(list) == 0 || doc.Map(list[0]) != nil):
		for _, item := range list {
			f.add(itemPath(path, item), item)
		}
	case v != nil:
		f[path] = encode(v)
	}
}

func itemPath(list string, item any) string { return list + "[name=" + doc.String(item, "name") + "]" }

// put sets a value, and makes the maps and list items on the way to it. nil removes
// the field, and with it the list item if only the key would be left.
func put(obj doc.Object, path string, value any) {
	step, rest, deeper := strings.Cut(path, ".")
	key, name, keyed := strings.Cut(strings.TrimSuffix(step, "]"), "[name=")
	switch {
	case !deeper && value == nil:
		delete(obj, key)
	case !deeper:
		obj[key] = value
	case keyed:
		list := doc.List(obj, key)
		i := slices.IndexFunc(list, func(item any) bool { return doc.String(item, "name") == name })
		if i < 0 {
			i, list = len(list), append(list, doc.Object{"name": name})
		}
		if put(doc.Map(list[i]), rest, value); len(doc.Map(list[i])) == 1 {
			list = slices.Delete(list, i, i+1)
		}
		obj[key] = list
	default:
		if doc.Map(obj, key) == nil {
			obj[key] = doc.Object{}
		}
		put(doc.Map(obj, key), rest, value)
	}
}

// encode and decode cannot fail: all values here come from JSON.
func encode(v any) string {
	data, _ := json.Marshal(v)
	return string(data)
}

func decode(text string) (v any) {
	_ = json.Unmarshal([]byte(text), &v)
	return v
}
