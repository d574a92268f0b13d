package object

import (
	"context"
	"slices"
	"strings"

	"tenon/internal/doc"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/resource"
	"tenon/internal/provider/wire"
)

// Check implements resource.Resource.
func (o *Object) Check(ctx context.Context, n resource.Naming) (wire.Document, []resource.BadInput, error) {
	if o.run.Skips(ctx, o.req) {
		return o.req.OldInputs, nil, nil
	}
	obj := state.ToCluster(doc.Overlay(journal.Without(o.req.News.Object), nil))
	o.completeType(obj)
	obj, err := o.withSchemas(obj)
	if err != nil {
		return o.req.News, nil, err
	}
	o.req.News.Object = obj
	if bad := slices.Concat(checkShape(obj), checkSecretData(obj)); len(bad) > 0 {
		return o.req.News, bad, nil
	}
	for _, key := range object.ServerMetadata {
		doc.Delete(obj, "metadata", key)
	}
	object.FoldStringData(obj)
	if object.RefOf(obj).GroupKind == kinds.CRD {
		delete(obj, "status")
	}
	o.run.NoteScope(obj)
	o.dropUnknownFields(ctx, obj)
	o.dropOverriddenVariables(obj)
	o.keepLegacyMarks(obj)
	unnamed := object.RefOf(obj).Name == ""
	bad := slices.Concat(o.name(obj, n), o.checkAnnotations(obj))
	if o.isPatch() && o.run.Settings.ClientSide {
		bad = append(bad, resource.Bad(doc.Keys("kind"), "a Patch needs server-side apply: give it a provider with enableServerSideApply"))
	}
	if doc.At(obj, "metadata", "namespace") == nil || doc.At(obj, "metadata", "namespace") == "" {
		doc.Delete(obj, "metadata", "namespace")
		if o.run.Settings.Namespace != "" && o.namespaced(ctx, obj) {
			doc.Set(obj, o.run.Settings.Namespace, "metadata", "namespace")
		}
	}
	if unnamed && len(bad) == 0 {
		if err := o.nameAfterLeftover(ctx, obj, n); err != nil {
			return o.req.News, nil, err
		}
	}
	o.noteChecked(obj)
	secrets := inputSecrets(o.req.News)
	if len(secrets) > 0 && !o.isPatch() {
		o.run.Record.Secrets.Put(object.RefOf(obj), secrets)
	}
	checked := o.packInputs(wire.Document{Object: obj, Secrets: secrets})
	checked.Object = state.Exact(checked.Object)
	return checked, bad, nil
}

// completeType fills in from the token what the SDKs would have sent.
func (o *Object) completeType(obj doc.Object) {
	if obj["apiVersion"] == nil || obj["apiVersion"] == "core/v1" {
		obj["apiVersion"] = o.req.Token.GroupVersion().String()
	}
	if obj["kind"] == nil {
		obj["kind"] = strings.TrimSuffix(o.req.Token.Kind, "Patch")
	}
}

// namespaced reports whether the object's kind lives in namespaces. A wrong yes is harmless: the write drops the namespace.
func (o *Object) namespaced(ctx context.Context, obj doc.Object) bool {
	kind, old := object.RefOf(obj).GroupKind, object.RefOf(o.req.OldInputs.Object)
	if old.GroupKind == kind && old.Namespace != "" && !kinds.BuiltIn(kind.Group) && !o.run.Record.CRDScopes.Has(kind) {
		return true
	}
	namespaced, err := o.run.ScopeOf(ctx, obj)
	if err != nil {
		return o.run.Cluster == nil || old.GroupKind != kind
	}
	return namespaced
}
