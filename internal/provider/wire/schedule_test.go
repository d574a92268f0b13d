package wire

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
)

const step = lull / 10

func TestChildrenGoByRankOnceThoseBeforeThemHaveEnded(t *testing.T) {
	for name, c := range map[string]struct {
		children []Child
		// takes and began are in steps, for each child.
		takes, began []time.Duration
	}{
		"ranks": {
			[]Child{{Rank: 5}, {Rank: 2}, {Rank: 4}, {Rank: 1}, {Rank: 3}},
			[]time.Duration{2, 3, 2, 2, 2}, []time.Duration{4, 0, 3, 0, 2},
		},
		"a child that becomes ready passes those of a later rank": {
			[]Child{{Rank: 1}, {Rank: 2}, {Rank: 9}, {Rank: 3, Needs: []int{0}}, {Rank: 4, Follows: []int{3}}},
			[]time.Duration{1, 5, 1, 1, 1}, []time.Duration{0, 0, 3, 1, 2},
		},
		"slow children give up their places, and the others still go by rank": {
			[]Child{{Rank: 1}, {Rank: 2}, {Rank: 5}, {Rank: 4}, {Rank: 3}, {Needs: []int{0}}},
			[]time.Duration{1000, 2000, 1, 2, 1, 1}, []time.Duration{0, 0, 11, 10, 10, 1000},
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) { // its clock is simulated
				start, began := time.Now(), make([]time.Duration, len(c.children))
				err := schedule(t.Context(), c.children, 2, func(_ context.Context, i int) error {
					began[i] = time.Since(start) / step
					time.Sleep(c.takes[i] * step)
					return nil
				})
				if diff := cmp.Diff(c.began, began); diff != "" || err != nil {
					t.Errorf("error %v; the step at which each child began (-want +have):\n%s", err, diff)
				}
			})
		})
	}
}

// A component that went on without a child would have the engine delete that one.
func TestAScheduleThatLeavesAChildOutFails(t *testing.T) {
	refused, children := errors.New("refused"), []Child{{}, {Needs: []int{0}}}
	err := schedule(t.Context(), children, 2, func(_ context.Context, i int) error {
		if i > 0 {
			t.Error("a child was registered after the one that it needs had failed")
		}
		return refused
	})
	if !errors.Is(err, refused) {
		t.Errorf("after a failure, the error is %v", err)
	}

	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		err = schedule(ctx, children, 2, func(context.Context, int) error {
			cancel()
			time.Sleep(step)
			return nil
		})
		if !errors.Is(err, context.Canceled) {
			t.Errorf("after a cancellation, the error is %v", err)
		}
	})
}
