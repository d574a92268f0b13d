package release

import (
	"context"
	"slices"

	"tenon/internal/doc"
	"tenon/internal/kube/await"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/ready"
	"tenon/internal/parallel"
)

// This file tells which of a release's objects are not healthy.

func (s *session) examiner() await.Waiter {
	return await.Waiter{Cluster: s.Cluster, Around: ready.Surroundings{Rows: s.Settings.HealthRows}}
}

// noteWritten hands on the objects whose health is to be reported when the run ends.
func (s *session) noteWritten(members []member, wasAwaited func(member) bool) {
	for _, m := range members {
		if s.NoteWritten == nil || m.Ref.Name == "" || !s.examiner().NeedsLastLook(s.ctx, m.Rendered, wasAwaited(m)) {
			continue
		}
		named := object.Stub(m.Rendered)
		if served, err := s.Cluster.AnyVersion(s.ctx, m.GVK); err == nil && served.Namespaced {
			doc.Set(named, m.Ref.Namespace, "metadata", "namespace")
		} else {
			doc.Delete(named, "metadata", "namespace")
		}
		s.NoteWritten(named, m.Rendered, s.masker.detached())
	}
}

// detached returns a function that masks what the masker knows of now, and that works after the session has ended.
func (m *masker) detached() func(string) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.catchUp()
	return m.redact
}

// Health judges the live object of a finding of Survey, and masks the secrets in the reason.
// An Ingress is left out, as it is of the release's wait.
func (f Finding) Health(ctx context.Context) ready.Verdict {
	if f.Live == nil || f.MovedTo != "" || f.Ref.GroupKind == kinds.Ingress {
		return ready.Verdict{}
	}
	v := f.surveyor.examiner().Examine(ctx, f.Rendered, f.Live)
	v.Reason = f.surveyor.masker.mask(v.Reason)
	return v
}

// warnOfUnhealthy names the objects that a survey has found, and that are not ready.
func (s *session) warnOfUnhealthy(findings []Finding) {
	lines := make([]string, len(findings))
	parallel.Each(findings, func(i int, f Finding) error {
		if v := f.Health(s.ctx); v.State != ready.Ready && !f.Missing { // that is drift
			lines[i] = f.Ref.String() + ": " + v.Reason
		}
		return nil
	})
	if lines = slices.DeleteFunc(lines, func(line string) bool { return line == "" }); len(lines) > 0 {
		s.Report.Warn(ready.Listing("these objects are not healthy at the moment:", lines))
	}
}

// Description is Helm's note on the revision, which for a failed one has the error.
func (v *Revision) Description() string { return v.record.Info.Description }
