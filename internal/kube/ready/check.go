package ready

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/theory/jsonpath"

	"tenon/internal/doc"
	"tenon/internal/memo"
)

// This file reads the tests in a row of kinds.Health.

// A subject is an object with all the conditions that count for it.
type subject struct {
	obj        doc.Object
	conditions []doc.Object
}

// A check is a parsed test.
type check struct {
	// conditions has the types of condition that it is about, if any.
	conditions []string
	// apply reports whether the test holds, and describes what it has found.
	apply func(subject) (holds bool, found string)
}

var (
	conditionTest = regexp.MustCompile(`^condition=([^=!\s]+)(?:(!?=)([^=\s]+))?$`)
	// mentionedField finds the plain paths in an expression, whose values explain its result.
	mentionedField = regexp.MustCompile(`@(\.(?:status|spec|metadata)(?:\.\w+|\[-?\d+\]|\['[^']+'\])+)`)

	checks memo.Memo[string, check]
	paths  memo.Memo[string, *jsonpath.Path]
)

func parseCheck(test string) (check, error) {
	return checks.Get(test, func() (check, error) {
		if match := conditionTest.FindStringSubmatch(test); match != nil {
			return conditionCheck(strings.Split(match[1], "|"), match[2] == "!=", cmp.Or(match[3], "True")), nil
		}
		if ratio, isRatio := strings.CutPrefix(test, "full="); isRatio {
			if have, want, isPair := strings.Cut(ratio, "/."); isPair {
				return countCheck(have, "."+want)
			}
			_, err := parsePath(ratio)
			return ratioCheck(ratio), err
		}
		filter, err := jsonpath.Parse("$[?" + test + "]")
		if err != nil {
			return check{}, fmt.Errorf("%q is neither a test of a condition, such as condition=Ready, nor a JSONPath filter, such as @.status.phase == 'Running'", test)
		}
		return filterCheck(filter, test), nil
	})
}

func parsePath(path string) (*jsonpath.Path, error) {
	return paths.Get(path, func() (*jsonpath.Path, error) {
		parsed, err := jsonpath.Parse("$" + path)
		if err != nil {
			return nil, fmt.Errorf("%q is not a path such as .status.message", path)
		}
		return parsed, nil
	})
}

// textAt returns the first value that a path selects, or "" if that is no plain value.
func textAt(obj doc.Object, path string) string {
	parsed, err := parsePath(path)
	if err != nil {
		return ""
	}
	if found := parsed.Select(obj); len(found) > 0 && found[0] != nil && doc.Map(found[0]) == nil && doc.List(found[0]) == nil {
		return strings.TrimSpace(fmt.Sprint(found[0]))
	}
	return ""
}

// conditionCheck tests for conditions with a status or, with differs, for one that has another.
func conditionCheck(types []string, differs bool, status string) check {
	return check{conditions: types, apply: func(s subject) (bool, string) {
		found := s.conditionsOf(types)
		other := slices.IndexFunc(found, func(c doc.Object) bool { return !strings.EqualFold(fmt.Sprint(c["status"]), status) })
		switch {
		case len(found) == 0:
			return false, "it has no condition " + types[0] + " yet"
		case other >= 0:
			return differs, describeCondition(found[other])
		}
		return !differs, describeCondition(found[0])
	}}
}

func (s subject) conditionsOf(types []string) []doc.Object {
	return slices.DeleteFunc(slices.Clone(s.conditions), func(c doc.Object) bool {
		return !slices.ContainsFunc(types, func(kind string) bool { return strings.EqualFold(doc.String(c, "type"), kind) })
	})
}

func describeCondition(c doc.Object) string {
	text := fmt.Sprintf("%s is %v", doc.String(c, "type"), c["status"])
	if why := Describe(c); why != "" {
		return text + " (" + why + ")"
	}
	return text
}

func ratioCheck(path string) check {
	return check{apply: func(s subject) (bool, string) {
		var have, want int
		_, err := fmt.Sscanf(textAt(s.obj, path), "%d/%d", &have, &want)
		return err == nil && have >= want, describeField(s.obj, path)
	}}
}

// countCheck tests that the numbers at one path add up to at least those at another.
func countCheck(have, want string) (check, error) {
	havePath, haveErr := parsePath(have)
	wantPath, wantErr := parsePath(want)
	return check{apply: func(s subject) (bool, string) {
		count, wanted := sum(havePath.Select(s.obj)), sum(wantPath.Select(s.obj))
		return count >= wanted, fmt.Sprintf("%s is %d of %d", strings.TrimPrefix(have, "."), count, wanted)
	}}, cmp.Or(haveErr, wantErr)
}

func sum(numbers []any) (total int64) {
	for _, n := range numbers {
		total += doc.Int(n)
	}
	return total
}

func filterCheck(filter *jsonpath.Path, test string) check {
	var mentioned []string
	for _, match := range mentionedField.FindAllStringSubmatch(test, -1) {
		if !slices.Contains(mentioned, match[1]) {
			mentioned = append(mentioned, match[1])
		}
	}
	return check{apply: func(s subject) (bool, string) {
		holds := len(filter.Select([]any{s.obj})) > 0
		var values []string
		for _, path := range mentioned {
			if textAt(s.obj, path) != "" || len(mentioned) == 1 && !holds {
				values = append(values, describeField(s.obj, path))
			}
		}
		return holds, cmp.Or(strings.Join(values, ", "), fmt.Sprintf("%s is %t", test, holds))
	}}
}

func describeField(obj doc.Object, path string) string {
	return strings.TrimPrefix(path, ".") + " is " + cmp.Or(textAt(obj, path), "not set")
}
