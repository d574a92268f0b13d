package cloudcontrol

import (
	"context"
	"regexp"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol/types"
)

// listRequests returns the writes of the last seven days, by anyone in the account and region. They come in no promised order.
func (c *Client) listRequests(ctx context.Context, filter types.ResourceRequestStatusFilter) ([]types.ProgressEvent, error) {
	if err := c.admit(ctx); err != nil {
		return nil, err
	}
	const pageSize, attempts = 100, 4 // a preview needs nothing else from AWS, so it should not wait long for this
	var events []types.ProgressEvent
	input := &cloudcontrol.ListResourceRequestsInput{ResourceRequestStatusFilter: &filter, MaxResults: aws.Int32(pageSize)}
	for pages := cloudcontrol.NewListResourceRequestsPaginator(c.api, input); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx, func(o *cloudcontrol.Options) { o.RetryMaxAttempts = min(attempts, c.settings.MaxAttempts) })
		if codeOf(explain(err)) == "Throttling" { // AWS is there, and recovery depends on its answer
			page, err = pages.NextPage(ctx)
		}
		if err != nil {
			return nil, explain(err)
		}
		events = append(events, page.ResourceRequestStatusSummaries...)
	}
	return events, nil
}

// A listing holds a failure too, so that the request is not repeated for each resource.
type listing struct {
	events []types.ProgressEvent
	err    error
}

// recent returns the requests as they were when this run first asked.
func (c *Client) recent(ctx context.Context) ([]types.ProgressEvent, error) {
	l, _ := c.listing.Get(struct{}{}, func() (listing, error) {
		events, err := c.listRequests(ctx, types.ResourceRequestStatusFilter{})
		return listing{events, err}, nil
	})
	return l.events, l.err
}

func (r Resources) concerns(event types.ProgressEvent, id string) bool {
	return aws.ToString(event.TypeName) == r.Type && aws.ToString(event.Identifier) == id
}

// AwaitRequest waits until an earlier request has ended, with whatever result.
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

// AwaitQuiet waits for the requests that are under way for a resource, if the credentials may list them.
func (r Resources) AwaitQuiet(ctx context.Context, id string) error {
	running, err := r.listRequests(ctx, types.ResourceRequestStatusFilter{OperationStatuses: []types.OperationStatus{
		types.OperationStatusPending, types.OperationStatusInProgress, types.OperationStatusCancelInProgress,
	}})
	for _, event := range running {
		if r.concerns(event, id) && err == nil {
			err = r.AwaitRequest(ctx, aws.ToString(event.RequestToken))
		}
	}
	return unlessRefusal(err)
}

var requestInMessage = regexp.MustCompile(`RequestToken:? ([-A-Za-z0-9+/=]+)`)

// namedRequest returns the token of the request that a refusal says is in the way, or "". AWS does not document that it says so.
func namedRequest(refusal error) string {
	if match := requestInMessage.FindStringSubmatch(refusal.Error()); match != nil {
		return match[1]
	}
	return ""
}
