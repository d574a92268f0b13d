package samples

import "tenon/internal/kube/field"

// Unchangeable lists, by kind, the fields whose change the server refuses but that must not replace an object.
var Unchangeable = map[string][]field.Pattern{
	// These kinds hold data, which a replacement would destroy.
	"CustomResourceDefinition": field.MustParsePatterns("spec"),
	"PersistentVolume":         field.MustParsePatterns("spec.nodeAffinity", "spec.volumeAttributesClassName", "spec.volumeMode"),
	"PersistentVolumeClaim":    field.MustParsePatterns("spec.resources", "spec.volumeAttributesClassName"),

	// A driver's entry can be removed and added again.
	"CSINode": field.MustParsePatterns("spec.drivers"),
	// The first three can be set once after the create. The last is obsolete, and no reason to delete a node.
	"Node": field.MustParsePatterns("spec.podCIDR", "spec.podCIDRs", "spec.providerID", "spec.externalID"),
	// Tolerations can be added, gates removed and the deadline shortened. The others can change through a subresource.
	"Pod": field.MustParsePatterns("spec.tolerations", "spec.schedulingGates", "spec.activeDeadlineSeconds", "spec.ephemeralContainers", "spec.resources",
		"spec.containers[*].resizePolicy", "spec.initContainers[*].resizePolicy"),
	// These can change together with the Service's type or traffic policy.
	"Service": field.MustParsePatterns("spec.healthCheckNodePort", "spec.loadBalancerClass"),
	// A range of the other IP family can be added.
	"ServiceCIDR": field.MustParsePatterns("spec.cidrs"),
}
