package main

import (
	"os"
	"path/filepath"
	"testing"

	. "tenon/internal/dev/testbed"
)

func TestFiguresReplaceTheirBlocksAndNothingElse(t *testing.T) {
	var rs results
	rs.add(manySmall, up.name, tenon, sample{Wall: 2})
	rs.add(manySmall, up.name, official, sample{Wall: 12})
	rs.add(manySmall, destroy.name, tenon, sample{Wall: 2})
	rs.add(manySmall, destroy.name, official, sample{Wall: 4})
	file := filepath.Join(t.TempDir(), "page.md")
	Must(t, os.WriteFile(file, []byte("before\n<!-- bench: goals -->\nstale\n<!-- end -->\nbetween\n<!-- bench: headline -->\n<!-- end -->\nafter\n"), 0o600))
	Must(t, rs.fillIn(file))
	Must(t, rs.fillIn(file))
	text, err := os.ReadFile(file)
	Must(t, err)
	Mentions(t, string(text), "before\n", "\nbetween\n", "\nafter\n", "| 2.0 | 12.0 | 6.00 | 5 |  |", "| 2.0 | 4.0 | **2.00, missed** | 2.5 |  |", "**2.0 s**, 12.0 s")
	Omits(t, string(text), "stale", "| NaN", asChart)
}
