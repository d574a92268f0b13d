package release

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/kube"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/cli-runtime/pkg/resource"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// Update takes the objects from original to target, and deletes those that target lacks.
// The first Update of an operation also undoes what unfinished revisions have written.
func (c client) Update(original, target kube.ResourceList, options ...kube.ClientUpdateOption) (*kube.Result, error) {
	var attempts []kube.ResourceList
	for _, v := range c.op.attempts {
		objects, err := c.Build(strings.NewReader(v.record.Manifest), false)
		if err != nil {
			c.op.Report.Warn(fmt.Sprintf("what revision %d wrote before it failed may stay: %v", v.Number(), err))
		}
		attempts = append(attempts, objects)
	}
	c.op.attempts = nil
	gone, err := c.op.toDelete(original, target, attempts)
	if err != nil {
		return &kube.Result{}, err
	}

	// The cluster may hold either revision's values, so one order of the two writes may pass through an invalid object.
	undoErr := c.undo(attempts, original, target, options)
	result, err := c.write(slices.Concat(original.Intersect(target), gone), target, options)
	if err == nil && undoErr != nil {
		err = c.undo(attempts, original, target, options)
	}
	return result, err
}

// toDelete returns the objects that target lacks and that are still the release's.
func (op *operation) toDelete(original, target kube.ResourceList, attempts []kube.ResourceList) (kube.ResourceList, error) {
	gone := original.Difference(target)
	for _, objects := range attempts {
		gone = append(gone, objects.Difference(target).Difference(gone)...)
	}
	var existing []found
	gone = gone.Filter(func(info *resource.Info) bool {
		f, err := op.read(idsOf(kube.ResourceList{info}))
		if err != nil {
			op.Report.Warn(fmt.Sprintf("an object that the release no longer has is not deleted: %v", err))
		}
		// A failed revision may have failed just because somebody else has the object.
		if len(f) == 0 || !original.Contains(info) && !op.owns(f[0].live) {
			return false
		}
		existing = append(existing, f[0])
		return true
	})
	op.spare(existing)
	for _, f := range existing {
		if op.taken[f.ref()] { // a rollback must not delete what was there before the upgrade
			op.spared[f.ref()] = true
		}
	}
	gone = op.withoutSpared(gone)
	// An upgrade has checked most of these already, but a rollback has not.
	if err := op.checkDeletes(idsOf(gone), refsOf(idsOf(target)), isNotKept); err != nil {
		return nil, err
	}
	return gone, op.disown(existing)
}

func (op *operation) withoutSpared(resources kube.ResourceList) kube.ResourceList {
	return resources.Filter(func(info *resource.Info) bool { return !op.isSpared(idOf(info)) })
}

// undo takes to the target each object that an unfinished revision declares otherwise than original does.
func (c client) undo(attempts []kube.ResourceList, original, target kube.ResourceList, options []kube.ClientUpdateOption) error {
	for _, objects := range attempts {
		differing := objects.Intersect(target).Filter(func(info *resource.Info) bool {
			base := original.Get(info)
			return base != nil && !reflect.DeepEqual(base.Object, info.Object)
		})
		if len(differing) == 0 {
			continue
		}
		if _, err := c.write(differing, target.Intersect(differing), options); err != nil {
			return err
		}
	}
	return nil
}

// write has Helm write copies of the objects, from which the fields that are left to controllers have been taken out.
func (c client) write(original, target kube.ResourceList, options []kube.ClientUpdateOption) (*kube.Result, error) {
	original, target = copyOf(original), copyOf(target)
	for _, info := range target {
		base := original.Get(info)
		if base == nil {
			continue
		}
		last, now := contentOf(base), contentOf(info)
		if err := c.op.yield(idOf(info), last, now); err != nil {
			c.op.Report.Warn(fmt.Sprintf("what a controller has set in %s may be overwritten: %v", idOf(info).ref, err))
		}
		// Helm compares a custom resource with its old manifest only, so it would write nothing to one that it takes over.
		if c.op.taken[idOf(info).ref] && reflect.DeepEqual(last, now) {
			base.Object = &unstructured.Unstructured{Object: object.Stub(now)}
		}
	}
	return c.Interface.Update(original, target, options...)
}

func copyOf(resources kube.ResourceList) kube.ResourceList {
	copies := make(kube.ResourceList, len(resources))
	for i, info := range resources {
		copies[i] = new(*info)
		copies[i].Object = info.Object.DeepCopyObject()
	}
	return copies
}

func contentOf(info *resource.Info) doc.Object {
	return info.Object.(*unstructured.Unstructured).Object
}

// yield takes the fields that are left to controllers out of the old and the new object, so that Helm's patch does not name them.
func (op *operation) yield(o id, last, now doc.Object) error {
	if kind := o.ref.GroupKind; kinds.BuiltIn(kind.Group) && len(kinds.Of(kind).Yields) == 0 && doc.At(last, "spec", "replicas") == nil {
		return nil
	}
	existing, err := op.read([]id{o})
	if err != nil || len(existing) == 0 {
		return err
	}
	shape, err := existing[0].resource.Shape(op.ctx)
	if err != nil {
		return err
	}
	options, _ := op.Settings.Ownership.Annotated(now) // an annotation that is not understood has never stopped an upgrade
	yielded, err := plan.ReleaseYields(shape, last, now, existing[0].live, options)
	for _, theirs := range yielded {
		if !theirs.Equal(shape.Tree(last).Find(theirs.Path)) {
			op.Report.Info(fmt.Sprintf("%s: %s is left to the controller that has set it", o.ref, field.Spell(theirs.Path)))
		}
		if !op.Options.ForceUpdate {
			shape.Remove(last, theirs.Path)
			shape.Remove(now, theirs.Path)
		} else if shape.Tree(now).Find(theirs.Parent.Path) != nil { // the whole object is replaced
			shape.Put(now, theirs.Path, theirs.Value)
		}
	}
	return err
}
