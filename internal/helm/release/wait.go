package release

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"tenon/internal/doc"
	helmplan "tenon/internal/helm/plan"
	"tenon/internal/kube/await"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/ready"
	"tenon/internal/kube/report"
)

// A waiter waits for a release's objects. With hooksOnly, it waits for nothing but hooks.
type waiter struct {
	*session
	hooksOnly bool
}

// each runs work concurrently on every chosen object that exists.
func (s *session) each(members []member, chosen func(member) bool, work func(context.Context, cluster.Resource, doc.Object) error) error {
	group, ctx := errgroup.WithContext(s.ctx)
	for _, m := range members {
		if chosen(m) && m.Ref.Name != "" {
			group.Go(func() error {
				r, live, err := s.Cluster.Find(ctx, m.GVK, m.Ref)
				if err == nil && live != nil {
					err = work(ctx, r, live)
				}
				if err != nil {
					return fmt.Errorf("%s: %w", m.Ref, err)
				}
				return nil
			})
		}
	}
	return group.Wait()
}

func (w waiter) await(members []member, timeout time.Duration, around ready.Surroundings, chosen func(member) bool) error {
	return w.each(members, chosen, func(ctx context.Context, r cluster.Resource, live doc.Object) error {
		_, err := await.Waiter{Cluster: w.Cluster, Report: about{w.Report, object.RefOf(live)}, Timeout: timeout, Around: around}.Ready(ctx, r, live, live)
		return err
	})
}

// ready leaves out the Ingress, which Helm has never waited for: on many clusters it gets no address.
func (w waiter) ready(members []member, timeout time.Duration, withJobs bool) error {
	return w.await(members, timeout, ready.Surroundings{NoEndpoints: true, AsHelm: true}, func(m member) bool {
		kind := m.Ref.GroupKind
		return !w.hooksOnly && ready.HasRule(kind) && kind != kinds.Ingress && kind != kinds.Secret && (withJobs || kind != kinds.Job)
	})
}

func (w waiter) completed(hooks []member, timeout time.Duration) error {
	return w.await(hooks, timeout, ready.Surroundings{NoEndpoints: true, ToCompletion: true}, member.Runs)
}

// gone waits for a deleted hook even with hooksOnly, because Helm is about to create it again.
func (w waiter) gone(members []member, timeout time.Duration) error {
	isAwaited := func(m member) bool { return !w.hooksOnly || helmplan.IsHook(m.Rendered) }
	return w.each(members, isAwaited, func(ctx context.Context, r cluster.Resource, live doc.Object) error {
		if !object.Terminating(live) {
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

// recreatePods deletes the pods of each workload that an upgrade has updated.
func (s *session) recreatePods(updated []member) error {
	pods, err := s.Cluster.Resource(s.ctx, kinds.Pod.WithVersion("v1"))
	if err != nil {
		return err
	}
	return s.each(updated, func(m member) bool { return m.Ref.Group == "apps" }, func(ctx context.Context, _ cluster.Resource, live doc.Object) error {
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
