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

// A settingError is a setting that cannot be used.
type settingError struct {
	key string
	err error
}

func (e settingError) Error() string { return fmt.Sprintf("provider setting %s: %v", e.key, e.err) }

// A settingSource reads settings as text, whichever way an SDK typed them. A
// key that is present beats its environment variable.
type settingSource struct {
	values doc.Object
	getenv func(string) string
	faults []settingError
}

func (s *settingSource) text(key, env string) string {
	switch v := s.values[key].(type) {
	case nil:
		return s.getenv(env)
	case doc.Unknown:
		return ""
	case string:
		return v
	default:
		text, _ := json.Marshal(v) // it was JSON before
		return string(text)
	}
}

func (s *settingSource) flag(key, env string) bool { return s.text(key, env) == "true" }

func (s *settingSource) check(key string, err error) {
	if err != nil {
		s.faults = append(s.faults, settingError{key, err})
	}
}

func readSettings(values doc.Object, getenv func(string) string) (settings, []settingError) {
	in := &settingSource{values: values, getenv: getenv}
	s := settings{
		// $KUBECONFIG needs no mention: the ambient rules read it.
		target:            cluster.Target{Kubeconfig: in.text("kubeconfig", ""), Context: in.text("context", ""), Cluster: in.text("cluster", "")},
		namespace:         in.text("namespace", ""),
		clusterIdentifier: in.text("clusterIdentifier", ""),
		adopt:             in.flag("upsertExistingObjects", "PULUMI_K8S_UPSERT_EXISTING_OBJECTS"),
		mutableConfigMaps: in.flag("enableConfigMapMutable", "PULUMI_K8S_ENABLE_CONFIGMAP_MUTABLE"),
		mutableSecrets:    in.flag("enableSecretMutable", "PULUMI_K8S_ENABLE_SECRET_MUTABLE"),
		deleteUnreachable: in.flag("deleteUnreachable", "PULUMI_K8S_DELETE_UNREACHABLE"),
		skipUnreachable:   in.flag("skipUpdateUnreachable", "PULUMI_K8S_SKIP_UPDATE_UNREACHABLE"),
		quietDeprecations: in.flag("suppressDeprecationWarnings", "PULUMI_K8S_SUPPRESS_DEPRECATION_WARNINGS"),
		strict:            in.flag("strictMode", ""),
	}
	s.options.Force = in.flag("enablePatchForce", "PULUMI_K8S_ENABLE_PATCH_FORCE")

	var err error
	s.options.Yield, err = plan.YieldRules{}.With(in.text("yield", "TENON_YIELD"))
	in.check("yield", err)
	s.options.NoGiveBack, err = plan.ParseNoGiveBack(in.text("giveBack", "TENON_GIVE_BACK"), false)
	in.check("giveBack", err)
	s.readClientLimits(in)

	// Passing over these would write to a cluster in a way that the program did not ask for.
	if text := in.text("enableServerSideApply", "PULUMI_K8S_ENABLE_SERVER_SIDE_APPLY"); text != "" && text != "true" {
		in.check("enableServerSideApply", unsupported("client-side apply"))
	}
	if values["renderYamlToDirectory"] != nil && values["renderYamlToDirectory"] != "" {
		in.check("renderYamlToDirectory", unsupported("rendering to a directory"))
	}
	return s, in.faults
}

func (s *settings) readClientLimits(in *settingSource) {
	const key = "kubeClientSettings"
	limits := &settingSource{getenv: in.getenv}
	if text := in.text(key, ""); text != "" && json.Unmarshal([]byte(text), &limits.values) != nil {
		in.check(key, fmt.Errorf(`%q is not JSON such as {"qps": 50, "burst": 120, "timeout": 30}`, text))
	}
	number := func(name, env string) int {
		text := limits.text(name, env)
		n, err := strconv.ParseFloat(text, 64)
		if text != "" && err != nil {
			in.check(key, fmt.Errorf("%s (or %s) is %q, which is not a number", name, env, text))
		}
		return int(math.Ceil(n)) // a fraction must not round down to "no limit"
	}
	s.qps, s.burst = number("qps", "PULUMI_K8S_CLIENT_QPS"), number("burst", "PULUMI_K8S_CLIENT_BURST")
	s.timeout = time.Duration(number("timeout", "PULUMI_K8S_CLIENT_TIMEOUT")) * time.Second
}
