// Package deviation lists the fields in which a live object is not as declared, with what the next update
// does about each. Unlike a plan's diff, the list has every leaf, and what a person has added. It does no I/O.
package deviation

import (
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/finding"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/resize"
)

// A search holds the object while its deviations are listed.
type search struct {
	plan.View
	in    plan.Input
	found []finding.Field
}

// All lists what plan.Make finds different in the live object, and after that its Additions. An ignored field is not listed.
func All(in plan.Input) ([]finding.Field, error) {
	in, err := withForgotten(in)
	if err != nil {
		return nil, err
	}
	made, err := plan.Make(in)
	if err != nil {
		return nil, err
	}
	s := &search{in: in}
	if s.View, err = plan.ViewOf(in); err != nil {
		return nil, err
	}
	s.add(finding.Conflicting, made.Conflicts...)
	s.add(finding.Yielded, made.Yields...)
	s.add(finding.Restored, made.Displaced...)
	for _, change := range made.Changes {
		s.add(finding.Restored, s.changedBy(change, made.Lingering)...)
	}
	err = s.addAdditions()
	return s.found, err
}

// Additions lists the fields that a person has added to a whole resource's object.
func Additions(in plan.Input) (_ []finding.Field, err error) {
	s := &search{in: in}
	if s.View, err = plan.ViewOf(in); err == nil {
		err = s.addAdditions()
	}
	return s.found, err
}

// add completes and lists those of the fields that are not listed yet.
func (s *search) add(fate finding.Fate, fields ...finding.Field) {
	facts := kinds.Of(object.RefOf(s.in.Live).GroupKind)
	for _, f := range fields {
		if slices.ContainsFunc(s.found, f.Overlaps) {
			continue
		}
		live := s.Live.Find(f.Path)
		if live != nil {
			f.Owners = s.authors(live)
		}
		f.Fate, f.Secret = fate, s.WasEverSecret(f)
		if f.Ours == any(forgotten) {
			f.Ours, f.Forgotten, f.Note = nil, true, "a refresh under the official provider has stored this in place of the program's value"
		}
		isSealed := doc.Bool(s.in.Live, "immutable") && slices.Contains(facts.Data, f.At[0].Key)
		isImmutable := live != nil && (isSealed || slices.ContainsFunc(facts.Immutable, func(p field.Pattern) bool { return p.Covers(live) }))
		if fate == finding.Restored && isImmutable && !s.isResized(f.Path) {
			f.Fate, f.Note = finding.Conflicting, "the field is immutable"
		}
		s.found = append(s.found, f)
	}
}

// isResized reports whether a field is a StatefulSet's claim templates, and differs only in sizes. An update restores those.
func (s *search) isResized(path fieldpath.Path) bool {
	if s.in.Scope != plan.Whole || !path.Equals(resize.TemplatesPath) || !resize.Differs(s.in.Live, s.in.Now) {
		return false
	}
	return s.in.Kind.Shape.Tree(resize.WithSizesOf(s.in.Now, s.in.Live)).Find(path).PartOf(s.Live.Find(path))
}

// forgotten stands for a declared value that is known only to differ from the live one.
const forgotten = "\x00forgotten"

// withForgotten allows for the official provider's refresh, which writes live values over the program's. A
// manager that applies owns all it declares, so an input that only others own now has been changed by them.
func withForgotten(in plan.Input) (plan.Input, error) {
	if !in.Last.Inherited {
		return in, nil
	}
	v, err := plan.ViewOf(in)
	if err != nil {
		return in, err
	}
	applied := v.Owners.HeldBy(field.Manager{Name: in.Manager, Operation: field.Apply}.Is)
	in.Now = doc.Clone(in.Now)
	for leaf := range v.Now.Leaves() {
		live := v.Live.Find(leaf.Path)
		if applied.Empty() || live == nil || !leaf.Equal(live) || leaf.Divisible() || leaf.IsKey() || leaf.IsItem() || v.Written.Has(leaf.Path) {
			continue
		}
		item := leaf
		for item.Parent != nil && !item.IsItem() {
			item = item.Parent
		}
		// That refresh pairs list items by position, so an item that is not ours says nothing about the program.
		if len(v.Owners.Of(leaf.Path)) > 0 && (item.Parent == nil || applied.Has(item.Path)) {
			in.Kind.Shape.Put(in.Now, leaf.Path, forgotten)
		}
	}
	return in, nil
}

