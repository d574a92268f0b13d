package cloudcontrol

import (
	"context"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol/types"
)

func isFinal(event *types.ProgressEvent) bool {
	return slices.Contains([]types.OperationStatus{
		types.OperationStatusSuccess, types.OperationStatusFailed, types.OperationStatusCancelComplete,
	}, event.OperationStatus)
}

// await polls until a request ends. It returns the last event that it saw, with an error too.
func (r Resources) await(ctx context.Context, event *types.ProgressEvent) (*types.ProgressEvent, error) {
	if event == nil {
		return &types.ProgressEvent{}, errors.New("the answer from Cloud Control has no progress event")
	}
	var hooks []types.HookProgressEvent
	for n := 0; !isFinal(event); n++ {
		r.Status(strings.TrimSpace(fmt.Sprintf("%s %s", event.OperationStatus, aws.ToString(event.StatusMessage))))
		pause := backoff(n)
		if event.RetryAfter != nil && time.Until(*event.RetryAfter) > 0 {
			pause = min(time.Until(*event.RetryAfter), time.Minute) // the two clocks may differ
		}
		if err := sleep(ctx, pause); err != nil {
			return event, fmt.Errorf("%w, while AWS was still at work", err)
		}
		out, err := r.api.GetResourceRequestStatus(ctx, &cloudcontrol.GetResourceRequestStatusInput{RequestToken: event.RequestToken})
		if err != nil || out.ProgressEvent == nil {
			// The error is not wrapped, so that its code is not taken for the result of the write.
			return event, fmt.Errorf("the request's progress cannot be read: %v", explain(err)) //nolint:errorlint // see above
		}
		if out.ProgressEvent.Identifier == nil {
			out.ProgressEvent.Identifier = event.Identifier
		}
		event, hooks = out.ProgressEvent, out.HooksProgressEvent
	}

	switch event.OperationStatus {
	case types.OperationStatusSuccess:
		return event, nil
	case types.OperationStatusCancelComplete:
		return event, errors.New("the request was cancelled in AWS")
	}
	failure := &Error{Code: string(event.ErrorCode), Message: aws.ToString(event.StatusMessage), fromHandler: true}
	for _, hook := range hooks {
		if strings.HasSuffix(aws.ToString(hook.HookStatus), "FAILED") {
			failure.Message += fmt.Sprintf("; hook %s: %s", aws.ToString(hook.HookTypeName), aws.ToString(hook.HookStatusMessage))
		}
	}
	return event, failure
}

// backoff is a random pause that doubles from 50 ms to 10 s.
func backoff(n int) time.Duration {
	limit := min(50*time.Millisecond<<min(n, 10), 10*time.Second)
	return limit/2 + mathrand.N(limit/2)
}

func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-time.After(pause):
		return nil
	case <-ctx.Done():
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return errors.New("the custom timeout ran out")
	}
	return errors.New("cancelled")
}
