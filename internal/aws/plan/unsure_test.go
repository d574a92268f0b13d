package plan_test

import (
	"testing"

	"tenon/internal/aws/plan"
	"tenon/internal/aws/schema"
	. "tenon/internal/dev/testbed"
)

func TestAMarkGivesBackItsPath(t *testing.T) {
	for _, path := range []schema.Pointer{{"Size"}, {"Net", "Mode"}, {"detail-type", "a.b/c_1"}} {
		changes := plan.Diff{Changes: []plan.Change{{Path: path}, {Path: path, Unseen: true}}}
		marks := plan.Marks(plan.Input{Type: thing(t)}, changes, func(schema.Pointer) bool { return false })
		Equal(t, "paths", []schema.Pointer{marks[0].Path(), marks[1].Path()}, []schema.Pointer{path, path})
	}
}
