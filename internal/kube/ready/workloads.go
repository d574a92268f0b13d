package ready

import (
	"time"

	"tenon/internal/doc"
)

var unobserved = waiting("its controller has not seen the change yet")

func observed(obj doc.Object) bool {
	return doc.Int(obj, "status", "observedGeneration") >= doc.Int(obj, "metadata", "generation")
}

func deployment(obj doc.Object, around Surroundings) Verdict {
	status := doc.Map(obj, "status")
	want, updated := doc.Int(obj, "spec", "replicas"), doc.Int(status, "updatedReplicas")
	var v Verdict
	switch {
	case !observed(obj):
		return unobserved
	case doc.Bool(obj, "spec", "paused"):
		return Verdict{} // no rollout will start
	case updated < want:
		v = waiting("%d of %d replicas are updated", updated, want)
	case doc.Int(status, "replicas") > updated:
		v = waiting("%d old replicas are still in service", doc.Int(status, "replicas")-updated)
	case doc.Int(status, "availableReplicas") < want:
		v = waiting("%d of %d replicas are available", doc.Int(status, "availableReplicas"), want)
	default:
		return Verdict{}
	}
	if holds(obj, "ReplicaFailure") {
		v.Reason += "; " + Describe(condition(obj, "ReplicaFailure"))
	}
	deadline := doc.Int(obj, "spec", "progressDeadlineSeconds")
	isLate := doc.String(condition(obj, "Progressing"), "reason") == "ProgressDeadlineExceeded" && around.TimeoutSeconds <= deadline
	if isLate && !around.isOldNews(obj, "Progressing", max(time.Duration(deadline)*time.Second, 5*time.Minute)) {
		return failed("ProgressDeadlineExceeded after %d s: %s", deadline, v.Reason)
	}
	return v
}

func statefulSet(obj doc.Object, _ Surroundings) Verdict {
	status, strategy := doc.Map(obj, "status"), doc.Map(obj, "spec", "updateStrategy")
	want := doc.Int(obj, "spec", "replicas")
	toUpdate := want - doc.Int(strategy, "rollingUpdate", "partition")
	switch {
	case !observed(obj):
		return unobserved
	case doc.String(strategy, "type") != "OnDelete" && doc.Int(status, "updatedReplicas") < toUpdate:
		return waiting("%d of %d replicas are updated", doc.Int(status, "updatedReplicas"), toUpdate)
	case doc.Int(status, "replicas") > want:
		return waiting("%d surplus replicas are still there", doc.Int(status, "replicas")-want)
	case doc.Int(status, "availableReplicas") < want:
		return waiting("%d of %d replicas are available", doc.Int(status, "availableReplicas"), want)
	}
	return Verdict{}
}

func daemonSet(obj doc.Object, _ Surroundings) Verdict {
	status := doc.Map(obj, "status")
	want := doc.Int(status, "desiredNumberScheduled")
	switch {
	case !observed(obj):
		return unobserved
	case doc.String(obj, "spec", "updateStrategy", "type") != "OnDelete" && doc.Int(status, "updatedNumberScheduled") < want:
		return waiting("%d of %d pods are updated", doc.Int(status, "updatedNumberScheduled"), want)
	case doc.Int(status, "numberAvailable") < want:
		return waiting("%d of %d pods are available", doc.Int(status, "numberAvailable"), want)
	}
	return Verdict{}
}

func replicationController(obj doc.Object, _ Surroundings) Verdict {
	switch want, have := doc.Int(obj, "spec", "replicas"), doc.Int(obj, "status", "availableReplicas"); {
	case !observed(obj):
		return unobserved
	case have != want:
		return waiting("%d of %d replicas are available", have, want)
	}
	return Verdict{}
}

func job(obj doc.Object, around Surroundings) Verdict {
	switch {
	case holds(obj, "Failed"):
		return failed("%s", Describe(condition(obj, "Failed")))
	case !holds(obj, "Complete") && doc.Bool(obj, "spec", "suspend") && (around.Queued || around.ToCompletion || around.AsHelm):
		return waiting("it is suspended")
	case holds(obj, "Complete"), doc.Bool(obj, "spec", "suspend"):
		return Verdict{}
	}
	status := doc.Map(obj, "status")
	return waiting("not complete: %d pods active, %d succeeded, %d failed",
		doc.Int(status, "active"), doc.Int(status, "succeeded"), doc.Int(status, "failed"))
}
