package plan

import (
	"slices"
	"strings"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
)

// Rolls reports whether an edit at a path gives a ConfigMap or a Secret a new name, which restarts
// the pods that use it. With a fixed name, a replacement would restart nothing and leave the pods without it for a moment.
func Rolls(now doc.Object, at doc.Path, mutableData bool) bool {
	return Autonamed(now) && !mutableData && slices.Contains(kinds.Of(object.RefOf(now).GroupKind).Data, at[0].Key)
}

// Autonamed reports whether the provider chose the object's name.
func Autonamed(obj doc.Object) bool { return object.Annotation(obj, AutonamedAnnotation) == "true" }

// replacing returns the program's edits that need a new object. Drift never does,
// and nor does an edit that only catches up with the cluster.
func (p *planner) replacing() *fieldpath.Set {
	patterns, set := p.Scope.replacedBy(p), fieldpath.NewSet()
	if len(patterns) == 0 {
		return set
	}
	for _, source := range p.replacingSources {
		set.Insert(source)
	}
	wrote := p.found.HeldBy(p.wroteForUs)
	for leaf := range p.now.Leaves() {
		live := p.live.Find(leaf.Path)
		if !covered(patterns, leaf) || leaf.Equal(p.last.Find(leaf.Path)) || leaf.Equal(live) || p.isFirstValue(leaf) || p.onlyResizes(leaf) {
			continue
		}
		// In a value that we did not write, what the program leaves out may be defaults.
		if wrote.Has(leaf.Path) || !leaf.PartOf(live) {
			set.Insert(leaf.Path)
		}
	}
	for old := range p.last.Leaves() {
		now, live := p.now.Nearest(old.Path), p.live.Find(old.Path)
		dropped := len(now.Path) < len(old.Path) && !doc.IsUnknown(now.Value)
		// What an interrupted write added is too uncertain a reason to destroy an object that the state has.
		if p.Last.Declared != nil && slices.ContainsFunc(p.Last.Gained, old.Path.Equals) {
			continue
		}
		// The server records no owner for a field that it lets no update change, as in a request for a certificate.
		isOurs := wrote.Has(old.Path) || p.Last.Journal.Created != 0 && p.Holder == "" && len(p.found.Of(old.Path)) == 0
		isSet := live != nil && !live.StoredAsAbsent() && !live.IsDefault()
		if dropped && isOurs && isSet && !p.wasSetByAnother(old) && covered(patterns, old) {
			set.Insert(old.Path)
		}
	}
	return set
}

// isFirstValue reports whether the leaf gives a field that can be set once its first value, or only spells out its absence.
// The cluster may have filled the field in since the object was stored. The server then accepts the same value, and refuses any other.
func (p *planner) isFirstValue(leaf *field.Node) bool {
	return slices.ContainsFunc(kinds.Of(p.ref.GroupKind).SetOnce, func(pattern field.Pattern) bool {
		isUnset := func(tree *field.Node) bool { return all(pattern.Select(tree), (*field.Node).StoredAsAbsent) }
		return pattern.Covers(leaf) && (isUnset(p.live) || isUnset(p.now) && (isUnset(p.last) || p.wasSetByAnother(leaf)))
	})
}

// wasSetByAnother reports whether somebody else holds a field that can be set once. It then stays if the program drops it.
func (p *planner) wasSetByAnother(n *field.Node) bool {
	return covered(kinds.Of(p.ref.GroupKind).SetOnce, n) && !all(p.found.Of(n.Path), p.wroteForUs)
}

// identityChanges compares what names the object. A new API version is still the same object.
func (p *planner) identityChanges() []Change {
	if p.Last.Declared == nil {
		return nil
	}
	live := object.RefOf(p.Live)
	var changes []Change
	add := func(differs, replaces bool, keys ...string) {
		if at := doc.Keys(keys...); differs {
			changes = append(changes, Change{Op: Update, At: at, Replaces: replaces})
		}
	}
	add(doc.String(p.Last.Declared, "apiVersion") != p.me.APIVersion, live.Group != p.ref.Group, "apiVersion")
	add(live.Kind != p.ref.Kind, true, "kind")
	add(live.Name != p.ref.Name, true, "metadata", "name")
	add(live.Namespace != "" && doc.At(p.Now, "metadata", "namespace") != nil && live.Namespace != p.ref.Namespace,
		true, "metadata", "namespace")
	return changes
}

// Replaces reports whether some change of the plan needs a new object.
func (plan Plan) Replaces() bool {
	return slices.ContainsFunc(plan.Changes, func(c Change) bool { return c.Replaces })
}

// EditsAt spells the positions of the program's edits that lie at, inside or around the fields which a
// server's refusal names. If it names none of them, all the edits are returned.
func (plan Plan) EditsAt(fields []string) []string {
	var named, edits []string
	for _, c := range plan.Changes {
		at := c.At.String()
		if c.Drift {
			continue
		}
		if edits = append(edits, at); slices.ContainsFunc(fields, func(f string) bool { return encloses(f, at) || encloses(at, f) }) {
			named = append(named, at)
		}
	}
	if len(named) == 0 {
		return edits
	}
	return named
}

func encloses(outer, inner string) bool {
	rest, found := strings.CutPrefix(inner, outer)
	return found && (rest == "" || rest[0] == '.' || rest[0] == '[')
}
