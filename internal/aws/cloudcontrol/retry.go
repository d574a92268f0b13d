package cloudcontrol

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

// An attempt is one request for a write. The SDK may send it several times, always with the
// same idempotency token, so an answer that gets lost never leads to a second resource.
type attempt struct {
	token string
	// left counts down the times that the write may still be sent, by the SDK and by retry together.
	left *int
}

// limit is the option that makes the SDK's own retries count.
func (a attempt) limit(o *cloudcontrol.Options) {
	client := o.HTTPClient
	o.RetryMaxAttempts = *a.left
	o.HTTPClient = smithyhttp.ClientDoFunc(func(request *http.Request) (*http.Response, error) {
		*a.left--
		return client.Do(request)
	})
}

// The handler's error codes after which a write is tried again.
var (
	// turnedAway are those that say that the service did not take the request.
	turnedAway = []string{"Throttling", "ResourceConflict"}
	// temporary adds those that leave open how far the handler got. They are safe only for a write that can be repeated.
	temporary = slices.Concat(turnedAway, []string{"NetworkFailure", "ServiceInternalError"})
)

// retry runs a write, and repeats it with a new token if its handler fails with
// one of the codes. The write can forbid that by returning false.
func (r Resources) retry(ctx context.Context, id string, codes []string, write func(attempt) (repeatable bool, err error)) error {
	if err := r.admit(ctx); err != nil {
		return err
	}
	left := r.settings.MaxAttempts
	for n := 1; ; n++ {
		repeatable, err := write(attempt{rand.Text(), &left})
		failure, _ := errors.AsType[*Error](err)
		switch {
		case !repeatable || failure == nil:
			return err
		case failure.Code == "ConcurrentOperation" && left > 0:
			if stopped := r.awaitOther(ctx, id, failure); stopped != nil {
				return fmt.Errorf("%w, while retrying after %w", stopped, err)
			}
		case left <= 0 || !slices.Contains(codes, failure.Code) || !failure.fromHandler && failure.Code != "ResourceConflict":
			return err
		}
		r.Status("Retrying after " + failure.Code)
		if stopped := sleep(ctx, backoff(n+1)); stopped != nil {
			return fmt.Errorf("%w, while retrying after %w", stopped, err)
		}
	}
}

// awaitOther waits for the request that a write has met, so that the attempts last however long that takes.
func (r Resources) awaitOther(ctx context.Context, id string, refusal error) error {
	if token := namedRequest(refusal); token != "" {
		return r.AwaitRequest(ctx, token)
	}
	return r.AwaitQuiet(ctx, id)
}
