package drift

import (
	"context"

	"tenon/internal/cli/inspect"
	"tenon/internal/provider/wire"
)

// checkOthers reports on the resources that are on no cluster.
func checkOthers(ctx context.Context, resources []inspect.Stored, stack Stack, secrets wire.Redactor) Report {
	var report Report
	var onAWS []inspect.Stored
	for _, r := range resources {
		switch name := string(r.URN.Type().Package()); name {
		case "aws-native":
			onAWS = append(onAWS, r)
		case "kubernetes":
			report.Unchecked = append(report.Unchecked, Unchecked{URN: string(r.URN), Reason: "rendered to files"})
		default:
			report.Unchecked = append(report.Unchecked, Unchecked{URN: string(r.URN), Reason: "of the provider " + name})
		}
	}
	report.add(checkAWS(ctx, onAWS, stack, secrets))
	return report
}
