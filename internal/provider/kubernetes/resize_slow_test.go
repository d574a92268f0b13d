//go:build slow

package kubernetes_test

import "testing"

func TestAResizeCanBeKilledBeforeEachWrite(t *testing.T) {
	for _, sort := range databaseSorts {
		for _, write := range resizeWrites {
			for _, size := range []string{"20Gi", "8Gi"} {
				for _, refreshes := range []bool{false, true} {
					k := killedResize{sort, write, size, refreshes}
					t.Run(k.String(), k.play)
				}
			}
		}
	}
}
