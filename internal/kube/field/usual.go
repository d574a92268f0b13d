package field

import (
	"path"
	"strings"

	"tenon/internal/doc"
)

// usualDefaults adds to the table of defaults those that no plan depends on. They tell what the
// server has filled into an object from what its author wrote.
var usualDefaults = map[string]any{
	"ClientIPConfig.timeoutSeconds":                               int64(10800),
	"Container.terminationMessagePath":                            "/dev/termination-log",
	"Container.terminationMessagePolicy":                          "File",
	"CronJobSpec.concurrencyPolicy":                               "Allow",
	"CronJobSpec.failedJobsHistoryLimit":                          int64(1),
	"CronJobSpec.successfulJobsHistoryLimit":                      int64(3),
	"CronJobSpec.suspend":                                         false,
	"CustomResourceConversion.strategy":                           "None",
	"DaemonSetSpec.revisionHistoryLimit":                          int64(10),
	"DaemonSetUpdateStrategy.type":                                "RollingUpdate",
	"DeploymentSpec.progressDeadlineSeconds":                      int64(600),
	"DeploymentSpec.replicas":                                     int64(1),
	"DeploymentSpec.revisionHistoryLimit":                         int64(10),
	"DeploymentStrategy.type":                                     "RollingUpdate",
	"HorizontalPodAutoscalerSpec.minReplicas":                     int64(1),
	"JobSpec.backoffLimit":                                        int64(6),
	"JobSpec.completionMode":                                      "NonIndexed",
	"JobSpec.completions":                                         int64(1),
	"JobSpec.manualSelector":                                      false,
	"JobSpec.parallelism":                                         int64(1),
	"JobSpec.podReplacementPolicy":                                "TerminatingOrFailed",
	"JobSpec.suspend":                                             false,
	"MutatingWebhook.failurePolicy":                               "Fail",
	"MutatingWebhook.matchPolicy":                                 "Equivalent",
	"MutatingWebhook.reinvocationPolicy":                          "Never",
	"MutatingWebhook.timeoutSeconds":                              int64(10),
	"NetworkPolicySpec.policyTypes":                               []any{"Ingress"},
	"PersistentVolumeSpec.persistentVolumeReclaimPolicy":          "Retain",
	"PersistentVolumeSpec.volumeMode":                             "Filesystem",
	"PodSpec.dnsPolicy":                                           "ClusterFirst",
	"PodSpec.enableServiceLinks":                                  true,
	"PodSpec.restartPolicy":                                       "Always",
	"PodSpec.schedulerName":                                       "default-scheduler",
	"PodSpec.terminationGracePeriodSeconds":                       int64(30),
	"PriorityClass.preemptionPolicy":                              "PreemptLowerPriority",
	"ReplicaSetSpec.replicas":                                     int64(1),
	"RollingUpdateDaemonSet.maxSurge":                             int64(0),
	"RollingUpdateDaemonSet.maxUnavailable":                       int64(1),
	"RollingUpdateDeployment.maxSurge":                            "25%",
	"RollingUpdateDeployment.maxUnavailable":                      "25%",
	"RollingUpdateStatefulSetStrategy.maxUnavailable":             int64(1),
	"RollingUpdateStatefulSetStrategy.partition":                  int64(0),
	"Secret.type":                                                 "Opaque",
	"ServiceSpec.allocateLoadBalancerNodePorts":                   true,
	"ServiceSpec.externalTrafficPolicy":                           "Cluster",
	"ServiceSpec.internalTrafficPolicy":                           "Cluster",
	"ServiceSpec.sessionAffinity":                                 "None",
	"ServiceSpec.type":                                            "ClusterIP",
	"StatefulSetPersistentVolumeClaimRetentionPolicy.whenDeleted": "Retain",
	"StatefulSetPersistentVolumeClaimRetentionPolicy.whenScaled":  "Retain",
	"StatefulSetSpec.podManagementPolicy":                         "OrderedReady",
	"StatefulSetSpec.replicas":                                    int64(1),
	"StatefulSetSpec.revisionHistoryLimit":                        int64(10),
	"StatefulSetUpdateStrategy.type":                              "RollingUpdate",
	"StorageClass.reclaimPolicy":                                  "Delete",
	"StorageClass.volumeBindingMode":                              "Immediate",
	"ValidatingWebhook.failurePolicy":                             "Fail",
	"ValidatingWebhook.matchPolicy":                               "Equivalent",
	"ValidatingWebhook.timeoutSeconds":                            int64(10),
}

// IsUsualDefault is IsDefault for more fields, and with less certainty. Use it for a report, but never to decide on a write.
func (n *Node) IsUsualDefault() bool {
	if empty, isMap := n.Value.(doc.Object); n.IsDefault() || isMap && len(empty) == 0 && n.Parent.shape.builtIn() && n.Name() != "emptyDir" {
		return true
	}
	around, name := n.Parent.Value, n.Parent.BuiltInType()+"."+n.Name()
	switch name {
	case "Container.imagePullPolicy":
		image := doc.String(around, "image")
		if strings.HasSuffix(image, ":latest") || !strings.Contains(path.Base(image), ":") {
			return n.Value == "Always"
		}
		return n.Value == "IfNotPresent"
	case "ServicePort.targetPort":
		return n.Value == doc.At(around, "port")
	case "ServiceSpec.clusterIP", "ServiceSpec.clusterIPs": // the server allocates them, and a copy of the object repeats them
		return doc.String(around, "clusterIP") != "None"
	case "ServiceSpec.ipFamilies", "ServiceSpec.ipFamilyPolicy":
		return doc.String(around, "ipFamilyPolicy") == "SingleStack"
	case "PodSpec.serviceAccount":
		return n.Value == doc.At(around, "serviceAccountName")
	case "CustomResourceDefinitionNames.listKind":
		return n.Value == doc.String(around, "kind")+"List"
	case "CustomResourceDefinitionNames.singular":
		return n.Value == strings.ToLower(doc.String(around, "kind"))
	}
	usual, known := usualDefaults[name]
	return known && n.shape.equal(usual, n.Value, false)
}
