package cluster

import (
	"context"
	"strconv"

	"tenon/internal/kube/object"
)

// LogTail returns the last lines that a container of a pod has written: in its previous run, if that is asked for.
func (c *Cluster) LogTail(ctx context.Context, pod object.Ref, container string, previous bool, lines int) (string, error) {
	result := c.rest.Get().AbsPath("api", "v1").Namespace(pod.Namespace).Resource("pods").Name(pod.Name).SubResource("log").
		Param("container", container).Param("previous", strconv.FormatBool(previous)).Param("tailLines", strconv.Itoa(lines)).Do(ctx)
	text, _ := result.Raw()
	return string(text), c.Classify(result.Error())
}
