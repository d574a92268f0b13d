package facts_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"tenon/internal/aws/facts"
	"tenon/internal/aws/schema"
	"tenon/internal/aws/table"
	. "tenon/internal/dev/testbed"
)

// A row with a misspelled type or path would do nothing, and nobody would notice.
func TestEachRowHasASourceAndNamesWhatExists(t *testing.T) {
	for _, row := range facts.Table {
		Equal(t, row.Types+" has a source", row.Source != "", true)
		paths := slices.Concat(slices.Concat(row.Claims...), row.Sequences, slices.Collect(maps.Keys(row.Defaults)))
		for _, list := range row.SharedLists {
			paths = append(paths, list.Path)
			for _, key := range slices.Concat(list.Key, list.FilledKey) {
				paths = append(paths, list.Path+"/*/"+key)
			}
		}
		for name := range strings.FieldsSeq(strings.Trim(row.Types, "*")) {
			text, err := table.Schema("AWS::" + name)
			Must(t, err)
			parsed, err := schema.Parse(text)
			if err != nil || (row.NameLength > 0 || row.NamePattern != "") && parsed.NameRule().Property == "" {
				t.Errorf("%s is not in the table, or has no name: %v", name, err)
				continue
			}
			for _, path := range paths {
				shape := parsed.Shape()
				for step := range strings.SplitSeq(path, "/") {
					if step != "*" && !slices.Contains(shape.Fields(), step) {
						t.Errorf("%s has no %s", name, path)
					}
					shape = shape.Step(step)
				}
			}
		}
	}
}
