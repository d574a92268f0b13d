package health

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"tenon/internal/cli/inspect"
	"tenon/internal/doc"
	helmrelease "tenon/internal/helm/release"
	"tenon/internal/kube/await"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/ready"
	"tenon/internal/parallel"
)

// OfStack judges the live objects of a stack's resources and Releases. rows come before those of its providers' settings.
func OfStack(ctx context.Context, stored []inspect.Stored, access inspect.Access, rows kinds.HealthRows) (Report, error) {
	stack, err := inspect.Open(stored, access)
	if err != nil {
		return Report{}, err
	}
	defer stack.Close()
	for _, p := range stack.Providers {
		merged := kinds.HealthRows{}
		maps.Copy(merged, p.Run.Settings.HealthRows)
		maps.Copy(merged, rows)
		p.Run.Settings.HealthRows = merged
	}
	readings, err := stack.Scan(ctx, nil)
	if err != nil {
		return Report{}, err
	}
	entries := make([][]Entry, len(readings))
	err = cmp.Or(parallel.Each(readings, func(i int, r inspect.Reading) error {
		entries[i] = entriesOf(ctx, r)
		for j, e := range entries[i] {
			entries[i][j].URN, entries[i][j].Reason = string(r.URN), r.Redactor.Redact(e.Reason)
		}
		return nil
	})...)
	report := reportOf(slices.Concat(entries...))
	if len(report.Objects) == 0 && err == nil {
		err = errors.New("the stack has no Kubernetes objects")
	}
	return report, cmp.Or(err, ctx.Err())
}

func entriesOf(ctx context.Context, r inspect.Reading) []Entry {
	own := func(state State, reason string) []Entry {
		return []Entry{{Object: r.Name(), State: state, Reason: reason}}
	}
	switch {
	case r.Err != nil:
		return own(Unknown, r.Err.Error())
	case r.Input.Live == nil && ready.HasFinished(r.Before) && doc.At(r.Before, "spec", "ttlSecondsAfterFinished") != nil: // its outcome stands
		return []Entry{entryOf(r.Name(), ready.Judge(r.Before, ready.Surroundings{}))}
	case !r.IsRelease() && r.Input.Live == nil, r.Survey.Missing, r.Survey.Namesake:
		return own(Missing, missingReason)
	case !r.IsRelease():
		waiter := await.Waiter{Cluster: r.Provider.Run.Cluster, Around: ready.Surroundings{Rows: r.Provider.Run.Settings.HealthRows}}
		return []Entry{entryOf(r.Name(), waiter.Examine(ctx, r.OldInputs.Object, r.Input.Live))}
	case r.Survey.Adopted:
		return nil
	}
	var entries []Entry
	findings := r.Survey.Objects
	if status := r.Survey.Status; status != helmrelease.Deployed {
		state := NotReady
		if status == "failed" {
			state = Failed
		}
		entries = own(state, fmt.Sprintf("its revision %d is %s: %s", r.Survey.Revision, status, r.Survey.Description))
		var err error
		if findings, err = r.Survey.Attempted(); err != nil {
			entries[0].Reason += "\nits objects could not be read: " + err.Error()
		}
	}
	for _, f := range findings {
		switch {
		case f.Live == nil && f.Err != nil:
			entries = append(entries, Entry{Object: f.Name, State: Unknown, Reason: f.Err.Error()})
		case f.Missing:
			entries = append(entries, Entry{Object: f.Name, State: Missing, Reason: missingReason})
		case f.MovedTo == "":
			entries = append(entries, entryOf(f.Name, f.Health(ctx)))
		}
	}
	return entries
}

const missingReason = "it is not on the cluster: `pulumi up --refresh` makes it again"
