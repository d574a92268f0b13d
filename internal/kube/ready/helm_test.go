package ready_test

import (
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/kube/ready"
)

func TestWhatHelmCountsAsReadyIsReady(t *testing.T) {
	deployment, statefulSet, daemonSet := kind("apps/v1", "Deployment"), kind("apps/v1", "StatefulSet"), kind("apps/v1", "DaemonSet")
	job, service := kind("batch/v1", "Job"), kind("v1", "Service")
	const (
		seen    = ", status: {observedGeneration: 2, "
		quarter = "spec: {replicas: 4, strategy: {rollingUpdate: {maxUnavailable: 25%, maxSurge: 25%}}}" + seen
		three   = "spec: {updateStrategy: {rollingUpdate: {maxUnavailable: 10%}}}" + seen + "desiredNumberScheduled: 3, "
		manual  = "spec: {replicas: 2, updateStrategy: {type: OnDelete}}"
	)
	for obj, want := range map[string]bool{
		deployment(quarter + "replicas: 4, updatedReplicas: 4, readyReplicas: 3}"):                                                                     true,
		deployment(quarter + "replicas: 4, updatedReplicas: 4, readyReplicas: 2}"):                                                                     false,
		deployment(quarter + "replicas: 5, updatedReplicas: 2, readyReplicas: 3}"):                                                                     false,
		deployment(quarter + "replicas: 5, updatedReplicas: 4, readyReplicas: 4}"):                                                                     true,
		deployment("spec: {replicas: 1, strategy: {rollingUpdate: {maxUnavailable: 25%, maxSurge: 25%}}}" + seen + "replicas: 1, updatedReplicas: 1}"): false,
		deployment("spec: {replicas: 2, strategy: {type: Recreate}}" + seen + "replicas: 2, updatedReplicas: 2, readyReplicas: 1}"):                    false,
		statefulSet(manual + seen + "replicas: 2}"):                                                                                                    true,
		statefulSet(manual + ", status: {observedGeneration: 1}"):                                                                                      false,
		statefulSet("spec: {replicas: 2, minReadySeconds: 600}" + seen + "updatedReplicas: 2, readyReplicas: 2}"):                                      true,
		statefulSet("spec: {replicas: 2}" + seen + "updatedReplicas: 2, readyReplicas: 1}"):                                                            false,
		daemonSet(three + "updatedNumberScheduled: 3, numberReady: 2}"):                                                                                true,
		daemonSet(three + "updatedNumberScheduled: 3, numberReady: 1}"):                                                                                false,
		daemonSet(three + "updatedNumberScheduled: 2, numberReady: 3}"):                                                                                false,
		daemonSet(manual + seen + "desiredNumberScheduled: 3}"):                                                                                        true,
		job("spec: {completions: 1}, status: {active: 1}"):                                                                                             false,
		job("spec: {parallelism: 2}, status: {active: 2}"):                                                                                             true,
		job("status: {conditions: [{type: Failed, status: 'True'}]}"):                                                                                  false,
		service("spec: {type: LoadBalancer, externalIPs: [192.0.2.1]}"):                                                                                true,
		service("spec: {type: LoadBalancer}"):                                                                                                          false,
		kind("v1", "ResourceQuota")("spec: {hard: {pods: 1}}"):                                                                                         true,
		kind("v1", "PersistentVolume")("status: {phase: Pending}"):                                                                                     true,
		kind("v1", "PersistentVolumeClaim")("status: {phase: Pending}"):                                                                                false,
	} {
		Equal(t, obj, ready.Judge(Parse(t, obj), ready.Surroundings{AsHelm: true}).State == ready.Ready, want)
		Equal(t, "outside a release, "+obj, ready.Judge(Parse(t, obj), ready.Surroundings{}).State == ready.Ready, false)
	}
}
