package cluster

import (
	"context"
	"encoding/json"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/metadata"

	"tenon/internal/doc"
	"tenon/internal/kube/object"
)

// AddOwner appends an entry to the managedFields of the object with the given UID, in place of any of the same manager.
// It also removes the given labels. It needs no read, and gets only the object's metadata back.
func (r Resource) AddOwner(ctx context.Context, ref object.Ref, uid string, entry doc.Object, labels []string) error {
	client, err := metadata.NewForConfigAndClient(r.cluster.quietConfig(), r.cluster.rest.Client)
	if err != nil {
		return err
	}
	steps := []doc.Object{{"op": "test", "path": "/metadata/uid", "value": uid}, {"op": "add", "path": "/metadata/managedFields/-", "value": entry}}
	for _, label := range labels {
		steps = append(steps, doc.Object{"op": "remove", "path": "/metadata/labels/" + strings.ReplaceAll(label, "/", "~1")})
	}
	patch, err := json.Marshal(steps)
	if err != nil {
		return err
	}
	objects := client.Resource(r.GVK.GroupVersion().WithResource(r.plural)).Namespace(ref.Namespace)
	_, err = objects.Patch(ctx, ref.Name, types.JSONPatchType, patch, metav1.PatchOptions{FieldManager: doc.String(entry, "manager")})
	return r.cluster.Classify(err)
}
