package change

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"tenon/internal/doc"
)

// Compare lists the differences between two values at a path, which is "" for whole documents. It needs no schema: it looks
// into maps, and into lists of maps, whose items it pairs by their names or else by position. Any other list is one field.
func Compare(path string, old, now any) []Field {
	if reflect.DeepEqual(old, now) && !doc.HasUnknown(now) {
		return nil
	}
	var fields []Field
	oldMap, newMap, oldList, newList := doc.Map(old), doc.Map(now), doc.List(old), doc.List(now)
	oldNames, newNames := namesOf(oldList), namesOf(newList)
	switch {
	case oldMap != nil && newMap != nil:
		for _, key := range union(slices.Sorted(maps.Keys(oldMap)), slices.Sorted(maps.Keys(newMap))) {
			fields = append(fields, Compare(withKey(path, key), oldMap[key], newMap[key])...)
		}
	case oldNames != nil && newNames != nil && slices.Equal(among(oldNames, newNames), among(newNames, oldNames)):
		for _, name := range union(oldNames, newNames) {
			fields = append(fields, Compare(path+"[name="+name+"]", named(oldList, name), named(newList, name))...)
		}
	case len(oldList) > 0 && len(oldList) == len(newList) && doc.Map(oldList[0]) != nil:
		for i := range newList {
			fields = append(fields, Compare(path+doc.Path{}.Index(i).String(), oldList[i], newList[i])...)
		}
	default:
		return []Field{{Path: path, Old: old, New: now}}
	}
	return fields
}

func withKey(path, key string) string {
	step := doc.Keys(key).String()
	if path == "" || strings.HasPrefix(step, "[") {
		return path + step
	}
	return path + "." + step
}

// namesOf returns the names of a list's items, or nil unless each has a name of its own.
func namesOf(items []any) (names []string) {
	for _, item := range items {
		name := doc.String(item, "name")
		if name == "" || slices.Contains(names, name) {
			return nil
		}
		names = append(names, name)
	}
	return names
}

func named(items []any, name string) any {
	if i := slices.IndexFunc(items, func(item any) bool { return doc.String(item, "name") == name }); i >= 0 {
		return items[i]
	}
	return nil
}

func among(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !slices.Contains(others, name) })
}

func union(first, second []string) []string {
	return slices.Concat(first, slices.DeleteFunc(slices.Clone(second), func(name string) bool { return slices.Contains(first, name) }))
}
