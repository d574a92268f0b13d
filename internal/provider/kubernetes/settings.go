package kubernetes

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"time"

	"tenon/internal/doc"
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
	quietDeprecations, strict                bool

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
		strict:            in.Flag("strictMode", ""),
	}
	s.options.Force = in.Flag("enablePatchForce", "PULUMI_K8S_ENABLE_PATCH_FORCE")

	var err error
	s.options.Yield, err = plan.YieldRules{}.With(in.Text("yield", "TENON_YIELD"))
	in.Check("yield", err)
	s.options.NoGiveBack, err = plan.ParseNoGiveBack(in.Text("giveBack", "TENON_GIVE_BACK"), false)
	in.Check("giveBack", err)
	s.readClientLimits(in)

	// Passing over these would write to a cluster in a way that the program did not ask for.
	if text := in.Text("enableServerSideApply", "PULUMI_K8S_ENABLE_SERVER_SIDE_APPLY"); text != "" && text != "true" {
		in.Check("enableServerSideApply", unsupported("client-side apply"))
	}
	if values["renderYamlToDirectory"] != nil && values["renderYamlToDirectory"] != "" {
		in.Check("renderYamlToDirectory", unsupported("rendering to a directory"))
	}
	return s, in.Faults
}

func (s *settings) readClientLimits(in *wire.Settings) {
	const key = "kubeClientSettings"
	limits := &wire.Settings{Getenv: in.Getenv}
	if text := in.Text(key, ""); text != "" && json.Unmarshal([]byte(text), &limits.Values) != nil {
		in.Check(key, fmt.Errorf(`%q is not JSON such as {"qps": 50, "burst": 120, "timeout": 30}`, text))
	}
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
