package crdcheck

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"tenon/internal/doc"
)

// A Check holds objects against a new schema, with the API server's own code for pruning, defaults and validation.
type Check struct {
	// Version is the one in which the objects must have been read.
	Version   string
	old, now  func() rules
	validates bool
}

func newCheck(old, now version, validates bool) *Check {
	return &Check{Version: old.name, old: sync.OnceValue(old.compile), now: sync.OnceValue(now.compile), validates: validates}
}

// A Harm is what a new schema does to one object. It quotes none of the object's values, which may be secret.
type Harm struct {
	// Lost lists the fields that the server would remove. Invalid lists its objections, each with its field.
	Lost, Invalid []string
}

// Harm returns what the new schema does to an object. An objection that the old schema has too does not count: the server lets
// such a value stay. A new one counts even on a server that would, since the object could not be restored or have that field edited.
func (c *Check) Harm(ctx context.Context, obj doc.Object) Harm {
	old, now := c.old(), c.now()
	before, after := old.stored(obj), now.stored(obj)
	h := Harm{Lost: lost(nil, before, now.stored(before), old.structure)}
	if !c.validates {
		return h
	}
	objections := now.objections(ctx, after)
	if len(objections) > 0 {
		for key := range old.objections(ctx, before) {
			delete(objections, key)
		}
	}
	h.Invalid = slices.Sorted(maps.Values(objections))
	return h
}

// rules are a schema in the forms that the server works with. The zero rules keep and accept anything.
type rules struct {
	structure   *schema.Structural
	prunes      bool
	values      validation.SchemaValidator
	expressions *cel.Validator
}

// compile returns the zero rules for a schema that is not sound. The server refuses such a one, unless the CRD is too old to be pruned by it.
func (v version) compile() rules {
	var published apiextensionsv1.JSONSchemaProps
	var props apiextensions.JSONSchemaProps
	if doc.Into(v.schema, &published) != nil || apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(&published, &props, nil) != nil {
		return rules{}
	}
	structure, err := schema.NewStructural(&props)
	if err != nil || len(schema.ValidateStructural(nil, structure)) > 0 {
		return rules{}
	}
	values, _, err := validation.NewSchemaValidator(&props)
	if err != nil {
		return rules{}
	}
	(&schema.Visitor{Structural: func(s *schema.Structural) bool {
		for i := range s.XValidations {
			// A computed message may quote a value. A rule that looks at oldSelf is about changes, and is then passed over.
			s.XValidations[i].MessageExpression, s.XValidations[i].OptionalOldSelf = "", nil
		}
		return true
	}}).Visit(structure)
	return rules{structure, v.prunes, values, cel.NewValidator(structure, true, celconfig.PerCallLimit)}
}

// stored returns a copy of the object as the server would read it from its storage.
func (r rules) stored(obj doc.Object) doc.Object {
	obj = doc.Clone(obj)
	if r.prunes {
		pruning.Prune(obj, r.structure, true)
		defaulting.PruneNonNullableNullsWithoutDefaults(obj, r.structure)
	}
	defaulting.Default(obj, r.structure)
	return obj
}

// objections returns why the server would refuse an object, under keys that stay the same if only a limit changes.
func (r rules) objections(ctx context.Context, obj doc.Object) map[string]string {
	found := map[string]string{}
	if r.structure == nil {
		return found
	}
	errs := append(validation.ValidateCustomResource(nil, obj, r.values), listtype.ValidateListSetsAndMaps(nil, r.structure, obj)...)
	for _, e := range errs {
		found[e.Field+" "+string(e.Type)] = describe(e)
	}
	if slices.ContainsFunc(errs, func(e *field.Error) bool { return e.Type == field.ErrorTypeTypeInvalid }) {
		return found // an expression cannot be evaluated on a value of another type
	}
	errs, _ = r.expressions.Validate(ctx, nil, r.structure, obj, nil, celconfig.RuntimeCELCostBudget)
	for _, e := range errs {
		if !strings.HasPrefix(e.Detail, "rule compile") { // the server may know functions that we do not
			found[describe(e)] = describe(e)
		}
	}
	return found
}

// describe words an objection without the value that it is about.
func describe(e *field.Error) string {
	detail := strings.TrimPrefix(e.Detail, e.Field+" in body ")
	if _, rule, failed := strings.Cut(detail, "evaluating rule: "); failed {
		detail = "cannot be evaluated: " + rule
	} else if e.Type == field.ErrorTypeTypeInvalid {
		detail, _, _ = strings.Cut(detail, ": ")
	} else if detail == "" {
		detail = strings.ToLower(e.Type.String())
	}
	if e.Field == "" || e.Field == "<nil>" {
		return detail
	}
	return e.Field + ": " + detail
}

// lost lists the fields of before that after lacks. s is the schema of before, or nil.
func lost(at doc.Path, before, after any, s *schema.Structural) (paths []string) {
	if after == nil {
		if holdsData(before, s) {
			return []string{at.String()}
		}
		return nil
	}
	for _, key := range slices.Sorted(maps.Keys(doc.Map(before))) {
		paths = append(paths, lost(at.Key(key), doc.At(before, key), doc.At(after, key), schemaOfField(s, key))...)
	}
	for i, item := range doc.List(before) { // pruning removes no item
		paths = append(paths, lost(at.Index(i), item, doc.List(after)[i], schemaOfItems(s))...)
	}
	return paths
}

// holdsData reports whether a value is anything but null, an empty list, or the default that the server fills in by itself.
// An empty object can be a choice, as in emptyDir: {}.
func holdsData(v any, s *schema.Structural) bool {
	if list, isList := v.([]any); v == nil || isList && len(list) == 0 {
		return false
	} else if s == nil || s.Default.Object == nil {
		return true
	}
	filledIn := doc.Clone(s.Default.Object)
	defaulting.Default(filledIn, s)
	return !reflect.DeepEqual(v, filledIn)
}

func schemaOfField(s *schema.Structural, name string) *schema.Structural {
	if s == nil {
		return nil
	} else if property, named := s.Properties[name]; named {
		return &property
	} else if s.AdditionalProperties != nil {
		return s.AdditionalProperties.Structural
	}
	return nil
}

func schemaOfItems(s *schema.Structural) *schema.Structural {
	if s == nil {
		return nil
	}
	return s.Items
}
