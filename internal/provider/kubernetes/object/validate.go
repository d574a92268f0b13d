package object

import (
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"tenon/internal/doc"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/ready"
	"tenon/internal/kube/restart"
	"tenon/internal/provider/kubernetes/resource"
	"tenon/internal/provider/kubernetes/settings"
)

// checkShape checks the little that the provider itself must be able to read. The rest is the server's to judge.
func checkShape(obj doc.Object) []resource.BadInput {
	var bad []resource.BadInput
	expect := func(what string, fits bool, keys ...string) {
		if v := doc.At(obj, keys...); v != nil && !doc.IsUnknown(v) && !fits {
			bad = append(bad, resource.Bad(doc.Keys(keys...), "must be "+what))
		}
	}
	expect("a version such as apps/v1", object.GVK(obj).Version != "", "apiVersion")
	expect("a kind's name", doc.String(obj, "kind") != "", "kind")
	expect("a map", doc.Map(obj, "metadata") != nil, "metadata")
	for _, key := range []string{"name", "namespace"} {
		text, isText := doc.At(obj, "metadata", key).(string)
		expect("a string with no / or %", isText && !strings.ContainsAny(text, "/%") && text != "." && text != "..", "metadata", key)
	}
	for _, key := range []string{"annotations", "labels"} {
		entries := doc.Map(obj, "metadata", key)
		expect("a map", entries != nil, "metadata", key)
		for _, name := range slices.Sorted(maps.Keys(entries)) {
			_, isText := entries[name].(string)
			expect("a string: put it in quotes", isText, "metadata", key, name)
		}
	}
	return bad
}

// checkSecretData names a Secret's bad keys. The server's own error would not, and could quote a value.
func checkSecretData(obj doc.Object) []resource.BadInput {
	if object.RefOf(obj).GroupKind != kinds.Secret {
		return nil
	}
	var bad []resource.BadInput
	for _, section := range []string{"data", "stringData"} {
		entries := doc.Map(obj, section)
		if v := obj[section]; entries == nil && v != nil && !doc.IsUnknown(v) {
			bad = append(bad, resource.Bad(doc.Keys(section), "must be a map"))
		}
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			text, isText := entries[key].(string)
			if !isText && entries[key] != nil && !doc.IsUnknown(entries[key]) {
				bad = append(bad, resource.Bad(doc.Keys(section, key), "must be a string"))
			} else if isText && section == "data" {
				decoded, err := base64.StdEncoding.DecodeString(text)
				if err != nil {
					bad = append(bad, resource.Bad(doc.Keys(section, key), "is not base64: encode it, or move it to stringData"))
					continue
				}
				entries[key] = base64.StdEncoding.EncodeToString(decoded) // as the server stores it, with no line breaks
			}
		}
	}
	return bad
}

func (o *Object) checkAnnotations(obj doc.Object) []resource.BadInput {
	at := doc.Keys("metadata", "annotations")
	var bad []resource.BadInput
	if _, err := o.options(obj); err != nil {
		bad = append(bad, resource.Bad(at, err.Error()))
	}
	if _, err := ready.ParseWaitFor(object.Annotation(obj, plan.WaitForAnnotation)); err != nil {
		bad = append(bad, resource.Bad(at.Key(plan.WaitForAnnotation), err.Error()))
	}
	if err := restart.CheckAnnotation(obj); err != nil {
		bad = append(bad, resource.Bad(at, err.Error()))
	}
	if object.Annotation(obj, restart.Annotation) == "true" && o.isPatch() {
		o.req.Log.Warn("a Patch restarts no pods: annotation " + restart.Annotation + " counts only on the resource that declares the whole object")
	}
	if object.Annotation(obj, plan.ManagerAnnotation) == plan.Keeper {
		bad = append(bad, resource.Bad(at.Key(plan.ManagerAnnotation), "that name is Tenon's own: choose another"))
	}
	if object.Annotation(obj, plan.RemoveAnnotation) != "" && !o.isPatch() {
		bad = append(bad, resource.Bad(at.Key(plan.RemoveAnnotation), "only a Patch can remove another's fields"))
	}
	if object.Annotation(obj, object.HookAnnotation) != "" && !o.run.Settings.QuietHooks && o.run.Settings.RenderTo == "" {
		o.req.Log.WarnOfMany("it is a Helm hook, but is managed as an ordinary object: only helm.v3.Release and helm.sh/v4:Chart run hooks. " + settings.QuietHooksAdvice)
	}
	if text := object.Annotation(obj, plan.TimeoutAnnotation); text != "" {
		if n, err := strconv.Atoi(text); err != nil || n < 0 {
			o.req.Log.Warn(fmt.Sprintf("annotation %s is %q, which is not a whole number of seconds, so it has no effect", plan.TimeoutAnnotation, text))
		}
	}
	return bad
}
