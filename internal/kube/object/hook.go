package object

import (
	"slices"
	"strings"

	"tenon/internal/doc"
)

// HookAnnotation lists the events at which Helm runs an object as a hook.
const HookAnnotation = "helm.sh/hook"

var hookEvents = []string{
	"pre-install", "post-install", "pre-upgrade", "post-upgrade", "pre-delete", "post-delete", "pre-rollback", "post-rollback", "test", "test-success",
}

// HasUnknownHookEvent reports whether an object is a hook for an event that Helm does not know, such as Helm 2's crd-install.
// Helm drops such a document, whichever other events it names.
func HasUnknownHookEvent(obj doc.Object) bool {
	events, isHook := doc.At(obj, "metadata", "annotations", HookAnnotation).(string)
	return isHook && slices.ContainsFunc(strings.Split(events, ","), func(event string) bool {
		return !slices.Contains(hookEvents, strings.ToLower(strings.TrimSpace(event)))
	})
}
