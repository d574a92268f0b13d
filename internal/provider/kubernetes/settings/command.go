package settings

import (
	"fmt"

	"github.com/kballard/go-shellquote"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"
)

// AdoptCommand returns the command that lets the given provider take over existing objects.
func AdoptCommand(provider urn.URN) string {
	if !provider.IsValid() || isDefault(provider) {
		return "pulumi config set kubernetes:upsertExistingObjects true"
	}
	return shellquote.Join("pulumi", "config", "set", "--path", fmt.Sprintf("kubernetes:%s[%q].upsertExistingObjects", ByProvider, provider.Name()), "true")
}
