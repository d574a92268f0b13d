package cloudcontrol

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol/types"

	"tenon/internal/aws/plan"
)

// A run that is killed stores nothing, and Cloud Control remembers nothing but requests. So what the next run must know
// goes into a note: a request to delete an SSM parameter that does not exist. That changes nothing, but AWS
// lists the request with the parameter's name for seven days, and refuses its client token to any other for 36 hours.
// The resource's own type would not do, since some handlers delete an account's one setting whatever they are told.
const noteType = "AWS::SSM::Parameter"

func digest(parts ...any) string {
	return fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendln(nil, parts...)))
}

// notePath returns how the names of the notes about a resource begin.
func (r Resources) notePath(id string) string { return "/tenon/" + digest(r.Type, id) + "/" }

func (r Resources) note(ctx context.Context, id, text, token string) (*types.ProgressEvent, error) {
	if err := r.admit(ctx); err != nil {
		return nil, err
	}
	out, err := r.api.DeleteResource(ctx, &cloudcontrol.DeleteResourceInput{
		TypeName: aws.String(noteType), Identifier: aws.String(r.notePath(id) + text), ClientToken: &token, RoleArn: optional(r.settings.ServiceRole),
	})
	if err = explain(err); err == nil {
		return out.ProgressEvent, nil
	} else if codeOf(err) == "AccessDenied" {
		r.Warn("the credentials may not use cloudformation:DeleteResource, so Tenon can leave no note from which to recover a killed run")
	}
	return nil, err
}

// keepsNotes tries once a run whether AWS takes a note from these credentials, and then refuses its token to another.
func (r Resources) keepsNotes(ctx context.Context) (bool, error) {
	return r.notesWork.Get(struct{}{}, func() (bool, error) {
		token := rand.Text()
		event, err := r.note(ctx, "", "first", token)
		if err != nil {
			return false, unlessRefusal(err)
		}
		r.Status = func(string) {}
		if event, err = r.await(ctx, event); !isFinal(event) {
			return false, err
		}
		_, err = r.note(ctx, "", "second", token)
		return codeOf(err) == "ClientTokenConflict", unlessRefusal(err)
	})
}

// The texts of the notes. A receipt says that the engine is about to be told what a create did.
const (
	receiptNote = "receipt/"
	// unwantedNote says that no engine will be told. Unlike a receipt it is the same in each run, so any can finish the cleanup.
	unwantedNote = "unwanted"
	updateNote   = "update/"
)

func newReceipt() string { return receiptNote + rand.Text() }

// claim leaves the one note that a create can have. It reports false if the create has another already.
func (r Resources) claim(ctx context.Context, create *types.ProgressEvent, text string) (bool, error) {
	_, err := r.note(ctx, aws.ToString(create.Identifier), text, digest("note", aws.ToString(create.RequestToken)))
	if codeOf(err) == "ClientTokenConflict" {
		return false, nil
	}
	return err == nil, err
}

// ClaimImported gives a receipt to the recent creates of a resource, so that no run takes it for one that is in no state.
func (r Resources) ClaimImported(ctx context.Context, id string) error {
	creates, err := r.recent(ctx, types.OperationCreate)
	for _, create := range creates {
		if r.concerns(create, id) && err == nil {
			_, err = r.claim(ctx, &create, newReceipt())
		}
	}
	return unlessRefusal(err)
}

// Announce notes what an update is about to change. The stamp is that of the state which the update starts from.
func (r Resources) Announce(ctx context.Context, id, stamp string, marks []plan.Mark) error {
	const marksInOneName = 6 // a name has room for about a thousand characters
	for some := range slices.Chunk(marks, marksInOneName) {
		text := updateNote + digest(stamp)
		for _, mark := range some {
			text += "/" + string(mark)
		}
		if _, err := r.note(ctx, id, text, rand.Text()); err != nil {
			return unlessRefusal(err)
		}
	}
	return nil
}

// A Trace is what earlier runs began on a resource, and a state does not know the end of.
type Trace struct {
	// Marks are those of the updates that started from this state.
	Marks []plan.Mark
	// Deleted is set if a delete was accepted, and has not failed.
	Deleted bool
}

// Trace looks for what began after the state with the given stamp was stored. All resources of a run share its requests.
func (r Resources) Trace(ctx context.Context, id, stamp string) (Trace, error) {
	deletes, err := r.recent(ctx, types.OperationDelete)
	path := r.notePath(id)
	var created time.Time // what came earlier was about another resource of the same name
	for _, event := range deletes {
		if at := aws.ToTime(event.EventTime); strings.HasPrefix(aws.ToString(event.Identifier), path+receiptNote) && at.After(created) {
			created = at
		}
	}
	var trace Trace
	update := path + updateNote + digest(stamp) + "/"
	for _, event := range deletes {
		switch marks, isUpdate := strings.CutPrefix(aws.ToString(event.Identifier), update); {
		case aws.ToTime(event.EventTime).Before(created):
		case isUpdate:
			for mark := range strings.SplitSeq(marks, "/") {
				trace.Marks = append(trace.Marks, plan.Mark(mark))
			}
		case r.concerns(event, id) && event.OperationStatus != types.OperationStatusFailed:
			trace.Deleted = true
		}
	}
	return trace, err
}
