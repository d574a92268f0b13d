package main

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tenon/internal/provider/kubernetes/api"
)

// A source is Go code of the API. It is parsed and not compiled, since several releases are read, and their comments too.
type source struct {
	declarations map[goName]declaration
	// groups holds each package's API group.
	groups map[string]string
	types  api.Types
	// plain holds, for each struct of the model, the fields that pass isPlain.
	plain  map[goName][]string
	faults []error
}

// A goName is a package's import path and a name in it.
type goName struct{ pkg, name string }

type declaration struct {
	goName
	definition ast.Expr
	comment    *ast.CommentGroup
	// imports leads from the names of the file's imports to their paths.
	imports       map[string]string
	clusterScoped bool
}

const metaPackage = "k8s.io/apimachinery/pkg/apis/meta/v1"

func newSource() *source {
	return &source{declarations: map[goName]declaration{}, groups: map[string]string{}, types: api.Types{}, plain: map[goName][]string{}}
}

var (
	groupName = regexp.MustCompile(`GroupName = "(.*)"`)
	// generated matches the files that declare no type of the API. They are large.
	generated = regexp.MustCompile(`generated|_test\.go$`)
)

// parse adds the declarations of one package.
func (s *source) parse(pkg, folder string) error {
	names, err := filepath.Glob(filepath.Join(folder, "*.go"))
	if err != nil {
		return err
	}
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return generated.MatchString(filepath.Base(name)) }) {
		text, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		if match := groupName.FindSubmatch(text); match != nil && filepath.Base(name) == "register.go" {
			s.groups[pkg] = strings.Replace(string(match[1]), "meta.k8s.io", "meta", 1)
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		s.declare(pkg, file, string(text))
	}
	return nil
}

func (s *source) declare(pkg string, file *ast.File, text string) {
	imports := map[string]string{}
	for _, spec := range file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value)
		if spec.Name != nil {
			imports[spec.Name.Name] = imported
		} else {
			imports[path.Base(imported)] = imported
		}
	}
	previousEnd := file.FileStart
	for _, decl := range file.Decls {
		// Tags for Kubernetes' generators may stand apart from a type's own comment.
		above := text[previousEnd-file.FileStart : decl.Pos()-file.FileStart]
		previousEnd = decl.End()
		group, _ := decl.(*ast.GenDecl)
		if group == nil || group.Tok != token.TYPE {
			continue
		}
		for _, spec := range group.Specs {
			spec := spec.(*ast.TypeSpec)
			name := goName{pkg, spec.Name.Name}
			s.declarations[name] = declaration{name, spec.Type, group.Doc, imports, strings.Contains(above, "+genclient:nonNamespaced")}
		}
	}
}

// addKinds adds to the model the kinds that can be resources, and all that they refer to.
func (s *source) addKinds() error {
	for name, d := range s.declarations {
		_, listed := s.declarations[goName{name.pkg, name.name + "List"}]
		// The SDKs have these two as resources, although a cluster stores neither.
		unlisted := name == goName{"k8s.io/api/core/v1", "Binding"} || name == goName{metaPackage, "Status"}
		stored := listed && embeds(d, "ObjectMeta") && name.pkg != metaPackage && name.name != "ComponentStatus" &&
			!slices.Contains([]string{"internal.apiserver.k8s.io", "apidiscovery.k8s.io"}, s.groups[name.pkg])
		if stored || unlisted {
			object := s.object(d)
			t := s.types[object.Name]
			t.Kind = &api.Kind{ClusterScoped: d.clusterScoped, Unlisted: unlisted}
			s.types[object.Name] = t
		}
	}
	return errors.Join(s.faults...)
}

func isStruct(d declaration) bool {
	_, is := d.definition.(*ast.StructType)
	return is
}

func embeds(d declaration, name string) bool {
	return isStruct(d) && slices.ContainsFunc(d.definition.(*ast.StructType).Fields.List, func(f *ast.Field) bool {
		return d.resolve(f.Type) == goName{metaPackage, name}
	})
}

// resolve returns the name that an expression in the declaration stands for, or none.
func (d declaration) resolve(e ast.Expr) goName {
	switch e := e.(type) {
	case *ast.Ident:
		return goName{d.pkg, e.Name}
	case *ast.SelectorExpr:
		return goName{d.imports[fmt.Sprint(e.X)], e.Sel.Name}
	case *ast.StarExpr:
		return d.resolve(e.X)
	}
	return goName{}
}

