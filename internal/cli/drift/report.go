package drift

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"tenon/internal/kube/finding"
	"tenon/internal/textdiff"
)

// A Report is the result of a scan. It holds no secret. Its JSON is the command's.
type Report struct {
	// Checked counts the objects that were compared, and Drifted those of them that have drifted.
	Checked int `json:"checked"`
	Drifted int `json:"drifted"`
	// Objects lists the drifted objects, and after them those that only have yielded fields.
	Objects []Object `json:"objects"`
	// Unread lists what could not be compared.
	Unread []Unread `json:"unread"`
	// Unchecked lists the resources that a scan does not cover, and OtherResources counts them.
	Unchecked      []Unchecked `json:"unchecked"`
	OtherResources int         `json:"otherResources"`
	// Stacks has the counts of each stack.
	Stacks []Tally `json:"stacks"`
	// Reverted lists what a revert has undone before the scan.
	Reverted []Object `json:"reverted,omitempty"`

	isRevertible bool
	// proposal is set in a revert's plan, and stands in place of the verdicts.
	proposal []string
}

// A Tally counts one stack's part of a report.
type Tally struct {
	Stack     string `json:"stack"`
	Checked   int    `json:"checked"`
	Drifted   int    `json:"drifted"`
	Unread    int    `json:"unread"`
	Unchecked int    `json:"unchecked"`
}

func (r Report) tally() Tally {
	return Tally{Checked: r.Checked, Drifted: r.Drifted, Unread: len(r.Unread), Unchecked: len(r.Unchecked)}
}

// Gap returns an error if the report cannot vouch for the stacks: something could not be read, or none of their resources is covered.
func (r Report) Gap() error {
	switch {
	case len(r.Unread) > 0:
		return errors.New("the report is incomplete, since some objects could not be read")
	case r.Checked == 0 && len(r.Unchecked) > 0:
		return errors.New("none of the resources is of a kind that `tenon drift` checks; `pulumi refresh --preview-only` asks their own providers")
	}
	return nil
}

func (r *Report) add(part Report) {
	r.Checked += part.Checked
	r.Drifted += part.Drifted
	r.Objects = append(r.Objects, part.Objects...)
	r.Unread = append(r.Unread, part.Unread...)
	r.Unchecked = append(r.Unchecked, part.Unchecked...)
	r.isRevertible = r.isRevertible || part.isRevertible
	r.OtherResources = len(r.Unchecked)
}

// addStack adds the report on one stack.
func (r *Report) addStack(name string, part Report) {
	for i := range part.Objects {
		part.Objects[i].Stack = name
	}
	for i := range part.Unread {
		part.Unread[i].Stack = name
	}
	tally := part.tally()
	tally.Stack = name
	r.Stacks = append(r.Stacks, tally)
	r.add(part)
}

// sort puts the drifted objects first.
func (r *Report) sort() {
	slices.SortStableFunc(r.Objects, func(a, b Object) int {
		if a.HasDrifted() != b.HasDrifted() {
			if a.HasDrifted() {
				return -1
			}
			return 1
		}
		return cmp.Or(cmp.Compare(a.Stack, b.Stack), cmp.Compare(a.Object, b.Object))
	})
	slices.SortStableFunc(r.Unread, func(a, b Unread) int { return cmp.Or(cmp.Compare(a.Stack, b.Stack), cmp.Compare(a.Object, b.Object)) })
}

// An Object is one object that is not as a resource declares it, or a Helm release that is not as the state has it.
type Object struct {
	Stack  string `json:"stack"`
	Object string `json:"object"`
	URN    string `json:"urn"`
	// Via names the Patch or the Release that declares the fields.
	Via string `json:"via,omitempty"`
	// Event is what has happened to the object as a whole, if anything.
	Event  *Event  `json:"event,omitempty"`
	Fields []Field `json:"fields"`
}

// An Event is a change of a whole object.
type Event struct {
	// Type is one of the constants below, and Summary says the same to a person.
	Type    string       `json:"type"`
	Summary string       `json:"summary"`
	Action  finding.Fate `json:"action"`
}

// What has happened to an object or a release.
const (
	Missing     = "missing"
	Recreated   = "recreated"
	Terminating = "terminating"
	Moved       = "moved"
	Namesake    = "namesake"
	Unfinished  = "unfinished"
	Revised     = "revised"
)

// A Field is one field that is not as declared.
type Field struct {
	Path string `json:"path"`
	// Change is one of the constants below.
	Change string `json:"change"`
	// Ours and Live are left out if they are absent, secret or not known.
	Ours   any  `json:"ours,omitempty"`
	Live   any  `json:"live,omitempty"`
	Secret bool `json:"secret,omitempty"`
	// Diff is a line diff from Ours to Live, for values that are too long to read on one line.
	Diff  []string `json:"diff,omitempty"`
	SetBy []Writer `json:"setBy"`
	// Action is what the next `pulumi up --refresh` does, and Note says why if that is not plain.
	Action finding.Fate `json:"action"`
	Note   string       `json:"note,omitempty"`

	sentence func(quote func(string) string) string
}

// fieldOf leaves a secret field's values out.
func fieldOf(f finding.Field) Field {
	out := Field{Path: f.Name(), Change: Changed, Secret: f.Secret, Diff: f.Diff(), SetBy: []Writer{}, Action: f.Fate, Note: f.Note, sentence: f.Sentence}
	switch {
	case f.Ours == nil && !f.Forgotten:
		out.Change = Added
	case f.Theirs == nil:
		out.Change = Removed
	}
	if !f.Secret {
		out.Ours, out.Live = f.Ours, f.Theirs
	}
	// The sentence cuts a long value short, and the end of an added container can be what matters.
	if out.Change == Added && !f.Secret && f.Fate != finding.Yielded && strings.HasSuffix(finding.Quote(f.Theirs), "...") {
		out.Diff = textdiff.All("", finding.AsText(f.Theirs))
	}
	if f.Beside != "" {
		out.Note = "it cannot stand beside " + f.Beside
	}
	for _, m := range f.Owners {
		out.SetBy = append(out.SetBy, Writer{Manager: m.Name, Subresource: m.Subresource, Time: m.Time})
	}
	return out
}

// What has happened to a field.
const (
	Changed = "changed"
	Added   = "added"
	Removed = "removed"
)

// A Writer is a field manager, with the time of its last write to any field of the object.
type Writer struct {
	Manager     string `json:"manager"`
	Subresource string `json:"subresource,omitempty"`
	Time        string `json:"time,omitempty"`
}

// An Unread is an object, a release or a whole stack about which the scan can say nothing.
type Unread struct {
	Stack  string `json:"stack"`
	Object string `json:"object"`
	URN    string `json:"urn"`
	Reason string `json:"reason"`
}

// An Unchecked is a resource that a scan does not cover.
type Unchecked struct {
	URN string `json:"urn"`
	// Reason completes the words "3 resources", as "of the provider random" does.
	Reason string `json:"reason"`
}

// addField lists a field once. Fields whose keys are secret share a path.
func (o *Object) addField(f Field) {
	if !slices.ContainsFunc(o.Fields, func(g Field) bool { return g.Path == f.Path && g.Action == f.Action }) {
		o.Fields = append(o.Fields, f)
	}
}

// HasDrifted is false for an object that only has yielded fields.
func (o Object) HasDrifted() bool {
	return o.Event != nil || slices.ContainsFunc(o.Fields, func(f Field) bool { return f.Action != finding.Yielded })
}
