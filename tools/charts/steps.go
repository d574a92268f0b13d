package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
)

var steps = []struct {
	name string
	run  func(*trial, context.Context) error
}{
	{"install", (*trial).install},
	{"unchanged", (*trial).unchanged},
	{"upgrade", (*trial).upgrade},
	{"mend", (*trial).mend},
	{"move", (*trial).move},
	{"destroy", (*trial).destroy},
}

var secrets = schema.GroupResource{Resource: "secrets"}

// up writes the program, previews it and applies it. It then renders the chart with the flags, and checks the
// action's hooks and the cluster.
func (t *trial) up(ctx context.Context, action string, revision int, flags ...string) error {
	if err := t.writeProgram(); err != nil {
		return err
	}
	previewed := errors.Join(t.try(ctx, "preview", "--diff"), t.checkNoWrites(ctx))
	before := t.rendered
	err := t.pulumi(ctx, "up", "--yes", "--skip-preview")
	if err == nil {
		err = t.render(ctx, flags...)
	}
	if err != nil {
		return errors.Join(previewed, err)
	}
	if action == "upgrade" && t.form == asRelease {
		t.rendered.keepStaleCRDsOf(before, t.output.String())
	}
	return errors.Join(previewed, t.checkHooks(ctx, action), t.checkCluster(ctx, revision))
}

func (t *trial) emptyPreview(ctx context.Context) error {
	return errors.Join(t.try(ctx, "preview", "--diff", "--expect-no-changes"), t.checkNoWrites(ctx))
}

func (t *trial) refresh(ctx context.Context) error {
	return t.pulumi(ctx, "refresh", "--yes", "--skip-preview")
}

func (t *trial) install(ctx context.Context) error { return t.up(ctx, "install", 1) }

func (t *trial) unchanged(ctx context.Context) error {
	return errors.Join(t.emptyPreview(ctx), t.refresh(ctx), t.emptyPreview(ctx))
}

func (t *trial) upgrade(ctx context.Context) error {
	var flags []string
	if t.form == asRelease { // a Chart's objects are always rendered as for an install
		flags = []string{"--is-upgrade"}
	}
	before := t.rendered.objects
	t.source = t.next
	if err := t.up(ctx, "upgrade", 2, flags...); err != nil {
		return err
	}
	if slices.EqualFunc(before, t.rendered.objects, func(a, b manifest) bool { return reflect.DeepEqual(a.Object, b.Object) }) {
		return errors.New("both versions render the same objects, so nothing was upgraded; give the old folder a version or values that differ")
	}
	return t.emptyPreview(ctx)
}

// mend changes one object and deletes another, as a person would, and expects a refresh and an update to undo both.
func (t *trial) mend(ctx context.Context) error {
	changed, deleted, err := t.drift(ctx)
	if err == nil {
		err = t.refresh(ctx)
	}
	if err != nil {
		return err
	}
	start := t.output.Len()
	failures := []error{t.try(ctx, "preview", "--diff"), t.checkNoWrites(ctx)}
	for _, word := range []string{changed.GetKind(), changed.key.name, driftedValue, deleted.GetKind(), deleted.key.name} {
		if !strings.Contains(t.output.String()[start:], word) {
			failures = append(failures, fmt.Errorf("the preview does not mention %q", word))
		}
	}
	if err := t.pulumi(ctx, "up", "--yes", "--skip-preview"); err != nil {
		return err
	}
	return errors.Join(append(failures, t.checkHooks(ctx, ""), t.checkCluster(ctx, 2))...)
}

const driftedValue = "changed-by-hand"

// drift changes a Deployment's image or else a label, and deletes a Service or else another object.
func (t *trial) drift(ctx context.Context) (changed, deleted manifest, err error) {
	changed, canChange := firstOf(t.rendered.objects, func(o *unstructured.Unstructured) bool {
		return o.GetKind() == "Deployment" || len(o.GetLabels()) > 0
	}, "Deployment", "ServiceAccount")
	deleted, canDelete := firstOf(t.rendered.objects, func(o *unstructured.Unstructured) bool {
		return o != changed.Unstructured && o.GetKind() != "CustomResourceDefinition" && o.GetKind() != "Namespace"
	}, "Service", "ConfigMap")
	if !canChange || !canDelete {
		return changed, deleted, errors.New("to drift, a chart needs a Deployment or an object with a label, and one more object")
	}
	path := "/spec/template/spec/containers/0/image"
	if changed.GetKind() != "Deployment" {
		path = "/metadata/labels/" + strings.ReplaceAll(slices.Max(slices.Collect(maps.Keys(changed.GetLabels()))), "/", "~1")
	}
	patch := fmt.Appendf(nil, `[{"op": "replace", "path": %q, "value": %q}]`, path, driftedValue)
	if _, err := t.clientFor(changed).Patch(ctx, changed.key.name, types.JSONPatchType, patch, metav1.PatchOptions{FieldManager: "kubectl-edit"}); err != nil {
		return changed, deleted, err
	}
	return changed, deleted, t.clientFor(deleted).Delete(ctx, deleted.key.name, metav1.DeleteOptions{})
}

// move replaces the resource by one of the other form. That is an install, with its hooks, on the same objects.
func (t *trial) move(ctx context.Context) error {
	before, err := t.inventory(ctx)
	if err != nil {
		return err
	}
	moved, action := t.rendered.objects, "install"
	if t.form == asChart {
		t.form = asRelease
	} else {
		t.form, action = asChart, "" // a Chart runs no install hook for objects that are installed already
	}
	t.env = append(t.env, "PULUMI_K8S_UPSERT_EXISTING_OBJECTS=true")
	failures := []error{t.up(ctx, action, 1)}
	t.env = t.env[:len(t.env)-1]
	after, err := t.inventory(ctx)
	if err != nil || errors.Is(failures[0], errCommand) {
		return errors.Join(failures[0], err)
	}
	for _, m := range moved {
		if uid := before[m.key].UID; uid == "" || uid != after[m.key].UID {
			failures = append(failures, fmt.Errorf("%s had the UID %q, and has %q", m.key, uid, after[m.key].UID))
		}
	}
	return errors.Join(append(failures, t.refresh(ctx), t.emptyPreview(ctx))...)
}

func (t *trial) destroy(ctx context.Context) error {
	if err := t.pulumi(ctx, "destroy", "--yes", "--skip-preview"); err != nil {
		return err
	}
	found, err := t.inventory(ctx)
	if err != nil {
		return err
	}
	action := "delete"
	if t.form == asChart {
		action = "" // a Chart's delete hooks run only if the user asks for them
	}
	failures := []error{t.checkHooks(ctx, action), t.checkLeftovers(found)}
	for _, m := range t.rendered.objects {
		if _, exists := found[m.key]; !exists && (m.kept() || m.inCRDsFolder && t.form == asRelease) {
			failures = append(failures, fmt.Errorf("%s is gone, and Helm would keep it", m.key))
		}
	}
	return errors.Join(failures...)
}
