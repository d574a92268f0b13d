package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/kballard/go-shellquote"
	"golang.org/x/sync/errgroup"

	"tenon/internal/cli/drift"
	"tenon/internal/cli/stack"
	"tenon/internal/provider/kubernetes/release"
	"tenon/internal/provider/kubernetes/run"
	"tenon/internal/provider/kubernetes/settings"
)

// examineReleases adds what is wrong with a provider's Helm releases to the report.
func examineReleases(ctx context.Context, p *stack.Provider, report *Report) error {
	// The engine lists an interrupted create until it is told to forget it, even if a later run has finished it.
	releases := slices.DeleteFunc(slices.Clone(p.Members), func(m stack.Member) bool {
		return !m.IsRelease() || m.Creating && slices.ContainsFunc(p.Members, func(other stack.Member) bool {
			return other.IsRelease() && !other.Creating && other.Name() == m.Name()
		})
	})
	surveys, errs := make([]release.Survey, len(releases)), make([]error, len(releases))
	var group errgroup.Group
	group.SetLimit(2) // each survey has many requests in flight
	for i, m := range releases {
		group.Go(func() error {
			req := *m.Request
			if m.Creating {
				req.Outputs = req.OldInputs // they name the release
			}
			surveys[i], errs[i] = release.New(p.Run, &req).Survey(ctx)
			return nil
		})
	}
	_ = group.Wait() // the errors are in errs

	report.Resources += len(releases)
	for i, m := range releases {
		unchecked := func(name string, err error) {
			report.Unchecked = append(report.Unchecked, name+": "+m.Redactor.Redact(err.Error()))
		}
		if errors.Is(errs[i], run.ErrOtherCluster) {
			return fmt.Errorf("%s: %w", m.Name(), errs[i])
		} else if errs[i] != nil {
			unchecked(m.Name(), errs[i])
			continue
		}
		report.Findings = append(report.Findings, diagnoseRelease(m, surveys[i])...)
		if m.Creating || p.Run.Settings.Helm.Drift == settings.DriftOff {
			continue
		}
		for _, f := range surveys[i].Objects {
			if f.Err != nil {
				unchecked(drift.NameOf(f), f.Err)
			}
		}
		report.Findings = append(report.Findings, diagnoseObjects(m, surveys[i])...)
	}
	return nil
}

// diagnoseRelease returns what is wrong with the release itself.
func diagnoseRelease(m stack.Member, s release.Survey) []Finding {
	namespace, name := m.ReleaseID()
	helm := func(verb string) string { return "`" + shellquote.Join("helm", verb, name, "-n", namespace) + "`" }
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

// diagnoseObjects returns the release's missing and drifted objects.
func diagnoseObjects(m stack.Member, s release.Survey) []Finding {
	cure := "run `pulumi up --refresh`"
	if !s.Mends {
		cure = "the next upgrade restores it; to do that now, run `TENON_HELM_DRIFT=mend pulumi up --refresh`"
	}
	var findings []Finding
	for _, o := range s.Objects {
		f := Finding{Object: drift.NameOf(o), URNs: []string{string(m.URN)}, Cure: cure}
		switch {
		case o.Err != nil || !o.HasDrifted():
			continue
		case o.Missing:
			f.Problem, f.Summary = MissingObject, m.Name()+" has it, but the cluster does not"
		default:
			f.Problem, f.Summary = DriftedFields, "fields differ from the manifest of "+m.Name()+"; `tenon drift` says who changed them"
			for _, c := range o.Plan.Changes {
				f.Fields = append(f.Fields, c.Field)
			}
		}
		findings = append(findings, f)
	}
	return findings
}
