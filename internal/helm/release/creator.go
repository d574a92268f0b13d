package release

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"helm.sh/helm/v4/pkg/chart/common"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	"helm.sh/helm/v4/pkg/storage/driver"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/metadata"

	"tenon/internal/kube/cluster"
)

// creatorLabel is the Creator of the resource whose create installed the release. Later revisions inherit it.
const creatorLabel = "tenon-creator"

// Name returns the name of the revision's release.
func (v *Revision) Name() string { return v.record.Name }

// IsCreationOf reports whether the resource installed the release, and no other has written it since.
func (v *Revision) IsCreationOf(r Release) bool {
	return r.Creator != "" && v.record.Labels[creatorLabel] == r.Creator && v.record.Labels[ownerLabel] == r.Owner
}

// HasOtherCreator reports whether another resource installed the release, such as the same one in a stack of another backend.
func (v *Revision) HasOtherCreator(r Release) bool {
	creator := v.record.Labels[creatorLabel]
	return creator != "" && creator != r.Creator
}

// unfinishedLabel is the Creator of a resource whose create wrote the revision, until the engine has stored that resource.
const unfinishedLabel = "tenon-unfinished"

// finishedFile, in a stored chart, overrides the unfinishedLabel. Helm's SQL driver can change a record, but not its labels.
const finishedFile = ".tenon/finished"

func (v *Revision) hasFinishedFile() bool {
	return v.record.Chart != nil && slices.ContainsFunc(v.record.Chart.Files, func(f *common.File) bool { return f.Name == finishedFile })
}

// IsUnfinishedCreate reports whether the resource's create wrote this very revision, and may not have reached the state. v may be nil.
func (v *Revision) IsUnfinishedCreate(r Release) bool {
	return v.Exists() && v.IsTenons() && r.Creator != "" && v.record.Labels[unfinishedLabel] == r.Creator && !v.hasFinishedFile()
}

// FindUnfinishedCreate returns the newest revision of a release in the namespace, whatever its name, that IsUnfinishedCreate, or nil.
func (r Release) FindUnfinishedCreate() (*Revision, error) {
	cfg, err := r.configuration()
	if err != nil {
		return nil, err
	}
	query := map[string]string{"owner": "helm"}
	if _, _, isOnCluster := r.RecordOf(1); isOnCluster { // the SQL driver searches only by Helm's own labels
		query[unfinishedLabel] = r.Creator
	}
	records, err := cfg.Releases.Query(query)
	if err != nil && !errors.Is(err, driver.ErrReleaseNotFound) {
		return nil, r.Cluster.Classify(err)
	}
	for _, record := range records { // a revision that another has followed keeps the label
		v := &Revision{record: record.(*releasev1.Release)}
		if !v.IsUnfinishedCreate(r) {
			continue
		}
		r.Name = v.Name()
		if last, err := r.Last(); err != nil || last.IsUnfinishedCreate(r) {
			return last, err
		}
	}
	return nil, nil
}

// FinishCreate notes on the revision that a create wrote that the engine has stored the resource.
func (r Release) FinishCreate(ctx context.Context, revision int) error {
	gvk, ref, isOnCluster := r.RecordOf(revision)
	if !isOnCluster {
		return r.addFinishedFile(revision)
	}
	client, err := metadata.NewForConfig(r.Cluster.Config()) // its answers leave out the record itself, which is large
	if err != nil {
		return err
	}
	resource, _ := meta.UnsafeGuessKindToResource(gvk)
	patch := fmt.Appendf(nil, `{"metadata":{"labels":{%q:null}}}`, unfinishedLabel)
	_, err = client.Resource(resource).Namespace(ref.Namespace).Patch(ctx, ref.Name, types.MergePatchType, patch, metav1.PatchOptions{FieldManager: ownManager})
	if apierrors.IsNotFound(err) {
		return nil
	}
	return r.Cluster.Classify(err)
}

func (r Release) addFinishedFile(revision int) error {
	cfg, err := r.configuration()
	if err != nil {
		return err
	}
	history, err := cfg.Releases.History(r.Name) // unlike Get, it tells a failure from an absence
	for _, stored := range history {
		if record := stored.(*releasev1.Release); record.Version == revision && record.Chart != nil {
			record.Chart.Files = append(record.Chart.Files, &common.File{Name: finishedFile})
			return cfg.Releases.Update(record)
		}
	}
	if errors.Is(err, driver.ErrReleaseNotFound) {
		return nil
	}
	return err
}

// HasUpgradedSince reports whether the resource has written the newest revision, after the given one, as a run does that
// is killed. It reads only the records' labels, which all the releases of a namespace share.
func (r Release) HasUpgradedSince(ctx context.Context, revision int) (bool, error) {
	gvk, _, isOnCluster := r.RecordOf(revision)
	if !isOnCluster {
		last, err := r.Last()
		return last != nil && last.isUpgradeBy(r.Owner, revision), err
	}
	records, err := r.Cluster.SharedMetadata(ctx, cluster.Listing{GVK: gvk, Namespace: r.Namespace, Labels: "owner=helm"})
	newest := &Revision{record: &releasev1.Release{}}
	for _, record := range records {
		labels := (&unstructured.Unstructured{Object: record}).GetLabels()
		if number, _ := strconv.Atoi(labels["version"]); labels["name"] == r.Name && number > newest.Number() {
			newest.record.Version, newest.record.Labels = number, labels
		}
	}
	return newest.isUpgradeBy(r.Owner, revision), err
}

func (v *Revision) isUpgradeBy(owner string, since int) bool {
	return v.Number() > since && v.IsWrittenBy(owner) && !v.AdoptedAfter(since)
}
