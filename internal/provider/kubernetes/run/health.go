package run

import (
	"context"
	"fmt"
	"time"

	"tenon/internal/doc"
	"tenon/internal/kube/await"
	"tenon/internal/kube/ready"
	"tenon/internal/provider/wire"
)

// healthLimit keeps the last report within the five seconds that the engine gives a provider to stop.
const healthLimit = 4 * time.Second

// NoteWritten has the run report on an object's health when it ends. mask hides the object's secrets in a message.
func (r *Run) NoteWritten(named, declared doc.Object, mask func(string) string) {
	if r.engineState() == wire.Old {
		r.Engine.Log("", wire.Redactor{}).Info("Pulumi before 3.235 stops a provider without notice, so this update cannot end by naming " +
			"what is not healthy. Run `tenon health` for that")
		return
	}
	r.written.Add(named, declared, mask)
}

// reportHealth names the objects that the run has written, and that are not healthy.
func (r *Run) reportHealth() {
	ctx, cancel := context.WithTimeout(context.Background(), healthLimit)
	defer cancel()
	lines, unread := r.written.Unhealthy(ctx, await.Waiter{Cluster: r.Cluster, Around: ready.Surroundings{Rows: r.Settings.HealthRows}})
	log := r.Engine.Log("", wire.Redactor{})
	if len(lines) > 0 {
		log.Warn(ready.Listing("of the objects that this update wrote, these are not healthy:", lines) +
			"\nSome may only need more time. `tenon health` checks again")
	}
	if unread > 0 {
		log.Warn(fmt.Sprintf("the health of %d of the objects that this update wrote could not be read. `tenon health` checks again", unread))
	}
}
