package plan

import (
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
)

// A Fate is what the next update does about a field that is not as declared.
type Fate string

// The four fates. Their names are part of the output of `tenon drift`.
const (
	// Restored means that the declared value is written again, or an undeclared one removed.
	Restored Fate = "restore"
	// Yielded means that the field is left to a controller which is meant to write it.
	Yielded Fate = "yield"
	// Conflicting means that the update fails.
	Conflicting Fate = "conflict"
	// Left means that the update does nothing about it.
	Left Fate = "leave"
)

// A Deviation is a field whose live value is not what the program declares.
type Deviation struct {
	Contested
	Fate Fate
	// Immutable is set if the server will not let the field change back.
	Immutable bool
	// Forgotten is set if the state no longer has the declared value, so that Ours is nil.
	Forgotten bool
}

// Deviations lists what Make finds different in the live object, and after that the fields which
// a person has added to a whole resource's object. An ignored field is not listed.
func Deviations(in Input) ([]Deviation, error) {
	in, err := withForgotten(in)
	if err != nil {
		return nil, err
	}
	made, err := Make(in)
	if err != nil {
		return nil, err
	}
	p, err := newPlanner(in)
	if err != nil {
		return nil, err
	}
	p.applyIgnoreChanges()

	var found []Deviation
	add := func(fate Fate, fields ...Contested) {
		for _, c := range fields {
			if !slices.ContainsFunc(found, func(d Deviation) bool { return Overlap(d.Path, c.Path) }) {
				found = append(found, p.deviation(c, fate))
			}
		}
	}
	add(Conflicting, made.Conflicts...)
	add(Yielded, made.Yields...)
	add(Restored, made.Displaced...)
	for _, change := range made.Changes {
		add(Restored, p.changedBy(change, made.Lingering)...)
	}
	added, err := p.additions()
	for _, d := range added {
		add(d.Fate, d.Contested)
	}
	return found, err
}

// Additions lists only the fields that a person has added to an object.
func Additions(in Input) ([]Deviation, error) {
	p, err := newPlanner(in)
	if err != nil {
		return nil, err
	}
	p.applyIgnoreChanges()
	return p.additions()
}

func (p *planner) additions() ([]Deviation, error) {
	nodes, err := p.addedByHand()
	added := make([]Deviation, len(nodes))
	for i, n := range nodes {
		added[i] = p.deviation(p.contestedLive(n), Left)
		if !p.Options.Yield.Off && all(added[i].Owners, func(m field.Manager) bool { return p.Options.Yield.covers(m, n) }) {
			added[i].Fate = Yielded
		}
	}
	return added, err
}

// forgotten stands for a declared value that is known only to differ from the live one.
const forgotten = "\x00forgotten"

// withForgotten allows for the official provider's refresh, which writes live values over the program's. A
// manager that applies owns all it declares, so an input that only others own now has been changed by them.
func withForgotten(in Input) (Input, error) {
	if !in.Last.Inherited {
		return in, nil
	}
	p, err := newPlanner(in)
	if err != nil {
		return in, err
	}
	applied := p.found.HeldBy(p.me.Is)
	in.Now = doc.Clone(in.Now)
	for leaf := range p.now.Leaves() {
		live := p.live.Find(leaf.Path)
		if applied.Empty() || live == nil || !leaf.Equal(live) || leaf.Divisible() || leaf.IsKey() || leaf.IsItem() || p.writtenByUs.Has(leaf.Path) {
			continue
		}
		item := leaf
		for item.Parent != nil && !item.IsItem() {
			item = item.Parent
		}
		// That refresh pairs list items by position, so an item that is not ours says nothing about the program.
		if len(p.found.Of(leaf.Path)) > 0 && (item.Parent == nil || applied.Has(item.Path)) {
			p.shape.Put(in.Now, leaf.Path, forgotten)
		}
	}
	return in, nil
}

// Overlap reports whether one of two fields is the other, or lies inside it.
func Overlap(a, b fieldpath.Path) bool {
	n := min(len(a), len(b))
	return a[:n].Equals(b[:n])
}

func (p *planner) deviation(c Contested, fate Fate) Deviation {
	live := p.live.Find(c.Path)
	if live != nil {
		c.Owners = p.authors(live)
	}
	// A value that another resource has written as a secret stays one, whoever has changed it since.
	c.Secret = p.mayBeSecret(c) || overlaps(p.StoredSecrets, c.At) || slices.ContainsFunc(p.entries, func(e journal.Entry) bool {
		return e.Manager != p.Manager && overlaps(e.SecretPaths(), c.At)
	})
	d := Deviation{Contested: c, Fate: fate, Forgotten: c.Ours == any(forgotten)}
	if d.Forgotten {
		d.Ours = nil
	}
	if facts := kinds.Of(p.ref.GroupKind); fate == Restored && live != nil {
		sealed := doc.Bool(p.Live, "immutable") && slices.Contains(facts.Data, c.At[0].Key)
		if d.Immutable = sealed || covered(facts.Immutable, live); d.Immutable {
			d.Fate = Conflicting
		}
	}
	return d
}

