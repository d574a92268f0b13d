package release

import (
	"testing"

	. "tenon/internal/dev/testbed"
)

func TestACreateIsUnfinishedUntilItIsStoredOrAnotherWrites(t *testing.T) {
	for name, end := range map[string]func(b *bench, chart string){
		"it is stored":      func(b *bench, _ string) { Must(b.T, b.release.FinishCreate(b.T.Context(), 2)) },
		"an update writes":  func(b *bench, chart string) { Must(b.T, b.write(chart, "")) },
		"helm upgrades":     func(b *bench, chart string) { b.Helm("upgrade", "app", chart) },
		"helm rolls back":   func(b *bench, _ string) { b.Helm("rollback", "app") },
		"it is another one": func(b *bench, _ string) { b.release.Creator = "another" },
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t)
			isFound := func() []bool {
				unnamed := b.release
				unnamed.Name = ""
				found, err := unnamed.FindUnfinishedCreate()
				Must(t, err)
				return []bool{found != nil, b.last().IsUnfinishedCreate(b.release)}
			}
			chart := b.mapChart("", nil)
			b.release.Creating = true
			Must(t, b.write(chart, ""))
			Must(t, b.write(chart, ""))
			b.release.Creating = false
			Equal(t, "unfinished before", isFound(), []bool{true, true})
			end(b, chart)
			Equal(t, "unfinished afterwards", isFound(), []bool{false, false})
		})
	}
}
