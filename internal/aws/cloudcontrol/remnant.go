package cloudcontrol

import (
	"context"
	"errors"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol/types"

	"tenon/internal/aws/plan"
	"tenon/internal/doc"
)

// failed decides what reaches the state from a create that failed or was given up.
func (r Resources) failed(ctx context.Context, c Creation, event *types.ProgressEvent, failure error) (result, error) {
	id, token := aws.ToString(event.Identifier), aws.ToString(event.RequestToken)
	var out result
	switch r.leftBehind(ctx, c, event) {
	case ours:
		out.ID, out.mayHaveMade = id, true
		if !isFinal(event) {
			failure = Unfinished{failure, token}
		}
	case undecided:
		failure = fmt.Errorf("%w\nNothing proves that this run made a resource%s, so none is stored. To see what the request did, run: "+
			"aws cloudcontrol get-resource-request-status --request-token %s\nIf it did make one, import that or delete it", failure, identified(id), token)
		fallthrough
	default:
		out.mayHaveMade = id != "" && !r.isFree(ctx, id)
	}
	return out, failure
}

// isFree reports whether AWS says that no resource has an identifier.
func (r Resources) isFree(ctx context.Context, id string) bool {
	// Some handlers fail for a resource that does not exist, and a create should not wait long for that.
	const attempts = 3
	model, err := r.get(ctx, id, min(attempts, r.settings.MaxAttempts))
	return model == nil && err == nil
}

// A remnant is what a create that did not succeed has left.
type remnant int

const (
	nothing remnant = iota
	ours
	undecided
)

func (r Resources) leftBehind(ctx context.Context, c Creation, event *types.ProgressEvent) remnant {
	id := aws.ToString(event.Identifier)
	switch event.ErrorCode {
	case types.HandlerErrorCodeAlreadyExists:
		return nothing
	case types.HandlerErrorCodeAccessDenied, types.HandlerErrorCodeInvalidRequest, types.HandlerErrorCodeInvalidCredentials, types.HandlerErrorCodeServiceLimitExceeded:
		if id == "" {
			return nothing
		}
	}
	if id == "" {
		return undecided
	}
	// A handler that waits for a resource to settle has got past making it. But if
	// we looked for the identifier first and did not find it free, that counts for more.
	settling := !isFinal(event) || event.ErrorCode == types.HandlerErrorCodeNotStabilized
	issued := c.Identifier == "" && plan.IsIssued(id, c.Desired)
	proven := c.wasFree || c.hasRandomName(id) || issued || settling && c.Identifier == ""
	var readErr error
	if isFinal(event) {
		var model doc.Object
		if model, readErr = r.Get(ctx, id); model == nil && readErr == nil {
			return nothing
		}
	}
	// A name that was free proves nothing if the resource cannot be seen to exist now.
	if proven && (readErr == nil || issued || settling) {
		return ours
	}
	return undecided
}

// abandon stops waiting for a create. It first polls for a moment more, to learn the identifier or
// the result. If it learns neither it asks AWS to cancel, since the state could not record the resource.
func (r Resources) abandon(ctx context.Context, event *types.ProgressEvent, cause error) (*types.ProgressEvent, error) {
	brief, cancel := context.WithTimeout(ctx, grace/2)
	defer cancel()
	event.RetryAfter = nil
	event, err := r.await(brief, event)
	switch {
	case isFinal(event):
		return event, err
	case event.Identifier == nil:
		_, _ = r.api.CancelResourceRequest(ctx, &cloudcontrol.CancelResourceRequestInput{RequestToken: event.RequestToken})
		return event, errors.Join(cause, errors.New("AWS had not named the resource yet, and was asked to cancel"))
	}
	return event, cause
}
