package doctor

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/field"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/state"
	"tenon/internal/provider/wire"
)

// A patient is one resource of the stack, or one item of a List.
type patient struct {
	urn      string
	ref      object.Ref
	patch    bool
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
		s, err := siteOf(provider, override)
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
			patients, err := patientsOf(r, provider.Inputs)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", r.URN, err)
			}
			s.patients = append(s.patients, patients...)
		}
	}
	return sites, nil
}

func siteOf(provider wire.Stored, override cluster.Target) (*site, error) {
	if doc.IsUnknown(provider.Inputs["kubeconfig"]) && override.Kubeconfig == "" {
		return nil, errors.New("its kubeconfig is an encrypted secret: export the stack with --show-secrets, or pass --kubeconfig")
	}
	target := override
	if override.Kubeconfig == "" {
		target = cluster.Target{
			Kubeconfig: doc.String(provider.Inputs, "kubeconfig"),
			Context:    cmp.Or(override.Context, doc.String(provider.Inputs, "context")),
			Cluster:    doc.String(provider.Inputs, "cluster"),
		}
	}
	client, err := target.ClientConfig()
	if err != nil {
		return nil, err
	}
	config, err := client.ClientConfig()
	if err != nil {
		return nil, err
	}
	config.QPS = -1
	return &site{stack: state.StackName(string(provider.URN.Project()), string(provider.URN.Stack())), config: config}, nil
}

func patientsOf(r wire.Stored, settings doc.Object) ([]patient, error) {
	token, err := state.ParseToken(string(r.URN.Type()))
	if err != nil || token.Group == "helm.sh" {
		return nil, err
	}
	if !token.IsList() {
		p, err := patientOf(r, token, settings)
		return []patient{p}, err
	}
	var patients []patient
	for _, item := range doc.List(r.Outputs, "items") {
		p, err := patientOf(wire.Stored{URN: r.URN, Inputs: doc.Map(item, state.InputsKey), Outputs: doc.Map(item)}, token, settings)
		if err != nil {
			return nil, err
		}
		patients = append(patients, p)
	}
	return patients, nil
}

func patientOf(r wire.Stored, token state.Token, settings doc.Object) (patient, error) {
	p := patient{urn: string(r.URN), creating: r.Creating, declared: state.ToCluster(r.Inputs)}
	object.FoldStringData(p.declared)
	p.ref, p.patch = object.RefOf(p.declared), token.IsPatchOf(doc.String(p.declared, "kind"))
	var err error
	if p.stored, err = state.Decode(r.Outputs, r.Inputs); err != nil {
		return p, err
	}
	if live := object.RefOf(p.stored.Live); live.Name != "" {
		p.ref = live
	}
	for _, text := range r.IgnoreChanges {
		if pattern, err := field.ParsePattern(text); err == nil { // the provider reports a bad one
			p.options.Ignore = append(p.options.Ignore, pattern)
		}
	}
	if p.options.Yield, err = p.options.Yield.With(cmp.Or(doc.String(settings, "yield"), os.Getenv("TENON_YIELD"))); err != nil {
		return p, err
	}
	p.options, err = p.options.Annotated(p.declared)
	return p, err
}

func (p patient) manager() string {
	return cmp.Or(p.stored.Memory.Manager, object.Annotation(p.declared, plan.ManagerAnnotation), "pulumi-kubernetes")
}
