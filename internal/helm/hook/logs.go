package hook

import (
	"context"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"time"

	"tenon/internal/doc"
	"tenon/internal/kube/await"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/ready"
	"tenon/internal/kube/report"
)

const (
	logAnnotation = "helm.sh/hook-output-log-policy"
	// shownLines is how much of a log is printed. A longer line than longestLine is cut.
	shownLines, longestLine = 20, 500
)

// Logs prints what hooks have written, where their chart asks for that.
type Logs struct {
	Cluster *cluster.Cluster
	Report  report.Reporter
	// Mask hides the chart's secrets in a text, and the others that it is given.
	Mask func(text string, others []string) string
}

// After is called when a Job or a Pod has ended, with its failure if any, and before its delete policy is carried out. It returns the failure in full.
func (l Logs) After(ctx context.Context, live doc.Object, failure error) error {
	if !isProcess(live) || ctx.Err() != nil {
		return failure
	}
	ctx, cancel := context.WithTimeout(cluster.Once(ctx), 15*time.Second)
	defer cancel()
	switch {
	case failure == nil && lists(live, logAnnotation, string(onSuccess)):
		for _, log := range ready.Logs(l.reread(ctx, live)) {
			l.Report.Info(l.tail(ctx, log))
		}
	case failure != nil && lists(live, logAnnotation, string(onFailure)):
		if log, found := ready.FailedLog(l.reread(ctx, live)); found {
			return fmt.Errorf("%w\n%s", failure, l.tail(ctx, log))
		}
		return fmt.Errorf("%w\nIt has no log to show: no container has started, or its pods have been deleted, as those of a Job with restartPolicy OnFailure are", failure)
	case failure != nil && isDeleted(live, onFailure):
		return fmt.Errorf("%w\nIts delete policy removes it now, with its log. To have the last lines printed, give the hook the annotation %s: %s",
			failure, logAnnotation, onFailure)
	}
	return failure
}

// reread returns a hook as it is now, with its pods if it is a Job. The copy from its start says nothing about its containers.
func (l Logs) reread(ctx context.Context, hook doc.Object) (doc.Object, []doc.Object) {
	if _, now, _ := l.Cluster.Find(ctx, object.GVK(hook), object.RefOf(hook)); now != nil {
		hook = now
	}
	return hook, await.Waiter{Cluster: l.Cluster}.PodsOf(ctx, hook)
}

// tail returns the last lines of a log under a heading, or why they cannot be shown.
func (l Logs) tail(ctx context.Context, log ready.Log) string {
	pod := object.RefOf(log.Pod)
	title := fmt.Sprintf("the log of container %s in pod %s", log.Container, pod.ID())
	secrets, err := l.secretsOf(ctx, log.Pod)
	var text string
	if err == nil {
		text, err = l.Cluster.LogTail(ctx, pod, log.Container, log.Previous, shownLines)
	}
	if err != nil {
		return fmt.Sprintf("%s is not shown: %v", title, err)
	} else if strings.TrimSpace(text) == "" {
		return title + " is empty"
	}
	lines := []string{title + " ends:"}
	for line := range strings.Lines(l.Mask(strings.ReplaceAll(text, "\r\n", "\n"), secrets)) { // a secret that was cut would not be recognised
		if line = strings.TrimSuffix(line, "\n"); len(line) > longestLine {
			line = strings.ToValidUTF8(line[:longestLine], "") + "..."
		}
		lines = append(lines, "  | "+line)
	}
	return strings.Join(lines, "\n")
}

// secretsOf returns the data of the Secrets that a pod reads. They need not be the chart's own.
func (l Logs) secretsOf(ctx context.Context, pod doc.Object) (values []string, err error) {
	for _, name := range secretNames(pod["spec"]) {
		_, secret, err := l.Cluster.Find(ctx, kinds.Secret.WithVersion("v1"), object.Ref{Namespace: object.RefOf(pod).Namespace, Name: name})
		if err != nil {
			return nil, fmt.Errorf("it may hold the data of Secret %s, which could not be read in order to mask it: %w", name, err)
		}
		for _, v := range doc.Map(secret, "data") {
			data, _ := base64.StdEncoding.DecodeString(doc.String(v))
			values = append(values, string(data))
		}
	}
	return values, nil
}

// secretNames finds the Secrets that a pod's spec refers to, in variables and in volumes.
func secretNames(v any) (names []string) {
	for _, item := range doc.List(v) {
		names = append(names, secretNames(item)...)
	}
	for key, child := range doc.Map(v) {
		if key == "secretKeyRef" || key == "secretRef" || key == "secret" {
			names = append(names, doc.String(child, "name"), doc.String(child, "secretName"))
		} else {
			names = append(names, secretNames(child)...)
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}
