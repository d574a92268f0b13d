package kubernetes

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"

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
	if s.strict && strings.HasPrefix(req.GetName(), "default") {
		faults = append(faults, wire.SettingError{Key: "strictMode", Err: errors.New("it forbids the default provider: give each resource an explicit one")})
	}
	return wire.ConfigResponse(req, faults), nil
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
	p.settings = s
	if p.cluster, err = p.settings.connect(); err != nil {
		if clientcmd.IsEmptyConfig(err) {
			err = errors.New("there is no kubeconfig")
		}
		p.noCluster = &cluster.UnreachableError{Err: err}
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
