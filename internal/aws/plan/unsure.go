package plan

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"tenon/internal/aws/schema"
	"tenon/internal/doc"
)

// A Mark tells a later run where an update makes a change, in case that run never learns how the update ended.
// It holds no value. It is the path, joined by dots. After a hyphen may follow the word for a change that no
// read can show, or the digest of an item that the update adds to a shared list.
type Mark string

const unseenWord = "unseen"

func markOf(path schema.Pointer, detail string) Mark {
	steps := make([]string, len(path))
	for i, step := range path {
		steps[i] = markEscapes.Replace(step)
	}
	return Mark(strings.TrimSuffix(strings.Join(steps, ".")+"-"+detail, "-"))
}

// A few properties have these characters in their names.
var (
	markEscapes   = strings.NewReplacer("_", "_0", ".", "_1", "-", "_2", "/", "_3")
	markUnescapes = strings.NewReplacer("_0", "_", "_1", ".", "_2", "-", "_3", "/")
)

// Path returns where the change is.
func (m Mark) Path() schema.Pointer {
	path, _, _ := strings.Cut(string(m), "-")
	var steps schema.Pointer
	for step := range strings.SplitSeq(path, ".") {
		steps = append(steps, markUnescapes.Replace(step))
	}
	return steps
}

func (m Mark) isUnseen() bool { return strings.HasSuffix(string(m), "-"+unseenWord) }

func (in Input) at(path schema.Pointer) place {
	p := in.root()
	for _, step := range path {
		p = p.field(step)
	}
	return p
}

// Marks returns those of an update. A list that holds a secret gets none for its items.
func Marks(in Input, d Diff, isSecret func(schema.Pointer) bool) []Mark {
	var marks []Mark
	for _, change := range d.Changes {
		if change.Unseen {
			marks = append(marks, markOf(change.Path, unseenWord))
		} else {
			marks = append(marks, markOf(change.Path, ""))
		}
		if p := in.at(change.Path); p.isShared() && !isSecret(p.path) {
			for _, item := range p.missing(p.now, p.stored) {
				marks = append(marks, p.itemMarks(item)[0])
			}
		}
	}
	return marks
}

// itemMarks returns the mark of a shared list's item, and then those that it would have without parts that the service fills in.
func (p place) itemMarks(item any) []Mark {
	list := p.sharedList()
	var marks []Mark
	for left := range 1 << len(list.FilledKey) {
		identity := item
		if len(list.Key) > 0 {
			var values []any
			for i, name := range slices.Concat(list.FilledKey, list.Key) {
				if v := doc.At(item, name); v != nil && left&(1<<i) == 0 {
					values = append(values, name, v)
				}
			}
			identity = values
		}
		marks = append(marks, markOf(p.path, fmt.Sprintf("%.6x", sha256.Sum256([]byte(plainly(fmt.Sprint(identity)))))))
	}
	return marks
}

// addUnsure reports what an unfinished update may have changed, since the state cannot tell.
func (d *Diff) addUnsure(in Input) {
	for _, mark := range in.Unsure {
		p := in.at(mark.Path())
		i := slices.IndexFunc(d.Changes, func(c Change) bool { return p.path.Within(c.Path) })
		if i >= 0 {
			d.Changes[i].Unseen = d.Changes[i].Unseen || mark.isUnseen()
		} else if !p.immutable() {
			d.Changes = append(d.Changes, Change{Path: p.path, Removes: p.now == nil, Drift: true, Unseen: mark.isUnseen()})
		}
	}
}

// Resumed returns the input as if the unfinished updates had failed, given the model that was read after their end.
// What they did change counts as drift and as attempted. Only the marks that no read can settle remain.
func (in Input) Resumed(live doc.Object) Input {
	if len(in.Unsure) == 0 {
		return in
	}
	live = Readable(in.Type, in.Type.Shape().Known(live))
	stored, attempted := doc.Clone(doc.Overlay(in.Stored, nil)), doc.Clone(doc.Overlay(in.Attempted, nil))
	for _, mark := range in.Unsure {
		p := in.at(mark.Path())
		is := doc.At(in.Tags.withoutForeign(live, in.Now), p.path...)
		if p.sameReading(p.stored, is) {
			continue
		}
		if is == nil {
			doc.Delete(stored, p.path...)
			continue
		}
		doc.Set(stored, doc.At(live, p.path...), p.path...)
		if p.isShared() {
			added := unpaired(doc.List(is), p.find(doc.List(is), doc.List(p.stored)))
			is = slices.Concat(doc.List(p.attempted), slices.DeleteFunc(added, func(item any) bool {
				return !slices.ContainsFunc(p.itemMarks(item), func(m Mark) bool { return slices.Contains(in.Unsure, m) })
			}))
		}
		doc.Set(attempted, is, p.path...)
	}
	if in = in.withStored(stored); len(attempted) > 0 {
		in.Attempted = attempted
	}
	in.Unsure = slices.DeleteFunc(slices.Clone(in.Unsure), func(m Mark) bool { return !m.isUnseen() })
	return in
}

// withStored returns the input as it would be if a refresh had read a model before the program was edited.
func (in Input) withStored(model doc.Object) Input {
	asBefore := in
	asBefore.Now = in.Before
	in.Baseline, in.Stored = Refreshed(asBefore, model).Baseline, model
	return in
}