// object adds a struct to the model.
func (s *source) object(d declaration) api.Value {
	name := api.NameOf(s.groups[d.pkg], path.Base(d.pkg), d.name)
	if _, added := s.types[name]; !added {
		s.types[name] = api.Type{Description: prose(d.comment), Fields: map[string]api.Value{}}
		s.addFields(d.goName, s.types[name].Fields, d)
	}
	return api.Value{Form: api.Object, Name: name}
}

func (s *source) addFields(of goName, fields map[string]api.Value, d declaration) {
	if !isStruct(d) { // it is another name for one
		s.addFields(of, fields, s.declarations[d.resolve(d.definition)])
		return
	}
	for _, f := range d.definition.(*ast.StructType).Fields.List {
		var tag string
		if f.Tag != nil {
			tag, _ = strconv.Unquote(f.Tag.Value)
		}
		switch name, _, _ := strings.Cut(reflect.StructTag(tag).Get("json"), ","); {
		case name == "" && f.Names == nil:
			s.addFields(of, fields, s.declarations[d.resolve(f.Type)])
		case name != "" && name != "-":
			if s.isPlain(d, f.Type) {
				s.plain[of] = append(s.plain[of], name)
			}
			if strings.HasPrefix(name, "x-kubernetes-") {
				name = strings.ReplaceAll(name, "-", "_")
			}
			value := s.value(d, f.Type)
			value.Description = prose(f.Doc)
			fields[name] = value
		}
	}
}

// forms has Go's own types, and the API's that are not written to JSON as they are declared.
var forms = map[string]api.Form{
	"string": api.String, "bool": api.Boolean, "float64": api.Number, "int": api.Integer, "int32": api.Integer, "int64": api.Integer,
	"Time": api.String, "MicroTime": api.String, "Duration": api.String, "Quantity": api.String, "UID": api.String, "NodeName": api.String,
	"IntOrString": api.IntOrString, "RawExtension": api.Any, "FieldsV1": api.Any, "JSON": api.Any,
	"JSONSchemaPropsOrArray": api.Any, "JSONSchemaPropsOrBool": api.Any, "JSONSchemaPropsOrStringArray": api.Any,
	"CustomResourceSubresourceStatus": api.Any,
}

func (s *source) value(in declaration, e ast.Expr) api.Value {
	switch e := e.(type) {
	case *ast.ArrayType:
		if in.resolve(e.Elt).name == "byte" {
			return api.Value{Form: api.String}
		}
		return api.Value{Form: api.List, Of: new(s.value(in, e.Elt))}
	case *ast.MapType:
		return api.Value{Form: api.Map, Of: new(s.value(in, e.Value))}
	case *ast.StarExpr:
		return s.value(in, e.X)
	}
	name := in.resolve(e)
	if form, special := forms[name.name]; special {
		return api.Value{Form: form}
	}
	d, found := s.declarations[name]
	if !found {
		s.faults = append(s.faults, fmt.Errorf("%v refers to %v, whose form is not known", in.goName, name))
		return api.Value{}
	}
	if other := s.declarations[d.resolve(d.definition)]; isStruct(d) || isStruct(other) {
		return s.object(d)
	}
	return s.value(d, d.definition)
}

// prose returns a comment as Kubernetes publishes it: without tags, notes to its developers, and line breaks within a paragraph.
func prose(comment *ast.CommentGroup) string {
	text, _, _ := strings.Cut(comment.Text(), "\n---")
	var out string
	for line := range strings.Lines(text) {
		switch trimmed := strings.TrimSpace(line); {
		case strings.HasPrefix(trimmed, "+"), strings.HasPrefix(trimmed, "TODO"):
		case trimmed == "":
			out = strings.TrimRight(out, " \n") + "\n\n"
		case strings.HasPrefix(trimmed, "- "), strings.HasPrefix(trimmed, "* "):
			out = strings.TrimSuffix(out, " ") + "\n" + trimmed + " "
		default:
			out += trimmed + " "
		}
	}
	return strings.TrimSpace(out)
}
