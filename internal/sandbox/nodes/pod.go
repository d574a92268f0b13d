package nodes

import (
	"context"
	"fmt"
	"hash/fnv"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/distribution/reference"
	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func (s *simulator) runPod(ctx context.Context, pod *v1.Pod) (time.Duration, error) {
	pods := s.core.Pods(pod.Namespace)
	if pod.Spec.NodeName == "" {
		return 0, nil
	}
	if pod.DeletionTimestamp != nil {
		return 0, pods.Delete(ctx, pod.Name, metav1.DeleteOptions{
			GracePeriodSeconds: new(int64), Preconditions: metav1.NewUIDPreconditions(string(pod.UID)),
		})
	}
	status, again := podStatus(pod, time.Now())
	if equality.Semantic.DeepEqual(status, pod.Status) {
		return again, nil
	}
	pod.Status = status
	_, err := pods.UpdateStatus(ctx, pod, metav1.UpdateOptions{})
	return again, err
}

// podStatus is what a kubelet would report at the given time, and how long that holds.
func podStatus(pod *v1.Pod, now time.Time) (v1.PodStatus, time.Duration) {
	status := *pod.Status.DeepCopy()
	if status.Phase == v1.PodSucceeded || status.Phase == v1.PodFailed {
		return status, 0
	}
	stamp := metav1.NewTime(now).Rfc3339Copy()
	if status.StartTime == nil {
		status.StartTime = &stamp
		status.PodIP = podIP(pod)
		status.PodIPs = []v1.PodIP{{IP: status.PodIP}}
	}

	var again time.Duration
	ready := true
	status.Phase = v1.PodSucceeded
	status.ContainerStatuses = nil
	for _, c := range pod.Spec.Containers {
		cs, phase, remaining := containerStatus(c, pod.Spec.RestartPolicy, *status.StartTime, now)
		status.ContainerStatuses = append(status.ContainerStatuses, cs)
		ready = ready && cs.Ready
		again = max(again, remaining)
		if slices.Index(phaseOrder, phase) < slices.Index(phaseOrder, status.Phase) {
			status.Phase = phase
		}
	}
	setCondition(&status, v1.PodInitialized, true, stamp)
	setCondition(&status, v1.ContainersReady, ready, stamp)
	setCondition(&status, v1.PodReady, ready, stamp)
	return status, again
}

// phaseOrder ranks the phases: a pod has the first that any container is in.
var phaseOrder = []v1.PodPhase{v1.PodPending, v1.PodRunning, v1.PodFailed, v1.PodSucceeded}

var slowTag = regexp.MustCompile(`^slow-(\d+m?s)`)

// containerStatus reads the behaviour that the image's tag asks for.
func containerStatus(c v1.Container, restart v1.RestartPolicy, started metav1.Time, now time.Time) (v1.ContainerStatus, v1.PodPhase, time.Duration) {
	cs := v1.ContainerStatus{Name: c.Name, Image: c.Image}
	wait := func(reason, message string) {
		cs.State.Waiting = &v1.ContainerStateWaiting{Reason: reason, Message: message}
	}
	if _, err := reference.ParseNormalizedNamed(c.Image); err != nil {
		wait("InvalidImageName", fmt.Sprintf("image %q: %v", c.Image, err))
		return cs, v1.PodPending, 0
	}
	tag := c.Image[strings.LastIndex(c.Image, ":")+1:]
	if match := slowTag.FindStringSubmatch(tag); match != nil {
		delay, _ := time.ParseDuration(match[1])
		if remaining := started.Add(delay).Sub(now); remaining > 0 {
			wait("ContainerCreating", "")
			return cs, v1.PodPending, remaining
		}
	}
	crash := &v1.ContainerStateTerminated{ExitCode: 1, Reason: "Error", Message: "simulated crash"}
	switch {
	case strings.HasPrefix(tag, "missing"):
		wait("ImagePullBackOff", fmt.Sprintf("Back-off pulling image %q", c.Image))
		return cs, v1.PodPending, 0
	case strings.HasPrefix(tag, "crash") && restart == v1.RestartPolicyNever:
		cs.State.Terminated = crash
		return cs, v1.PodFailed, 0
	case strings.HasPrefix(tag, "crash"):
		wait("CrashLoopBackOff", "back-off restarting failed container")
		cs.LastTerminationState.Terminated, cs.RestartCount = crash, 1
		return cs, v1.PodRunning, 0
	case restart != v1.RestartPolicyAlways && !strings.HasPrefix(tag, "unready"):
		cs.State.Terminated = &v1.ContainerStateTerminated{Reason: "Completed"}
		return cs, v1.PodSucceeded, 0
	}
	cs.State.Running = &v1.ContainerStateRunning{StartedAt: started}
	cs.Ready = !strings.HasPrefix(tag, "unready")
	return cs, v1.PodRunning, 0
}

func setCondition(status *v1.PodStatus, kind v1.PodConditionType, holds bool, now metav1.Time) {
	want := v1.PodCondition{Type: kind, Status: v1.ConditionFalse, LastTransitionTime: now}
	if holds {
		want.Status = v1.ConditionTrue
	}
	i := slices.IndexFunc(status.Conditions, func(c v1.PodCondition) bool { return c.Type == kind })
	if i < 0 {
		status.Conditions = append(status.Conditions, want)
	} else if status.Conditions[i].Status != want.Status {
		status.Conditions[i] = want
	}
}

// podIP is an address in 198.18.0.0/15, which is set aside for tests and routed nowhere.
func podIP(pod *v1.Pod) string {
	h := fnv.New32a()
	h.Write([]byte(pod.UID))
	n := h.Sum32()
	return fmt.Sprintf("198.%d.%d.%d", 18+n>>16&1, n>>8&0xff, 1+n%254)
}
