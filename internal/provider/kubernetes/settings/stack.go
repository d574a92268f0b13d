package settings

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"

	"tenon/internal/doc"
	"tenon/internal/provider/wire"
)

// ByProvider is the key of the stack's configuration that has settings for explicit providers, whose SDK classes drop what they do not know.
const ByProvider = "providerSettings"

// stackConfig returns the stack's configuration under kubernetes:, which an explicit provider's inputs lack.
func stackConfig(getenv func(string) string) *wire.Settings {
	stack := &wire.Settings{Getenv: getenv}
	_ = json.Unmarshal([]byte(getenv("PULUMI_CONFIG")), &stack.Values) // the engine wrote it, if it is there
	return stack
}

func isDefault(provider urn.URN) bool {
	return provider.IsValid() && (provider.Name() == "default" || strings.HasPrefix(provider.Name(), "default_"))
}

// FromStack returns the settings that the stack's configuration adds to a provider's own values:
// those under its resource name, over those under "*". The default provider gets none.
func FromStack(values doc.Object, provider urn.URN, getenv func(string) string) (doc.Object, []wire.SettingError) {
	stack := stackConfig(getenv)
	byName, allowed := nested(stack, ByProvider, `{"east": {"deleteGuard": true}}`).Values, addable()
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		if doc.Map(byName, name) == nil && byName[name] != nil {
			stack.Check(ByProvider, fmt.Errorf(`%q must be a provider's name with a map of settings, as in {"east": {"deleteGuard": true}}`, name))
		}
		for _, key := range slices.Sorted(maps.Keys(doc.Map(byName, name))) {
			if !slices.Contains(allowed, key) {
				stack.Check(ByProvider, fmt.Errorf("%s.%s is none of %s. Give any other setting in the program", name, key, strings.Join(allowed, ", ")))
			}
		}
	}
	if len(stack.Faults) > 0 || !provider.IsValid() || isDefault(provider) {
		return nil, stack.Faults
	}
	added := doc.Object{}
	maps.Copy(added, doc.Map(byName, "*"))
	maps.Copy(added, doc.Map(byName, provider.Name()))
	maps.DeleteFunc(added, func(key string, v any) bool { return v == nil || values[key] != nil })
	return added, nil
}

// addable lists Tenon's own settings, and one that older SDKs lack. None of them chooses the cluster or holds a secret.
func addable() []string {
	asked := askedKeys()
	maps.DeleteFunc(asked, func(key, env string) bool {
		return !strings.HasPrefix(env, "TENON_") && key != "upsertExistingObjects" && key != "awaitAll"
	})
	return slices.Sorted(maps.Keys(asked))
}

// SetCommand returns the command that sets one key of a setting that is a map, for the given provider.
func SetCommand(provider urn.URN, setting, key, value string) string {
	path := fmt.Sprintf("%s[%q]", setting, key)
	if provider.IsValid() && !isDefault(provider) {
		path = fmt.Sprintf("%s[%q].%s", ByProvider, provider.Name(), path)
	}
	return "pulumi config set --path '" + strings.ReplaceAll("kubernetes:"+path, "'", `'\''`) + "' " + value
}
