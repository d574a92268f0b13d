package release

import (
	"crypto/sha256"
	"fmt"
	"time"

	"helm.sh/helm/v4/pkg/action"
	"helm.sh/helm/v4/pkg/release/common"
)

// A record that is pending or uninstalling is Helm's lock, and it stays if the process dies. Pulumi runs one update
// of a stack at a time, so a lock that this very resource took is dead. Any other may be alive until it is old.

// lockLabel holds the lockMark of the resource that locked the record.
const lockLabel = "tenon-lock"

// oldAfter is the least age at which somebody else's lock counts as dead.
const oldAfter = time.Hour

func (v *Revision) isLocked() bool {
	return v.record.Info.Status.IsPending() || v.record.Info.Status == common.StatusUninstalling
}

// lockedAt is when the operation that holds the lock began.
func (v *Revision) lockedAt() time.Time {
	if v.record.Info.Status == common.StatusUninstalling {
		return v.record.Info.Deleted
	}
	return v.record.Info.LastDeployed
}

// lockMark names the resource and the operation, because the helm command copies our labels into its own locks.
func (v *Revision) lockMark(r Release) string {
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%s %s %d %d", r.Owner, r.Creator, v.Number(), v.lockedAt().UnixNano())))
}

// checkLock returns an error if somebody else may be working on the revision, which may be nil.
func (r Release) checkLock(v *Revision, now time.Time) error {
	if v == nil || !v.isLocked() || v.record.Labels[lockLabel] == v.lockMark(r) || now.Sub(v.lockedAt()) >= max(oldAfter, 4*r.Options.timeout()) {
		return nil
	}
	wayOut := "rollback"
	if v.record.Info.Status == common.StatusUninstalling || v.Number() == 1 { // there is nothing to go back to
		wayOut = "uninstall"
	}
	return fmt.Errorf("revision %d is %s since %s, and another tool or stack may still be working on it. Nothing was changed. If none is, run "+
		"`helm %s %s -n %s`, or try again once it is an hour old", v.Number(), v.Status(), v.lockedAt().UTC().Format(time.RFC3339), wayOut, r.Name, r.Namespace)
}

// unlock marks a revision that an interrupted run left locked as failed, so that another can follow.
func (r Release) unlock(cfg *action.Configuration, last *Revision) error {
	if !last.Exists() || !last.isLocked() {
		return nil
	}
	r.Report.Warn(fmt.Sprintf("an interrupted run left revision %d %s; it is marked as failed, and a new revision follows", last.Number(), last.Status()))
	last.record.SetStatus(common.StatusFailed, "Interrupted")
	return cfg.Releases.Update(last.record)
}
