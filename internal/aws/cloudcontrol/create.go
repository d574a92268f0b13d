package cloudcontrol

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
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
	// Owner is the same in every run that creates this resource, and in no other. Without one, no earlier create is met.
	Owner string
	// Replaces names the state's entry that it is to replace, if the run knows that. The client tokens are then that
	// entry's own. An earlier create with one of them never reached the state, or the entry would be there no more.
	Replaces string
	// IsStored reports whether the run has seen another entry of the state with an identifier.
	IsStored func(id string) bool
	// NameProperty is set if its value was drawn in this run. An earlier run has then drawn another.
	NameProperty string
	// Identifier is the one that it will have, if the program decides that.
	Identifier string
	// RandomName is its name, if that was drawn in this run, so that nothing else can have it.
	RandomName string
	// HoldsData is set for a type whose delete loses data.
	HoldsData bool
	// IsExclusive is set if two resources with these inputs are not expected to exist together.
	IsExclusive bool
	// Engine ends once nobody is left to store the result. A call that is only cancelled still has its answer stored.
	Engine context.Context

	// wasFree is set if nothing had the identifier just before, and numbered if the client token is not random.
	wasFree, numbered bool
	// collides is set once it is known that the resource of an earlier create with the same inputs would be in the way.
	collides bool
	// earlier holds the requests that began before this run's creates.
	earlier []types.ProgressEvent
}

func (c Creation) hasRandomName(id string) bool {
	return c.RandomName != "" && strings.Contains(strings.ToLower(id), strings.ToLower(c.RandomName))
}

// isCollision reports whether a create has failed because such a resource exists. Not every service has a code for that.
func (c Creation) isCollision(err error) bool {
	isVague := slices.Contains([]string{"InvalidRequest", "GeneralServiceException", "ResourceConflict"}, codeOf(err))
	return codeOf(err) == "AlreadyExists" || isVague && c.IsExclusive
}

// Made is a resource for the state.
type Made struct {
	ID string
	// TakenUp is set if the request that made it was an earlier run's.
	TakenUp bool
	// Name is set if that run had drawn another name for it.
	Name string
}

// Create makes a resource, or takes up the one that an interrupted run made. Beside an error it returns an ID only with
// proof that the request made the resource, since whatever reaches the state can later be changed or deleted.
func (r Resources) Create(ctx context.Context, c Creation) (made Made, err error) {
	if c.Owner != "" {
		if c.earlier, err = r.recent(ctx); err != nil { // an earlier create could not be told from this one
			c.Owner = ""
		}
	}
	c.wasFree = c.Identifier != "" && !c.hasRandomName(c.Identifier) && r.isFree(ctx, c.Identifier)
	c.collides = c.Identifier != "" && !c.wasFree
	var number int
	var twin *types.ProgressEvent
	leftovers := map[string]bool{}
	err = r.retry(ctx, c.Identifier, turnedAway, func(a attempt) (bool, error) {
		random := a.token
		for left := *a.left; ; *a.left = left {
			a.token = random
			if c.numbered = c.Owner != "" && number < mostTokens; c.numbered {
				a.token = r.token(c, number)
			}
			result, err := r.createOnce(ctx, c, a)
			if result.accepted || result.spent {
				number++
			}
			if made = result.Made; !result.spent {
				return !result.mayHaveMade, err
			}
			if result.leftover != "" {
				leftovers[result.leftover], twin = true, cmp.Or(result.twin, twin)
			}
		}
	})
	if c.collides = made.ID == "" && c.isCollision(err); c.collides && twin != nil && r.mayTakeUp(ctx, c, twin, false) {
		made, err = Made{ID: aws.ToString(twin.Identifier), TakenUp: true}, nil
	}
	if delete(leftovers, made.ID); len(leftovers) > 0 {
		r.Warn("an earlier run may have left " + strings.Join(slices.Sorted(maps.Keys(leftovers)), " and ") + " behind. " +
			"Unless this is a replacement, or a state has that resource, import it or delete it")
	}
	if made.TakenUp && made.ID != "" {
		r.Warn("taking up " + made.ID + ", which an earlier run of this stack created from the same inputs")
	}
	return made, err
}

