package ready

import (
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"tenon/internal/doc"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
)

func pod(obj doc.Object, around Surroundings) Verdict {
	phase := doc.String(obj, "status", "phase")
	switch {
	case phase == "Succeeded", holds(obj, "Ready") && !around.ToCompletion:
		return Verdict{}
	case holds(obj, "Ready"):
		return waiting("it has not finished yet")
	case doc.String(condition(obj, "PodScheduled"), "status") == "False":
		return waiting("%s", Describe(condition(obj, "PodScheduled")))
	}
	v := containers(obj)
	if phase == "Failed" {
		v.State = Failed
		if reason := Describe(doc.Map(obj, "status")); reason != "" {
			v.Reason = reason
		}
	}
	return v
}

// containers names the container that keeps a pod from being ready.
func containers(obj doc.Object) Verdict {
	c := suspect(obj)
	name, wait, end := doc.String(c, "name"), doc.Map(c, "state", "waiting"), doc.Map(c, "state", "terminated")
	spec := containerNamed(obj, name)
	switch {
	case doc.String(wait, "reason") == "InvalidImageName":
		return failed("container %s: %s", name, Describe(wait))
	case wait != nil && doc.Map(c, "lastState", "terminated") != nil:
		return waiting("container %s: %s; it last %s", name, doc.String(wait, "reason"), exit(spec, doc.Map(c, "lastState", "terminated")))
	case wait != nil:
		return waiting("container %s: %s", name, Describe(wait))
	case doc.Int(end, "exitCode") != 0:
		return waiting("container %s %s", name, exit(spec, end))
	case c != nil && end == nil && !doc.Bool(c, "ready"):
		return waiting("container %s is running but not ready", name)
	}
	return waiting("it is %s and not ready", doc.String(obj, "status", "phase"))
}

// suspect returns the status of the container that is most likely to blame for a pod's trouble, or nil.
func suspect(pod doc.Object) doc.Object {
	all := slices.Concat(doc.List(pod, "status", "initContainerStatuses"), doc.List(pod, "status", "containerStatuses"))
	if len(all) == 0 {
		return nil
	}
	return doc.Map(slices.MinFunc(all, func(a, b any) int { return troubleOf(pod, a) - troubleOf(pod, b) }))
}

// troubleOf ranks the status of one of a pod's containers. The lowest rank is the worst trouble.
func troubleOf(pod doc.Object, c any) int {
	const (
		invalid = iota
		crashed
		cannotStart
		unready
		starting
		running
		done
	)
	wait, end := doc.Map(c, "state", "waiting"), doc.Map(c, "state", "terminated")
	isSidecar := doc.String(containerNamed(pod, doc.String(c, "name")), "restartPolicy") == "Always"
	switch reason := doc.String(wait, "reason"); {
	case reason == "InvalidImageName":
		return invalid
	case end != nil && (doc.Int(end, "exitCode") == 0 || isSidecar && doc.String(pod, "status", "phase") == "Failed"):
		return done // a sidecar is killed when the others have ended
	case end != nil, !doc.Bool(c, "ready") && doc.Map(c, "lastState", "terminated") != nil:
		return crashed
	case reason == "PodInitializing", reason == "ContainerCreating":
		return starting
	case wait != nil:
		return cannotStart
	case !doc.Bool(c, "ready"):
		return unready
	}
	return running
}

// containersOf lists the containers of a pod or a pod template, with the init containers first.
func containersOf(pod doc.Object) []any {
	return slices.Concat(doc.List(pod, "spec", "initContainers"), doc.List(pod, "spec", "containers"))
}

// containerNamed returns nil if the pod has no such container.
func containerNamed(pod doc.Object, name string) doc.Object {
	for _, c := range containersOf(pod) {
		if doc.String(c, "name") == name {
			return doc.Map(c)
		}
	}
	return nil
}

