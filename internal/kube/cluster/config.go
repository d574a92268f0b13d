package cluster

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"
)

// A Target chooses a cluster, as the provider's settings of the same names do.
type Target struct {
	// Kubeconfig is a file's path, a list of paths, or a file's content. If it
	// is empty, kubectl's usual rules apply.
	Kubeconfig       string
	Context, Cluster string
}

// ClientConfig reads the target's kubeconfig.
func (t Target) ClientConfig() (clientcmd.ClientConfig, error) {
	overrides := &clientcmd.ConfigOverrides{CurrentContext: t.Context, Context: api.Context{Cluster: t.Cluster}}
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.MigrationRules = nil // reading must not move the user's files
	if t.Kubeconfig == "" {
		return clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, overrides), nil
	}

	// The errors leave out the parser's own words, which can quote a credential.
	var file *api.Config
	var err error
	if rules.Precedence = existingPaths(t.Kubeconfig); len(rules.Precedence) > 0 {
		if file, err = rules.Load(); err != nil {
			return nil, fmt.Errorf("%s is not a readable kubeconfig file", strings.Join(rules.Precedence, " or "))
		}
	} else if file, err = clientcmd.Load([]byte(t.Kubeconfig)); err != nil {
		return nil, errors.New("the kubeconfig setting is neither the path of a file that exists nor a kubeconfig's content")
	}
	return clientcmd.NewNonInteractiveClientConfig(*file, t.Context, overrides, nil), nil
}

func existingPaths(setting string) []string {
	var paths []string
	if strings.Contains(setting, "\n") {
		return nil // content, whose words could happen to name files
	}
	for _, path := range filepath.SplitList(setting) {
		if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
			path = filepath.Join(home, path[2:])
		}
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			paths = append(paths, path)
		}
	}
	return paths
}

// Server returns the address of the target's API server, or "" if the target does not resolve.
func (t Target) Server() string {
	client, err := t.ClientConfig()
	if err != nil {
		return ""
	}
	config, err := client.ClientConfig()
	if err != nil {
		return ""
	}
	return address(config)
}
