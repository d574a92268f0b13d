package rig

import (
	"os"
	"path/filepath"
	"testing"

	"tenon/internal/userdir"
)

func TestAFolderIsFilledOnceAndOnlyInFull(t *testing.T) {
	t.Setenv(userdir.CacheSetting, t.TempDir())
	const source = "tools/node"
	fills := 0
	fill := func(work string) error {
		if fills++; fills == 1 {
			return os.ErrInvalid
		}
		return os.CopyFS(work, os.DirFS(Path(source)))
	}
	for run := range 3 {
		dir, err := once(t.Context(), source, fill)
		_, missing := os.Stat(filepath.Join(dir, "package.json"))
		if fails := run == 0; (err != nil) != fails || (missing != nil) != fails {
			t.Fatalf("run %d: %v, %v", run, err, missing)
		}
	}
	if fills != 2 {
		t.Errorf("it was filled %d times, and should have been twice", fills)
	}
}
