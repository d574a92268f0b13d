package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/yaml"
)

// A rendering is what the helm command makes of a chart. The checks compare the cluster with it, so they share no code
// with the provider.
type rendering struct {
	objects, hooks []manifest
}

// keepStaleCRDsOf goes back to an earlier rendering for those CRDs of the crds folder that a Release's output says it has left.
func (r *rendering) keepStaleCRDsOf(earlier rendering, output string) {
	isLeft := func(m manifest) bool { return m.inCRDsFolder && strings.Contains(output, " "+m.key.name+" is stale") }
	r.objects = slices.DeleteFunc(r.objects, isLeft)
	for _, m := range earlier.objects {
		if isLeft(m) {
			r.objects = append(r.objects, m)
		}
	}
}

// A manifest is one rendered object.
type manifest struct {
	*unstructured.Unstructured
	key key
	// inCRDsFolder is set for what comes from a crds folder, and not from a template.
	inCRDsFolder bool
	// random lists the paths of the values that differ from one render to the next.
	random []string
}

// lists reports whether a comma-separated annotation has one of the words.
func (m manifest) lists(annotation string, words ...string) bool {
	return slices.ContainsFunc(strings.Split(m.GetAnnotations()[annotation], ","), func(word string) bool {
		return slices.Contains(words, strings.TrimSpace(word))
	})
}

func (m manifest) kept() bool { return m.lists("helm.sh/resource-policy", "keep") }

// differingIn returns the paths at which two renders differ in the object.
func (m manifest) differingIn(one, other []manifest) (paths []string) {
	isIt := func(o manifest) bool {
		if o.key != (key{}) {
			return o.key == m.key
		}
		// An offline render has no keys, and may leave the namespace out.
		return o.GetKind() == m.GetKind() && o.GetName() == m.GetName() && (m.key.namespace == "" || o.GetNamespace() == "" || o.GetNamespace() == m.key.namespace)
	}
	if i, j := slices.IndexFunc(one, isIt), slices.IndexFunc(other, isIt); i >= 0 && j >= 0 {
		for _, d := range differences("", one[i].Object, other[j].Object) {
			paths = append(paths, d.path)
		}
	}
	return paths
}

// render asks Helm what the program's chart comes to, on the cluster as it is now.
func (t *trial) render(ctx context.Context, flags ...string) error {
	all, err := t.template(ctx, append(flags, "--include-crds"))
	if err != nil {
		return err
	}
	again, err := t.template(ctx, flags)
	if err != nil {
		return err
	}
	// A value that the chart reads back with lookup is random only if there is no cluster to find it in.
	var offline [2][]manifest
	for i := range offline {
		if offline[i], err = t.templateOffline(ctx, t.source, flags...); err != nil {
			return err
		}
	}
	t.rendered = rendering{}
	for _, m := range all {
		m.random = append(m.differingIn(all, again), m.differingIn(offline[0], offline[1])...)
		_, isHook := m.GetAnnotations()["helm.sh/hook"]
		if isHook {
			t.rendered.hooks = append(t.rendered.hooks, m)
		} else {
			t.rendered.objects = append(t.rendered.objects, m)
		}
		if m.kept() || m.inCRDsFolder || isHook && !m.lists("helm.sh/hook-delete-policy", "hook-succeeded") {
			t.mayStay[m.key] = true
		}
	}
	return nil
}

var sourceComment = regexp.MustCompile(`(?m)^# Source: (.*)`)

// template renders the chart, and finds each object's place in the cluster, which must know its kind.
func (t *trial) template(ctx context.Context, flags []string) ([]manifest, error) {
	manifests, err := t.helmTemplate(ctx, t.source, append(flags, "--dry-run=server", "--take-ownership", "--disable-openapi-validation")...)
	if err != nil {
		return nil, err
	}
	t.mapper.Reset()
	for i, m := range manifests {
		if manifests[i].key, err = t.locate(m.Unstructured); err != nil {
			return nil, fmt.Errorf("%s %s: %w", m.GetKind(), m.GetName(), err)
		}
	}
	return manifests, nil
}

// namespaces lists the namespaces that either version puts objects in, and does not create itself.
func (t *trial) namespaces(ctx context.Context) ([]string, error) {
	used, own := sets.New(t.chart.namespace), sets.New("")
	for _, s := range []source{t.old, t.next} {
		manifests, err := t.templateOffline(ctx, s)
		if err != nil {
			return nil, err
		}
		for _, m := range manifests {
			used.Insert(m.GetNamespace())
			if m.GetKind() == "Namespace" {
				own.Insert(m.GetName())
			}
		}
	}
	return sets.List(used.Difference(own)), nil
}

// templateOffline renders a chart for the cluster's version, with no cluster.
func (t *trial) templateOffline(ctx context.Context, s source, flags ...string) ([]manifest, error) {
	version, err := t.discovery.ServerVersion()
	if err != nil {
		return nil, err
	}
	return t.helmTemplate(ctx, s, append([]string{"--kube-version", version.GitVersion}, flags...)...)
}

func (t *trial) helmTemplate(ctx context.Context, s source, flags ...string) ([]manifest, error) {
	args := []string{"template", t.name, s.folder, "--namespace", t.chart.namespace}
	if s.values != "" {
		args = append(args, "--values", s.values)
	}
	var complaints bytes.Buffer
	cmd := t.command(ctx, "helm", append(args, flags...)...)
	cmd.Stderr = &complaints
	text, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%w: helm template: %w\n%s", errCommand, err, &complaints)
	}
	var manifests []manifest
	var file string // Helm names a file of a crds folder only once, before its first document
	for documents := yaml.NewYAMLReader(bufio.NewReader(bytes.NewReader(text))); ; {
		document, err := documents.Read()
		if errors.Is(err, io.EOF) {
			return manifests, nil
		} else if err != nil {
			return nil, err
		}
		if match := sourceComment.FindSubmatch(document); match != nil {
			file = string(match[1])
		}
		m := manifest{Unstructured: &unstructured.Unstructured{}, inCRDsFolder: !strings.Contains(file, "/templates/")}
		if err := yaml.Unmarshal(document, &m.Object); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		if len(m.Object) > 0 {
			manifests = append(manifests, m)
		}
	}
}
