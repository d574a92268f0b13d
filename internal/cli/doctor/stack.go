package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"tenon/internal/cli/stack"
	"tenon/internal/doc"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/run"
)

// A member is one resource of the stack, or one item of a List.
type member struct {
	urn      string
	ref      object.Ref
	scope    plan.Scope
	creating bool
	declared doc.Object
	stored   state.State
	options  plan.Options
	// extension is the typed CRD package of the resource's type, if any.
	extension string
	// confirmAbsence returns an error unless this is the cluster that the object was on.
	confirmAbsence func(context.Context) error
}

// sitesOf groups the stack's Kubernetes resources by cluster. A provider with no
// resources counts too: an interrupted run may have left objects on its cluster.
func sitesOf(opened stack.Stack) ([]*site, error) {
	var sites []*site
	for _, provider := range opened.Providers {
		if provider.Err != nil {
			return nil, provider.Err
		}
		s := &site{stack: provider.Stack, cluster: provider.Run.Cluster}
		if i := slices.IndexFunc(sites, func(other *site) bool { return other.cluster.Config().Host == s.cluster.Config().Host }); i >= 0 {
			s = sites[i]
		} else {
			sites = append(sites, s)
		}
		for _, m := range provider.Members {
			if m.IsRelease() || m.Token.IsList(m.Outputs.Object, m.OldInputs.Object) || m.Outputs.Object == nil && !m.Creating {
				continue
			}
			p, err := memberOf(m, provider.Run)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", m.URN, err)
			}
			s.members = append(s.members, p)
		}
	}
	for _, s := range sites {
		s.members = withoutResumed(s.members)
	}
	return sites, nil
}

// withoutResumed drops the interrupted creates whose object a resource has by now. The engine lists them until it is told to forget them.
func withoutResumed(members []member) []member {
	return slices.DeleteFunc(slices.Clone(members), func(pending member) bool {
		return pending.creating && slices.ContainsFunc(members, func(m member) bool {
			return !m.creating && m.scope == plan.Whole && m.ref.GroupKind == pending.ref.GroupKind && m.ref.Name == pending.ref.Name &&
				(m.ref.Namespace == "" || m.ref.Namespace == pending.ref.Namespace)
		})
	})
}

func memberOf(m stack.Member, r *run.Run) (member, error) {
	p := member{urn: string(m.URN), extension: m.Token.Extension, creating: m.Creating, declared: state.ToCluster(m.OldInputs.Object)}
	p.confirmAbsence = func(ctx context.Context) error { return r.ConfirmAbsence(ctx, m.Request, p.stored.Cluster) }
	object.FoldStringData(p.declared)
	if p.ref, p.scope = object.RefOf(p.declared), plan.Whole; m.Token.IsPatchOf(doc.String(p.declared, "kind")) {
		p.scope = plan.Patch
	}
	var err error
	if p.stored, err = state.Decode(m.Outputs.Object, m.OldInputs.Object); err != nil {
		return p, err
	}
	if live := object.RefOf(p.stored.Live); live.Name != "" {
		p.ref = live
	}
	p.options, err = r.Settings.Options(p.declared, m.IgnoreChanges)
	p.options.Overwrite = false // client-side apply wins each round of a fight too, and the doctor is to report the fight
	return p, err
}

func (p member) manager() string {
	return cmp.Or(p.stored.Memory.Manager, object.Annotation(p.declared, plan.ManagerAnnotation), "pulumi-kubernetes")
}
