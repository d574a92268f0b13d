// Package version holds Tenon's own version.
package version

// Tenon is the version of the command and the providers.
const Tenon = "0.1.0"

// The versions that the providers report. The engine warns about a plugin older
// than the SDK, so each claims the top of its major version.
const (
	Kubernetes = "4.999.0+tenon." + Tenon
	AWSNative  = "1.999.0+tenon." + Tenon
)

// KubernetesSDK is the version of the published SDKs that a typed CRD package depends on, unless its user names another.
const KubernetesSDK = "4.34.2"
