package cloudcontrol

import (
	"context"
	"errors"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol"
	"k8s.io/apimachinery/pkg/util/json"

	"tenon/internal/doc"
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
