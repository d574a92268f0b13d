package plan

import (
	"slices"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
)

// A handover is a place where a controller is meant to write.
type handover struct {
	kinds []string // as GroupKind prints them; none means all
	paths []field.Pattern
	// A manager's name proves nothing, so it is asked for only where it is Kubernetes' own.
	manager, subresource string
	// value, if set, is the only value that is accepted.
	value any
}

var webhookKinds = []string{
	"MutatingWebhookConfiguration.admissionregistration.k8s.io",
	"ValidatingWebhookConfiguration.admissionregistration.k8s.io",
}

const controllerManager = "kube-controller-manager"

// handovers is the table in docs/ownership.md.
var handovers = []handover{
	{subresource: "scale", paths: field.MustParsePatterns("*")},
	{kinds: webhookKinds, paths: field.MustParsePatterns("webhooks[*].clientConfig.caBundle")},
	{kinds: webhookKinds, paths: field.MustParsePatterns("webhooks[*].failurePolicy"), value: "Fail"},
	{
		kinds: []string{"CustomResourceDefinition.apiextensions.k8s.io"},
		paths: field.MustParsePatterns("spec.conversion.webhook.clientConfig.caBundle"),
	},
	{kinds: []string{"APIService.apiregistration.k8s.io"}, paths: field.MustParsePatterns("spec.caBundle")},
	{
		kinds: []string{"ClusterRole.rbac.authorization.k8s.io"}, paths: field.MustParsePatterns("rules"),
		manager: "clusterrole-aggregation-controller",
	},
	{
		kinds: []string{"Deployment.apps"}, manager: controllerManager,
		paths: field.MustParsePatterns("metadata.annotations[deployment.kubernetes.io/revision]"),
	},
	{kinds: []string{"PersistentVolume"}, paths: field.MustParsePatterns("spec.claimRef"), manager: controllerManager},
	{kinds: []string{"PersistentVolumeClaim"}, paths: field.MustParsePatterns("spec.volumeName"), manager: controllerManager},
	{
		kinds: []string{"Secret"}, manager: controllerManager,
		paths: field.MustParsePatterns("data.token", "data.namespace", "data[ca.crt]"),
	},
}

// yields reports whether a field that others have set differently is left to them.
func (p *planner) yields(leaf, live *field.Node, unchanged bool, others []field.Manager) bool {
	// Patches on one object each carry their own instructions to the provider.
	// Which of them the object shows does not matter.
	if isControlAnnotation(leaf) {
		return true
	}
	if p.Options.Force || p.Options.Yield.Off || doc.HasUnknown(leaf.Value) {
		return false
	}
	return all(others, func(m field.Manager) bool {
		if p.Options.Yield.covers(m, leaf) {
			return true
		}
		return unchanged && !isPerson(m) && !isDeployer(m) &&
			slices.ContainsFunc(handovers, func(h handover) bool { return h.covers(p.ref.GroupKind.String(), m, leaf, live) })
	})
}

func (h handover) covers(kind string, m field.Manager, leaf, live *field.Node) bool {
	return (h.kinds == nil || slices.Contains(h.kinds, kind)) &&
		(h.manager == "" || h.manager == m.Name) &&
		(h.subresource == "" || h.subresource == m.Subresource) &&
		(h.value == nil || h.value == valueOf(live)) &&
		covered(h.paths, leaf)
}

func covered(patterns []field.Pattern, n *field.Node) bool {
	return slices.ContainsFunc(patterns, func(pattern field.Pattern) bool { return pattern.Covers(n) })
}
