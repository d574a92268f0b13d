package doctor

import (
	"context"
	"errors"
	"fmt"

	"github.com/kballard/go-shellquote"

	"tenon/internal/cli/drift"
	"tenon/internal/cli/inspect"
	"tenon/internal/kube/plan"
	"tenon/internal/provider/kubernetes/release"
	"tenon/internal/provider/kubernetes/run"
)

// addRelease adds what is wrong with a Helm release. It fails only if the provider leads to another cluster.
func (report *Report) addRelease(r inspect.Reading) error {
	report.Resources++
	if errors.Is(r.Err, run.ErrOtherCluster) {
		return fmt.Errorf("%s: %w", r.Name(), r.Err)
	} else if r.Err != nil {
		report.Unchecked = append(report.Unchecked, r.Name()+": "+r.Redactor.Redact(r.Err.Error()))
		return nil //nolint:nilerr // the report says what could not be read
	}
	report.Findings = append(report.Findings, diagnoseRelease(r.Member, r.Survey)...)
	return nil
}

// addLeftoverRecords adds each Helm release that has lost objects to the stack's resources, and whose record is still there.
func (report *Report) addLeftoverRecords(ctx context.Context, readings []inspect.Reading) {
	seen := map[string]bool{"": true}
	for _, r := range readings {
		if r.IsRelease() {
			seen[r.Ref().ID()] = true
		}
	}
	for _, r := range readings {
		name := plan.ReleaseOf(r.Input.Live)
		if seen[name] || r.Scope() != plan.Whole || !plan.IsAdopted(r.Input.Live) {
			continue
		}
		seen[name] = true
		if command, err := r.Provider.Run.HelmRecordRemoval(ctx, name); err != nil {
			report.Unchecked = append(report.Unchecked, fmt.Sprintf("the record of Release %s: %v", name, err))
		} else if command != "" {
			report.Findings = append(report.Findings, Finding{
				Problem: LeftoverRecord, Object: "Release " + name, URNs: []string{string(r.URN)},
				Summary: "this stack has adopted " + r.Name() + " from it, which `helm uninstall` would still delete",
				Cure:    "once all its objects have moved, remove just the record: " + command,
			})
		}
	}
}

// diagnoseRelease returns what an unfinished run has left of the release. What others have done to it is for `tenon drift` to report.
func diagnoseRelease(m inspect.Member, s release.Survey) []Finding {
	ref := m.Ref()
	helm := func(verb string) string {
		return "`" + shellquote.Join("helm", verb, ref.Name, "-n", ref.Namespace) + "`"
	}
	f, event := Finding{Object: m.Name(), URNs: []string{string(m.URN)}}, drift.ReleaseEvent(s)
	switch {
	case m.Creating && s.ByTenon:
		f.Problem, f.Summary = Orphan, "this stack installed it, but its state does not have it: a run was interrupted"
		f.Cure = "if the program still declares it, the next `pulumi up` goes on with the install; otherwise remove it with " + helm("uninstall")
		return []Finding{f}
	case m.Creating || event == nil || event.Type != drift.Unfinished:
		return nil
	}
	f.Problem, f.Summary = UnfinishedRelease, event.Summary
	f.Cure = "if no run is working on it, run `pulumi up --refresh`, or " + helm("rollback") + "; " + helm("history") + " says what went wrong"
	return []Finding{f}
}
