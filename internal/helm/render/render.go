// Package render turns a Helm chart and its values into objects, as helm template does.
package render

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	commonutil "helm.sh/helm/v4/pkg/chart/common/util"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/engine"
	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
)

// A Template is what a chart is rendered with.
type Template struct {
	Name, Namespace string
	Values          doc.Object
	Capabilities    Capabilities
	// Lookup is the cluster that the lookup function sees, if any.
	Lookup *cluster.Cluster
	// CRDs includes the crds folders.
	CRDs         bool
	PostRenderer PostRenderer
	// Integers has templates see a whole number as an integer, and not as a float.
	Integers bool
	// UpgradeTo is the revision to render an upgrade to, or 0 for a first install.
	UpgradeTo int
	// SecretValues are the paths in Values that are secret, and SecretPostRenderer says that
	// the post-renderer's command or arguments are. They change nothing in what Render returns.
	SecretValues       []doc.Path
	SecretPostRenderer bool

	// Coming lists CRDs that the cluster gets before the chart's objects. Templates see their kinds as served already.
	Coming []doc.Object
	// Generate, if set, answers the generating functions.
	Generate Source
	// Memory, if set, is shared by the renders of one task.
	Memory *Memory

	// disguise, if set, edits what the lookup function finds.
	disguise func(ref object.Ref, found doc.Object) doc.Object
}

// Rendered holds a chart's objects and its hooks, each in Helm's order of installation.
type Rendered struct {
	Objects, Hooks []manifest.Document
	// Files has the same as text, by the templates' names, with the notes and without the crds folder.
	Files map[string]string
}

// A piece is one document of a template's output.
type piece struct {
	manifest.Document
	file, text string
}

// Render renders a chart as helm template does.
func Render(ctx context.Context, c fetch.Chart, t Template) (Rendered, error) {
	made, err := outputOf(ctx, c, t)
	if err != nil {
		return Rendered{}, err
	}
	c, files, pieces := made.chart, made.files, made.pieces
	r := Rendered{Files: files}
	var text bytes.Buffer
	addSource := func(file string, content []byte) {
		if t.PostRenderer.Command != "" {
			fmt.Fprintf(&text, "---\n# Source: %s\n%s\n", file, content)
		}
	}
	if t.CRDs {
		if r.Objects, err = c.CRDs(); err != nil {
			return r, err
		}
		for _, crd := range c.Loaded.CRDObjects() {
			addSource(crd.Filename, crd.File.Data)
		}
	}
	for _, p := range pieces {
		if object.Annotation(p.Object, object.HookAnnotation) != "" {
			r.Hooks = append(r.Hooks, p.Document)
		} else {
			r.Objects = append(r.Objects, p.Document)
			addSource(p.file, []byte(p.text))
		}
	}
	if t.PostRenderer.Command != "" {
		edited, err := t.PostRenderer.Run(ctx, &text)
		if err != nil {
			return r, err
		}
		if r.Objects, err = manifest.Decode(postRendered, edited.Bytes()); err != nil {
			return r, err
		}
		r.Files = withObjects(files, pieces, c.Loaded.Name()+"/templates/post-rendered.yaml", edited.String())
	}
	return r.withoutRepeats(cmp.Or(t.Namespace, "default")), nil
}

// withObjects returns the files' notes and hooks, and one more file in place of their objects.
func withObjects(files map[string]string, pieces []piece, name, objects string) map[string]string {
	edited := map[string]string{name: objects}
	for file, text := range files {
		if isNotes(file) {
			edited[file] = text
		}
	}
	for _, p := range pieces {
		if object.Annotation(p.Object, object.HookAnnotation) != "" {
			edited[p.file] += "---\n" + p.text + "\n"
		}
	}
	return edited
}

func isNotes(file string) bool { return strings.HasSuffix(file, "NOTES.txt") }

