package plan

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"tenon/internal/aws/schema"
	"tenon/internal/doc"
)

// needsNew decides whether an edit to a value that cannot be updated replaces the resource.
func (d *Diff) needsNew(p place) bool {
	onlyDrops := p.now == nil || p.before != nil && p.compare(contained, p.now, p.before)
	switch {
	case onlyDrops:
	case p.changesWriteOnly() || p.swapsARN():
		return true
	case p.writeOnly():
		d.notice(p, Unproven)
	case p.compare(realised, p.now, p.stored):
		// The stored model cannot confirm a write-only part, nor one that the service shortens.
		if !p.compare(contained, p.now, p.stored) && !p.in.justImported && !strings.EqualFold(fmt.Sprint(p.now), fmt.Sprint(p.before)) ||
			p.t.WriteOnly.Inside(p.path, p.now) {
			d.notice(p, Unproven)
		}
	case p.mayBeRespelled():
		d.notice(p, Unproven)
	default:
		return true
	}
	return d.dropsImmutablePart(p)
}

// reordersSequence reports whether the program has changed only the order of items here, in a list where that is known to matter.
func (p place) reordersSequence() bool {
	return p.reordered() && slices.ContainsFunc(p.t.Facts.Sequences, func(text string) bool {
		path := schema.Pointer(strings.Split(text, "/"))
		return path.Within(p.path) && !reflect.DeepEqual(path.Select(p.in.Now), path.Select(p.in.Before))
	})
}

// changesWriteOnly reports whether the program changes a write-only value here. No read can confirm
// that, so the earlier declaration must. A value that is first declared after an import proves nothing.
func (p place) changesWriteOnly() bool {
	if p.writeOnly() {
		return p.before != nil || !p.createOnly() && p.in.Origin != Imported
	}
	return slices.ContainsFunc(p.t.WriteOnly, func(hidden schema.Pointer) bool {
		if !hidden.Within(p.path) {
			return false
		}
		rest := hidden[len(p.path):]
		known := rest.Select(p.before)
		return (len(known) > 0 || p.in.Origin != Imported) && hasAnother(rest.Select(p.now), known)
	})
}

// swapsARN reports whether an edit puts one ARN in place of another. If the service
// returns only the name at their end, the stored model cannot tell them apart.
func (p place) swapsARN() bool {
	hasOwn := func(v any, others ...any) bool {
		return doc.Any(v, func(leaf any) bool {
			return isARN(doc.String(leaf)) && !doc.Any(others, func(other any) bool { return other == leaf })
		})
	}
	return hasOwn(p.now, p.before, p.stored) && hasOwn(p.before, p.now, p.stored)
}

// hasAnother reports whether some of the values is not among the known ones.
func hasAnother(values, known []any) bool {
	return slices.ContainsFunc(values, func(v any) bool {
		return !slices.ContainsFunc(known, func(w any) bool { return sameDocument(v, w, false) })
	})
}

// mayBeRespelled reports whether the stored value could be the service's way to write the declared one.
func (p place) mayBeRespelled() bool {
	if p.in.Origin == Imported && p.compare(equal, p.before, without(p.stored, p.path, p.t.ReadOnly.Cover)) {
		return p.compare(similar, p.now, p.stored) // the earlier input is only AWS's spelling
	}
	now, stored := doc.String(p.now), doc.String(p.stored)
	return p.createOnly() && now != "" && (strings.EqualFold(now, stored) || namesSameThing(now, stored))
}

// dropsImmutablePart reports whether the program has dropped a value here that only a
// replacement can remove, and that calls for one. It adds a notice for each that does not.
func (d *Diff) dropsImmutablePart(p place) bool {
	switch {
	case p.before == nil || p.readOnly() || p.in.justImported || doc.IsUnknown(p.now):
		return false
	case p.now == nil:
		return p.immutable() && d.dropNeedsNew(p)
	}
	needsNew := false
	if p.shape.IsStruct() {
		for _, inner := range p.fields(p.before) {
			needsNew = d.dropsImmutablePart(inner) || needsNew
		}
	}
	before, now, baseline := doc.List(p.before), doc.List(p.now), doc.List(p.baseline)
	// The baseline can have parts that the first release let the program drop with no effect.
	inBefore, inBaseline := p.pairAny(now, before), p.pairAny(before, baseline)
	for i, j := range inBefore {
		if j >= 0 {
			item := p.item()
			item.now, item.before, item.baseline = now[i], before[j], itemAt(baseline, inBaseline[j])
			needsNew = d.dropsImmutablePart(item) || needsNew
		}
	}
	return needsNew
}

func (d *Diff) dropNeedsNew(p place) bool {
	switch {
	case p.isDefault(p.before):
		if !isEmpty(p.before) {
			d.notice(p, DroppedDefault)
		}
	case p.in.Origin == Imported || p.baseline == nil:
		d.notice(p, DroppedImported)
	case p.declaredOtherwise():
		d.notice(p, Unproven)
	case p.t.Notes.HoldsData:
		d.notice(p, DroppedOnData)
	case p.shape.IsEnum() && len(p.t.Defaults(p.path)) == 0: // one of the choices is likely to be the default
		d.notice(p, Unproven)
	default:
		return true
	}
	return false
}

// declaredOtherwise reports whether the program still declares a dropped value
// under another name, such as AvailabilityZoneId for AvailabilityZone.
func (p place) declaredOtherwise() bool {
	for name := range p.scopes[len(p.scopes)-1] {
		if areSpellings(name, p.name()) && len(p.path) == 1 && p.in.Before[name] == nil {
			return true
		}
	}
	return false
}

// isDefault reports whether leaving a value out means the same as declaring it. Where no
// default is known, false, zero and the word "default" are taken to be one.
func (p place) isDefault(v any) bool {
	if obj := doc.Map(v); obj != nil {
		return !slices.ContainsFunc(p.fields(obj), func(inner place) bool { return !inner.isDefault(obj[inner.name()]) })
	}
	if items, isList := v.([]any); isList {
		return len(items) == 0 || len(items) == 1 && isScalar(items[0]) && len(p.t.Defaults(p.path)) > 0 && p.isDefault(items[0])
	}
	known := p.t.Defaults(p.path)
	if len(known) == 0 {
		known = []string{"false", "0"}
	}
	return slices.ContainsFunc(append(known, "", "default"), func(text string) bool {
		if number, err := strconv.ParseFloat(text, 64); err == nil && doc.Whole(number) == v {
			return true
		}
		return strings.EqualFold(text, fmt.Sprint(v))
	})
}

// changesCreateOnlyItem reports whether an edit to a list changes a create-only property of its items.
func (p place) changesCreateOnlyItem() bool {
	return slices.ContainsFunc(p.t.CreateOnly, func(fixed schema.Pointer) bool {
		if !fixed.Within(p.path) {
			return false
		}
		rest := fixed[len(p.path):]
		known := slices.Concat(rest.Select(p.before), rest.Select(p.stored))
		return (len(known) > 0 || !p.t.WriteOnly.Cover(fixed)) && hasAnother(rest.Select(p.now), known)
	})
}
