package plan

import (
	"tenon/internal/aws/schema"
	"tenon/internal/doc"
)

// Outputs returns a live model with the declared write-only values put back in.
func Outputs(t *schema.Type, live, declared doc.Object) doc.Object {
	return doc.Map(Input{Type: t, Now: declared}.root().graft(doc.Clone(doc.Overlay(live, nil)), declared, t.WriteOnly.Cover))
}

// Rebase returns the baseline after a refresh that read in.Live, where the read before it gave previous.
//
// A declared value is drift only if it is not realised and has changed since.
// What the service respelled, or never returned, from the start is no drift.
func Rebase(in Input, previous doc.Object) doc.Object {
	in.Live, previous = in.Tags.withoutForeign(in.Live, in.Now), in.Tags.withoutForeign(previous, in.Now)
	return doc.Overlay(doc.Map(in.root().rebase(previous)), nil)
}

func (p place) rebase(previous any) any {
	hidden := func(path schema.Pointer) bool { return p.t.WriteOnly.Cover(path) || p.t.ReadOnly.Cover(path) }
	switch {
	case p.now == nil || p.writeOnly() || p.readOnly():
		return p.baseline
	case p.isStruct() && (len(p.path) == 0 || !isEmpty(p.now)):
		out := doc.Object{}
		for _, f := range p.fields(p.now, p.baseline) {
			name := f.path[len(f.path)-1]
			if v := f.rebase(doc.Map(previous)[name]); v != nil {
				out[name] = v
			}
		}
		return out
	case p.compare(realised, p.now, p.live):
		return p.now
	case p.compare(equal, without(previous, p.path, hidden), without(p.live, p.path, hidden)):
		return p.baseline
	}
	return without(p.live, p.path, hidden)
}
