package release

import (
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"tenon/internal/doc"
	"tenon/internal/helm/hook"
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

func (w waiter) await(ctx context.Context, r cluster.Resource, live doc.Object, timeout time.Duration, around ready.Surroundings) error {
	around.NoEndpoints = true
	if deadline, isLimited := ctx.Deadline(); isLimited { // an error must name the limit that has ended the wait
		timeout = min(timeout, max(time.Until(deadline), 0).Truncate(time.Second)+time.Second)
	}
	_, err := await.Waiter{Cluster: w.Cluster, Report: about{w.Report, object.RefOf(live)}, Timeout: timeout, Around: around}.Ready(ctx, r, live, live)
	return err
}

// ready leaves out the Ingress, which Helm has never waited for: on many clusters it gets no address.
func (w waiter) ready(members []member, timeout time.Duration, withJobs bool) error {
	if w.isRollback && w.ctx.Err() != nil {
		return errors.New("the rollback has restored the objects, but the run ended before it could wait for them")
	}
	isAwaited := func(m member) bool {
		kind := m.Ref.GroupKind
		if !ready.HasRule(kind) {
			return !w.hooksOnly && w.Settings.AwaitAll && w.examiner().NeedsLastLook(w.ctx, m.Rendered, false)
		}
		return !w.hooksOnly && kind != kinds.Ingress && kind != kinds.Secret && (withJobs || kind != kinds.Job)
	}
	around := ready.Surroundings{AsHelm: true, AllKinds: w.Settings.AwaitAll, Rows: w.Settings.HealthRows}
	err := w.each(members, isAwaited, func(ctx context.Context, r cluster.Resource, live doc.Object) error {
		err := w.await(ctx, r, live, timeout, around)
		if errors.Is(err, await.ErrFailed) && object.RefOf(live).GroupKind == kinds.Job {
			return fmt.Errorf("%w\n%s", err, ready.HowToRerun(live))
		}
		return err
	})
	if err == nil {
		w.noteWritten(members, isAwaited)
	}
	return err
}

func (w waiter) completed(hooks []member, timeout time.Duration) error {
	logs := hook.Logs{Cluster: w.Cluster, Report: w.Report, Mask: func(text string, others []string) string {
		return w.Secrets.Redactor(others)(w.masker.mask(text))
	}}
	return w.each(hooks, member.Runs, func(ctx context.Context, r cluster.Resource, live doc.Object) error {
		return logs.After(ctx, live, w.await(ctx, r, live, timeout, ready.Surroundings{ToCompletion: true}))
	})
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
				_, err = pods.StartDelete(ctx, pod, metav1.DeletePropagationBackground, false)
			}
		}
		return err
	})
}
