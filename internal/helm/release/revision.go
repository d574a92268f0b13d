package release

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"sync"
	"time"

	"helm.sh/helm/v4/pkg/release/common"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"

	"tenon/internal/doc"
	helmplan "tenon/internal/helm/plan"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
)

// Our labels on a release's record. Each later revision inherits them, whoever makes it.
const (
	// ownerLabel is the Owner of the resource that last wrote.
	ownerLabel = "tenon-owner"
	// revisionLabel is the last revision that Tenon wrote.
	revisionLabel = "tenon-revision"
	// adoptedLabel is the revision with which a resource last took the release over.
	adoptedLabel = "tenon-adopted"
	// installLabel is the last revision that was an install.
	installLabel = "tenon-install"
)

// A Revision is one record in a release's history.
type Revision struct {
	record *releasev1.Release
	// history is set in the newest revision. It has all of them, oldest first.
	history []*Revision

	decode  sync.Once
	objects []manifest.Document
	err     error
}

// ownManager is the field manager of the official provider's releases.
const ownManager = "pulumi-resource-kubernetes"

// manager returns the field manager for the writes that follow v, which may be nil. The helm command rolls
// back to a server-side revision by an apply, which conflicts with any manager but its own.
func (v *Revision) manager() string {
	isApplied := func(v *Revision) bool { return v.record.ApplyMethod == string(releasev1.ApplyMethodServerSideApply) }
	if v != nil && slices.ContainsFunc(v.history, isApplied) {
		return helmplan.HelmManager
	}
	return ownManager
}

// lastGood returns the last revision that has succeeded, or v if none has.
func (v *Revision) lastGood() *Revision {
	deployed, _ := helmplan.Unfinished(v.history)
	return cmp.Or(deployed, v)
}

// HasObjectsOf reports whether the revision is known to declare the same objects as the one with the given number.
func (v *Revision) HasObjectsOf(number int) bool {
	objects := func(v *Revision) []doc.Object { return manifest.Objects(Release{}.objectsOf(v)) }
	return slices.ContainsFunc(v.history, func(other *Revision) bool {
		return other.Number() == number && reflect.DeepEqual(objects(other), objects(v))
	})
}

// Exists reports whether there is a release: v is not nil, and not the history of an uninstalled one.
func (v *Revision) Exists() bool { return v != nil && v.record.Info.Status != common.StatusUninstalled }

// Number counts from 1.
func (v *Revision) Number() int { return v.record.Version }

// FirstDeployed is the first install's time, which tells apart releases of one name, as on two clusters.
func (v *Revision) FirstDeployed() time.Time { return v.record.Info.FirstDeployed }

// Status is Helm's word for the revision's state.
func (v *Revision) Status() string { return v.record.Info.Status.String() }

// Deployed is the Status of a revision that succeeded.
const Deployed = string(common.StatusDeployed)

// IsDeployed reports whether the revision has succeeded, and no other has since.
func (v *Revision) IsDeployed() bool { return v.Status() == Deployed }

// Chart returns the chart's name and versions.
func (v *Revision) Chart() (name, version, appVersion string) {
	if v.record.Chart == nil || v.record.Chart.Metadata == nil {
		return "", "", ""
	}
	m := v.record.Chart.Metadata
	return m.Name, m.Version, m.AppVersion
}

// Checksum returns the chart's checksum. It returns "" for a chart with dependencies, since Helm does not store those.
func (v *Revision) Checksum() string {
	if c := v.chart(); c.Loaded != nil && len(c.Loaded.Metadata.Dependencies) == 0 {
		return c.Checksum()
	}
	return ""
}

// Values returns the values that the user gave, without the chart's defaults.
func (v *Revision) Values() doc.Object {
	return doc.Rewrite(doc.Overlay(v.record.Config, nil), doc.Whole)
}

// Objects returns the release's objects as they were rendered, without hooks and the crds folder.
func (v *Revision) Objects() ([]manifest.Document, error) {
	v.decode.Do(func() { v.objects, v.err = decode("the release's manifest", []byte(v.record.Manifest)) })
	return v.objects, v.err
}

func decode(name string, text []byte) ([]manifest.Document, error) {
	documents, err := manifest.Decode(name, text)
	if err != nil {
		return nil, err
	}
	return flatten(documents)
}

// hooks returns the objects of all the hooks.
func (v *Revision) hooks() (objects []manifest.Document) {
	for _, hook := range v.record.Hooks {
		objects = append(objects, manifest.Salvage([]byte(hook.Manifest))...)
	}
	return objects
}

