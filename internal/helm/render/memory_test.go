package render

import (
	"fmt"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

func TestAMemoryGivesWhatARenderWould(t *testing.T) {
	chart := chartOf(t, Files{"templates/all.yaml": `seen: "{{ .Values.text }} {{ .Release.IsUpgrade }} {{ if .Values.generate }}{{ randAlpha 8 }}{{ end }}"`})
	memory, calls := &Memory{}, 0
	count := func(Call) (Result, error) {
		calls++
		return Result{Text: fmt.Sprint(calls)}, nil
	}
	seen := func(template Template) string {
		template.Memory = memory
		rendered, err := Render(t.Context(), chart, template)
		Must(t, err)
		defer clear(rendered.Objects[0].Object) // a caller may change what it gets
		return doc.String(rendered.Objects[0].Object, "seen")
	}
	values, generating := doc.Object{"text": "a"}, doc.Object{"text": "a", "generate": true}
	for range 3 {
		Equal(t, "a repeated render", seen(Template{Values: values, Generate: count}), "a false ")
	}
	Equal(t, "outputs kept", len(memory.outputs), 1)
	Equal(t, "an upgrade", seen(Template{Values: values, Generate: count, UpgradeTo: 2}), "a true ")
	values["text"] = "b"
	Equal(t, "edited values", seen(Template{Values: values, Generate: count}), "b false ")

	Equal(t, "a generated value", seen(Template{Values: generating, Generate: count}), "a false 1")
	Equal(t, "the next one", seen(Template{Values: generating, Generate: count}), "a false 2")
	if first := seen(Template{Values: generating}); first == seen(Template{Values: generating}) {
		t.Errorf("Sprig's own function gave %q twice", first)
	}
}
