package kinds

import (
	"slices"

	"tenon/internal/kube/field"
)

// table has an entry for each of Kubernetes' own API groups, and in it a row for each
// kind that there is something to say about. docs/ownership.md lists the Yields.
// `go run ./internal/dev/immutable` looks for Immutable fields that are missing here.
var table = map[string]map[string]Facts{
	"": {
		"ComponentStatus": {ClusterScoped: true},
		"ConfigMap":       {Data: dataFields},
		"Event":           {OtherGroups: []string{"events.k8s.io"}},
		"Namespace":       {ClusterScoped: true, HoldsData: true, Readiness: NamespaceActive, SkipAwaitCoversDelete: true},
		"Node":            {ClusterScoped: true},
		"PersistentVolume": {
			ClusterScoped: true, HoldsData: true, Readiness: VolumeAvailable,
			Yields: []Yield{{Paths: paths("spec.claimRef"), Manager: ControllerManager}},
			Immutable: under("spec", "awsElasticBlockStore", "azureDisk", "azureFile", "cephfs", "cinder", "csi", "fc",
				"flexVolume", "flocker", "gcePersistentDisk", "glusterfs", "hostPath", "iscsi", "local", "nfs",
				"photonPersistentDisk", "portworxVolume", "quobyte", "rbd", "scaleIO", "storageos", "vsphereVolume"),
			SetOnce: paths("spec.csi.controllerExpandSecretRef"),
		},
		"PersistentVolumeClaim": {
			HoldsData: true, Readiness: ClaimBound,
			Yields:    []Yield{{Paths: paths("spec.volumeName"), Manager: ControllerManager}},
			Immutable: under("spec", "accessModes", "dataSource", "dataSourceRef", "selector", "storageClassName", "volumeMode", "volumeName"),
			SetOnce:   under("spec", "storageClassName", "volumeName"),
		},
		"Pod": {
			Readiness: PodReady, SkipAwaitCoversDelete: true,
			Immutable: slices.Concat(under("spec.containers[*]", containerFields...), under("spec.initContainers[*]", containerFields...),
				under("spec", "affinity", "automountServiceAccountToken", "dnsConfig", "dnsPolicy", "enableServiceLinks",
					"hostAliases", "hostIPC", "hostNetwork", "hostPID", "hostUsers", "hostname", "hostnameOverride", "imagePullSecrets",
					"nodeName", "nodeSelector", "os", "overhead", "preemptionPolicy", "priority", "priorityClassName", "readinessGates",
					"resourceClaims", "restartPolicy", "runtimeClassName", "schedulerName", "securityContext", "serviceAccount",
					"serviceAccountName", "setHostnameAsFQDN", "shareProcessNamespace",
					"subdomain", "terminationGracePeriodSeconds", "topologySpreadConstraints", "volumes")),
		},
		"ReplicationController": {Readiness: ReplicasAvailable, SkipAwaitCoversDelete: true},
		"ResourceQuota":         {Readiness: QuotaEnforced, Immutable: paths("spec.scopes")},
		"Secret": {
			HoldsData: true, Readiness: TokenIssued, Immutable: paths("type"), Data: dataFields,
			Yields: []Yield{{Paths: paths("data.token", "data.namespace", "data[ca.crt]"), Manager: ControllerManager}},
		},
		"Service": {
			Readiness: ServiceHasEndpoints, Immutable: paths("spec.clusterIP"), SetOnce: paths("spec.clusterIP"),
			Sticky: []Sticky{{paths("spec.ipFamilyPolicy")[0], "SingleStack"}},
		},
		"ServiceAccount": {Yields: []Yield{
			{Paths: paths("imagePullSecrets"), Adds: true, Manager: "openshift.io/image-registry-pull-secrets_service-account-controller"},
			{Paths: paths("imagePullSecrets"), Adds: true, Manager: "openshift-controller-manager"}, // before OpenShift 4.16
		}},
	},
	"admissionregistration.k8s.io": {
		"MutatingAdmissionPolicy":          {ClusterScoped: true},
		"MutatingAdmissionPolicyBinding":   {ClusterScoped: true},
		"MutatingWebhookConfiguration":     {ClusterScoped: true, Yields: webhookYields},
		"ValidatingAdmissionPolicy":        {ClusterScoped: true},
		"ValidatingAdmissionPolicyBinding": {ClusterScoped: true},
		"ValidatingWebhookConfiguration":   {ClusterScoped: true, Yields: webhookYields},
	},
	"apiextensions.k8s.io": {
		"CustomResourceDefinition": {
			ClusterScoped: true, HoldsData: true, Readiness: CRDEstablished,
			Yields: []Yield{{Paths: paths("spec.conversion.webhook.clientConfig.caBundle")}},
		},
	},
	"apiregistration.k8s.io": {
		"APIService": {ClusterScoped: true, Yields: []Yield{{Paths: paths("spec.caBundle")}}},
	},
	"apps": {
		"ControllerRevision": {Immutable: paths("data")},
		"DaemonSet":          {OtherGroups: extensions, Readiness: DaemonSetRolledOut, SkipAwaitCoversDelete: true, Immutable: paths("spec.selector")},
		"Deployment": {
			OtherGroups: extensions, Readiness: DeploymentRolledOut, SkipAwaitCoversDelete: true, Immutable: paths("spec.selector"),
			Yields: []Yield{{Paths: paths("metadata.annotations[deployment.kubernetes.io/revision]"), Manager: ControllerManager}},
		},
		"ReplicaSet": {OtherGroups: extensions, Immutable: paths("spec.selector")},
		"StatefulSet": {
			Readiness: StatefulSetRolledOut, SkipAwaitCoversDelete: true,
			Immutable: under("spec", "podManagementPolicy", "selector", "serviceName", "volumeClaimTemplates"),
		},
	},
	"autoscaling": {},
	"batch": {
		"Job": {
			Readiness: JobComplete, SkipAwaitCoversDelete: true,
			Immutable: under("spec", "backoffLimitPerIndex", "completionMode", "completions", "managedBy", "podFailurePolicy",
				"selector", "successPolicy", "template"),
		},
	},
	"certificates.k8s.io": {
		// The server answers an update of a request's spec with success, and keeps the old one.
		"CertificateSigningRequest": {ClusterScoped: true, Immutable: under("spec", "expirationSeconds", "request", "signerName", "usages")},
		"ClusterTrustBundle":        {ClusterScoped: true, Immutable: paths("spec.signerName")},
		"PodCertificateRequest":     {Immutable: paths("spec")},
	},
	"coordination.k8s.io": {
		"LeaseCandidate": {Immutable: paths("spec.leaseName")},
	},
	"discovery.k8s.io": {
		"EndpointSlice": {Immutable: paths("addressType")},
	},
	"events.k8s.io": {},
	"extensions":    {},
	"flowcontrol.apiserver.k8s.io": {
		"FlowSchema":                 {ClusterScoped: true},
		"PriorityLevelConfiguration": {ClusterScoped: true},
	},
	"networking.k8s.io": {
		"IPAddress":     {ClusterScoped: true, Immutable: paths("spec.parentRef")},
		"Ingress":       {OtherGroups: extensions, Readiness: IngressHasAddress},
		"IngressClass":  {ClusterScoped: true, Immutable: paths("spec.controller")},
		"NetworkPolicy": {OtherGroups: extensions},
		"ServiceCIDR":   {ClusterScoped: true},
	},
	"node.k8s.io": {
		"RuntimeClass": {ClusterScoped: true, Immutable: paths("handler")},
	},
	"policy": {
		"PodSecurityPolicy": {ClusterScoped: true, OtherGroups: extensions},
	},
	"rbac.authorization.k8s.io": {
		"ClusterRole":        {ClusterScoped: true, Yields: []Yield{{Paths: paths("rules"), Manager: "clusterrole-aggregation-controller"}}},
		"ClusterRoleBinding": {ClusterScoped: true, Immutable: paths("roleRef")},
		"RoleBinding":        {Immutable: paths("roleRef")},
	},
	"resource.k8s.io": {
		"DeviceClass":               {ClusterScoped: true},
		"DeviceTaintRule":           {ClusterScoped: true},
		"ResourceClaim":             {Immutable: paths("spec")},
		"ResourceClaimTemplate":     {Immutable: paths("spec")},
		"ResourcePoolStatusRequest": {ClusterScoped: true},
		"ResourceSlice":             {ClusterScoped: true, Immutable: under("spec", "driver", "nodeName", "pool.name")},
	},
	"scheduling.k8s.io": {
		"PodGroup":      {Immutable: under("spec", "parentCompositePodGroupName", "priorityClassName", "resourceClaims", "workloadRef")},
		"PriorityClass": {ClusterScoped: true, Immutable: paths("preemptionPolicy", "value")},
		"Workload":      {Immutable: paths("spec.controllerRef")},
	},
	"storage.k8s.io": {
		"CSIDriver":             {ClusterScoped: true, Immutable: under("spec", "attachRequired", "volumeLifecycleModes")},
		"CSINode":               {ClusterScoped: true},
		"CSIStorageCapacity":    {Immutable: paths("nodeTopology", "storageClassName")},
		"StorageClass":          {ClusterScoped: true, Immutable: paths("parameters", "provisioner", "reclaimPolicy", "volumeBindingMode")},
		"VolumeAttachment":      {ClusterScoped: true, Immutable: paths("spec")},
		"VolumeAttributesClass": {ClusterScoped: true, Immutable: paths("driverName", "parameters")},
	},
	"storagemigration.k8s.io": {
		"StorageVersionMigration": {ClusterScoped: true, Immutable: paths("spec.resource")},
	},
}

