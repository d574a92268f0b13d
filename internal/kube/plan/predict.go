package plan

import (
	"fmt"
	"strconv"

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
	return plan.shape.WithoutNulls(doc.Map(after.AsValue().Unstructured())), nil
}

// Validate returns what an apply would object to in a body's form.
func Validate(shape field.Shape, body doc.Object) error {
	_, err := parseBody(shape, body)
	return err
}

func parseBody(shape field.Shape, body doc.Object) (*typed.TypedValue, error) {
	parsed, err := shape.Parseable().FromUnstructured(object.Content(body))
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
