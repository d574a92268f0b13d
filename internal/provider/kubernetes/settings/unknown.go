package settings

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"tenon/internal/doc"
	"tenon/internal/provider/wire"
)

// unread lists the keys that the engine adds, and those of the official provider that mean nothing to Tenon.
var unread = []string{"enableDryRun", "enableReplaceCRD", "name", "parameterization", "pluginChecksums", "pluginDownloadURL", "rejectUnknownResources"}

// Unknown judges the keys that are no setting, in a provider's inputs and in the stack's configuration. One that is nearly a setting's
// name is a fault. Any other may be a setting of a later SDK, so it is only returned as ignored.
func Unknown(values doc.Object, getenv func(string) string) (faults []wire.SettingError, ignored []string) {
	known := append(slices.Sorted(maps.Keys(askedKeys())), ByProvider)
	given := doc.Overlay(stackConfig(getenv).Values, values)
	keys := slices.Collect(maps.Keys(given))
	for _, parent := range []string{clientKey, helmKey} {
		for key := range nested(&wire.Settings{Values: given, Getenv: getenv}, parent, "").Values {
			keys = append(keys, parent+"."+key)
		}
	}
	slices.Sort(keys)
	for _, key := range keys {
		if slices.Contains(known, key) || slices.Contains(unread, key) || strings.HasPrefix(key, "__") {
			continue
		}
		if meant := nearest(key, known); meant != "" {
			faults = append(faults, wire.SettingError{Err: fmt.Errorf("the kubernetes provider has no setting %q: did you mean %q?", key, meant)})
		} else {
			ignored = append(ignored, key)
		}
	}
	return faults, ignored
}

// nearest returns the name that a key is a slip for, or "".
func nearest(key string, names []string) string {
	plain := strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(key))
	distance := func(name string) int { return levenshtein.Distance(plain, strings.ToLower(name), nil) }
	best := slices.MinFunc(names, func(a, b string) int { return distance(a) - distance(b) })
	if distance(best) > 2 {
		return ""
	}
	return best
}

// askedKeys returns every setting, with its environment variable. A key inside a setting comes after that one's name and a dot.
func askedKeys() map[string]string {
	in := &wire.Settings{Getenv: func(string) string { return "" }, Asked: map[string]string{}}
	read(in)
	return in.Asked
}
