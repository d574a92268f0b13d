package released

import (
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

// unsorted is the folder of fixtures that are not yet filed under their commit.
const unsorted Release = "../firstrelease"

// Recording is First.Recording.
func Recording() bool { return First.Recording() }

// Provider is First.Provider.
func Provider(t *testing.T, name string) pulumirpc.ResourceProviderClient {
	return First.Provider(t, name)
}

// Save writes a fixture to testdata/firstrelease.
func Save(t *testing.T, name string, fixture any, p Placeholders) { unsorted.Save(t, name, fixture, p) }

// Load reads a fixture from testdata/firstrelease.
func Load(t *testing.T, name string, fixture any, p Placeholders) { unsorted.Load(t, name, fixture, p) }
