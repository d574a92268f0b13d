package release

import (
	"context"

	helmplan "tenon/internal/helm/plan"
	"tenon/internal/kube/object"
)

func (r Release) mending() helmplan.Mending {
	if r.mendsDrift() {
		return helmplan.MendAll
	}
	return helmplan.MendNothing
}

func (r Release) wanted(context.Context, []object.Ref) []object.Ref { return nil }
