package inspect

import (
	"bufio"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	pulumi "github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"
	kubejson "k8s.io/apimachinery/pkg/util/json"

	"tenon/internal/change"
	"tenon/internal/doc"
)

// Events are what Pulumi's engine has said in a preview. They hold no secret.
type Events struct {
	Steps    []Step
	Messages []Message
	// Finished is set if the engine came to its summary.
	Finished bool

	// config is the stack's configuration, by keys such as kubernetes:context.
	config doc.Object
	// stack is the last step of the stack's own resource, which has its outputs.
	stack doc.Object
	// plannedOutputs has the names of the outputs that change. It is nil without the engine's plan.
	plannedOutputs map[string]bool
}

// A Step is one thing that the engine would do to a resource.
type Step struct {
	// Op is the engine's name for it, such as same, create-replacement or delete.
	Op  string
	URN urn.URN
	// OldURN and OldID identify the stored resource, and Retained says that its delete leaves it where it is.
	OldURN   urn.URN
	OldID    string
	Retained bool
	// Provider is the name of the resource's provider, if it has one.
	Provider string
	// providerReference is that provider's URN and ID, as in Stored.
	providerReference string
	Parent            urn.URN
	// Notes name the options against a delete that the resource gains or loses. The engine counts neither as a change.
	Notes []change.Note
	// IsComponent is set for a resource that only groups others.
	IsComponent bool
	// Inputs are the new ones, or the old ones if the resource has no new ones.
	Inputs doc.Object
	// Fields is the engine's diff.
	Fields []change.Field
}

// Deletes reports whether the step ends a stored resource.
func (s Step) Deletes() bool { return s.Op == "delete" || s.Op == "delete-replaced" }

// keeps reports whether the program still has the stored resource.
func (s Step) keeps() bool { return s.Op == "same" || s.Op == "update" }

// Replaces reports whether the step brings a resource in place of a stored one.
func (s Step) Replaces() bool {
	return s.Op == "create-replacement" || s.Op == "replace" || s.Op == "import-replacement"
}

// A Message is a diagnostic, or the violation of a policy. Its URN is "" if it is about no resource.
type Message struct {
	URN urn.URN
	// Severity is info, warning or error.
	Severity, Text string
}

