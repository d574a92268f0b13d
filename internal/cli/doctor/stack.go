package doctor

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/settings"
	"tenon/internal/provider/wire"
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
}

// sitesOf groups the stack's Kubernetes resources by cluster. A provider with no
// resources counts too: an interrupted run may have left objects on its cluster.
func sitesOf(stored []wire.Stored, override cluster.Target) ([]*site, error) {
	var sites []*site
	for _, provider := range stored {
		if provider.URN.Type() != "pulumi:providers:kubernetes" || provider.Inputs["renderYamlToDirectory"] != nil {
			continue
		}
		configured, bad := settings.Read(provider.Inputs, os.Getenv)
		if len(bad) > 0 {
			return nil, fmt.Errorf("provider %s: %w", provider.URN.Name(), bad[0])
		}
		s, err := siteOf(provider, configured, override)
		if err != nil {
			return nil, fmt.Errorf("provider %s: %w", provider.URN.Name(), err)
		}
		if i := slices.IndexFunc(sites, func(other *site) bool { return other.config.Host == s.config.Host }); i >= 0 {
			s = sites[i]
		} else {
			sites = append(sites, s)
		}
		for _, r := range stored {
			if r.Provider != string(provider.URN)+"::"+provider.ID || !r.Managed {
				continue
			}
			members, err := membersOf(r, configured)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", r.URN, err)
			}
			s.members = append(s.members, members...)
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

func siteOf(provider wire.Stored, configured settings.Settings, override cluster.Target) (*site, error) {
	if doc.IsUnknown(provider.Inputs["kubeconfig"]) && override.Kubeconfig == "" {
		return nil, errors.New("its kubeconfig is an encrypted secret: export the stack with --show-secrets, or pass --kubeconfig")
	}
	if override.Kubeconfig != "" {
		configured.Target = override
	}
	configured.Target.Context = cmp.Or(override.Context, configured.Target.Context)
	config, _, err := configured.Client()
	if err != nil {
		return nil, err
	}
	config.QPS = -1
	return &site{stack: state.StackName(string(provider.URN.Project()), string(provider.URN.Stack())), config: config}, nil
}

func membersOf(r wire.Stored, configured settings.Settings) ([]member, error) {
	token, err := state.ParseToken(string(r.URN.Type()))
	if err != nil || token.Group == "helm.sh" {
		return nil, err
	}
	if !token.IsList() {
		p, err := memberOf(r, token, configured)
		return []member{p}, err
	}
	var members []member
	for _, item := range doc.List(r.Outputs, "items") {
		p, err := memberOf(wire.Stored{URN: r.URN, Inputs: doc.Map(item, state.InputsKey), Outputs: doc.Map(item)}, token, configured)
		if err != nil {
			return nil, err
		}
		members = append(members, p)
	}
	return members, nil
}

func memberOf(r wire.Stored, token state.Token, configured settings.Settings) (member, error) {
	p := member{urn: string(r.URN), creating: r.Creating, declared: state.ToCluster(r.Inputs)}
	object.FoldStringData(p.declared)
	if p.ref, p.scope = object.RefOf(p.declared), plan.Whole; token.IsPatchOf(doc.String(p.declared, "kind")) {
		p.scope = plan.Patch
	}
	var err error
	if p.stored, err = state.Decode(r.Outputs, r.Inputs); err != nil {
		return p, err
	}
	if live := object.RefOf(p.stored.Live); live.Name != "" {
		p.ref = live
	}
	p.options, err = configured.Options(p.declared, r.IgnoreChanges)
	p.options.Overwrite = false // client-side apply wins each round of a fight too, and the doctor is to report the fight
	return p, err
}

func (p member) manager() string {
	return cmp.Or(p.stored.Memory.Manager, object.Annotation(p.declared, plan.ManagerAnnotation), "pulumi-kubernetes")
}
