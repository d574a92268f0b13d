package generated

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"tenon/internal/doc"
	"tenon/internal/helm/render"
)

// A Keeper brings the kept values of some functions up to date with a chart.
type Keeper struct {
	Functions []string
	// Others holds the values of the other functions, as far as they are known.
	Others Set
	// Render returns the chart's objects and hooks.
	Render func(render.Source) ([]doc.Object, error)
	// Find, if set, returns the live object that a rendered one stands for, or nil. A value that is not kept yet is taken from there.
	Find func(doc.Object) (doc.Object, error)
	// Changed says that the chart or its values are not what they were when the values were last brought up to date.
	Changed bool
	// Now, if set, has the certificates renewed that are past half their life by then.
	Now time.Time
}

// Update returns the values to keep, and those of them that are newly generated.
// A value that the chart no longer asks for stays, so a change that is reverted loses nothing.
func (k Keeper) Update(old Set) (kept, fresh Set, err error) {
	usable := Set{}
	for id, v := range old {
		if k.Changed {
			v.Holds = nil
		}
		if !v.isDue(k.Now) {
			usable[id] = v
		}
	}
	switch kept, fresh, err = k.complete(usable); {
	case err != nil || len(kept) == 0:
	case k.Changed && len(fresh) < len(kept):
		return k.renew(kept, fresh)
	case !k.Changed && len(old) == 0 && len(fresh) > 0 && k.Find != nil:
		err = k.hold(kept, fresh)
	}
	return kept, fresh, err
}

// complete finds a value for each call that the chart makes: an old one, one from the live objects, or a new one.
func (k Keeper) complete(old Set) (kept, fresh Set, err error) {
	if k.isCurrent(old) {
		return old, nil, nil
	}
	// A render with all new values shows what the chart asks for, and where each value goes.
	wanted, out, err := k.render(nil)
	if err != nil {
		return nil, nil, err
	}
	found, unclaimed := match(wanted, old, out.fields)
	if k.Find != nil {
		if err := k.recover(found, wanted, out); err != nil {
			return nil, nil, err
		}
	}
	maps.DeleteFunc(found, func(_ render.CallID, v Value) bool { return v.isDue(k.Now) })
	dropBrokenChains(found, wanted)
	used := wanted
	if len(found) > 0 {
		if used, _, err = k.render(merged(wanted, found)); err != nil {
			return nil, nil, err
		}
	}
	fresh = maps.Clone(used)
	maps.DeleteFunc(fresh, func(id render.CallID, v Value) bool { return found[id].Result == v.Result })
	maps.Copy(unclaimed, used)
	return unclaimed, fresh, nil
}

func (k Keeper) answers(function string) bool { return slices.Contains(k.Functions, function) }

// source answers the keeper's own functions with own.
func (k Keeper) source(own render.Source) render.Source {
	return func(call render.Call) (render.Result, error) {
		if k.answers(call.Function) {
			return own(call)
		}
		return k.Others.OrStandIns(call)
	}
}

// render returns the values that a render uses, given some known ones.
func (k Keeper) render(known Set) (Set, output, error) {
	recorder := NewRecorder(known)
	objects, err := k.Render(k.source(recorder.Answer))
	out := outputOf(objects)
	return out.locate(recorder.Used), out, err
}

// isCurrent reports whether the chart asks only for known values, and puts them where it did. It generates nothing, which is quick.
func (k Keeper) isCurrent(old Set) bool {
	if len(old) == 0 {
		return false
	}
	used, lacking := Set{}, false
	objects, err := k.Render(k.source(func(call render.Call) (render.Result, error) {
		v, known := old.answer(call)
		used[call.CallID], lacking = v, lacking || !known
		return old.OrStandIns(call)
	}))
	if err != nil || lacking {
		return false
	}
	return len(used) == 0 || maps.EqualFunc(used, outputOf(objects).locate(used), func(was, now Value) bool { return slices.Equal(was.Places, now.Places) })
}

// match pairs the calls of a render with old values. A chart's next version may add, drop or move calls, so
// a value goes first to the call that fills its field. Its position among the calls counts only if that field has gone.
func match(wanted, old Set, fields map[Place]bool) (found, unclaimed Set) {
	found, unclaimed = Set{}, Set{}
	maps.Copy(unclaimed, old)
	for _, fits := range []func(want, have Value) bool{
		func(want, have Value) bool { return want.CallID == have.CallID && want.sharesPlaceWith(have) },
		func(want, have Value) bool { return want.Function == have.Function && want.sharesPlaceWith(have) },
		func(want, have Value) bool {
			return want.CallID == have.CallID && !slices.ContainsFunc(have.Places, func(p Place) bool { return fields[p] })
		},
	} {
		for _, want := range wanted.Values() {
			candidates := unclaimed.Values()
			i := slices.IndexFunc(candidates, func(have Value) bool { return fits(want, have) })
			if _, paired := found[want.CallID]; i >= 0 && !paired {
				v := candidates[i]
				delete(unclaimed, v.CallID)
				v.CallID = want.CallID
				found[v.CallID] = v
			}
		}
	}
	return found, unclaimed
}

// Values lists a set's values in a fixed order.
func (s Set) Values() []Value {
	return slices.SortedFunc(maps.Values(s), func(a, b Value) int {
		return cmp.Or(strings.Compare(a.File, b.File), strings.Compare(a.Function, b.Function), a.Ordinal-b.Ordinal)
	})
}

// SetOf is the reverse of Values.
func SetOf(values []Value) Set {
	s := Set{}
	for _, v := range values {
		s[v.CallID] = v
	}
	return s
}

// HasAllOf reports whether the set has each result of another, under whichever call.
func (s Set) HasAllOf(other Set) bool {
	known := s.Values()
	return !slices.ContainsFunc(other.Values(), func(v Value) bool {
		return !slices.ContainsFunc(known, func(have Value) bool { return have.Result == v.Result })
	})
}
