package state

import (
	"fmt"
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/plan"
)

// encodeMemory adds to Tenon's own part of a state what a memory has besides its objects and its manager.
func encodeMemory(m plan.Memory, own doc.Object) doc.Object {
	add := func(key string, item any) { own[key] = append(doc.List(own, key), item) }
	for _, t := range m.Taken {
		add("taken", Exact(t.Encode()))
	}
	for _, path := range m.Drifted {
		add("drifted", field.EncodePath(path))
	}
	for _, path := range m.Gained {
		add("gained", field.EncodePath(path))
	}
	if m.Journal != (journal.Mark{}) {
		own["journal"] = []any{m.Journal.Created, m.Journal.At}
	}
	if m.Restart.Revision.At != 0 || len(m.Restart.Marks) > 0 {
		own["restart"] = doc.From(m.Restart)
	}
	return own
}

// decodeMemory is the reverse of encodeMemory.
func decodeMemory(own doc.Object, m *plan.Memory) error {
	for _, raw := range slices.Concat(doc.List(own, "taken"), doc.List(own, "lost")) {
		taken, err := journal.DecodeTaken(raw)
		if err != nil {
			return fmt.Errorf("%s.taken in its state is damaged: %w", TenonKey, err)
		}
		m.Taken = append(m.Taken, taken)
	}
	for key, paths := range map[string]*[]fieldpath.Path{"drifted": &m.Drifted, "gained": &m.Gained} {
		for _, raw := range doc.List(own, key) {
			path, err := field.DecodePath(doc.List(raw))
			if err != nil {
				return fmt.Errorf("%s.%s in its state is damaged: %w", TenonKey, key, err)
			}
			*paths = append(*paths, path)
		}
	}
	if restart := doc.Map(own, "restart"); restart != nil {
		if err := doc.Into(restart, &m.Restart); err != nil {
			return fmt.Errorf("%s.restart in its state is damaged: %w", TenonKey, err)
		}
	}
	if mark := doc.List(own, "journal"); len(mark) == 2 {
		m.Journal = journal.Mark{Created: doc.Int(mark[0]), At: doc.Int(mark[1])}
	} else if e := journal.Of(journal.Read(m.Seen), m.Manager); e != nil {
		m.Journal = e.Mark // another provider has refreshed the state: it drops our keys, but keeps the annotation
	}
	return nil
}

// Copies lists the places in a state that repeat values or list keys of the object, and so are secret if any of those is.
func Copies() []doc.Path {
	var paths []doc.Path
	for _, key := range []string{"taken", "lost", "drifted", "gained"} {
		paths = append(paths, doc.Keys(TenonKey, key), doc.Keys(inheritedKey, key))
	}
	return append(paths, doc.Keys(TenonKey, "restart", "reads"))
}
