package plan

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	jsonata "github.com/blues/jsonata-go"
	"k8s.io/apimachinery/pkg/util/json"

	"tenon/internal/aws/schema"
	"tenon/internal/doc"
	"tenon/internal/memo"
)

// transforms reports whether the schema's propertyTransform turns the declared value into the live one.
func (p place) transforms(live any) bool {
	source := p.t.Transforms["/properties/"+strings.Join(p.path, "/")]
	if source == "" || p.now == nil || live == nil || doc.HasUnknown(p.now) {
		return false
	}
	for alternative := range strings.SplitSeq(source, "$OR") {
		// Some give a fixed pattern that any value fits, which would hide the program's edits.
		blind := evaluate(alternative, doc.Object{})
		// Schemas name properties from the root, or from the object around the value.
		for _, scope := range slices.Backward(p.scopes) {
			result := evaluate(alternative, scope)
			if result != nil && !reflect.DeepEqual(result, blind) && (p.compareAsWritten(equal, result, live) || fits(result, live)) {
				return true
			}
		}
	}
	return false
}

var expressions memo.Memo[string, *jsonata.Expr]

// evaluating lets one expression run at a time: the library keeps a call's context in its global functions.
var evaluating sync.Mutex

// evaluate returns nil for an expression that fails: then the value has no second spelling.
func evaluate(expression string, scope doc.Object) (result any) {
	evaluating.Lock()
	defer evaluating.Unlock()
	defer func() {
		if recover() != nil { // the library panics on some expressions
			result = nil
		}
	}()
	compiled, err := expressions.Get(expression, func() (*jsonata.Expr, error) {
		return jsonata.Compile(schema.Lookaround.ReplaceAllString(expression, ""))
	})
	if err != nil {
		return nil
	}
	input, err := json.Marshal(scope)
	if err != nil {
		return nil
	}
	output, err := compiled.EvalBytes(input)
	if err != nil || json.Unmarshal(output, &result) != nil {
		return nil
	}
	return result
}

// fits reports whether a result is a regular expression for all of the live value.
func fits(result, live any) bool {
	pattern, err := regexp.Compile("^(?:" + doc.String(result) + ")$")
	// A plain name is an expression too, in which a dot must not match just anything.
	return err == nil && strings.ContainsAny(doc.String(result), `^*+?[(\`) && pattern.MatchString(doc.String(live))
}
