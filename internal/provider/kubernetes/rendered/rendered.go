// Package rendered is the resource that stands for a file under renderYamlToDirectory. No cluster is told of it.
package rendered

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
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/state"
	single "tenon/internal/provider/kubernetes/object"
	"tenon/internal/provider/kubernetes/resource"
	"tenon/internal/provider/kubernetes/run"
	"tenon/internal/provider/wire"
)

// A File answers one request.
type File struct {
	run *run.Run
	req *resource.Request
	// object checks the inputs and encodes the state, which are the same as on a cluster.
	object *single.Object
}

// New returns the resource that a request is about.
func New(r *run.Run, req *resource.Request) File { return File{r, req, single.New(r, req)} }

// Title implements resource.Resource.
func (r File) Title() string { return r.object.Title() }

// Check implements resource.Resource.
func (r File) Check(ctx context.Context, n resource.Naming) (wire.Document, []resource.BadInput, error) {
	return r.object.Check(ctx, n)
}

const crdFolder, manifestFolder = "0-crd", "1-manifest"

// file returns the path of an object's file.
func (r File) file(obj doc.Object) (string, error) {
	ref, folder := object.RefOf(obj), manifestFolder
	if ref.GroupKind == kinds.CRD {
		folder = crdFolder
	}
	version := strings.NewReplacer("/", "_", ":", "_").Replace(doc.String(obj, "apiVersion"))
	name := fmt.Sprintf("%s-%s-%s-%s.yaml", version, strings.ToLower(ref.Kind), cmp.Or(ref.Namespace, "default"), ref.Name)
	if strings.ContainsAny(name, `/\`) || !filepath.IsLocal(name) {
		return "", fmt.Errorf("%q cannot be a file's name: change the object's name or kind", name)
	}
	return filepath.Join(r.run.Settings.RenderTo, folder, name), nil
}

// Diff implements resource.Resource.
func (r File) Diff(context.Context) (resource.Difference, error) {
	stored, err := r.object.Stored()
	if err != nil {
		return resource.Difference{}, err
	}
	d := resource.Difference{DeleteFirst: r.object.KeepsName(stored)}
	old, now := manifest.Canonical(stored.Memory.Declared), manifest.Canonical(r.object.Declared(stored))
	for _, change := range doc.Compare(old, now) {
		entry := resource.EntryFor(change)
		entry.Replaces = change.At.String() == "metadata.name" || change.At.String() == "metadata.namespace" ||
			plan.Rolls(now, change.At, r.run.Settings.MutableData(now))
		d.Entries = append(d.Entries, entry)
	}
	if len(d.Entries) == 0 && r.run.Settings.AlwaysRender {
		d.Entries = append(d.Entries, wire.DiffEntry{At: doc.Keys("kind"), Kind: pulumirpc.PropertyDiff_UPDATE, FromInputs: true})
	}
	return d, nil
}

// Create implements resource.Resource.
func (r File) Create(ctx context.Context) (resource.Outcome, error) { return r.Update(ctx) }

// Update implements resource.Resource.
func (r File) Update(ctx context.Context) (resource.Outcome, error) {
	stored, err := r.object.Stored()
	if err != nil {
		return resource.Outcome{}, err
	}
	declared := manifest.Canonical(r.object.Declared(stored))
	file, err := r.file(declared)
	if err != nil {
		return resource.Outcome{}, err
	}
	if other := r.run.Record.Files.PutFirst(file, r.req.URN.Name()); other != r.req.URN.Name() && !doc.HasUnknown(declared["metadata"]) {
		r.req.Log.Warn(fmt.Sprintf("resource %q renders to %s too, and the file holds only one of them", other, file))
	}
	if len(r.req.News.Secrets) > 0 {
		r.req.Log.Warn(file + " holds a secret in clear text")
	}
	if !r.req.Preview {
		if err := r.writeFile(file, declared); err != nil {
			return resource.Outcome{}, err
		}
		if stored.Live != nil { // a new apiVersion has a new file
			err = r.Delete(ctx)
		}
	}
	out := r.object.OutcomeOf(state.State{Live: declared, Memory: plan.Memory{Declared: declared}, InitialAPIVersion: stored.InitialAPIVersion})
	return out, err
}

func (r File) writeFile(file string, declared doc.Object) error {
	for _, folder := range []string{crdFolder, manifestFolder} {
		if err := os.MkdirAll(filepath.Join(r.run.Settings.RenderTo, folder), 0o700); err != nil {
			return fmt.Errorf("renderYamlToDirectory: %w", err)
		}
	}
	text, err := yaml.Marshal(declared)
	if err != nil {
		return err
	}
	return atomic.WriteFile(file, bytes.NewReader(text))
}

// Read implements resource.Resource.
func (r File) Read(_ context.Context, id string) (resource.Outcome, error) {
	if r.req.Outputs.Object[state.InputsKey] == nil {
		return resource.Outcome{}, errors.New("a provider that renders to a directory has no cluster to read from: use another provider")
	}
	return resource.Outcome{ID: id, Outputs: r.req.Outputs, Inputs: r.req.OldInputs}, nil
}

// Delete spares a file that this run has written, as it has after a rename.
func (r File) Delete(context.Context) error {
	stored, err := r.object.Stored()
	if err != nil {
		return err
	}
	file, err := r.file(stored.Live)
	if err != nil || r.run.Record.Files.Has(file) {
		return err
	}
	if err := os.Remove(file); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
