package demo

import (
	"io"
	"os"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"tenon/internal/doc"
)

// The program is an example that others may change, and only the slow tests run the demo.
func TestTheEditsFitTheProgram(t *testing.T) {
	d := &demo{out: io.Discard, project: t.TempDir()}
	if err := os.WriteFile(d.programFile(), []byte(firstProgram), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, chapter := range story {
		for _, step := range chapter.steps {
			if e, ok := step.(edit); ok {
				if err := e.do(t.Context(), d); err != nil {
					t.Fatal(err)
				}
			}
		}
	}
	text, err := os.ReadFile(d.programFile())
	if err != nil {
		t.Fatal(err)
	}
	var program doc.Object
	if err := yaml.UnmarshalStrict(text, &program); err != nil {
		t.Fatal(err)
	}
	if doc.String(program, "resources", "coredns", "properties", "metadata", "annotations", "pulumi.com/patchForce") != "true" ||
		doc.String(program, "resources", "web", "type") == "" {
		t.Errorf("the program is:\n%s", text)
	}
}

func TestACommandMustDoWhatTheStorySays(t *testing.T) {
	const output = `printf 'web: error: no\nDiagnostics:\n  error: no\n\n    cure\n  done\n'`
	for _, c := range []struct {
		script       string
		run          run
		shows, fails string
	}{
		{output + "; exit 1", run{fails: true, from: "error", to: "cure"}, "      error: no\n        cure\n", ""},
		{output, run{}, "", ""},
		{output, run{fails: true}, "", "reported no problem"},
		{output + "; exit 1", run{}, "", "exit status 1"},
		{output, run{from: "warning", to: "cure"}, "", "has no lines"},
		{output, run{from: "error", to: "cure", says: []string{"done"}}, "", `does not say "done"`},
	} {
		var out strings.Builder
		c.run.line = []string{"sh", "-c", c.script}
		err := c.run.do(t.Context(), &demo{out: &out, programs: map[string]string{"sh": "sh"}})
		_, shown, _ := strings.Cut(out.String(), "\n")
		if shown != c.shows || (err == nil) != (c.fails == "") || (err != nil && !strings.Contains(err.Error(), c.fails)) {
			t.Errorf("%+v showed %q, %v", c.run, shown, err)
		}
	}
}
