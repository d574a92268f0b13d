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
	switch {
	case doc.String(wait, "reason") == "InvalidImageName":
		return failed("container %s: %s", name, Describe(wait))
	case wait != nil && doc.Map(c, "lastState", "terminated") != nil:
		return waiting("container %s: %s; it last %s", name, doc.String(wait, "reason"), exit(doc.Map(c, "lastState", "terminated")))
	case wait != nil:
		return waiting("container %s: %s", name, Describe(wait))
	case doc.Int(end, "exitCode") != 0:
		return waiting("container %s %s", name, exit(end))
	case c != nil && end == nil && !doc.Bool(c, "ready"):
		return waiting("container %s is running but not ready", name)
	}
	return waiting("it is %s and not ready", doc.String(obj, "status", "phase"))
}

// suspect returns the status of the container that is most likely to blame for a pod's trouble, or nil.
func suspect(pod doc.Object) doc.Object {
	const (
		invalid = iota
		crashed
		cannotStart
		unready
		starting
		running
		done
	)
	rank := func(c any) int {
		wait, end := doc.Map(c, "state", "waiting"), doc.Map(c, "state", "terminated")
		switch reason := doc.String(wait, "reason"); {
		case reason == "InvalidImageName":
			return invalid
		case end != nil && (doc.Int(end, "exitCode") == 0 || isSidecar(pod, doc.String(c, "name")) && doc.String(pod, "status", "phase") == "Failed"):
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
	all := slices.Concat(doc.List(pod, "status", "initContainerStatuses"), doc.List(pod, "status", "containerStatuses"))
	if len(all) == 0 {
		return nil
	}
	return doc.Map(slices.MinFunc(all, func(a, b any) int { return rank(a) - rank(b) }))
}

func isSidecar(pod doc.Object, name string) bool {
	return slices.ContainsFunc(doc.List(pod, "spec", "initContainers"), func(c any) bool {
		return doc.String(c, "name") == name && doc.String(c, "restartPolicy") == "Always"
	})
}

func exit(terminated doc.Object) string {
	return fmt.Sprintf("exited with code %d (%s)", doc.Int(terminated, "exitCode"), Describe(terminated))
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

// Culprit returns the unready pod that best explains a workload's wait, or nil:
// one that runs today's template, if there is such a one, and of a Job's attempts the last.
func Culprit(workload doc.Object, pods []doc.Object) doc.Object {
	var culprit doc.Object
	if pods = PodsOf(workload, pods); object.RefOf(workload).GroupKind == kinds.Job {
		slices.SortFunc(pods, func(a, b doc.Object) int { return byAge(b, a) })
	}
	for _, p := range pods {
		if pod(p, Surroundings{}).State == Ready {
			continue
		}
		if runsTemplate(p, workload) {
			return p
		}
		culprit = p
	}
	return culprit
}

// PodSelector returns a workload's selector, or nil if it has none that is valid and leaves out any pod.
func PodSelector(workload doc.Object) labels.Selector {
	var spec metav1.LabelSelector
	if runtime.DefaultUnstructuredConverter.FromUnstructured(doc.Map(workload, "spec", "selector"), &spec) != nil {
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
	for _, list := range []string{"initContainers", "containers"} {
		for _, want := range doc.List(workload, "spec", "template", "spec", list) {
			if !slices.ContainsFunc(doc.List(p, "spec", list), func(have any) bool {
				return doc.String(have, "name") == doc.String(want, "name") && doc.String(have, "image") == doc.String(want, "image")
			}) {
				return false
			}
		}
	}
	return true
}
