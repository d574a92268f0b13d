package manifest

import (
	"fmt"
	"reflect"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kobject "sigs.k8s.io/cli-utils/pkg/object"
	"sigs.k8s.io/cli-utils/pkg/object/graph"

	"tenon/internal/doc"
	"tenon/internal/kube/object"
)

// Flatten replaces each List with its items, and checks that every object has an apiVersion, a kind and a name.
func Flatten(documents []Document) ([]Document, error) {
	var objects []Document
	for _, d := range documents {
		items, hasItems := d.Object["items"]
		if _, isList := items.([]any); isList || hasItems && items == nil && object.RefOf(d.Object).Name == "" {
			var inner []Document
			for i, item := range doc.List(items) {
				inner = append(inner, Document{doc.Map(item), fmt.Sprintf("%s, items[%d]", d.Source, i)})
			}
			inner, err := Flatten(inner)
			if err != nil {
				return nil, err
			}
			objects = append(objects, inner...)
			continue
		}
		if len(d.Object) == 0 {
			continue
		}
		for _, at := range []doc.Path{doc.Keys("apiVersion"), doc.Keys("kind"), doc.Keys("metadata", "name")} {
			if doc.String(at.Get(d.Object)) == "" {
				return nil, fmt.Errorf("%s: the object needs %s, as a string", d.Source, at)
			}
		}
		if d.Object["apiVersion"] == "core/v1" {
			d.Object["apiVersion"] = "v1"
		}
		if object.GVK(d.Object).Version == "" {
			return nil, fmt.Errorf("%s: apiVersion must be a version such as apps/v1", d.Source)
		}
		objects = append(objects, d)
	}
	return objects, nil
}

// A Member is an object in an ordered set.
type Member struct {
	Document
	// Needs holds the positions of the members that must come before it.
	Needs []int
}

// Order puts a namespace before its objects, a CRD before its custom resources, and
// an object after those that its depends-on annotation names. An exact duplicate is dropped.
func Order(objects []Document) ([]Member, error) {
	var set kobject.UnstructuredSet
	byID := map[kobject.ObjMetadata]Document{}
	for _, d := range objects {
		u := &unstructured.Unstructured{Object: d.Object}
		id := kobject.UnstructuredToObjMetadata(u)
		if earlier, repeated := byID[id]; !repeated {
			set, byID[id] = append(set, u), d
		} else if !reflect.DeepEqual(earlier.Object, d.Object) {
			return nil, fmt.Errorf("%s: %s is also declared, differently, at %s: keep one", d.Source, object.RefOf(d.Object), earlier.Source)
		}
	}
	g, err := graph.DependencyGraph(set)
	if err != nil {
		return nil, fmt.Errorf("%w\nAn annotation can only name an object of the same component: use the dependsOn option for others", err)
	}
	layers, err := g.Sort()
	if err != nil {
		return nil, err
	}

	var members []Member
	position := map[kobject.ObjMetadata]int{}
	for _, layer := range graph.HydrateSetList(layers, set) {
		for _, u := range layer {
			id := kobject.UnstructuredToObjMetadata(u)
			m := Member{Document: byID[id]}
			for _, needed := range g.Dependencies(id) {
				m.Needs = append(m.Needs, position[needed])
			}
			position[id], members = len(members), append(members, m)
		}
	}
	return members, nil
}

// Items is Flatten without its checks.
func Items(documents []Document) []Document {
	var objects []Document
	for _, d := range documents {
		items := doc.List(d.Object, "items")
		if items == nil {
			objects = append(objects, d)
		}
		for _, item := range items {
			objects = append(objects, Items([]Document{{doc.Map(item), d.Source}})...)
		}
	}
	return objects
}
