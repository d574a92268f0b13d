package drift

import (
	"context"
	"maps"
	"slices"

	"tenon/internal/cli/inspect"
	"tenon/internal/provider/wire"
)

// A checker compares the resources of one provider besides Kubernetes with what they stand for. It gets those resources,
// and their stack, which has their providers' settings. Each resource must count in the report's Checked, Unread or Unchecked.
// The report must not hold any text that secrets finds.
type checker func(ctx context.Context, resources []inspect.Stored, stack Stack, secrets wire.Redactor) Report

// checkers holds the checker of each package that has one.
var checkers = map[string]checker{"aws-native": checkAWS}

// checkOthers reports on the resources that are on no cluster.
func checkOthers(ctx context.Context, resources []inspect.Stored, stack Stack, secrets wire.Redactor) Report {
	byPackage := map[string][]inspect.Stored{}
	for _, r := range resources {
		name := string(r.URN.Type().Package())
		byPackage[name] = append(byPackage[name], r)
	}
	var report Report
	for _, name := range slices.Sorted(maps.Keys(byPackage)) {
		if check := checkers[name]; check != nil {
			report.add(check(ctx, byPackage[name], stack, secrets))
			continue
		}
		reason := "of the provider " + name
		if name == "kubernetes" {
			reason = "rendered to files"
		}
		for _, r := range byPackage[name] {
			report.Unchecked = append(report.Unchecked, Unchecked{URN: string(r.URN), Reason: reason})
		}
	}
	return report
}
