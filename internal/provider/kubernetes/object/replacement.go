package object

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"tenon/internal/doc"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/resource"
	"tenon/internal/provider/kubernetes/run"
)

// checkReplacement fails a diff that would delete the object before a create that cannot succeed.
// The engine also calls Diff in a refresh, which checks no inputs and replaces nothing.
func (o *Object) checkReplacement(ctx context.Context, d resource.Difference, declared doc.Object, stored state.State) error {
	if !d.DeleteFirst || !d.Replaces() || doc.HasUnknown(declared) || !o.run.Record.Checked.Has(o.req.URN) {
		return nil
	}
	if o.run.Cluster == nil {
		o.doubtReplacement(o.run.NoCluster)
		return nil
	}
	job, err := o.job(declared, stored)
	if err != nil {
		return err
	}
	return o.tryReplacement(ctx, job, declared, stored.Live)
}

// previewReplacement previews a create whose name the object that it replaces still has.
func (o *Object) previewReplacement(ctx context.Context, job apply.Job, declared doc.Object) error {
	old, err := job.Find(ctx, object.GVK(declared), object.RefOf(declared))
	if err != nil {
		return err
	}
	return o.tryReplacement(ctx, job, declared, old)
}

// tryReplacement fails only if the object's content is refused. Anything else gets a warning, since this may
// be a preview: the rest of the run, or the account that runs it, may cure it. Delete checks again.
func (o *Object) tryReplacement(ctx context.Context, job apply.Job, declared, old doc.Object) error {
	rules := &o.run.Record.Rules
	switch t := job.TryCreate(ctx, declared, old); {
	case t.Admission == cluster.Admitted:
	case t.Admission == cluster.ContentRefused && !job.FreshSchema,
		t.Admission == cluster.PolicyRefused && !rules.Has("") && !rules.Has(object.RefOf(declared).Namespace):
		return errors.New(t.Objection())
	default:
		o.doubtReplacement(t.Answer)
	}
	return ctx.Err()
}

func (o *Object) doubtReplacement(reason error) {
	o.req.Log.Warn(fmt.Sprintf("the server could not confirm that its replacement can be created; `pulumi up` asks again before it deletes the object: %v", reason))
}

// noteChecked records in the run that the program declares an object. The engine checks inputs
// with no old ones exactly when it is going to create the resource, for the first time or as a replacement.
func (o *Object) noteChecked(obj doc.Object) {
	record, ref, old := &o.run.Record, keyOf(obj), o.req.OldInputs.Object
	if namespace, governs := admissionScope(ref); governs && !reflect.DeepEqual(state.ToCluster(old), obj) {
		record.Rules.Add(namespace)
	}
	if o.isPatch() {
		return
	}
	if !o.isItem() {
		// The replacement of an auto-named object is checked twice, and gets its new name the second time.
		if earlier, twice := record.Objects.Get(o.req.URN); twice {
			record.Declared.Delete(earlier)
		}
		record.Objects.Put(o.req.URN, ref)
	}
	declaration := run.Declaration{URN: o.req.URN}
	if len(old) == 0 {
		declaration.Awaited, declaration.Redactor = obj, o.req.Redactor
	}
	record.Declared.Put(ref, declaration)
}

// admissionScope reports whether an object decides what the server admits, and in which namespace; "" is all.
func admissionScope(ref object.Ref) (namespace string, governs bool) {
	switch {
	case ref.GroupKind == kinds.Namespace:
		return ref.Name, true // its labels select policies
	case ref.Group == "" && (ref.Kind == "LimitRange" || ref.Kind == "ResourceQuota"):
		return ref.Namespace, true
	}
	return "", ref.Group == "admissionregistration.k8s.io"
}

// noteCreate records in the run that a create has begun. It returns the function to call with its result.
func (o *Object) noteCreate() func(context.Context, resource.Outcome, error) {
	if o.isPatch() {
		return func(context.Context, resource.Outcome, error) {}
	}
	ref := keyOf(o.req.News.Object)
	o.run.Record.Creations.Add(object.RefOf(o.req.News.Object))
	declaration := run.Declaration{URN: o.req.URN}
	if o.req.Preview { // in a real run, this is all that the engine sends for a create whose dependency has failed
		declaration.Awaited, declaration.Redactor = o.req.News.Object, o.req.Redactor
	}
	o.run.Record.Declared.Put(ref, declaration)
	return func(ctx context.Context, out resource.Outcome, err error) {
		if err != nil && out.Outputs.Object == nil {
			o.run.NoteFailedCreate(ctx, o.req, object.GVK(o.req.News.Object), ref)
		}
	}
}

// keyOf is a declared object's identity as the server will have it, without a namespace that its kind has no use for.
func keyOf(declared doc.Object) object.Ref {
	ref := object.RefOf(declared)
	if kinds.Of(ref.GroupKind).ClusterScoped {
		ref.Namespace = ""
	}
	return ref
}

// isItem reports whether the object is one of a List's, which all have the List's URN.
func (o *Object) isItem() bool { return string(o.req.URN.Type().Name()) != o.req.Token.Kind }
