package cluster

import (
	"context"
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/metadata"

	"tenon/internal/doc"
	"tenon/internal/kube/object"
)

// AddOwner appends an entry to the managedFields of the object with the given UID, in place of any of the same manager.
// It changes no value, needs no read, and gets only the object's metadata back.
func (r Resource) AddOwner(ctx context.Context, ref object.Ref, uid string, entry doc.Object) error {
	client, err := metadata.NewForConfigAndClient(r.cluster.quietConfig(), r.cluster.rest.Client)
	if err != nil {
		return err
	}
	patch, err := json.Marshal([]doc.Object{
		{"op": "test", "path": "/metadata/uid", "value": uid},
		{"op": "add", "path": "/metadata/managedFields/-", "value": entry},
	})
	if err != nil {
		return err
	}
	objects := client.Resource(r.GVK.GroupVersion().WithResource(r.plural)).Namespace(ref.Namespace)
	_, err = objects.Patch(ctx, ref.Name, types.JSONPatchType, patch, metav1.PatchOptions{FieldManager: doc.String(entry, "manager")})
	return r.cluster.Classify(err)
}
