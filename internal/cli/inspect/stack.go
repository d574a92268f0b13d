// Package inspect is the only reader of a stack's export. It opens the state as the stack's providers
// would, with their settings and on their clusters, and reads what is live for each resource.
package inspect

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/list"
	"tenon/internal/provider/kubernetes/resource"
	"tenon/internal/provider/kubernetes/run"
	"tenon/internal/provider/kubernetes/settings"
	"tenon/internal/provider/wire"
)

// A Stack is the Kubernetes part of a stack.
type Stack struct {
	Providers []*Provider
	// Elsewhere lists the resources that are on no cluster: those of other providers, and rendered files.
	Elsewhere []Stored
}

// A Provider is one of the stack's Kubernetes providers.
type Provider struct {
	// Name is the provider's own, and Stack that of its project and stack.
	Name, Stack string
	// Run has a cluster unless Err says why not.
	Run     *run.Run
	Err     error
	Members []Member
}

// A Member is a resource, or an item of a List.
type Member struct {
	// Request has what the engine has stored. It is a preview's, so nothing that answers it writes.
	*resource.Request
	// Creating is set if the engine died while it was being created.
	Creating bool
	Parent   urn.URN
}

// IsEncrypted reports whether the export has not decrypted some of the member's values.
func (m Member) IsEncrypted() bool {
	return doc.HasUnknown(m.OldInputs.Object) || doc.HasUnknown(m.Outputs.Object)
}

// Scope tells a Patch from any other member.
func (m Member) Scope() plan.Scope {
	if m.Token.IsPatchOf(doc.String(m.OldInputs.Object, "kind")) {
		return plan.Patch
	}
	return plan.Whole
}

// IsRelease reports whether the member is a Helm release, and not one object.
func (m Member) IsRelease() bool { return m.Token.Group == "helm.sh" }

// Ref identifies the member's object or release. It has no name if that is an encrypted secret.
func (m Member) Ref() object.Ref {
	if m.IsRelease() {
		get := func(key string) string {
			return cmp.Or(doc.String(m.Outputs.Object, "status", key), doc.String(m.OldInputs.Object, key))
		}
		ref := object.Ref{Namespace: cmp.Or(get("namespace"), "default"), Name: cmp.Or(get("name"), m.URN.Name())}
		ref.GroupKind = m.Token.GroupKind()
		return ref
	}
	if ref := object.RefOf(m.Outputs.Object); ref.Name != "" {
		return ref
	}
	return object.RefOf(m.OldInputs.Object)
}

// Name names the member's object or release, or else the resource if that name is secret.
func (m Member) Name() string {
	at := doc.Keys("metadata")
	if m.IsRelease() {
		at = nil
	}
	if m.Ref().Name == "" || m.OldInputs.HasSecret(at.Key("name")) || m.OldInputs.HasSecret(at.Key("namespace")) {
		return m.Token.Kind + " " + m.URN.Name()
	}
	return m.Ref().String()
}

// Access says how to reach a stack's clusters.
type Access struct {
	// Target, where set, overrides what the stack's providers say.
	Target cluster.Target
	// Dir is the project's folder, from which a provider's relative kubeconfig path starts.
	Dir string
}

// Open makes no request. The caller must Close the stack.
func Open(stored []Stored, access Access) (Stack, error) {
	var s Stack
	providers := map[string]*Provider{}
	for _, r := range stored {
		if r.URN.Type() == "pulumi:providers:kubernetes" {
			p := open(r, access)
			if providers[string(r.URN)+"::"+r.ID] = p; p.Run.Settings.RenderTo == "" {
				s.Providers = append(s.Providers, p)
			}
		}
	}
	for _, r := range stored {
		token, err := state.ParseToken(string(r.URN.Type()))
		switch p := providers[r.Provider]; {
		case !r.Managed || r.URN.Type().Package() == "pulumi":
		case p == nil && err == nil && token.Extension == "":
			return s, fmt.Errorf("%s: the state does not have its provider", r.URN)
		case p == nil || p.Run.Settings.RenderTo != "":
			s.Elsewhere = append(s.Elsewhere, r)
		case err != nil:
			return s, fmt.Errorf("%s: %w", r.URN, err)
		case token.Group != "helm.sh" || token.Kind == "Release":
			p.add(r, token)
		}
	}
	return s, nil
}

// Close ends the connections.
func (s Stack) Close() {
	for _, p := range s.Providers {
		p.Run.End(false)
	}
}

func open(r Stored, access Access) *Provider {
	p := &Provider{Name: r.URN.Name(), Stack: state.StackName(string(r.URN.Project()), string(r.URN.Stack()))}
	configured, bad := settings.Read(r.Inputs, os.Getenv)
	target, inProject := access.Target, filepath.Join(access.Dir, configured.Target.Kubeconfig)
	if target.Kubeconfig != "" {
		configured.Target = target
	} else if file, err := os.Stat(inProject); err == nil && !file.IsDir() {
		configured.Target.Kubeconfig = inProject
	}
	configured.Target.Context = cmp.Or(target.Context, configured.Target.Context)
	p.Run = run.Start(&wire.Engine{}, configured)
	p.Run.ProviderID, p.Run.ProviderURN = r.ID, r.URN

	isEncrypted := func(key string) bool { return doc.HasUnknown(r.Inputs[key]) }
	switch {
	case len(bad) > 0:
		p.Err = bad[0]
	case target.Kubeconfig == "" && slices.ContainsFunc([]string{"kubeconfig", "context", "cluster"}, isEncrypted):
		p.Err = errors.New("its kubeconfig, context or cluster is an encrypted secret: export the stack with --show-secrets, or pass --kubeconfig")
	default:
		p.Err = p.Run.NoCluster
	}
	if p.Err != nil {
		p.Err = fmt.Errorf("provider %s: %w", p.Name, p.Err)
	}
	return p
}

func (p *Provider) add(r Stored, token state.Token) {
	req := &resource.Request{
		URN: r.URN, Token: token, Preview: true, IgnoreChanges: r.IgnoreChanges,
		OldInputs: wire.Document{Object: r.Inputs, Secrets: r.InputSecrets}, Outputs: wire.Document{Object: r.Outputs, Secrets: r.OutputSecrets},
	}
	req.OpenLog(p.Run.Engine)
	requests := []*resource.Request{req}
	if token.IsList(r.Outputs, r.Inputs) && !doc.IsUnknown(r.Outputs["items"]) {
		requests = list.Items(p.Run, req)
	}
	for _, req := range requests {
		if m := (Member{req, r.Creating, r.Parent}); !m.Creating || !slices.ContainsFunc(p.Members, m.isFinishedBy) {
			p.Members = append(p.Members, m)
		}
	}
}

// isFinishedBy reports whether a later run has finished this interrupted create. The engine lists one until it is told to forget it.
func (m Member) isFinishedBy(other Member) bool {
	mine, theirs := m.Ref(), other.Ref()
	if theirs.Namespace == "" { // the inputs of a cluster-scoped object may have one
		mine.Namespace = ""
	}
	return !other.Creating && other.Scope() == plan.Whole && mine == theirs
}
