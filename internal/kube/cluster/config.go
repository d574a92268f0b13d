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

// ClientConfig reads the target's kubeconfig. If that cannot be parsed, the error is a MalformedError.
// No error has the loader's own words, which can quote a credential.
func (t Target) ClientConfig() (clientcmd.ClientConfig, error) {
	overrides := &clientcmd.ConfigOverrides{CurrentContext: t.Context, Context: api.Context{Cluster: t.Cluster}}
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.MigrationRules = nil // reading must not move the user's files
	if t.Kubeconfig != "" {
		rules.Precedence = existingPaths(t.Kubeconfig)
	}

	file, err := rules.Load()
	switch {
	case err != nil:
		return nil, whyUnreadable(rules.Precedence)
	case t.Kubeconfig == "":
		return clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, overrides), nil
	case len(rules.Precedence) > 0: // with the rules, a renewed token is stored in the file that it came from
		return clientcmd.NewNonInteractiveClientConfig(*file, t.Context, overrides, rules), nil
	}
	if file, err = clientcmd.Load([]byte(t.Kubeconfig)); err != nil && looksLikeContent(t.Kubeconfig) {
		return nil, findMistake("", []byte(t.Kubeconfig))
	} else if err != nil { // the file may be one that the run is still to write
		return nil, errors.New("the kubeconfig setting is neither the path of a file that exists nor a kubeconfig's content")
	}
	return clientcmd.NewNonInteractiveClientConfig(*file, t.Context, overrides, nil), nil
}

func whyUnreadable(paths []string) error {
	for _, path := range paths {
		content, _ := os.ReadFile(path) // a file that cannot be read has no mistake to point to
		if err := findMistake(path, content); err != nil {
			return err
		}
	}
	return fmt.Errorf("%s is not a readable kubeconfig file", strings.Join(paths, " or "))
}

func looksLikeContent(setting string) bool {
	setting = strings.TrimSpace(setting)
	return strings.Contains(setting, "\n") || strings.Contains(setting, ": ") || strings.HasPrefix(setting, "{")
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
