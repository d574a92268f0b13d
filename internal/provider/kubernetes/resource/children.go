package resource

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
	"sigs.k8s.io/yaml"

	"tenon/internal/doc"
	"tenon/internal/kube/finding"
	"tenon/internal/kube/plan"
)

// This file has the hints for the child of a Chart or another component, which the program does not declare itself.

// components holds the types whose children come from a chart or from files.
var components = []tokens.Type{
	"kubernetes:helm.sh/v4:Chart", "kubernetes:yaml/v2:ConfigFile", "kubernetes:yaml/v2:ConfigGroup", "kubernetes:kustomize/v2:Directory",
	"kubernetes:helm.sh/v3:Chart", "kubernetes:helm.sh/v2:Chart", "kubernetes:yaml:ConfigFile", "kubernetes:yaml:ConfigGroup", "kubernetes:kustomize:Directory",
}

// ComponentOf returns the type of the component that a resource is a child of, or "".
func ComponentOf(child urn.URN) tokens.Type {
	types := strings.Split(string(child.QualifiedType()), urn.TypeDelimiter)
	if len(types) < 2 {
		return ""
	}
	parent := tokens.Type(types[len(types)-2])
	if !slices.Contains(components, parent) {
		return ""
	}
	return parent
}

// transforms holds, for each of Pulumi's runtimes, the option that annotates a child. It takes the child's type and name, a key and a value.
var transforms = map[string]string{
	"nodejs": `transforms: [a => a.type !== %q || a.name !== %q ? undefined : {opts: a.opts, props: {...a.props,
    metadata: {...a.props.metadata, annotations: {...a.props.metadata.annotations, %q: %q}}}}],`,
	"python": `transforms=[lambda a: None if a.type_ != %q or a.name != %q else pulumi.ResourceTransformResult(opts=a.opts, props={**a.props,
    "metadata": {**a.props["metadata"], "annotations": {**a.props["metadata"].get("annotations", {}), %q: %q}}})],`,
	"go": `pulumi.Transforms([]pulumi.ResourceTransform{func(_ context.Context, a *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult {
    if a.Type != %q || a.Name != %q {
        return nil
    }
    metadata := a.Props["metadata"].(pulumi.Map)
    if metadata["annotations"] == nil {
        metadata["annotations"] = pulumi.Map{}
    }
    metadata["annotations"].(pulumi.Map)[%q] = pulumi.String(%q)
    return &pulumi.ResourceTransformResult{Props: a.Props, Opts: a.Opts}
}}),`,
}

// AnnotateHint returns the wording for hints that ask for an annotation on a resource. It is nil unless the resource is a component's child.
func AnnotateHint(child urn.URN) finding.Annotate {
	if ComponentOf(child) == "" {
		return nil
	}
	return func(key, value string) string { return annotateChild(projectRuntime(), child, key, value) }
}

func annotateChild(runtime string, child urn.URN, key, value string) string {
	if runtime == "yaml" {
		setting := "enablePatchForce: true"
		if key == plan.YieldAnnotation {
			setting = fmt.Sprintf("yield: %q", value)
		}
		return "set this on the provider, for all its resources, since Pulumi YAML has no transforms:\n    " + setting
	}
	transform, note := transforms[runtime], ""
	if transform == "" {
		transform, note = transforms["nodejs"], " (shown in TypeScript)"
	}
	lines := fmt.Sprintf(transform, child.Type(), child.Name(), key, value)
	return fmt.Sprintf("add this transform to the resource options of its %s%s:\n    %s", ComponentOf(child).Name(), note, strings.ReplaceAll(lines, "\n", "\n    "))
}

// projectRuntime returns the runtime that Pulumi.yaml names, or "". The engine starts a provider in the project's folder, or below it.
func projectRuntime() string {
	for dir, _ := os.Getwd(); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		for _, name := range []string{"Pulumi.yaml", "Pulumi.yml", "Pulumi.json"} {
			var project doc.Object
			if text, err := os.ReadFile(filepath.Join(dir, name)); err == nil && yaml.Unmarshal(text, &project) == nil {
				return doc.String(project, "runtime") + doc.String(project, "runtime", "name")
			}
		}
	}
	return ""
}
