package kinds

// KnownHealth has the rows of well-known projects, each checked against that project's own API or controller.
var KnownHealth = HealthRows{
	"APIService.apiregistration.k8s.io": {Ready: []string{"condition=Available"}},

	// Argo
	"Application.argoproj.io": {
		Ready:   []string{"@.status.health.status == 'Healthy'", "@.status.sync.status == 'Synced'"},
		Message: ".status.conditions[0].message",
	},
	"ApplicationSet.argoproj.io": {
		Ready:    []string{"condition=ResourcesUpToDate"},
		NotReady: []string{"condition=ErrorOccurred", "condition=ParametersGenerated!=True", "condition=RolloutProgressing"},
	},
	"Rollout.argoproj.io": {
		Ready: []string{"@.status.currentPodHash || @.status.phase"},
		NotReady: []string{
			"@.status.phase && @.status.phase != 'Healthy'",
			"@.status.workloadObservedGeneration && @.metadata.annotations['rollout.argoproj.io/workload-generation'] && " +
				"@.status.workloadObservedGeneration != @.metadata.annotations['rollout.argoproj.io/workload-generation']",
			"condition=InvalidSpec", "@.status.pauseConditions[0].reason",
			// Before version 1.0 there is no phase, so the replicas tell.
			"!@.status.phase && @.spec.replicas != 0 && (!@.status.updatedReplicas || @.status.updatedReplicas < @.spec.replicas)",
			"!@.status.phase && @.spec.replicas != 0 && !(@.status.availableReplicas >= @.status.updatedReplicas)",
			"!@.status.phase && @.spec.strategy.canary && !@.spec.strategy.canary.trafficRouting && @.status.replicas > @.status.updatedReplicas",
			"!@.status.phase && @.spec.strategy.blueGreen && @.status.blueGreen.activeSelector != @.status.currentPodHash && " +
				"@.status.activeSelector != @.status.currentPodHash", // where the first releases kept it
			"!@.status.phase && @.status.stableRS != @.status.currentPodHash && (@.status.stableRS || @.spec.strategy.canary && @.status.canary.stableRS != @.status.currentPodHash)",
			"@.status.conditions[?@.reason == 'ProgressDeadlineExceeded' || @.reason == 'RolloutAborted']",
		},
		Failed:    []string{"@.status.abort == true"},
		Suspended: []string{specPaused},
		Message:   ".status.message",
	},

	// cert-manager
	"Certificate.cert-manager.io": {
		Ready: readyCondition, NotReady: []string{"condition=Issuing"},
		Message: ".status.conditions[?@.type == 'Issuing' && @.status == 'False'].message", Child: "CertificateRequest",
	},
	"CertificateRequest.cert-manager.io": {
		Ready:  readyCondition,
		Failed: []string{"condition=Denied", "condition=InvalidRequest", "@.status.conditions[?@.type == 'Ready' && @.reason == 'Failed']"},
	},
	"ClusterIssuer.cert-manager.io": byReady,
	"Issuer.cert-manager.io":        byReady,

	// Cloud resources: AWS Controllers for Kubernetes, Config Connector and GKE
	"*.services.k8s.aws": {
		Ready:    []string{"condition=ACK.ResourceSynced|ACK.Adopted|Ready"},
		NotReady: []string{"condition=ACK.Recoverable"},
		Failed:   []string{"condition=ACK.Terminal"},
	},
	"FieldExport.services.k8s.aws": { // it has a condition only after an error
		NotReady: []string{"condition=ACK.Recoverable"},
		Failed:   []string{"condition=ACK.Terminal"},
		Exempt:   []string{"!@.status.conditions[0]"},
	},
	"IAMRoleSelector.services.k8s.aws": {},
	"*.cnrm.cloud.google.com": { // its own operator's kinds have healthy and errors, and no conditions
		Ready: readyCondition, Exempt: []string{"@.status.healthy == true"}, Message: ".status.errors[0]",
	},
	"ManagedCertificate.networking.gke.io": {
		Ready:   []string{"@.status.certificateStatus == 'Active'"},
		Failed:  []string{"@.status.certificateStatus == 'ProvisioningFailedPermanently'"},
		Message: ".status.domainStatus[?@.status != 'Active'].status",
	},

	// Cluster API
	"Cluster.cluster.x-k8s.io":     clusterAPI("Provisioned"),
	"Machine.cluster.x-k8s.io":     clusterAPI("Running"),
	"MachinePool.cluster.x-k8s.io": clusterAPI("Running|Scaling"), // Scaling is the work of an external autoscaler
	"MachineDeployment.cluster.x-k8s.io": clusterAPI("Running",
		"full=.status.availableReplicas/.spec.replicas", "full=.status['updatedReplicas','upToDateReplicas']/.status.replicas"),

	// Crossplane's packages. Its managed resources follow the conventions.
	"Configuration.pkg.crossplane.io":         crossplanePackage,
	"Function.pkg.crossplane.io":              crossplanePackage,
	"Provider.pkg.crossplane.io":              crossplanePackage,
	"ConfigurationRevision.pkg.crossplane.io": crossplaneRevision,
	"FunctionRevision.pkg.crossplane.io":      crossplaneRevision,
	"ProviderRevision.pkg.crossplane.io":      crossplaneRevision,

	// Databases
	"Cluster.postgresql.cnpg.io": {
		Ready:     []string{"@.status.phase == 'Cluster in healthy state'", "full=.status.readyInstances/.spec.instances"},
		NotReady:  []string{"condition=Ready!=True"},
		Suspended: []string{"@.metadata.annotations['cnpg.io/hibernation'] == 'on'", "@.metadata.annotations['cnpg.io/reconciliationLoop'] == 'disabled'"},
		Message:   ".status.phaseReason",
	},
	"postgresql.acid.zalan.do": {
		Ready:  []string{"@.status.PostgresClusterStatus == 'Running'"},
		Failed: []string{"@.status.PostgresClusterStatus == 'Invalid'"},
	},
	"*.k8s.mariadb.com": {
		Ready:     []string{"condition=Ready|Complete"},
		NotReady:  []string{"@.status.conditions[?@.reason == 'JobFailed']"}, // a backup whose Job has failed is Complete too
		Suspended: []string{specSuspend, "@.spec.schedule.suspend == true"},
		Exempt:    []string{"@.status.conditions[?@.type == 'Complete' && @.message == 'Scheduled']"}, // its first run is still to come
	},
	"PointInTimeRecovery.k8s.mariadb.com": {}, // it only holds settings
	"Elasticsearch.elasticsearch.k8s.elastic.co": {
		Ready:     []string{"@.status.phase == 'Ready'", "@.status.health == 'green'", "full=.status.availableNodes/.spec.nodeSets[*].count"},
		Suspended: elasticUnmanaged,
	},
	"Kibana.kibana.k8s.elastic.co": {Ready: []string{"@.status.health == 'green'"}, Suspended: elasticUnmanaged},

	// Flux
	"*.toolkit.fluxcd.io":                     flux(),
	"HelmRepository.source.toolkit.fluxcd.io": flux("@.spec.type == 'oci' && !@.status.conditions[0]"),
	"Alert.notification.toolkit.fluxcd.io":    fluxNotification,
	"Provider.notification.toolkit.fluxcd.io": fluxNotification,
	// A chart stalls if its source lacks the version, and recovers when the source is fetched again.
	"HelmChart.source.toolkit.fluxcd.io": {
		Ready: readyCondition, NotReady: []string{"condition=Reconciling", "condition=Stalled"}, Suspended: []string{specSuspend},
	},

	// Gateway API and other routes
	"GatewayClass.gateway.networking.k8s.io":   {Ready: []string{"condition=Accepted"}},
	"ReferenceGrant.gateway.networking.k8s.io": {},
	"Gateway.gateway.networking.k8s.io": { // Scheduled, Ready and Detached are the names from before Gateway API 0.6
		Ready:    []string{"condition=Accepted|Scheduled", "condition=Programmed|Ready"},
		NotReady: []string{"condition=ResolvedRefs!=True", "condition=Conflicted", "condition=Detached"},
		Entries:  "listeners",
	},
	"GRPCRoute.gateway.networking.k8s.io":        route,
	"HTTPRoute.gateway.networking.k8s.io":        route,
	"TCPRoute.gateway.networking.k8s.io":         route,
	"TLSRoute.gateway.networking.k8s.io":         route,
	"UDPRoute.gateway.networking.k8s.io":         route,
	"BackendTLSPolicy.gateway.networking.k8s.io": {Ready: route.Ready, NotReady: route.NotReady, Entries: "ancestors"},
	"Route.route.openshift.io":                   {Ready: []string{"condition=Admitted"}, Entries: "ingress"},
	"*.serving.knative.dev":                      byReady,
	"*.istio.io":                                 {}, // by default, Istio writes no status

	// Messaging
	"*.kafka.strimzi.io": {
		Ready:     readyCondition,
		NotReady:  []string{"condition=NotReady", "@.status.connectorStatus..[?@.state == 'FAILED' || @.state == 'UNASSIGNED']"},
		Suspended: []string{strimziPaused, "condition=ReconciliationPaused", "condition=Unmanaged"},
	},
	"KafkaNodePool.kafka.strimzi.io": ConventionalHealth, // it has no condition while all is well
	"KafkaRebalance.kafka.strimzi.io": { // its state is the type of a condition
		NotReady: []string{
			"condition=NotReady", "condition=New", "condition=PendingProposal", "condition=Rebalancing",
			// A proposal that a person has to approve is as far as the operator goes.
			"@.status.conditions[?@.type == 'ProposalReady'] && @.metadata.annotations['strimzi.io/rebalance-auto-approval'] == 'true'",
		},
		Suspended: []string{strimziPaused, "condition=ReconciliationPaused", "condition=Stopped"},
		Exempt:    []string{"@.metadata.annotations['strimzi.io/rebalance-template'] == 'true'"}, // a template is never run
	},
	"*.rabbitmq.com": byReady,
	"RabbitmqCluster.rabbitmq.com": {
		Ready:     []string{"condition=AllReplicasReady", "condition=ClusterAvailable"},
		NotReady:  []string{"condition=ReconcileSuccess!=True"},
		Suspended: []string{"@.metadata.labels['rabbitmq.com/pauseReconciliation'] == 'true'", "@.spec.replicas == 0"},
	},

	// Monitoring
	"*.monitoring.coreos.com":               {}, // monitors and rules are configuration
	"Alertmanager.monitoring.coreos.com":    prometheus,
	"Prometheus.monitoring.coreos.com":      prometheus,
	"PrometheusAgent.monitoring.coreos.com": prometheus,
	"ThanosRuler.monitoring.coreos.com":     prometheus,
	"Instrumentation.opentelemetry.io":      {},
	"OpenTelemetryCollector.opentelemetry.io": {
		Ready:     []string{"full=.status.scale.statusReplicas"},
		NotReady:  []string{"@.status.scale.statusReplicas == '0/0' && @.spec.replicas != 0 && @.spec.mode != 'daemonset'"},
		Suspended: []string{"@.spec.managementState == 'unmanaged'"},
		// A sidecar has no pods of its own, and older operators do not count those of a DaemonSet.
		Exempt: []string{"@.status.version && (@.spec.mode == 'sidecar' || @.spec.mode == 'daemonset' && !@.status.scale.statusReplicas)"},
	},

	// Policy
	"ClusterPolicy.kyverno.io": byReadyOr("@.status.ready == true"),
	"Policy.kyverno.io":        byReadyOr("@.status.ready == true"),

	// Scaling
	"EC2NodeClass.karpenter.k8s.aws": byReadyOr("@.apiVersion == 'karpenter.k8s.aws/v1beta1' && @.status.amis[0] && @.status.subnets[0]"),
	"NodeClaim.karpenter.sh":         {Ready: readyCondition, NotReady: []string{"condition=Launched|Registered|Initialized!=True"}},
	"NodePool.karpenter.sh":          byReadyOr("@.apiVersion == 'karpenter.sh/v1beta1'"), // such a pool has no status while it has no nodes
	"ScaledJob.keda.sh":              keda,
	"ScaledObject.keda.sh":           keda,

	"ClusterTriggerAuthentication.keda.sh": {},
	"TriggerAuthentication.keda.sh":        {},

	// Secrets
	"SealedSecret.bitnami.com":               {Ready: []string{"condition=Synced"}},
	"ClusterSecretStore.external-secrets.io": byReady,
	"ExternalSecret.external-secrets.io":     byReady,
	"PushSecret.external-secrets.io":         byReady,
	"SecretStore.external-secrets.io":        byReady,
	"ClusterExternalSecret.external-secrets.io": {
		Ready: readyCondition,
		// Older versions leave their earlier conditions True, and put the current one last.
		NotReady: []string{"@.status.conditions[-1].type != 'Ready' && @.status.conditions[-1].status == 'True'", "@.status.failedNamespaces[0].namespace"},
		Message:  ".status.failedNamespaces[0].reason",
	},

	// Storage
	"VolumeSnapshot.snapshot.storage.k8s.io":        snapshot,
	"VolumeSnapshotContent.snapshot.storage.k8s.io": snapshot,
}

