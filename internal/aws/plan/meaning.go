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
	// inOrder is equal, and also heeds the order of a list that the schema calls unordered.
	inOrder comparison = iota
	// equal compares two declarations.
	equal
	// contained allows the second declaration more properties.
	contained
	// realised compares a declaration with a live model, which has the service's
	// own properties and spellings, and none of the write-only ones.
	realised
	// similar is realised, and also allows what a service is merely likely to have respelled.
	// It can hide a real difference, so it is used only to find a value again, or to hold back a replacement.
	similar
)

func (p place) compare(how comparison, a, b any) bool {
	p.now = a
	switch {
	case doc.IsUnknown(a) || doc.IsUnknown(b):
		return false
	case how >= realised && (p.writeOnly() || p.readOnly()):
		return true
	}
	return p.compareAsWritten(how, a, b) || how >= realised && p.transforms(b)
}

func (p place) compareAsWritten(how comparison, a, b any) bool {
	if p.isDocument() {
		if x, y := asDocument(a), asDocument(b); x != nil && y != nil {
			if same := sameDocument(x, y, doc.At(x, "Statement") != nil); same || how != similar {
				return same
			}
			a, b = x, y
		}
	}
	switch {
	case doc.Map(a) != nil && b == nil && p.shape.IsStruct() && isEmpty(a):
		return false // an empty struct can be a switch
	case doc.Map(a) != nil && (doc.Map(b) != nil || b == nil && how >= realised):
		names := []any{a, b}
		if how == similar || how > equal && p.shape.IsStruct() {
			names = names[:1]
		}
		for _, inner := range p.fields(names...) {
			if !inner.compare(how, doc.Map(a)[inner.name()], doc.Map(b)[inner.name()]) {
				return false
			}
		}
		return true
	case doc.List(a) != nil && doc.List(b) != nil:
		return (how == similar || len(doc.List(a)) == len(doc.List(b))) && !slices.Contains(p.pair(how, doc.List(a), doc.List(b)), -1)
	case a == nil || b == nil:
		return a == nil && b == nil || how >= realised && isEmpty(a) && isEmpty(b) // services leave out and invent empty lists
	}
	return isScalar(a) && isScalar(b) &&
		(a == b || how >= realised && fmt.Sprint(a) == fmt.Sprint(b) || how == similar && spelledAlike(fmt.Sprint(a), fmt.Sprint(b)))
}

func isScalar(v any) bool { return doc.Map(v) == nil && doc.List(v) == nil }

var documentName = regexp.MustCompile(`Policy|Document|Json|JSON|Definition|Body`)

// isDocument reports whether a string here is JSON that the service parses. In any other, spacing may matter.
func (p place) isDocument() bool {
	return !p.isRoot() && (p.shape.IsFree() || !p.shape.IsStruct() && documentName.MatchString(p.name()))
}

// asDocument returns an object, or the object or list that a text holds as JSON, or nil.
func asDocument(v any) any {
	var parsed any
	if text := strings.TrimSpace(doc.String(v)); strings.IndexAny(text, "{[") == 0 && json.Unmarshal([]byte(text), &parsed) == nil {
		return doc.Rewrite(doc.Object{"": parsed}, doc.Whole)[""]
	}
	if obj := doc.Map(v); obj != nil {
		return obj
	}
	return nil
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
