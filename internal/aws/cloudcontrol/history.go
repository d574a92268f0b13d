package cloudcontrol

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol/types"

	"tenon/internal/aws/plan"
)

// A History relates the updates that AWS lists for a resource to those that its state knows.
type History struct {
	// IsListed is set if AWS has given its list.
	IsListed bool
	// Unknown counts the listed updates that the state does not know, and IsBusy is set if one of them was under way.
	Unknown int
	IsBusy  bool

	// series is the same in all runs that begin with the same state. Without one, client tokens are random.
	series string
	// requests holds a digest of each update's request token, and sent counts those of this run.
	requests []string
	sent     int
}

// History takes what Known returned for the resource's state. The owner tells that state from any other of the
// same resource. If the requests cannot be listed, it returns the error beside a history with no unknown update.
func (r Resources) History(ctx context.Context, id, owner, known string) (*History, error) {
	h := &History{requests: strings.Fields(known)}
	events, err := r.recent(ctx)
	if err != nil {
		return h, err
	}
	if h.IsListed = true; owner != "" {
		h.series = fmt.Sprintln(r.settings.Region, r.Type, id, owner, known)
	}
	var listed []string
	for _, event := range events {
		if event.Operation != types.OperationUpdate || !r.concerns(event, id) {
			continue
		}
		if listed = append(listed, requestDigest(event)); !slices.Contains(h.requests, requestDigest(event)) {
			h.requests = append(h.requests, requestDigest(event))
			h.Unknown, h.IsBusy = h.Unknown+1, h.IsBusy || !isFinal(&event)
		}
	}
	const alwaysKept = 10 // the list may not have the latest requests yet
	latest := slices.Clone(h.requests[max(0, len(h.requests)-alwaysKept):])
	h.requests = slices.DeleteFunc(h.requests, func(digest string) bool { return !slices.Contains(listed, digest) && !slices.Contains(latest, digest) })
	return h, nil
}

// Known returns, for the state, all the updates so far.
func (h *History) Known() string { return strings.Join(h.requests, " ") }

func requestDigest(event types.ProgressEvent) string {
	return fmt.Sprintf("%.4x", sha256.Sum256([]byte(aws.ToString(event.RequestToken))))
}

// add records a request that this run has sent. It reports false if that is an earlier one.
func (h *History) add(event types.ProgressEvent) bool {
	if slices.Contains(h.requests, requestDigest(event)) {
		return false
	}
	h.requests, h.sent = append(h.requests, requestDigest(event)), h.sent+1
	return true
}

// nextToken returns the client token for a new update.
func (h *History) nextToken(effect []plan.Mark) string { return h.token(h.Unknown+h.sent, effect) }

// lastToken returns the client token of the last unknown update, if a run of this stack sent it with that effect.
func (h *History) lastToken(effect []plan.Mark) string { return h.token(h.Unknown-1, effect) }

func (h *History) token(number int, effect []plan.Mark) string {
	if h.series == "" {
		return rand.Text()
	}
	return fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendln(nil, h.series, number, effect)))
}
