//go:build slow

package e2e

import (
	"fmt"
	"testing"

	. "tenon/internal/dev/testbed"
)

// CI has quicker tests of the same recovery, in resume_test.go and in the provider's package.
func TestAReleaseThatAKilledProviderLeftPendingRecovers(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	folder := greetingChart(p, Files{"templates/web.yaml": webTemplate})
	for i, status := range []string{"pending-install", "pending-upgrade"} {
		p.program(release(folder, "values: {image: 'web:unready'}", ""))
		p.interrupt("up", killProvider, waiting)
		Mentions(t, p.Helm("status", "app"), status)
		image := fmt.Sprint("web:", i)
		p.program(release(folder, "values: {image: '"+image+"'}", ""))
		Mentions(t, p.pulumi("up"), "an interrupted run left revision")
		Equal(t, "image", p.Object("apps/v1", "Deployment", "web").At(podSpec+"containers web image"), image)
	}
}
