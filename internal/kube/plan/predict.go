package plan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/merge"
	"sigs.k8s.io/structured-merge-diff/v6/typed"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/object"
)

// Predict returns the object's content after the plan, before the server's
// defaults and admission. Dry runs do not build on each other, so the server
// cannot be asked what an apply does after an edit of the owners.
func (plan Plan) Predict(live doc.Object) (doc.Object, error) {
	owners := plan.Owners
	if owners == nil {
		var err error
		if owners, err = field.ReadOwners(live); err != nil {
			return nil, err
		}
	}
	if plan.Body == nil {
		return object.Content(live), nil
	}
	const us, version = "us", "same"
	managers := fieldpath.ManagedFields{}
	for i, entry := range owners {
		name := strconv.Itoa(i)
		if entry.Is(plan.me) {
			name = us
		}
		managers[name] = fieldpath.NewVersionedSet(entry.Fields, version, entry.Operation == field.Apply)
	}

	before, err := plan.shape.Parseable().FromUnstructured(object.Content(live), typed.AllowDuplicates)
	if err != nil {
		return nil, fmt.Errorf("the live object does not fit its schema: %w", err)
	}
	body, err := parseBody(plan.shape, plan.Body)
	if err != nil {
		return nil, err
	}
	updater := (&merge.UpdaterBuilder{Converter: sameVersion{}, ReturnInputOnNoop: true}).BuildUpdater()
	after, _, err := updater.Apply(before, body, version, managers, us, true)
	if err != nil {
		return nil, err
	}
	predicted := plan.shape.WithoutNulls(doc.Map(after.AsValue().Unstructured()))
	if plan.ByMerge {
		plan.restore(predicted)
	}
	return predicted, nil
}

// InOrder returns the content of the server's answer to the body with the items of each list in the body's order, or nil if they are
// in it already. The apply of an old server, such as 1.22.4, leaves the items that exist where they are, and puts new ones last.
func (plan Plan) InOrder(answer doc.Object) (sorted doc.Object) {
	stored := plan.shape.Tree(object.Content(answer))
	for list := range plan.shape.Tree(object.Content(plan.Body)).All() {
		if doc.List(list.Value) != nil && list.Divisible() && reordered(stored.Find(list.Path), list) {
			sorted = doc.Clone(doc.Map(stored.Value))
			plan.shape.Put(sorted, list.Path, doc.Clone(inOrderOf(list, stored.Find(list.Path))))
			stored = plan.shape.Tree(sorted)
		}
	}
	return sorted
}

// restore puts into an apply's result what only a merge patch can keep: the body's repeated items, and its empty structs.
func (plan Plan) restore(applied doc.Object) {
	body := plan.shape.Tree(object.Content(plan.Body))
	for _, item := range body.Repeats() {
		plan.shape.Put(applied, item.Path, item.Value)
		plan.shape.Put(applied, item.Parent.Path, inOrderOf(item.Parent, plan.shape.Tree(applied).Find(item.Parent.Path)))
	}
	for leaf := range body.Leaves() {
		if leaf.Divisible() && plan.shape.Tree(applied).Find(leaf.Path) == nil {
			plan.shape.Put(applied, leaf.Path, leaf.Value)
		}
	}
}

// Validate returns what is wrong with a body's form.
func Validate(shape field.Shape, body doc.Object) error {
	_, err := parseBody(shape, body)
	return err
}

// isMistake reports whether a repeated item only hides the earlier one, as a variable does unless some value refers to that.
func isMistake(repeat *field.Node) bool {
	reference := "$(" + doc.String(repeat.Value, "name") + ")"
	return repeat.BuiltInType() == "EnvVar" && !doc.Any(repeat.Parent.Value, func(v any) bool { return strings.Contains(doc.String(v), reference) })
}

// parseBody leaves out the repeated items, which the merge cannot take.
func parseBody(shape field.Shape, body doc.Object) (*typed.TypedValue, error) {
	content := doc.Clone(object.Content(body))
	for _, item := range slices.Backward(shape.Tree(body).Repeats()) {
		if !isMistake(item) {
			shape.Remove(content, item.Path)
		}
	}
	parsed, err := shape.Parseable().FromUnstructured(content)
	if err != nil {
		return nil, fmt.Errorf("the inputs do not fit the kind's schema: %w", err)
	}
	return parsed, nil
}

// sameVersion takes the paths of all versions to agree.
type sameVersion struct{}

func (sameVersion) Convert(v *typed.TypedValue, _ fieldpath.APIVersion) (*typed.TypedValue, error) {
	return v, nil
}

func (sameVersion) IsMissingVersionError(error) bool { return false }
