package doctor

import (
	"context"
	"fmt"
	"slices"

	"github.com/kballard/go-shellquote"
	"k8s.io/client-go/util/retry"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/field"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/state"
)

// examine reads the member's object, and returns it with what is wrong.
func (p member) examine(ctx context.Context, c *cluster.Cluster, fix bool) (findings []Finding, live doc.Object, err error) {
	if p.ref.Name == "" {
		return nil, nil, nil // the name is an encrypted secret
	}
	err = retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		r, found, err := c.Find(ctx, object.GVK(p.declared), p.ref)
		if err == nil && !p.creating && object.UID(found) != object.UID(p.stored.Live) {
			err = p.confirmAbsence(ctx)
		}
		if live = found; err != nil || live == nil || p.creating {
			findings = p.withoutObject(live)
			return err
		}
		kind, err := r.Kind(ctx)
		if err != nil {
			return err
		}
		var mended field.Owners
		if findings, mended, err = p.diagnose(kind, live); err != nil || !fix || mended == nil {
			return err
		}
		if live, err = r.SetOwners(ctx, live, mended, plan.Keeper); err != nil {
			return err
		}
		for i := range findings {
			findings[i].Fixed = findings[i].Fixable
		}
		return nil
	})
	return findings, live, err
}

// withoutObject covers the cases in which the state and the cluster do not both have the object.
func (p member) withoutObject(live doc.Object) []Finding {
	switch {
	case p.creating && live != nil && p.scope == plan.Whole:
		f := orphan(object.RefOf(live))
		f.URNs = []string{p.urn}
		return []Finding{f}
	case !p.creating && live == nil:
		return []Finding{p.finding(MissingObject, "the stack has it, but the cluster does not",
			"run `pulumi refresh`; the next `pulumi up` then creates it again")}
	}
	return nil
}

func (p member) finding(problem Problem, summary, cure string) Finding {
	return Finding{Problem: problem, Object: p.ref.String(), URNs: []string{p.urn}, Summary: summary, Cure: cure}
}

// diagnose returns what is wrong with a live object and, if moving ownership would mend some of it, the new ownership.
func (p member) diagnose(kind plan.Kind, live doc.Object) ([]Finding, field.Owners, error) {
	var findings []Finding
	if gvk, served := object.GVK(p.declared), object.GVK(live); gvk != served {
		findings = append(findings, p.finding(UnservedVersion,
			fmt.Sprintf("the program uses %s, which the cluster no longer serves", gvk.GroupVersion()),
			fmt.Sprintf("move the resource to %s, with the option aliases: [{type: %q}]", served.GroupVersion(), state.Token{GroupVersionKind: gvk, Extension: p.extension})))
	}

	in := plan.Input{Kind: kind, Scope: p.scope, Now: p.declared, Last: p.stored.Memory, Live: live, Manager: p.manager(), Options: p.options}
	survey, err := plan.MakeSurvey(in)
	if err != nil {
		return nil, nil, err
	}
	var mended field.Owners
	mend := func(f Finding, fields []string) {
		f.Fixable, f.Fields, mended = true, fields, survey.Mended
		findings = append(findings, f)
	}
	if stolen := plan.Outermost(survey.Stolen); len(stolen) > 0 {
		mend(p.finding(StolenFields,
			fmt.Sprintf("manager %s holds fields that the program never declared, which a plain apply would delete", in.Manager),
			"`tenon doctor --fix`, or: "+plan.ReleaseCommand(p.ref, in.Manager, stolen...)), stolen)
	}
	for _, m := range survey.Leftovers {
		mend(p.finding(LeftoverManager, fmt.Sprintf("%s, an earlier Pulumi provider's manager, still holds fields", m),
			"`tenon doctor --fix`; the resource's next update also does it"), nil)
	}

	// Forcing wins each round of a fight, but does not end it.
	forced := in.Options.Force
	in.Options.Force = false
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

func (p member) fight(conflicts []plan.Conflict, forced bool) Finding {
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
		plan.Explainer{Declared: p.declared}.YieldLine(conflicts)
	if forced {
		cure += " in place of " + plan.ForceAnnotation
	}
	f := p.finding(FoughtOver, plan.Names(rivals)+" has set fields to other values than the program's", cure)
	f.Fields = paths
	return f
}

// sharedObjects finds objects that several whole resources claim. Deleting any one of those deletes the object.
func sharedObjects(members []member, lives []doc.Object) []Finding {
	var findings []Finding
	first := map[string]int{}
	for i, p := range members {
		if p.scope == plan.Patch || p.creating || lives[i] == nil {
			continue
		}
		j, claimed := first[object.UID(lives[i])]
		if !claimed {
			first[object.UID(lives[i])] = i
			continue
		}
		f := p.finding(SharedObject, "two resources own this one object, so deleting either can delete it",
			"remove one from the program, and from the state with: "+shellquote.Join("pulumi", "state", "delete", p.urn))
		f.URNs = []string{members[j].urn, p.urn}
		findings = append(findings, f)
	}
	return findings
}
