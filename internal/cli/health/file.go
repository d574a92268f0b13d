package health

import (
	"fmt"
	"slices"

	"tenon/internal/doc"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/ready"
)

// OfFile judges the objects in a file of YAML or JSON, with no cluster. Its Pods and other objects help to explain the rest.
func OfFile(name string, data []byte, rows kinds.HealthRows) (Report, error) {
	documents, err := manifest.Decode(name, data)
	if err != nil {
		return Report{}, err
	}
	if documents = manifest.Items(documents); len(documents) == 0 { // as when the command before it in a pipe has failed
		return Report{}, fmt.Errorf("%s has no objects", name)
	}
	objects := manifest.Objects(documents)
	var entries []Entry
	for _, d := range documents {
		if doc.Map(d.Object, "deployment") != nil && d.Object["kind"] == nil {
			return Report{}, fmt.Errorf("%s is a stack's export: pass it with --export", name)
		} else if doc.String(d.Object, "apiVersion") == "" || doc.String(d.Object, "kind") == "" {
			return Report{}, fmt.Errorf("%s: this is no Kubernetes object, since it lacks apiVersion or kind", d.Source)
		}
		generation := doc.At(d.Object, "metadata", "generation")
		if _, isNumber := generation.(int64); generation != nil && !isNumber {
			return Report{}, fmt.Errorf("%s: metadata.generation is not a whole number, so a stale status could not be told", d.Source)
		}
		waitFor, err := ready.ParseWaitFor(object.Annotation(d.Object, plan.WaitForAnnotation))
		if err != nil {
			return Report{}, fmt.Errorf("%s: annotation %s: %w", d.Source, plan.WaitForAnnotation, err)
		}
		around := surroundings(d.Object, objects, rows)
		v := ready.Judge(d.Object, around)
		if waitFor != nil {
			v = waitFor.Judge(d.Object)
		}
		if log, found := ready.FailedLog(d.Object, around.Pods); found && !v.EndsWait() {
			v.Reason += "\nits log: " + log.Command()
		}
		e := entryOf(nameOf(d.Object), v)
		e.Source = d.Source
		entries = append(entries, e)
	}
	return reportOf(entries), nil
}

// surroundings picks from the file what a cluster would be asked for.
func surroundings(obj doc.Object, all []doc.Object, rows kinds.HealthRows) ready.Surroundings {
	around := ready.Surroundings{AllKinds: true, Rows: rows, NoEndpoints: true}
	ofKind := func(kind, namespace string) []doc.Object {
		return slices.DeleteFunc(slices.Clone(all), func(other doc.Object) bool {
			return other["kind"] != kind || doc.String(other, "metadata", "namespace") != namespace
		})
	}
	namespace := object.RefOf(obj).Namespace
	if ready.HasPods(obj) {
		around.Pods = ofKind("Pod", namespace)
	}
	if kind := around.ChildKind(obj); kind != "" {
		around.Children = ofKind(kind, namespace)
	}
	if name := ready.StorageClassOf(obj); name != "" {
		for _, class := range ofKind("StorageClass", "") {
			if object.RefOf(class).Name == name {
				around.StorageClass = class
			}
		}
	}
	return around
}
