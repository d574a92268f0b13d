package release

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"
	"helm.sh/helm/v4/pkg/kube"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/doc"
	"tenon/internal/kube/await"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/ready"
	"tenon/internal/kube/report"
)

// A waiter implements the SDK's waits. With hooksOnly, it waits for nothing but hooks.
type waiter struct {
	Release
	ctx       context.Context
	hooksOnly bool
}

// each runs work concurrently on every object that exists and whose kind is chosen.
func (w waiter) each(resources kube.ResourceList, chosen func(schema.GroupKind) bool, work func(context.Context, cluster.Resource, doc.Object) error) error {
	group, ctx := errgroup.WithContext(w.ctx)
	for _, info := range resources {
		gvk := info.Mapping.GroupVersionKind
		if ref := (object.Ref{GroupKind: gvk.GroupKind(), Namespace: info.Namespace, Name: info.Name}); chosen(ref.GroupKind) && ref.Name != "" {
			group.Go(func() error {
				r, live, err := w.Cluster.Find(ctx, gvk, ref)
				if err == nil && live != nil {
					err = work(ctx, r, live)
				}
				if err != nil {
					return fmt.Errorf("%s: %w", ref, err)
				}
				return nil
			})
		}
	}
	return group.Wait()
}

func (w waiter) await(resources kube.ResourceList, timeout time.Duration, hook bool, chosen func(schema.GroupKind) bool) error {
	if w.hooksOnly && !hook {
		return nil
	}
	return w.each(resources, chosen, func(ctx context.Context, r cluster.Resource, live doc.Object) error {
		objectWaiter := await.Waiter{Cluster: w.Cluster, Report: about{w.Report, object.RefOf(live)}, Timeout: timeout}
		objectWaiter.Around = ready.Surroundings{NoEndpoints: true, ToCompletion: hook, AsHelm: !hook}
		_, err := objectWaiter.Ready(ctx, r, live, live)
		return err
	})
}

// isAwaited leaves out the Ingress, which Helm has never waited for: on many clusters it gets no address.
func isAwaited(kind schema.GroupKind) bool {
	return ready.HasRule(kind) && kind != kinds.Ingress && kind != kinds.Secret
}

func (w waiter) Wait(resources kube.ResourceList, timeout time.Duration) error {
	return w.await(resources, timeout, false, func(kind schema.GroupKind) bool { return isAwaited(kind) && kind != kinds.Job })
}

func (w waiter) WaitWithJobs(resources kube.ResourceList, timeout time.Duration) error {
	return w.await(resources, timeout, false, isAwaited)
}

// WatchUntilReady waits for hooks.
func (w waiter) WatchUntilReady(resources kube.ResourceList, timeout time.Duration) error {
	return w.await(resources, timeout, true, func(kind schema.GroupKind) bool { return kind == kinds.Job || kind == kinds.Pod })
}

// WaitForDelete waits for a deleted hook even with skipAwait, because Helm is about to create it again.
func (w waiter) WaitForDelete(resources kube.ResourceList, timeout time.Duration) error {
	return w.each(resources, func(schema.GroupKind) bool { return true }, func(ctx context.Context, r cluster.Resource, live doc.Object) error {
		if w.hooksOnly && !isHook(live) || !object.Terminating(live) {
			return nil
		}
		return await.Waiter{Cluster: w.Cluster, Report: about{w.Report, object.RefOf(live)}, Timeout: timeout}.Gone(ctx, r, live)
	})
}

// about puts an object's name before the release's messages.
type about struct {
	report.Reporter
	ref object.Ref
}

func (a about) Status(text string) { a.Reporter.Status(a.ref.String() + ": " + text) }
func (a about) Info(text string)   { a.Reporter.Info(a.ref.String() + ": " + text) }
func (a about) Warn(text string)   { a.Reporter.Warn(a.ref.String() + ": " + text) }

// podRecreator deletes the pods of each workload that an upgrade has updated.
type podRecreator struct {
	kube.Interface
	ctx     context.Context
	release Release
}

func (p podRecreator) Update(original, target kube.ResourceList, options ...kube.ClientUpdateOption) (*kube.Result, error) {
	result, err := p.Interface.Update(original, target, options...)
	if err != nil {
		return result, err
	}
	pods, err := p.release.Cluster.Resource(p.ctx, kinds.Pod.WithVersion("v1"))
	if err != nil {
		return result, err
	}
	isWorkload := func(kind schema.GroupKind) bool { return kind.Group == "apps" }
	return result, waiter{Release: p.release, ctx: p.ctx}.each(result.Updated, isWorkload, func(ctx context.Context, _ cluster.Resource, live doc.Object) error {
		selector := ready.PodSelector(live)
		if selector == nil {
			return nil
		}
		all, err := pods.ListLabelled(ctx, object.RefOf(live).Namespace, selector.String())
		for _, pod := range ready.PodsOf(live, all) {
			if err == nil {
				_, err = pods.Delete(ctx, pod, metav1.DeletePropagationBackground, false)
			}
		}
		return err
	})
}
