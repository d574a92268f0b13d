// Package release installs, upgrades and uninstalls Helm releases with the Helm SDK.
package release

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"helm.sh/helm/v4/pkg/action"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/kube"
	"helm.sh/helm/v4/pkg/postrenderer"
	anyrelease "helm.sh/helm/v4/pkg/release"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	"helm.sh/helm/v4/pkg/storage/driver"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	"tenon/internal/helm/render"
	"tenon/internal/kube/await"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/report"
)

// Settings are the provider's settings for all releases.
type Settings struct {
	// Driver says where Helm stores its records of releases.
	Driver string
	// Integers has templates see a whole number as an integer. Helm's own floats print 20161216 as 2.0161216e+07.
	Integers bool
	// UpgradeCRDs has a release's upgrade apply the chart's crds folder, which Helm never does.
	UpgradeCRDs bool
}

// A Release is one operation on a Helm release.
type Release struct {
	Settings        Settings
	Cluster         *cluster.Cluster
	Report          report.Reporter
	Name, Namespace string
	// Owner identifies the resource, so that a retry can tell its own failed install from another's.
	Owner   string
	Options Options
}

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

func (o Options) waitStrategy() kube.WaitStrategy {
	if o.SkipAwait && !o.Atomic {
		return kube.HookOnlyStrategy
	}
	return kube.LegacyStrategy // any but that one leads to our own waiter
}

// ValidateName says why Helm would refuse a release's name.
func ValidateName(name string) error { return chartutil.ValidateReleaseName(name) }

// configuration sets the SDK up with our own waits and records. ctx ends the waits:
// the SDK, if cancelled itself, would return while it is still writing.
func (r Release) configuration(ctx context.Context) (*action.Configuration, error) {
	config := r.Cluster.Config()
	config.WarningHandler = warnings(r.Report.Warn)
	conn, err := connect(config, r.Namespace)
	if err != nil {
		return nil, err
	}
	cfg := action.NewConfiguration(action.ConfigurationSetLogger(slog.DiscardHandler))
	if err := cfg.Init(conn, r.Namespace, r.Settings.Driver); err != nil {
		return nil, fmt.Errorf("helmReleaseSettings.driver: %w", err)
	}
	cfg.KubeClient = waitingClient{cfg.KubeClient, waiter{ctx: ctx, Release: r}}
	cfg.Releases.Driver = recorder{cfg.Releases.Driver, ctx, r}
	return cfg, nil
}

// Last returns the newest revision, or nil if there is no such release.
func (r Release) Last(ctx context.Context) (*Revision, error) {
	cfg, err := r.configuration(ctx)
	if err != nil {
		return nil, err
	}
	stored, err := cfg.Releases.Last(r.Name)
	if errors.Is(err, driver.ErrReleaseNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, r.Cluster.Classify(err)
	}
	return &Revision{stored.(*releasev1.Release)}, nil
}

// Write installs the chart, or upgrades to it from last. With adopting, it marks the
// release as taken from whichever resource had it.
func (r Release) Write(ctx context.Context, c fetch.Chart, values doc.Object, last *Revision, adopting bool) error {
	ctx, stop := context.WithCancel(ctx) // ends the heartbeat
	defer stop()
	cfg, err := r.configuration(ctx)
	if err != nil {
		return err
	}
	values = render.ForHelm(values, r.Settings.Integers)
	if err := r.lint(c, values); err != nil {
		return err
	}
	labels := map[string]string{ownerLabel: r.Owner}
	if last.Exists() {
		if adopting {
			labels[adoptedLabel] = strconv.Itoa(last.Number() + 1)
		}
		err = r.upgrade(ctx, cfg, c, values, last, labels)
	} else {
		err = r.install(ctx, cfg, c, values, labels)
	}
	return r.Cluster.Classify(err)
}

func (r Release) postRenderer(ctx context.Context) postrenderer.PostRenderer {
	if r.Options.PostRender == "" {
		return nil
	}
	return postRendering{ctx, render.PostRenderer{Command: r.Options.PostRender}}
}

// postRendering adapts a post-renderer to the SDK's interface, which has no context.
type postRendering struct {
	ctx     context.Context
	program render.PostRenderer
}

func (p postRendering) Run(rendered *bytes.Buffer) (*bytes.Buffer, error) {
	return p.program.Run(p.ctx, rendered)
}

// Both install and upgrade write client-side, as Helm 3 does. Helm 4's server-side
// apply would conflict with each autoscaler and injector that a release has lived with.
func (r Release) install(ctx context.Context, cfg *action.Configuration, c fetch.Chart, values doc.Object, labels map[string]string) error {
	o, install := r.Options, action.NewInstall(cfg)
	install.ReleaseName, install.Namespace, install.CreateNamespace = r.Name, r.Namespace, o.CreateNamespace
	install.ServerSideApply, install.TakeOwnership = false, o.TakeOwnership
	install.Replace = true // Write has seen that there is no release, or only an uninstalled one's history
	install.WaitStrategy, install.WaitForJobs, install.Timeout = o.waitStrategy(), o.WaitForJobs, o.timeout()
	install.RollbackOnFailure, install.DisableHooks, install.SkipCRDs = o.Atomic, o.NoInstallHooks, o.SkipCRDs
	install.DisableOpenAPIValidation, install.SubNotes = o.DisableOpenAPIValidation, o.SubchartNotes
	install.Description, install.Labels = o.Description, labels
	install.PostRenderer, install.PostRenderStrategy = r.postRenderer(ctx), action.PostRenderStrategyNoHooks
	attempt, err := install.Run(c.Loaded, values)
	return explainDeadlock(attempt, releasev1.HookPostInstall, err)
}

