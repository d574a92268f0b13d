package settings

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"tenon/internal/provider/wire"
)

// Helm holds the settings for charts and releases.
type Helm struct {
	Plugins, RegistryConfig, RepositoryConfig, RepositoryCache string
	Driver                                                     string
	Integers, UpgradeCRDs                                      bool
	// Drift says what is done about changes that others make to a Release's objects.
	Drift HelmDrift
	// Hooks selects the v4 Charts whose hooks run.
	Hooks Charts
	// KeepGenerated has a Chart keep the values that its templates make anew on each render.
	KeepGenerated bool
}

// HelmDrift is a value of the setting helmDrift.
type HelmDrift string

// A refresh reports drift unless the setting is DriftOff. With DriftMend, it is also a diff that an update removes.
const (
	DriftReport HelmDrift = "report"
	DriftMend   HelmDrift = "mend"
	DriftOff    HelmDrift = "off"
)

// Charts selects every Chart, or those with certain resource names.
type Charts struct {
	All   bool
	Names []string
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
	inner := nested(in, "helmReleaseSettings", `{"driver": "secret"}`)
	s.Helm = Helm{
		Plugins:          inner.Text("pluginsPath", "PULUMI_K8S_HELM_PLUGINS_PATH"),
		RegistryConfig:   inner.Text("registryConfigPath", "PULUMI_K8S_HELM_REGISTRY_CONFIG_PATH"),
		RepositoryConfig: inner.Text("repositoryConfigPath", "PULUMI_K8S_HELM_REPOSITORY_CONFIG_PATH"),
		RepositoryCache:  inner.Text("repositoryCache", "PULUMI_K8S_HELM_REPOSITORY_CACHE"),
		Driver:           inner.Text("driver", "PULUMI_K8S_HELM_DRIVER"),
		Integers:         in.Flag("helmIntegers", "TENON_HELM_INTEGERS"),
		UpgradeCRDs:      in.Flag("helmUpgradeCrds", "TENON_HELM_UPGRADE_CRDS"),
		KeepGenerated:    in.Flag("helmKeepGenerated", "TENON_HELM_KEEP_GENERATED"),
		Drift:            HelmDrift(cmp.Or(in.Text("helmDrift", "TENON_HELM_DRIFT"), string(DriftReport))),
	}
	if s.Helm.Drift == "false" { // YAML 1.1 reads a bare off as false
		s.Helm.Drift = DriftOff
	}
	if !slices.Contains([]HelmDrift{DriftReport, DriftMend, DriftOff}, s.Helm.Drift) {
		in.Check("helmDrift", fmt.Errorf("%q is none of report, mend and off", s.Helm.Drift))
	}
	var err error
	s.Helm.Hooks, err = parseCharts(in.Text("helmHooks", "TENON_HELM_HOOKS"))
	in.Check("helmHooks", err)
}
