package sandbox

import (
	"net/url"
	"os"
	"path/filepath"
)

const awsEndpointFile = "aws-endpoint"

// Env returns the KEY=value settings that point kubectl and pulumi at the
// sandbox. Stacks are kept beside the cluster, and go when it goes.
func (d Dir) Env() []string {
	backend := url.URL{Scheme: "file", Path: filepath.ToSlash(d.data())}
	// With the file missing, AWS requests must still not leave this machine.
	endpoint, err := os.ReadFile(d.path(awsEndpointFile))
	if err != nil {
		endpoint = []byte("http://127.0.0.1:1")
	}
	return []string{
		"KUBECONFIG=" + d.Kubeconfig(),
		"PULUMI_BACKEND_URL=" + backend.String(),
		"PULUMI_CONFIG_PASSPHRASE=tenon-sandbox",
		"PULUMI_SKIP_UPDATE_CHECK=true",
		"AWS_ENDPOINT_URL=" + string(endpoint),
		"AWS_REGION=us-east-1",
		"AWS_ACCESS_KEY_ID=sandbox",
		"AWS_SECRET_ACCESS_KEY=sandbox",
		"AWS_SESSION_TOKEN=",
		"AWS_PROFILE=",
		"AWS_CONFIG_FILE=" + d.path("no-aws-config"),
		"AWS_SHARED_CREDENTIALS_FILE=" + d.path("no-aws-config"),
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