// changedBy returns the live values that one change of a plan overwrites, adds or removes.
func (p *planner) changedBy(change Change, lingering []Contested) []Contested {
	if change.Path == nil {
		return nil
	}
	var fields []Contested
	if change.Op == Remove {
		for leaf := range p.live.Find(change.Path).Leaves() {
			if !namesItsItem(leaf) && !slices.ContainsFunc(lingering, func(c Contested) bool { return Overlap(c.Path, leaf.Path) }) {
				fields = append(fields, p.contestedLive(leaf))
			}
		}
		return fields
	}
	for leaf := range p.now.Find(change.Path).Leaves() {
		if live := p.live.Find(leaf.Path); !leaf.Equal(live) && !namesItsItem(leaf) {
			fields = append(fields, p.contested(shortest(p.removedAround(leaf))))
		}
	}
	return fields
}

// removedAround returns the outermost struct or list item around a declared leaf that the live object lacks, or else the leaf.
func (p *planner) removedAround(leaf *field.Node) *field.Node {
	outermost := leaf
	for n := leaf; n.Parent != nil && p.live.Find(n.Path) == nil; n = n.Parent {
		if n.IsItem() || n.IsStruct() {
			outermost = n
		}
	}
	return outermost
}

// namesItsItem reports whether a leaf is a key, which the path of any other field of its list item spells out.
func namesItsItem(leaf *field.Node) bool {
	return leaf.IsKey() && slices.ContainsFunc(leaf.Parent.Children(), func(n *field.Node) bool { return !n.IsKey() })
}

// shortest returns the one value of a node that has only one besides its keys, such as a variable. It returns any other node as it is.
func shortest(n *field.Node) *field.Node {
	if values := slices.DeleteFunc(slices.Collect(n.Leaves()), (*field.Node).IsKey); len(values) == 1 {
		return values[0]
	}
	return n
}

// authors returns the managers besides ours that own a live node, or something in it.
func (p *planner) authors(n *field.Node) []field.Manager {
	for n.Inner() {
		n = n.Parent
	}
	var authors []field.Manager
	for inside := range n.All() {
		owners := p.found.Of(inside.Path)
		if p.ref.GroupKind == kinds.Secret && len(inside.At) == 2 && inside.At[0].Key == "data" {
			owners = append(owners, p.found.Of(fieldpath.MakePathOrDie("stringData", inside.Name()))...)
		}
		for _, m := range owners {
			if !p.isUs(m) && !slices.ContainsFunc(authors, m.Is) {
				authors = append(authors, m)
			}
		}
	}
	return authors
}

// kubectlsNotes lists the annotations with which kubectl restarts pods and labels a revision. They configure nothing.
var kubectlsNotes = []string{"kubectl.kubernetes.io/restartedAt", "kubernetes.io/change-cause"}

// addedByHand returns the live fields of a whole resource that the program does not declare, and that
// only a person's tools have written. A list item that is new as a whole is one field.
func (p *planner) addedByHand() ([]*field.Node, error) {
	if p.Scope != Whole || !slices.ContainsFunc(object.Managers(p.Live), isKnownPerson) {
		return nil, nil
	}
	inputs, err := Import(p.shape, p.Live)
	asked := p.shape.Tree(inputs)
	var added []*field.Node
	consider := func(n *field.Node) {
		// Whoever writes without server-side apply also owns the defaults that the server fills in.
		if asked.Find(n.Path) == nil || n.IsUsualDefault() || slices.Contains(kubectlsNotes, n.Name()) ||
			namesItsItem(n) || covered(p.Options.Ignore, n) || field.Within(p.ignored, n.Path) {
			return
		}
		if authors := p.authors(n); len(authors) > 0 && all(authors, isKnownPerson) {
			added = append(added, shortest(newest(n, p.now)))
		}
	}
	for leaf := range p.live.Leaves() {
		declared := p.now.Find(leaf.Path)
		if !p.declared(leaf.Path) {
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
	return slices.Compact(added), err
}

// isKnownPerson leaves out whoever wrote before the server tracked owners.
func isKnownPerson(m field.Manager) bool { return isPerson(m) && m.Name != "before-first-apply" }
