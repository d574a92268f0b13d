package change

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"tenon/internal/doc"
)

func parse(t *testing.T, text string) (v any) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(text), &v); err != nil {
		t.Fatal(err)
	}
	return v
}

func TestCompareNamesEachChangedField(t *testing.T) {
	for name, c := range map[string]struct {
		old, now string
		want     []string
	}{
		"equal documents": {"{a: [1]}", "{a: [1]}", nil},
		"keys":            {"{a: {b: 1, c.d: 2}}", "{a: {b: 3, e: 4}}", []string{"a.b 1 3", `a["c.d"] 2 <nil>`, "a.e <nil> 4"}},
		"named items":     {"{a: [{name: p, v: 1}]}", "{a: [{name: q}, {name: p, v: 2}]}", []string{"a[name=p].v 1 2", "a[name=q] <nil> map[name:q]"}},
		"reordered items": {"{a: [{name: p}, {name: q}]}", "{a: [{name: q}, {name: p}]}", []string{"a[0].name p q", "a[1].name q p"}},
		"scalar items":    {"{a: [p, q]}", "{a: [p, r]}", []string{"a [p q] [p r]"}},
	} {
		var got []string
		for _, f := range Compare("", parse(t, c.old), parse(t, c.now)) {
			got = append(got, fmt.Sprintf("%s %v %v", f.Path, f.Old, f.New))
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

type hush struct{}

func (hush) Redact(text string) string { return strings.ReplaceAll(text, "hush", Secret) }
func (hush) Finds(v any) bool          { return strings.Contains(doc.String(v), "hush") }

func TestMaskedLeavesNoSecret(t *testing.T) {
	p := Plan{Object: "Bucket hush", Fields: []Field{
		{Path: "tags.hush", New: doc.Unknown{}},
		{Path: "args", Old: []any{"a", "hush-1"}, New: []any{"a", "hush-2"}},
		{Path: "env", Old: doc.Object{"hush": "a"}, New: doc.Object{"a": "hush", "b": "c"}},
	}}
	p.Note(DataLoss, "it holds hush", "hush")
	want := Plan{Object: "Bucket [secret]", Fields: []Field{
		{Path: "tags.[secret]", New: Unknown},
		{Path: "args", Old: Secret, New: Secret},
		{Path: "env", Old: Secret, New: doc.Object{"a": Secret, "b": "c"}},
	}}
	want.Note(DataLoss, "it holds [secret]", Secret)
	if diff := cmp.Diff(want, p.Masked(hush{})); diff != "" {
		t.Error(diff)
	}
}
