package helper

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"

	"tenon/internal/doc"
	"tenon/internal/helm/generated"
	"tenon/internal/provider/kubernetes/resource"
	"tenon/internal/provider/kubernetes/run"
	"tenon/internal/provider/wire"
)

// The roles of the children that keep generated values. There are two so that the user can renew either sort alone.
const (
	Values       = "generated/values"
	Certificates = "generated/certificates"
)

// A Keeping registers one child that keeps generated values.
type Keeping struct {
	Run       *run.Run
	Component *wire.Component
	Preview   bool
	// Update returns the values to keep, and those of them that are new. With renew, it must take none from the live objects.
	Update func(old generated.Set, renew bool) (kept, fresh generated.Set, err error)
}

// Kept is what a child keeps, once it is registered.
type Kept struct {
	wire.Registered
	// Fresh holds those of the values that this run has generated.
	Values, Fresh generated.Set
}

// Register registers the child with a role. The engine shows stored inputs to nothing but Check, so that calls back to Update.
func (k Keeping) Register(ctx context.Context, role string) (kept Kept, err error) {
	chart := urn.URN(k.Component.URN)
	var result any
	key := string(chart) + ":" + role
	k.Run.Keepers.Put(key, func(old string, renew bool) (any, error) {
		if result != nil { // the engine checks a replacement a second time, without its old inputs
			return result, nil
		}
		known, err := unpackValues(old)
		if err == nil {
			kept.Values, kept.Fresh, err = k.Update(known, renew)
		}
		if result = pack(kept.Values.Values()); k.Preview && len(kept.Fresh) > 0 {
			result = doc.Unknown{} // the update generates others, and a saved plan must accept them
		} else if old != "" && result == pack(known.Values()) {
			result = old // another build of Go may compress differently
		}
		return result, err
	})
	defer k.Run.Keepers.Delete(key)
	child := wire.Child{Type: GeneratedType, Name: chart.Name() + ":" + role, Inputs: wire.Document{Object: shell(GeneratedType)}, Helper: true}
	registered, err := k.Component.Register(ctx, child, k.Run.Settings.Version)
	if kept.Registered = registered; err == nil && result == nil { // --target left it out
		kept.Values, err = unpackValues(doc.String(registered.Outputs, valuesKey))
	}
	return kept, err
}

const valuesKey = "values"

func unpackValues(text string) (generated.Set, error) {
	var values []generated.Value
	if text == "" {
		return nil, nil
	}
	err := unpack(text, &values)
	return generated.SetOf(values), err
}

// Generated answers one request about a child that keeps generated values. It lives in the state alone.
type Generated struct {
	run *run.Run
	req *resource.Request
}

// NewGenerated returns the resource that a request is about.
func NewGenerated(r *run.Run, req *resource.Request) Generated { return Generated{r, req} }

// Title implements resource.Resource.
func (Generated) Title() string { return "" }

func withValues(obj doc.Object, values any) wire.Document {
	obj[valuesKey] = values
	return wire.Document{Object: obj, Secrets: []doc.Path{doc.Keys(valuesKey)}}
}

// Check implements resource.Resource.
func (g Generated) Check(ctx context.Context, _ resource.Naming) (wire.Document, []resource.BadInput, error) {
	chart, role := split(g.req.URN)
	update, found := g.run.Keepers.Get(string(chart) + ":" + role)
	if !found {
		return g.req.News, nil, errors.New("it needs the same provider as its Chart: have any transform pass this resource by, or turn helmKeepGenerated off")
	}
	values, err := update(doc.String(g.req.OldInputs.Object, valuesKey), len(g.req.OldInputs.Object) == 0 && g.isReplaced(ctx))
	return withValues(shell(GeneratedType), values), nil, err
}

// isReplaced tells a resource that the user replaces from a new one. Check gets no old inputs for either.
func (g Generated) isReplaced(ctx context.Context) bool {
	if stored := g.run.KnownState(ctx, g.req); stored != nil {
		return slices.ContainsFunc(stored, func(s wire.Stored) bool { return s.URN == g.req.URN && !s.Creating })
	}
	return strings.Contains(strings.Join(engineArgs(ctx), "="), "replace="+string(g.req.URN))
}

// Diff implements resource.Resource.
func (g Generated) Diff(context.Context) (d resource.Difference, _ error) {
	if doc.String(g.req.News.Object, valuesKey) != doc.String(g.req.Outputs.Object, valuesKey) {
		d.Entries = append(d.Entries, resource.EntryFor(doc.Difference{At: doc.Keys(valuesKey)}))
	}
	return d, nil
}

// Create implements resource.Resource. The ID tells the Chart's hooks that the values were renewed.
func (g Generated) Create(ctx context.Context) (resource.Outcome, error) {
	out, err := g.Update(ctx)
	out.ID = newID()
	return out, err
}

// Update implements resource.Resource.
func (g Generated) Update(context.Context) (resource.Outcome, error) {
	return resource.Outcome{Outputs: withValues(newOutputs(GeneratedType), g.req.News.Object[valuesKey])}, nil
}

// Read implements resource.Resource.
func (g Generated) Read(_ context.Context, id string) (resource.Outcome, error) {
	if g.req.Outputs.Object[valuesKey] == nil {
		return resource.Outcome{}, errors.New("a Chart's generated values cannot be imported or read")
	}
	return resource.Outcome{ID: id, Inputs: g.req.OldInputs, Outputs: g.req.Outputs}, nil
}

// Delete implements resource.Resource.
func (g Generated) Delete(context.Context) error {
	if chart, _ := split(g.req.URN); !g.run.Settings.Helm.KeepGenerated && declared(string(chart)).isIn(g.run) {
		g.req.Log.Warn("helmKeepGenerated is not set, so the Chart's generated values are no longer kept")
	}
	return nil
}
