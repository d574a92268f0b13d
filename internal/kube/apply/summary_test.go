package apply_test

import (
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/field"
	"tenon/internal/kube/finding"
	"tenon/internal/kube/plan"
)

func TestASummaryHasNoValueAndNoKeyOfASecret(t *testing.T) {
	routes := doc.Keys("spec", "routes")
	p := plan.Plan{
		Changes: []plan.Change{
			{Op: plan.Add, At: routes.Index(2).Key("headers").Key("hunter2"), Drift: true},
			{Op: plan.Update, At: doc.Keys("spec", "selector"), Replaces: true},
		},
		Conflicts: []finding.Field{{At: doc.Keys("data", "hunter2"), Ours: "hunter2", Owners: []field.Manager{{Name: "flux"}}}},
		Body:      doc.Object{"password": "hunter2"}, Force: true,
	}
	summary := apply.Summary(p, []doc.Path{routes.Index(0).Key("headers"), doc.Keys("data")})
	Mentions(t, summary, "add spec.routes[2].headers (drift); update spec.selector (replaces); conflict with flux", "at data; apply with force")
	Omits(t, summary, "hunter2")
}
