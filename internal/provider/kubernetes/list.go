package kubernetes

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/doc"
	"tenon/internal/kube/object"
	"tenon/internal/provider/wire"
)

// A list is a resource such as ConfigMapList. The cluster stores no lists, so
// each item is handled as a resource of its own, matched to its stored state by name.
type list struct{ *call }

var itemsPath = doc.Keys("items")

func itemsOf(d wire.Document) []wire.Document {
	items := make([]wire.Document, len(doc.List(d.Object, "items")))
	for i := range items {
		items[i] = d.Sub(itemsPath.Index(i))
	}
	return items
}

func (l list) join(items []wire.Document) wire.Document {
	joined := wire.Document{Object: doc.Object{"apiVersion": l.token.GroupVersion().String(), "kind": l.token.Kind}}
	objects := make([]any, len(items))
	for i, item := range items {
		objects[i] = item.Object
		joined.Secrets = append(joined.Secrets, item.SecretsAt(itemsPath.Index(i))...)
	}
	joined.Object["items"] = objects
	return joined
}

func indexOf(items []wire.Document, wanted doc.Object) int {
	want := object.RefOf(wanted)
	return slices.IndexFunc(items, func(item wire.Document) bool {
		have := object.RefOf(item.Object)
		return have.Name == want.Name && (have.Namespace == want.Namespace || object.ClusterScoped(want.GroupKind))
	})
}

// item returns the call for one object, with what the engine has stored about it.
func (l list) item(news wire.Document, about doc.Object) *call {
	c := *l.call
	c.token.Kind = strings.TrimSuffix(c.token.Kind, "List")
	c.news, c.oldInputs, c.outputs, c.ignoreChanges = news, wire.Document{}, wire.Document{}, nil
	if olds := itemsOf(l.oldInputs); indexOf(olds, about) >= 0 {
		c.oldInputs = olds[indexOf(olds, about)]
	}
	if outputs := itemsOf(l.outputs); indexOf(outputs, about) >= 0 {
		c.outputs = outputs[indexOf(outputs, about)]
	}
	position := itemsPath.Index(indexOf(itemsOf(l.news), about)).String()
	for _, path := range l.ignoreChanges {
		for _, prefix := range []string{position + ".", "items[*]."} {
			if rest, found := strings.CutPrefix(path, prefix); found {
				c.ignoreChanges = append(c.ignoreChanges, rest)
			}
		}
	}
	c.openLog()
	return &c
}

// unidentified reports whether a preview cannot tell yet which objects the list has.
func (l list) unidentified() bool {
	return doc.IsUnknown(l.news.Object["items"]) || slices.ContainsFunc(doc.List(l.news.Object, "items"), func(item any) bool {
		return doc.IsUnknown(doc.At(item, "metadata", "name")) || doc.IsUnknown(doc.At(item, "metadata", "namespace"))
	})
}

func (l list) check(ctx context.Context, _ naming) (wire.Document, []fault, error) {
	if l.unidentified() {
		return l.news, nil, nil
	}
	if items := l.news.Object["items"]; items != nil && doc.List(items) == nil {
		return l.news, []fault{{itemsPath, "must be a list"}}, nil
	}
	var checked []wire.Document
	var faults []fault
	for i, item := range itemsOf(l.news) {
		at := itemsPath.Index(i)
		if object.RefOf(item.Object).Name == "" {
			faults = append(faults, fault{at, "an item of a List needs metadata.name"})
			continue
		}
		c := l.item(item, item.Object)
		inputs, found, err := c.resource().check(ctx, naming{})
		if err != nil {
			return l.news, nil, c.fail(err)
		}
		if kind := doc.String(inputs.Object, "kind"); kind != c.token.Kind {
			found = append(found, fault{doc.Keys("kind"), fmt.Sprintf("a %s cannot hold a %s", l.token.Kind, kind)})
		} else if indexOf(checked, inputs.Object) >= 0 {
			found = append(found, fault{doc.Keys("metadata", "name"), "an earlier item has the same name"})
		}
		for _, f := range found {
			faults = append(faults, fault{slices.Concat(at, f.at), f.reason})
		}
		checked = append(checked, inputs)
	}
	return l.join(checked), faults, nil
}

