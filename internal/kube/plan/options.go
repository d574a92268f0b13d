package plan

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/finding"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/object"
)

// The annotations through which a program instructs the provider.
const (
	AutonamedAnnotation      = "pulumi.com/autonamed"
	ForceAnnotation          = finding.ForceAnnotation
	ManagerAnnotation        = "pulumi.com/patchFieldManager"
	PropagationAnnotation    = "pulumi.com/deletionPropagationPolicy"
	ReplaceUnreadyAnnotation = "pulumi.com/replaceUnready"
	SkipAwaitAnnotation      = "pulumi.com/skipAwait"
	TimeoutAnnotation        = "pulumi.com/timeoutSeconds"
	WaitForAnnotation        = "pulumi.com/waitFor"
	YieldAnnotation          = finding.YieldAnnotation
	GiveBackAnnotation       = "tenon/giveBack"
	RemoveAnnotation         = "tenon/remove"
)

// HolderAnnotation marks an adopted object with a token that only its newest
// resource knows. The resource that it was adopted from sees that, and spares it.
const HolderAnnotation = "tenon/holder"

var controlAnnotations = []string{
	ForceAnnotation, ManagerAnnotation, PropagationAnnotation, ReplaceUnreadyAnnotation,
	SkipAwaitAnnotation, TimeoutAnnotation, WaitForAnnotation, YieldAnnotation, GiveBackAnnotation, RemoveAnnotation,
}

func isControlAnnotation(n *field.Node) bool {
	return len(n.At) == 3 && n.At.HasPrefix(doc.Keys("metadata", "annotations")) && slices.Contains(controlAnnotations, n.At[2].Key)
}

// Options are the user's instructions for one resource.
type Options struct {
	// Force takes every declared field, whoever has it.
	Force bool
	// Overwrite takes what would be a conflict, as client-side apply does, but still yields.
	Overwrite bool
	// Remove lists the fields that a Patch removes, whoever has them.
	Remove []field.Pattern
	Yield  YieldRules
	// NoGiveBack makes a Patch release its fields without restoring them.
	NoGiveBack bool
	// Ignore is the resource's ignoreChanges.
	Ignore []field.Pattern
	// MutableData updates an auto-named ConfigMap's or Secret's data in place.
	MutableData bool
	// Restart, if set, is written to a workload's restart.Trigger.
	Restart string
	// NewData, if set, goes into the journal with a write that changes some value.
	NewData journal.DataChange
	// MayAdopt is set if the user has asked for existing objects to be taken over.
	MayAdopt bool
	// AllowsCRDChange, if set, reports whether the CRD of that name may get a schema that does not fit its objects.
	AllowsCRDChange func(name string) bool
	// Predecessors names the managers of the stack's earlier resources for an object that is being adopted.
	Predecessors []string
}

// Annotated returns the options with the object's annotations laid over them.
func (o Options) Annotated(obj doc.Object) (Options, error) {
	o.Force = o.Force || object.Annotation(obj, ForceAnnotation) == "true"
	var err error
	if o.NoGiveBack, err = ParseNoGiveBack(object.Annotation(obj, GiveBackAnnotation), o.NoGiveBack); err != nil {
		return o, fmt.Errorf("annotation %s: %w", GiveBackAnnotation, err)
	}
	if o.Yield, err = o.Yield.With(object.Annotation(obj, YieldAnnotation)); err != nil {
		return o, fmt.Errorf("annotation %s: %w", YieldAnnotation, err)
	}
	if o.Remove, err = parsePaths(object.Annotation(obj, RemoveAnnotation)); err != nil {
		return o, fmt.Errorf("annotation %s: %w", RemoveAnnotation, err)
	}
	return o, nil
}

func parsePaths(text string) ([]field.Pattern, error) {
	var paths []string
	if text != "" && json.Unmarshal([]byte(text), &paths) != nil {
		return nil, fmt.Errorf(`%q is not JSON such as ["metadata.labels.x"]`, text)
	}
	return field.ParsePatterns(paths...)
}

// ParseNoGiveBack reads the giveBack setting or annotation, and returns its opposite.
func ParseNoGiveBack(text string, fallback bool) (bool, error) {
	switch text {
	case "":
		return fallback, nil
	case "true", "false":
		return text == "false", nil
	}
	return fallback, fmt.Errorf(`%q is neither "true" nor "false"`, text)
}

// YieldRules are the user's changes to the table of fields left to controllers.
type YieldRules struct {
	// Off turns all yielding off.
	Off   bool
	rules []yieldRule
}

type yieldRule struct {
	manager string
	paths   []field.Pattern
}

// With returns the rules with a setting or annotation laid over them: "false",
// "true", or a JSON map from a manager's name, or "*", to a list of paths.
func (r YieldRules) With(text string) (YieldRules, error) {
	if text == "" {
		return r, nil
	}
	if r.Off = text == "false"; r.Off || text == "true" {
		return r, nil
	}
	var byManager map[string][]string
	if json.Unmarshal([]byte(text), &byManager) != nil {
		return r, fmt.Errorf(`%q is not "true", "false" or JSON such as {"my-operator": ["spec.replicas"]}`, text)
	}
	for _, manager := range slices.Sorted(maps.Keys(byManager)) {
		paths, err := field.ParsePatterns(byManager[manager]...)
		if err != nil {
			return r, err
		}
		r.rules = append(slices.Clip(r.rules), yieldRule{manager, paths})
	}
	return r, nil
}

func (r YieldRules) covers(m field.Manager, leaf *field.Node) bool {
	return slices.ContainsFunc(r.rules, func(rule yieldRule) bool {
		return (rule.manager == "*" || rule.manager == m.Name) && covered(rule.paths, leaf)
	})
}
