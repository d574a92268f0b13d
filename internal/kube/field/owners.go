package field

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
)

// An Operation is how a manager wrote: by server-side apply, or any other way.
type Operation string

// The two operations.
const (
	Apply  Operation = "Apply"
	Update Operation = "Update"
)

// A Manager identifies a writer, as one entry of managedFields does.
type Manager struct {
	Name        string    `json:"manager"`
	Operation   Operation `json:"operation"`
	APIVersion  string    `json:"apiVersion"`
	Subresource string    `json:"subresource,omitempty"`
	// Time is when it last wrote anything, if the server recorded that.
	Time string `json:"time,omitempty"`
}

// Is reports whether the server treats the two as the same manager.
func (m Manager) Is(other Manager) bool {
	return m.Name == other.Name && m.Operation == other.Operation && m.Subresource == other.Subresource &&
		(m.Operation == Apply || m.APIVersion == other.APIVersion)
}

// IsMark reports whether the entry is a note that Tenon keeps in managedFields. It is no writer, and owns no real field.
func (m Manager) IsMark() bool { return m.Name == "tenon-stored" || m.Name == "tenon-wanted" }

// String names the manager and how it wrote.
func (m Manager) String() string {
	if m.Subresource != "" {
		return fmt.Sprintf("%s (%s of %s)", doc.Printable(m.Name), m.Operation, doc.Printable(m.Subresource))
	}
	return fmt.Sprintf("%s (%s)", doc.Printable(m.Name), m.Operation)
}

// An Entry is one manager's fields.
type Entry struct {
	Manager
	Fields *fieldpath.Set
}

// Owners is an object's managedFields. Its methods return new values.
type Owners []Entry

// ReadOwners decodes a live object's managedFields.
func ReadOwners(live doc.Object) (Owners, error) {
	var owners Owners
	for _, raw := range doc.List(live, "metadata", "managedFields") {
		entry := Entry{Manager: ReadManager(raw), Fields: fieldpath.NewSet()}
		encoded, err := json.Marshal(doc.Map(raw, "fieldsV1"))
		if err == nil {
			err = entry.Fields.FromJSON(bytes.NewReader(encoded))
		}
		if err != nil {
			return nil, fmt.Errorf("the fields of manager %q cannot be read: %w", entry.Name, err)
		}
		owners = append(owners, entry)
	}
	return owners, nil
}

// ReadManager decodes the identity in one entry of managedFields.
func ReadManager(raw any) Manager {
	return Manager{
		Name:        doc.String(raw, "manager"),
		Operation:   Operation(doc.String(raw, "operation")),
		APIVersion:  doc.String(raw, "apiVersion"),
		Subresource: doc.String(raw, "subresource"),
		Time:        doc.String(raw, "time"),
	}
}

// Encode is the reverse of ReadManager.
func (m Manager) Encode() doc.Object { return doc.From(m) }

// Encode is the reverse of ReadOwners.
func (o Owners) Encode() ([]any, error) {
	list := make([]any, len(o))
	for i, entry := range o {
		var fields doc.Object
		encoded, err := entry.Fields.ToJSON()
		if err == nil {
			err = json.Unmarshal(encoded, &fields)
		}
		if err != nil {
			return nil, fmt.Errorf("the fields of manager %q cannot be written: %w", entry.Name, err)
		}
		list[i] = doc.Overlay(entry.Encode(), doc.Object{"fieldsType": "FieldsV1", "fieldsV1": fields})
	}
	return list, nil
}

// Of returns the managers that own a path.
func (o Owners) Of(path fieldpath.Path) []Manager {
	var managers []Manager
	for _, entry := range o {
		if entry.Fields.Has(path) {
			managers = append(managers, entry.Manager)
		}
	}
	return managers
}

// HeldBy returns every field that at least one of the chosen managers owns.
func (o Owners) HeldBy(chosen func(Manager) bool) *fieldpath.Set {
	held := fieldpath.NewSet()
	for _, entry := range o {
		if chosen(entry.Manager) {
			held = held.Union(entry.Fields)
		}
	}
	return held
}

// Grant adds fields to a manager.
func (o Owners) Grant(to Manager, fields *fieldpath.Set) Owners {
	if fields.Empty() {
		return o
	}
	out := slices.Clone(o)
	i := slices.IndexFunc(out, func(e Entry) bool { return e.Is(to) })
	if i < 0 {
		return append(out, Entry{Manager: to, Fields: fields})
	}
	out[i].Fields = out[i].Fields.Union(fields)
	return out
}

// Revoke takes fields from the chosen managers. A manager that is left with no field is dropped.
func (o Owners) Revoke(from func(Manager) bool, fields *fieldpath.Set) Owners {
	out := Owners{}
	for _, entry := range o {
		if from(entry.Manager) {
			entry.Fields = entry.Fields.Difference(fields)
		}
		if !entry.Fields.Empty() {
			out = append(out, entry)
		}
	}
	return out
}

// Equal reports whether both give the same fields, in the same versions, to the same managers.
func (o Owners) Equal(other Owners) bool {
	return len(o) == len(other) && !slices.ContainsFunc(o, func(a Entry) bool {
		return !slices.ContainsFunc(other, func(b Entry) bool {
			return a.Is(b.Manager) && a.APIVersion == b.APIVersion && a.Fields.Equals(b.Fields)
		})
	})
}
