package sandbox

import (
	"net/url"
	"path/filepath"
)

// Env returns the KEY=value settings that point kubectl and pulumi at the
// sandbox. Stacks are kept beside the cluster, and go when it goes.
func (d Dir) Env() []string {
	backend := url.URL{Scheme: "file", Path: filepath.ToSlash(d.data())}
	return []string{
		"KUBECONFIG=" + d.Kubeconfig(),
		"PULUMI_BACKEND_URL=" + backend.String(),
		"PULUMI_CONFIG_PASSPHRASE=tenon-sandbox",
		"PULUMI_SKIP_UPDATE_CHECK=true",
		"AWS_EC2_METADATA_DISABLED=true",
	}
}

// SealedEnv is Env for a run that must not use the network or the user's
// Pulumi folder.
func (d Dir) SealedEnv() []string {
	return append(d.Env(),
		"PULUMI_HOME="+d.path("pulumi-home"),
		"PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION=true",
		"PULUMI_DISABLE_REGISTRY_RESOLVE=true",
	)
}
