package helper

import (
	"cmp"
	"slices"

	"tenon/internal/doc"
	"tenon/internal/provider/wire"
)

// A History is what a Chart's own stored outputs say of its earlier updates.
type History struct{ wire.Previous }

// anyRun stands for the run of an update that recorded none. It is taken to have finished.
const anyRun = "*"

// hasChild reports whether the Chart had the helper with the given role.
func (h History) hasChild(role string) bool {
	return slices.Contains(doc.List(h.Note, "children"), any(role))
}

// finishedRun is the ID of the last run of hooks that got to its end, or "".
func (h History) finishedRun() string {
	if h.Note == nil && len(h.Children) > 0 {
		return anyRun
	}
	return doc.String(h.Note, "finishedRun")
}

// An origin is how a Chart's objects came to be there, as far as its History says.
type origin string

const (
	notInstalled origin = ""
	withoutHooks origin = "without hooks"
	// hookless was installed with hooks on, from a chart that had none.
	hookless  origin = "had no hooks"
	withHooks origin = "with hooks"
)

func (h History) origin() origin {
	switch {
	case len(h.Children) == 0:
		return notInstalled
	case !doc.Bool(h.Note, "hooks"):
		return withoutHooks
	case !h.hasChild(before):
		return hookless
	}
	return withHooks
}

// NextNote returns the note from which the next update has its History. registered holds the Chart's helpers by their names.
func (h History) NextNote(chart string, runsHooks bool, registered map[string]wire.Registered) doc.Object {
	note := doc.Object{"hooks": runsHooks}
	for _, role := range []string{before, after, onDelete, Values, Certificates} {
		if child, found := registered[chart+":"+role]; found && (child.Done || h.hasChild(role)) {
			note["children"] = append(doc.List(note, "children"), role)
		}
	}
	if last, found := registered[chart+":"+after]; found {
		note["finishedRun"] = h.finishedRun()
		if last.Done {
			note["finishedRun"] = cmp.Or(last.Outputs()["run"], registered[chart+":"+before].Outputs()["run"])
		}
	}
	return note
}
