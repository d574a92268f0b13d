package resource

import (
	"errors"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"

	"tenon/internal/doc"
	"tenon/internal/kube/object"
	"tenon/internal/kube/state"
	"tenon/internal/provider/wire"
)

// A Request is one of the engine's calls about one resource, decoded.
type Request struct {
	URN   urn.URN
	Token state.Token
	// News are the program's inputs. OldInputs and Outputs are what the engine has stored.
	News, OldInputs, Outputs wire.Document

	Preview bool
	// Timeout is the resource's customTimeouts entry for this operation, or 0.
	Timeout       time.Duration
	IgnoreChanges []string

	// Redactor knows the request's secrets, and Log keeps them out of its messages.
	Redactor wire.Redactor
	Log      *wire.Log
}

// OpenLog sets Redactor and Log, once the documents are in place.
func (r *Request) OpenLog(engine *wire.Engine) {
	r.News.Secrets = append(r.News.Secrets, object.SecretPaths(r.News.Object)...)
	r.Redactor = wire.NewRedactor(r.News, r.OldInputs)
	r.Log = engine.Log(string(r.URN), r.Redactor)
}

// Stack names the resource's project and stack.
func (r *Request) Stack() string {
	return state.StackName(string(r.URN.Project()), string(r.URN.Stack()))
}

// Fail words an error for the user: it names the resource and shows no secret.
func (r *Request) Fail(about Resource, err error) error {
	if err == nil {
		return nil
	}
	text := err.Error()
	if title := about.Title(); title != "" {
		text = title + ": " + text
	}
	return errors.New(doc.PrintableLines(r.Redactor.Redact(r.Log.Advised(text))))
}
