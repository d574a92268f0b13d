package ready

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/doc"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
)

// This file judges an object by a row of kinds.Health.

var noStatus = waiting("it has no status yet")

// rowFor returns the row that judges a kind, and its key. A user's row comes before Tenon's, and before a built-in kind's rule.
func (around Surroundings) rowFor(kind schema.GroupKind) (kinds.Health, string) {
	if row, key := around.Rows.For(kind); key != "" {
		return row, key
	}
	return kinds.KnownHealth.For(kind)
}

// ruleFor returns the rule for an object, or nil if it is ready as soon as it exists.
func (around Surroundings) ruleFor(obj doc.Object) rule {
	kind := object.RefOf(obj).GroupKind
	builtIn := rules[kinds.Of(kind).Readiness]
	if !around.AllKinds {
		return builtIn
	}
	row, key := around.rowFor(kind)
	isCustom := !kinds.BuiltIn(kind.Group)
	switch {
	case key != "" && len(testsOf(row)) == 0,
		isCustom && around.StatusIsOptional && !hasStatus(obj) && key != kind.String():
		return nil
	case key != "":
		return byRow(row)
	case isCustom && !hasStatus(obj):
		return always(waiting("%s (if its kind never gets one, add %q: {} to the setting healthRules)", noStatus.Reason, kind.String()))
	case isCustom:
		return byRow(kinds.ConventionalHealth)
	case builtIn != nil && HasPods(obj) && obj["status"] == nil: // a manifest that has never been on a cluster
		return always(noStatus)
	case builtIn == nil && obj["status"] != nil:
		return byKstatus
	}
	return builtIn
}

func always(v Verdict) rule { return func(doc.Object, Surroundings) Verdict { return v } }

// NeedsLastLook reports whether an object may be unhealthy though its write, and its wait if it had one, have succeeded.
func (around Surroundings) NeedsLastLook(obj doc.Object, wasAwaited bool) bool {
	kind := object.RefOf(obj).GroupKind
	if _, key := around.rowFor(kind); key == "" && kinds.BuiltIn(kind.Group) {
		return !wasAwaited && (HasPods(obj) || kind == kinds.Pod)
	}
	around.AllKinds = true
	return around.ruleFor(obj) != nil
}

// IsStatusCurrent reports whether an object's status is known to be about its present spec.
func IsStatusCurrent(obj doc.Object) bool {
	isCurrent := func(report any) bool {
		return doc.At(report, "observedGeneration") != nil && !stale(obj, doc.Map(report))
	}
	return doc.Int(obj, "metadata", "generation") <= 1 || isCurrent(obj["status"]) || slices.ContainsFunc(doc.List(obj, "status", "conditions"), isCurrent)
}

// ChildKind names the kind that Surroundings.Children should hold, if any.
func (around Surroundings) ChildKind(obj doc.Object) string {
	row, _ := around.rowFor(object.RefOf(obj).GroupKind)
	return row.Child
}

func hasStatus(obj doc.Object) bool {
	return doc.Any(obj["status"], func(v any) bool {
		switch v.(type) {
		case nil, doc.Object, []any:
			return false
		}
		return true
	})
}

func byRow(row kinds.Health) rule {
	return func(obj doc.Object, around Surroundings) Verdict {
		s, incomplete := subjectOf(obj, row)
		if len(s.findings(row.Exempt, true)) > 0 && !stale(obj, doc.Map(obj, "status")) {
			return Verdict{}
		}
		if found := s.findings(row.Suspended, true); len(found) > 0 {
			return Verdict{State: Suspended, Reason: found[0]}
		}
		switch {
		case !hasStatus(obj):
			return noStatus
		case stale(obj, doc.Map(obj, "status")):
			return withLastReport(unobserved, s.faults(row))
		case incomplete.State != Ready:
			return incomplete
		}
		failures := s.current().findings(row.Failed, true)
		faults := slices.Concat(failures, s.faults(row))
		if len(failures) == 0 && s.isStale(slices.Concat(row.Ready, row.NotReady, row.Failed)) {
			return withLastReport(unobserved, faults)
		} else if len(faults) == 0 {
			return Verdict{}
		}
		v := Verdict{State: Waiting, Reason: explain(faults, textAt(obj, row.Message), around.childsFault(obj))}
		// With no observedGeneration, a failure may be that of the spec which this run has just replaced.
		const grace = 15 * time.Second
		isOldNews := around.Before != nil && around.Waited < grace && reflect.DeepEqual(around.Before["status"], obj["status"])
		if len(failures) > 0 && !isOldNews {
			v.State = Failed
		}
		return v
	}
}

