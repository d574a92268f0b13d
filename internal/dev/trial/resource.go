// Package trial takes resources through their life with the aws-native provider,
// making the calls that the Pulumi engine would. The tests use it on the stand-in,
// and tools/awstrial on a real account.
package trial

import (
	"context"
	"errors"
	"fmt"
	"slices"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/structpb"

	"tenon/internal/doc"
	"tenon/internal/provider/awsnative"
	"tenon/internal/provider/wire"
)

// Configure returns a provider with the given settings. Its messages go to the listener, unless that is nil.
func Configure(ctx context.Context, settings doc.Object, listener *Messages) (*awsnative.Provider, error) {
	provider := awsnative.New()
	if listener != nil {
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

// Check returns a program's checked inputs.
func (r *Resource) Check(ctx context.Context, program doc.Object, olds *structpb.Struct) (*structpb.Struct, error) {
	checked, err := r.Provider.Check(ctx, &pulumirpc.CheckRequest{Urn: r.URN, Olds: olds, News: wire.Document{Object: program}.Encode()})
	for _, failure := range checked.GetFailures() {
		err = errors.Join(err, errors.New(failure.GetReason()))
	}
	return checked.GetInputs(), err
}

func (r *Resource) diff(ctx context.Context, program doc.Object) (*structpb.Struct, *pulumirpc.DiffResponse, error) {
	news, err := r.Check(ctx, program, r.Inputs)
	if err != nil || r.ID == "" {
		return news, nil, err
	}
	d, err := r.Provider.Diff(ctx, &pulumirpc.DiffRequest{
		Urn: r.URN, Id: r.ID, Olds: r.Outputs, OldInputs: r.Inputs, News: news, IgnoreChanges: r.IgnoreChanges,
	})
	return news, d, err
}

// Diff returns the detailed diff as sorted lines such as "UPDATE version".
func (r *Resource) Diff(ctx context.Context, program doc.Object) ([]string, error) {
	_, d, err := r.diff(ctx, program)
	var lines []string
	for path, change := range d.GetDetailedDiff() {
		lines = append(lines, change.GetKind().String()+" "+path)
	}
	slices.Sort(lines)
	return lines, err
}

// Preview makes the calls of `pulumi preview`, so that the provider gives its warnings.
func (r *Resource) Preview(ctx context.Context, program doc.Object) error {
	news, d, err := r.diff(ctx, program)
	if err == nil && (r.ID == "" || len(d.GetReplaces()) > 0) {
		_, err = r.Provider.Create(ctx, &pulumirpc.CreateRequest{Urn: r.URN, Properties: news, Preview: true})
		return err
	}
	if err != nil || d.GetChanges() != pulumirpc.DiffResponse_DIFF_SOME && !r.Failed {
		return err
	}
	_, err = r.Provider.Update(ctx, &pulumirpc.UpdateRequest{
		Urn: r.URN, Id: r.ID, Olds: r.Outputs, OldInputs: r.Inputs, News: news, IgnoreChanges: r.IgnoreChanges, Preview: true,
	})
	return err
}

// Up creates, updates or replaces the resource.
func (r *Resource) Up(ctx context.Context, program doc.Object) error {
	news, d, err := r.diff(ctx, program)
	switch {
	case err != nil:
		return err
	case r.ID == "":
		created, err := r.Provider.Create(ctx, &pulumirpc.CreateRequest{Urn: r.URN, Properties: news, Timeout: r.Timeout})
		return r.keep(created.GetId(), news, news, created.GetProperties(), err)
	case len(d.GetReplaces()) > 0:
		return r.replace(ctx, program, d.GetDeleteBeforeReplace())
	case d.GetChanges() == pulumirpc.DiffResponse_DIFF_NONE && !r.Failed:
		r.Inputs = news
		return nil
	}
	updated, err := r.Provider.Update(ctx, &pulumirpc.UpdateRequest{
		Urn: r.URN, Id: r.ID, Olds: r.Outputs, OldInputs: r.Inputs, News: news, IgnoreChanges: r.IgnoreChanges, Timeout: r.Timeout,
	})
	return r.keep(r.ID, news, r.Inputs, updated.GetProperties(), err)
}

func (r *Resource) replace(ctx context.Context, program doc.Object, deleteFirst bool) error {
	old := *r
	if deleteFirst {
		if err := old.Destroy(ctx); err != nil {
			return err
		}
	}
	r.ID, r.Inputs = "", nil
	return errors.Join(r.Up(ctx, program), old.Destroy(ctx))
}

// keep stores the answer to a call, or the partial state in its error.
func (r *Resource) keep(id string, inputs, inputsIfFailed, outputs *structpb.Struct, err error) error {
	for _, detail := range status.Convert(err).Details() {
		if partial, ok := detail.(*pulumirpc.ErrorResourceInitFailed); ok {
			r.ID, r.Inputs, r.Outputs, r.Failed = partial.GetId(), inputsIfFailed, partial.GetProperties(), true
		}
	}
	if err == nil {
		r.ID, r.Inputs, r.Outputs, r.Failed = id, inputs, outputs, false
	}
	return err
}

// Refresh reads the resource again. With an ID and no state, that imports it.
func (r *Resource) Refresh(ctx context.Context) error {
	read, err := r.Provider.Read(ctx, &pulumirpc.ReadRequest{Urn: r.URN, Id: r.ID, Inputs: r.Inputs, Properties: r.Outputs})
	return r.keep(read.GetId(), read.GetInputs(), r.Inputs, read.GetProperties(), err)
}

// Destroy deletes the resource, if it exists.
func (r *Resource) Destroy(ctx context.Context) error {
	if r.ID == "" {
		return nil
	}
	_, err := r.Provider.Delete(ctx, &pulumirpc.DeleteRequest{Urn: r.URN, Id: r.ID, Properties: r.Outputs, OldInputs: r.Inputs, Timeout: r.Timeout})
	return r.keep("", nil, r.Inputs, nil, err)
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
