// Package list is a resource such as ConfigMapList. The cluster stores no lists, so each
// item is handled as a resource of its own, and matched to its stored state by name.
// The items are of one kind, so none needs another, and they are handled in parallel.
package list

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/doc"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/parallel"
	"tenon/internal/provider/kubernetes/resource"
	"tenon/internal/provider/kubernetes/run"
	"tenon/internal/provider/wire"
)

// A List answers one request.
type List struct {
	run *run.Run
	req *resource.Request
	// newItem returns the resource that serves one item.
	newItem func(*resource.Request) resource.Resource
}

// New returns the resource that a request is about.
func New(r *run.Run, req *resource.Request, newItem func(*resource.Request) resource.Resource) List {
	return List{r, req, newItem}
}

// Title is empty, since each error names its item.
func (List) Title() string { return "" }

// An item is one object of the list, with the request that it answers.
type item struct {
	resource.Resource
	req *resource.Request
}

func (i item) fail(err error) error { return i.req.Fail(i, err) }

var itemsPath = doc.Keys("items")

func itemsOf(d wire.Document) []wire.Document {
	items := make([]wire.Document, len(doc.List(d.Object, "items")))
	for i := range items {
		items[i] = d.Sub(itemsPath.Index(i))
	}
	return items
}

func (l List) join(items []wire.Document) wire.Document {
	joined := wire.Document{Object: doc.Object{"apiVersion": l.req.Token.GroupVersion().String(), "kind": l.req.Token.Kind}}
	objects := make([]any, len(items))
	for i, entry := range items {
		objects[i] = entry.Object
		joined.Secrets = append(joined.Secrets, entry.SecretsAt(itemsPath.Index(i))...)
	}
	joined.Object["items"] = objects
	return joined
}

// present leaves out the items that have no object.
func present(items []wire.Document) []wire.Document {
	return slices.DeleteFunc(items, func(entry wire.Document) bool { return entry.Object == nil })
}

func indexOf(items []wire.Document, wanted doc.Object) int {
	want := object.RefOf(wanted)
	return slices.IndexFunc(items, func(entry wire.Document) bool {
		have := object.RefOf(entry.Object)
		return have.Name == want.Name && (have.Namespace == want.Namespace || kinds.Of(want.GroupKind).ClusterScoped)
	})
}

// item returns the resource for one object, with what the engine has stored about it.
func (l List) item(news wire.Document, about doc.Object) item {
	it := item{req: new(*l.req)}
	it.req.Token.Kind = strings.TrimSuffix(it.req.Token.Kind, "List")
	it.req.News, it.req.OldInputs, it.req.Outputs, it.req.IgnoreChanges = news, wire.Document{}, wire.Document{}, nil
	if olds := itemsOf(l.req.OldInputs); indexOf(olds, about) >= 0 {
		it.req.OldInputs = olds[indexOf(olds, about)]
	}
	if outputs := itemsOf(l.req.Outputs); indexOf(outputs, about) >= 0 {
		it.req.Outputs = outputs[indexOf(outputs, about)]
	}
	position := itemsPath.Index(indexOf(itemsOf(l.req.News), about)).String()
	for _, path := range l.req.IgnoreChanges {
		for _, prefix := range []string{position + ".", "items[*]."} {
			if rest, found := strings.CutPrefix(path, prefix); found {
				it.req.IgnoreChanges = append(it.req.IgnoreChanges, rest)
			}
		}
	}
	it.req.OpenLog(l.run.Engine)
	it.Resource = l.newItem(it.req)
	return it
}

// unidentified reports whether a preview cannot tell yet which objects the list has.
func (l List) unidentified() bool {
	return doc.IsUnknown(l.req.News.Object["items"]) || slices.ContainsFunc(doc.List(l.req.News.Object, "items"), func(entry any) bool {
		return doc.IsUnknown(doc.At(entry, "metadata", "name")) || doc.IsUnknown(doc.At(entry, "metadata", "namespace"))
	})
}

// Check implements resource.Resource.
func (l List) Check(ctx context.Context, _ resource.Naming) (wire.Document, []resource.BadInput, error) {
	if l.unidentified() {
		return l.req.News, nil, nil
	}
	if items := l.req.News.Object["items"]; items != nil && doc.List(items) == nil {
		return l.req.News, []resource.BadInput{resource.Bad(itemsPath, "must be a list")}, nil
	}
	var checked []wire.Document
	var bad []resource.BadInput
	for i, entry := range itemsOf(l.req.News) {
		at := itemsPath.Index(i)
		if object.RefOf(entry.Object).Name == "" {
			bad = append(bad, resource.Bad(at, "an item of a List needs metadata.name"))
			continue
		}
		it := l.item(entry, entry.Object)
		inputs, found, err := it.Check(ctx, resource.Naming{})
		if err != nil {
			return l.req.News, nil, it.fail(err)
		}
		if kind := doc.String(inputs.Object, "kind"); kind != it.req.Token.Kind {
			found = append(found, resource.Bad(doc.Keys("kind"), fmt.Sprintf("a %s cannot hold a %s", l.req.Token.Kind, kind)))
		} else if indexOf(checked, inputs.Object) >= 0 {
			found = append(found, resource.Bad(doc.Keys("metadata", "name"), "an earlier item has the same name"))
		}
		for _, f := range found {
			bad = append(bad, resource.Bad(slices.Concat(at, f.At), f.Reason))
		}
		checked = append(checked, inputs)
	}
	return l.join(checked), bad, nil
}

