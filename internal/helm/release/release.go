// Package release installs, upgrades and uninstalls Helm releases with the Helm SDK.
package release

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/kube"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	"helm.sh/helm/v4/pkg/storage/driver"

	"tenon/internal/doc"
	helmplan "tenon/internal/helm/plan"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/report"
)

// Settings are the provider's settings for all releases.
type Settings struct {
	// Driver says where Helm stores its records of releases.
	Driver string
	// Integers has templates see a whole number as an integer. Helm's own floats print 20161216 as 2.0161216e+07.
	Integers bool
	// CRDs says when an upgrade applies the chart's crds folder, which Helm never does.
	CRDs CRDPolicy
	// Mending says which drift is undone.
	Mending helmplan.Mending
	// KeepGenerated has an upgrade keep the passwords and certificates that the templates generate.
	KeepGenerated bool
	// Adopt lets a release take over existing objects that no other release has.
	Adopt bool
	// Ownership says which fields an upgrade leaves to controllers.
	Ownership plan.Options
	// AwaitAll has a release wait for its custom resources too. HealthRows are the user's rules for judging them.
	AwaitAll   bool
	HealthRows kinds.HealthRows
}

// A Release names a Helm release, and holds what is needed to work on it.
type Release struct {
	Settings        Settings
	Cluster         *cluster.Cluster
	Report          report.Reporter
	Name, Namespace string
	// Owner identifies the resource, so that a retry can tell its own failed install from another's.
	Owner string
	// Creator identifies it too, but differs between stacks of one name. It is empty under an old engine.
	Creator string
	// Stack identifies its stack, for the delete guard of other stacks.
	Stack string
	// Creating says that the resource is not in the state yet.
	Creating bool
	// Replaced says that another release takes the place of this one, so that an uninstall keeps its StatefulSets' claims.
	Replaced bool
	Options  Options
	Secrets  Secrets
	// BeforeDelete is called with each live Namespace and CRD that is about to be deleted, and with the
	// release's objects that are meant to stay. If it returns an error, that object is not deleted.
	BeforeDelete func(ctx context.Context, live doc.Object, staying []object.Ref) error
	// IsDeclared reports whether the program declares an object as a resource of its own.
	IsDeclared func(object.Ref) bool
	// Wanted returns those of the objects that an upgrade drops which another resource of the program is about to take.
	Wanted func(ctx context.Context, dropped []object.Ref) []object.Ref
	// PatchesOf returns the managers under which the program's own Patches have written to a live object.
	PatchesOf func(ctx context.Context, live doc.Object) []string
	// NoteWritten, if set, is told of each written object that may yet be unhealthy, with a function that masks its secrets.
	NoteWritten func(named, declared doc.Object, mask func(string) string)
	// IsComing reports whether the run that a preview is of creates a Namespace, or writes the CRD of a kind, which has no name then.
	IsComing func(object.Ref) bool
	// Restarts, if set, restarts the pods that read a ConfigMap or a Secret whose data changes.
	Restarts Restarts
	// WillExpand, if set, reports whether the run gives a StorageClass allowVolumeExpansion.
	WillExpand func(class string) bool
	// Forecast, if set, takes a preview's plans in place of its summary.
	Forecast Forecast
}

func (r Release) rules() helmplan.Release {
	return helmplan.Release{Name: r.Name, Namespace: r.Namespace, Adopt: r.Settings.Adopt, TakeOwnership: r.Options.TakeOwnership, IsDeclared: r.IsDeclared}
}

// ID is the release's namespace and name.
func (r Release) ID() string { return r.rules().ID() }

// Options are the inputs of a Release resource that say how to install it.
type Options struct {
	Atomic                   bool   `json:"atomic"`
	CleanupOnFail            bool   `json:"cleanupOnFail"`
	CreateNamespace          bool   `json:"createNamespace"`
	Description              string `json:"description"`
	NoUpgradeHooks           bool   `json:"disableCRDHooks"`
	DisableOpenAPIValidation bool   `json:"disableOpenapiValidation"`
	NoInstallHooks           bool   `json:"disableWebhooks"`
	ForceUpdate              bool   `json:"forceUpdate"`
	Lint                     bool   `json:"lint"`
	MaxHistory               int    `json:"maxHistory,omitempty"`
	PostRender               string `json:"postrender"`
	RecreatePods             bool   `json:"recreatePods"`
	SubchartNotes            bool   `json:"renderSubchartNotes"`
	Replace                  bool   `json:"replace"`
	ResetValues              bool   `json:"resetValues"`
	ReuseValues              bool   `json:"reuseValues"`
	SkipAwait                bool   `json:"skipAwait"`
	SkipCRDs                 bool   `json:"skipCrds"`
	TakeOwnership            bool   `json:"takeOwnership,omitempty"`
	TimeoutSeconds           int    `json:"timeout"`
	WaitForJobs              bool   `json:"waitForJobs"`
}

// DefaultTimeout bounds each wait of a release that sets none.
const DefaultTimeout = 5 * time.Minute

func (o Options) timeout() time.Duration {
	if o.TimeoutSeconds > 0 {
		return time.Duration(o.TimeoutSeconds) * time.Second
	}
	return DefaultTimeout
}

// KeepsValues reports whether an upgrade keeps the values that it does not name.
func (o Options) KeepsValues() bool { return o.ReuseValues && !o.ResetValues }

func (o Options) skipsWait() bool { return o.SkipAwait && !o.Atomic }

func (o Options) waitStrategy() kube.WaitStrategy {
	if o.skipsWait() {
		return kube.HookOnlyStrategy
	}
	return kube.LegacyStrategy // our waiter treats all the other strategies alike
}

// ValidateName says why Helm would refuse a release's name.
func ValidateName(name string) error { return chartutil.ValidateReleaseName(name) }

// Last returns the newest revision, or nil if there is no such release.
func (r Release) Last() (*Revision, error) {
	history, err := r.history()
	if len(history) == 0 {
		return nil, err
	}
	last := history[len(history)-1]
	last.history = history
	return last, nil
}

// history returns the release's revisions, oldest first.
func (r Release) history() ([]*Revision, error) {
	cfg, err := r.configuration()
	if err != nil {
		return nil, err
	}
	records, err := cfg.Releases.History(r.Name)
	if errors.Is(err, driver.ErrReleaseNotFound) {
		return nil, nil
	}
	var all []*Revision
	for _, record := range records {
		all = append(all, &Revision{record: record.(*releasev1.Release)})
	}
	slices.SortFunc(all, func(a, b *Revision) int { return cmp.Compare(a.Number(), b.Number()) })
	return all, r.Cluster.Classify(err)
}
