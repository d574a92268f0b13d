package run

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"

	"tenon/internal/doc"
	helmrelease "tenon/internal/helm/release"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/kinds"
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

// Released returns a live object as a Release resource declared it, if a component's child takes it over from that. Otherwise it returns nil:
// no program has declared what the helm command installed, and a plain resource may declare only a part of an object that stays in its release.
func (r *Run) Released(ctx context.Context, req *resource.Request, live doc.Object) (doc.Object, error) {
	id := plan.ReleaseOf(live)
	if id == "" || resource.ComponentOf(req.URN) == "" || r.DeclaresRelease(id) {
		return nil, nil
	}
	last, err := r.leftReleases.Get(id, func() (*helmrelease.Revision, error) {
		record, err := r.findHelmRecord(ctx, id)
		if cluster.FaultOf(err).Forbidden() { // WarnOfHelmRecord tells the user
			return nil, nil
		} else if !isResourcesRecord(record) {
			return nil, err
		}
		release := helmrelease.Release{Cluster: r.Cluster, Settings: helmrelease.Settings{Driver: strings.ToLower(doc.String(record, "kind"))}}
		release.Namespace, release.Name, _ = strings.Cut(id, "/")
		return release.Last()
	})
	if err != nil {
		return nil, fmt.Errorf("reading the Release %s, which has the object now: %w", id, err)
	}
	return last.Declared(object.RefOf(live)), nil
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

// laterHelmRelease returns the release, as namespace/name, that the helm command has given an object to since a resource last wrote
// it, or "". Helm 3 leaves no trace on a CRD of its crds folder, nor on an object that has its annotations already, so only the records tell.
func (r *Run) laterHelmRelease(ctx context.Context, leaving urn.URN, stored doc.Object) string {
	isChartsCRD := object.RefOf(stored).GroupKind == kinds.CRD && strings.Contains(string(leaving.QualifiedType()), ":Chart$")
	namespace, name, isMarked := strings.Cut(plan.ReleaseOf(stored), "/")
	since := ""
	if isChartsCRD && !isMarked {
		since = doc.String(stored, "metadata", "creationTimestamp")
	}
	for _, m := range object.Managers(stored) {
		if isMarked && plan.IsPulumis(m) {
			since = max(since, m.Time)
		}
	}
	if r.Cluster == nil || since == "" {
		return ""
	}
	for _, record := range r.deployedRecords(ctx, namespace) {
		release := helmrelease.Release{Cluster: r.Cluster, Namespace: record.Namespace, Name: record.Labels["name"]}
		order := cmp.Compare(record.CreationTimestamp.UTC().Format(time.RFC3339), since) // the server's times are whole seconds
		if order < 0 || isMarked && (order == 0 || release.Name != name) {
			continue
		}
		last, _ := r.helmRevisions.Get(release.ID(), release.Last)
		if last.Exists() && !last.IsTenons() && last.Has(stored, strings.HasPrefix(leaving.Name(), release.Name+":")) {
			return release.ID()
		}
	}
	return ""
}

// deployedRecords lists, once a run, the metadata of Helm's current records in a namespace, or in all. An account that may not list them knows of none.
func (r *Run) deployedRecords(ctx context.Context, namespace string) []metav1.PartialObjectMetadata {
	records, _ := r.helmRecords.Get(namespace, func() ([]metav1.PartialObjectMetadata, error) {
		secrets, err := r.Cluster.Resource(ctx, kinds.Secret.WithVersion("v1"))
		if err != nil {
			return nil, err
		}
		page, err := secrets.MetadataPage(ctx, namespace, metav1.ListOptions{LabelSelector: "owner=helm,status=deployed"})
		if err != nil {
			return nil, err
		}
		return page.Items, nil
	})
	return records
}
