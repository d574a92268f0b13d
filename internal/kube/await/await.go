// Package await waits until an object is ready, or gone. Package ready makes the
// judgement; this one keeps up with the live objects, through watches that are no wider than the wait.
package await

import (
	"cmp"
	"time"

	"tenon/internal/kube/cluster"
	"tenon/internal/kube/ready"
	"tenon/internal/kube/report"
)

// DefaultTimeout limits a wait for which the user has set no limit.
const DefaultTimeout = 10 * time.Minute

// A Waiter waits on behalf of one resource.
type Waiter struct {
	Cluster *cluster.Cluster
	Report  report.Reporter
	// Timeout is the user's limit for the wait, or 0.
	Timeout time.Duration
	// Around holds the instructions for the readiness rules.
	Around ready.Surroundings
}

func (w Waiter) limit() time.Duration { return cmp.Or(w.Timeout, DefaultTimeout) }
