package drift

import (
	"slices"

	"tenon/internal/kube/finding"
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
	// OtherResources counts the stack's resources that are not on a cluster, which a scan does not cover.
	OtherResources int `json:"otherResources"`
}

// An Object is one object that is not as a resource declares it, or a Helm release that is not as the state has it.
type Object struct {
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

// An Unread is an object or a release about which the scan can say nothing.
type Unread struct {
	Object string `json:"object"`
	URN    string `json:"urn"`
	Reason string `json:"reason"`
}

// HasDrifted is false for an object that only has yielded fields.
func (o Object) HasDrifted() bool {
	return o.Event != nil || slices.ContainsFunc(o.Fields, func(f Field) bool { return f.Action != finding.Yielded })
}
