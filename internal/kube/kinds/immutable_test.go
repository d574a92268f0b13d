package kinds_test

import (
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	. "tenon/internal/dev/testbed"
	"tenon/internal/kube/field"
	"tenon/internal/kube/kinds"
)

// The provider's tests try the rows that they can on a real server. These are the kinds and fields that it may not
// serve, and the changes that a server refuses but that must not replace an object.
func TestRowsThatNoTestServerShows(t *testing.T) {
	for _, c := range []struct{ kind, replaces, spares string }{
		{"ClusterTrustBundle.certificates.k8s.io", "signerName: a", "trustBundle: a"},
		{"LeaseCandidate.coordination.k8s.io", "leaseName: a", "binaryVersion: a"},
		{"PodCertificateRequest.certificates.k8s.io", "podName: a, maxExpirationSeconds: 1", ""},
		{"PodGroup.scheduling.k8s.io", "workloadRef: {workloadName: a}, priorityClassName: a", "schedulingPolicy: {gang: {minCount: 1}}"},
		{"StorageVersionMigration.storagemigration.k8s.io", "resource: {resource: a}", ""},
		{"Workload.scheduling.k8s.io", "controllerRef: {name: a}", "podGroupTemplates: []"},
		{"Pod", "hostnameOverride: a, hostUsers: false, resourceClaims: []", "tolerations: [], schedulingGates: [], resources: {limits: {cpu: 1}}"},
		{"CSIDriver.storage.k8s.io", "", "podInfoOnMount: true, fsGroupPolicy: File, storageCapacity: true"},
		{"Node", "", "podCIDR: a, providerID: a"},
		{"Service", "", "loadBalancerClass: a, healthCheckNodePort: 1, clusterIPs: [], ipFamilies: []"},
		{"ServiceCIDR.networking.k8s.io", "", "cidrs: []"},
		{"CustomResourceDefinition.apiextensions.k8s.io", "", "scope: Cluster, group: a, names: {kind: a}"},
		{"PersistentVolume", "", "volumeMode: Block, nodeAffinity: {required: {}}"},
		{"PersistentVolumeClaim", "", "volumeAttributesClassName: a, resources: {requests: {storage: 1}}"},
	} {
		patterns := kinds.Of(schema.ParseGroupKind(c.kind)).Immutable
		for spec, want := range map[string]bool{c.replaces: true, c.spares: false} {
			if spec == "" {
				continue
			}
			for leaf := range (field.Shape{}).Tree(Parse(t, "spec: {"+spec+"}")).Leaves() {
				Equal(t, c.kind+" "+leaf.At.String(), slices.ContainsFunc(patterns, func(p field.Pattern) bool { return p.Covers(leaf) }), want)
			}
		}
	}
}
