// Package doctor compares a stack with its clusters, and finds what the past
// has left wrong in who owns what.
package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"tenon/internal/cli/inspect"
	"tenon/internal/kube/cluster"
	"tenon/internal/parallel"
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

	UnfinishedRelease Problem = "unfinished-release"
	LeftoverRecord    Problem = "leftover-record"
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
func (report Report) Healthy() bool {
	return !slices.ContainsFunc(report.Findings, func(f Finding) bool { return !f.Fixed })
}

// Options direct an examination.
type Options struct {
	inspect.Access
	Fix bool
}

// Examine looks at each of the stack's clusters.
func Examine(ctx context.Context, stored []inspect.Stored, options Options) (Report, error) {
	report := Report{Findings: []Finding{}, Unchecked: []string{}, Cascades: []Cascade{}}
	opened, err := inspect.Open(stored, options.Access)
	if err != nil {
		return report, err
	}
	defer opened.Close()
	for _, p := range opened.Providers {
		if p.Err != nil {
			return report, p.Err
		}
	}
	if len(opened.Providers) == 0 {
		report.Unchecked = append(report.Unchecked, "the stack has no Kubernetes provider, as after a destroy, so no cluster was searched for orphans: "+
			"give --file an export from before")
	}
	readings, err := opened.Scan(ctx, nil)
	if err != nil {
		return report, err
	}
	for _, r := range readings {
		switch {
		case errors.Is(r.Err, inspect.ErrEncrypted):
			report.Unchecked = append(report.Unchecked, r.Name()+": "+r.Err.Error())
		case r.IsRelease():
			err = cmp.Or(err, report.addRelease(r))
		case r.Err != nil:
			err = cmp.Or(err, failure(r, r.Err))
		}
	}
	for _, s := range sitesOf(opened, readings) {
		if err == nil {
			err = s.examine(ctx, stored, options.Fix, &report)
		}
	}
	if err != nil {
		return report, err
	}
	report.addLeftoverRecords(ctx, readings)
	slices.SortStableFunc(report.Findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Object, b.Object), cmp.Compare(a.Problem, b.Problem))
	})
	slices.SortStableFunc(report.Cascades, func(a, b Cascade) int { return cmp.Compare(a.Object, b.Object) })
	return report, ctx.Err()
}

// failure names the member in an error, and keeps its secrets out.
func failure(r inspect.Reading, err error) error {
	return fmt.Errorf("%s: %s", r.Name(), r.Redactor.Redact(err.Error()))
}

// A site is one cluster, with the stack's objects on it.
type site struct {
	stack   string
	cluster *cluster.Cluster
	objects []inspect.Reading
}

// sitesOf groups the objects by cluster. A provider with no resources counts too: an interrupted run may have left objects on its cluster.
func sitesOf(opened inspect.Stack, readings []inspect.Reading) (sites []*site) {
	byHost := map[string]*site{}
	for _, p := range opened.Providers {
		host := p.Run.Cluster.Config().Host
		if byHost[host] == nil {
			byHost[host] = &site{stack: p.Stack, cluster: p.Run.Cluster}
			sites = append(sites, byHost[host])
		}
		for _, r := range readings {
			if r.Provider == p && !r.IsRelease() && r.Err == nil && (r.Creating || r.Outputs.Object != nil) {
				byHost[host].objects = append(byHost[host].objects, r)
			}
		}
	}
	return sites
}

func (s *site) examine(ctx context.Context, stored []inspect.Stored, fix bool, report *Report) error {
	found := make([][]Finding, len(s.objects))
	for i, err := range parallel.Each(s.objects, func(i int, r inspect.Reading) (err error) {
		found[i], err = examineObject(ctx, r, fix)
		return err
	}) {
		if err != nil {
			return failure(s.objects[i], err)
		}
	}
	orphans, unchecked := s.findOrphans(ctx)
	cascades, unsearched := s.cascades(ctx, stored)
	report.Resources += len(s.objects)
	report.Findings = slices.Concat(report.Findings, slices.Concat(found...), sharedObjects(s.objects), orphans)
	report.Cascades = append(report.Cascades, cascades...)
	report.Unchecked = append(report.Unchecked, slices.Concat(unchecked, unsearched)...)
	return ctx.Err()
}
