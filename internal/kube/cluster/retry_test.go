package cluster

import (
	"testing"
	"time"
)

func TestEachObstacleHasItsOwnClock(t *testing.T) {
	arrival, race, outage := Obstacle{"arrival", 90 * time.Second}, Obstacle{"race", 30 * time.Second}, Obstacle{"outage", time.Minute}
	var budget Budget
	var now time.Time
	// meet fails for a time, with attempts of the given length, and reports whether the budget lasted.
	meet := func(o Obstacle, attempt, total time.Duration) bool {
		for end := now.Add(total); now.Before(end); {
			now = now.Add(attempt)
			pause, again := budget.spend(o, now)
			if !again {
				return false
			}
			now = now.Add(pause)
		}
		return true
	}
	for i, step := range []struct {
		obstacle       Obstacle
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
		{Obstacle{}, 0, time.Millisecond, false},
	} {
		if have := meet(step.obstacle, step.attempt, step.total); have != step.want {
			t.Fatalf("step %d: the budget lasted: %t, want %t", i, have, step.want)
		}
	}
}
