package release

import (
	"bytes"
	"context"
	"errors"
	"io"
	"maps"
	"strconv"

	"helm.sh/helm/v4/pkg/action"
	"helm.sh/helm/v4/pkg/kube"
	anyrelease "helm.sh/helm/v4/pkg/release"
	"helm.sh/helm/v4/pkg/release/common"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	"helm.sh/helm/v4/pkg/storage/driver"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"tenon/internal/doc"
	"tenon/internal/helm/render"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
)

// An operation is one install, upgrade or uninstall. The SDK carries it out through a Kubernetes
// client and a storage driver. Both are wrapped here, to add what the SDK has no option for.
type operation struct {
	Release
	// ctx ends the waits and the heartbeat. The SDK does not get it: if cancelled, it would return while it is still writing.
	ctx    context.Context
	cfg    *action.Configuration
	masker *masker

	// beforeRevision and beforePurge, if set, can refuse the next new record and the next deletion of one.
	beforeRevision func(*Revision) error
	beforePurge    func() error

	// revision is the first that the operation has stored.
	revision *Revision
	// checked holds the objects that BeforeDelete has let go, and deleted those that the SDK has deleted.
	checked, deleted map[object.Ref]bool
	// spared holds the objects that must not be deleted, and taken those that the operation takes over from somebody else.
	spared, taken map[object.Ref]bool
	// attempts are the unfinished revisions whose writes are still to be undone.
	attempts []*Revision
	// deleteErrors are the failures that an uninstall would report without their causes.
	deleteErrors []error
}

// begin starts an operation. Its last two arguments become the masker's fields of the same names.
func (r Release) begin(ctx context.Context, isTemplated func(doc.Object) bool, find func([]manifest.Document) render.Secrets) (*operation, error) {
	m := &masker{redactor: r.Secrets.Redactor, isTemplated: isTemplated, find: find}
	r.Report = maskedReporter{r.Report, m}
	cfg, err := r.configuration()
	if err != nil {
		return nil, err
	}
	op := &operation{Release: r, ctx: ctx, cfg: cfg, masker: m, checked: map[object.Ref]bool{}, deleted: map[object.Ref]bool{}}
	op.spared, op.taken = map[object.Ref]bool{}, map[object.Ref]bool{}
	cfg.KubeClient = client{cfg.KubeClient, op}
	cfg.Releases.Driver = recorder{cfg.Releases.Driver, op}
	return op, nil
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

// A client is the SDK's Kubernetes client.
type client struct {
	kube.Interface
	op *operation
}

// GetWaiter has the SDK wait by our rules, which share watches, fail at once on what cannot recover, and say why.
func (c client) GetWaiter(strategy kube.WaitStrategy) (kube.Waiter, error) {
	return waiter{Release: c.op.Release, ctx: c.op.ctx, hooksOnly: strategy == kube.HookOnlyStrategy}, nil
}

// Build is given every manifest and hook before anything is sent, so here the masker learns of them.
func (c client) Build(reader io.Reader, validate bool) (kube.ResourceList, error) {
	text, err := io.ReadAll(reader)
	if err != nil {
		return nil, err
	}
	c.op.masker.see(text)
	return c.Interface.Build(bytes.NewReader(text), validate)
}

// Delete serves an uninstall, cleanupOnFail and the hooks' delete policies.
func (c client) Delete(resources kube.ResourceList, policy metav1.DeletionPropagation) (result *kube.Result, errs []error) {
	if resources = c.op.withoutSpared(resources); len(resources) == 0 {
		return &kube.Result{}, nil
	}
	ids := idsOf(resources)
	if err := c.op.checkDeletes(ids, nil, func(doc.Object) bool { return true }); err != nil {
		errs = []error{err}
	} else if result, errs = c.Interface.Delete(resources, policy); errs == nil {
		for _, id := range ids {
			c.op.deleted[id.ref] = true
		}
	}
	c.op.deleteErrors = append(c.op.deleteErrors, errs...)
	return result, errs
}

// A recorder is the SDK's storage for the release's records.
type recorder struct {
	driver.Driver
	op *operation
}

// Create marks the record as ours, and starts its heartbeat.
func (r recorder) Create(key string, record anyrelease.Releaser) error {
	created := record.(*releasev1.Release)
	if check := r.op.beforeRevision; check != nil {
		r.op.beforeRevision = nil
		if err := check(&Revision{created}); err != nil {
			return err
		}
	}
	labels := map[string]string{}
	maps.Copy(labels, created.Labels)
	if created.Info.Status == common.StatusPendingInstall {
		labels[installLabel] = strconv.Itoa(created.Version)
	}
	if r.op.recordKind() != "" {
		labels[revisionLabel] = strconv.Itoa(created.Version)
	}
	created.Labels = labels
	if err := r.Driver.Create(key, created); err != nil {
		return err
	}
	if r.op.revision == nil {
		r.op.revision = &Revision{created}
	}
	go r.op.beat(key)
	return nil
}

// Update masks the error that Helm stores with a failed revision, and that helm history prints.
func (r recorder) Update(key string, record anyrelease.Releaser) error {
	if info := record.(*releasev1.Release).Info; info.Status == common.StatusFailed {
		info.Description = r.op.masker.mask(info.Description)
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
