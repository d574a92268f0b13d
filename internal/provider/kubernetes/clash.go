package kubernetes

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"

	"tenon/internal/doc"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/field"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/state"
	"tenon/internal/provider/wire"
)

const sameClusterHint = "\n  - if its provider was replaced but leads to the same cluster, give both the same clusterIdentifier"

// waysToAdopt completes the error of a create that found its object there already.
func (c *call) waysToAdopt(ctx context.Context, exists *apply.ExistsError) string {
	ref := object.RefOf(exists.Live)
	adopt := fmt.Sprintf("\n  - to take it over, add the resource option import: %q, or set the provider's upsertExistingObjects", ref.ID())
	alias, holder := `{name: "<its old name>"}`, c.predecessor(ctx, func(r wire.Stored) bool {
		token, err := state.ParseToken(string(r.URN.Type()))
		return err == nil && token.Kind == ref.Kind && object.UID(r.Outputs) == object.UID(exists.Live)
	})
	switch {
	case holder == c.urn:
		return ", and this very resource has it. Nothing was deleted." + sameClusterHint + adopt
	case holder != "":
		return fmt.Sprintf(", and resource %q of this stack has it. Nothing was deleted.", holder.Name()) + renameHint(aliasFor(holder, c.urn)) + adopt
	case !exists.FromThisStack:
		return ", and a create never takes over an object unasked:" + adopt +
			"\n  - to change only some of its fields, use a " + ref.Kind + "Patch" +
			"\n  - if the resource was renamed in the program, add its old name to the aliases option"
	}
	for _, entry := range doc.List(exists.Live, "metadata", "managedFields") {
		m := field.ReadManager(entry)
		if old := object.GVK(doc.Object{"apiVersion": m.APIVersion, "kind": ref.Kind}); plan.IsNameOf(m.Name, c.stack(), ref) && old != c.token.GroupVersionKind {
			alias = fmt.Sprintf("{type: %q}", state.Token{GroupVersionKind: old})
		}
	}
	return ", and this stack made it. Nothing was deleted." + renameHint(alias) + sameClusterHint +
		"\n  - if an interrupted run left it, `tenon doctor` confirms that" + adopt
}

func renameHint(alias string) string {
	return "\n  - if the resource was renamed, moved or retyped in the program, add the resource option aliases: [" + alias + "]"
}

// aliasFor spells the shortest alias that makes one resource the successor of another.
func aliasFor(old, now urn.URN) string {
	switch {
	case old.QualifiedType() == now.QualifiedType():
		return fmt.Sprintf("{name: %q}", old.Name())
	case old.Name() == now.Name() && old.QualifiedType() == old.Type() && now.QualifiedType() == now.Type():
		return fmt.Sprintf("{type: %q}", old.Type())
	}
	return fmt.Sprintf("%q", old)
}

// predecessor finds a resource in the stack's state, or returns "".
func (c *call) predecessor(ctx context.Context, match func(wire.Stored) bool) urn.URN {
	for _, r := range c.stackState(ctx) {
		if r.Managed && match(r) {
			return r.URN
		}
	}
	return ""
}

// abandonedManager returns the name under which an interrupted run of this stack wrote the object, or "".
// A resource that takes the object over goes on under it, or its next change would conflict with it.
func (c *call) abandonedManager(ctx context.Context, live doc.Object) string {
	for _, entry := range doc.List(live, "metadata", "managedFields") {
		name := field.ReadManager(entry).Name
		if !plan.IsNameOf(name, c.stack(), object.RefOf(live)) {
			continue
		}
		stored := c.stackState(ctx)
		if stored != nil && !slices.ContainsFunc(stored, func(r wire.Stored) bool { return state.UsesManager(r.Outputs, name) }) {
			return name
		}
	}
	return ""
}

// stackState returns the stack's resources, or nil if they cannot be had. The engine shows a
// provider no resource but the one in hand, so this asks the CLI, and only once an object is in the way.
func (c *call) stackState(ctx context.Context) []wire.Stored {
	stored, _ := c.exports.Get(c.stack(), func() ([]wire.Stored, error) {
		ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
		defer cancel()
		export, _ := exec.CommandContext(ctx, "pulumi", "stack", "export", "--non-interactive", "--stack="+string(c.urn.Stack())).Output()
		stored, _ := wire.ReadExport(export) // a failure is kept too: it would only happen again
		return stored, nil
	})
	return stored
}
