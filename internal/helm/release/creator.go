package release

import (
	"errors"
	"slices"

	anyrelease "helm.sh/helm/v4/pkg/release"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	"helm.sh/helm/v4/pkg/storage/driver"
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

// NewestCreation returns the last revision of the newest release in the namespace that the
// resource has installed, whatever its name. It returns nil if there is none, or it has been uninstalled.
func (r Release) NewestCreation() (*Revision, error) {
	cfg, err := r.configuration()
	if err != nil {
		return nil, err
	}
	records, err := cfg.Releases.Query(map[string]string{"owner": "helm", creatorLabel: r.Creator})
	if errors.Is(err, driver.ErrReleaseNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, r.Cluster.Classify(err)
	}
	newest := slices.MaxFunc(records, func(a, b anyrelease.Releaser) int {
		return a.(*releasev1.Release).Info.FirstDeployed.Compare(b.(*releasev1.Release).Info.FirstDeployed)
	})
	r.Name = newest.(*releasev1.Release).Name
	last, err := r.Last()
	if !last.Exists() || !last.IsCreationOf(r) {
		return nil, err
	}
	return last, nil
}
