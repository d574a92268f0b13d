package wire

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestAHeadStartLastsWhileEarlyChildrenFinish(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // the clock is a fake one
		for name, c := range map[string]struct {
			// finishAt has the second at which each early child finishes, or 0 for never.
			finishAt []int
			want     time.Duration
		}{
			"none is early": {nil, 0},
			"all finish":    {[]int{3, 1, 4, 2}, 4 * time.Second},
			"one stalls":    {[]int{0, 1, 2}, 4 * time.Second},
		} {
			children, done := []Child{{}}, []chan struct{}{make(chan struct{})}
			for _, second := range c.finishAt {
				finished := make(chan struct{})
				if children, done = append(children, Child{Early: true}), append(done, finished); second > 0 {
					time.AfterFunc(time.Duration(second)*time.Second, func() { close(finished) })
				}
			}
			began := time.Now()
			if <-headStart(t.Context(), children, done); time.Since(began) != c.want {
				t.Errorf("%s: the others wait for %s, want %s", name, time.Since(began), c.want)
			}
		}
	})
}
