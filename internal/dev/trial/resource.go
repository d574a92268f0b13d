// Package trial takes resources through their life with the aws-native provider,
// under the model of the Pulumi engine. The tests use it on the stand-in,
// and tools/awstrial on a real account.
package trial

import (
	"context"
	"errors"
	"fmt"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"tenon/internal/dev/engine"
	"tenon/internal/doc"
	"tenon/internal/provider/awsnative"
	"tenon/internal/provider/wire"
)

// Listen returns a host that takes a provider's messages until ctx ends.
func Listen(ctx context.Context) (Messages, error) {
	host, err := engine.Listen()
	if err == nil {
		context.AfterFunc(ctx, host.Close)
	}
	return Messages{host}, err
}

// Messages are what a provider shows the user.
type Messages struct{ *engine.Host }

// Take returns the texts since the last call.
func (m Messages) Take() (texts []string) {
	for _, message := range m.Host.Take() {
		texts = append(texts, message.Text)
	}
	return texts
}

// Configure returns a provider with the given settings. Its messages go to the listener, if one is given.
func Configure(ctx context.Context, settings doc.Object, listener Messages) (*awsnative.Provider, error) {
	provider := awsnative.New()
	if listener.Host != nil {
		if err := provider.Engine.Attach(listener.Address); err != nil {
			return nil, err
		}
	}
	_, err := provider.Configure(ctx, &pulumirpc.ConfigureRequest{Args: wire.Document{Object: settings}.Encode(), AcceptSecrets: true})
	return provider, err
}

// A Resource is what the engine keeps about one. A program is its inputs, in the SDKs' names.
type Resource struct {
	Provider        *awsnative.Provider
	URN, ID         string
	Inputs, Outputs *structpb.Struct
	IgnoreChanges   []string
	Timeout         float64
	// Failed is set after a partial failure, which makes the engine update even with no diff.
	Failed bool
}

// Declare returns a resource that does not exist yet.
func Declare(provider *awsnative.Provider, token, name string) *Resource {
	return &Resource{Provider: provider, URN: "urn:pulumi:trial::tenon::" + token + "::" + name}
}

func (r *Resource) goal(program doc.Object) engine.Goal {
	return engine.Goal{URN: r.URN, Inputs: wire.Document{Object: program}.Encode(), Options: r.options()}
}

func (r *Resource) options() engine.Options {
	return engine.Options{IgnoreChanges: r.IgnoreChanges, Timeout: r.Timeout}
}

// deployment returns the engine for a stack that has only this resource.
func (r *Resource) deployment() *engine.Deployment {
	d := &engine.Deployment{Provider: engine.Direct(r.Provider)}
	if r.ID != "" {
		stored := &engine.State{URN: r.URN, ID: r.ID, Inputs: r.Inputs, Outputs: r.Outputs, Options: r.options()}
		if r.Failed {
			stored.InitErrors = []string{"it failed"}
		}
		d.Resources = []*engine.State{stored}
	}
	return d
}

// store takes over what a deployment has left, and returns the reasons of a partial failure.
func (r *Resource) store(d *engine.Deployment) []string {
	stored := d.Current(r.URN)
	if stored == nil || stored.PendingReplacement {
		stored = &engine.State{}
	}
	r.ID, r.Inputs, r.Outputs, r.Failed = stored.ID, stored.Inputs, stored.Outputs, len(stored.InitErrors) > 0
	return stored.InitErrors
}

// Check returns a program's checked inputs.
func (r *Resource) Check(ctx context.Context, program doc.Object, olds *structpb.Struct) (*structpb.Struct, error) {
	return engine.Check(ctx, engine.Direct(r.Provider), r.URN, olds, r.goal(program).Inputs, nil)
}

// Diff returns the detailed diff as sorted lines such as "UPDATE version".
func (r *Resource) Diff(ctx context.Context, program doc.Object) ([]string, error) {
	s := r.deployment().Plan(ctx, r.goal(program))
	return s.Changes(), s.Err
}

// Preview makes the calls of `pulumi preview`, so that the provider gives its warnings.
func (r *Resource) Preview(ctx context.Context, program doc.Object) error {
	d := r.deployment()
	d.Preview = true
	return d.Up(ctx, r.goal(program))
}

// Up creates, updates or replaces the resource.
func (r *Resource) Up(ctx context.Context, program doc.Object) error {
	d := r.deployment()
	defer r.store(d)
	return d.Up(ctx, r.goal(program))
}

// Refresh reads the resource again. With an ID and no state, that imports it.
func (r *Resource) Refresh(ctx context.Context) error {
	d := r.deployment()
	var err error
	if r.Outputs == nil {
		d.Resources = nil
		err = d.Import(ctx, r.URN, r.ID)
	} else {
		err = d.Refresh(ctx)
	}
	if err != nil {
		return err
	}
	if reasons := r.store(d); len(reasons) > 0 {
		return errors.New(strings.Join(reasons, "; "))
	}
	return nil
}

// Destroy deletes the resource, if it exists.
func (r *Resource) Destroy(ctx context.Context) error {
	d := r.deployment()
	defer r.store(d)
	return d.Up(ctx)
}

// Settle applies a program, and checks that it then shows no diff, before a refresh and after.
func (r *Resource) Settle(ctx context.Context, program doc.Object) error {
	if err := r.Up(ctx, program); err != nil {
		return err
	}
	for _, when := range []string{"before", "after"} {
		if lines, err := r.Diff(ctx, program); err != nil || len(lines) > 0 {
			return errors.Join(err, fmt.Errorf("%s a refresh, an unchanged program shows %v", when, lines))
		}
		if when == "before" {
			if err := r.Refresh(ctx); err != nil || r.ID == "" {
				return errors.Join(err, errors.New("the refresh lost the resource"))
			}
		}
	}
	return nil
}
