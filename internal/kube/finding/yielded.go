package finding

import (
	"fmt"
	"slices"
	"strings"

	"tenon/internal/doc"
)

// A Yield is a field that is left to a controller. Object is empty if the resource has only one.
type Yield struct {
	Object string
	Field
}

// Yields returns the yields of a resource's only object.
func Yields(fields []Field) []Yield {
	yields := make([]Yield, len(fields))
	for i, f := range fields {
		yields[i].Field = f
	}
	return yields
}

// LeftToControllers is the one message about all of a resource's yields. It has no values, so that it
// is the same for each call of a run. Pulumi repeats a message's first line in its rows, so that is only a title.
func LeftToControllers(yields []Yield) string {
	const most = 8
	lines := []string{"others write some of its fields:"}
	for _, y := range yields[:min(len(yields), most)] {
		lines = append(lines, "  "+doc.Printable(strings.TrimSpace(y.Object+" "+y.Name()))+" is left to "+Names(y.Owners))
	}
	if len(yields) > most {
		lines = append(lines, fmt.Sprintf("  and %d more, which `tenon drift` lists", len(yields)-most))
	}
	if slices.ContainsFunc(yields, func(y Yield) bool { return y.Name() == "spec.replicas" && y.Ours != nil }) {
		lines = append(lines, "To end this message, drop `replicas` from the program or the chart. The number of pods stays as it is.")
	}
	return strings.Join(lines, "\n")
}
