package released

import (
	"crypto/sha256"
	"fmt"
	"os"
	"slices"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

// ClusterPlaceholders stand for the sandbox's identity, as the releases stored it.
func ClusterPlaceholders(s Space) Placeholders {
	config, err := Dir.Config()
	Must(s.T, err)
	authority := config.CAData
	if len(authority) == 0 {
		authority, err = os.ReadFile(config.CAFile)
		Must(s.T, err)
	}
	return Placeholders{
		"$CLUSTER":    fmt.Sprintf("%.3x.%.3x", sha256.Sum256([]byte(config.Host)), sha256.Sum256(authority)),
		"$SYSTEM_UID": fmt.Sprintf("%.6x", sha256.Sum256([]byte(s.Object("v1", "Namespace", "kube-system").UID()))),
	}
}

// Renumber makes a state refer to a restored object as it did to the saved one. No client can restore the UID, the
// resourceVersion and the generation, which the server chooses. One that was out of date in the state stays so.
func Renumber(state any, saved, restored doc.Object) {
	switch state := state.(type) {
	case []any:
		for _, item := range state {
			Renumber(item, saved, restored)
		}
	case doc.Object:
		isMetadata := state["uid"] == doc.At(saved, "metadata", "uid")
		for key, value := range state {
			if isMetadata && slices.Contains([]string{"uid", "resourceVersion", "generation"}, key) && value == doc.At(saved, "metadata", key) {
				state[key] = doc.At(restored, "metadata", key)
			} else {
				Renumber(value, saved, restored)
			}
		}
	}
}