// withLastReport adds what a controller said last. Many raise observedGeneration only after a success, so that may be the cause.
func withLastReport(v Verdict, faults []string) Verdict {
	if len(faults) > 0 {
		v.Reason += "; it last reported: " + faults[0]
	}
	return v
}

// subjectOf gathers an object's conditions. The verdict is not Ready if an entry that the row asks for is missing.
func subjectOf(obj doc.Object, row kinds.Health) (subject, Verdict) {
	conditionsIn := func(holder any) (all []doc.Object) {
		for _, c := range doc.List(holder, "conditions") {
			all = append(all, doc.Map(c))
		}
		return all
	}
	s := subject{obj, conditionsIn(obj["status"])}
	entries, wanted := doc.List(obj, "status", row.Entries), len(doc.List(obj, "spec", row.EntryForEach))
	// A controller may leave the entry of an item that the spec has dropped. It does not count once all the others are up to date.
	current := slices.DeleteFunc(slices.Clone(entries), func(entry any) bool { return subject{obj, conditionsIn(entry)}.isStale(row.Ready) })
	if wanted > 0 && len(current) >= wanted {
		entries = current
	}
	for _, entry := range entries {
		s.conditions = append(s.conditions, conditionsIn(entry)...)
	}
	if len(entries) < wanted {
		return s, waiting("%d of its %d %s have answered", len(entries), wanted, row.EntryForEach)
	}
	return s, Verdict{}
}

// findings describes what each of the tests has found, for those whose result is the given one.
func (s subject) findings(tests []string, result bool) (all []string) {
	for _, test := range tests {
		c, err := parseCheck(test)
		if err != nil {
			all = append(all, err.Error())
		} else if holds, found := c.apply(s); holds == result {
			all = append(all, found)
		}
	}
	return all
}

func (s subject) faults(row kinds.Health) []string {
	return slices.Concat(s.findings(row.Ready, false), s.findings(row.NotReady, true))
}

// isStale reports whether a condition that one of the tests is about is that of an earlier generation, or else all of them are.
// A controller need not touch its other conditions each time.
func (s subject) isStale(tests []string) bool {
	if !IsStatusCurrent(s.obj) && len(s.conditions) > 0 && len(s.current().conditions) == 0 {
		return true
	}
	return slices.ContainsFunc(tests, func(test string) bool {
		c, _ := parseCheck(test)
		return slices.ContainsFunc(s.conditionsOf(c.conditions), func(condition doc.Object) bool { return stale(s.obj, condition) })
	})
}

// current leaves out the conditions of earlier generations.
func (s subject) current() subject {
	s.conditions = slices.DeleteFunc(slices.Clone(s.conditions), func(c doc.Object) bool { return stale(s.obj, c) })
	return s
}

// explain joins the first faults and the details, without saying anything twice.
func explain(faults []string, details ...string) string {
	const most = 2
	reason := faults[0]
	for _, text := range slices.Concat(faults[1:min(most, len(faults))], details) {
		if _, why, isCondition := strings.Cut(text, " is True ("); !strings.Contains(reason, text) && (!isCondition || !strings.Contains(reason, why)) {
			reason += "; " + text
		}
	}
	return reason
}

// childsFault says what is wrong with the newest of the objects that obj owns, if anything is.
func (around Surroundings) childsFault(obj doc.Object) string {
	owned := slices.DeleteFunc(slices.Clone(around.Children), func(child doc.Object) bool { return !object.OwnedBy(child, obj) })
	if len(owned) == 0 {
		return ""
	}
	newest := slices.MaxFunc(owned, byAge)
	v := Judge(newest, Surroundings{AllKinds: true, Rows: around.Rows})
	if v.State == Ready {
		return ""
	}
	return object.RefOf(newest).Kind + " " + object.RefOf(newest).Name + ": " + v.Reason
}

// byAge puts the newest object last.
func byAge(a, b doc.Object) int {
	return cmp.Or(cmp.Compare(doc.String(a, "metadata", "creationTimestamp"), doc.String(b, "metadata", "creationTimestamp")),
		cmp.Compare(object.RefOf(a).Name, object.RefOf(b).Name))
}
