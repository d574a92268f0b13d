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
	"k8s.io/apimachinery/pkg/util/yaml"
)

// A rendering is what the helm command makes of a chart. The checks compare the cluster with it, so they share no code
// with the provider.
type rendering struct {
	objects, hooks []manifest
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

func (m manifest) is(other manifest) bool { return m.key == other.key }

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
	t.rendered = rendering{}
	for _, m := range all {
		if i := slices.IndexFunc(again, m.is); i >= 0 {
			for _, d := range differences("", m.Object, again[i].Object) {
				m.random = append(m.random, d.path)
			}
		}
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

func (t *trial) template(ctx context.Context, flags []string) ([]manifest, error) {
	args := []string{"template", t.name, t.source.folder, "--namespace", t.name, "--dry-run=server", "--take-ownership", "--disable-openapi-validation"}
	if t.source.values != "" {
		args = append(args, "--values", t.source.values)
	}
	var complaints bytes.Buffer
	cmd := t.command(ctx, "helm", append(args, flags...)...)
	cmd.Stderr = &complaints
	text, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%w: helm template: %w\n%s", errCommand, err, &complaints)
	}
	t.mapper.Reset()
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
		if len(m.Object) == 0 {
			continue
		}
		if m.key, err = t.locate(m.Unstructured); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		manifests = append(manifests, m)
	}
}
