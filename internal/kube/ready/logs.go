package ready

import (
	"slices"

	"github.com/kballard/go-shellquote"

	"tenon/internal/doc"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
)

// A Log names the output of one container.
type Log struct {
	Pod       doc.Object
	Container string
	// Previous asks for the run before the container's last restart.
	Previous bool
}

// Command returns the command that prints the log.
func (l Log) Command() string {
	ref := object.RefOf(l.Pod)
	words := []string{"kubectl", "logs", ref.Name, "-c", l.Container}
	if ref.Namespace != "" {
		words = append(words, "-n", ref.Namespace)
	}
	if l.Previous {
		words = append(words, "--previous")
	}
	return shellquote.Join(words...)
}

// FailedLog returns the log of the one container that explains why a Pod or a workload is not ready.
// There is none if that container has never started.
func FailedLog(obj doc.Object, pods []doc.Object) (Log, bool) {
	pod := Culprit(obj, pods)
	if kind := object.RefOf(obj).GroupKind; kind == kinds.Pod || pod == nil && kind == kinds.Job { // one that runs for too long is no culprit
		pod = lastPod(obj, pods)
	}
	c := suspect(pod)
	hasEnded, hasEndedBefore := doc.Map(c, "state", "terminated") != nil, doc.Map(c, "lastState", "terminated") != nil
	log := Log{Pod: pod, Container: doc.String(c, "name"), Previous: hasEndedBefore && !hasEnded && !doc.Bool(c, "ready")}
	return log, hasEnded || hasEndedBefore || doc.Map(c, "state", "running") != nil
}

// Logs returns the log of each container of a Pod, or of a Job's last pod.
func Logs(obj doc.Object, pods []doc.Object) (logs []Log) {
	pod := lastPod(obj, pods)
	for _, c := range containersOf(pod) {
		logs = append(logs, Log{Pod: pod, Container: doc.String(c, "name")})
	}
	return logs
}

func lastPod(obj doc.Object, pods []doc.Object) doc.Object {
	if object.RefOf(obj).GroupKind == kinds.Pod {
		return obj
	} else if pods = PodsOf(obj, pods); len(pods) == 0 {
		return nil
	}
	return slices.MaxFunc(pods, byAge)
}

// HowToRerun gives the commands that run a failed Job again.
func HowToRerun(job doc.Object) string {
	return "A Job that has failed does not run again by itself. For a new attempt:\n    kubectl delete " +
		shellquote.Join(object.RefOf(job).Args()...) + " && pulumi up --refresh"
}
