// Package doctor compares a stack with its clusters, and finds what the past
// has left wrong in who owns what.
package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"tenon/internal/cli/stack"
	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/provider/wire"
)

// A Problem is a kind of finding. The names are part of the JSON output.
type Problem string

// The problems that the doctor knows.
const (
	StolenFields    Problem = "stolen-fields"
	LeftoverManager Problem = "leftover-manager"
	FoughtOver      Problem = "fought-over"
	SharedObject    Problem = "shared-object"
	Orphan          Problem = "orphan"
	UnservedVersion Problem = "unserved-version"
	MissingObject   Problem = "missing-object"

	MissingRelease    Problem = "missing-release"
	OtherRelease      Problem = "other-release"
	UnfinishedRelease Problem = "unfinished-release"
	OutsideRevision   Problem = "outside-revision"
	DriftedFields     Problem = "drifted-fields"
)

// A Finding is one thing that is wrong. It never holds a field's value.
type Finding struct {
	Problem Problem  `json:"problem"`
	Object  string   `json:"object"`
	URNs    []string `json:"urns,omitempty"`
	Summary string   `json:"summary"`
	Fields  []string `json:"fields,omitempty"`
	Cure    string   `json:"cure"`
	// Fixable is set if the cure only moves ownership, so that --fix may apply it.
	Fixable bool `json:"fixable"`
	Fixed   bool `json:"fixed"`
}

// A Report is the result of an examination.
type Report struct {
	// Resources counts the Kubernetes resources examined.
	Resources int       `json:"resources"`
	Findings  []Finding `json:"findings"`
	// Unchecked says what could not be looked at.
	Unchecked []string `json:"unchecked"`
	// Cascades has no bearing on Healthy.
	Cascades []Cascade `json:"cascades"`
}

// Healthy reports whether nothing that was found remains.
func (r Report) Healthy() bool {
	return !slices.ContainsFunc(r.Findings, func(f Finding) bool { return !f.Fixed })
}

// Options direct an examination.
type Options struct {
	stack.Access
	Fix bool
}

// Examine looks at each of the stack's clusters.
func Examine(ctx context.Context, stored []wire.Stored, options Options) (Report, error) {
	report := Report{Findings: []Finding{}, Unchecked: []string{}, Cascades: []Cascade{}}
	opened, err := stack.Open(stored, options.Access)
	if err != nil {
		return report, err
	}
	defer opened.Close()
	sites, err := sitesOf(opened)
	if err != nil {
		return report, err
	}
	for _, s := range sites {
		if err := s.examine(ctx, stored, options.Fix, &report); err != nil {
			return report, err
		}
	}
	for _, p := range opened.Providers {
		if err := examineReleases(ctx, p, &report); err != nil {
			return report, err
		}
	}
	slices.SortStableFunc(report.Findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Object, b.Object), cmp.Compare(a.Problem, b.Problem))
	})
	slices.SortStableFunc(report.Cascades, func(a, b Cascade) int { return cmp.Compare(a.Object, b.Object) })
	return report, ctx.Err()
}

// A site is one cluster, with the stack's resources on it.
type site struct {
	stack   string
	cluster *cluster.Cluster
	members []member
}

// parallel bounds the requests in flight.
const parallel = 8

func (s *site) examine(ctx context.Context, stored []wire.Stored, fix bool, report *Report) error {
	c := s.cluster
	found, lives := make([][]Finding, len(s.members)), make([]doc.Object, len(s.members))
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(parallel)
	for i, p := range s.members {
		group.Go(func() (err error) {
			if found[i], lives[i], err = p.examine(groupCtx, c, fix); err != nil {
				return fmt.Errorf("%s: %w", p.ref, err)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	strays, unchecked, err := s.scan(ctx, lives)
	err = c.Classify(err)
	report.Resources += len(s.members)
	report.Findings = slices.Concat(report.Findings, slices.Concat(found...), sharedObjects(s.members, lives), strays)
	if err != nil {
		return err
	}
	cascades, unsearched := s.cascades(ctx, c, lives, stored)
	report.Cascades = append(report.Cascades, cascades...)
	report.Unchecked = append(report.Unchecked, slices.Concat(unchecked, unsearched)...)
	return ctx.Err()
}
