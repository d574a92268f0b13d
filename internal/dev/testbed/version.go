package testbed

import (
	"testing"

	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/client-go/discovery"
)

// IsAtLeast reports whether the sandbox runs the given version of Kubernetes, such as "1.30", or a later one.
func IsAtLeast(t testing.TB, oldest string) bool {
	t.Helper()
	if testing.Short() {
		t.Skip("-short runs only the tests that need no cluster")
	}
	config, err := Dir.Config()
	Must(t, err)
	config.UserAgent = "testbed"
	client, err := discovery.NewDiscoveryClientForConfig(config)
	Must(t, err)
	info, err := client.ServerVersion()
	Must(t, err)
	return version.MustParseGeneric(info.GitVersion).AtLeast(version.MustParseGeneric(oldest))
}

// Since ends a test as skipped on a Kubernetes that is older than the feature which it is about. The sandbox's usual version has them all.
func Since(t testing.TB, oldest, feature string) {
	t.Helper()
	if !IsAtLeast(t, oldest) {
		t.Skipf("it needs %s, which came with Kubernetes %s", feature, oldest)
	}
}
