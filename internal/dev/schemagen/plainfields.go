package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiextensionsv1beta1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clientgo "k8s.io/client-go/kubernetes/scheme"
	apiregistrationv1 "k8s.io/kube-aggregator/pkg/apis/apiregistration/v1"
	apiregistrationv1beta1 "k8s.io/kube-aggregator/pkg/apis/apiregistration/v1beta1"
)

// A model is one struct of the API.
type model struct {
	schema.GroupVersionKind
	goType reflect.Type
	fields []modelField
	isList bool
}

type modelField struct {
	name   string
	goType reflect.Type
}

// compiled holds the API's types as this program links them.
type compiled struct {
	models   map[reflect.Type]*model
	packages map[string]schema.GroupVersion
}

// notStored lists the kinds that are requests or reports, never objects to manage.
var notStored = []string{
	"ComponentStatus", "Eviction", "LocalSubjectAccessReview", "RangeAllocation", "Scale", "SelfSubjectAccessReview",
	"SelfSubjectReview", "SelfSubjectRulesReview", "SubjectAccessReview", "TokenRequest", "TokenReview",
}

func loadCompiled() (compiled, error) {
	scheme := runtime.NewScheme()
	err := errors.Join(clientgo.AddToScheme(scheme),
		apiextensionsv1.AddToScheme(scheme), apiextensionsv1beta1.AddToScheme(scheme),
		apiregistrationv1.AddToScheme(scheme), apiregistrationv1beta1.AddToScheme(scheme))
	a := compiled{
		models:   map[reflect.Type]*model{},
		packages: map[string]schema.GroupVersion{reflect.TypeFor[metav1.ObjectMeta]().PkgPath(): {Group: "meta", Version: "v1"}},
	}
	var kinds []reflect.Type
	for gvk, t := range scheme.AllKnownTypes() {
		_, hasItems := t.FieldByName("Items")
		_, hasMetadata := t.FieldByName("ObjectMeta")
		shared := strings.HasPrefix(t.PkgPath(), "k8s.io/apimachinery/")
		if (hasItems || hasMetadata) && !shared && t.Name() != "List" && gvk.Group != "internal.apiserver.k8s.io" &&
			!slices.Contains(notStored, strings.TrimSuffix(gvk.Kind, "List")) {
			a.packages[t.PkgPath()], kinds = gvk.GroupVersion(), append(kinds, t)
		}
	}
	for _, t := range kinds {
		err = errors.Join(err, a.add(t))
		_, isObject := t.FieldByName("ObjectMeta")
		a.models[t].isList = !isObject
	}
	return a, err
}

// isModel reports whether a type is written to JSON field by field.
func isModel(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && !reflect.PointerTo(t).Implements(reflect.TypeFor[json.Marshaler]())
}

// add records a type and all that it refers to.
func (a compiled) add(t reflect.Type) error {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice || t.Kind() == reflect.Map {
		t = t.Elem()
	}
	if !isModel(t) || a.models[t] != nil {
		return nil
	}
	gv, known := a.packages[t.PkgPath()]
	m := &model{GroupVersionKind: gv.WithKind(t.Name()), goType: t, fields: fieldsOf(t)}
	a.models[t] = m
	if !known {
		return fmt.Errorf("%s.%s belongs to no API group", t.PkgPath(), t.Name())
	}
	var err error
	for _, f := range m.fields {
		err = errors.Join(err, a.add(f.goType))
	}
	return err
}

func fieldsOf(t reflect.Type) []modelField {
	var fields []modelField
	for f := range t.Fields() {
		switch name, _, _ := strings.Cut(f.Tag.Get("json"), ","); {
		case name == "" && f.Anonymous:
			fields = append(fields, fieldsOf(f.Type)...)
		case name != "" && name != "-":
			fields = append(fields, modelField{name, f.Type})
		}
	}
	return fields
}

func (a compiled) sorted() []*model {
	return slices.SortedFunc(maps.Values(a.models), func(x, y *model) int { return cmp.Compare(x.String(), y.String()) })
}

// plainFields lists, by OpenAPI model, the scalars and structs that are not pointers.
func plainFields(a compiled) []byte {
	var out []byte
	for _, m := range a.sorted() {
		var names []string
		for _, f := range m.fields {
			if kind := f.goType.Kind(); kind != reflect.Pointer && kind != reflect.Slice && kind != reflect.Map {
				names = append(names, f.name)
			}
		}
		if len(names) > 0 && !m.isList {
			name := "io.k8s." + strings.ReplaceAll(strings.TrimPrefix(m.goType.PkgPath(), "k8s.io/"), "/", ".") + "." + m.Kind
			out = fmt.Appendln(out, name, strings.Join(names, " "))
		}
	}
	return out
}
