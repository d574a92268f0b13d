package doctor

import (
	"context"
	"errors"
	"fmt"

	"github.com/kballard/go-shellquote"

	"tenon/internal/cli/drift"
	"tenon/internal/cli/inspect"
	"tenon/internal/kube/finding"
	"tenon/internal/kube/plan"
	"tenon/internal/provider/kubernetes/release"
	"tenon/internal/provider/kubernetes/run"
	"tenon/internal/provider/kubernetes/settings"
)

// addRelease adds what is wrong with a Helm release. It fails only if the provider leads to another cluster.
func (report *Report) addRelease(r inspect.Reading) error {
	unchecked := func(name string, err error) {
		report.Unchecked = append(report.Unchecked, name+": "+r.Redactor.Redact(err.Error()))
	}
	report.Resources++
	if errors.Is(r.Err, run.ErrOtherCluster) {
		return fmt.Errorf("%s: %w", r.Name(), r.Err)
	} else if r.Err != nil {
		unchecked(r.Name(), r.Err)
		return nil //nolint:nilerr // the report says what could not be read
	}
	report.Findings = append(report.Findings, diagnoseRelease(r.Member, r.Survey)...)
	if r.Creating || r.Provider.Run.Settings.Helm.Drift == settings.DriftOff {
		return nil
	}
	for _, f := range r.Survey.Objects {
		if f.Err != nil {
			unchecked(drift.NameOf(f), f.Err)
		}
	}
	report.Findings = append(report.Findings, missingObjects(r.Member, r.Survey)...)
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

// diagnoseRelease returns what is wrong with the release itself.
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
	case m.Creating || event == nil:
		return nil
	case event.Type == drift.Missing:
		f.Problem, f.Cure = MissingRelease, "run `pulumi refresh`; the next `pulumi up` then installs it again"
	case event.Type == drift.Unfinished:
		f.Problem, f.Cure = UnfinishedRelease, "if no run is working on it, run `pulumi up --refresh`, or "+helm("rollback")+"; "+helm("history")+" says what went wrong"
	case event.Type == drift.Revised:
		f.Problem, f.Cure = OutsideRevision, "put the change into the program, or undo it with `pulumi up --refresh`; `tenon drift` shows which values differ"
	default:
		f.Problem = OtherRelease
		f.Cure = "run `pulumi refresh`, which forgets the resource and leaves that release alone; then drop the resource from the program, or give it another name"
	}
	f.Summary = event.Summary
	return []Finding{f}
}

// missingObjects returns the objects that the release has lost. Changed values are for `tenon drift` to report.
func missingObjects(m inspect.Member, s release.Survey) []Finding {
	var findings []Finding
	for _, o := range s.Objects {
		f := Finding{
			Problem: MissingObject, Object: drift.NameOf(o), URNs: []string{string(m.URN)},
			Summary: m.Name() + " has it, but the cluster does not", Cure: "run `pulumi up --refresh`",
		}
		if o.Fate == finding.Left {
			f.Cure = "the next upgrade restores it; to do that now, run `TENON_HELM_DRIFT=mend pulumi up --refresh`"
		}
		if o.Err == nil && o.Missing {
			findings = append(findings, f)
		}
	}
	return findings
}
