package field

import (
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
)

// Put stores a copy of v at the path, and creates any missing maps and keyed list items above it. It does
// nothing if the path leads into an unknown value, or has an index past the end of a list.
func (s Shape) Put(obj doc.Object, path fieldpath.Path, v any) {
	s.put(obj, path, doc.Clone(v))
}

func (s Shape) put(into any, path fieldpath.Path, v any) any {
	if len(path) == 0 {
		return v
	}
	if doc.IsUnknown(into) {
		return into
	}
	element, rest := path[0], path[1:]
	if element.FieldName != nil {
		m := doc.Map(into)
		if m == nil {
			m = doc.Object{}
		}
		m[*element.FieldName] = s.child(*element.FieldName).put(m[*element.FieldName], rest, v)
		return m
	}
	list := doc.List(into)
	i := s.indexOf(list, element)
	if i < 0 && element.Index != nil {
		return into
	}
	if i < 0 {
		item := doc.Object{}
		if element, _ := unnumbered(element); element.Key != nil {
			for _, key := range *element.Key {
				item[key.Name] = doc.Whole(key.Value.Unstructured()) // the numbers in managedFields are decoded as floats
			}
		}
		list, i = append(list, item), len(list)
	}
	list[i] = s.item().put(list[i], rest, v)
	return list
}

// Remove deletes the value at the path, and each map or list that this leaves empty. Applying an empty map or
// list would make us the owner of it.
func (s Shape) Remove(obj doc.Object, path fieldpath.Path) { s.remove(obj, path) }

func (s Shape) remove(from any, path fieldpath.Path) (result any, emptied bool) {
	if len(path) == 0 {
		return nil, true
	}
	if name := path[0].FieldName; name != nil {
		m := doc.Map(from)
		child, exists := m[*name]
		if !exists {
			return from, false
		}
		if m[*name], emptied = s.child(*name).remove(child, path[1:]); emptied {
			delete(m, *name)
		}
		return m, len(m) == 0 && s.divisible(m)
	}
	list := doc.List(from)
	i := s.indexOf(list, path[0])
	if i < 0 {
		return from, false
	}
	item, emptied := s.item().remove(list[i], path[1:])
	if emptied && (len(path) == 1 || s.divisible(list)) {
		list = slices.Delete(list, i, i+1)
	} else {
		list[i] = item
	}
	return list, len(list) == 0 && s.divisible(list)
}

func (s Shape) indexOf(list []any, element fieldpath.PathElement) int {
	element, number := unnumbered(element)
	for i, item := range list {
		if element.Index != nil && *element.Index == i || s.divisible(list) && s.element(item, i).Equals(element) {
			if number--; number == 0 {
				return i
			}
		}
	}
	return -1
}

// Copy makes obj agree with another document at the path. It copies that document's value, or removes the one in
// obj if that document has none.
func (s Shape) Copy(obj doc.Object, from *Node, path fieldpath.Path) {
	if source := from.Find(path); source != nil {
		s.Put(obj, path, source.Value)
	} else {
		s.Remove(obj, path)
	}
}
