//go:build slow

package awsnative_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/util/json"

	"tenon/internal/aws/schema"
	"tenon/internal/aws/table"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

// These tests try one sort of edit on every type whose schema allows it.

// A subject is a type with its schema as a document.
type subject struct {
	*schema.Type
	raw doc.Object
}

func subjectOf(t *testing.T, name string) (s subject) {
	data, err := table.Schema(name)
	Must(t, err)
	s.Type, err = schema.Parse(data)
	Must(t, err)
	Must(t, json.Unmarshal(data, &s.raw))
	return s
}

// An edit changes a model at one path. It returns false if it has nothing to change.
type edit func(model doc.Object, path schema.Pointer) bool

// editEveryType makes the edit at some paths of each type, and checks that the handler gets the result.
func editEveryType(t *testing.T, paths func(subject) []schema.Pointer, change edit) {
	const mostPaths = 4
	t.Parallel()
	var group errgroup.Group
	group.SetLimit(16)
	var tried atomic.Int32
	for _, name := range table.Names() {
		s := subjectOf(t, name)
		chosen := slices.DeleteFunc(paths(s), func(p schema.Pointer) bool { return s.CreateOnly.Cover(p) || s.ReadOnly.Cover(p) })
		isUpdatable := s.Handlers != nil && !s.Lacks("update") && !noPatchIsValid(name)
		if len(chosen) == 0 || !isUpdatable || name == addonType { // the stand-in's add-on refuses an update without ResolveConflicts
			continue
		}
		group.Go(func() error {
			t.Run(name, func(t *testing.T) {
				a := open(t)
				for _, path := range chosen[:min(len(chosen), mostPaths)] {
					if before, after := a.edited(s, path, change); before != nil {
						tried.Add(1)
						if err := a.wantSent(s, path, before, after); err != nil {
							t.Errorf("%s: %.400v", path.Text(), err)
						}
					}
				}
			})
			return nil
		})
	}
	Must(t, group.Wait())
	t.Log(tried.Load(), "edits")
	Equal(t, "some edits were tried", tried.Load() > 100, true)
}

// edited returns two valid models that differ by the edit, or nil.
func (a *account) edited(s subject, path schema.Pointer, change edit) (before, after doc.Object) {
	for variant := range variants {
		before = doc.Map(sampler{schema: s.raw, variant: variant, through: "/properties/" + path.Text()}.value(s.raw, "/properties"))
		after = doc.Clone(before)
		if change(after, path) && a.Validate(s.Name, before) == nil && a.Validate(s.Name, after) == nil {
			return before, after
		}
	}
	return nil, nil
}

func (a *account) wantSent(s subject, path schema.Pointer, before, after doc.Object) error {
	r, ctx := a.resource(s.Name), a.t.Context()
	if err := r.Up(ctx, doc.Map(s.Shape().ToSDK(before))); err != nil {
		return err
	}
	defer a.Remove(s.Name, r.ID)
	if err := r.Settle(ctx, doc.Map(s.Shape().ToSDK(after))); err != nil {
		if strings.Contains(err.Error(), "no update can carry it") {
			return nil // AWS accepts no patch for it, and the error says so
		}
		return err
	}
	if have, want := path.Select(r.desired()), path.Select(after); !reflect.DeepEqual(have, want) {
		return fmt.Errorf("the handler got %v, not %v", have, want)
	}
	return nil
}

func TestDroppingAnyWriteOnlyValueIsSent(t *testing.T) {
	editEveryType(t, func(s subject) []schema.Pointer {
		return slices.DeleteFunc(slices.Clone(s.WriteOnly), func(p schema.Pointer) bool { return p.Text() == s.NameRule().Property })
	}, func(model doc.Object, path schema.Pointer) bool {
		had := len(path.Select(model)) > 0
		for _, parent := range path[:len(path)-1].Select(model) {
			delete(doc.Map(parent), path[len(path)-1])
		}
		return had && len(path.Select(model)) == 0
	})
}

func TestReorderingAnyListIsSent(t *testing.T) {
	editEveryType(t, func(s subject) []schema.Pointer {
		isUnordered := func(list schema.Shape) bool { return list.Unordered() && list.ItemKey() == "" } // tags have keys
		isShared := map[string]bool{}
		for _, list := range s.Facts.SharedLists {
			isShared[list.Path] = true
		}
		lists := slices.DeleteFunc(placesIn(s.Shape(), nil, isUnordered), func(p schema.Pointer) bool { return isShared[p.Text()] })
		slices.SortStableFunc(lists, func(a, b schema.Pointer) int { return len(b) - len(a) }) // the deepest are the hardest
		return lists
	}, func(model doc.Object, path schema.Pointer) bool {
		before := doc.Clone(model)
		for _, list := range path.Select(model) {
			slices.Reverse(doc.List(list))
		}
		return !reflect.DeepEqual(before, model)
	})
}

// placesIn returns the paths of the chosen shapes.
func placesIn(shape schema.Shape, at schema.Pointer, chosen func(schema.Shape) bool) (paths []schema.Pointer) {
	const deepest = 5
	if shape.IsFree() || len(at) > deepest {
		return nil
	}
	if chosen(shape) {
		paths = append(paths, at)
	}
	for _, step := range append(shape.Fields(), "*") {
		paths = append(paths, placesIn(shape.Step(step), at.Child(step), chosen)...)
	}
	return paths
}

func TestAValueThatNoUpdateMayCarryBlocksNoOtherEdit(t *testing.T) {
	a := start(t)
	for _, name := range table.Names() {
		s := subjectOf(t, name)
		for _, path := range slices.Concat(s.CreateOnly, s.WriteOnly) {
			isWithheld := len(path) > 1 && s.CreateOnly.Cover(path) && s.WriteOnly.Cover(path)
			// A required create-only object that holds nothing else is not in AWS's model, so no patch is valid.
			isWhole := s.CreateOnly.Cover(path[:1]) && slices.Contains(s.Required, path[0])
			if !isWithheld || isWhole || s.Lacks("update") || noPatchIsValid(name) {
				continue
			}
			before, _ := a.edited(s, path, func(doc.Object, schema.Pointer) bool { return true })
			for _, other := range inputsOf(s.raw) {
				if before == nil || before[other] != nil || (sampler{schema: s.raw}).touchesCreateOnly("/properties/"+other) {
					continue
				}
				if after := a.with(name, s.raw, before, other, func(any) bool { return true }); after != nil {
					r := a.resource(name)
					Must(t, r.Up(t.Context(), doc.Map(s.Shape().ToSDK(before))))
					if err := r.Settle(t.Context(), doc.Map(s.Shape().ToSDK(after))); err != nil {
						t.Errorf("%s with %s, given %s: %.400v", name, path.Text(), other, err)
					}
					a.Remove(name, r.ID)
					break
				}
			}
		}
	}
}

func TestDefaultTagsFitEveryType(t *testing.T) {
	a := start(t, "defaultTags: {tags: {team: checkout}}")
	for _, name := range table.Names() {
		s := subjectOf(t, name)
		model := doc.Map(sampler{schema: s.raw}.value(s.raw, "/properties"))
		property, _ := s.Tags()
		delete(model, property)
		inputs, err := a.resource(name).Check(t.Context(), doc.Map(s.Shape().ToSDK(model)), nil)
		if err != nil {
			continue // the sample is not valid
		}
		checked, _ := s.Shape().FromSDK(inputs.AsMap())
		if tags := checked[property]; tags != nil && !s.Shape().Field(property).Accepts(tags) {
			t.Errorf("%s gets the tags %v", name, tags)
		}
	}
}
