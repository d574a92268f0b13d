package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/util/retry"

	"tenon/internal/doc"
)

// checkCluster checks that the cluster has the rendered objects, field for field, and nothing else but what Helm
// would leave. Only a Release has a record, whose latest revision must be the given one.
func (t *trial) checkCluster(ctx context.Context, revision int) error {
	found, err := t.inventory(ctx)
	if err != nil {
		return err
	}
	var failures []error
	for _, m := range t.rendered.objects {
		delete(found, m.key)
		if err := retry.RetryOnConflict(retry.DefaultBackoff, func() error { return t.checkObject(ctx, m) }); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", m.key, err))
		}
	}
	if t.form == asRelease {
		for i := 1; i <= revision; i++ {
			record := key{secrets, t.chart.namespace, fmt.Sprintf("sh.helm.release.v1.%s.v%d", t.name, i)}
			if status := found[record].Labels["status"]; status != "deployed" && i == revision {
				failures = append(failures, fmt.Errorf("revision %d has the status %q, and should be deployed", i, status))
			}
			delete(found, record)
		}
	}
	return errors.Join(append(failures, t.checkLeftovers(found))...)
}

func (t *trial) checkLeftovers(found inventory) error {
	var failures []error
	for k := range found {
		if _, initial := t.initial[k]; !initial && !t.mayStay[k] {
			failures = append(failures, fmt.Errorf("%s is in the cluster, and Helm would not leave it there", k))
		}
	}
	return errors.Join(failures...)
}

// notTheCharts matches the paths that the server, its controllers, Helm and Tenon fill in.
var notTheCharts = regexp.MustCompile(`^\.(status|metadata\.(managedFields|generation|finalizers|labels\.app\.kubernetes\.io/managed-by|` +
	`annotations\.(meta\.helm\.sh/|tenon/|deployment\.kubernetes\.io/|deprecated\.daemonset\.)))`)

// checkObject compares a live object with what the server would make of the rendered one, by a dry run of a replace.
// So defaults and spellings do not count, and a field that an upgrade has failed to remove does.
func (t *trial) checkObject(ctx context.Context, m manifest) error {
	client, dryRun := t.clientFor(m), []string{metav1.DryRunAll}
	live, err := client.Get(ctx, m.key.name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	sent := m.DeepCopy()
	sent.SetResourceVersion(live.GetResourceVersion())
	if _, aggregated := m.Object["aggregationRule"]; aggregated {
		sent.Object["rules"] = live.Object["rules"]
	}
	want, err := client.Update(ctx, sent, metav1.UpdateOptions{DryRun: dryRun})
	if apierrors.IsInvalid(err) { // a Job or a bound claim has filled-in fields that a replace may not drop
		want, err = client.Apply(ctx, m.key.name, sent, metav1.ApplyOptions{DryRun: dryRun, FieldManager: "check", Force: true})
	}
	if err != nil {
		return err
	}
	var wrong []string
	for _, d := range differences("", live.Object, want.Object) {
		if !notTheCharts.MatchString(d.path) && !m.isRandom(d.path) {
			wrong = append(wrong, fmt.Sprintf("%s is %.100v, and Helm renders %.100v", d.path[1:], fmt.Sprint(d.a), fmt.Sprint(d.b)))
		}
	}
	if wrong != nil {
		return errors.New(strings.Join(wrong, "; "))
	}
	return nil
}

func (m manifest) isRandom(path string) bool {
	return slices.Contains(m.random, path) || slices.Contains(m.random, strings.Replace(path, ".data.", ".stringData.", 1))
}

type difference struct {
	path string
	a, b any
}

// differences lists where two documents differ. A missing map counts as an empty one.
func differences(path string, a, b any) []difference {
	if reflect.DeepEqual(a, b) {
		return nil
	}
	var found []difference
	mapA, isMapA := a.(doc.Object)
	mapB, isMapB := b.(doc.Object)
	listA, _ := a.([]any)
	listB, _ := b.([]any)
	switch {
	case (isMapA || a == nil) && (isMapB || b == nil):
		names := slices.AppendSeq(slices.Collect(maps.Keys(mapA)), maps.Keys(mapB))
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			found = append(found, differences(path+"."+name, mapA[name], mapB[name])...)
		}
	case len(listA) > 0 && len(listA) == len(listB):
		for i := range listA {
			found = append(found, differences(fmt.Sprintf("%s[%d]", path, i), listA[i], listB[i])...)
		}
	default:
		found = append(found, difference{path, a, b})
	}
	return found
}

// checkHooks checks that the hooks of an action (install, upgrade or delete) have been created since the audit log was
// last read, and no others. With an empty action, no hook may have run.
func (t *trial) checkHooks(ctx context.Context, action string) error {
	writes, err := t.writes(ctx)
	if err != nil {
		return err
	}
	due := map[key]bool{}
	for _, hook := range t.rendered.hooks {
		due[hook.key] = due[hook.key] || hook.lists("helm.sh/hook", "pre-"+action, "post-"+action)
	}
	var failures []error
	for hook, isDue := range due {
		switch ran := slices.Contains(writes, write{"create", hook}) || slices.Contains(writes, write{"patch", hook}); {
		case isDue && !ran:
			failures = append(failures, fmt.Errorf("the %s hook %s has not run", action, hook))
		case ran && !isDue:
			failures = append(failures, fmt.Errorf("the hook %s has run, and should not have", hook))
		}
	}
	return errors.Join(failures...)
}

// checkNoWrites checks that nothing has been written since the audit log was last read.
func (t *trial) checkNoWrites(ctx context.Context) error {
	writes, err := t.writes(ctx)
	if len(writes) > 0 {
		return fmt.Errorf("a preview or a refresh has sent %d writes, first a %s of %s", len(writes), writes[0].verb, writes[0].key)
	}
	return err
}

// firstOf returns the first object of the first of the kinds that has one, or else any that is fit.
func firstOf(objects []manifest, fit func(*unstructured.Unstructured) bool, kinds ...string) (manifest, bool) {
	for _, kind := range append(kinds, "") {
		for _, m := range objects {
			if (kind == "" || m.GetKind() == kind) && !m.inCRDsFolder && fit(m.Unstructured) {
				return m, true
			}
		}
	}
	return manifest{}, false
}
