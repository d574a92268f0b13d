package ready

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	"tenon/internal/doc"
	"tenon/internal/kube/kinds"
)

var (
	rowKey = regexp.MustCompile(`^(\*|[A-Za-z][A-Za-z0-9]*)(\.[a-z0-9-]+)+$`)
	// rowFields are the names of the fields of kinds.Health, each with whether it is a list.
	rowFields = map[string]bool{
		"ready": true, "notReady": true, "failed": true, "suspended": true, "exempt": true,
		"entries": false, "entryForEach": false, "message": false, "child": false,
	}
)

// ExampleRows shows the form of a user's rows in a message.
const ExampleRows = `{"Widget.example.com": {"ready": ["condition=Ready"]}}`

// ParseRows reads a user's rows of health. A list of one test may be given as that test.
func ParseRows(given doc.Object) (kinds.HealthRows, error) {
	rows := kinds.HealthRows{}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		fields, isMap := given[key].(doc.Object)
		if !rowKey.MatchString(key) || !isMap {
			return nil, fmt.Errorf("%q must be a kind and its API group, with a map of tests, as in %s", key, ExampleRows)
		}
		row, err := parseRow(maps.Clone(fields))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", key, err)
		}
		rows[key] = row
	}
	return rows, nil
}

func parseRow(fields doc.Object) (row kinds.Health, err error) {
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		isList, isKnown := rowFields[name]
		_, isText := fields[name].(string)
		switch {
		case !isKnown:
			return row, fmt.Errorf("%q is none of %v", name, slices.Sorted(maps.Keys(rowFields)))
		case isList && isText:
			fields[name] = []any{fields[name]}
		case fields[name] == nil || doc.Into(doc.Object{name: fields[name]}, new(kinds.Health)) != nil:
			return row, fmt.Errorf("%s must be text, or a list of texts if it holds tests", name)
		}
	}
	if err := doc.Into(fields, &row); err != nil {
		return row, err
	}
	for _, test := range testsOf(row) {
		if _, err := parseCheck(test); err != nil {
			return row, err
		}
	}
	_, err = parsePath(row.Message)
	return row, err
}

func testsOf(row kinds.Health) []string {
	return slices.Concat(row.Ready, row.NotReady, row.Failed, row.Suspended, row.Exempt)
}
