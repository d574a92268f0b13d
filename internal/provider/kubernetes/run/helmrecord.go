package run

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"

	"tenon/internal/doc"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/provider/kubernetes/resource"
)

// WarnOfHelmRecord gives, once a run, the command that removes the record of the Helm release from which an
// object was adopted. It is silent if the record is gone, or a Release resource has written it, whose delete removes it.
func (r *Run) WarnOfHelmRecord(ctx context.Context, req *resource.Request, live doc.Object) {
	release := plan.ReleaseOf(live)
	if release == "" || r.Record.namedRecords.PutFirst(release, req) != req {
		return
	}
	record, err := r.findHelmRecord(ctx, release)
	if record == nil && err == nil || isResourcesRecord(record) {
		return
	}
	req.Log.Warn(fmt.Sprintf("this object comes from the Helm release %s, which stays in `helm list`. Do not run `helm uninstall`, which would delete its objects. "+
		"Once they have all moved, remove just the record:\n    %s",
		release, removalOf(record, release)))
}

// HelmRecordRemoval returns the command that removes only the record of a release, given as namespace/name, or "" if there is none.
func (r *Run) HelmRecordRemoval(ctx context.Context, release string) (string, error) {
	record, err := r.findHelmRecord(ctx, release)
	if record == nil {
		return "", err
	}
	return removalOf(record, release), nil
}

func removalOf(record doc.Object, release string) string {
	namespace, name, _ := strings.Cut(release, "/")
	kind := strings.ToLower(cmp.Or(doc.String(record, "kind"), "Secret"))
	return shellquote.Join("kubectl", "delete", kind, "--namespace", namespace, "--selector", recordSelector(name))
}

func recordSelector(name string) string { return "owner=helm,name=" + name }

func isResourcesRecord(record doc.Object) bool {
	return slices.ContainsFunc(object.Managers(record), plan.IsPulumis)
}

// findHelmRecord returns the metadata of the newest record of a release, given as namespace/name, or nil.
func (r *Run) findHelmRecord(ctx context.Context, release string) (newest doc.Object, failure error) {
	namespace, name, _ := strings.Cut(release, "/")
	if validation.IsValidLabelValue(name) != nil { // no release has such a name, and it could widen the selector
		return nil, nil
	}
	for _, kind := range []string{"Secret", "ConfigMap"} {
		var records *metav1.PartialObjectMetadataList
		stores, err := r.Cluster.Resource(ctx, schema.GroupVersionKind{Version: "v1", Kind: kind})
		if err == nil {
			records, err = stores.MetadataPage(ctx, namespace, metav1.ListOptions{LabelSelector: recordSelector(name)})
		}
		if err != nil {
			failure = err
		} else if len(records.Items) > 0 {
			last := slices.MaxFunc(records.Items, func(a, b metav1.PartialObjectMetadata) int { // the names differ only in the revision at their end
				return cmp.Or(cmp.Compare(len(a.Name), len(b.Name)), cmp.Compare(a.Name, b.Name))
			})
			return doc.Object{"apiVersion": "v1", "kind": kind, "metadata": doc.From(last.ObjectMeta)}, nil
		}
	}
	return nil, failure
}
