package cloudcontrol

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol/types"
)

// The client tokens of a resource's creates are numbered, and each run tries them from the first. AWS answers a
// token that it has seen with the earlier request, or with a conflict if that asked for something else. So a run
// meets each create of the last 36 hours. It knows them from its own by the list of requests, which it reads first.

// mostTokens bounds the numbered tokens that one create tries. Any further one is random.
const mostTokens = 50

func (r Resources) token(c Creation, number int) string {
	return fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendln(nil, r.settings.Region, c.Owner+c.Replaces, number)))
}

// listed returns the last known event of a request that began before this run's creates, or nil.
func (c Creation) listed(token string) *types.ProgressEvent {
	if i := slices.IndexFunc(c.earlier, func(e types.ProgressEvent) bool { return aws.ToString(e.RequestToken) == token }); i >= 0 {
		return &c.earlier[i]
	}
	return nil
}

// isUnstored reports whether the state is known to lack an earlier create's resource, given its event in the list of
// requests. A first create that has ended tells nothing: the engine makes the same calls for its retry as for --replace.
func (c Creation) isUnstored(earlier *types.ProgressEvent) bool {
	return c.Replaces != "" || !isFinal(earlier)
}

// mayTakeUp reports whether a create that has ended made a resource that is still as it left it, and that
// either is in no state or is the very one that a new one would collide with.
func (r Resources) mayTakeUp(ctx context.Context, c Creation, create *types.ProgressEvent, isUnstored bool) bool {
	id := aws.ToString(create.Identifier)
	if create.OperationStatus != types.OperationStatusSuccess || c.IsStored(id) {
		return false
	}
	mayHaveMoved := c.HoldsData && time.Since(aws.ToTime(create.EventTime)) > time.Hour // stored, filled, and then moved to another stack
	if !isUnstored && (!c.collides || mayHaveMoved) {
		return false
	}
	if model, _ := r.Get(ctx, id); model == nil {
		return false
	}
	events, err := r.listRequests(ctx, types.ResourceRequestStatusFilter{}) // this run may have deleted it since the first list
	return err == nil && !r.isSuperseded(*create, events)
}

// isSuperseded reports whether a later request may have changed or deleted a request's resource, or made another of that name.
func (r Resources) isSuperseded(request types.ProgressEvent, events []types.ProgressEvent) bool {
	return slices.ContainsFunc(events, func(other types.ProgressEvent) bool {
		isFutile := other.Operation != types.OperationUpdate && other.OperationStatus == types.OperationStatusFailed
		isOther := aws.ToString(other.RequestToken) != aws.ToString(request.RequestToken)
		// Times may be whole seconds. A tie does not count, since every caller also reads whether the resource exists.
		isLater := other.EventTime == nil || other.EventTime.After(aws.ToTime(request.EventTime))
		return isOther && isLater && !isFutile && r.concerns(other, aws.ToString(request.Identifier))
	})
}

// suspects returns the earlier creates that may have used a client token, given AWS's refusal of that.
// If the refusal names none, those are all the creates of the type whose resources may be as they left them.
func (r Resources) suspects(c Creation, refusal error) (creates []types.ProgressEvent, isNamed bool) {
	if named := c.listed(namedRequest(refusal)); named != nil {
		return []types.ProgressEvent{*named}, true
	}
	for _, e := range c.earlier {
		isCreate := e.Operation == types.OperationCreate && aws.ToString(e.TypeName) == r.Type
		if isCreate && (!isFinal(&e) || e.OperationStatus == types.OperationStatusSuccess && !r.isSuperseded(e, c.earlier)) {
			creates = append(creates, e)
		}
	}
	return creates, false
}

// leftover names what may remain of an earlier create that is passed over, or returns "".
func (r Resources) leftover(ctx context.Context, create *types.ProgressEvent) string {
	switch id := aws.ToString(create.Identifier); {
	case id == "" && !isFinal(create):
		return "the resource of the request " + aws.ToString(create.RequestToken)
	case id == "" || create.ErrorCode == types.HandlerErrorCodeAlreadyExists || isFinal(create) && r.isFree(ctx, id):
		return ""
	default:
		return id
	}
}

// WasDeleted reports whether the last request for a resource is a delete that has not failed. All resources of a run share one list.
func (r Resources) WasDeleted(ctx context.Context, id string) (bool, error) {
	events, err := r.recent(ctx)
	return slices.ContainsFunc(events, func(e types.ProgressEvent) bool {
		return e.Operation == types.OperationDelete && e.OperationStatus != types.OperationStatusFailed && r.concerns(e, id) && !r.isSuperseded(e, events)
	}), err
}