var (
	extensions = []string{"extensions"}
	dataFields = []string{"data", "binaryData", "stringData"}

	// scaling holds for every kind: whatever is written through the scale subresource is an autoscaler's.
	scaling = Yield{Paths: paths("*"), Subresource: "scale"}

	webhookYields = []Yield{
		{Paths: paths("webhooks[*].clientConfig.caBundle")},
		{Paths: paths("webhooks[*].failurePolicy"), Value: "Fail"},
		{Paths: paths("webhooks[*].namespaceSelector"), Adds: true, Manager: "admissionsenforcer"}, // AKS exempts its own namespaces
	}

	// The server can change a Pod's image in place, but programs expect a new Pod for it.
	containerFields = []string{
		"args", "command", "env", "envFrom", "image", "imagePullPolicy", "lifecycle", "livenessProbe", "name", "ports",
		"readinessProbe", "resources", "restartPolicy", "restartPolicyRules", "securityContext", "startupProbe", "stdin",
		"stdinOnce", "terminationMessagePath", "terminationMessagePolicy", "tty", "volumeDevices", "volumeMounts", "workingDir",
	}
)

func paths(texts ...string) []field.Pattern { return field.MustParsePatterns(texts...) }

// under returns the paths of the named fields of a parent.
func under(parent string, names ...string) []field.Pattern {
	var patterns []field.Pattern
	for _, name := range names {
		patterns = append(patterns, paths(parent+"."+name)...)
	}
	return patterns
}
