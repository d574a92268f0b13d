package awsnative_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/util/json"

	"tenon/internal/aws/schema"
	"tenon/internal/aws/table"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

func TestTheTestsRefuseAnyEndpointButLoopback(t *testing.T) {
	for _, address := range []string{"https://cloudcontrolapi.example", "http://192.0.2.1", "http://127.0.0.1.example", ""} {
		_, err := endpoints(address) // it only reads the text
		Mentions(t, err, "loopback only")
	}
}

// sweepEvery thins the sweep out: it takes one type in so many. The build tag slow makes it take all.
var sweepEvery = 10

// TestSweep takes the types through their life, and holds the docs to the result.
func TestSweep(t *testing.T) {
	if testing.Short() {
		t.Skip("-short runs only the quick tests")
	}
	a := start(t)
	var names []string
	for some := range slices.Chunk(table.Names(), sweepEvery) {
		names = append(names, some[0])
	}
	outcomes, errs := make([]string, len(names)), make([]error, len(names))
	var group errgroup.Group
	group.SetLimit(8)
	for i, name := range names {
		group.Go(func() error {
			outcomes[i], errs[i] = a.sweep(t.Context(), name)
			return nil
		})
	}
	Must(t, group.Wait())

	docs, err := os.ReadFile("../../../docs/aws-native.md")
	Must(t, err)
	_, failing, _ := strings.Cut(string(docs), "These types cannot be updated")
	cannotBeUpdated, _, _ := strings.Cut(failing, "\n\n")
	counts := map[string]int{}
	for i, name := range names {
		if errs[i] == nil {
			counts[outcomes[i]]++
			counts["pass"]++
		}
		if listed := strings.Contains(failing, "`"+name+"`"); listed != (errs[i] != nil) {
			t.Errorf("%s: listed in the docs as failing: %v; error: %.600v", name, listed, errs[i])
		}
		unsendable := strings.Contains(cannotBeUpdated, "`"+name+"`")
		if said := strings.Contains(fmt.Sprint(errs[i]), "no update can carry it"); unsendable != said || unsendable != (errs[i] != nil && noPatchIsValid(name)) {
			t.Errorf("%s: listed in the docs as unsendable: %v; error: %.600v", name, unsendable, errs[i])
		}
	}
	if sweepEvery > 1 {
		return // the docs count all types
	}
	Mentions(t, strings.Join(strings.Fields(string(docs)), " "), fmt.Sprintf("%d of the %d types pass: %d are updated, %d are replaced, and %d have no input that can vary",
		counts["pass"], len(names), counts["updated"], counts["replaced"], counts["fixed"]))
	if counts["pass"]*100 < len(names)*98 {
		t.Errorf("only %d of %d types pass", counts["pass"], len(names))
	}
}

// noPatchIsValid reports whether a type requires a top-level property that is both write-only and
// create-only. A patch without it fails validation, and one with it changes a create-only value.
func noPatchIsValid(name string) bool {
	data, _ := table.Schema(name)
	var s sampler
	return json.Unmarshal(data, &s.schema) == nil && slices.ContainsFunc(doc.List(s.schema, "required"), func(property any) bool {
		pointer := "/properties/" + doc.String(property)
		return s.listed("writeOnlyProperties", pointer) && s.listed("createOnlyProperties", pointer)
	})
}

// sweep is create, no diff, refresh, no diff; the same after a change; and delete.
func (a *account) sweep(ctx context.Context, name string) (outcome string, err error) {
	data, _ := table.Schema(name)
	var raw doc.Object
	t, err := schema.Parse(data)
	if err = errors.Join(err, json.Unmarshal(data, &raw)); err != nil {
		return "", err
	}
	first, err := a.sample(name, raw)
	if err != nil {
		return "", fmt.Errorf("no valid input was found: %w", err)
	}
	second, outcome := a.vary(name, raw, first)
	if outcome == "updated" && t.Lacks("update") {
		outcome = "replaced"
	}

	r := a.resource(name)
	for _, model := range []doc.Object{first, second} {
		if model == nil {
			break
		}
		program := doc.Map(t.Shape().ToSDK(model))
		if r.ID != "" {
			lines, err := r.Diff(ctx, program)
			if err != nil || len(lines) == 0 || strings.Contains(strings.Join(lines, " "), "REPLACE") != (outcome == "replaced") {
				return "", errors.Join(err, fmt.Errorf("it should be %s, but the diff is %v", outcome, lines))
			}
		}
		if err := r.Settle(ctx, program); err != nil {
			return "", err
		}
		if err := received(raw, model, r.desired(), first, outcome == "updated" && !reflect.DeepEqual(model, first)); err != nil {
			return "", err
		}
	}
	id := r.ID
	if err := r.Destroy(ctx); err != nil || a.Desired(name, id) != nil {
		return "", errors.Join(err, errors.New("it was not deleted"))
	}
	return outcome, nil
}

