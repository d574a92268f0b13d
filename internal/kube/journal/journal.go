// Package journal is the format of the annotation that travels with a resource's writes.
// If a run dies before Pulumi has stored the result, the annotation tells the next run
// whose write it was and what it overwrote. It never holds a secret value, or a digest
// of one. The package does no I/O.
package journal

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	utiljson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
)

// Prefix starts the key of every journal annotation. A digest of the field manager's name
// follows, so each resource that writes to an object has one annotation of its own.
const Prefix = "tenon/journal-"

// MaxSize bounds an annotation's value, in bytes. An object may have 256 KiB of annotations in all.
const MaxSize = 32 << 10

// A Mark identifies one entry. The state stores it, and so shows which entry it has seen.
type Mark struct {
	// Created is when the resource's create began, or 0 if it is older than its journal.
	// It tells apart two resources that write under one manager's name.
	Created int64 `json:"created,omitempty"`
	// At is when the operation that wrote the entry began. Both are in milliseconds since 1970.
	At int64 `json:"at"`
}

// An Entry is the content of one annotation.
type Entry struct {
	// Manager is the resource's field manager, and By its Token.
	Manager string `json:"manager"`
	By      string `json:"by,omitempty"`
	Origin
	Mark
	// New is set if a create wrote the entry, and Patch if the resource is a Patch.
	New   bool `json:"creating,omitempty"`
	Patch bool `json:"patch,omitempty"`
	// Secrets lists the fields in which the resource has secret values, each as a list of keys.
	Secrets [][]string `json:"secrets,omitempty"`
	// NewData is set once an update has changed the data of a ConfigMap or a Secret.
	NewData DataChange `json:"data,omitzero"`
	// Taken lists all that a Patch has to give back.
	Taken []Taken `json:"-"`
	// Overflow is set if Taken did not fit, even without its values.
	Overflow bool `json:"overflow,omitempty"`
}

// A DataChange says when an object last got new data, and in which run.
type DataChange struct {
	// At is in milliseconds since 1970.
	At  int64  `json:"at"`
	Run string `json:"run"`
}

// RunOf identifies the run of the engine at an address. All its providers get the same answer.
func RunOf(engine string) string { return digest(engine, 4) }

// encoded is an Entry as JSON has it.
type encoded struct {
	Entry
	Taken []doc.Object `json:"taken,omitempty"`
}

// Key returns the key of a manager's annotation.
func Key(manager string) string { return Prefix + digest(manager, 4) }

// IsKey reports whether an annotation's key is that of a journal.
func IsKey(key string) bool { return strings.HasPrefix(key, Prefix) }

// Path returns the field that a manager's annotation is.
func Path(manager string) fieldpath.Path {
	return fieldpath.MakePathOrDie("metadata", "annotations", Key(manager))
}

// IsPath reports whether a field is a journal annotation, or the Label.
func IsPath(path fieldpath.Path) bool {
	return len(path) == 3 && path[:2].Equals(annotationsPath) && path[2].FieldName != nil && IsKey(*path[2].FieldName) || path.Equals(LabelPath)
}

// Label is on an auto-named object until its create is finished, so that the next run can find it among any number of others.
const Label = "tenon/unfinished"

// LabelPath is the field that the Label is.
var LabelPath = fieldpath.MakePathOrDie("metadata", "labels", Label)

// HasLabel reports whether an object has the Label.
func HasLabel(obj doc.Object) bool { return doc.String(obj, "metadata", "labels", Label) != "" }

var annotationsPath = fieldpath.MakePathOrDie("metadata", "annotations")

// Encode returns the annotation's value. It leaves out the secret values, and then
// as many of the largest others as it must in order to stay within MaxSize.
func (e Entry) Encode() string {
	taken := slices.Clone(e.Taken)
	sizes := make([]int, len(taken))
	slices.SortFunc(taken, func(a, b Taken) int { return a.Path.Compare(b.Path) })
	withhold := func(i int) { taken[i].Value, taken[i].Lost, sizes[i] = nil, true, 0 }
	for i, t := range taken {
		if t.Value != nil {
			sizes[i] = len(toJSON(t.Value))
		}
		if t.Secret && t.Value != nil {
			withhold(i)
		}
	}
	text := func() string {
		out := encoded{Entry: e}
		for _, t := range taken {
			out.Taken = append(out.Taken, t.Encode())
		}
		return toJSON(out)
	}
	for excess := len(text()) - MaxSize; excess > 0; excess = len(text()) - MaxSize {
		if len(taken) == 0 {
			e.Secrets = outermost(e.Secrets)
			break
		}
		if slices.Max(sizes) == 0 {
			taken, e.Overflow = nil, true
		}
		for excess > 0 && len(taken) > 0 && slices.Max(sizes) > 0 {
			excess -= slices.Max(sizes)
			withhold(slices.Index(sizes, slices.Max(sizes)))
		}
	}
	return text()
}

// outermost shortens each path to its first key.
func outermost(paths [][]string) [][]string {
	var short [][]string
	for _, path := range paths {
		short = append(short, path[:min(1, len(path))])
	}
	return slices.CompactFunc(short, slices.Equal)
}

func toJSON(v any) string {
	text, _ := json.Marshal(v) // documents, strings and numbers always encode
	return string(text)
}

func decode(text string) (Entry, error) {
	var in encoded
	if err := utiljson.Unmarshal([]byte(text), &in); err != nil {
		return Entry{}, err
	}
	for _, raw := range in.Taken {
		t, err := DecodeTaken(raw)
		if err != nil {
			return Entry{}, err
		}
		in.Entry.Taken = append(in.Entry.Taken, t)
	}
	return in.Entry, nil
}

// Read returns the entries of a live object that can be trusted: those that are undamaged, and
// that the manager which they name still owns. Somebody who edits or copies one takes it from that manager.
func Read(live doc.Object) []Entry {
	return slices.DeleteFunc(all(live), func(e Entry) bool {
		return !slices.ContainsFunc(doc.List(live, "metadata", "managedFields"), func(raw any) bool {
			return field.ReadManager(raw).Name == e.Manager && ownsAnnotation(raw, Key(e.Manager))
		})
	})
}

func all(obj doc.Object) []Entry {
	var entries []Entry
	annotations := doc.Map(obj, "metadata", "annotations")
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		if !IsKey(key) {
			continue
		}
		if e, err := decode(doc.String(annotations, key)); err == nil && Key(e.Manager) == key {
			entries = append(entries, e)
		}
	}
	return entries
}

// Of returns a manager's entry among the given ones, or nil.
func Of(entries []Entry, manager string) *Entry {
	if i := slices.IndexFunc(entries, func(e Entry) bool { return e.Manager == manager }); i >= 0 {
		return &entries[i]
	}
	return nil
}

// Without returns the object without its journal annotations and the Label. They are no part of a program or of a resource's outputs.
func Without(obj doc.Object) doc.Object {
	if HasLabel(obj) {
		obj = doc.Overlay(obj, doc.Object{"metadata": doc.Object{"labels": doc.Object{}}})
		doc.Delete(obj, "metadata", "labels", Label)
	}
	for key := range doc.Map(obj, "metadata", "annotations") {
		if IsKey(key) {
			obj = doc.Overlay(obj, doc.Object{"metadata": doc.Object{"annotations": doc.Object{}}})
			doc.Delete(obj, "metadata", "annotations", key)
		}
	}
	return obj
}
