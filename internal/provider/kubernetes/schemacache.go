package kubernetes

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/natefinch/atomic"
)

// The schema has no version: the engine does not say which one it wants, and refuses any other. It fills in the wanted
// one when it gets the schema from a provider, but not when it reads the copy that it has cached for the whole machine.
// With that copy, no typed CRD package can be generated, not even by the official provider. So we complete the copy.

// completeCachedSchema waits a while for the engine to cache a schema, which it does only if it asked for a version.
// A failure is not reported: it leaves the cache as the engine wrote it.
func completeCachedSchema(schema string) {
	home := os.Getenv("PULUMI_HOME")
	if home == "" {
		user, _ := os.UserHomeDir()
		home = filepath.Join(user, ".pulumi")
	}
	end := time.Now().Add(10 * time.Second)
	for pause := time.Millisecond; time.Now().Before(end); pause = min(2*pause, 100*time.Millisecond) {
		time.Sleep(pause)
		addVersions(filepath.Join(home, "schemas"), schema)
	}
}

// addVersions gives each exact copy of the schema in a folder the version that is in its file's name.
func addVersions(folder, schema string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if info, err := entry.Info(); err != nil || info.Size() != int64(len(schema)) {
			continue
		}
		// The name may end in a digest of the plugin's download URL.
		name := regexp.MustCompile(`^kubernetes-(\d[-+.\w]*?)(-[0-9a-f]{12})?\.json$`).FindStringSubmatch(entry.Name())
		path := filepath.Join(folder, entry.Name())
		if cached, err := os.ReadFile(path); err == nil && name != nil && string(cached) == schema {
			_ = atomic.WriteFile(path, strings.NewReader(`{"version":"`+name[1]+`",`+strings.TrimPrefix(schema, "{")))
		}
	}
}