// Diff implements resource.Resource.
func (l List) Diff(ctx context.Context) (resource.Difference, error) {
	d := resource.Difference{DeleteFirst: true}
	news, stored := itemsOf(l.req.News), itemsOf(l.req.Outputs)
	whole := wire.DiffEntry{At: itemsPath, Kind: pulumirpc.PropertyDiff_UPDATE, FromInputs: true}
	if l.unidentified() {
		d.Entries = append(d.Entries, whole)
		return d, nil
	}
	if len(news) != len(stored) {
		d.Entries = append(d.Entries, whole)
	}
	for i, entry := range news {
		if indexOf(stored, entry.Object) != i {
			d.Entries = append(d.Entries, whole)
		}
		it := l.item(entry, entry.Object)
		if it.req.Outputs.Object == nil {
			continue
		}
		inner, err := it.Diff(ctx)
		if err == nil && inner.Replaces() {
			err = errors.New("this change needs a new object, which an item of a List cannot get: rename the item, or make it a resource of its own")
		}
		if err != nil {
			return d, it.fail(err)
		}
		for _, e := range inner.Entries {
			e.At = slices.Concat(itemsPath.Index(i), e.At)
			d.Entries = append(d.Entries, e)
		}
	}
	return d, nil
}

// Create implements resource.Resource.
func (l List) Create(ctx context.Context) (resource.Outcome, error) {
	out, err := l.Update(ctx)
	if err != nil && len(itemsOf(out.Outputs)) == 0 {
		return resource.Outcome{}, err
	}
	return out, err
}

// Update writes the declared items, then deletes the dropped ones. Whatever
// fails, the outputs list every object that exists.
func (l List) Update(ctx context.Context) (resource.Outcome, error) {
	if l.unidentified() {
		return resource.Outcome{Outputs: l.req.News}, nil
	}
	news := itemsOf(l.req.News)
	kept := make([]wire.Document, len(news))
	errs := parallel.Each(news, func(i int, entry wire.Document) error {
		it := l.item(entry, entry.Object)
		write := it.Create
		if kept[i] = it.req.Outputs; kept[i].Object != nil {
			write = it.Update
		}
		out, err := write(ctx)
		if out.Outputs.Object != nil {
			kept[i] = out.Outputs
		}
		return it.fail(err)
	})
	dropped := slices.DeleteFunc(itemsOf(l.req.Outputs), func(old wire.Document) bool { return indexOf(news, old.Object) >= 0 })
	if l.req.Preview {
		errs, dropped = append(errs, l.previewDeletes(ctx, dropped)...), nil
	}
	if errors.Join(errs...) == nil {
		if errs = l.checkDeletes(ctx, dropped); errors.Join(errs...) == nil {
			errs = l.delete(ctx, dropped)
			for i, err := range errs {
				if err == nil {
					dropped[i] = wire.Document{}
				}
			}
		}
	}
	kept = present(append(kept, dropped...))
	return resource.Outcome{ID: l.req.URN.Name(), Outputs: l.join(kept)}, errors.Join(errs...)
}

// Read implements resource.Resource.
func (l List) Read(ctx context.Context, id string) (resource.Outcome, error) {
	if l.req.Outputs.Object["items"] == nil {
		return resource.Outcome{}, errors.New("a List cannot be imported: import its items as resources of their own")
	}
	stored := itemsOf(l.req.Outputs)
	found := make([]wire.Document, len(stored))
	errs := parallel.Each(stored, func(i int, old wire.Document) error {
		it := l.item(wire.Document{}, old.Object)
		out, err := it.Read(ctx, object.RefOf(old.Object).ID())
		found[i] = out.Outputs
		return it.fail(err)
	})
	for i, err := range errs {
		if err != nil && found[i].Object == nil {
			return resource.Outcome{}, err
		}
	}
	return resource.Outcome{ID: id, Outputs: l.join(present(found)), Inputs: l.req.OldInputs}, errors.Join(errs...)
}

// Delete implements resource.Resource. The engine keeps the whole list in the state
// after an error, so no item is deleted if the delete of any would be refused.
func (l List) Delete(ctx context.Context) error {
	stored := itemsOf(l.req.Outputs)
	if err := errors.Join(l.checkDeletes(ctx, stored)...); err != nil {
		return err
	}
	return errors.Join(l.delete(ctx, stored)...)
}

func (l List) checkDeletes(ctx context.Context, stored []wire.Document) []error {
	return parallel.Each(stored, func(_ int, old wire.Document) error {
		it := l.item(wire.Document{}, old.Object)
		if checker, can := it.Resource.(deleteChecker); can {
			return it.fail(checker.CheckDelete(ctx))
		}
		return nil
	})
}

// previewDeletes reports the plans for the dropped items, if those have been asked for.
func (l List) previewDeletes(ctx context.Context, stored []wire.Document) []error {
	return parallel.Each(stored, func(_ int, old wire.Document) error {
		it := l.item(wire.Document{}, old.Object)
		if checker, can := it.Resource.(deleteChecker); can && l.req.Log.WantsPlans() {
			return it.fail(checker.PreviewDelete(ctx, false))
		}
		return nil
	})
}

func (l List) delete(ctx context.Context, stored []wire.Document) []error {
	return parallel.Each(stored, func(_ int, old wire.Document) error {
		it := l.item(wire.Document{}, old.Object)
		return it.fail(it.Delete(ctx))
	})
}

// A deleteChecker is a resource whose delete can be refused. A rendered file's cannot.
type deleteChecker interface {
	CheckDelete(context.Context) error
	PreviewDelete(ctx context.Context, isReplaced bool) error
}
