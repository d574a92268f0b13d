package wire

import (
	"slices"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/doc"
)

// A DiffEntry is one line of a detailed diff.
type DiffEntry struct {
	At doc.Path
	// Kind is ADD, DELETE or UPDATE.
	Kind     pulumirpc.PropertyDiff_Kind
	Replaces bool
	// FromInputs has the engine show the old inputs as the old value, not the old outputs.
	FromInputs bool
}

var replacing = map[pulumirpc.PropertyDiff_Kind]pulumirpc.PropertyDiff_Kind{
	pulumirpc.PropertyDiff_ADD:    pulumirpc.PropertyDiff_ADD_REPLACE,
	pulumirpc.PropertyDiff_DELETE: pulumirpc.PropertyDiff_DELETE_REPLACE,
	pulumirpc.PropertyDiff_UPDATE: pulumirpc.PropertyDiff_UPDATE_REPLACE,
}

// DiffResponse builds the answer to Diff. The engine cannot show a path inside
// another, so an inner entry is folded into the outer one.
func DiffResponse(entries []DiffEntry) *pulumirpc.DiffResponse {
	response := &pulumirpc.DiffResponse{Changes: pulumirpc.DiffResponse_DIFF_NONE, HasDetailedDiff: true}
	if len(entries) == 0 {
		return response
	}
	entries = slices.Clone(entries)
	slices.SortStableFunc(entries, func(a, b DiffEntry) int { return len(a.At) - len(b.At) })
	var outer []DiffEntry
	for _, entry := range entries {
		if i := slices.IndexFunc(outer, func(o DiffEntry) bool { return entry.At.HasPrefix(o.At) }); i >= 0 {
			outer[i].Replaces = outer[i].Replaces || entry.Replaces
		} else {
			outer = append(outer, entry)
		}
	}

	response.Changes = pulumirpc.DiffResponse_DIFF_SOME
	response.DetailedDiff = map[string]*pulumirpc.PropertyDiff{}
	for _, entry := range outer {
		if entry.Replaces {
			entry.Kind = replacing[entry.Kind]
			response.Replaces = append(response.Replaces, entry.At.String())
		}
		response.DetailedDiff[entry.At.String()] = &pulumirpc.PropertyDiff{Kind: entry.Kind, InputDiff: entry.FromInputs}
		if top := entry.At[0].Key; !slices.Contains(response.Diffs, top) {
			response.Diffs = append(response.Diffs, top)
		}
	}
	return response
}

// WarnOfPlainCopies is for a diff with no change, after which the engine keeps the outputs as they are, even where an input has
// become secret. An update would encrypt them, but the engine would print the old value, and replaceOnChanges would replace the resource.
func (l *Log) WarnOfPlainCopies(news, outputs Document) {
	for _, at := range news.Secrets {
		if at = at.UpToList(); at.Get(outputs.Object) != nil && !outputs.HasSecret(at) {
			l.Warn(at.String() + " is secret now, but the state has it in clear text. Run `pulumi refresh` to encrypt it. " +
				"Earlier copies of the state keep it, so consider changing the value")
		}
	}
}
