package settings

import (
	"cmp"
	"errors"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// Client returns the connection's configuration, and the namespace for objects that
// name none: the setting's, or else that of the kubeconfig's context.
func (s Settings) Client() (*rest.Config, string, error) {
	client, err := s.Target.ClientConfig()
	if err != nil {
		return nil, s.Namespace, err
	}
	config, err := client.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		err = errors.New("there is no kubeconfig")
	}
	if err != nil {
		return nil, s.Namespace, err
	}
	s.Target.ShareLogin(client, config)
	const defaultBurst = 120
	config.QPS, config.Burst, config.Timeout = float32(s.qps), cmp.Or(s.burst, defaultBurst), s.timeout
	if s.Namespace != "" {
		return config, s.Namespace, nil
	}
	namespace, _, err := client.Namespace()
	return config, namespace, err
}
