package restart

import (
	"cmp"
	"slices"

	"tenon/internal/doc"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
)

// A Reference is a workload's use of a ConfigMap or a Secret.
type Reference struct {
	object.Ref
	// IsOptional is set if the pods start without the object.
	IsOptional bool
}

// key names the object within the workload's namespace.
func (r Reference) key() string { return r.Kind + "/" + r.Name }

// Rolls reports whether an object is of a kind that replaces its pods when its pod template changes.
// A Job's pods must not run again, and each run of a CronJob starts with the data of the day.
func Rolls(obj doc.Object) bool {
	ref := object.RefOf(obj)
	return ref.Group == "apps" && slices.Contains([]string{"DaemonSet", "Deployment", "StatefulSet"}, ref.Kind)
}

// IsSource reports whether an object is a ConfigMap or a Secret.
func IsSource(obj doc.Object) bool { return kinds.Of(object.RefOf(obj).GroupKind).Data != nil }

// IsData reports whether a position lies in the data of a ConfigMap or a Secret.
func IsData(source doc.Object, at doc.Path) bool {
	return len(at) > 0 && slices.Contains(kinds.Of(object.RefOf(source).GroupKind).Data, at[0].Key)
}

// SameData reports whether two copies of a ConfigMap or a Secret give a pod the same data.
func SameData(a, b doc.Object) bool {
	data := func(source doc.Object) doc.Object {
		source = doc.Clone(source)
		object.FoldStringData(source)
		return doc.Overlay(doc.Map(source, "data"), doc.Map(source, "binaryData"))
	}
	return len(doc.Compare(data(a), data(b))) == 0
}

// Reads lists, once each and in order, the ConfigMaps and Secrets whose data the containers of a workload
// can see. The kubelet reads an image pull secret anew for each pull, so that is not among them.
func Reads(workload doc.Object) []Reference {
	if !Rolls(workload) {
		return nil
	}
	var found []Reference
	add := func(holder any, configMapKey, secretKey string) {
		for key, ref := range map[string]object.Ref{configMapKey: {GroupKind: kinds.ConfigMap}, secretKey: {GroupKind: kinds.Secret}} {
			ref.Namespace = object.RefOf(workload).Namespace
			ref.Name = cmp.Or(doc.String(holder, key, "name"), doc.String(holder, key, "secretName"))
			isOptional := doc.Bool(holder, key, "optional")
			if i := slices.IndexFunc(found, func(r Reference) bool { return r.Ref == ref }); i >= 0 {
				found[i].IsOptional = found[i].IsOptional && isOptional
			} else if ref.Name != "" {
				found = append(found, Reference{ref, isOptional})
			}
		}
	}
	pod := doc.Map(workload, "spec", "template", "spec")
	for _, volume := range doc.List(pod, "volumes") {
		add(volume, "configMap", "secret")
		for _, source := range doc.List(volume, "projected", "sources") {
			add(source, "configMap", "secret")
		}
	}
	for _, container := range slices.Concat(doc.List(pod, "initContainers"), doc.List(pod, "containers")) {
		for _, source := range doc.List(container, "envFrom") {
			add(source, "configMapRef", "secretRef")
		}
		for _, variable := range doc.List(container, "env") {
			add(doc.At(variable, "valueFrom"), "configMapKeyRef", "secretKeyRef")
		}
	}
	slices.SortFunc(found, func(a, b Reference) int { return cmp.Compare(a.key(), b.key()) })
	return found
}
