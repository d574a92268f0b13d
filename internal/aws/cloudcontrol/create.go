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

	"tenon/internal/doc"
	"tenon/internal/lifetime"
)

// grace is how long a create goes on after it is cancelled.
const grace = 6 * time.Second

// A Creation is a resource to be made.
type Creation struct {
	Desired doc.Object
	// Owner is the same in every run that creates this resource, and in no other.
	Owner string
	// Identifier is the one that it will have, if the program decides that.
	Identifier string
	// NameProperty is set if the name there is an automatic one, and NameIsRandom if nothing else can have it.
	NameProperty            string
	NameIsRandom, HoldsData bool
	// Engine ends once nobody is left to store the result. A call that is only cancelled still has its answer stored.
	Engine context.Context
	// Seen is shown the model before the receipt is written, since no request may come after that.
	Seen func(doc.Object) error

	// wasFree is set if nothing had the identifier just before, and resumable if the client tokens are numbered.
	wasFree, resumable bool
}

func (c Creation) hasRandomName(id string) bool {
	return c.NameIsRandom && strings.Contains(strings.ToLower(id), strings.ToLower(doc.String(c.Desired, c.NameProperty)))
}

// Made is a resource for the state. Its model is nil if it could not be read.
type Made struct {
	ID    string
	Model doc.Object
}

// Create makes a resource, or takes up the one that an interrupted run made. Beside an error it returns an ID only with
// proof that the request made the resource, since whatever reaches the state can later be changed or deleted.
func (r Resources) Create(ctx context.Context, c Creation) (made Made, err error) {
	if c.resumable, err = r.keepsNotes(ctx); err != nil {
		return Made{}, err
	}
	c.wasFree = c.Identifier != "" && !c.hasRandomName(c.Identifier) && r.isFree(ctx, c.Identifier)
	number, mayRepeat := 0, true
	err = r.retry(ctx, c.Identifier, turnedAway, func(a attempt) (bool, error) {
		for left := *a.left; ; number, *a.left = number+1, left {
			if c.resumable {
				a.token = digest("create", r.settings.Region, c.Owner, number)
			}
			result, err := r.createOnce(ctx, c, a)
			switch made = result.Made; {
			case errors.Is(err, errSpent):
				continue
			case result.isOldFailure && mayRepeat: // its cause may have been mended since
				mayRepeat = false
				continue
			case result.accepted:
				number++
			}
			return !result.mayHaveMade, err
		}
	})
	return made, err
}

// A result is what became of one client token.
type result struct {
	Made
	accepted, mayHaveMade bool
	// isOldFailure is set if the request left nothing, and had failed already when AWS first answered.
	isOldFailure bool
}

func (r Resources) send(ctx context.Context, c Creation, a attempt) (*types.ProgressEvent, error) {
	body, err := json.Marshal(c.Desired)
	if err != nil {
		return nil, err
	}
	out, err := r.api.CreateResource(ctx, &cloudcontrol.CreateResourceInput{
		TypeName: &r.Type, DesiredState: aws.String(string(body)), ClientToken: &a.token, RoleArn: optional(r.settings.ServiceRole),
	}, a.limit)
	if err != nil {
		return nil, explainSend(err)
	}
	return out.ProgressEvent, nil
}

func (r Resources) createOnce(ctx context.Context, c Creation, a attempt) (result, error) {
	// A request that is cut off may still be carried out, so the work goes on for a moment after a cancellation.
	lingering, done := lifetime.Linger(ctx, grace)
	defer done()
	if c.resumable { // the next run does better, and a receipt would hide the resource from it
		defer context.AfterFunc(c.Engine, done)()
	}
	began := time.Now()
	event, err := r.send(lingering, c, a)
	if codeOf(err) == "ClientTokenConflict" && c.resumable {
		event, c, err = r.resolve(ctx, c, a, err)
	}
	if err != nil {
		return result{}, err
	}
	// Only the receipt decides whose the resource is. This spares a new create the care that an old one needs.
	mayBeEarlier := c.resumable && event != nil && isFinal(event) && aws.ToTime(event.EventTime).Before(began)
	event, err = r.await(ctx, event)
	if !isFinal(event) {
		event, err = r.abandon(lingering, event, err)
	}
	if err != nil {
		return r.failed(lingering, c, event, mayBeEarlier, err)
	}
	return r.succeeded(lingering, c, event, mayBeEarlier)
}

// succeeded reads what a create made. The create may be an earlier run's, whose resource is gone or is somebody else's by now.
func (r Resources) succeeded(ctx context.Context, c Creation, event *types.ProgressEvent, mayBeEarlier bool) (result, error) {
	made := Made{ID: aws.ToString(event.Identifier)}
	if made.ID == "" {
		return result{}, errors.New("the create succeeded, but Cloud Control gave no identifier")
	}
	read := r.GetWritten
	if mayBeEarlier {
		read = r.Get
	}
	var readErr error
	if made.Model, readErr = read(ctx, made.ID); made.Model != nil {
		readErr = c.Seen(made.Model)
	}
	if made.Model != nil && mayBeEarlier {
		if superseded, err := r.isSuperseded(ctx, event); superseded || unlessRefusal(err) != nil {
			return result{}, orSpent(err)
		}
	}
	switch err := r.acknowledge(ctx, c, event); {
	case errors.Is(err, errSpent) && made.Model != nil:
		r.Warn("an earlier run made " + made.ID + " from the same program. Unless it is being replaced or was retained, it is in no state: delete it")
		return result{}, r.discard(ctx, c, event)
	case err != nil:
		return result{}, err
	case made.Model == nil && readErr == nil: // either it was deleted since, or the read came too early
		if made.Model, readErr = r.GetWritten(ctx, made.ID); errors.Is(readErr, errUnreadable) {
			return result{isOldFailure: true, accepted: true}, readErr
		}
	}
	return result{Made: made, mayHaveMade: true}, readErr
}

// acknowledge writes a create's receipt. A resource must not reach the state without one, or a replacement would take it up.
func (r Resources) acknowledge(ctx context.Context, c Creation, event *types.ProgressEvent) error {
	if !c.resumable {
		return nil
	}
	switch isFirst, err := r.claim(ctx, event, newReceipt()); {
	case err != nil:
		// The error is not wrapped, so that its code is not taken for the result of the create.
		which := identified(aws.ToString(event.Identifier))
		return fmt.Errorf("the create of a resource%s could not be recorded: %s\nRepeat the command, which takes it up", which, err.Error())
	case !isFirst:
		return errSpent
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
	if isUnclear(err) {
		return fmt.Errorf("%w\nIf AWS received the request, `aws cloudcontrol list-resource-requests` shows what became of it", err)
	}
	return err
}
