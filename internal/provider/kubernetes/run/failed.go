package run

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"tenon/internal/kube/object"
	"tenon/internal/provider/kubernetes/resource"
	"tenon/internal/userdir"
)

// With --continue-on-error the engine deletes a renamed resource although its successor's create has
// failed, and the two may belong to different provider processes. So a failed create leaves an empty
// marker file in the cache, whose name is a digest of the run and the object.

const markerFolder = "failed-creates"

// markerAge is when the markers of a process that was killed are removed.
const markerAge = 48 * time.Hour

// NoteFailedCreate records, for every provider of this run, that the program wants an object which it could not
// create. instance tells the existing object from its namesakes on other clusters, as a UID does, or is "" if unknown.
// A Helm release can be given as a Ref of a kind of its own.
func (r *Run) NoteFailedCreate(req *resource.Request, ref object.Ref, instance string) {
	if req.Preview {
		return
	}
	if err := r.Mark(ref, instance); err != nil {
		req.Log.Warn(fmt.Sprintf("the run's other providers cannot be told to keep this object: %v; set %s to a writable folder", err, userdir.CacheSetting))
	}
}

// Mark leaves a marker for every provider of this run. After an error, only this one sees it.
func (r *Run) Mark(ref object.Ref, instance string) error {
	folder, err := userdir.Cache(markerFolder)
	if err == nil {
		removeOldMarkers(folder)
		err = os.MkdirAll(folder, 0o700)
	}
	for _, name := range r.markers(ref, instance) {
		if r.Record.failedCreates.Add(name); err == nil {
			err = os.WriteFile(filepath.Join(folder, name), nil, 0o600)
		}
	}
	return err
}

// CreateFailed reports whether any provider of this run has called NoteFailedCreate for the object.
func (r *Run) CreateFailed(ref object.Ref, instance string) bool { return r.IsMarked(ref, instance) }

// IsMarked reports whether any provider of this run has called Mark.
func (r *Run) IsMarked(ref object.Ref, instance string) bool {
	for _, name := range r.markers(ref, instance) {
		if r.Record.failedCreates.Has(name) {
			return true
		}
		if path, err := userdir.Cache(markerFolder, name); err == nil {
			if _, err := os.Stat(path); err == nil {
				return true
			}
		}
	}
	return false
}

// AwaitedByRelease reports whether the object is one of a new Release that the engine has not tried to create,
// as when a resource that it depends on has failed.
func (r *Run) AwaitedByRelease(ctx context.Context, ref object.Ref) bool {
	for release := range r.Record.AwaitedReleases.Keys {
		objects, awaited := r.Record.AwaitedReleases.Get(release)
		if awaited && !r.Record.Diffed.Has(release) && slices.Contains(objects(ctx), ref) {
			return true
		}
	}
	return false
}

// markers names the files for an object: one by the cluster's address, and one by the instance, which also
// holds for a provider that reaches the same cluster by another way. A run is its engine's address and process.
func (r *Run) markers(ref object.Ref, instance string) (names []string) {
	add := func(where string) {
		names = append(names, fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q %d %q %q %q",
			r.Engine.Address(), os.Getppid(), where, ref.GroupKind, ref.ID()))))
	}
	if r.Cluster != nil {
		add("cluster " + r.Cluster.Config().Host)
	}
	if instance != "" {
		add("instance " + instance)
	}
	return names
}

func (r *Run) removeMarkers() {
	for name := range r.Record.failedCreates.Keys {
		if path, err := userdir.Cache(markerFolder, name); err == nil {
			os.Remove(path)
		}
	}
}

func removeOldMarkers(folder string) {
	entries, _ := os.ReadDir(folder) // it may not exist yet
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > markerAge {
			os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}
