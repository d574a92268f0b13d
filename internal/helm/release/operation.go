package release

import (
	"context"
	"errors"
	"maps"
	"strconv"
	"sync"

	"helm.sh/helm/v4/pkg/action"
	anyrelease "helm.sh/helm/v4/pkg/release"
	"helm.sh/helm/v4/pkg/release/common"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	"helm.sh/helm/v4/pkg/storage/driver"
	"k8s.io/cli-runtime/pkg/resource"

	"tenon/internal/doc"
	"tenon/internal/helm/render"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
	"tenon/internal/kube/report"
	"tenon/internal/memo"
)

// An operation is one install, upgrade or uninstall. The SDK carries it out through a Kubernetes
// client and a storage driver. Both are wrapped here, to add what the SDK has no option for.
type operation struct {
	Release
	// ctx ends the waits. The SDK does not get it: if cancelled, it would return while it is still writing.
	ctx    context.Context
	cfg    *action.Configuration
	masker *masker
	// exact bypasses the masker, for messages whose secrets have been masked by their place in the object.
	exact report.Reporter

	// beforeRevision and beforePurge, if set, can refuse the next new record and the next deletion of one.
	beforeRevision func(*Revision) error
	beforePurge    func() error

	// revision is the first that the operation has stored.
	revision *Revision
	// manager is the field manager to write as.
	manager string
	// replaces is set in an upgrade with forceUpdate, and mends while drift is sought or mended.
	replaces, mends bool
	// crdsCurrent is for Written.
	crdsCurrent bool
	// sides finds what is secret in the old and the new manifest.
	sides func() sides
	// sdkReader serves the SDK's own reads, and decoded holds the manifests that it has had built.
	sdkReader resource.RESTClient
	decoded   memo.Memo[string, []manifest.Document]
	// posted holds the objects, other than the manifest's, that the operation has created.
	posted sync.Map
	// doomed holds the objects that an uninstall has read and has yet to delete, and checked those that BeforeDelete has let go.
	doomed  map[object.Ref]found
	checked map[object.Ref]bool
	// spared holds the objects that must not be deleted, and taken those that the operation takes over from somebody else.
	spared, taken map[object.Ref]bool
	// base holds the objects of the last good revision or, if isBaseUnfinished, of the newest one.
	base             []manifest.Document
	isBaseUnfinished bool
	// attempts are the unfinished revisions whose writes are still to be undone.
	attempts []*Revision
	// deleteErrors are the failures that an uninstall would report without their causes.
	deleteErrors []error
}

// begin starts an operation. Its last two arguments become the masker's fields of the same names.
func (r Release) begin(ctx context.Context, last *Revision, isTemplated func(doc.Object) bool, find func([]manifest.Document) render.Secrets) (*operation, error) {
	m := &masker{redactor: r.Secrets.Redactor, isTemplated: isTemplated, find: find}
	exact := r.Report
	r.Report = maskedReporter{exact, m}
	cfg, err := r.configuration()
	if err != nil {
		return nil, err
	}
	op := &operation{Release: r, ctx: cluster.WithWarnings(ctx, r.Report.Warn), cfg: cfg, masker: m, exact: exact, checked: map[object.Ref]bool{}, doomed: map[object.Ref]found{}, sdkReader: findsNothing{}}
	op.manager = last.manager()
	op.spared, op.taken = map[object.Ref]bool{}, map[object.Ref]bool{}
	cfg.KubeClient = client{cfg.KubeClient, op}
	cfg.Releases.Driver = recorder{cfg.Releases.Driver, op}
	return op, nil
}

// writing returns the context for the SDK's next writes. Once the operation is cancelled, those only clean up or roll back, so they go on.
func (op *operation) writing() context.Context {
	if op.ctx.Err() != nil {
		return context.WithoutCancel(op.ctx)
	}
	return op.ctx
}

func (op *operation) hasPosted(m member) bool {
	_, has := op.posted.Load(m.ref)
	return has
}

// fail prepares an error of the SDK for the user.
func (op *operation) fail(err error) error {
	if err == nil {
		return nil
	}
	for _, cause := range op.deleteErrors {
		if !errors.Is(err, cause) {
			err = errors.Join(err, cause)
		}
	}
	return op.masker.maskError(op.Cluster.Classify(err))
}

// A recorder is the SDK's storage for the release's records.
type recorder struct {
	driver.Driver
	op *operation
}

// Create marks the record as ours.
func (r recorder) Create(key string, record anyrelease.Releaser) error {
	created := record.(*releasev1.Release)
	next := &Revision{record: created}
	if check := r.op.beforeRevision; check != nil {
		r.op.beforeRevision = nil
		if err := check(next); err != nil {
			return err
		}
	}
	labels := map[string]string{}
	maps.Copy(labels, created.Labels)
	if created.Info.Status == common.StatusPendingInstall {
		labels[installLabel] = strconv.Itoa(created.Version)
	}
	if _, _, isOnCluster := r.op.RecordOf(created.Version); isOnCluster { // other drivers cannot change a label
		labels[revisionLabel] = strconv.Itoa(created.Version)
	}
	if delete(labels, unfinishedLabel); r.op.Creating {
		labels[unfinishedLabel] = r.op.Creator
	}
	labels[lockLabel] = next.lockMark(r.op.Release)
	created.Labels = labels
	if err := r.Driver.Create(key, created); err != nil {
		return err
	}
	if r.op.revision == nil {
		r.op.revision = next
	}
	return nil
}

// Update masks the error that Helm stores with a failed revision, and that helm history prints.
func (r recorder) Update(key string, record anyrelease.Releaser) error {
	switch v := (&Revision{record: record.(*releasev1.Release)}); v.record.Info.Status {
	case common.StatusFailed:
		v.record.Info.Description = r.op.masker.mask(v.record.Info.Description)
	case common.StatusUninstalling:
		v.record.Labels[lockLabel] = v.lockMark(r.op.Release)
	}
	return r.Driver.Update(key, record)
}

func (r recorder) Delete(key string) (anyrelease.Releaser, error) {
	if check := r.op.beforePurge; check != nil {
		r.op.beforePurge = nil
		if err := check(); err != nil {
			return nil, err
		}
	}
	return r.Driver.Delete(key)
}
