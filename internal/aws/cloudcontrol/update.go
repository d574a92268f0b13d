package cloudcontrol

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol"

	"tenon/internal/aws/plan"
	"tenon/internal/doc"
	"tenon/internal/lifetime"
)

// ErrGone says that a resource to update does not exist.
var ErrGone = errors.New("it was deleted outside Pulumi: run `pulumi refresh`, and the next `pulumi up` creates it again")

// ErrConfirmed says that a killed run did send an update with the suspected effect. Nothing has been changed.
var ErrConfirmed = errors.New("a killed run has used this client token")

var errTokenUsed = errors.New("an earlier request has used this client token")

// An Update is a change to one resource.
type Update struct {
	ID string
	// History learns of each request that AWS accepts.
	History *History
	// Decide makes the patch for a model that has just been read. If AWS refuses
	// a patch, it is asked again and told the reason. A different patch is then sent too.
	Decide func(live doc.Object, refusals string) []plan.Operation
	// Effect is what the update changes.
	Effect []plan.Mark
	// Suspected, if not nil, is what a killed run may have changed. The patch is then sent with the client token that
	// such a run would have used. AWS either carries it out as usual, or knows the token, which gives ErrConfirmed.
	Suspected []plan.Mark
}

// Update patches a resource. Each attempt reads the model afresh.
func (r Resources) Update(ctx context.Context, u Update) error {
	const mostRefusals = 3
	var refusals []string
	var refused []byte
	var refusal error
	return r.retry(ctx, u.ID, temporary, func(a attempt) (bool, error) {
		for {
			live, err := r.Get(ctx, u.ID)
			if err != nil {
				return false, errors.Join(refusal, err)
			} else if live == nil {
				return false, ErrGone
			}
			operations := u.Decide(live, strings.Join(refusals, "\n"))
			if len(operations) == 0 {
				return false, refusal // AWS accepts an empty patch, and never finishes it
			}
			patch, err := json.Marshal(operations)
			if err != nil {
				return false, err
			}
			// The patch must have changed because of the refusal, and not because a failed handler changed the model.
			if refusal != nil && (bytes.Equal(patch, refused) || reflect.DeepEqual(operations, u.Decide(live, ""))) {
				return false, refusal
			}
			err = r.patch(ctx, &u, patch, a)
			if !slices.Contains([]string{"Validation", "InvalidRequest", "GeneralServiceException"}, codeOf(err)) || len(refusals) == mostRefusals || *a.left <= 0 {
				return true, err
			}
			refusals, refused, refusal = append(refusals, err.Error()), patch, err
		}
	})
}

// patch sends a patch with the client token that fits.
func (r Resources) patch(ctx context.Context, u *Update, patch []byte, a attempt) error {
	isSuspecting := u.Suspected != nil
	if a.token = u.History.nextToken(u.Effect); isSuspecting {
		a.token = u.History.lastToken(u.Suspected)
	}
	u.Suspected = nil // from now on it may be this run that has used the token
	left := *a.left
	err := r.sendPatch(ctx, u, patch, a)
	switch {
	case !errors.Is(err, errTokenUsed):
		return err
	case isSuspecting:
		return ErrConfirmed
	}
	a.token, *a.left = rand.Text(), left
	return r.sendPatch(ctx, u, patch, a)
}

func (r Resources) sendPatch(ctx context.Context, u *Update, patch []byte, a attempt) error {
	// A request that is cut off may still be carried out, and only its answer says what the next run must wait for.
	lingering, done := lifetime.Linger(ctx, grace)
	defer done()
	out, err := r.api.UpdateResource(lingering, &cloudcontrol.UpdateResourceInput{
		TypeName: &r.Type, Identifier: &u.ID, PatchDocument: aws.String(string(patch)), ClientToken: &a.token, RoleArn: optional(r.settings.ServiceRole),
	}, a.limit)
	switch err = explain(err); {
	case isUnclear(err):
		return Unfinished{error: err}
	case codeOf(err) == "ClientTokenConflict":
		return errTokenUsed
	case err != nil:
		return err
	case out.ProgressEvent != nil && !u.History.add(*out.ProgressEvent): // AWS answers a repeated request with the first one's event
		return errTokenUsed
	}
	event, err := r.await(ctx, out.ProgressEvent)
	if !isFinal(event) {
		return Unfinished{err, aws.ToString(event.RequestToken)}
	}
	return err
}
