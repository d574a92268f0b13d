package cluster

import (
	"testing"
	"time"
)

func TestEachObstacleHasItsOwnClock(t *testing.T) {
	arrival, race, outage := obstacle{"arrival", 90 * time.Second}, obstacle{"race", 30 * time.Second}, obstacle{"outage", time.Minute}
	var spent budget
	var now time.Time
	// meet fails for a time, with attempts of the given length, and reports whether the budget lasted.
	meet := func(o obstacle, attempt, total time.Duration) bool {
		for end := now.Add(total); now.Before(end); {
			now = now.Add(attempt)
			pause, again := spent.spend(o, now)
			if !again {
				return false
			}
			now = now.Add(pause)
		}
		return true
	}
	for i, step := range []struct {
		obstacle       obstacle
		attempt, total time.Duration
		want           bool
	}{
		{race, 0, time.Millisecond, true},
		{arrival, 0, 40 * time.Second, true},
		{race, 0, 20 * time.Second, true},
		{outage, requestLimit, time.Second, true}, // an unanswered request is repeated once
		{outage, requestLimit, time.Second, false},
		{race, 0, 20 * time.Second, false},
		{arrival, 0, 40 * time.Second, true},
		{arrival, 0, 20 * time.Second, false},
		{obstacle{}, 0, time.Millisecond, false},
	} {
		if have := meet(step.obstacle, step.attempt, step.total); have != step.want {
			t.Fatalf("step %d: the budget lasted: %t, want %t", i, have, step.want)
		}
	}
}