func (r Release) upgrade(ctx context.Context, cfg *action.Configuration, c fetch.Chart, values doc.Object, last *Revision, labels map[string]string) error {
	if err := r.recoverPending(ctx, cfg, last); err != nil {
		return err
	}
	if err := r.refreshCRDs(ctx, c, values, false); err != nil {
		return err
	}
	o, upgrade := r.Options, action.NewUpgrade(cfg)
	upgrade.Namespace, upgrade.MaxHistory = r.Namespace, o.MaxHistory
	upgrade.ServerSideApply, upgrade.TakeOwnership, upgrade.ForceReplace = "false", o.TakeOwnership, o.ForceUpdate
	// Left to itself, Helm would keep the old values once the program has none.
	upgrade.ReuseValues, upgrade.ResetValues = o.KeepsValues(), !o.KeepsValues()
	upgrade.WaitStrategy, upgrade.WaitForJobs, upgrade.Timeout = o.waitStrategy(), o.WaitForJobs, o.timeout()
	upgrade.RollbackOnFailure, upgrade.CleanupOnFail, upgrade.DisableHooks = o.Atomic, o.CleanupOnFail, o.NoUpgradeHooks
	upgrade.DisableOpenAPIValidation, upgrade.SubNotes = o.DisableOpenAPIValidation, o.SubchartNotes
	upgrade.Description, upgrade.Labels = o.Description, labels
	upgrade.PostRenderer, upgrade.PostRenderStrategy = r.postRenderer(ctx), action.PostRenderStrategyNoHooks
	if o.RecreatePods {
		cfg.KubeClient = podRecreator{cfg.KubeClient, ctx, r}
	}
	attempt, err := upgrade.Run(r.Name, c.Loaded, values)
	return explainDeadlock(attempt, releasev1.HookPostUpgrade, err)
}

// explainDeadlock names the hooks that a failed wait may itself have been waiting for.
func explainDeadlock(attempt anyrelease.Releaser, event releasev1.HookEvent, err error) error {
	tried, _ := attempt.(*releasev1.Release)
	if tried == nil || !errors.Is(err, await.ErrNotReady) {
		return err
	}
	var waiting []string
	for _, hook := range tried.Hooks {
		if slices.Contains(hook.Events, event) && hook.LastRun.StartedAt.IsZero() {
			waiting = append(waiting, hook.Kind+" "+hook.Name)
		}
	}
	if err = fmt.Errorf("%w\nThe input timeout sets the limit, and skipAwait skips the wait", err); waiting == nil {
		return err
	}
	return fmt.Errorf("%w\nThe %s hooks (%s) have not run: Helm runs them only after this wait. If the objects need them to become ready, set skipAwait",
		err, event, strings.Join(waiting, ", "))
}

func (r Release) lint(c fetch.Chart, values doc.Object) error {
	if !r.Options.Lint {
		return nil
	}
	dir, err := os.MkdirTemp("", "tenon-helm-") // the linter reads only from files
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	archive, err := chartutil.Save(c.Loaded, dir)
	if err != nil {
		return err
	}
	lint := action.NewLint()
	lint.Namespace = r.Namespace
	if err := errors.Join(lint.Run([]string{archive}, doc.Clone(values)).Errors...); err != nil {
		return fmt.Errorf("the chart fails its lint: %w", err)
	}
	return nil
}

// Uninstall removes the release with its history. One that is gone is no error.
func (r Release) Uninstall(ctx context.Context) error {
	cfg, err := r.configuration(ctx)
	if err != nil {
		return err
	}
	uninstall := action.NewUninstall(cfg)
	uninstall.WaitStrategy, uninstall.Timeout, uninstall.DeletionPropagation = r.Options.waitStrategy(), r.Options.timeout(), "background"
	if _, err = uninstall.Run(r.Name); errors.Is(err, driver.ErrReleaseNotFound) {
		return nil
	}
	return r.Cluster.Classify(err)
}

// Render returns the objects that Write would make, and warns of what it would warn of.
func (r Release) Render(ctx context.Context, c fetch.Chart, values doc.Object, last *Revision) (render.Rendered, error) {
	capabilities, err := render.CapabilitiesOf(r.Cluster)
	if err != nil {
		return render.Rendered{}, err
	}
	capabilities.Only = true
	t := render.Template{
		Name: r.Name, Namespace: r.Namespace, Values: values, Capabilities: capabilities, Lookup: r.Cluster,
		PostRenderer: render.PostRenderer{Command: r.Options.PostRender}, Integers: r.Settings.Integers,
	}
	if last.Exists() {
		if t.UpgradeTo = last.Number() + 1; r.Options.KeepsValues() {
			t.Values = doc.Overlay(last.Values(), values)
		}
		if err := r.refreshCRDs(ctx, c, render.ForHelm(t.Values, r.Settings.Integers), true); err != nil {
			return render.Rendered{}, err
		}
	}
	return render.Render(ctx, c, t)
}
