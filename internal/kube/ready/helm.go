package ready

import (
	"k8s.io/apimachinery/pkg/util/intstr"

	"tenon/internal/doc"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
)

// readyForHelm reports whether Helm 3 would stop waiting for an object, for the kinds where it asks less than our own rule.
func readyForHelm(obj doc.Object) bool {
	spec, status := doc.Map(obj, "spec"), doc.Map(obj, "status")
	switch kinds.Of(object.RefOf(obj).GroupKind).Readiness {
	case kinds.DeploymentRolledOut:
		return observed(obj) && enoughNewReplicas(spec, status)
	case kinds.StatefulSetRolledOut:
		want, partition := doc.Int(spec, "replicas"), doc.Int(spec, "updateStrategy", "rollingUpdate", "partition")
		rolledOut := doc.Int(status, "updatedReplicas") >= want-partition && doc.Int(status, "readyReplicas") == want &&
			(partition > 0 || doc.String(status, "currentRevision") == doc.String(status, "updateRevision"))
		return observed(obj) && (updatesOnDelete(spec) || rolledOut)
	case kinds.DaemonSetRolledOut:
		want := doc.Int(status, "desiredNumberScheduled")
		spare := share(doc.At(spec, "updateStrategy", "rollingUpdate", "maxUnavailable"), want, true)
		rolledOut := doc.Int(status, "updatedNumberScheduled") == want && doc.Int(status, "numberReady") >= want-spare
		return observed(obj) && (updatesOnDelete(spec) || rolledOut)
	case kinds.ReplicasAvailable:
		return observed(obj) && doc.Int(status, "replicas") > 0 && doc.Int(status, "readyReplicas") == doc.Int(status, "replicas")
	case kinds.JobComplete:
		return !holds(obj, "Failed") && !doc.Bool(spec, "suspend") && doc.Int(status, "succeeded") >= doc.Int(spec, "completions")
	case kinds.ServiceHasEndpoints:
		return doc.String(spec, "type") != "LoadBalancer" || len(doc.List(spec, "externalIPs")) > 0
	case kinds.CRDEstablished:
		return doc.String(condition(obj, "NamesAccepted"), "status") == "False"
	case kinds.NamespaceActive, kinds.QuotaEnforced, kinds.VolumeAvailable:
		return true
	default:
		return false
	}
}

func updatesOnDelete(spec doc.Object) bool {
	return doc.String(spec, "updateStrategy", "type") == "OnDelete"
}

// enoughNewReplicas reports whether all but maxUnavailable of a Deployment's replicas are new and ready.
// Its status does not say which of the ready replicas are new, so every old one is taken to be among them.
func enoughNewReplicas(spec, status doc.Object) bool {
	want, rolling := doc.Int(spec, "replicas"), doc.Map(spec, "strategy", "rollingUpdate")
	spare := share(rolling["maxUnavailable"], want, false)
	if rolling != nil && spare == 0 && share(rolling["maxSurge"], want, true) == 0 {
		spare = 1 // or the rollout could never start
	}
	old := doc.Int(status, "replicas") - doc.Int(status, "updatedReplicas")
	return max(0, doc.Int(status, "readyReplicas")-old) >= want-spare
}

// share resolves a number, or a percentage of total. Anything else is 0.
func share(v any, total int64, roundUp bool) int64 {
	percentage, isText := v.(string)
	if !isText {
		return doc.Int(v)
	}
	n, _ := intstr.GetScaledValueFromIntOrPercent(new(intstr.FromString(percentage)), int(total), roundUp)
	return int64(n)
}
