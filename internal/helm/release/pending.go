package release

import (
	"context"
	"fmt"
	"maps"
	"strconv"
	"time"

	"helm.sh/helm/v4/pkg/action"
	anyrelease "helm.sh/helm/v4/pkg/release"
	"helm.sh/helm/v4/pkg/release/common"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	"helm.sh/helm/v4/pkg/storage/driver"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
)

// A pending record is Helm's lock, and outlives a process that dies. So while we hold one we
// keep touching it. One of ours that stays untouched is dead; another tool's is dead only by age.
const (
	beatEvery = 2 * time.Second
	deadAfter = 5 * beatEvery
	oldAfter  = time.Hour
)

// A recorder is the release's storage. It marks the records that we create, and beats on them until ctx ends.
type recorder struct {
	driver.Driver
	ctx     context.Context
	release Release
}

func (r recorder) Create(key string, record anyrelease.Releaser) error {
	created := record.(*releasev1.Release)
	labels := map[string]string{}
	maps.Copy(labels, created.Labels)
	if r.beatsOn() != "" {
		labels[revisionLabel] = strconv.Itoa(created.Version)
	}
	created.Labels = labels
	if err := r.Driver.Create(key, created); err != nil {
		return err
	}
	go r.beat(key)
	return nil
}

// beatsOn returns the kind that holds the records, or "" if they are not kept in the cluster.
func (r recorder) beatsOn() string {
	return map[string]string{driver.SecretsDriverName: "Secret", driver.ConfigMapsDriverName: "ConfigMap"}[r.Name()]
}

func (r recorder) holder(key string) (cluster.Resource, object.Ref, error) {
	resource, err := r.release.Cluster.Resource(r.ctx, schema.GroupVersionKind{Version: "v1", Kind: r.beatsOn()})
	return resource, object.Ref{Namespace: r.release.Namespace, Name: key}, err
}

func (r recorder) beat(key string) {
	ticker := time.NewTicker(beatEvery)
	defer ticker.Stop()
	for r.beatsOn() != "" {
		select {
		case <-r.ctx.Done():
			return
		case now := <-ticker.C:
			if resource, ref, err := r.holder(key); err == nil {
				patch := fmt.Appendf(nil, `{"metadata":{"annotations":{"tenon/heartbeat":%q}}}`, now.UTC().Format(time.RFC3339))
				_, _ = resource.Merge(r.ctx, ref, patch, cluster.Write{Manager: manager}) // the next beat may get through
			}
		}
	}
}

// isBeating watches a record for as long as a live writer could stay silent.
func (r recorder) isBeating(key string) (bool, error) {
	resource, ref, err := r.holder(key)
	if err != nil {
		return false, err
	}
	first := ""
	for start := time.Now(); time.Since(start) < deadAfter; time.Sleep(beatEvery / 4) {
		live, err := resource.Get(r.ctx, ref)
		if err != nil {
			return false, err
		}
		if version := doc.String(live, "metadata", "resourceVersion"); first == "" {
			first = version
		} else if version != first {
			return true, nil
		}
	}
	return false, nil
}

// recoverPending marks a revision that an interrupted run left unfinished as failed, so that it can be upgraded.
func (r Release) recoverPending(ctx context.Context, cfg *action.Configuration, last *Revision) error {
	info := last.record.Info
	if !info.Status.IsPending() && info.Status != common.StatusUninstalling {
		return nil
	}
	live, err := time.Since(info.LastDeployed) < max(oldAfter, 4*r.Options.timeout()), error(nil)
	if last.isTenons() {
		r.Report.Status("Checking whether the run that left revision " + strconv.Itoa(last.Number()) + " pending is still alive")
		live, err = recorder{cfg.Releases.Driver, ctx, r}.isBeating(fmt.Sprintf("sh.helm.release.v1.%s.v%d", r.Name, last.Number()))
	}
	switch {
	case err != nil:
		return err
	case live && last.isTenons():
		return fmt.Errorf("another run is working on revision %d right now: try again once it is done", last.Number())
	case live:
		return fmt.Errorf("revision %d is %s since %s, and another tool may still be working on it. If none is, run "+
			"`helm rollback %s -n %s`, or try again once it is an hour old", last.Number(), info.Status, info.LastDeployed.UTC().Format(time.RFC3339), r.Name, r.Namespace)
	}
	r.Report.Warn(fmt.Sprintf("an interrupted run left revision %d %s; it is marked as failed, and the release is upgraded", last.Number(), info.Status))
	last.record.SetStatus(common.StatusFailed, "Interrupted")
	return cfg.Releases.Update(last.record)
}
