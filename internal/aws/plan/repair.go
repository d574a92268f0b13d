package plan

import (
	"regexp"
	"slices"
	"strings"

	"tenon/internal/aws/facts"
	"tenon/internal/aws/schema"
	"tenon/internal/doc"
)

// repair removes from a desired value what a read returns and an update refuses:
// nulls, second spellings, and undeclared values that break the schema. It may edit v.
func (b *builder) repair(p place, v any) any {
	if p.locked(p.path) || p.writeOnly() {
		return v
	}
	if items, isList := v.([]any); isList && !p.shape.IsFree() {
		kept := []any{}
		for _, item := range items {
			isRefusedTag := p.isTags() && isSystemTag(doc.String(item, "Key")) && !p.shape.Item().Accepts(item)
			if item != nil && !isRefusedTag {
				kept = append(kept, b.repair(p.item(), item))
			}
		}
		return kept
	}
	obj := doc.Map(v)
	if obj == nil || p.shape.IsFree() && !p.isRoot() && len(p.t.Facts.Spellings) == 0 {
		return v
	}
	for _, f := range p.fields(obj) {
		if f.locked(f.path) {
			continue
		}
		inner := b.repair(f, obj[f.name()])
		if inner != nil && !p.admits(f, inner) && b.mayRemove(f, inner) {
			inner = nil
		}
		put(obj, f.name(), inner)
	}
	b.dropSecondSpellings(p, obj)
	b.settleChoice(p, obj)
	return obj
}

// admits reports whether the schema has a place for a property, and accepts its value.
func (p place) admits(f place, v any) bool {
	switch {
	case p.isTags():
		return !isSystemTag(f.name()) || p.shape.Accepts(doc.Object{f.name(): v})
	case p.shape.IsStruct() && !slices.Contains(p.shape.Fields(), f.name()):
		return !p.shape.IsClosed()
	}
	return f.shape.Accepts(v)
}

// mayRemove decides whether a value that the schema refuses is taken out of the model.
func (b *builder) mayRemove(p place, v any) bool {
	switch {
	case p.holdsLocked(v) || p.t.WriteOnly.Inside(p.path, v) || b.changes.covers(p.path) && p.declares(v):
		return false
	case isBlank(v) || isSystemTag(p.name()):
		return !p.declares(v) || v == "" || isEmpty(v)
	case p.declares(v) || doc.List(v) != nil || p.isShared():
		return false // one bad item is no reason to lose a whole list
	case slices.ContainsFunc(p.t.WriteOnly, func(hidden schema.Pointer) bool { return hidden.Within(p.path) }):
		return false // it is invalid only because the read left out a secret, which the program can supply
	case !b.known.SchemaIsCurrent && !b.refusalNames(p.name()):
		return false // the value may be one that only a newer schema knows
	}
	b.found.notice(p, RemovedInvalid)
	return true
}

// declares reports whether the program declares a value here. Inside a list it must be this very value.
func (p place) declares(v any) bool {
	declared := p.path.Select(p.in.Now)
	if slices.Contains(p.path, "*") && isScalar(v) {
		return slices.Contains(declared, v)
	}
	return len(declared) > 0
}

// isBlank reports whether a value says nothing: it holds no more than empty texts, zeros and false.
func isBlank(v any) bool {
	return !doc.Any(v, func(leaf any) bool { return leaf != nil && leaf != "" && leaf != false && leaf != int64(0) })
}

func (b *builder) refusalNames(property string) bool {
	named, _ := regexp.MatchString(`(?i)\b`+regexp.QuoteMeta(property)+`\b`, b.known.Refusals)
	return named
}

// settleChoice handles an object that must match exactly one of several
// forms, and matches two because of a property that the service added.
func (b *builder) settleChoice(p place, obj doc.Object) {
	if !p.shape.IsChoice() || p.shape.Accepts(obj) {
		return
	}
	for _, f := range p.fields(obj) {
		v := obj[f.name()]
		if delete(obj, f.name()); !f.locked(f.path) && !f.declares(v) && p.shape.Accepts(obj) && b.mayRemove(f, v) {
			return
		}
		obj[f.name()] = v
	}
}

var saysExclusive = regexp.MustCompile(`(?i)\b(both|either|exactly one|only one|mutually exclusive|together)\b`)

// spellingsIn returns the pairs of an object's properties that say the same thing:
// those that the table of facts lists, a text beside its Base64, and those that AWS has just refused together.
func (b *builder) spellingsIn(p place, obj doc.Object) []facts.Spellings {
	pairs := slices.DeleteFunc(slices.Clone(p.t.Facts.Spellings), func(s facts.Spellings) bool { return s.In != p.name() })
	refusal := plainly(b.known.Refusals)
	refused := func(name string) bool {
		return saysExclusive.MatchString(b.known.Refusals) && strings.Contains(refusal, plainly(name))
	}
	fields := p.fields(obj)
	for i, one := range fields {
		for _, other := range fields[i+1:] {
			first, second := one.name(), other.name()
			alike := second == first+"Base64" || b.known.Refusals != "" && areSpellings(first, second) && refused(first) && refused(second)
			if alike && one.declares(obj[first]) != other.declares(obj[second]) {
				pairs = append(pairs, facts.Spellings{First: first, Second: second})
			}
		}
	}
	return pairs
}

// dropSecondSpellings keeps of each pair the property that the program changes, or else the one that it declares.
func (b *builder) dropSecondSpellings(p place, obj doc.Object) {
	const undeclared, declared, changed = 0, 1, 2
	rank := func(f place) int {
		switch {
		case !f.declares(obj[f.name()]):
			return undeclared
		case b.changes.touches(f.path):
			return changed
		}
		return declared
	}
	for _, pair := range b.spellingsIn(p, obj) {
		kept, other := p.field(pair.First), p.field(pair.Second)
		if obj[pair.First] == nil || obj[pair.Second] == nil {
			continue
		}
		if rank(other) > rank(kept) {
			kept, other = other, kept
		}
		if rank(other) < changed && !other.locked(other.path) && (!pair.Tolerated || rank(kept) == changed) {
			delete(obj, other.name())
		}
	}
}
