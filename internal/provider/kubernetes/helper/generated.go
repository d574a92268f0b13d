package helper

import (
	"context"
	"errors"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/doc"
	"tenon/internal/helm/generated"
	"tenon/internal/kube/packing"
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
	History   History
	Preview   bool
	// Digest is that of the chart with its values.
	Digest string
	// Update returns the values to keep, and those of them that are new. With renew, it must take none
	// from the live objects. changed says that the Digest is not the last one.
	Update func(old generated.Set, renew, changed bool) (kept, fresh generated.Set, err error)
}

// Kept is what a child keeps, once it is registered.
type Kept struct {
	wire.Registered
	// Fresh holds those of the values that this run has generated.
	Values, Fresh generated.Set
}

// Register registers the child with a role. The engine shows its stored values only to the calls about it, so those call back to Update.
func (k Keeping) Register(ctx context.Context, role string) (kept Kept, err error) {
	chart := urn.URN(k.Component.URN)
	var result any
	keeper := &run.Keeper{WasRegistered: k.History.hasChild(role)}
	keeper.Update = func(old string, renew bool) (any, error) {
		if result != nil {
			return result, nil
		}
		known, err := unpackValues(old)
		if err == nil {
			kept.Values, kept.Fresh, err = k.Update(known, renew, keeper.Changed)
		}
		if result = packing.Deflate(kept.Values.Values()); k.Preview && len(kept.Fresh) > 0 {
			result = doc.Unknown{} // the update generates others
		} else if old != "" && (result == packing.Deflate(known.Values()) || !keeper.Changed && known.HasAllOf(kept.Values)) {
			result = old // another build of Go may compress differently, and a lookup that now finds its object shifts the calls
		}
		return result, err
	}
	key := string(chart) + ":" + role
	k.Run.Record.Keepers.Put(key, keeper)
	defer k.Run.Record.Keepers.Delete(key)

	// The engine asks for a replacement just as for a new child. Only the delete that it sends first tells the two apart.
	child := wire.Child{Type: GeneratedType, Name: chart.Name() + ":" + role, Inputs: withDigest(k.Digest), Helper: true, DeletesFirst: true}
	if kept.Registered, err = k.Component.Register(ctx, child, k.Run.Settings.Version); err == nil && result == nil { // --target left it out
		kept.Values, err = unpackValues(doc.String(kept.Outputs(), valuesKey))
	}
	return kept, err
}

const valuesKey, digestKey = "values", "digest"

// withDigest returns a child's inputs. The digest is secret, since it could confirm a guess at a value.
func withDigest(digest string) wire.Document {
	return wire.Document{Object: doc.Overlay(shell(GeneratedType), doc.Object{digestKey: digest}), Secrets: []doc.Path{doc.Keys(digestKey)}}
}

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

// keeper returns the Chart's side of the child, or nil unless this provider is registering it.
func (g Generated) keeper() *run.Keeper {
	chart, role := split(g.req.URN)
	keeper, _ := g.run.Record.Keepers.Get(string(chart) + ":" + role)
	return keeper
}

var errNoKeeper = errors.New("it needs the same provider as its Chart: have any transform pass this resource by, or set helmKeepGenerated to false")

// Check implements resource.Resource.
func (g Generated) Check(context.Context, resource.Naming) (wire.Document, []resource.BadInput, error) {
	keeper := g.keeper()
	if keeper == nil {
		return g.req.News, nil, errNoKeeper
	}
	keeper.HasState = keeper.HasState || len(g.req.OldInputs.Object) > 0
	was, is := doc.String(g.req.OldInputs.Object, digestKey), doc.String(g.req.News.Object, digestKey)
	keeper.Changed = keeper.Changed || was != "" && was != is
	return withDigest(is), nil, nil
}

// Diff implements resource.Resource.
func (g Generated) Diff(context.Context) (d resource.Difference, _ error) {
	keeper, stored := g.keeper(), doc.String(g.req.Outputs.Object, valuesKey)
	if keeper == nil { // as in a refresh
		return d, nil
	}
	values, err := keeper.Update(stored, false)
	if values != stored {
		d.Entries = append(d.Entries, wire.DiffEntry{At: doc.Keys(valuesKey), Kind: pulumirpc.PropertyDiff_UPDATE})
	}
	return d, err
}

// Create implements resource.Resource. It renews the values if the user has asked to replace the child. A preview
// has no delete to tell that by, so it goes by the Chart's last update. The ID tells the Chart's hooks of the renewal.
func (g Generated) Create(context.Context) (resource.Outcome, error) {
	keeper, stored := g.keeper(), ""
	if keeper == nil {
		return resource.Outcome{}, errNoKeeper
	} else if keeper.HasState && keeper.Deleted != nil { // something else has replaced it, so its values go on
		stored = *keeper.Deleted
	}
	out, err := store(keeper.Update(stored, !keeper.HasState && (keeper.Deleted != nil || g.req.Preview && keeper.WasRegistered)))
	out.ID = newID()
	return out, err
}

// Update implements resource.Resource.
func (g Generated) Update(context.Context) (resource.Outcome, error) {
	if g.keeper() == nil {
		return resource.Outcome{}, errNoKeeper
	}
	return store(g.keeper().Update(doc.String(g.req.Outputs.Object, valuesKey), false))
}

func store(values any, err error) (resource.Outcome, error) {
	if err != nil {
		return resource.Outcome{}, err
	}
	outputs := doc.Overlay(newOutputs(GeneratedType), doc.Object{valuesKey: values})
	return resource.Outcome{Outputs: wire.Document{Object: outputs, Secrets: []doc.Path{doc.Keys(valuesKey)}}}, nil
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
	if keeper := g.keeper(); keeper != nil {
		keeper.Deleted = new(doc.String(g.req.Outputs.Object, valuesKey))
	} else if chart, _ := split(g.req.URN); !g.run.Settings.Helm.KeepGenerated && g.run.Record.Charts.Has(declared(chart)) {
		g.req.Log.Warn("helmKeepGenerated is off, so the Chart's generated values are no longer kept")
	}
	return nil
}
