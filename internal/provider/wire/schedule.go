package wire

import (
	"cmp"
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

// lull is how long a schedule waits for any child to end before it goes on without counting those under way.
const lull = 300 * time.Millisecond

// schedule calls register for each child, once those that it needs or follows have ended. The engine works on width children at
// a time, and queues the rest in no useful order. So they are held back here, and go by their ranks. A child that takes long
// gives up its place, since it may be waiting for one that is held back. The first error ends the schedule.
func schedule(ctx context.Context, children []Child, width int, register func(ctx context.Context, child int) error) error {
	var ready []int
	enqueue := func(i int) {
		at, _ := slices.BinarySearchFunc(ready, i, func(a, b int) int { return cmp.Or(children[a].Rank-children[b].Rank, a-b) })
		ready = slices.Insert(ready, at, i)
	}
	awaited, waiters := make([]int, len(children)), make([][]int, len(children))
	for i, child := range children {
		for _, earlier := range slices.Concat(child.Needs, child.Follows) {
			awaited[i], waiters[earlier] = awaited[i]+1, append(waiters[earlier], i)
		}
		if awaited[i] == 0 {
			enqueue(i)
		}
	}
	group, groupCtx := errgroup.WithContext(ctx)
	ended, counted := make(chan int, len(children)), map[int]bool{}
	for left := len(children); left > 0; {
		for len(ready) > 0 && len(counted) < width {
			i := ready[0]
			ready, counted[i] = ready[1:], true
			group.Go(func() (err error) {
				if err = register(groupCtx, i); err == nil {
					ended <- i
				}
				return err
			})
		}
		select {
		case <-groupCtx.Done():
			return cmp.Or(group.Wait(), ctx.Err())
		case <-time.After(lull):
			clear(counted)
		case i := <-ended:
			delete(counted, i)
			left--
			for _, waiter := range waiters[i] {
				if awaited[waiter]--; awaited[waiter] == 0 {
					enqueue(waiter)
				}
			}
		}
	}
	return group.Wait()
}
