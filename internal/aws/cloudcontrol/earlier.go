package cloudcontrol

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol/types"

	"tenon/internal/doc"
)

// The client tokens of a resource's creates are numbered, and each run tries them from the first. AWS answers a
// token that it has seen with the earlier request, or with a conflict if that asked for something else. So
// a run meets each create of the last 36 hours, and one that has no receipt is one that no engine heard of.

// errSpent says that a token's create is settled, so the next token is to be tried.
var errSpent = errors.New("the client token is spent")

// resolve deals with an earlier create that asked for something else. If only the
// automatic name differs, it returns that create's event, and the creation with that name.
func (r Resources) resolve(ctx context.Context, c Creation, a attempt, conflict error) (*types.ProgressEvent, Creation, error) {
	named := namedRequest(conflict)
	candidates := []string{named}
	if named == "" {
		var err error
		if candidates, err = r.recentCreates(ctx, c); err != nil {
			return nil, c, err
		}
	}
	for _, token := range candidates {
		event, err := r.outcome(ctx, token)
		if err != nil {
			return nil, c, err
		}
		model, err := r.madeBy(ctx, event)
		if err != nil {
			return nil, c, err
		}
		if renamed, differs := c.namedAs(model); differs {
			*a.left++ // this is a question, and no new attempt
			if event, err := r.send(ctx, renamed, a); codeOf(err) != "ClientTokenConflict" {
				return event, renamed, err
			}
		}
		if model != nil && named != "" {
			return nil, c, r.discard(ctx, c, event)
		}
	}
	return nil, c, errSpent
}

// recentCreates returns the requests that may have had another automatic name.
func (r Resources) recentCreates(ctx context.Context, c Creation) (tokens []string, err error) {
	if c.NameProperty == "" {
		return nil, nil
	}
	creates, err := r.recent(ctx, types.OperationCreate)
	for _, create := range creates {
		if aws.ToString(create.TypeName) == r.Type {
			tokens = append(tokens, aws.ToString(create.RequestToken))
		}
	}
	return tokens, unlessRefusal(err)
}

// madeBy returns the model of the resource that a create names, or nil.
func (r Resources) madeBy(ctx context.Context, create *types.ProgressEvent) (doc.Object, error) {
	if create.Identifier == nil {
		return nil, nil
	}
	model, err := r.Get(ctx, *create.Identifier)
	return model, unlessRefusal(err) // some handlers fail for a resource that does not exist
}

// namedAs returns the creation with a model's name in place of its automatic one, and whether that is another.
func (c Creation) namedAs(model doc.Object) (Creation, bool) {
	name := doc.String(model, c.NameProperty)
	if name == "" || name == c.Desired[c.NameProperty] {
		return c, false
	}
	c.Desired, c.wasFree = doc.Overlay(c.Desired, doc.Object{c.NameProperty: name}), false
	return c, true
}

// discard deletes what an earlier create made, if no engine heard of it. Nothing tells
// what that program declared, so no update could make the resource what a new one would be.
func (r Resources) discard(ctx context.Context, c Creation, create *types.ProgressEvent) error {
	id := aws.ToString(create.Identifier)
	// Whoever knows its name may have put data into it since.
	mayBeInUse := c.HoldsData && !c.NameIsRandom && time.Since(aws.ToTime(create.EventTime)) > time.Hour
	isProven := create.OperationStatus == types.OperationStatusSuccess
	text := unwantedNote
	if mayBeInUse || !isProven {
		text = newReceipt()
	}
	if unheard, err := r.claim(ctx, create, text); !unheard {
		return orSpent(err)
	}
	switch superseded, err := r.isSuperseded(ctx, create); {
	case superseded:
		return errSpent
	case err != nil && !IsRefusal(err):
		return err
	case err != nil || text != unwantedNote:
		r.Warn(id + " may be left from an interrupted run, whose program was another. It is in no state: import it or delete it")
		return errSpent
	}
	r.Warn("deleting " + id + ", which an interrupted run made from another program and never stored")
	if err := r.Delete(ctx, id); err != nil {
		return fmt.Errorf("deleting %s, which an interrupted run made and never stored: %w\nDelete it yourself, and repeat the command", id, err)
	}
	return errSpent
}

func orSpent(err error) error {
	if err == nil {
		return errSpent
	}
	return err
}

// isSuperseded reports whether a later request has changed a create's resource, or has made another of the same name.
func (r Resources) isSuperseded(ctx context.Context, create *types.ProgressEvent) (bool, error) {
	isLater := func(other types.ProgressEvent) bool {
		counts := other.OperationStatus == types.OperationStatusSuccess || !isFinal(&other) && other.Operation != types.OperationDelete
		isOther := aws.ToString(other.RequestToken) != aws.ToString(create.RequestToken)
		return counts && isOther && r.concerns(other, aws.ToString(create.Identifier)) && aws.ToTime(other.EventTime).After(aws.ToTime(create.EventTime))
	}
	for _, operation := range []types.Operation{types.OperationCreate, types.OperationUpdate, types.OperationDelete} {
		if events, err := r.recent(ctx, operation); err != nil || slices.ContainsFunc(events, isLater) {
			return err == nil, err
		}
	}
	return false, nil
}
