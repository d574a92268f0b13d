package wire

import (
	"context"
	"slices"
	"sync"
	"time"
)

// lull is how long a pacer waits for any child to begin or end before it lets all of them go.
const lull = 300 * time.Millisecond

// A pacer holds back a component's bulky children while their siblings make progress, and then lets them go, the
// smallest first. The engine saves the whole state twice a step, so it then saves the largest ones the fewest times.
// A pacer never waits for a sibling that takes long, since that one may need a child that is held back.
type pacer struct {
	// width is how many children the engine works on at a time.
	width int

	mu sync.Mutex
	// running counts the children that have been let go and have not ended, and urgent those of them that have no bulk.
	running, urgent int
	held            []heldChild
	onLull          *time.Timer
}

type heldChild struct {
	bulk    int
	release chan struct{}
}

// admit returns once a child may be registered, or the context has ended. The caller must call end when the child is done.
func (p *pacer) admit(ctx context.Context, bulk int) (end func()) {
	if bulk == 0 {
		p.update(func() { p.running, p.urgent = p.running+1, p.urgent+1 })
	} else {
		child := heldChild{bulk, make(chan struct{})}
		p.update(func() {
			at, _ := slices.BinarySearchFunc(p.held, bulk, func(other heldChild, bulk int) int { return other.bulk - bulk })
			p.held = slices.Insert(p.held, at, child)
		})
		select {
		case <-child.release:
		case <-ctx.Done():
		}
	}
	return func() {
		p.update(func() {
			if p.running--; bulk == 0 {
				p.urgent--
			}
			if p.urgent == 0 {
				p.release(p.width - p.running)
			}
		})
	}
}

// update makes a change under the lock, and counts it as progress.
func (p *pacer) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if change(); p.onLull != nil {
		p.onLull.Stop()
	}
	if len(p.held) > 0 {
		p.onLull = time.AfterFunc(lull, func() { p.update(func() { p.release(len(p.held)) }) })
	}
}

// release lets the smallest of the held children go.
func (p *pacer) release(count int) {
	for ; count > 0 && len(p.held) > 0; count-- {
		close(p.held[0].release)
		p.held, p.running = p.held[1:], p.running+1
	}
}
