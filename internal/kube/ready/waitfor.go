package ready

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/theory/jsonpath"

	"tenon/internal/doc"
)

// WaitFor is the user's own rule for an object. All its parts must hold.
type WaitFor []func(doc.Object) Verdict

var (
	conditionForm = regexp.MustCompile(`^condition=([^=]+)(?:=([^=]+))?$`)
	jsonpathForm  = regexp.MustCompile(`^jsonpath=\{\s*\$?(.*\S)\s*\}(?:=([^=]+))?$`)
)

// ParseWaitFor reads one expression, or a JSON list of them. It returns nil for "".
func ParseWaitFor(text string) (WaitFor, error) {
	if text == "" {
		return nil, nil
	}
	expressions := []string{text}
	if strings.HasPrefix(strings.TrimSpace(text), "[") {
		if json.Unmarshal([]byte(text), &expressions) != nil || len(expressions) == 0 {
			return nil, fmt.Errorf("%q is not a JSON list of one or more strings", text)
		}
	}
	var parts WaitFor
	for _, expression := range expressions {
		if match := conditionForm.FindStringSubmatch(expression); match != nil {
			parts = append(parts, conditionIs(match[1], match[2]))
			continue
		}
		match := jsonpathForm.FindStringSubmatch(expression)
		if match == nil {
			return nil, fmt.Errorf("%q is not condition=Type, condition=Type=Status, jsonpath={.path} or jsonpath={.path}=value", expression)
		}
		path, err := jsonpath.Parse("$" + match[1])
		if err != nil {
			return nil, fmt.Errorf("%q: %w", expression, err)
		}
		parts = append(parts, pathIs(path, match[1], match[2]))
	}
	return parts, nil
}

// Judge returns the verdict of the first part that does not hold.
func (w WaitFor) Judge(obj doc.Object) Verdict {
	for _, part := range w {
		if v := part(obj); v.State != Ready {
			return v
		}
	}
	return Verdict{}
}

// stale reports whether a status or condition says that it is about an earlier generation.
func stale(obj, report doc.Object) bool {
	number := func(v any) (float64, error) { return strconv.ParseFloat(fmt.Sprint(v), 64) } // some kinds have it as text
	seen, unstated := number(report["observedGeneration"])
	generation, _ := number(doc.At(obj, "metadata", "generation"))
	return unstated == nil && seen < generation
}

func conditionIs(kind, want string) func(doc.Object) Verdict {
	if want == "" {
		want = "True"
	}
	return func(obj doc.Object) Verdict {
		c := condition(obj, kind)
		report := c
		if c["observedGeneration"] == nil {
			report = doc.Map(obj, "status")
		}
		switch have := doc.String(c, "status"); {
		case stale(obj, report):
			return unobserved
		case c == nil:
			return waiting("it has no condition %s yet", kind)
		case !strings.EqualFold(have, want):
			return waiting("%s", strings.TrimSuffix(fmt.Sprintf("condition %s is %s, not %s; %s", kind, have, want, Describe(c)), "; "))
		}
		return Verdict{}
	}
}

func pathIs(path *jsonpath.Path, text, want string) func(doc.Object) Verdict {
	return func(obj doc.Object) Verdict {
		found := path.Select(obj)
		switch {
		case stale(obj, doc.Map(obj, "status")):
			return unobserved
		case len(found) == 0:
			return waiting("it has no %s yet", text)
		case want == "":
			return Verdict{}
		case doc.Map(found[0]) != nil || doc.List(found[0]) != nil:
			return failed("%s is a map or a list, which cannot equal %s", text, want)
		case fmt.Sprint(found[0]) != want:
			return waiting("%s is not %s yet", text, want)
		}
		return Verdict{}
	}
}
