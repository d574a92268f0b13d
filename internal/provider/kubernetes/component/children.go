package component

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/state"
	"tenon/internal/provider/wire"
)

// children turns a component's documents into resources, under the official provider's names.
func (c *construction) children(ctx context.Context, documents []manifest.Document) ([]wire.Child, error) {
	unname := nameNameless(documents)
	objects, err := manifest.Flatten(documents)
	if err != nil {
		return nil, err
	}
	for _, d := range objects {
		c.run.NoteScope(d.Object)
	}
	placed := map[object.Ref]bool{}
	templated, unsettled := map[object.Ref][]doc.Path{}, map[object.Ref][]doc.Path{}
	for _, d := range objects {
		paths := c.templated.In(d.Object) // it needs the object as it was rendered, before it gets a namespace
		var unknown []doc.Path
		if !c.unsettled.Lacks(d.Object) {
			unknown = c.unsettled.In(d.Object)
		}
		if object.RefOf(d.Object).Namespace == "" {
			if err := c.place(ctx, d.Object); err != nil {
				return nil, fmt.Errorf("%s: %w", d.Source, err)
			}
			placed[object.RefOf(d.Object)] = true
		}
		templated[object.RefOf(d.Object)], unsettled[object.RefOf(d.Object)] = paths, unknown
	}
	members, err := manifest.Order(objects)
	if err != nil {
		return nil, err
	}

	refs := make([]object.Ref, len(members))
	for i, m := range members {
		refs[i] = object.RefOf(m.Object)
	}
	unname()

	prefix := c.name
	if given, isSet := c.inputs.Object["resourcePrefix"].(string); isSet {
		prefix = given
	}
	if prefix != "" {
		prefix += ":"
	}
	children, rank := make([]wire.Child, len(members)), ranks(members, c.run.Waits)
	for i, m := range members {
		if doc.Bool(c.inputs.Object, "skipAwait") {
			doc.Set(m.Object, "true", "metadata", "annotations", plan.SkipAwaitAnnotation)
		}
		ref := refs[i]
		children[i] = wire.Child{
			Type: state.Token{GroupVersionKind: object.GVK(m.Object)}.String(), Name: prefix + ref.ID(), Needs: m.Needs,
			Inputs:   wire.Document{Object: state.Exact(m.Object), Secrets: append(c.secretsIn(m.Document), templated[ref]...)},
			OldTypes: otherVersions(object.GVK(m.Object)),
			Rank:     rank[i],
			Retain:   plan.HasKeepPolicy(m.Object),
		}
		for _, at := range unsettled[ref] {
			at.Replace(children[i].Inputs.Object, doc.Unknown{})
		}
		if placed[ref] && ref.Namespace != "" && !kinds.BuiltIn(ref.Group) {
			children[i].OldName = prefix + ref.Name // from a run that did not know its scope
		}
	}
	followSources(children, refs)
	return children, nil
}

// place gives an object the component's namespace, if its kind has namespaces.
func (c *construction) place(ctx context.Context, obj doc.Object) error {
	namespaced, err := c.run.ScopeOf(ctx, obj)
	switch {
	case cluster.FaultOf(err) == cluster.NotServed || isScopeUnknown(err) && c.mayGuess():
		c.log.Warn(fmt.Sprintf("the CRD of %s is not known yet, so its objects are named without a namespace; give them one to settle that", object.RefOf(obj).GroupKind))
		if namespace := doc.String(c.inputs.Object, "namespace"); namespace != "" && !c.mayGuess() {
			doc.Set(obj, namespace, "metadata", "namespace") // or it would land in the provider's
		}
	case err != nil:
		return err
	case namespaced:
		doc.Set(obj, c.namespace(), "metadata", "namespace")
	}
	return nil
}

// secretsIn returns what is secret in a child: a Secret's data, and whatever repeats a secret input.
func (c *construction) secretsIn(d manifest.Document) []doc.Path {
	source, _, _ := strings.Cut(d.Source, ",")
	content := object.Content(d.Object)
	return append(object.SecretPaths(d.Object), doc.Where(content, func(v any) bool { return c.secretSources[source] || c.derived.Finds(v) })...)
}

// usualVersions are those that a kind may have had. A version is part of a resource's type,
// so without these as aliases a chart's move to a new one would be a clash with itself.
var usualVersions = []string{"v1alpha1", "v1alpha2", "v1alpha3", "v1beta1", "v1beta2", "v1beta3", "v1", "v2alpha1", "v2beta1", "v2beta2", "v2", "v3"}

func otherVersions(gvk schema.GroupVersionKind) []string {
	var types []string
	for _, group := range kinds.Groups(gvk.GroupKind()) {
		for _, version := range usualVersions {
			if group != "" || version == "v1" {
				types = append(types, state.Token{GroupVersionKind: schema.GroupVersionKind{Group: group, Version: version, Kind: gvk.Kind}}.String())
			}
		}
	}
	return slices.DeleteFunc(types, func(t string) bool { return t == state.Token{GroupVersionKind: gvk}.String() })
}
