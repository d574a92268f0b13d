package journal

import (
	"slices"

	"tenon/internal/doc"
)

// SecretKeys turns the positions of a resource's secrets into an Entry's Secrets. A path
// stops at the first list, since the live list may have other items or another order.
func SecretKeys(paths []doc.Path) [][]string {
	var all [][]string
	for _, path := range paths {
		keys := []string{}
		for _, step := range path.UpToList() {
			keys = append(keys, step.Key)
		}
		all = append(all, keys)
	}
	slices.SortFunc(all, slices.Compare)
	return slices.CompactFunc(all, slices.Equal)
}

// SecretPaths returns the positions at which the entry's resource has written secrets.
func (e Entry) SecretPaths() []doc.Path {
	paths := make([]doc.Path, len(e.Secrets))
	for i, keys := range e.Secrets {
		paths[i] = doc.Keys(keys...)
	}
	return paths
}

// SecretPaths returns the positions at which any resource has written secrets into a live
// object. It trusts an entry whoever owns it, since hiding too much does no harm.
func SecretPaths(live doc.Object) []doc.Path {
	var paths []doc.Path
	for _, e := range all(live) {
		paths = append(paths, e.SecretPaths()...)
	}
	return paths
}
