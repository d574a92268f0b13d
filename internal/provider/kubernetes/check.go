package kubernetes

import (
	"context"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/doc"
	"tenon/internal/helm/render"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/ready"
	"tenon/internal/kube/state"
	"tenon/internal/provider/wire"
)

// A fault is an input that cannot be used.
type fault struct {
	at     doc.Path
	reason string
}

// Check implements the protocol.
func (p *Provider) Check(ctx context.Context, req *pulumirpc.CheckRequest) (*pulumirpc.CheckResponse, error) {
	c, err := p.newCall(req.GetUrn(), req.GetNews(), req.GetOlds(), nil)
	if err != nil {
		return nil, err
	}
	inputs, faults, err := c.resource().check(ctx, naming{req.GetRandomSeed(), req.GetAutonaming()})
	if err != nil {
		return nil, c.fail(err)
	}
	response := &pulumirpc.CheckResponse{Inputs: inputs.Encode()}
	for _, f := range faults {
		// With a property, the engine would print its value.
		response.Failures = append(response.Failures, &pulumirpc.CheckFailure{Reason: c.redactor.Redact(f.at.String() + ": " + f.reason)})
	}
	return response, nil
}

func (c *call) check(ctx context.Context, n naming) (wire.Document, []fault, error) {
	if c.isSkipped(ctx) {
		return c.oldInputs, nil, nil
	}
	obj := state.ToCluster(doc.Overlay(c.news.Object, nil))
	c.completeType(obj)
	c.news.Object = obj
	if faults := slices.Concat(shapeFaults(obj), secretFaults(obj)); len(faults) > 0 {
		return c.news, faults, nil
	}
	for _, key := range object.ServerMetadata {
		doc.Delete(obj, "metadata", key)
	}
	object.FoldStringData(obj)
	if object.RefOf(obj).GroupKind == object.CRD {
		delete(obj, "status")
	}
	c.noteScope(obj)
	c.dropStrays(ctx, obj)
	c.keepLegacyMarks(obj)
	faults := slices.Concat(c.name(obj, n), c.annotationFaults(obj))
	if c.isPatch() && c.settings.clientSide {
		faults = append(faults, fault{doc.Keys("kind"), "a Patch needs server-side apply: give it a provider with enableServerSideApply"})
	}
	if doc.At(obj, "metadata", "namespace") == nil || doc.At(obj, "metadata", "namespace") == "" {
		doc.Delete(obj, "metadata", "namespace")
		if c.settings.namespace != "" && c.namespaced(ctx, obj) {
			doc.Set(obj, c.settings.namespace, "metadata", "namespace")
		}
	}
	secrets := inputSecrets(c.news)
	if len(secrets) > 0 && !c.isPatch() {
		c.secrets.Store(object.RefOf(obj), secrets)
	}
	return wire.Document{Object: state.Exact(obj), Secrets: secrets}, faults, nil
}

// isSkipped reports whether skipUpdateUnreachable leaves the resource as it is.
func (c *call) isSkipped(ctx context.Context) bool {
	skip := c.settings.skipUnreachable && c.settings.renderTo == "" && len(c.oldInputs.Object) > 0 && cluster.IsUnreachable(c.ping(ctx))
	if skip {
		c.log.Warn("the cluster is unreachable and skipUpdateUnreachable is set, so this resource is left as it is")
	}
	return skip
}

// ping returns an error if the cluster does not answer.
func (c *call) ping(ctx context.Context) error {
	if c.cluster == nil {
		return c.noCluster
	}
	_, err := c.cluster.ServedVersions(ctx, object.ConfigMap)
	return err
}

// completeType fills in from the token what the SDKs would have sent.
func (c *call) completeType(obj doc.Object) {
	if obj["apiVersion"] == nil || obj["apiVersion"] == "core/v1" {
		obj["apiVersion"] = c.token.GroupVersion().String()
	}
	if obj["kind"] == nil {
		obj["kind"] = strings.TrimSuffix(c.token.Kind, "Patch")
	}
}

