// Package parallel does the same work for many items side by side.
package parallel

import (
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// limit bounds the work that one call has under way.
const limit = 32

// Each does the work for each item, and goes on after a failure. It returns each item's error, or nil.
func Each[T any](items []T, work func(int, T) error) []error {
	errs := make([]error, len(items))
	var group errgroup.Group
	group.SetLimit(limit)
	for i, item := range items {
		group.Go(func() error {
			defer func() { // the caller's own recovery does not reach this goroutine
				if cause := recover(); cause != nil {
					if _, safe := cause.(runtime.Error); !safe { // any other value could hold a secret
						cause = "an unexpected condition"
					}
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
