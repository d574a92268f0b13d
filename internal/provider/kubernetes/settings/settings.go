// Package settings reads the kubernetes provider's configuration, for the provider and for `tenon doctor`.
package settings

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/plan"
	"tenon/internal/provider/wire"
)

// Settings are the provider's configuration, with the environment's defaults.
type Settings struct {
	Target cluster.Target
	// Namespace is for the objects that name none.
	Namespace string
	// ClusterIdentifier is the user's own name for the cluster. It decides when the provider is replaced.
	ClusterIdentifier string
	// Plan holds the options that each object's annotations are laid over.
	Plan plan.Options

	Adopt, MutableConfigMaps, MutableSecrets bool
	DeleteUnreachable, SkipUnreachable       bool
	QuietDeprecations, QuietHooks, Strict    bool
	ClientSide, AwaitAll, KustomizeHelm      bool

	// HealthRows are the user's own rules of health.
	HealthRows kinds.HealthRows
	// DeleteGuard says when a Namespace or a CRD is not deleted because of what would go with it.
	DeleteGuard plan.Guard

	// LeanState packs the large schemas of components' CRDs. Trial, which `tenon run` sets, leaves each as the state has it.
	LeanState, Trial bool
	// RenderTo, if set, is the folder that takes the cluster's place.
	RenderTo     string
	AlwaysRender bool
	Helm         Helm
	// Version is the SDK's, by which the engine tells default providers apart.
	Version string

	qps, burst int
	timeout    time.Duration
}

// PackingVariable is how `tenon run` overrides leanState: with KeepPacking, or with Unpack.
const (
	PackingVariable = "TENON_PACKING"
	KeepPacking     = "keep"
	Unpack          = "unpack"
)

// Read parses a provider's inputs, and returns those that cannot be used as errors.
func Read(values doc.Object, getenv func(string) string) (Settings, []wire.SettingError) {
	return read(&wire.Settings{Values: values, Getenv: getenv})
}

func read(in *wire.Settings) (Settings, []wire.SettingError) {
	getenv := in.Getenv
	s := Settings{
		// $KUBECONFIG needs no mention: the ambient rules read it.
		Target:            cluster.Target{Kubeconfig: in.Text("kubeconfig", ""), Context: in.Text("context", ""), Cluster: in.Text("cluster", "")},
		Namespace:         in.Text("namespace", ""),
		ClusterIdentifier: in.Text("clusterIdentifier", ""),
		Adopt:             in.Flag("upsertExistingObjects", "PULUMI_K8S_UPSERT_EXISTING_OBJECTS"),
		MutableConfigMaps: in.Flag("enableConfigMapMutable", "PULUMI_K8S_ENABLE_CONFIGMAP_MUTABLE"),
		MutableSecrets:    in.Flag("enableSecretMutable", "PULUMI_K8S_ENABLE_SECRET_MUTABLE"),
		DeleteUnreachable: in.Flag("deleteUnreachable", "PULUMI_K8S_DELETE_UNREACHABLE"),
		SkipUnreachable:   in.Flag("skipUpdateUnreachable", "PULUMI_K8S_SKIP_UPDATE_UNREACHABLE"),
		QuietDeprecations: in.Flag("suppressDeprecationWarnings", "PULUMI_K8S_SUPPRESS_DEPRECATION_WARNINGS"),
		QuietHooks:        in.Flag("suppressHelmHookWarnings", "PULUMI_K8S_SUPPRESS_HELM_HOOK_WARNINGS"),
		DeleteGuard:       plan.ParseGuard(in.Text("deleteGuard", "TENON_DELETE_GUARD")),
		LeanState:         in.Text("leanState", "TENON_LEAN_STATE") != "false" && getenv(PackingVariable) != Unpack,
		Trial:             getenv(PackingVariable) == KeepPacking,
		Strict:            in.Flag("strictMode", "") || stackConfig(getenv).Flag("strictMode", ""),
		AwaitAll:          in.Flag("awaitAll", "PULUMI_K8S_AWAIT_ALL"),
		RenderTo:          in.Text("renderYamlToDirectory", ""),
		AlwaysRender:      in.Flag("alwaysRender", ""),
		Version:           in.Text("version", ""),
	}
	s.KustomizeHelm, _ = strconv.ParseBool(getenv("PULUMI_K8S_KUSTOMIZE_HELM"))
	s.ClientSide = cmp.Or(in.Text("enableServerSideApply", "PULUMI_K8S_ENABLE_SERVER_SIDE_APPLY"), "true") != "true"
	s.Plan.Overwrite = s.ClientSide
	s.Plan.Force = in.Flag("enablePatchForce", "PULUMI_K8S_ENABLE_PATCH_FORCE")

	var err error
	s.Plan.Yield, err = plan.YieldRules{}.With(in.Text("yield", "TENON_YIELD"))
	in.Check("yield", err)
	s.Plan.NoGiveBack, err = plan.ParseNoGiveBack(in.Text("giveBack", "TENON_GIVE_BACK"), false)
	in.Check("giveBack", err)
	s.HealthRows, err = ParseHealthRules("the text", []byte(in.Text("healthRules", HealthRulesVariable)))
	in.Check("healthRules", err)
	crds, err := parseCharts(in.Text("allowCrdChanges", "TENON_ALLOW_CRD_CHANGES"))
	if err != nil {
		in.Check("allowCrdChanges", errors.New(`it is neither true, false nor a list of CRDs' names such as ["widgets.example.com"]`))
	}
	s.Plan.AllowsCRDChange = crds.Has
	s.readClientLimits(in)
	s.readHelmSettings(in)
	return s, in.Faults
}

// The settings that are objects with fixed keys.
const clientKey, helmKey = "kubeClientSettings", "helmReleaseSettings"

// nested returns a setting that is an object.
func nested(in *wire.Settings, key, example string) *wire.Settings {
	inner := &wire.Settings{Getenv: in.Getenv, Asked: in.Asked, Prefix: key + "."}
	if text := in.Text(key, ""); text != "" && json.Unmarshal([]byte(text), &inner.Values) != nil {
		in.Check(key, fmt.Errorf("%q is not JSON such as %s", text, example))
	}
	return inner
}

func (s *Settings) readClientLimits(in *wire.Settings) {
	limits := nested(in, clientKey, `{"qps": 50, "burst": 120, "timeout": 30}`)
	number := func(name, env string) int {
		text := limits.Text(name, env)
		n, err := strconv.ParseFloat(text, 64)
		if text != "" && err != nil {
			in.Check(clientKey, fmt.Errorf("%s (or %s) is %q, which is not a number", name, env, text))
		}
		return int(math.Ceil(n)) // a fraction must not round down to "no limit"
	}
	s.qps, s.burst = number("qps", "PULUMI_K8S_CLIENT_QPS"), number("burst", "PULUMI_K8S_CLIENT_BURST")
	s.timeout = time.Duration(number("timeout", "PULUMI_K8S_CLIENT_TIMEOUT")) * time.Second
}