// IsFailureOf reports whether the given owner wrote this revision, and it did not succeed.
func (v *Revision) IsFailureOf(owner string) bool {
	return v.IsWrittenBy(owner) && v.Status() != Deployed
}

// AdoptedAfter reports whether a resource has taken the release over since the given revision.
func (v *Revision) AdoptedAfter(number int) bool {
	adopted, _ := strconv.Atoi(v.record.Labels[adoptedLabel])
	return adopted > number
}

// IsTenons reports whether Tenon wrote this very revision.
func (v *Revision) IsTenons() bool { return v.record.Labels[revisionLabel] == strconv.Itoa(v.Number()) }

// owesInstallHooks reports whether the revision is an install that ended before its hooks had run.
func (v *Revision) owesInstallHooks() bool {
	isInstall := v.Number() == 1 || v.record.Labels[installLabel] == strconv.Itoa(v.Number())
	// With atomic, a failed install turns into an uninstall, which may stop halfway too.
	hasEnded := slices.Contains([]common.Status{common.StatusPendingInstall, common.StatusFailed, common.StatusUninstalling}, v.record.Info.Status)
	return isInstall && hasEnded && slices.ContainsFunc(v.record.Hooks, func(h *releasev1.Hook) bool { return runOf(h).IsOwed() })
}

func runOf(h *releasev1.Hook) helmplan.HookRun {
	return helmplan.HookRun{
		PreInstall: slices.Contains(h.Events, releasev1.HookPreInstall), PostInstall: slices.Contains(h.Events, releasev1.HookPostInstall),
		Started: !h.LastRun.StartedAt.IsZero(), Succeeded: h.LastRun.Phase == releasev1.HookPhaseSucceeded, Failed: h.LastRun.Phase == releasev1.HookPhaseFailed,
	}
}

// sign puts the labels on a new record that say that the resource wrote this very revision.
func (v *Revision) sign(r Release) {
	labels, number := map[string]string{}, strconv.Itoa(v.Number())
	maps.Copy(labels, v.record.Labels)
	labels[ownerLabel], labels[journal.StackLabel], labels[lockLabel] = r.Owner, r.Stack, v.lockMark(r)
	if v.record.Info.Status == common.StatusPendingInstall {
		labels[installLabel] = number
	}
	labels[revisionLabel] = number
	if delete(labels, unfinishedLabel); r.Creating {
		labels[unfinishedLabel] = r.Creator
	}
	v.record.Labels = labels
}

// IsWrittenBy reports whether the given owner wrote this very revision.
func (v *Revision) IsWrittenBy(owner string) bool {
	return v.record.Labels[ownerLabel] == owner && v.IsTenons()
}

// Has reports whether the revision declares a live object or, if that is a CRD, has it in its crds folder or has an object of its kind.
// The record lacks the crds folders of subcharts, so with any subchart, a CRD counts as the revision's if isSameChart.
func (v *Revision) Has(live doc.Object, isSameChart bool) bool {
	r, ref := Release{Namespace: v.record.Namespace}, object.RefOf(live)
	objects := r.objectsOf(v)
	kind, isCRD := object.DefinedKind(live)
	if c := v.chart(); isCRD && c.Loaded != nil {
		isNamesake := func(crd doc.Object) bool { return object.RefOf(crd).Name == ref.Name }
		if slices.ContainsFunc(c.DefinedKinds(), isNamesake) || isSameChart && len(c.Loaded.Metadata.Dependencies) > 0 {
			return true
		}
	}
	return slices.ContainsFunc(r.Refs(objects), func(declared object.Ref) bool { return declared == ref || isCRD && declared.GroupKind == kind })
}

// Declared returns one of the revision's objects, with a Secret's stringData among its data. It returns nil if v is nil or lacks the object.
func (v *Revision) Declared(ref object.Ref) doc.Object {
	if !v.Exists() {
		return nil
	}
	objects, _ := v.Objects() // Helm wrote nothing of a manifest that cannot be read
	for _, m := range helmplan.Merged(Release{Namespace: v.record.Namespace}.place(objects)) {
		if m.Ref == ref || m.Ref.GroupKind == ref.GroupKind && m.Ref.Name == ref.Name && ref.Namespace == "" {
			declared := doc.Clone(m.Rendered)
			object.FoldStringData(declared)
			return declared
		}
	}
	return nil
}
