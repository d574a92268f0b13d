package apply

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/crdcheck"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
)

// This file checks the objects of a CRD before its schema changes.

// A CRDHarm says why a CRD must not be upgraded.
type CRDHarm struct {
	// Name is the CRD's. Lines each name an object, and what would happen to it.
	Name  string
	Lines []string
}

func (h *CRDHarm) Error() string {
	return fmt.Sprintf("the new schema of %s does not fit its objects, so nothing was changed:\n  %s\n"+
		"Change or delete those objects first, in an update of their own. To upgrade the CRD all the same, "+
		"run with TENON_ALLOW_CRD_CHANGES=%[1]s, or put that name in the provider's allowCrdChanges", h.Name, strings.Join(h.Lines, "\n  "))
}

// checkCRD refuses the plan for a CRD if it would harm objects, as can the delete of a Patch that has widened its schema.
func (u *updater) checkCRD(ctx context.Context, live doc.Object) error {
	if object.RefOf(live).GroupKind != kinds.CRD || u.plan.Body == nil {
		return nil
	}
	next, err := u.plan.Predict(live)
	if err != nil {
		return nil //nolint:nilerr // the server refuses such a body, in better words
	}
	return u.CheckCRD(ctx, live, next, false)
}

// CheckCRD returns a CRDHarm if objects would lose a field or become invalid once the live CRD is the next one. If the user has allowed that, it only warns.
// An upgrade that isOptional, since nobody has asked for it, is also refused whenever the objects cannot be read.
func (j Job) CheckCRD(ctx context.Context, live, next doc.Object, isOptional bool) error {
	name, upgrade := object.RefOf(live).Name, crdcheck.Compare(live, next)
	lines, err := j.harms(ctx, live, upgrade.Checks)
	switch fault := cluster.FaultOf(err); {
	case ctx.Err() != nil || fault.Offline() || fault == cluster.Unanswered:
		return errors.Join(err, ctx.Err())
	case err != nil && len(upgrade.Dropped) > 0:
		lines = append(lines, fmt.Sprintf("it drops %s, and the objects could not be read: %v", strings.Join(doc.FirstFew(upgrade.Dropped, 3), ", "), err))
	case err != nil && isOptional:
		lines = append(lines, "its objects could not be read: "+err.Error())
	case err != nil: // no data is at stake, and this upgrade may be what repairs a conversion webhook
		j.Report.Warn("its objects could not be checked against the new schema: " + err.Error())
	}
	if len(lines) == 0 {
		return nil
	}
	harm := &CRDHarm{name, doc.FirstFew(lines, 20)}
	if allows := j.Options.AllowsCRDChange; allows == nil || !allows(name) {
		return harm
	}
	j.Report.Warn("the new schema does not fit these objects, as allowCrdChanges permits:\n  " + strings.Join(harm.Lines, "\n  "))
	return nil
}

// harms returns a line for each thing that an object would suffer. Beside an error it returns those that it has found so far.
func (j Job) harms(ctx context.Context, crd doc.Object, checks []*crdcheck.Check) (lines []string, err error) {
	kind, _ := object.DefinedKind(crd)
	seen := map[string]bool{} // an object is checked in each version, mostly with the same result
	note := func(line string) {
		if !seen[line] {
			seen[line], lines = true, append(lines, doc.Printable(line))
		}
	}
	for _, check := range checks {
		objects, err := j.objectsOf(ctx, crd, kind.WithVersion(check.Version))
		if err != nil {
			return lines, err
		}
		for _, obj := range objects {
			harm := check.Harm(ctx, obj)
			if harm.Lost != nil {
				note(fmt.Sprintf("%s would lose %s", object.RefOf(obj), strings.Join(doc.FirstFew(harm.Lost, 5), ", ")))
			}
			if harm.Invalid != nil {
				note(fmt.Sprintf("%s would become invalid: %s", object.RefOf(obj), strings.Join(doc.FirstFew(harm.Invalid, 3), "; ")))
			}
		}
	}
	return lines, nil
}

// objectsOf lists a CRD's objects in one version, as they will be once their chart has written them too.
func (j Job) objectsOf(ctx context.Context, crd doc.Object, gvk schema.GroupVersionKind) (objects []doc.Object, err error) {
	r, err := j.Cluster.Resource(ctx, gvk)
	if cluster.FaultOf(err) == cluster.NotServed && !cluster.IsEstablished(crd) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	listed, err := r.List(cluster.Repeating(ctx), "", "")
	if err != nil {
		return nil, err
	}
	for _, live := range listed {
		declared, isRedeclared := j.redeclared(object.RefOf(live))
		switch {
		case object.Terminating(live), isRedeclared && (declared == nil || doc.HasUnknown(declared)):
		case isRedeclared:
			shape, err := r.Shape(ctx)
			if err != nil {
				return nil, err
			}
			objects = append(objects, crdcheck.Redeclared(shape, live, declared))
		default:
			objects = append(objects, live)
		}
	}
	return objects, nil
}

func (j Job) redeclared(ref object.Ref) (doc.Object, bool) {
	if j.Redeclared == nil {
		return nil, false
	}
	return j.Redeclared(ref)
}
