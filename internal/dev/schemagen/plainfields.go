package main

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"
)

// isPlain reports whether a field's type is a scalar or a struct, and not a pointer, a list or a map.
func (s *source) isPlain(in declaration, e ast.Expr) bool {
	switch e.(type) {
	case *ast.StarExpr, *ast.ArrayType, *ast.MapType:
		return false
	}
	d, isDeclared := s.declarations[in.resolve(e)]
	return !isDeclared || s.isPlain(d, d.definition)
}

// plainFields has a line for each struct with plain fields: its name in the OpenAPI schema, and then those fields.
func (s *source) plainFields() []byte {
	var lines []string
	for t, fields := range s.plain {
		model := "io.k8s." + strings.ReplaceAll(strings.TrimPrefix(t.pkg, "k8s.io/"), "/", ".") + "." + t.name
		lines = append(lines, fmt.Sprintln(model, strings.Join(fields, " ")))
	}
	slices.Sort(lines)
	return []byte(strings.Join(lines, ""))
}
