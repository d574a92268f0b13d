package kubernetes

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"sigs.k8s.io/yaml"

	"tenon/internal/doc"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/state"
	"tenon/internal/provider/wire"
)

// A rendered resource is a file under renderYamlToDirectory. No cluster is told of it.
type rendered struct{ *call }

const crdFolder, manifestFolder = "0-crd", "1-manifest"

// file returns the path of an object's file.
func (r rendered) file(obj doc.Object) (string, error) {
	ref, folder := object.RefOf(obj), manifestFolder
	if ref.GroupKind == object.CRD {
		folder = crdFolder
	}
	version := strings.NewReplacer("/", "_", ":", "_").Replace(doc.String(obj, "apiVersion"))
	name := fmt.Sprintf("%s-%s-%s-%s.yaml", version, strings.ToLower(ref.Kind), cmp.Or(ref.Namespace, "default"), ref.Name)
	if strings.ContainsAny(name, `/\`) || !filepath.IsLocal(name) {
		return "", fmt.Errorf("%q cannot be a file's name: change the object's name or kind", name)
	}
	return filepath.Join(r.settings.renderTo, folder, name), nil
}

func (r rendered) diff(context.Context) (difference, error) {
	stored, err := r.stored()
	if err != nil {
		return difference{}, err
	}
	d := difference{deleteFirst: r.keepsName(stored)}
	old, now := manifest.Canonical(stored.Memory.Declared), manifest.Canonical(r.declared(stored))
	for _, change := range doc.Compare(old, now) {
		entry := entryFor(change)
		entry.Replaces = change.At.String() == "metadata.name" || change.At.String() == "metadata.namespace" ||
			plan.Rolls(now, change.At, r.mutableData(now))
		d.entries = append(d.entries, entry)
	}
	if len(d.entries) == 0 && r.settings.alwaysRender {
		d.entries = append(d.entries, wire.DiffEntry{At: doc.Keys("kind"), Kind: pulumirpc.PropertyDiff_UPDATE, FromInputs: true})
	}
	return d, nil
}

// entryFor shows a difference between old and new inputs.
func entryFor(change doc.Difference) wire.DiffEntry {
	entry := wire.DiffEntry{At: change.At, Kind: pulumirpc.PropertyDiff_UPDATE, FromInputs: true}
	if change.Added {
		entry.Kind = pulumirpc.PropertyDiff_ADD
	} else if change.Removed {
		entry.Kind = pulumirpc.PropertyDiff_DELETE
	}
	return entry
}

func (r rendered) create(ctx context.Context) (outcome, error) { return r.update(ctx) }

func (r rendered) update(ctx context.Context) (outcome, error) {
	stored, err := r.stored()
	if err != nil {
		return outcome{}, err
	}
	declared := manifest.Canonical(r.declared(stored))
	file, err := r.file(declared)
	if err != nil {
		return outcome{}, err
	}
	if other, taken := r.files.LoadOrStore(file, r.urn.Name()); taken && other != r.urn.Name() && !doc.HasUnknown(declared["metadata"]) {
		r.log.Warn(fmt.Sprintf("resource %q renders to %s too, and the file holds only one of them", other, file))
	}
	if len(r.news.Secrets) > 0 {
		r.log.Warn(file + " holds a secret in clear text")
	}
	if !r.preview {
		if err := r.writeFile(file, declared); err != nil {
			return outcome{}, err
		}
		if stored.Live != nil { // a new apiVersion has a new file
			err = r.delete(ctx)
		}
	}
	o, encodeErr := r.outcomeOf(state.State{Live: declared, Memory: plan.Memory{Declared: declared}, InitialAPIVersion: stored.InitialAPIVersion})
	return o, cmp.Or(err, encodeErr)
}

func (r rendered) writeFile(file string, declared doc.Object) error {
	for _, folder := range []string{crdFolder, manifestFolder} {
		if err := os.MkdirAll(filepath.Join(r.settings.renderTo, folder), 0o700); err != nil {
			return fmt.Errorf("renderYamlToDirectory: %w", err)
		}
	}
	text, err := yaml.Marshal(declared)
	if err != nil {
		return err
	}
	return atomic.WriteFile(file, bytes.NewReader(text))
}

func (r rendered) read(_ context.Context, id string) (outcome, error) {
	if r.outputs.Object[state.InputsKey] == nil {
		return outcome{}, errors.New("a provider that renders to a directory has no cluster to read from: use another provider")
	}
	return outcome{id: id, outputs: r.outputs, inputs: r.oldInputs}, nil
}

// delete spares a file that this run has written, as it has after a rename.
func (r rendered) delete(context.Context) error {
	stored, err := r.stored()
	if err != nil {
		return err
	}
	file, err := r.file(stored.Live)
	if err != nil || has(&r.files, file) {
		return err
	}
	if err := os.Remove(file); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
