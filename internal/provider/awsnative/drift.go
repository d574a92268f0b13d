package awsnative

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"tenon/internal/aws/plan"
	"tenon/internal/aws/schema"
	"tenon/internal/change"
	"tenon/internal/doc"
	"tenon/internal/provider/wire"
)

// This file serves the tenon command, which reads resources as their own provider would.

// Open returns a provider with the settings that a stack's state has for it. dir is the project's folder. It makes no request.
func Open(ctx context.Context, values doc.Object, dir string) (*Provider, error) {
	if doc.HasUnknown(values) { // the environment's credentials could be those of another account
		return nil, errors.New("one of its settings is an encrypted secret: export the stack with --show-secrets")
	}
	p := New()
	return p, p.configure(ctx, values, func(s *settings) {
		const attempts = 8 // a report should not wait for minutes on an endpoint that does not answer
		s.aws.MaxAttempts = cmp.Or(s.aws.MaxAttempts, attempts)
		if file := s.aws.CredentialsFile; file != "" && !filepath.IsAbs(file) {
			s.aws.CredentialsFile = filepath.Join(dir, file)
		}
	})
}

// Region returns the region that the provider serves.
func (p *Provider) Region() string { return p.settings.aws.Region }

// A Stored is a resource as a stack's state has it.
type Stored struct {
	URN, ID         string
	Inputs, Outputs wire.Document
	IgnoreChanges   []string
}

// A Drift says how a resource differs from the program that was last deployed.
type Drift struct {
	// Title is the resource's type and identifier.
	Title     string
	IsMissing bool
	// Restored holds what `pulumi up --refresh` changes, and Fixed what it cannot. A field's Old is the live value.
	Restored, Fixed []change.Field
	// Undeclared holds what has appeared since an update that the state has missed. That is removed if a killed run added it.
	Undeclared []change.Field
	// Shared names the lists that have gained items which other resources may have added.
	Shared []string
}

// ErrUnreadable says that a resource is of a sort that no request can read.
var ErrUnreadable = errors.New("a custom resource cannot be read")

// Drift reads a resource, and writes nothing. The Title is set beside an error too.
func (p *Provider) Drift(ctx context.Context, r Stored) (Drift, error) {
	inputs := r.Inputs.Encode()
	c, err := p.newCall(r.URN, r.ID, inputs, inputs, r.Outputs.Encode())
	switch {
	case err != nil:
		return Drift{}, err
	case c.isEmulator():
		return Drift{}, ErrUnreadable
	}
	drift := Drift{Title: c.title()}
	live, err := c.resources().Get(ctx, c.id)
	if err == nil && live != nil {
		err = c.loadFor(ctx, live)
	}
	if err != nil {
		return drift, errors.New(c.redactor.Redact(err.Error()))
	}
	if drift.IsMissing = live == nil; drift.IsMissing {
		return drift, nil
	}
	in, history := c.resumed(c.planInput(), live), c.history(ctx)
	prior := c.priorModel(in)
	if history.Unknown > 0 {
		c.hide(plan.Changed(in, prior, live))
	}
	visible := func(in plan.Input) (fields []change.Field) {
		for _, d := range plan.Differences(c.ignoring(r.IgnoreChanges, in, live), live) {
			if !d.Unseen {
				fields = append(fields, c.fields(d)...)
			}
		}
		return fields
	}
	drift.Restored = visible(plan.AfterRefresh(in, live))
	if c.hasMissed(history) {
		drift.Undeclared = slices.DeleteFunc(visible(plan.Recover(in, prior, live).Proven), func(f change.Field) bool {
			return slices.ContainsFunc(drift.Restored, func(other change.Field) bool { return other.Path == f.Path })
		})
	}
	for _, d := range plan.FixedDrift(c.ignoring(r.IgnoreChanges, in, live), live) {
		drift.Fixed = append(drift.Fixed, c.fields(d)...)
	}
	for _, path := range plan.OthersAdded(in, live) {
		drift.Shared = append(drift.Shared, c.kind.inputPath(path).String())
	}
	return drift, nil
}

// HoldsData reports whether deleting a resource loses data, given its Pulumi type and its inputs.
func HoldsData(token string, inputs doc.Object) bool {
	name := schema.TypeName(token)
	if token == extensionToken {
		name = doc.String(inputs, "type")
	}
	t, _ := parseTableType(name) // nothing is known of a type that the table lacks
	return t != nil && (t.Notes.HoldsData || t.Facts.LosesData)
}

// IsBookkeeping reports whether an output is secret only because it is a copy of all the inputs, or of the whole resource.
func IsBookkeeping(output doc.Path) bool {
	return len(output) == 1 && slices.Contains([]string{inputsKey, priorKey}, output[0].Key)
}
