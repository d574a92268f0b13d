package kubernetes

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"k8s.io/client-go/tools/clientcmd"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/provider/wire"
)

// CheckConfig implements the protocol.
func (p *Provider) CheckConfig(_ context.Context, req *pulumirpc.CheckRequest) (*pulumirpc.CheckResponse, error) {
	news, err := wire.Decode(req.GetNews())
	if err != nil {
		return nil, err
	}
	s, faults := readSettings(news.Object, os.Getenv)
	return wire.ConfigResponse(req, append(faults, s.contradictions(news.Object, urn.URN(req.GetUrn()))...)), nil
}

// contradictions returns the settings that others rule out.
func (s settings) contradictions(values doc.Object, provider urn.URN) []wire.SettingError {
	var faults []wire.SettingError
	refuse := func(when bool, key, reason string) {
		if when {
			faults = append(faults, wire.SettingError{Key: key, Err: errors.New(reason)})
		}
	}
	given := func(key string) bool { return values[key] != nil && values[key] != "" }
	if provider.IsValid() && (provider.Name() == "default" || strings.HasPrefix(provider.Name(), "default_")) {
		refuse(s.strict, "strictMode", "it forbids the default provider: give each resource an explicit one")
	} else {
		for _, key := range []string{"kubeconfig", "context"} {
			refuse(s.strict && !given(key), key, "strictMode requires each provider to set it")
		}
	}
	for _, key := range []string{"cluster", "context", "kubeconfig"} {
		ambient := key == "kubeconfig" && s.target.Kubeconfig == os.Getenv("KUBECONFIG") // the SDKs copy it in
		refuse(s.renderTo != "" && given(key) && !ambient, key, "it has no meaning beside renderYamlToDirectory: drop one of them")
	}
	refuse(s.alwaysRender && !given("renderYamlToDirectory"), "alwaysRender", "it needs renderYamlToDirectory")
	return faults
}

// DiffConfig implements the protocol. Replacing a provider replaces all its
// resources, so that happens only if it now leads to another cluster.
func (p *Provider) DiffConfig(_ context.Context, req *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	return wire.ConfigDiff(req, movedBy)
}

// movedBy returns those of the changed settings that point the provider at another cluster.
func movedBy(changed []string, olds, news doc.Object) []string {
	before, _ := readSettings(olds, os.Getenv)
	after, _ := readSettings(news, os.Getenv)
	if before.clusterIdentifier != "" && after.clusterIdentifier != "" {
		if before.clusterIdentifier == after.clusterIdentifier {
			return nil
		}
		return []string{"clusterIdentifier"}
	}
	if slices.Contains(changed, "renderYamlToDirectory") && (before.renderTo != after.renderTo || doc.HasUnknown(news["renderYamlToDirectory"])) {
		return []string{"renderYamlToDirectory"}
	}
	keys := slices.DeleteFunc(slices.Clone(changed), func(key string) bool {
		return key != "kubeconfig" && key != "context" && key != "cluster"
	})
	if len(keys) == 0 || slices.ContainsFunc(keys, func(key string) bool { return doc.HasUnknown(news[key]) }) {
		return keys
	}
	if before.target == (cluster.Target{}) {
		return nil // where the ambient kubeconfig led back then can only be guessed
	}
	if from, to := before.target.Server(), after.target.Server(); from == to || from == "" || to == "" {
		return nil
	}
	return keys
}

// Configure implements the protocol. It makes no request, and settings that lead
// to no cluster do not fail it: much of a preview needs none.
func (p *Provider) Configure(_ context.Context, req *pulumirpc.ConfigureRequest) (*pulumirpc.ConfigureResponse, error) {
	args, err := wire.Decode(req.GetArgs())
	if err != nil {
		return nil, err
	}
	s, faults := readSettings(args.Object, os.Getenv)
	if len(faults) > 0 {
		return nil, faults[0]
	}
	p.settings, p.charts.Settings = s, s.helmPaths
	if p.cluster, err = p.settings.connect(); err != nil {
		if clientcmd.IsEmptyConfig(err) {
			err = errors.New("there is no kubeconfig")
		}
		p.noCluster = &cluster.UnreachableError{Err: err}
	} else {
		p.OnCancel(p.cluster.Close)
	}
	return &pulumirpc.ConfigureResponse{AcceptSecrets: true, SupportsPreview: true, SupportsAutonamingConfiguration: true}, nil
}

// connect prepares the connection, and takes the context's namespace if the settings name none.
func (s *settings) connect() (*cluster.Cluster, error) {
	client, err := s.target.ClientConfig()
	if err != nil {
		return nil, err
	}
	config, err := client.ClientConfig()
	if err != nil {
		return nil, err
	}
	if s.namespace == "" {
		if s.namespace, _, err = client.Namespace(); err != nil {
			return nil, err
		}
	}
	const defaultBurst = 120
	config.QPS, config.Burst, config.Timeout = float32(s.qps), cmp.Or(s.burst, defaultBurst), s.timeout
	return cluster.New(config)
}
