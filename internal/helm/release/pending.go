package release

import (
	"fmt"
	"strconv"
	"time"

	"helm.sh/helm/v4/pkg/release/common"
	"helm.sh/helm/v4/pkg/storage/driver"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
)

// A record with a pending status is Helm's lock, and it stays if the process dies. So while we hold one,
// we keep updating an annotation on it: the heartbeat. A record of ours whose heartbeat has stopped
// is abandoned. Other tools have no heartbeat, so their records count as abandoned only once they are old.
const (
	beatEvery = 2 * time.Second
	deadAfter = 5 * beatEvery
	oldAfter  = time.Hour
)

// recordKind returns the kind of the objects that hold the records, or "" if they are not kept in the cluster.
func (op *operation) recordKind() string {
	return map[string]string{driver.SecretsDriverName: "Secret", driver.ConfigMapsDriverName: "ConfigMap"}[op.cfg.Releases.Name()]
}

func (op *operation) recordAt(key string) (cluster.Resource, object.Ref, error) {
	resource, err := op.Cluster.Resource(op.ctx, schema.GroupVersionKind{Version: "v1", Kind: op.recordKind()})
	return resource, object.Ref{Namespace: op.Namespace, Name: key}, err
}

func (op *operation) beat(key string) {
	ticker := time.NewTicker(beatEvery)
	defer ticker.Stop()
	for op.recordKind() != "" {
		select {
		case <-op.ctx.Done():
			return
		case now := <-ticker.C:
			if resource, ref, err := op.recordAt(key); err == nil {
				patch := fmt.Appendf(nil, `{"metadata":{"annotations":{"tenon/heartbeat":%q}}}`, now.UTC().Format(time.RFC3339))
				_, _ = resource.Merge(op.ctx, ref, patch, cluster.Write{Manager: ownManager}) // the next beat may get through
			}
		}
	}
}

// isBeating reports whether a record changes within the time of several heartbeats.
func (op *operation) isBeating(key string) (bool, error) {
	resource, ref, err := op.recordAt(key)
	if err != nil {
		return false, err
	}
	first := ""
	for start := time.Now(); time.Since(start) < deadAfter; time.Sleep(beatEvery / 4) {
		live, err := resource.Get(op.ctx, ref)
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

// recoverPending marks a revision that an interrupted run left unfinished as failed, so that another can follow.
func (op *operation) recoverPending(last *Revision) error {
	info := last.record.Info
	if !info.Status.IsPending() && info.Status != common.StatusUninstalling {
		return nil
	}
	live, err := time.Since(info.LastDeployed) < max(oldAfter, 4*op.Options.timeout()), error(nil)
	if last.IsTenons() {
		op.Report.Status("Checking whether the run that left revision " + strconv.Itoa(last.Number()) + " pending is still alive")
		live, err = op.isBeating(fmt.Sprintf("sh.helm.release.v1.%s.v%d", op.Name, last.Number()))
	}
	switch {
	case err != nil:
		return err
	case live && last.IsTenons():
		return fmt.Errorf("another run is working on revision %d right now: try again once it is done", last.Number())
	case live:
		return fmt.Errorf("revision %d is %s since %s, and another tool may still be working on it. If none is, run "+
			"`helm rollback %s -n %s`, or try again once it is an hour old", last.Number(), info.Status, info.LastDeployed.UTC().Format(time.RFC3339), op.Name, op.Namespace)
	}
	op.Report.Warn(fmt.Sprintf("an interrupted run left revision %d %s; it is marked as failed, and a new revision follows", last.Number(), info.Status))
	last.record.SetStatus(common.StatusFailed, "Interrupted")
	return op.cfg.Releases.Update(last.record)
}
