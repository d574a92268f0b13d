package release

import (
	"bytes"
	"fmt"

	"helm.sh/helm/v4/pkg/postrenderer"
	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"
	"sigs.k8s.io/kustomize/kyaml/kio"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"tenon/internal/helm/render"
	"tenon/internal/kube/manifest"
)

func (op *operation) postRenderer() postrenderer.PostRenderer {
	if op.Options.PostRender == "" {
		return nil
	}
	return postRendering{op}
}

// postRendering adapts the release's post-renderer to the SDK's interface.
type postRendering struct{ op *operation }

func (p postRendering) Run(rendered *bytes.Buffer) (*bytes.Buffer, error) {
	input, err := asHelm3(rendered.String())
	var edited *bytes.Buffer
	if err == nil {
		edited, err = render.PostRenderer{Command: p.op.Options.PostRender}.Run(p.op.ctx, input)
	}
	if err != nil {
		p.op.masker.see(manifest.Salvage(rendered.Bytes())) // the program's complaint may quote them
	}
	return edited, err
}

// asHelm3 returns a post-renderer's input as Helm 3 and the preview give it: in the order of installation,
// each object after a comment that names its template. Helm 4 puts that name into an annotation.
func asHelm3(input string) (*bytes.Buffer, error) {
	const annotation = "postrenderer.helm.sh/postrender-filename"
	nodes, err := kio.ParseAll(input)
	if err != nil {
		return nil, err
	}
	files := map[string]string{}
	for _, node := range nodes {
		name := node.GetAnnotations()[annotation]
		if err := node.PipeE(kyaml.ClearAnnotation(annotation)); err != nil {
			return nil, err
		}
		text, err := kio.StringAll([]*kyaml.RNode{node})
		if err != nil {
			return nil, err
		}
		files[name] += "---\n" + text
	}
	_, sorted, err := releaseutil.SortManifests(files, nil, releaseutil.InstallOrder)
	var text bytes.Buffer
	for _, m := range sorted {
		fmt.Fprintf(&text, "---\n# Source: %s\n%s\n", m.Name, m.Content)
	}
	return &text, err
}
