package wire

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestBulkyChildrenGoLastAndSmallestFirstUnlessASiblingTakesLong(t *testing.T) {
	const step = lull / 10
	for name, c := range map[string]struct {
		// urgent is how long the child with no bulk takes. Each of the others takes one step.
		urgent time.Duration
		// began gives, by bulk, when each child is let go.
		began map[int]time.Duration
	}{
		"a quick sibling": {2 * step, map[int]time.Duration{1: 2 * step, 2: 2 * step, 3: 3 * step, 4: 3 * step, 5: 4 * step}},
		"a slow sibling":  {time.Hour, map[int]time.Duration{1: lull, 2: lull, 3: lull, 4: lull, 5: lull}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) { // its clock is simulated
				pace, start, times := pacer{width: 2}, time.Now(), make([]time.Duration, 6)
				for _, bulk := range []int{5, 2, 4, 1, 3} {
					go func() {
						defer pace.admit(t.Context(), bulk)()
						times[bulk] = time.Since(start)
						time.Sleep(step)
					}()
					synctest.Wait()
				}
				end := pace.admit(t.Context(), 0)
				time.Sleep(c.urgent)
				end()
				time.Sleep(time.Hour)
				synctest.Wait()
				began := map[int]time.Duration{}
				for bulk := range c.began {
					began[bulk] = times[bulk]
				}
				if diff := cmp.Diff(c.began, began); diff != "" {
					t.Errorf("when each child began (-want +have):\n%s", diff)
				}
			})
		})
	}
}