// The tests that several rows share.
const (
	specPaused       = "@.spec.paused == true"
	specSuspend      = "@.spec.suspend == true"
	crossplanePaused = "@.metadata.annotations['crossplane.io/paused'] == 'true'"
	strimziPaused    = "@.metadata.annotations['strimzi.io/pause-reconciliation'] == 'true'"
)

// The rows that several kinds share.
var (
	readyCondition   = []string{"condition=Ready"}
	elasticUnmanaged = []string{"@.metadata.annotations['eck.k8s.elastic.co/managed'] == 'false'"}
	byReady          = Health{Ready: readyCondition}

	crossplanePackage  = Health{Ready: []string{"condition=Installed", "condition=Healthy"}, Suspended: []string{crossplanePaused}}
	crossplaneRevision = Health{Ready: []string{"condition=Healthy|RevisionHealthy|RuntimeHealthy"}, Suspended: []string{crossplanePaused}}
	keda               = Health{Ready: readyCondition, NotReady: []string{"condition=Fallback"}, Suspended: []string{"condition=Paused"}}
	snapshot           = Health{Ready: []string{"@.status.readyToUse == true"}, Message: ".status.error.message"}

	// Flux's alerts and providers have had no status since v1beta3.
	fluxNotification = flux("!search(@.apiVersion, '/v1beta[12]') && !(" + specSuspend + ")")

	prometheus = Health{
		Ready:    []string{"condition=Available", "full=.status.updatedReplicas/.status.replicas"},
		NotReady: []string{"condition=Reconciled!=True"}, Suspended: []string{specPaused},
	}
	route = Health{
		Ready:    []string{"condition=Accepted"},
		NotReady: []string{"condition=ResolvedRefs|Programmed!=True", "condition=PartiallyInvalid"},
		Entries:  "parents", EntryForEach: "parentRefs",
	}
)

// byReadyOr returns the row of a kind that had no conditions in its older versions. The filter tests such an object.
func byReadyOr(filter string) Health {
	return Health{Ready: readyCondition, Exempt: []string{filter + " && !@.status.conditions[0]"}}
}

func flux(exempt ...string) Health {
	return Health{
		Ready: readyCondition, NotReady: []string{"condition=Reconciling"},
		Failed: []string{"condition=Stalled"}, Suspended: []string{specSuspend}, Exempt: exempt,
	}
}

// clusterAPI returns the row of a kind whose work is done in one of the phases, which have | between them.
func clusterAPI(phases string, ready ...string) Health {
	return Health{
		Ready:     append([]string{"match(@.status.phase, '(" + phases + ")')"}, ready...),
		NotReady:  []string{"condition=Ready|Available|NodeHealthy|TopologyReconciled!=True", "condition=RollingOut"},
		Failed:    []string{"@.status.phase == 'Failed' && @.status.failureReason"}, // newer releases still report a reason, but carry on
		Suspended: []string{specPaused, "@.metadata.annotations['cluster.x-k8s.io/paused']", "condition=Paused"},
		Message:   ".status.failureMessage",
	}
}