// A result is what became of one client token.
type result struct {
	Made
	accepted, mayHaveMade bool
	// spent is set if the token belongs to an earlier create that is not taken up. leftover names what may remain of that.
	spent    bool
	leftover string
	// twin is that create, if it had the same inputs.
	twin *types.ProgressEvent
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
	if c.numbered { // the next run can take the create up, so AWS is not asked to cancel it
		defer context.AfterFunc(c.Engine, done)()
	}
	event, err := r.send(lingering, c, a)
	switch {
	case codeOf(err) == "ClientTokenConflict" && c.numbered:
		return r.resolveConflict(ctx, c, a, err)
	case err != nil:
		return result{}, err
	}
	var earlier *types.ProgressEvent
	if event != nil {
		earlier = c.listed(aws.ToString(event.RequestToken))
	}
	if earlier != nil && isFinal(earlier) { // AWS does not document that it answers a known token with the latest event
		event = earlier
	}
	if earlier != nil && isFinal(event) && !r.mayTakeUp(ctx, c, event, c.isUnstored(earlier)) {
		return result{spent: true, leftover: r.leftover(ctx, event), twin: event}, nil
	}
	event, err = r.await(ctx, event)
	if !isFinal(event) {
		event, err = r.abandon(lingering, event, err)
	}
	out := result{Made: Made{ID: aws.ToString(event.Identifier)}, mayHaveMade: true}
	if err != nil {
		out, err = r.failed(lingering, c, event, err)
	} else if out.ID == "" {
		err = errors.New("the create succeeded, but Cloud Control gave no identifier")
	}
	out.accepted, out.TakenUp = true, earlier != nil
	return out, err
}

// resolveConflict is for a client token that an earlier create has used with other inputs.
func (r Resources) resolveConflict(ctx context.Context, c Creation, a attempt, refusal error) (result, error) {
	suspects, isNamed := r.suspects(c, refusal)
	left := *a.left
	for _, earlier := range suspects {
		if c.NameProperty != "" && c.isUnstored(&earlier) {
			if out, err := r.repeatWithEarlierName(ctx, c, a, &earlier); !out.spent {
				return out, err
			}
			*a.left = left
		}
	}
	out := result{spent: true}
	if isNamed {
		out.leftover = r.leftover(ctx, &suspects[0])
	} else if len(suspects) > 0 {
		out.leftover = "a resource that AWS does not name"
	}
	return out, nil
}

// repeatWithEarlierName sends the create with the name of an earlier one's resource. AWS answers with that
// request only if it had the same client token, and no other input differs. Otherwise it refuses again.
func (r Resources) repeatWithEarlierName(ctx context.Context, c Creation, a attempt, earlier *types.ProgressEvent) (result, error) {
	event, err := r.await(ctx, earlier)
	if !isFinal(event) {
		return result{mayHaveMade: true}, fmt.Errorf("waiting for the create that an earlier run began: %w", err)
	}
	var model doc.Object
	if err == nil {
		if model, err = r.Get(ctx, aws.ToString(event.Identifier)); err != nil {
			return result{mayHaveMade: true}, err
		}
	}
	drawn, name := doc.String(c.Desired, c.NameProperty), doc.String(model, c.NameProperty)
	if name == drawn || len(name) != len(drawn) { // the earlier one was then not automatic
		return result{spent: true}, nil
	}
	c.Desired = doc.Overlay(c.Desired, doc.Object{c.NameProperty: name})
	c.NameProperty, c.Identifier, c.RandomName, c.wasFree, c.collides = "", "", "", false, false
	out, err := r.createOnce(ctx, c, a)
	out.Name = name
	return out, err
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
