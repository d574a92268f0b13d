package cloudcontrol

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol/types"
	"k8s.io/apimachinery/pkg/util/json"

	"tenon/internal/aws/plan"
	"tenon/internal/doc"
	"tenon/internal/lifetime"
)

// grace is how long a create goes on after it is cancelled.
const grace = 6 * time.Second

// A Creation is a resource to be made.
type Creation struct {
	Desired doc.Object
	// Identifier is the one that it will have, if the program decides that.
	Identifier string
	// RandomName is its name, if that was drawn in this run, so that nothing else can have it.
	RandomName string
}

func (c Creation) hasRandomName(id string) bool {
	return c.RandomName != "" && strings.Contains(strings.ToLower(id), strings.ToLower(c.RandomName))
}

// Create returns the new resource's identifier. Beside an error it returns one only with proof that
// this request made the resource, since whatever reaches the state can later be changed or deleted.
func (r Resources) Create(ctx context.Context, c Creation) (string, error) {
	body, err := json.Marshal(c.Desired)
	if err != nil {
		return "", err
	}
	wasFree := c.Identifier != "" && !c.hasRandomName(c.Identifier) && r.isFree(ctx, c.Identifier)
	var id string
	err = r.retry(ctx, turnedAway, func(a attempt) (bool, error) {
		// A request that is cut off may still be carried out, and then nobody would know of it.
		sending, done := lifetime.Linger(ctx, grace)
		defer done()
		out, err := r.api.CreateResource(sending, &cloudcontrol.CreateResourceInput{
			TypeName: &r.Type, DesiredState: aws.String(string(body)), ClientToken: &a.token, RoleArn: optional(r.settings.ServiceRole),
		}, a.limit)
		if err != nil {
			return true, explainSend(err)
		}
		event, err := r.await(ctx, out.ProgressEvent)
		if !isFinal(event) {
			event, err = r.abandon(sending, event, err)
		}
		if id = aws.ToString(event.Identifier); err == nil {
			return false, nil
		}
		switch r.leftBehind(sending, c, wasFree, event) {
		case ours:
			if !isFinal(event) {
				err = Unfinished{err, aws.ToString(event.RequestToken)}
			}
			return false, err
		case undecided:
			err = fmt.Errorf("%w\nNothing proves that this run made a resource%s, so none is stored. To see what the request did, run: "+
				"aws cloudcontrol get-resource-request-status --request-token %s\nIf it did make one, import that or delete it",
				err, identified(id), aws.ToString(event.RequestToken))
		}
		named := id != ""
		id = ""
		return !named || r.isFree(sending, aws.ToString(event.Identifier)), err
	})
	return id, err
}

// Unfinished is the error of a create that was given up while AWS was still at work on it.
type Unfinished struct {
	error
	// Token is the request's.
	Token string
}

// AwaitRequest waits until an earlier run's request has ended, with whatever result.
func (r Resources) AwaitRequest(ctx context.Context, token string) error {
	if err := r.admit(ctx); err != nil {
		return err
	}
	out, err := r.api.GetResourceRequestStatus(ctx, &cloudcontrol.GetResourceRequestStatusInput{RequestToken: &token})
	if err = explain(err); codeOf(err) == "RequestTokenNotFound" { // AWS forgets a request after a week
		return nil
	} else if err != nil {
		return err
	}
	if event, err := r.await(ctx, out.ProgressEvent); !isFinal(event) {
		return err
	}
	return nil
}

func identified(id string) string {
	if id == "" {
		return ""
	}
	return " with the identifier " + id
}

// explainSend adds that a request with no clear answer may have been carried out.
func explainSend(err error) error {
	err = explain(err)
	if code := codeOf(err); code == "" || code == "ServiceInternalError" || code == "NetworkFailure" {
		return fmt.Errorf("%w\nIf AWS received the request, `aws cloudcontrol list-resource-requests` shows what became of it", err)
	}
	return err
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

func (r Resources) leftBehind(ctx context.Context, c Creation, wasFree bool, event *types.ProgressEvent) remnant {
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
	proven := wasFree || c.hasRandomName(id) || issued || settling && c.Identifier == ""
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