// shapeFaults checks the little that the provider itself must be able to read. The rest is the server's to judge.
func shapeFaults(obj doc.Object) []fault {
	var faults []fault
	expect := func(what string, fits bool, keys ...string) {
		if v := doc.At(obj, keys...); v != nil && !doc.IsUnknown(v) && !fits {
			faults = append(faults, fault{doc.Keys(keys...), "must be " + what})
		}
	}
	expect("a version such as apps/v1", object.GVK(obj).Version != "", "apiVersion")
	expect("a kind's name", doc.String(obj, "kind") != "", "kind")
	expect("a map", doc.Map(obj, "metadata") != nil, "metadata")
	for _, key := range []string{"name", "namespace"} {
		text, isText := doc.At(obj, "metadata", key).(string)
		expect("a string with no / or %", isText && !strings.ContainsAny(text, "/%") && text != "." && text != "..", "metadata", key)
	}
	for _, key := range []string{"annotations", "labels"} {
		entries := doc.Map(obj, "metadata", key)
		expect("a map", entries != nil, "metadata", key)
		for _, name := range slices.Sorted(maps.Keys(entries)) {
			_, isText := entries[name].(string)
			expect("a string: put it in quotes", isText, "metadata", key, name)
		}
	}
	return faults
}

// secretFaults names a Secret's bad keys. The server's own error would not, and could quote a value.
func secretFaults(obj doc.Object) []fault {
	if object.RefOf(obj).GroupKind != object.Secret {
		return nil
	}
	var faults []fault
	for _, section := range []string{"data", "stringData"} {
		entries := doc.Map(obj, section)
		if v := obj[section]; entries == nil && v != nil && !doc.IsUnknown(v) {
			faults = append(faults, fault{doc.Keys(section), "must be a map"})
		}
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			text, isText := entries[key].(string)
			if !isText && entries[key] != nil && !doc.IsUnknown(entries[key]) {
				faults = append(faults, fault{doc.Keys(section, key), "must be a string"})
			} else if isText && section == "data" {
				decoded, err := base64.StdEncoding.DecodeString(text)
				if err != nil {
					faults = append(faults, fault{doc.Keys(section, key), "is not base64: encode it, or move it to stringData"})
					continue
				}
				entries[key] = base64.StdEncoding.EncodeToString(decoded) // as the server stores it, with no line breaks
			}
		}
	}
	return faults
}

func (c *call) annotationFaults(obj doc.Object) []fault {
	at := doc.Keys("metadata", "annotations")
	var faults []fault
	if _, err := c.options(obj); err != nil {
		faults = append(faults, fault{at, err.Error()})
	}
	if _, err := ready.ParseWaitFor(object.Annotation(obj, plan.WaitForAnnotation)); err != nil {
		faults = append(faults, fault{at.Key(plan.WaitForAnnotation), err.Error()})
	}
	if object.Annotation(obj, plan.ManagerAnnotation) == plan.Keeper {
		faults = append(faults, fault{at.Key(plan.ManagerAnnotation), "that name is Tenon's own: choose another"})
	}
	if object.Annotation(obj, plan.RemoveAnnotation) != "" && !c.isPatch() {
		faults = append(faults, fault{at.Key(plan.RemoveAnnotation), "only a Patch can remove another's fields"})
	}
	if object.Annotation(obj, render.HookAnnotation) != "" && !c.settings.quietHooks && c.settings.renderTo == "" {
		c.log.Warn("it is a Helm hook, but is managed as an ordinary object: only helm.v3.Release runs hooks. suppressHelmHookWarnings hides this")
	}
	if text := object.Annotation(obj, plan.TimeoutAnnotation); text != "" {
		if n, err := strconv.Atoi(text); err != nil || n < 0 {
			c.log.Warn(fmt.Sprintf("annotation %s is %q, which is not a whole number of seconds, so it has no effect", plan.TimeoutAnnotation, text))
		}
	}
	return faults
}

// namespaced reports whether the object's kind lives in namespaces. A wrong yes is harmless: the write drops the namespace.
func (c *call) namespaced(ctx context.Context, obj doc.Object) bool {
	kind, old := object.RefOf(obj).GroupKind, object.RefOf(c.oldInputs.Object)
	if old.GroupKind == kind && old.Namespace != "" && !object.BuiltIn(kind.Group) && !has(&c.crdScopes, kind) {
		return true
	}
	namespaced, err := c.scopeOf(ctx, obj)
	if err != nil {
		return c.cluster == nil || old.GroupKind != kind
	}
	return namespaced
}
