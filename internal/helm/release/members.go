package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"tenon/internal/doc"
	helmplan "tenon/internal/helm/plan"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
	"tenon/internal/parallel"
)

// This file says what a release's objects are called on the cluster, and reads them.

type member = helmplan.Member

// flatten is manifest.Flatten, but it also takes an object that the server is to name.
func flatten(documents []manifest.Document) ([]manifest.Document, error) {
	var objects []manifest.Document
	for _, d := range manifest.Items(documents) {
		if object.RefOf(d.Object).Name == "" && doc.String(d.Object, "metadata", "generateName") != "" {
			objects = append(objects, d)
			continue
		}
		checked, err := manifest.Flatten([]manifest.Document{d})
		if err != nil {
			return nil, err
		}
		objects = append(objects, checked...)
	}
	return objects, nil
}

func (r Release) place(objects []manifest.Document) []member {
	members := make([]member, len(objects))
	for i, d := range objects {
		members[i] = r.rules().Place(d.Object)
	}
	return members
}

// objectsOf returns the objects of the revisions, each once, as the first revision that has it declares it.
// A manifest that cannot be read adds none: Helm wrote nothing of it either.
func (r Release) objectsOf(revisions ...*Revision) []manifest.Document {
	var all []manifest.Document
	seen := map[object.Ref]bool{}
	for _, v := range revisions {
		if v == nil {
			continue
		}
		objects, _ := v.Objects()
		members := r.place(objects)
		for i, m := range members {
			if !seen[m.Ref] {
				all = append(all, objects[i])
			}
		}
		for _, m := range members {
			seen[m.Ref] = true
		}
	}
	return all
}

// locate is place with each kind's scope from the cluster. Documents that declare one object are laid over each other.
func (r Release) locate(ctx context.Context, objects []manifest.Document) ([]member, error) {
	placed := r.place(objects)
	err := cmp.Or(parallel.Each(placed, func(i int, m member) error {
		served, err := r.Cluster.AnyVersion(ctx, m.GVK)
		if err == nil && !served.Namespaced {
			placed[i].Ref.Namespace = ""
		} else if err != nil && cluster.FaultOf(err) != cluster.NotServed {
			return fmt.Errorf("%s: %w", m.Ref, err)
		}
		return nil
	})...)
	return helmplan.Merged(placed), err
}

// Refs returns the identities that rendered objects have on the cluster. A custom
// resource is given with and without a namespace, since its kind may have either scope.
func (r Release) Refs(objects []manifest.Document) []object.Ref {
	refs := helmplan.Refs(r.place(objects))
	for _, ref := range refs {
		if !kinds.BuiltIn(ref.Group) {
			refs = append(refs, object.Ref{GroupKind: ref.GroupKind, Name: ref.Name})
		}
	}
	return refs
}

// A found is a member with its live object, which is nil if there is none or if err says why it could not be read.
type found struct {
	member
	resource cluster.Resource
	live     doc.Object
	err      error
}

// liveRef is the live object's identity, whose namespace is sure.
func (f found) liveRef() object.Ref { return object.RefOf(f.live) }

// readEach looks for each of the objects.
func (r Release) readEach(ctx context.Context, members []member) []found {
	all := make([]found, len(members))
	parallel.Each(members, func(i int, m member) error {
		f := &all[i]
		if f.member = m; m.Ref.Name != "" { // otherwise the server names it
			f.resource, f.live, f.err = r.Cluster.Find(ctx, m.GVK, m.Ref)
		}
		return nil
	})
	return all
}

// readSome is readEach for the chosen objects. The others are taken not to exist.
func (r Release) readSome(ctx context.Context, members []member, chosen func(member) bool) []found {
	read := r.readEach(ctx, slices.DeleteFunc(slices.Clone(members), func(m member) bool { return !chosen(m) }))
	all := make([]found, len(members))
	for i, m := range members {
		if all[i].member = m; chosen(m) {
			all[i], read = read[0], read[1:]
		}
	}
	return all
}

// read returns those of the objects that exist, and the first failure to read one.
func (r Release) read(ctx context.Context, members []member) (existing []found, err error) {
	for _, f := range r.readEach(ctx, members) {
		if f.err != nil && err == nil {
			err = fmt.Errorf("%s could not be read: %w", f.Ref, f.err)
		} else if f.live != nil {
			existing = append(existing, f)
		}
	}
	return existing, err
}

// kindByKind does the work for objects that Helm has sorted: for those of one kind in parallel, and
// for one kind after the other. It stops after the first kind in which there is a failure.
func kindByKind(objects []found, work func(int, found) error) error {
	for start, end := 0, 0; start < len(objects); start = end {
		for end < len(objects) && objects[end].GVK.Kind == objects[start].GVK.Kind {
			end++
		}
		if err := errors.Join(parallel.Each(objects[start:end], func(i int, f found) error { return work(start+i, f) })...); err != nil {
			return err
		}
	}
	return nil
}