func execute(ctx context.Context, c fetch.Chart, t Template) (map[string]string, error) {
	capabilities, err := t.Capabilities.with(t.Coming).forHelm()
	if err != nil {
		return nil, err
	}
	if wanted := c.Loaded.Metadata.KubeVersion; wanted != "" && !fits(wanted, capabilities.KubeVersion.Version) {
		return nil, fmt.Errorf("the chart needs Kubernetes %s, and this is %s", wanted, capabilities.KubeVersion.Version)
	}
	values := ForHelm(t.Values, t.Integers)
	if err := chartutil.ProcessDependencies(c.Loaded, values); err != nil {
		return nil, err
	}
	complete, err := WithDefaults(c, values)
	if err != nil {
		return nil, err
	}
	scope, err := commonutil.ToRenderValuesWithSchemaValidation(c.Loaded, values, common.ReleaseOptions{
		Name: t.Name, Namespace: cmp.Or(t.Namespace, "default"), Revision: max(1, t.UpgradeTo), IsInstall: t.UpgradeTo == 0, IsUpgrade: t.UpgradeTo > 0,
	}, capabilities, FitsSchema(c, complete))
	if err != nil {
		return nil, err
	}
	scope["Values"] = common.Values(complete)
	var e engine.Engine
	e.CustomTemplateFuncs = map[string]any{}
	if t.Lookup != nil {
		e.CustomTemplateFuncs["lookup"] = t.lookup()
	}
	if t.Generate != nil {
		markFiles(c.Loaded)
		maps.Copy(e.CustomTemplateFuncs, (&generator{source: t.Generate, counts: map[CallID]int{}}).functions())
	}
	maps.Copy(e.CustomTemplateFuncs, describeAsHelm3(c))
	return e.RenderWithContext(ctx, c.Loaded, scope)
}

// lookup returns the template function of that name.
func (t Template) lookup() func(apiVersion, kind, namespace, name string) (map[string]any, error) {
	lookup := engine.NewLookupFunction(t.Lookup.Config())
	return func(apiVersion, kind, namespace, name string) (map[string]any, error) {
		ref := object.Ref{GroupKind: schema.FromAPIVersionAndKind(apiVersion, kind).GroupKind(), Namespace: namespace, Name: name}
		found, err := lookup(apiVersion, kind, namespace, name)
		if err != nil && slices.ContainsFunc(t.Coming, func(crd doc.Object) bool { defined, _ := object.DefinedKind(crd); return defined == ref.GroupKind }) {
			found, err = doc.Object{}, nil
		}
		return t.disguise(ref, found), err
	}
}

// split cuts the templates' output into documents with Helm's own splitter, which accepts more than
// YAML does, and sorts them into Helm's order of installation.
func split(files map[string]string) ([]piece, error) {
	var pieces []piece
	var decoder manifest.Decoder // the limits are on the chart's whole output
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if isNotes(name) {
			continue
		}
		if len(files[name]) > manifest.MaxSize {
			return nil, fmt.Errorf("%s: %w", name, manifest.ErrTooLarge)
		}
		rest, line := files[name], 1
		texts := releaseutil.SplitManifests(rest)
		for i := range len(texts) {
			text := strings.TrimSpace(texts[fmt.Sprintf("manifest-%d", i)])
			before, after, _ := strings.Cut(rest, text)
			line += strings.Count(before, "\n")
			documents, err := decoder.DecodeAt(name+" as rendered", line, []byte(text+"\n"))
			if err != nil {
				return nil, err
			}
			for _, d := range documents {
				pieces = append(pieces, piece{d, name, text})
			}
			rest, line = after, line+strings.Count(text, "\n")
		}
	}
	slices.SortStableFunc(pieces, func(a, b piece) int {
		first, second := doc.String(a.Object, "kind"), doc.String(b.Object, "kind")
		return cmp.Or(InstallRank(first)-InstallRank(second), strings.Compare(first, second))
	})
	return pieces, nil
}

// InstallRank returns a kind's place in Helm's order of installation. All the kinds that Helm does not know share the last one.
func InstallRank(kind string) int {
	if i := slices.Index(releaseutil.InstallOrder, kind); i >= 0 {
		return i
	}
	return len(releaseutil.InstallOrder)
}
