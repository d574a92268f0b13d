package settings

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tenon/internal/helm/release"
	"tenon/internal/provider/wire"
)

// Helm holds the settings for charts and releases.
type Helm struct {
	Plugins, RegistryConfig, RepositoryConfig, RepositoryCache string
	Driver                                                     string
	Integers                                                   bool
	// CRDs says when a Release upgrades its crds folder.
	CRDs release.CRDPolicy
	// Drift says what is done about changes that others make to a Release's objects.
	Drift HelmDrift
	// Hooks selects the v4 Charts all of whose hooks run, or none.
	Hooks Charts
	// HookChoices says, by a Chart's resource name, what is done about its install and upgrade hooks.
	HookChoices map[string]HookChoice
	// KeepGenerated has a Chart or a Release keep the values that its templates make anew on each render.
	KeepGenerated bool
}

// crdPolicies has the values of the setting helmUpgradeCrds.
var crdPolicies = map[string]release.CRDPolicy{"": release.CRDsWithChart, "true": release.CRDsAlways, "false": release.CRDsNever}

// HelmDrift is a value of the setting helmDrift.
type HelmDrift string

// A refresh reports drift unless the setting is DriftOff. With no setting an update
// restores what a person has changed, with DriftMend all drift, and with DriftReport none.
const (
	DriftReport HelmDrift = "report"
	DriftMend   HelmDrift = "mend"
	DriftOff    HelmDrift = "off"
)

// ChoicesKey is the setting that holds the HookChoices.
const ChoicesKey = "helmChartHooks"

// A HookChoice is the user's answer for a Chart that was installed without its hooks.
type HookChoice string

// RunUpgradeHooks lets them run from now on. RunInstallHooks also runs the install hooks, once.
const (
	RunUpgradeHooks HookChoice = "upgrade"
	RunInstallHooks HookChoice = "install"
	SkipHooks       HookChoice = "skip"
)

// RunsHooks reports whether a Chart's install and upgrade hooks run.
func (h Helm) RunsHooks(chart string) bool {
	if choice := h.HookChoices[chart]; choice != "" {
		return choice != SkipHooks
	}
	return !h.Hooks.None
}

// AsksForHooks reports whether the user has said that a Chart's upgrade hooks may run.
func (h Helm) AsksForHooks(chart string) bool {
	return h.RunsHooks(chart) && (h.Hooks.Has(chart) || h.HookChoices[chart] != "")
}

// Charts selects every Chart, none, or those with certain resource names.
type Charts struct {
	All, None bool
	Names     []string
}

// Has reports whether the Chart with this resource name is selected.
func (c Charts) Has(name string) bool { return c.All || slices.Contains(c.Names, name) }

// parseCharts reads true, false, a JSON list of names, or names with commas between them.
func parseCharts(text string) (Charts, error) {
	var c Charts
	switch text = strings.TrimSpace(text); {
	case strings.EqualFold(text, "true"):
		c.All = true
	case strings.EqualFold(text, "false"):
		c.None = true
	case strings.HasPrefix(text, "[") || strings.HasPrefix(text, "{"):
		if json.Unmarshal([]byte(text), &c.Names) != nil {
			return Charts{}, fmt.Errorf(`%q is neither true, false nor a list of Charts' names such as ["web", "db"]`, text)
		}
	default:
		for name := range strings.SplitSeq(text, ",") {
			if name = strings.TrimSpace(name); name != "" {
				c.Names = append(c.Names, name)
			}
		}
	}
	return c, nil
}

func (s *Settings) readHelmSettings(in *wire.Settings) {
	inner := nested(in, helmKey, `{"driver": "secret"}`)
	s.Helm = Helm{
		Plugins:          inner.Text("pluginsPath", "PULUMI_K8S_HELM_PLUGINS_PATH"),
		RegistryConfig:   inner.Text("registryConfigPath", "PULUMI_K8S_HELM_REGISTRY_CONFIG_PATH"),
		RepositoryConfig: inner.Text("repositoryConfigPath", "PULUMI_K8S_HELM_REPOSITORY_CONFIG_PATH"),
		RepositoryCache:  inner.Text("repositoryCache", "PULUMI_K8S_HELM_REPOSITORY_CACHE"),
		Driver:           inner.Text("driver", "PULUMI_K8S_HELM_DRIVER"),
		Integers:         in.Flag("helmIntegers", "TENON_HELM_INTEGERS"),
		CRDs:             crdPolicies[in.Text("helmUpgradeCrds", "TENON_HELM_UPGRADE_CRDS")],
		KeepGenerated:    in.Text("helmKeepGenerated", "TENON_HELM_KEEP_GENERATED") != "false",
		Drift:            HelmDrift(in.Text("helmDrift", "TENON_HELM_DRIFT")),
	}
	if s.Helm.Drift == "false" { // YAML 1.1 reads a bare off as false
		s.Helm.Drift = DriftOff
	}
	if !slices.Contains([]HelmDrift{"", DriftReport, DriftMend, DriftOff}, s.Helm.Drift) {
		in.Check("helmDrift", fmt.Errorf("%q is none of report, mend and off", s.Helm.Drift))
	}
	var err error
	s.Helm.Hooks, err = parseCharts(in.Text("helmHooks", "TENON_HELM_HOOKS"))
	in.Check("helmHooks", err)
	if text := in.Text(ChoicesKey, "TENON_HELM_CHART_HOOKS"); text != "" && json.Unmarshal([]byte(text), &s.Helm.HookChoices) != nil {
		in.Check(ChoicesKey, fmt.Errorf(`%q is not JSON such as {"web": "upgrade"}`, text))
	}
	for _, chart := range slices.Sorted(maps.Keys(s.Helm.HookChoices)) {
		if choice := s.Helm.HookChoices[chart]; !slices.Contains([]HookChoice{RunUpgradeHooks, RunInstallHooks, SkipHooks}, choice) {
			in.Check(ChoicesKey, fmt.Errorf("%q for %s is none of upgrade, install and skip", choice, chart))
		}
	}
}
