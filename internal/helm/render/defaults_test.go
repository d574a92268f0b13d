package render

import (
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

func TestNullsInDefaultsWorkAsInHelm3(t *testing.T) {
	for _, c := range []struct{ parent, sub, given, want string }{
		{"{a: null, p: {grpc: null}}", "{}", "{}", "{a: null, p: {grpc: null}, sub: {global: {}}}"},
		{"{p: {grpc: null, http: 1}}", "{}", "{p: {http: null, more: null}}", "{p: {grpc: null, more: null}, sub: {global: {}}}"},
		{"{a: null, b: 1, p: {grpc: null}}", "{}", "{a: null, b: null, p: {grpc: {port: 1}}}", "{p: {grpc: {port: 1}}, sub: {global: {}}}"},
		{"{}", "{a: null, p: {grpc: null}}", "{}", "{sub: {a: null, p: {grpc: null}, global: {}}}"},
		{"{sub: {a: null, p: {b: null}}}", "{a: 1, p: {b: 1, c: 1}}", "{}", "{sub: {p: {c: 1}, global: {}}}"},
		{"{sub: {a: 2}}", "{a: 1}", "{sub: {a: null}}", "{sub: {global: {}}}"},
		{"{global: {a: 1}}", "{global: {a: null, b: null}}", "{}", "{global: {a: 1}, sub: {global: {a: 1, b: null}}}"},
	} {
		chart := chartOf(t, Files{
			"values.yaml": c.parent, "templates/all.yaml": "values: {{ toJson .Values }}",
			"charts/sub/Chart.yaml": "{apiVersion: v2, name: sub, version: 1.0.0}", "charts/sub/values.yaml": c.sub,
		})
		rendered, err := Render(t.Context(), chart, Template{Values: Parse(t, c.given)})
		Must(t, err)
		Equal(t, c.given+" over "+c.parent+" over "+c.sub, doc.Map(rendered.Objects[0].Object, "values"), Parse(t, c.want))
	}
}
