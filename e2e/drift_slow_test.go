//go:build slow

package e2e

import "testing"

func TestDriftOfALargeStackFitsOneScreen(t *testing.T) {
	t.Parallel()
	driftAgreesWithUp(t, 200)
}
