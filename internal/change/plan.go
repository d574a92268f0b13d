// Package change describes what an update will do, in terms that fit any provider. Providers report
// these plans during a preview, and `tenon preview` shows them. It does no I/O.
package change

// DirVariable is the environment variable that asks providers for their plans. It names a folder, in which each
// provider process writes a file of its own, with one Plan in JSON on each line.
const DirVariable = "TENON_PLANS_DIR"

// A Plan says what will happen to one resource, or to one of the objects that a resource stands for.
// Plans with the same URN and Via are about the same thing, and are merged, if Via is empty or their Objects are the same.
type Plan struct {
	// URN is the resource that makes the change.
	URN string `json:"urn"`
	// Object is the name that a user knows the thing by. Its first word is its kind, as in "Deployment shop/web".
	Object string `json:"object"`
	// Via names the resource if the object is not the resource itself, as for a Helm release's objects and a Patch's target.
	Via string `json:"via,omitempty"`
	// ID identifies the existing object, if there is one, among all providers' objects.
	ID string `json:"id,omitempty"`
	// Action may be left empty in a plan that only adds notes. The action and the fields then come from Pulumi's own diff.
	Action Action  `json:"action"`
	Fields []Field `json:"fields,omitempty"`
	Notes  []Note  `json:"notes,omitempty"`
	// Hidden names the inputs whose values must be masked in Pulumi's own diff, though the program has not marked them as secret.
	Hidden []string `json:"hidden,omitempty"`
}

// An Action is what happens to an object as a whole.
type Action string

// The actions. Their names are part of the output of `tenon preview`.
const (
	Create  Action = "create"
	Update  Action = "update"
	Replace Action = "replace"
	Delete  Action = "delete"
	// Adopt takes over an object that exists. The fields are compared with the live object.
	Adopt Action = "adopt"
	// Forget takes an object out of the stack, and leaves it where it is.
	Forget Action = "forget"
	// None leaves the object as it is, though Pulumi's state may change.
	None Action = "none"
)

// A Field is one value that changes.
type Field struct {
	Path string `json:"path"`
	// Old and New are parts of documents. Either is nil if the field is absent, and may be or hold Secret or Unknown.
	Old any `json:"old,omitempty"`
	New any `json:"new,omitempty"`
	// Replaces is set if this change is a reason for the replacement.
	Replaces bool `json:"replaces,omitempty"`
	// Overwrites is set if somebody else has made the old value what it is. SetBy names them, if that is known.
	Overwrites bool   `json:"overwrites,omitempty"`
	SetBy      string `json:"setBy,omitempty"`
}

// These stand for the values that cannot be shown.
const (
	Secret  = "[secret]"
	Unknown = "[not known yet]"
)

// A Note is a consequence that the fields do not show.
type Note struct {
	Topic Topic `json:"topic"`
	// Text follows the object's name. It should not repeat that name, so that equal notes can be shown once.
	Text string `json:"text"`
	// Items lists what the text is about, most important first. Only the first few may be shown.
	Items []string `json:"items,omitempty"`
}

// A Topic is the part of the page that a note belongs to.
type Topic string

// The topics, worst first.
const (
	DataLoss Topic = "data-loss"
	// Refusal says that the update will fail on this object.
	Refusal Topic = "refusal"
	Restart Topic = "restart"
	Warning Topic = "warning"
	Info    Topic = "info"
)

// Note adds a note to the plan.
func (p *Plan) Note(topic Topic, text string, items ...string) {
	p.Notes = append(p.Notes, Note{topic, text, items})
}
