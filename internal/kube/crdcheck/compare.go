// Package crdcheck says what the upgrade of a CustomResourceDefinition would do to the objects that exist. It does no I/O.
package crdcheck

import (
	"maps"
	"reflect"
	"slices"

	"tenon/internal/doc"
)

// An Upgrade is how a new CRD stands to the one on the cluster.
type Upgrade struct {
	// Unserved lists the versions that are no longer served.
	Unserved []string
	// Dropped lists the fields that the server would no longer keep, each after the name of its version.
	Dropped []string
	// Checks are to be made of each object. There are none if the new schemas only describe or add to the old ones.
	Checks []*Check
}

// A version is one entry of a CRD's spec.versions.
type version struct {
	name              string
	served, isStorage bool
	schema            doc.Object
	// prunes is false for a CRD from before Kubernetes 1.16, whose objects keep every field.
	prunes bool
}

func versionsOf(crd doc.Object) (versions []version) {
	for _, v := range doc.List(crd, "spec", "versions") {
		versions = append(versions, version{
			name: doc.String(v, "name"), served: doc.Bool(v, "served"), isStorage: doc.Bool(v, "storage"),
			schema: doc.Map(v, "schema", "openAPIV3Schema"), prunes: !doc.Bool(crd, "spec", "preserveUnknownFields"),
		})
	}
	return versions
}

// first returns the zero version if none passes the test.
func first(versions []version, test func(version) bool) version {
	if i := slices.IndexFunc(versions, test); i >= 0 {
		return versions[i]
	}
	return version{}
}

// Compare compares the schemas of two editions of a CRD.
func Compare(live, next doc.Object) Upgrade {
	var u Upgrade
	olds, news := versionsOf(live), versionsOf(next)
	successor := func(old version) version { return first(news, func(v version) bool { return v.name == old.name }) }
	for _, old := range olds {
		if !old.served {
			continue
		}
		now := successor(old)
		if !now.served {
			u.Unserved = append(u.Unserved, old.name)
		}
		if now.served || now.isStorage {
			u.add(old, now, now.served)
		}
	}

	// With no webhook to convert it, an object's next write stores it as it is under the storage version's schema.
	isStorage := func(v version) bool { return v.isStorage }
	was, storage := first(olds, isStorage), first(news, isStorage)
	read := was
	if !was.served {
		read = first(olds, func(v version) bool { return v.served })
	}
	isConverted := doc.String(next, "spec", "conversion", "strategy") == "Webhook"
	if !isConverted && read.served && storage.isStorage && read.name != storage.name && !reflect.DeepEqual(was, storage) {
		u.add(read, storage, !successor(read).served)
	}
	return u
}

// add notes what it means for objects of the old version to come under the schema of the new one.
func (u *Upgrade) add(old, now version, validates bool) {
	var d difference
	d.compare("", old.schema, now.schema)
	switch {
	case !now.prunes:
		d.dropped = nil
	case !old.prunes:
		d.drop(".*")
	}
	for _, path := range d.dropped {
		u.Dropped = append(u.Dropped, old.name+" "+path[1:])
	}
	if d.mayNarrow {
		u.Checks = append(u.Checks, newCheck(old, now, validates))
	}
}

// A difference is what one schema takes away from another.
type difference struct {
	dropped []string
	// mayNarrow is set unless whatever fits the old schema is sure to fit the new one.
	mayNarrow bool
}

func (d *difference) drop(path string) { d.dropped, d.mayNarrow = append(d.dropped, path), true }

const preserveUnknown = "x-kubernetes-preserve-unknown-fields"

func (d *difference) compare(path string, old, now doc.Object) {
	d.mayNarrow = d.mayNarrow || !reflect.DeepEqual(constraints(old), constraints(now))
	wasOpen, isOpen := isOpenEnded(old), isOpenEnded(now)
	if wasOpen && !isOpen {
		d.drop(path + ".*")
	}
	olds, news := doc.Map(old, "properties"), doc.Map(now, "properties")
	isResource := path == "" || doc.Bool(now, "x-kubernetes-embedded-resource")
	for _, name := range slices.Sorted(maps.Keys(olds)) {
		switch {
		case isResource && (name == "apiVersion" || name == "kind" || name == "metadata"): // the server never prunes these
			var inside difference
			inside.compare(name, doc.Map(olds, name), doc.Map(news, name))
			d.mayNarrow = d.mayNarrow || inside.mayNarrow
		case news[name] != nil:
			d.compare(path+"."+name, doc.Map(olds, name), doc.Map(news, name))
		case now["additionalProperties"] != nil:
			d.compare(path+"."+name, doc.Map(olds, name), doc.Map(now, "additionalProperties"))
		case !isOpen:
			d.drop(path + "." + name)
		}
	}
	for name, added := range news {
		// Objects may have a field of that name already, or get one by its default.
		d.mayNarrow = d.mayNarrow || olds[name] == nil && (wasOpen || doc.At(added, "default") != nil)
	}
	for _, inner := range [][2]string{{"additionalProperties", ".*"}, {"items", "[*]"}} {
		if key, step := inner[0], inner[1]; now[key] != nil && (old[key] != nil || wasOpen) {
			d.compare(path+step, schemaUnder(old, key), schemaUnder(now, key))
		}
	}
}

// isOpenEnded reports whether a schema keeps fields that it does not name.
func isOpenEnded(schema doc.Object) bool {
	return doc.Bool(schema, preserveUnknown) || schema["additionalProperties"] != nil
}

// schemaUnder returns the schema of a map's values or a list's items. If there is none, those of an open-ended schema are open-ended too.
func schemaUnder(schema doc.Object, key string) doc.Object {
	if schema[key] == nil {
		return doc.Object{preserveUnknown: true}
	}
	return doc.Map(schema, key)
}

// constraints returns a schema without its documentation and the schemas of its fields and items.
func constraints(schema doc.Object) doc.Object {
	rest := doc.Object{}
	maps.Copy(rest, schema)
	for _, key := range []string{"description", "title", "example", "externalDocs", "properties", "additionalProperties", "items"} {
		delete(rest, key)
	}
	return rest
}
