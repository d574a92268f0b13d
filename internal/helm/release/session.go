package release

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"tenon/internal/doc"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/report"
)

// A session is one call's work on a release. Its messages and errors have their secrets masked.
type session struct {
	Release
	// ctx ends the waits. The SDK does not get it: if cancelled, it would return while it is still writing.
	ctx    context.Context
	masker *masker
	// exact bypasses the masker, for messages whose secrets have been masked by their place in the object.
	exact report.Reporter
	// manager is the field manager to write as.
	manager string
	// isRollback and isUninstall say what the SDK is doing. With atomic, it turns to one of them when a write fails.
	isRollback, isUninstall bool
}

// begin starts a session that goes on from last, which may be nil.
func (r Release) begin(ctx context.Context, last *Revision, m *masker) *session {
	exact := r.Report
	r.Report, m.redactor = maskedReporter{exact, m}, r.Secrets.Redactor
	return &session{Release: r, ctx: cluster.WithWarnings(ctx, r.Report.Warn), masker: m, exact: exact, manager: last.manager()}
}

// writing returns the context for the SDK's next writes. Once the session is cancelled, those only clean up or roll back, so they go on.
func (s *session) writing() context.Context {
	if s.ctx.Err() != nil {
		return context.WithoutCancel(s.ctx)
	}
	return s.ctx
}

// fail prepares an error for the user.
func (s *session) fail(err error) error {
	if err == nil {
		return nil
	}
	return s.masker.maskError(s.Cluster.Classify(err))
}

// job returns the means to write one object.
func (s *session) job(m member, writer apply.Writer) apply.Job {
	// A release's timeout is for its waits. A write that fails is tried for no longer than that, within these bounds.
	const shortest, longest = 10 * time.Second, 90 * time.Second
	return apply.Job{
		Cluster: s.Cluster, Report: about{s.Report, m.Ref}, Scope: plan.InRelease(s.ID()), Writer: writer, Manager: s.manager,
		Timeout: min(max(s.Options.timeout(), shortest), longest), ConfirmAbsence: func(context.Context) error { return nil },
	}
}

func (s *session) merge(ctx context.Context, f found, patch doc.Object) error {
	text, err := json.Marshal(patch)
	if err == nil {
		_, err = f.resource.Merge(ctx, f.liveRef(), text, cluster.Write{Manager: s.manager})
	}
	if err != nil {
		return fmt.Errorf("%s: %w", f.liveRef(), err)
	}
	return nil
}
