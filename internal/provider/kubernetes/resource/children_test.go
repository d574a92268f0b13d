package resource

import (
	"os"
	"path/filepath"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/kube/plan"
)

func TestAChildsHintIsInTheProjectsLanguage(t *testing.T) {
	Equal(t, "a resource of the program's own has the usual hint", AnnotateHint("urn:pulumi:s::p::my:index:App$kubernetes:core/v1:Service::web") == nil, true)
	annotate := AnnotateHint("urn:pulumi:s::p::my:index:App$kubernetes:helm.sh/v4:Chart$kubernetes:core/v1:Service::app:default/web")
	for runtime, want := range map[string]string{
		"nodejs": "its Chart:\n    transforms: [a => a.type !== \"kubernetes:core/v1:Service\" || a.name !== \"app:default/web\"",
		"{name: python, options: {toolchain: uv}}": "transforms=[lambda",
		"go":     `["tenon/yield"] = pulumi.String("{\"a\":[\"spec\"]}")`,
		"dotnet": "(shown in TypeScript)",
		"yaml":   `yield: "{\"a\":[\"spec\"]}"`,
	} {
		dir := t.TempDir()
		Must(t, os.WriteFile(filepath.Join(dir, "Pulumi.yaml"), []byte("\uFEFFname: p\r\nmain: src\r\nruntime: "+runtime), 0o600))
		Must(t, os.Mkdir(filepath.Join(dir, "src"), 0o700))
		t.Chdir(filepath.Join(dir, "src"))
		Mentions(t, annotate(plan.YieldAnnotation, `{"a":["spec"]}`), want)
	}
}