// received checks what the handler got. A create must bring every property. An
// update must bring the changed one, and every write-only one that AWS would accept.
func received(raw, model, desired, first doc.Object, updated bool) error {
	s := sampler{schema: raw}
	for name, want := range model {
		pointer := "/properties/" + name
		if updated && reflect.DeepEqual(want, first[name]) && (!s.listed("writeOnlyProperties", pointer) || s.touchesCreateOnly(pointer)) {
			continue
		}
		if diff := cmp.Diff(want, desired[name]); diff != "" && (!updated || doc.Map(want) == nil && doc.List(want) == nil || s.listed("writeOnlyProperties", pointer)) {
			return fmt.Errorf("the handler got another %s: %s", name, diff)
		}
	}
	return nil
}

func (s sampler) touchesCreateOnly(pointer string) bool {
	return slices.ContainsFunc(doc.List(s.schema, "createOnlyProperties"), func(p any) bool { return strings.HasPrefix(doc.String(p)+"/", pointer+"/") })
}

const variants = 6

// sample returns a valid model with the required properties, and as many others as stay valid.
func (a *account) sample(name string, raw doc.Object) (model doc.Object, err error) {
	for attempt := range 2 * variants {
		model = doc.Map(sampler{schema: raw, variant: attempt % variants, rich: attempt >= variants}.value(raw, "/properties"))
		if err = a.Validate(name, model); err == nil {
			break
		}
	}
	if err != nil {
		return nil, err
	}
	for _, property := range inputsOf(raw) {
		if richer := a.with(name, raw, model, property, func(any) bool { return true }); richer != nil {
			model = richer
		}
	}
	return model, nil
}

func inputsOf(raw doc.Object) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(doc.Map(raw, "properties"))), func(name string) bool {
		return sampler{schema: raw}.readOnly("/properties/" + name)
	})
}

// with returns a valid copy of the model with an acceptable value for one property, or nil.
func (a *account) with(name string, raw, model doc.Object, property string, acceptable func(any) bool) doc.Object {
	for attempt := range 2 * variants {
		v := sampler{schema: raw, variant: attempt % variants, rich: attempt < variants}.value(doc.Map(raw, "properties", property), "/properties/"+property)
		candidate := doc.Overlay(model, nil)
		if candidate[property] = v; acceptable(v) && a.Validate(name, candidate) == nil {
			return candidate
		}
	}
	return nil
}

// vary changes one property: one that can be updated, if there is such a one.
func (a *account) vary(name string, raw, model doc.Object) (doc.Object, string) {
	s := sampler{schema: raw}
	for _, outcome := range []string{"updated", "replaced"} {
		for _, property := range inputsOf(raw) {
			pointer := "/properties/" + property
			if outcome == "updated" && (s.touchesCreateOnly(pointer) || s.listed("primaryIdentifier", pointer)) ||
				outcome == "replaced" && !s.listed("createOnlyProperties", pointer) || model[property] == nil {
				continue
			}
			// The same letters in another order or case could be the same value.
			letters := func(v any) []byte { return slices.Sorted(slices.Values([]byte(strings.ToLower(fmt.Sprint(v))))) }
			if varied := a.with(name, raw, model, property, func(v any) bool { return !slices.Equal(letters(v), letters(model[property])) }); varied != nil {
				return varied, outcome
			}
		}
	}
	return nil, "fixed"
}
