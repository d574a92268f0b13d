// Package userdir says where Tenon keeps files for the user.
package userdir

import (
	"fmt"
	"os"
	"path/filepath"
)

// CacheSetting is the environment variable that moves the cache.
const CacheSetting = "TENON_CACHE_DIR"

// Cache returns an absolute path inside Tenon's cache. It creates nothing.
func Cache(elem ...string) (string, error) {
	root := os.Getenv(CacheSetting)
	if root == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("%w: set %s to a folder for Tenon's cache", err, CacheSetting)
		}
		root = filepath.Join(user, "tenon")
	}
	return filepath.Abs(filepath.Join(root, filepath.Join(elem...)))
}
