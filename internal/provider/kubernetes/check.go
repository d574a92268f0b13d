package kubernetes

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	pulumi "github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/doc"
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

// naming is what the engine offers for an object that has no name.
type naming struct {
	seed    []byte
	options *pulumirpc.CheckRequest_AutonamingOptions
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
	if c.settings.skipUnreachable && len(c.oldInputs.Object) > 0 && cluster.IsUnreachable(c.ping(ctx)) {
		c.log.Warn("the cluster is unreachable and skipUpdateUnreachable is set, so this resource is left as it is")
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
	if kind, isCRD := object.DefinedKind(obj); isCRD {
		delete(obj, "status")
		if scope := doc.String(obj, "spec", "scope"); scope != "" {
			c.crdScopes.Store(kind, scope == "Namespaced")
		}
	}
	c.keepManagedByLabel(obj)
	faults := slices.Concat(c.name(obj, n), c.annotationFaults(obj))
	if doc.At(obj, "metadata", "namespace") == nil || doc.At(obj, "metadata", "namespace") == "" {
		doc.Delete(obj, "metadata", "namespace")
		if c.settings.namespace != "" && c.namespaced(ctx, obj) {
			doc.Set(obj, c.settings.namespace, "metadata", "namespace")
		}
	}
	return wire.Document{Object: obj, Secrets: inputSecrets(c.news)}, faults, nil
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
	if text := object.Annotation(obj, plan.TimeoutAnnotation); text != "" {
		if n, err := strconv.Atoi(text); err != nil || n < 0 {
			c.log.Warn(fmt.Sprintf("annotation %s is %q, which is not a whole number of seconds, so it has no effect", plan.TimeoutAnnotation, text))
		}
	}
	return faults
}

// keepManagedByLabel carries over the label that the official provider once added by itself.
func (c *call) keepManagedByLabel(obj doc.Object) {
	label := []string{"metadata", "labels", "app.kubernetes.io/managed-by"}
	value := cmp.Or(os.Getenv("PULUMI_KUBERNETES_MANAGED_BY_LABEL"), "pulumi")
	if doc.String(c.oldInputs.Object, label...) == value && doc.At(obj, label...) == nil {
		doc.Set(obj, value, label...)
	}
}

// name gives the object a name if the program did not.
func (c *call) name(obj doc.Object, n naming) []fault {
	at := doc.Keys("metadata", "name")
	if name := doc.At(obj, "metadata", "name"); name != nil && name != "" {
		return nil
	}
	var name string
	switch old := c.oldInputs.Object; {
	case c.isPatch():
		return []fault{{at, "a Patch must name the object that it changes"}}
	case plan.Autonamed(old) && object.RefOf(old).Name != "":
		name = object.RefOf(old).Name
	case doc.At(obj, "metadata", "generateName") != nil:
		return []fault{{at, "server-side apply needs a name and cannot use generateName: set a name, or drop both to have one generated"}}
	case n.options.GetMode() == pulumirpc.CheckRequest_AutonamingOptions_DISABLE:
		return []fault{{at, "automatic naming is disabled, so a name is required"}}
	case n.options != nil:
		name = n.options.GetProposedName()
	default:
		var err error
		if name, err = pulumi.NewUniqueName(n.seed, c.urn.Name()+"-", 0, 0, nil); err != nil {
			return []fault{{at, err.Error()}}
		}
	}
	doc.Set(obj, name, "metadata", "name")
	doc.Set(obj, "true", "metadata", "annotations", plan.AutonamedAnnotation)
	return nil
}

// namespaced reports whether the object's kind lives in namespaces, asking the
// cluster only as a last resort. A wrong yes is harmless: the write drops the namespace.
func (c *call) namespaced(ctx context.Context, obj doc.Object) bool {
	kind, old := object.RefOf(obj).GroupKind, object.RefOf(c.oldInputs.Object)
	if object.BuiltIn(kind.Group) {
		return !object.ClusterScoped(kind)
	}
	if namespaced, seen := c.crdScopes.Load(kind); seen {
		return namespaced == true
	}
	if old.GroupKind == kind && old.Namespace != "" || c.cluster == nil {
		return true
	}
	r, err := c.cluster.AnyVersion(ctx, object.GVK(obj))
	if err != nil {
		return old.GroupKind != kind
	}
	return r.Namespaced
}
