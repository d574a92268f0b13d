package cloudcontrol

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol"
	"k8s.io/apimachinery/pkg/util/json"

	"tenon/internal/aws/plan"
	"tenon/internal/doc"
	"tenon/internal/lifetime"
)

// Resources reads and writes the resources of one type.
type Resources struct {
	*Client
	Type string
	// Status is told of a write's progress, and Warn of what the user must know.
	Status, Warn func(string)
}

// Get returns a resource's model, or nil if it does not exist. Only Cloud
// Control's own exception proves that, since a bare 404 may come from a wrong endpoint.
func (r Resources) Get(ctx context.Context, id string) (doc.Object, error) {
	return r.get(ctx, id, r.settings.MaxAttempts)
}

func (r Resources) get(ctx context.Context, id string, attempts int) (doc.Object, error) {
	if err := r.admit(ctx); err != nil {
		return nil, err
	}
	out, err := r.api.GetResource(ctx, &cloudcontrol.GetResourceInput{TypeName: &r.Type, Identifier: &id, RoleArn: optional(r.settings.ServiceRole)},
		func(o *cloudcontrol.Options) { o.RetryMaxAttempts = attempts })
	if err = explain(err); codeOf(err) == "ResourceNotFound" {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	model := doc.Object{}
	if out.ResourceDescription == nil || json.Unmarshal([]byte(aws.ToString(out.ResourceDescription.Properties)), &model) != nil {
		return nil, errors.New("the model that Cloud Control returned is not a JSON object")
	}
	return doc.Rewrite(model, doc.Whole), nil // some services write 1 as 1.0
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
	return nil, errUnreadable
}

var errUnreadable = errors.New("the write succeeded, but the resource cannot be read yet")

// ErrGone says that a resource to update does not exist.
var ErrGone = errors.New("it was deleted outside Pulumi: run `pulumi refresh`, and the next `pulumi up` creates it again")

// Update patches a resource. Each attempt reads the model afresh and has decide make the patch for it.
//
// If AWS refuses a patch, decide is asked again and told the reason. A different patch is then sent too.
func (r Resources) Update(ctx context.Context, id string, decide func(live doc.Object, refusals string) []plan.Operation) error {
	const mostRefusals = 3
	var refusals []string
	var refused []byte
	var refusal error
	return r.retry(ctx, id, temporary, func(a attempt) (bool, error) {
		for {
			live, err := r.Get(ctx, id)
			if err != nil {
				return false, errors.Join(refusal, err)
			} else if live == nil {
				return false, ErrGone
			}
			operations := decide(live, strings.Join(refusals, "\n"))
			if len(operations) == 0 {
				return false, refusal // AWS accepts an empty patch, and never finishes it
			}
			patch, err := json.Marshal(operations)
			if err != nil {
				return false, err
			}
			// The patch must have changed because of the refusal, and not because a failed handler changed the model.
			if refusal != nil && (bytes.Equal(patch, refused) || reflect.DeepEqual(operations, decide(live, ""))) {
				return false, refusal
			}
			err = r.patch(ctx, id, patch, a)
			if !slices.Contains([]string{"Validation", "InvalidRequest", "GeneralServiceException"}, codeOf(err)) || len(refusals) == mostRefusals || *a.left <= 0 {
				return true, err
			}
			refusals, refused, refusal, a.token = append(refusals, err.Error()), patch, err, rand.Text()
		}
	})
}

func (r Resources) patch(ctx context.Context, id string, patch []byte, a attempt) error {
	// A request that is cut off may still be carried out, and only its answer says what the next run must wait for.
	lingering, done := lifetime.Linger(ctx, grace)
	defer done()
	out, err := r.api.UpdateResource(lingering, &cloudcontrol.UpdateResourceInput{
		TypeName: &r.Type, Identifier: &id, PatchDocument: aws.String(string(patch)), ClientToken: &a.token, RoleArn: optional(r.settings.ServiceRole),
	}, a.limit)
	if err = explain(err); isUnclear(err) {
		return Unfinished{error: err}
	} else if err != nil {
		return err
	}
	event, err := r.await(ctx, out.ProgressEvent)
	if !isFinal(event) {
		return Unfinished{err, aws.ToString(event.RequestToken)}
	}
	return err
}

// Delete succeeds also if the resource is gone already.
func (r Resources) Delete(ctx context.Context, id string) error {
	err := r.retry(ctx, id, temporary, func(a attempt) (bool, error) {
		out, err := r.api.DeleteResource(ctx, &cloudcontrol.DeleteResourceInput{
			TypeName: &r.Type, Identifier: &id, ClientToken: &a.token, RoleArn: optional(r.settings.ServiceRole),
		}, a.limit)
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

// List returns one page of the identifiers of the type's resources, and the token of the next page, if there is one.
// A type that belongs to a parent needs that in the query.
func (r Resources) List(ctx context.Context, query doc.Object, size int32, token string) (ids []string, next string, err error) {
	if err := r.admit(ctx); err != nil {
		return nil, "", err
	}
	input := &cloudcontrol.ListResourcesInput{TypeName: &r.Type, MaxResults: &size, NextToken: optional(token), RoleArn: optional(r.settings.ServiceRole)}
	if len(query) > 0 {
		model, err := json.Marshal(query)
		if err != nil {
			return nil, "", err
		}
		input.ResourceModel = aws.String(string(model))
	}
	out, err := r.api.ListResources(ctx, input)
	if err != nil {
		return nil, "", explain(err)
	}
	for _, description := range out.ResourceDescriptions {
		ids = append(ids, aws.ToString(description.Identifier))
	}
	return ids, aws.ToString(out.NextToken), nil
}
