package release

import (
	"cmp"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"
)

// maxParallel bounds the requests that one release has under way.
const maxParallel = 32

// failures holds the error, or nil, of each item of a list.
type failures []error

func (f failures) first() error { return cmp.Or(f...) }

// inParallel does the work for each item, and goes on after a failure.
func inParallel[T any](items []T, work func(int, T) error) failures {
	errs := make(failures, len(items))
	var group errgroup.Group
	group.SetLimit(maxParallel)
	for i, item := range items {
		group.Go(func() error {
			defer func() { // the call's own recovery does not reach this goroutine
				if cause := recover(); cause != nil {
					errs[i] = fmt.Errorf("internal error: %v; this is a bug, please report it", cause)
				}
			}()
			errs[i] = work(i, item)
			return nil
		})
	}
	_ = group.Wait() // the errors are in errs
	return errs
}

// kindByKind does the work for objects that Helm has sorted: for those of one kind in parallel, and
// for one kind after the other. It stops after the first kind in which there is a failure.
func kindByKind(objects []found, work func(int, found) error) error {
	for start, end := 0, 0; start < len(objects); start = end {
		for end < len(objects) && objects[end].gvk.Kind == objects[start].gvk.Kind {
			end++
		}
		if err := errors.Join(inParallel(objects[start:end], func(i int, f found) error { return work(start+i, f) })...); err != nil {
			return err
		}
	}
	return nil
}
