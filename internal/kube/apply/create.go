package apply

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// ExistsError says that a create found an object of its name.
type ExistsError struct {
	Live doc.Object
	// FromThisStack is set if a resource of this very stack wrote it.
	FromThisStack bool
}

func (e *ExistsError) Error() string { return "it already exists" }

// Create makes a whole object, in one request if nothing is in the way.
func (j Job) Create(ctx context.Context, declared doc.Object) (Result, error) {
	j.Manager = j.managerFor(declared)
	result := Result{Memory: plan.Memory{Declared: declared, Manager: j.Manager}, Complete: !j.ClientSide}
	sent := false
	err := j.retry(ctx, func() error {
		r, err := j.Cluster.Resource(ctx, object.GVK(declared))
		if err != nil {
			return err
		}
		result.Resource = r
		sentBefore := sent
		result.Live, err = j.createOnly(ctx, r, declared)
		sent = sent || isHiccup(err)
		if !apierrors.IsConflict(err) && !apierrors.IsAlreadyExists(err) {
			return err
		}

		live, err := r.Get(ctx, object.RefOf(declared))
		switch {
		case err != nil:
			return err
		case live == nil:
			return errRaced
		case object.Terminating(live):
			return arrivalError{errors.New("an earlier object of this name is still being deleted")}
		case sentBefore && writtenBy(live, func(name string) bool { return name == j.Manager }):
			result.Live = live // our own write, whose answer was lost
			return nil
		}
		ref := object.RefOf(live)
		return &ExistsError{live, writtenBy(live, func(name string) bool { return plan.IsNameOf(name, j.Stack, ref) })}
	})
	return result, err
}

// Adopt takes over the object that a create has found, and marks it so that its earlier resource spares it.
func (j Job) Adopt(ctx context.Context, declared, live doc.Object) (Result, error) {
	j.Holder = strings.ToLower(rand.Text())
	return j.Update(ctx, declared, plan.Memory{}, object.UID(live))
}

// createOnly prefers an apply, which owns only what it sends, to a POST, which
// also owns the defaults. An apply would adopt an existing object, but not with
// a resourceVersion that cannot match: that is ignored when it creates.
func (j Job) createOnly(ctx context.Context, r cluster.Resource, declared doc.Object) (doc.Object, error) {
	if doc.HasNull(declared) || j.ClientSide {
		shape, err := r.Shape(ctx)
		if err != nil {
			return nil, err
		}
		declared = shape.WithoutNulls(declared)
		if j.ClientSide { // a POST accepts a repeated list key, after which no update could be worked out
			if err := plan.Validate(shape, declared); err != nil && !j.FreshSchema {
				return nil, err
			}
		}
	}
	if r.Standard && !j.ClientSide {
		live, err := r.Apply(ctx, doc.Overlay(declared, doc.Object{"metadata": doc.Object{"resourceVersion": "1"}}), j.write(false))
		if !IsRefused(err) {
			return live, err
		}
	}
	return r.Create(ctx, declared, j.write(false))
}

// CheckCreatable returns the server's objection to an object's content, if any.
// It is asked before the old object is deleted to make room, so the dry run uses
// another name, and what only the old object's presence causes is passed over.
func (j Job) CheckCreatable(ctx context.Context, declared doc.Object) error {
	r, err := j.Cluster.Resource(ctx, object.GVK(declared))
	if err != nil {
		return Explain(err)
	}
	j.Preview, j.Manager = true, j.managerFor(declared)
	other := "tenon-" + strings.ToLower(rand.Text())[:8]
	_, err = j.createOnly(ctx, r, doc.Overlay(declared, doc.Object{"metadata": doc.Object{"name": other}}))
	incidental := func(c metav1.StatusCause) bool {
		return c.Field == "metadata.name" || strings.Contains(c.Message, "already allocated")
	}
	if found := causes(err); !IsInvalid(err) || len(found) > 0 && !slices.ContainsFunc(found, func(c metav1.StatusCause) bool { return !incidental(c) }) {
		return nil
	}
	return explained{fmt.Sprintf("its replacement would be refused, so it is left as it is: %s",
		strings.ReplaceAll(Explain(err).Error(), other, object.RefOf(declared).Name)), err}
}
