package cloudcontrol

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol/types"
	"k8s.io/apimachinery/pkg/util/json"

	"tenon/internal/aws/plan"
	"tenon/internal/doc"
	"tenon/internal/lifetime"
)

// Resources reads and writes the resources of one type.
type Resources struct {
	*Client
	Type string
	// Status is told of a write's progress.
	Status func(string)
}

// Get returns a resource's model, or nil if it does not exist. Only Cloud
// Control's own word counts for that: a bare 404 may come from a wrong endpoint.
func (r Resources) Get(ctx context.Context, id string) (doc.Object, error) {
	if err := r.admit(ctx); err != nil {
		return nil, err
	}
	out, err := r.api.GetResource(ctx, &cloudcontrol.GetResourceInput{TypeName: &r.Type, Identifier: &id, RoleArn: optional(r.settings.ServiceRole)})
	if err = explain(err); codeOf(err) == "ResourceNotFound" {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	model := doc.Object{}
	if out.ResourceDescription == nil || json.Unmarshal([]byte(aws.ToString(out.ResourceDescription.Properties)), &model) != nil {
		return nil, errors.New("the model that Cloud Control returned is not a JSON object")
	}
	return model, nil
}

// GetWritten is Get for a resource that was just written, which a first read can miss.
func (r Resources) GetWritten(ctx context.Context, id string) (doc.Object, error) {
	const attempts = 6
	for attempt := range attempts {
		if model, err := r.Get(ctx, id); model != nil || err != nil {
			return model, err
		}
		if err := sleep(ctx, backoff(attempt+2)); err != nil {
			return nil, err
		}
	}
	return nil, errors.New("the write succeeded, but the resource cannot be read yet")
}

// Create returns the new resource's identifier. It does so beside an error too,
// if the resource exists or may come to.
func (r Resources) Create(ctx context.Context, desired doc.Object) (string, error) {
	body, err := json.Marshal(desired)
	if err != nil {
		return "", err
	}
	var id string
	err = r.retry(ctx, func(token string) (bool, error) {
		// A request that is cut off may still be carried out, and then nobody would know of it.
		sending, done := lifetime.Linger(ctx, grace)
		defer done()
		out, err := r.api.CreateResource(sending, &cloudcontrol.CreateResourceInput{
			TypeName: &r.Type, DesiredState: aws.String(string(body)), ClientToken: &token, RoleArn: optional(r.settings.ServiceRole),
		})
		if err != nil {
			return true, explain(err)
		}
		event, err := r.await(ctx, out.ProgressEvent)
		if !isFinal(event) {
			event, err = r.abandon(sending, event, err)
		}
		id = aws.ToString(event.Identifier)
		if id != "" && event.OperationStatus == types.OperationStatusFailed {
			if model, readErr := r.Get(sending, id); codeOf(err) == "AlreadyExists" || model == nil && readErr == nil {
				id = ""
			}
		}
		return id == "", err
	})
	return id, err
}

// abandon stops waiting for a create. It looks on for a moment, to learn the
// identifier, or that the name belongs to another's resource. Failing that it
// asks AWS to cancel, since the state could not record the resource.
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
		return event, fmt.Errorf("%w; AWS had not named the resource yet. To see whether it was made, run: "+
			"aws cloudcontrol get-resource-request-status --request-token %s", cause, aws.ToString(event.RequestToken))
	}
	return event, cause
}

// ErrGone says that a resource to update does not exist.
var ErrGone = errors.New("it was deleted outside Pulumi: run `pulumi refresh`, and the next `pulumi up` creates it again")

// Update patches a resource. Each attempt reads the model afresh and has decide make the patch for it.
func (r Resources) Update(ctx context.Context, id string, decide func(live doc.Object) []plan.Operation) error {
	return r.retry(ctx, func(token string) (bool, error) {
		live, err := r.Get(ctx, id)
		if err != nil {
			return false, err
		} else if live == nil {
			return false, ErrGone
		}
		operations := decide(live)
		if len(operations) == 0 {
			return false, nil // AWS accepts an empty patch, and never finishes it
		}
		patch, err := json.Marshal(operations)
		if err != nil {
			return false, err
		}
		out, err := r.api.UpdateResource(ctx, &cloudcontrol.UpdateResourceInput{
			TypeName: &r.Type, Identifier: &id, PatchDocument: aws.String(string(patch)), ClientToken: &token, RoleArn: optional(r.settings.ServiceRole),
		})
		if err != nil {
			return true, explain(err)
		}
		_, err = r.await(ctx, out.ProgressEvent)
		return true, err
	})
}

// Delete succeeds also if the resource is gone already.
func (r Resources) Delete(ctx context.Context, id string) error {
	err := r.retry(ctx, func(token string) (bool, error) {
		out, err := r.api.DeleteResource(ctx, &cloudcontrol.DeleteResourceInput{
			TypeName: &r.Type, Identifier: &id, ClientToken: &token, RoleArn: optional(r.settings.ServiceRole),
		})
		if err != nil {
			return true, explain(err)
		}
		_, err = r.await(ctx, out.ProgressEvent)
		return true, err
	})
	if code := codeOf(err); code == "NotFound" || code == "ResourceNotFound" {
		return nil
	}
	return err
}

// grace is how long a create goes on after it is cancelled.
const grace = 6 * time.Second