func (l list) diff(ctx context.Context) (difference, error) {
	d := difference{deleteFirst: true}
	news, stored := itemsOf(l.news), itemsOf(l.outputs)
	whole := wire.DiffEntry{At: itemsPath, Kind: pulumirpc.PropertyDiff_UPDATE, FromInputs: true}
	if l.unidentified() {
		d.entries = append(d.entries, whole)
		return d, nil
	}
	if len(news) != len(stored) {
		d.entries = append(d.entries, whole)
	}
	for i, item := range news {
		if indexOf(stored, item.Object) != i {
			d.entries = append(d.entries, whole)
		}
		c := l.item(item, item.Object)
		if c.outputs.Object == nil {
			continue
		}
		inner, err := c.resource().diff(ctx)
		if err == nil && inner.replaces() {
			err = errors.New("this change needs a new object, which an item of a List cannot get: rename the item, or make it a resource of its own")
		}
		if err != nil {
			return d, c.fail(err)
		}
		for _, e := range inner.entries {
			e.At = slices.Concat(itemsPath.Index(i), e.At)
			d.entries = append(d.entries, e)
		}
	}
	return d, nil
}

func (l list) create(ctx context.Context) (outcome, error) {
	o, err := l.update(ctx)
	if err != nil && len(itemsOf(o.outputs)) == 0 {
		return outcome{}, err
	}
	return o, err
}

// update writes the declared items, then deletes the dropped ones. Whatever
// fails, the outputs list every object that exists.
func (l list) update(ctx context.Context) (outcome, error) {
	if l.unidentified() {
		return outcome{outputs: l.news}, nil
	}
	var kept []wire.Document
	var errs []error
	news := itemsOf(l.news)
	for _, item := range news {
		c := l.item(item, item.Object)
		write := c.resource().create
		if c.outputs.Object != nil {
			write = c.resource().update
		}
		o, err := write(ctx)
		errs = append(errs, c.fail(err))
		if o.outputs.Object != nil {
			kept = append(kept, o.outputs)
		} else if c.outputs.Object != nil {
			kept = append(kept, c.outputs)
		}
	}
	for _, old := range itemsOf(l.outputs) {
		if indexOf(news, old.Object) >= 0 || l.preview {
			continue
		}
		if c := l.item(wire.Document{}, old.Object); errors.Join(errs...) == nil {
			if errs = append(errs, c.fail(c.resource().delete(ctx))); errors.Join(errs...) == nil {
				continue
			}
		}
		kept = append(kept, old)
	}
	return outcome{id: l.urn.Name(), outputs: l.join(kept)}, errors.Join(errs...)
}

func (l list) read(ctx context.Context, id string) (outcome, error) {
	if l.outputs.Object["items"] == nil {
		return outcome{}, errors.New("a List cannot be imported: import its items as resources of their own")
	}
	var found []wire.Document
	var unready []error
	for _, old := range itemsOf(l.outputs) {
		c := l.item(wire.Document{}, old.Object)
		o, err := c.resource().read(ctx, object.RefOf(old.Object).ID())
		if o.outputs.Object != nil {
			found, unready = append(found, o.outputs), append(unready, c.fail(err))
		} else if err != nil {
			return outcome{}, c.fail(err)
		}
	}
	return outcome{id: id, outputs: l.join(found), inputs: l.oldInputs}, errors.Join(unready...)
}

func (l list) delete(ctx context.Context) error {
	var errs []error
	for _, old := range itemsOf(l.outputs) {
		c := l.item(wire.Document{}, old.Object)
		errs = append(errs, c.fail(c.resource().delete(ctx)))
	}
	return errors.Join(errs...)
}