// changedBy returns the live values that one change of a plan overwrites, adds or removes.
func (s *search) changedBy(change plan.Change, lingering []finding.Field) []finding.Field {
	if change.Path == nil {
		return nil
	}
	var fields []finding.Field
	if change.Op == plan.Remove {
		for leaf := range s.Live.Find(change.Path).Leaves() {
			if f := s.Undeclared(leaf); !namesItsItem(leaf) && !slices.ContainsFunc(lingering, f.Overlaps) {
				fields = append(fields, f)
			}
		}
		return fields
	}
	for leaf := range s.Now.Find(change.Path).Leaves() {
		if live := s.Live.Find(leaf.Path); !leaf.Equal(live) && !namesItsItem(leaf) {
			fields = append(fields, s.Declared(outermostLacking(leaf, s.Live, func(n *field.Node) bool { return n.IsItem() || n.IsStruct() })))
		}
	}
	return fields
}

// outermostLacking returns the outermost chosen node around a leaf that another tree lacks, or else the leaf.
// If that node has only one value besides its keys, as a variable does, it returns that value.
func outermostLacking(leaf, other *field.Node, chosen func(*field.Node) bool) *field.Node {
	outermost := leaf.OutermostLacking(other, chosen)
	if values := slices.DeleteFunc(slices.Collect(outermost.Leaves()), (*field.Node).IsKey); len(values) == 1 {
		return values[0]
	}
	return outermost
}

// namesItsItem reports whether a leaf is a key, which the path of any other field of its list item spells out.
func namesItsItem(leaf *field.Node) bool {
	return leaf.IsKey() && slices.ContainsFunc(leaf.Parent.Children(), func(n *field.Node) bool { return !n.IsKey() })
}

// authors returns the managers besides ours that own a live node, or something in it.
func (s *search) authors(n *field.Node) []field.Manager {
	for n.Inner() {
		n = n.Parent
	}
	var authors []field.Manager
	for inside := range n.All() {
		for _, m := range s.OwnersOf(inside) {
			if !s.IsUs(m) && !slices.ContainsFunc(authors, m.Is) {
				authors = append(authors, m)
			}
		}
	}
	return authors
}

// kubectlsNotes lists the annotations with which kubectl restarts pods and labels a revision. They configure nothing.
var kubectlsNotes = []string{"kubectl.kubernetes.io/restartedAt", "kubernetes.io/change-cause"}

// addAdditions lists the live fields of a whole resource that the program does not declare, and that
// only a person's tools have written. A list item that is new as a whole is one field.
func (s *search) addAdditions() error {
	if s.in.Scope != plan.Whole || !slices.ContainsFunc(object.Managers(s.in.Live), plan.StandsForPerson) {
		return nil
	}
	inputs, err := plan.Import(s.in.Kind.Shape, s.in.Live)
	asked := s.in.Kind.Shape.Tree(inputs)
	isPersonsItem := func(n *field.Node) bool { return n.IsItem() && arePeople(s.Owners.Of(n.Path)) }
	consider := func(n *field.Node) {
		// Whoever writes without server-side apply also owns the defaults that the server fills in.
		isMeant := asked.Find(n.Path) != nil && !n.IsUsualDefault() && !slices.Contains(kubectlsNotes, n.Name())
		authors := s.authors(n)
		isPersons := len(authors) > 0 && arePeople(authors)
		if !isMeant || !isPersons || namesItsItem(n) || s.Ignores(n) {
			return
		}
		added, fate := outermostLacking(n, s.Now, isPersonsItem), finding.Yielded
		if slices.ContainsFunc(s.authors(added), func(m field.Manager) bool { return !s.in.Options.Yield.Gives(m, added) }) {
			fate = finding.Left
		}
		s.add(fate, s.Undeclared(added))
	}
	for leaf := range s.Live.Leaves() {
		declared := s.Now.Find(leaf.Path)
		if !s.Declares(leaf.Path) {
			consider(leaf)
		} else if declared != nil && doc.Map(leaf.Value) != nil {
			// A map that is owned as a whole, such as a Service's selector, keeps an added key through a release's upgrade.
			for _, entry := range leaf.Children() {
				if declared.Peer(entry) == nil {
					consider(entry)
				}
			}
		}
	}
	return err
}
