// Package hook runs a chart's hooks as Helm does, for a Chart, which has no release for Helm to run them in.
package hook

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"tenon/internal/doc"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
)

// An Event is a moment at which hooks run.
type Event string

// The events of a Chart. It is never tested or rolled back.
const (
	PreInstall  Event = "pre-install"
	PostInstall Event = "post-install"
	PreUpgrade  Event = "pre-upgrade"
	PostUpgrade Event = "post-upgrade"
	PreDelete   Event = "pre-delete"
	PostDelete  Event = "post-delete"
)

const (
	weightAnnotation = "helm.sh/hook-weight"
	policyAnnotation = "helm.sh/hook-delete-policy"
)

// A policy says when a hook's object is deleted.
type policy string

const (
	beforeCreation policy = "before-hook-creation"
	onSuccess      policy = "hook-succeeded"
	onFailure      policy = "hook-failed"
)

// lists reports whether an annotation, which is a list with commas, has the word.
func lists(hook doc.Object, annotation, word string) bool {
	return slices.ContainsFunc(strings.Split(object.Annotation(hook, annotation), ","), func(entry string) bool {
		return strings.EqualFold(strings.TrimSpace(entry), word)
	})
}

// RunsAt reports whether a hook runs at the event.
func RunsAt(hook doc.Object, event Event) bool {
	return lists(hook, object.HookAnnotation, string(event)) && !object.HasUnknownHookEvent(hook)
}

// At returns the hooks of an event in the order in which they run: by weight, then by name, then as they were given.
func At(event Event, hooks []doc.Object) []doc.Object {
	weight := func(hook doc.Object) int {
		n, _ := strconv.Atoi(object.Annotation(hook, weightAnnotation)) // anything else is 0, as in Helm
		return n
	}
	hooks = slices.DeleteFunc(slices.Clone(hooks), func(hook doc.Object) bool { return !RunsAt(hook, event) })
	slices.SortStableFunc(hooks, func(a, b doc.Object) int {
		return cmp.Or(cmp.Compare(weight(a), weight(b)), strings.Compare(object.RefOf(a).Name, object.RefOf(b).Name))
	})
	return hooks
}

// isDeleted reports whether a hook's object is deleted at the policy's moment. A CRD never is, as its custom resources would go too.
func isDeleted(hook doc.Object, when policy) bool {
	if object.RefOf(hook).GroupKind == kinds.CRD {
		return false
	}
	return lists(hook, policyAnnotation, string(when)) || when == beforeCreation && doc.At(hook, "metadata", "annotations", policyAnnotation) == nil
}

// LosesData reports whether a hook's run first deletes any claim or Namespace of its name.
func LosesData(hook doc.Object) bool {
	kind := object.RefOf(hook).GroupKind
	return (kind == kinds.Claim || kind == kinds.Namespace) && isDeleted(hook, beforeCreation)
}

// isProcess reports whether a hook runs, so that it has to finish. Any other need only exist.
func isProcess(hook doc.Object) bool {
	kind := object.RefOf(hook).GroupKind
	return kind == kinds.Job || kind == kinds.Pod
}

// A clearance is what is done about an object that has a hook's name.
type clearance int

const (
	remove clearance = iota
	overwrite
	refuse
)

// clearanceFor follows the delete policy. Without one that covers it, Helm 3 fails. But a hook
// that an earlier run left must not stop every later one, least of all the retry of a killed run.
func clearanceFor(hook, live doc.Object) clearance {
	switch {
	case isDeleted(hook, beforeCreation):
		return remove
	case object.Annotation(live, object.HookAnnotation) == "":
		return refuse
	case isProcess(hook), object.Terminating(live):
		return remove
	}
	return overwrite
}

// Label is how messages name a hook.
func Label(hook doc.Object) string {
	ref := object.RefOf(hook)
	return ref.Kind + " " + cmp.Or(ref.Name, doc.String(hook, "metadata", "generateName")+"*")
}
