package plan

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/json"

	"tenon/internal/doc"
)

// A comparison says how much two values must share.
type comparison int

const (
	// equal compares two declarations.
	equal comparison = iota
	// contained allows the second declaration more properties.
	contained
	// realised compares a declaration with a live model, which has the service's
	// own properties and spellings, and none of the write-only ones.
	realised
)

func (p place) compare(how comparison, a, b any) bool {
	p.now = a
	switch {
	case doc.IsUnknown(a) || doc.IsUnknown(b):
		return false
	case how == realised && (p.writeOnly() || p.readOnly()):
		return true
	}
	return p.compareAsWritten(how, a, b) || how == realised && p.transforms(b)
}

func (p place) compareAsWritten(how comparison, a, b any) bool {
	if p.isDocument() {
		if x, y := asDocument(a), asDocument(b); x != nil && y != nil {
			return sameDocument(x, y, x["Statement"] != nil)
		}
	}
	switch {
	case doc.Map(a) != nil && b == nil && p.shape.IsStruct() && isEmpty(a):
		return false // an empty struct can be a switch
	case doc.Map(a) != nil && (doc.Map(b) != nil || b == nil && how == realised):
		names := []any{a, b}
		if how != equal && p.shape.IsStruct() {
			names = names[:1]
		}
		for _, inner := range p.fields(names...) {
			name := inner.path[len(inner.path)-1]
			if !inner.compare(how, inner.now, doc.Map(b)[name]) {
				return false
			}
		}
		return true
	case doc.List(a) != nil && doc.List(b) != nil:
		return len(doc.List(a)) == len(doc.List(b)) && !slices.Contains(p.pair(how, doc.List(a), doc.List(b)), -1)
	case a == nil || b == nil:
		return a == nil && b == nil || how == realised && isEmpty(a) && isEmpty(b) // services leave out and invent empty lists
	}
	return isScalar(a) && isScalar(b) && (a == b || how == realised && fmt.Sprint(a) == fmt.Sprint(b))
}

func isScalar(v any) bool { return doc.Map(v) == nil && doc.List(v) == nil }

func (p place) item() place {
	return place{t: p.t, shape: p.shape.Item(), path: p.path.Child("*"), scopes: p.scopes}
}

// pair returns for each item of a the index of its match in b, or -1. In an
// unordered list one item can fit several, so an earlier match gives way if it has another.
func (p place) pair(how comparison, a, b []any) []int {
	item, unordered := p.item(), p.shape.Unordered()
	partner, holder := slices.Repeat([]int{-1}, len(a)), slices.Repeat([]int{-1}, len(b))
	var seat func(i int, tried []bool) bool
	seat = func(i int, tried []bool) bool {
		for offset := range b {
			j := (i + offset) % len(b)
			if tried[j] || !unordered && i != j || !item.compare(how, a[i], b[j]) {
				continue
			}
			if tried[j] = true; holder[j] < 0 || seat(holder[j], tried) {
				partner[i], holder[j] = j, i
				return true
			}
		}
		return false
	}
	for i := range a {
		seat(i, make([]bool, len(b)))
	}
	return partner
}

var documentName = regexp.MustCompile(`Policy|Document|Json|JSON|Definition|Body`)

// isDocument reports whether a string here is JSON that the service parses. In any other, spacing may matter.
func (p place) isDocument() bool {
	return len(p.path) > 0 && (p.shape.IsFree() || !p.shape.IsStruct() && documentName.MatchString(p.path[len(p.path)-1]))
}

func asDocument(v any) doc.Object {
	var parsed doc.Object
	if text, isText := v.(string); isText && strings.HasPrefix(strings.TrimSpace(text), "{") && json.Unmarshal([]byte(text), &parsed) == nil {
		return parsed
	}
	return doc.Map(v)
}

// sameDocument compares JSON. In an IAM policy every list is a set, and one item is a list of one.
func sameDocument(a, b any, policy bool) bool {
	x, y := doc.List(a), doc.List(b)
	if policy && x == nil && y != nil {
		x = []any{a}
	} else if policy && y == nil && x != nil {
		y = []any{b}
	}
	same := func(a, b any) bool { return sameDocument(a, b, policy) }
	within := func(some, all []any) bool {
		return !slices.ContainsFunc(some, func(v any) bool { return !slices.ContainsFunc(all, func(w any) bool { return same(v, w) }) })
	}
	switch {
	case x != nil && y != nil && policy:
		return within(x, y) && within(y, x)
	case x != nil && y != nil:
		return slices.EqualFunc(x, y, same)
	case doc.Map(a) != nil && doc.Map(b) != nil:
		for key := range doc.Overlay(doc.Map(a), doc.Map(b)) {
			if !same(doc.Map(a)[key], doc.Map(b)[key]) {
				return false
			}
		}
		return true
	}
	return isScalar(a) && isScalar(b) && !doc.IsUnknown(a) && (a == b || policy && fmt.Sprint(a) == fmt.Sprint(b))
}