// exit says how a container has ended. It leaves out a message that the kubelet may have taken from the log, which can hold any secret.
func exit(container, terminated doc.Object) string {
	why := doc.String(terminated, "reason")
	if doc.String(container, "terminationMessagePolicy") != "FallbackToLogsOnError" || why == "StartError" {
		why = Describe(terminated)
	}
	return fmt.Sprintf("exited with code %d (%s)", doc.Int(terminated, "exitCode"), why)
}

// HasPods reports whether Surroundings.Pods can explain the object's wait.
func HasPods(obj doc.Object) bool {
	ref := object.RefOf(obj)
	return ref.Group == "apps" || ref.GroupKind == kinds.Job
}

// withPods adds to a workload's rule what is wrong with its pods.
func withPods(judge rule) rule {
	return func(obj doc.Object, around Surroundings) Verdict {
		v := judge(obj, around)
		if v.State == Ready || v == unobserved {
			return v
		}
		culprit := Culprit(obj, around.Pods)
		if culprit == nil {
			return v
		}
		v.Reason += fmt.Sprintf("; pod %s: %s", object.RefOf(culprit).Name, pod(culprit, around).Reason)
		// A failed pod is replaced, but its successor would have the same invalid image.
		if containers(culprit).State == Failed && runsTemplate(culprit, obj) {
			v.State = Failed
		}
		return v
	}
}

// Culprit returns the unready pod that best explains a workload's wait, or nil. It prefers
// those that run today's template, among them the worst trouble, and of a Job's attempts the last.
func Culprit(workload doc.Object, pods []doc.Object) doc.Object {
	unready := slices.DeleteFunc(PodsOf(workload, pods), func(p doc.Object) bool { return pod(p, Surroundings{}).State == Ready })
	if len(unready) == 0 {
		return nil
	}
	isOutdated := func(p doc.Object) bool { return !runsTemplate(p, workload) }
	if current := slices.DeleteFunc(slices.Clone(unready), isOutdated); len(current) > 0 {
		unready = current
	}
	if object.RefOf(workload).GroupKind == kinds.Job {
		slices.SortFunc(unready, func(a, b doc.Object) int { return byAge(b, a) })
	}
	return slices.MinFunc(unready, func(a, b doc.Object) int { return troubleOf(a, suspect(a)) - troubleOf(b, suspect(b)) })
}

// PodSelector returns the selector of a workload or a Service, or nil if it has none that is valid and leaves out any pod.
func PodSelector(workload doc.Object) labels.Selector {
	given := doc.Map(workload, "spec", "selector")
	if kind := object.RefOf(workload).GroupKind.String(); kind == "Service" || kind == "ReplicationController" {
		given = doc.Object{"matchLabels": given}
	} else if !HasPods(workload) {
		return nil
	}
	var spec metav1.LabelSelector
	if runtime.DefaultUnstructuredConverter.FromUnstructured(given, &spec) != nil {
		return nil
	}
	selector, err := metav1.LabelSelectorAsSelector(&spec)
	if err != nil || selector.Empty() {
		return nil
	}
	return selector
}

// PodsOf returns, by name, those of the pods that a workload selects, and that are not on their way out.
func PodsOf(workload doc.Object, pods []doc.Object) []doc.Object {
	selector := PodSelector(workload)
	if selector == nil {
		return nil
	}
	pods = slices.DeleteFunc(slices.Clone(pods), func(p doc.Object) bool { return object.Terminating(p) || !selector.Matches(labelsOf(p)) })
	slices.SortFunc(pods, func(a, b doc.Object) int { return strings.Compare(object.RefOf(a).Name, object.RefOf(b).Name) })
	return pods
}

func labelsOf(obj doc.Object) labels.Set {
	set := labels.Set{}
	for key, v := range doc.Map(obj, "metadata", "labels") {
		set[key] = doc.String(v)
	}
	return set
}

// runsTemplate reports whether a pod has every image of the workload's template.
func runsTemplate(p, workload doc.Object) bool {
	return !slices.ContainsFunc(containersOf(doc.Map(workload, "spec", "template")), func(want any) bool {
		return doc.String(containerNamed(p, doc.String(want, "name")), "image") != doc.String(want, "image")
	})
}
