package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/kballard/go-shellquote"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/cli/inspect"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/field"
	"tenon/internal/kube/finding"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/state"
)

// A subject is an object of the stack that has been read.
type subject struct{ inspect.Reading }

// examineObject returns what is wrong with an object. With fix, it mends what moving ownership can.
func examineObject(ctx context.Context, r inspect.Reading, fix bool) (findings []Finding, err error) {
	p, isFirst := subject{r}, true
	err = cluster.Retry{}.Do(ctx, func(ctx context.Context) error {
		if !isFirst {
			p.Reading = r.Provider.Read(ctx, r.Member)
		}
		if isFirst = false; p.Err != nil || p.Input.Live == nil || p.Creating {
			findings = p.unfinishedCreate()
			return p.Err
		}
		var mended field.Owners
		if findings, mended, err = p.diagnose(); err != nil || !fix || mended == nil {
			return err
		}
		return p.setOwners(ctx, mended)
	})
	for i := range findings {
		findings[i].Fixed = fix && findings[i].Fixable
	}
	return findings, err
}

func (p subject) setOwners(ctx context.Context, owners field.Owners) error {
	r, err := p.Provider.Run.Cluster.Resource(ctx, object.GVK(p.Input.Live))
	if err == nil {
		_, err = r.SetOwners(ctx, p.Input.Live, owners, plan.Keeper)
	}
	if cluster.FaultOf(err) == cluster.Changed {
		return cluster.ErrRaced
	}
	return err
}

// unfinishedCreate returns the orphan of a create that the state has as pending. A missing object is for `tenon drift` to report.
func (p subject) unfinishedCreate() []Finding {
	if !p.Creating || p.Input.Live == nil || p.Scope() != plan.Whole {
		return nil
	}
	f := orphan(object.RefOf(p.Input.Live))
	f.URNs = []string{string(p.URN)}
	return []Finding{f}
}

func (p subject) finding(problem Problem, summary, cure string) Finding {
	return Finding{Problem: problem, Object: p.Name(), URNs: []string{string(p.URN)}, Summary: summary, Cure: cure}
}

// manager is the name that the resource has written under.
func (p subject) manager() string {
	return cmp.Or(p.Input.Last.Manager, object.Annotation(p.OldInputs.Object, plan.ManagerAnnotation), plan.ClientSideManager)
}

// diagnose returns what is wrong with a live object and, if moving ownership would mend some of it, the new ownership.
func (p subject) diagnose() ([]Finding, field.Owners, error) {
	var findings []Finding
	in := p.Input
	if gvk, served := object.GVK(in.Now), object.GVK(in.Live); gvk != served {
		findings = append(findings, p.finding(UnservedVersion,
			fmt.Sprintf("the program uses %s, which the cluster no longer serves", gvk.GroupVersion()),
			fmt.Sprintf("move the resource to %s, with the option aliases: [{type: %q}]", served.GroupVersion(), state.Token{GroupVersionKind: gvk, Extension: p.Token.Extension})))
	}

	in.Manager = p.manager()
	survey, err := plan.MakeSurvey(in)
	if err != nil {
		return nil, nil, err
	}
	var mended field.Owners
	mend := func(f Finding, fields []string) {
		f.Fixable, f.Fields, mended = true, fields, survey.Mended
		findings = append(findings, f)
	}
	if stolen := outermost(survey.Stolen); len(stolen) > 0 {
		mend(p.finding(StolenFields,
			fmt.Sprintf("manager %s holds fields that the program never declared, which a plain apply would delete", in.Manager),
			"`tenon doctor --fix`, or: "+finding.ReleaseCommand(p.Ref(), in.Manager, stolen...)), stolen)
	}
	for _, m := range survey.Leftovers {
		mend(p.finding(LeftoverManager, fmt.Sprintf("%s, an earlier Pulumi provider's manager, still holds fields", m),
			"`tenon doctor --fix`; the resource's next update also does it"), nil)
	}

	// Forcing, or client-side mode, wins each round of a fight, but does not end it.
	forced := in.Options.Force
	in.Options.Force, in.Options.Overwrite = false, false
	made, err := plan.Make(in)
	if err != nil {
		return nil, nil, err
	}
	if forced {
		made.Conflicts = append(made.Conflicts, made.Yields...)
	}
	if len(made.Conflicts) > 0 {
		findings = append(findings, p.fight(made.Conflicts, forced))
	}
	return findings, mended, nil
}

// outermost spells those members of a set that lie inside no other member.
func outermost(set *fieldpath.Set) []string {
	var paths []string
	set.Iterate(func(path fieldpath.Path) {
		if !field.Within(set, path[:len(path)-1]) {
			paths = append(paths, field.Spell(path))
		}
	})
	return paths
}

func (p subject) fight(conflicts []finding.Field, forced bool) Finding {
	var rivals []field.Manager
	var paths []string
	for _, c := range conflicts {
		paths = append(paths, field.Spell(c.Path))
		for _, m := range c.Owners {
			if !slices.ContainsFunc(rivals, m.Is) {
				rivals = append(rivals, m)
			}
		}
	}
	cure := "stop the other writer, drop the fields from the program, or yield them with the annotation " +
		finding.Explainer{Declared: p.Input.Now}.YieldLine(conflicts)
	if forced {
		cure += " in place of " + plan.ForceAnnotation
	}
	f := p.finding(FoughtOver, finding.Names(rivals)+" has set fields to other values than the program's", cure)
	f.Fields = paths
	return f
}

// sharedObjects finds objects that several whole resources claim. Deleting any one of those deletes the object.
func sharedObjects(objects []inspect.Reading) []Finding {
	var findings []Finding
	first := map[string]string{}
	for _, r := range objects {
		if r.Scope() == plan.Patch || r.Creating || r.Input.Live == nil {
			continue
		}
		uid, urn := object.UID(r.Input.Live), string(r.URN)
		if first[uid] == "" {
			first[uid] = urn
			continue
		}
		f := subject{r}.finding(SharedObject, "two resources own this one object, so deleting either can delete it",
			"remove one from the program, and from the state with: "+shellquote.Join("pulumi", "state", "delete", urn))
		f.URNs = []string{first[uid], urn}
		findings = append(findings, f)
	}
	return findings
}
