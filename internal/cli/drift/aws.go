package drift

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"tenon/internal/change"
	"tenon/internal/cli/inspect"
	"tenon/internal/doc"
	"tenon/internal/kube/finding"
	"tenon/internal/memo"
	"tenon/internal/provider/awsnative"
	"tenon/internal/provider/wire"
)

// checkAWS is the checker of aws-native. Each resource is read with its own provider's region and credentials.
func checkAWS(ctx context.Context, resources []inspect.Stored, stack Stack, secrets wire.Redactor) Report {
	const readsAtOnce = 8 // Cloud Control throttles at about 25 reads a second
	scan := &awsScan{stack: stack, secrets: secrets}
	parts := make([]Report, len(resources))
	var group errgroup.Group
	group.SetLimit(readsAtOnce)
	for i, r := range resources {
		group.Go(func() error {
			parts[i] = scan.check(ctx, r)
			return nil
		})
	}
	_ = group.Wait() // what fails is in the report
	var report Report
	for _, part := range parts {
		report.add(part)
	}
	return report
}

type awsScan struct {
	stack     Stack
	secrets   wire.Redactor
	providers memo.Memo[string, *awsnative.Provider]
}

// provider takes a provider's URN and ID, as a resource refers to them.
func (s *awsScan) provider(ctx context.Context, reference string) (*awsnative.Provider, error) {
	return s.providers.Get(reference, func() (*awsnative.Provider, error) {
		i := slices.IndexFunc(s.stack.Resources, func(r inspect.Stored) bool { return string(r.URN)+"::"+r.ID == reference })
		if i < 0 {
			return nil, errors.New("the state does not have its provider")
		}
		stored := s.stack.Resources[i]
		provider, err := awsnative.Open(ctx, stored.Inputs, s.stack.Dir)
		if err != nil {
			return nil, fmt.Errorf("provider %s: %w", stored.URN.Name(), err)
		}
		return provider, nil
	})
}

// check reports on one resource.
func (s *awsScan) check(ctx context.Context, r inspect.Stored) Report {
	urn := string(r.URN)
	if r.Creating {
		return Report{Unchecked: []Unchecked{{URN: urn, Reason: "whose create was interrupted"}}}
	}
	var drift awsnative.Drift
	provider, err := s.provider(ctx, r.Provider)
	if err == nil && (doc.HasUnknown(r.Inputs) || doc.HasUnknown(r.Outputs)) {
		err = inspect.ErrEncrypted
	}
	if err == nil {
		drift, err = provider.Drift(ctx, awsnative.Stored{
			URN: urn, ID: r.ID, IgnoreChanges: r.IgnoreChanges,
			Inputs: wire.Document{Object: r.Inputs, Secrets: r.InputSecrets}, Outputs: wire.Document{Object: r.Outputs, Secrets: r.OutputSecrets},
		})
	}
	name := s.secrets.Redact(cmp.Or(drift.Title, string(r.URN.Type())+" "+r.URN.Name()))
	switch {
	case errors.Is(err, awsnative.ErrUnreadable):
		return Report{Unchecked: []Unchecked{{URN: urn, Reason: "backed by a Lambda function"}}}
	case err != nil:
		return Report{Unread: []Unread{{Object: name, URN: urn, Reason: s.secrets.Redact(err.Error())}}}
	}
	o := Object{Object: name, URN: urn, Fields: s.fields(drift)}
	if drift.IsMissing {
		o.Event = &Event{Missing, "the resource is missing from this account's region " + s.secrets.Redact(provider.Region()), finding.Restored}
	}
	report := Report{Checked: 1}
	if o.HasDrifted() {
		report.Drifted = 1
	}
	if o.Event != nil || len(o.Fields) > 0 {
		report.Objects = []Object{o}
	}
	return report
}

// fields words a resource's drift. Cloud Control does not say who has changed a value.
func (s *awsScan) fields(drift awsnative.Drift) []Field {
	fields := []Field{}
	add := func(changes []change.Field, fate finding.Fate, note string) {
		for _, c := range changes {
			isSecret := c.Old == change.Secret || c.New == change.Secret || s.secrets.Finds([]any{c.Old, c.New, c.Path})
			fields = append(fields, fieldOf(finding.Field{Shown: s.secrets.Redact(c.Path), Ours: c.New, Theirs: c.Old, Fate: fate, Secret: isSecret, Note: note}))
		}
	}
	add(drift.Restored, finding.Restored, "")
	add(drift.Fixed, finding.Left, "only a replacement can change it")
	add(drift.Undeclared, finding.Left, "`pulumi up` removes it only if a killed run added it")
	for _, path := range drift.Shared {
		const note = "other resources add to this list too"
		fields = append(fields, Field{Path: path, Change: Added, SetBy: []Writer{}, Action: finding.Yielded, Note: note,
			sentence: func(quote func(string) string) string {
				return quote(path) + " has new items that the program does not declare; " + note
			}})
	}
	return fields
}
