package journal

import (
	"slices"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
)

// A Flag is a fact about an object that is kept in its managedFields alone, as a manager that owns an annotation which
// does not exist. Setting one changes no value and no generation, and gives an operator nothing to copy to its pods.
type Flag struct{ Manager, annotation string }

// Stored says that the engine has stored the resource which made the object, so that no later create may take the object up.
var Stored = Flag{"tenon-stored", "tenon/stored"}

// WantedIn says that, in the run of the engine at an address, the program declares the object under a resource
// whose create has failed. It is how one provider of the run tells the others. The next such flag replaces it.
func WantedIn(engine string) Flag { return Flag{"tenon-wanted", "tenon/wanted-" + RunOf(engine)} }

// IsOn reports whether a live object has the flag. It goes by the field, since the server merges old managers into one.
func (f Flag) IsOn(live doc.Object) bool {
	return slices.ContainsFunc(doc.List(live, "metadata", "managedFields"), func(raw any) bool { return ownsAnnotation(raw, f.annotation) })
}

// Entry returns the entry of managedFields that sets the flag on an object of the given version.
func (f Flag) Entry(apiVersion string) doc.Object {
	entry := field.Manager{Name: f.Manager, Operation: field.Update, APIVersion: apiVersion}.Encode()
	entry["fieldsType"] = "FieldsV1"
	doc.Set(entry, doc.Object{}, "fieldsV1", "f:metadata", "f:annotations", "f:"+f.annotation)
	return entry
}

func ownsAnnotation(managedFields any, key string) bool {
	return doc.At(managedFields, "fieldsV1", "f:metadata", "f:annotations", "f:"+key) != nil
}