// ReadEvents reads the stream that `pulumi preview --json` prints under PULUMI_ENABLE_STREAMING_JSON_PREVIEW.
func ReadEvents(stream io.Reader) (events Events, err error) {
	lines := bufio.NewReader(stream)
	for err == nil {
		var line []byte
		var event doc.Object
		line, err = lines.ReadBytes('\n')
		if kubejson.Unmarshal(line, &event) == nil {
			events.add(event)
		} else if text := strings.TrimSpace(string(line)); text != "" && text[0] != '{' { // Pulumi prints some notices beside the events
			events.Messages = append(events.Messages, Message{Severity: "info", Text: text})
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return events, err
}

func (e *Events) add(event doc.Object) {
	if step := doc.Map(event, "resourcePreEvent", "metadata"); step != nil && urn.URN(doc.String(step, "urn")).IsValid() {
		e.Steps = append(e.Steps, stepOf(step))
	}
	if step := doc.Map(event, "resOutputsEvent", "metadata"); doc.String(step, "type") == "pulumi:pulumi:Stack" {
		e.stack = step
	}
	if d := doc.Map(event, "diagnosticEvent"); d != nil && !doc.Bool(d, "ephemeral") {
		severity, _, _ := strings.Cut(doc.String(d, "severity"), "#") // a program's standard error is info#err
		e.Messages = append(e.Messages, Message{urn.URN(doc.String(d, "urn")), severity, strings.TrimSpace(doc.String(d, "message"))})
	}
	if violation := doc.Map(event, "policyEvent"); violation != nil {
		m := Message{urn.URN(doc.String(violation, "resourceUrn")), "warning", "policy " + doc.String(violation, "policyName") + ": " + strings.TrimSpace(doc.String(violation, "message"))}
		if doc.String(violation, "enforcementLevel") == "mandatory" {
			m.Severity = "error"
		}
		e.Messages = append(e.Messages, m)
	}
	if config := doc.Map(event, "preludeEvent", "config"); config != nil {
		e.config = config
	}
	e.Finished = e.Finished || event["summaryEvent"] != nil
}

// ReadPlan takes what `pulumi preview --save-plan` has written. In the events all secrets look
// alike, so only the plan tells whether an output goes from one secret to another.
func (e *Events) ReadPlan(data []byte) {
	var plan doc.Object
	if kubejson.Unmarshal(data, &plan) != nil {
		return
	}
	if diff := doc.Map(plan, "resourcePlans", doc.String(e.stack, "urn"), "goal", "outputDiff"); diff != nil {
		e.plannedOutputs = map[string]bool{}
		for name := range doc.Map(diff, "updates") {
			e.plannedOutputs[name] = true
		}
	}
}

// Outputs lists the changes to the stack's outputs. Without the engine's plan, it lists each secret one as not known.
func (e Events) Outputs() []change.Field {
	if doc.Map(e.stack, "new") == nil { // the stack is destroyed
		return nil
	}
	step := blinded(doc.Clone(e.stack))
	old, now := doc.Map(step, "old", "outputs"), doc.Map(step, "new", "outputs")
	fields := differences(old, now)
	for _, name := range slices.Sorted(maps.Keys(now)) {
		isSecret := doc.Any(doc.At(e.stack, "new", "outputs", name), func(v any) bool { return v == sig.Secret })
		f := change.Field{Path: doc.Keys(name).String(), Old: change.Secret, New: change.Secret}
		switch {
		case !isSecret || change.Compare("", old[name], now[name]) != nil: // the events show all that there is to show
		case e.plannedOutputs == nil:
			f.New = change.Unknown
			fields = append(fields, f)
		case e.plannedOutputs[name]:
			fields = append(fields, f)
		}
	}
	return fields
}

func stepOf(step doc.Object) Step {
	old, now := valuesOf(step, "old", "inputs"), valuesOf(step, "new", "inputs")
	s := Step{
		Op: doc.String(step, "op"), URN: urn.URN(doc.String(step, "urn")),
		OldURN: urn.URN(doc.String(step, "old", "urn")), OldID: doc.String(step, "old", "id"), Retained: doc.Bool(step, "old", "retainOnDelete"),
		IsComponent: !doc.Bool(step, "old", "custom") && !doc.Bool(step, "new", "custom"), Inputs: now,
		Parent: urn.URN(doc.String(step, "new", "parent")),
	}
	if reference := doc.String(step, "provider"); strings.Contains(reference, "::") { // it is a URN and an ID
		s.Provider, s.providerReference = urn.URN(reference[:strings.LastIndex(reference, "::")]).Name(), reference
	}
	for _, option := range []string{"retainOnDelete", "protect"} {
		switch had, has := doc.Bool(step, "old", option), doc.Bool(step, "new", option); {
		case !s.keeps() || had == has:
		case had:
			s.Notes = append(s.Notes, change.Note{Topic: change.Warning, Text: "it loses the option " + option + ", so a later run can delete it"})
		default:
			s.Notes = append(s.Notes, change.Note{Topic: change.Info, Text: "it gains the option " + option})
		}
	}
	switch detailed := doc.Map(step, "detailedDiff"); {
	case doc.Map(step, "new") == nil:
		s.Inputs = old
	case s.Op == "same" || s.Op == "refresh" || s.Op == "import" && len(detailed) == 0:
	case len(detailed) > 0:
		outputs := valuesOf(step, "old", "outputs")
		for _, path := range slices.Sorted(maps.Keys(detailed)) {
			from := outputs
			if doc.Bool(detailed[path], "inputDiff") {
				from = old
			}
			s.Fields = append(s.Fields, fieldsAt(path, from, now, strings.HasSuffix(doc.String(detailed[path], "diffKind"), "-replace"))...)
		}
	case len(doc.List(step, "diffs")) > 0:
		for _, key := range doc.List(step, "diffs") {
			s.Fields = append(s.Fields, fieldsAt(doc.Keys(doc.String(key)).String(), old, now, slices.Contains(doc.List(step, "keys"), key))...)
		}
	default:
		s.Fields = differences(old, now)
	}
	return s
}

func differences(old, now doc.Object) (fields []change.Field) {
	for _, f := range change.Compare("", doc.Overlay(old, nil), doc.Overlay(now, nil)) {
		fields = append(fields, withOldMasked(f))
	}
	return fields
}

// fieldsAt returns at least one field for a path that the engine says has changed. Two secrets look alike.
func fieldsAt(path string, old, now doc.Object, replaces bool) []change.Field {
	before, after := valueAt(old, path), valueAt(now, path)
	fields := change.Compare(path, before, after)
	if fields == nil {
		fields = []change.Field{{Path: path, Old: before, New: after}}
	}
	for i, f := range fields {
		f.Replaces = replaces
		fields[i] = withOldMasked(f)
	}
	return fields
}

// withOldMasked hides the old value of a field that is secret now, since the program may only just have marked that very value as one.
func withOldMasked(f change.Field) change.Field {
	if f.Old != nil && doc.Any(f.New, func(v any) bool { return v == change.Secret }) {
		f.Old = change.Secret
	}
	return f
}

func valueAt(v any, path string) any {
	steps, err := pulumi.ParsePropertyPath(path)
	if err != nil {
		return doc.At(v, path)
	}
	for _, step := range steps {
		if v == change.Secret {
			break
		}
		switch step := step.(type) {
		case string:
			v = doc.At(v, step)
		case int:
			v = doc.Path{}.Index(step).Get(v)
		}
	}
	return v
}

// valuesOf returns some properties of a step, with what stands for a secret and for an unknown value.
func valuesOf(step doc.Object, keys ...string) doc.Object {
	values := doc.Map(blinded(doc.At(step, keys...)))
	maps.DeleteFunc(values, func(key string, _ any) bool { return strings.HasPrefix(key, "__") }) // Pulumi hides these too
	return values
}

func blinded(v any) any {
	switch v := v.(type) {
	case string:
		if v == sig.UnknownStringValue {
			return doc.Unknown{}
		}
	case []any:
		for i, item := range v {
			v[i] = blinded(item)
		}
	case doc.Object:
		if v[sig.Key] == sig.Secret {
			return change.Secret
		}
		delete(v, sig.Key)
		for key, child := range v {
			v[key] = blinded(child)
		}
	}
	return v
}
