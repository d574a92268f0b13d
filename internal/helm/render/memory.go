package render

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"sync"

	chart "helm.sh/helm/v4/pkg/chart/v2"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
)

// A Memory spares the repeats of a render. Tenon renders a chart several times to see what depends on a generated value or on
// the cluster. But templates that have neither generated nor looked up anything give the same output each time. The nil Memory keeps nothing.
type Memory struct {
	mu      sync.Mutex
	outputs []output
}

// An output is what a chart's templates have made, with all that they could see.
type output struct {
	seen seen
	// chart lacks the subcharts that the values turn off.
	chart  fetch.Chart
	files  map[string]string
	pieces []piece
}

type seen struct {
	chart    *chart.Chart
	cluster  *cluster.Cluster
	template Template
}

// seenBy leaves out the fields that only apply to the output, or to a call of a function.
func seenBy(c fetch.Chart, t Template) seen {
	lookup := t.Lookup
	t.Lookup, t.Generate, t.disguise, t.Memory = nil, nil, nil, nil
	t.CRDs, t.PostRenderer, t.SecretValues, t.SecretPostRenderer = false, PostRenderer{}, nil, false
	return seen{c.Loaded, lookup, t}
}

// outputOf runs a chart's templates, unless the template's Memory has their output.
func outputOf(ctx context.Context, c fetch.Chart, t Template) (o output, err error) {
	if known, found := t.Memory.find(seenBy(c, t)); found {
		return known, nil
	}
	o.seen = seenBy(c, t)
	source, disguise := t.Generate, t.disguise
	mayVary := source == nil // the calls of Sprig's own functions cannot be noticed
	if source != nil {
		t.Generate = func(call Call) (Result, error) {
			mayVary = true
			return source(call)
		}
	}
	t.disguise = func(ref object.Ref, found doc.Object) doc.Object {
		if mayVary = true; disguise != nil {
			return disguise(ref, found)
		}
		return found
	}
	o.chart = c.Clone() // the SDK drops the subcharts that the values turn off
	if o.files, err = execute(ctx, o.chart, t); err != nil {
		return o, err
	}
	if o.pieces, err = split(o.files); err == nil && !mayVary {
		t.Memory.keep(o)
	}
	return o, err
}

// copy returns an output that the caller may change.
func (o output) copy() output {
	o.files, o.pieces = maps.Clone(o.files), slices.Clone(o.pieces)
	for i, p := range o.pieces {
		o.pieces[i].Object = doc.Clone(p.Object)
	}
	return o
}

func (m *Memory) find(s seen) (output, bool) {
	if m == nil {
		return output{}, false
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, o := range m.outputs {
		if o.seen.chart == s.chart && o.seen.cluster == s.cluster && reflect.DeepEqual(o.seen.template, s.template) {
			return o.copy(), true
		}
	}
	return output{}, false
}

func (m *Memory) keep(o output) {
	if m == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	o.seen.template.Values = doc.Clone(o.seen.template.Values)
	m.outputs = append(m.outputs, o.copy())
}
