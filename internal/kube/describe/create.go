package describe

import (
	"fmt"
	"slices"
	"strings"

	"tenon/internal/change"
	"tenon/internal/doc"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
)

// Create returns the plan for a new object. It has all that is declared, and notes the privileges that the object grants or takes.
func Create(d Declaration) change.Plan {
	masked := d.Masked()
	p := change.Plan{Action: change.Create, Fields: change.Compare("", doc.Object{}, contentOf(masked))}
	for _, text := range privilegesOf(masked) {
		p.Note(change.Info, text)
	}
	return p
}

// Masked returns a copy of the object without its secret values. A Secret's data keeps its keys. It returns nil if all of the object is secret.
func (d Declaration) Masked() doc.Object {
	obj, secrets := doc.Clone(d.Object), slices.Clone(d.Secrets)
	for _, at := range object.SecretPaths(obj) {
		if doc.Map(at.Get(obj)) == nil {
			secrets = append(secrets, at)
		}
		for key := range doc.Map(at.Get(obj)) {
			secrets = append(secrets, at.Key(key))
		}
	}
	for _, at := range secrets {
		if len(at) == 0 {
			return nil
		} else if at.Get(obj) != nil {
			at.Replace(obj, change.Secret)
		}
	}
	return obj
}

// hostAccess lists the fields by which a pod leaves its sandbox.
var hostAccess = []string{"privileged", "hostPath", "hostNetwork", "hostPID", "hostIPC"}

// privilegesOf says what a reviewer must know of a new object, even where only its name is shown.
func privilegesOf(obj doc.Object) (texts []string) {
	kind := object.RefOf(obj).GroupKind
	if role := doc.Map(obj, "roleRef"); kind.Group == kinds.RBAC && role != nil {
		var subjects []string
		for _, s := range doc.List(obj, "subjects") {
			ref := object.Ref{Namespace: doc.String(s, "namespace"), Name: doc.String(s, "name")}
			subjects = append(subjects, doc.String(s, "kind")+" "+ref.ID())
		}
		texts = append(texts, strings.TrimSuffix(fmt.Sprintf("grants %s %s to %s", doc.String(role, "kind"), doc.String(role, "name"), strings.Join(subjects, ", ")), " to "))
	}
	if kind.Group == kinds.RBAC && slices.ContainsFunc(doc.List(obj, "rules"), func(rule any) bool { return slices.Contains(doc.List(rule, "resources"), "*") }) {
		texts = append(texts, "has a rule for all resources")
	}
	if kind == kinds.CRD { // its schema may name such fields
		return texts
	}
	set := doc.Where(obj["spec"], func(v any) bool { return v != nil && v != false })
	used := slices.DeleteFunc(slices.Clone(hostAccess), func(name string) bool {
		return !slices.ContainsFunc(set, func(at doc.Path) bool { return slices.Contains(at, doc.Step{Key: name}) })
	})
	if len(used) > 0 {
		texts = append(texts, "uses "+strings.Join(used, ", "))
	}
	return texts
}

// Hook returns the plan for the object of a chart's hook that will run.
func Hook(d Declaration) change.Plan {
	p := Create(d)
	p.Note(change.Info, "it is a hook of the chart")
	return p
}

// HookLoss is the note for a hook whose run deletes an object that holds data.
var HookLoss = change.Note{Topic: change.DataLoss, Text: "as a hook, it is deleted and made again, without what it holds"}
