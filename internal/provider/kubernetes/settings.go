package kubernetes

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"time"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	helmrelease "tenon/internal/helm/release"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/plan"
	"tenon/internal/provider/wire"
)

// settings are the provider's configuration, with the environment's defaults.
type settings struct {
	target            cluster.Target
	namespace         string
	clusterIdentifier string
	options           plan.Options

	adopt, mutableConfigMaps, mutableSecrets bool
	deleteUnreachable, skipUnreachable       bool
	quietDeprecations, quietHooks, strict    bool
	clientSide, awaitAll, kustomizeHelm      bool

	// renderTo, if set, is the folder that takes the cluster's place.
	renderTo     string
	alwaysRender bool
	helm         helmrelease.Settings
	helmPaths    fetch.Settings
	// version is the SDK's, by which the engine tells default providers apart.
	version string

	qps, burst int
	timeout    time.Duration
}

func readSettings(values doc.Object, getenv func(string) string) (settings, []wire.SettingError) {
	in := &wire.Settings{Values: values, Getenv: getenv}
	s := settings{
		// $KUBECONFIG needs no mention: the ambient rules read it.
		target:            cluster.Target{Kubeconfig: in.Text("kubeconfig", ""), Context: in.Text("context", ""), Cluster: in.Text("cluster", "")},
		namespace:         in.Text("namespace", ""),
		clusterIdentifier: in.Text("clusterIdentifier", ""),
		adopt:             in.Flag("upsertExistingObjects", "PULUMI_K8S_UPSERT_EXISTING_OBJECTS"),
		mutableConfigMaps: in.Flag("enableConfigMapMutable", "PULUMI_K8S_ENABLE_CONFIGMAP_MUTABLE"),
		mutableSecrets:    in.Flag("enableSecretMutable", "PULUMI_K8S_ENABLE_SECRET_MUTABLE"),
		deleteUnreachable: in.Flag("deleteUnreachable", "PULUMI_K8S_DELETE_UNREACHABLE"),
		skipUnreachable:   in.Flag("skipUpdateUnreachable", "PULUMI_K8S_SKIP_UPDATE_UNREACHABLE"),
		quietDeprecations: in.Flag("suppressDeprecationWarnings", "PULUMI_K8S_SUPPRESS_DEPRECATION_WARNINGS"),
		quietHooks:        in.Flag("suppressHelmHookWarnings", "PULUMI_K8S_SUPPRESS_HELM_HOOK_WARNINGS"),
		strict:            in.Flag("strictMode", "") || stackIsStrict(getenv),
		awaitAll:          getenv("PULUMI_K8S_AWAIT_ALL") == "true",
		renderTo:          in.Text("renderYamlToDirectory", ""),
		alwaysRender:      in.Flag("alwaysRender", ""),
		version:           in.Text("version", ""),
	}
	s.kustomizeHelm, _ = strconv.ParseBool(getenv("PULUMI_K8S_KUSTOMIZE_HELM"))
	s.clientSide = cmp.Or(in.Text("enableServerSideApply", "PULUMI_K8S_ENABLE_SERVER_SIDE_APPLY"), "true") != "true"
	s.options.Overwrite = s.clientSide
	s.options.Force = in.Flag("enablePatchForce", "PULUMI_K8S_ENABLE_PATCH_FORCE")

	var err error
	s.options.Yield, err = plan.YieldRules{}.With(in.Text("yield", "TENON_YIELD"))
	in.Check("yield", err)
	s.options.NoGiveBack, err = plan.ParseNoGiveBack(in.Text("giveBack", "TENON_GIVE_BACK"), false)
	in.Check("giveBack", err)
	s.readClientLimits(in)
	s.readHelmSettings(in)
	return s, in.Faults
}

// stackIsStrict reads strictMode from the stack's configuration, which an explicit provider's inputs lack.
func stackIsStrict(getenv func(string) string) bool {
	stack := wire.Settings{Getenv: getenv}
	return json.Unmarshal([]byte(getenv("PULUMI_CONFIG")), &stack.Values) == nil && stack.Flag("strictMode", "")
}

// nested returns a setting that is an object.
func nested(in *wire.Settings, key, example string) *wire.Settings {
	inner := &wire.Settings{Getenv: in.Getenv}
	if text := in.Text(key, ""); text != "" && json.Unmarshal([]byte(text), &inner.Values) != nil {
		in.Check(key, fmt.Errorf("%q is not JSON such as %s", text, example))
	}
	return inner
}

func (s *settings) readHelmSettings(in *wire.Settings) {
	inner := nested(in, "helmReleaseSettings", `{"driver": "secret"}`)
	s.helmPaths = fetch.Settings{
		Plugins:          inner.Text("pluginsPath", "PULUMI_K8S_HELM_PLUGINS_PATH"),
		RegistryConfig:   inner.Text("registryConfigPath", "PULUMI_K8S_HELM_REGISTRY_CONFIG_PATH"),
		RepositoryConfig: inner.Text("repositoryConfigPath", "PULUMI_K8S_HELM_REPOSITORY_CONFIG_PATH"),
		RepositoryCache:  inner.Text("repositoryCache", "PULUMI_K8S_HELM_REPOSITORY_CACHE"),
	}
	s.helm = helmrelease.Settings{
		Driver:      inner.Text("driver", "PULUMI_K8S_HELM_DRIVER"),
		Integers:    in.Flag("helmIntegers", "TENON_HELM_INTEGERS"),
		UpgradeCRDs: in.Flag("helmUpgradeCrds", "TENON_HELM_UPGRADE_CRDS"),
	}
}

func (s *settings) readClientLimits(in *wire.Settings) {
	const key = "kubeClientSettings"
	limits := nested(in, key, `{"qps": 50, "burst": 120, "timeout": 30}`)
	number := func(name, env string) int {
		text := limits.Text(name, env)
		n, err := strconv.ParseFloat(text, 64)
		if text != "" && err != nil {
			in.Check(key, fmt.Errorf("%s (or %s) is %q, which is not a number", name, env, text))
		}
		return int(math.Ceil(n)) // a fraction must not round down to "no limit"
	}
	s.qps, s.burst = number("qps", "PULUMI_K8S_CLIENT_QPS"), number("burst", "PULUMI_K8S_CLIENT_BURST")
	s.timeout = time.Duration(number("timeout", "PULUMI_K8S_CLIENT_TIMEOUT")) * time.Second
}
