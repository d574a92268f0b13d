// Package component turns charts, kustomizations and YAML into objects: as the children
// of a component, or as the result of a function that an SDK's own component calls.
package component

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/doc"
	"tenon/internal/helm/render"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
	"tenon/internal/kube/packing"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/helper"
	"tenon/internal/provider/kubernetes/run"
	"tenon/internal/provider/wire"
)

// A construction is the engine's request for one component, decoded.
type construction struct {
	run     *run.Run
	name    string
	inputs  wire.Document
	preview bool

	redactor wire.Redactor
	log      *wire.Log
	// Three things make a child's value secret: derived finds a secret input's text in it, templated finds
	// that a chart made it of one, or secretSources lists its whole document.
	derived       wire.Redactor
	templated     render.Secrets
	secretSources map[string]bool

	component *wire.Component
	// For a Chart, source is the chart's own name, and hooks is set if its hooks run.
	source string
	hooks  *helper.Chart
	notes  chartNotes
	// history is empty unless the Chart has hooks, notes or generated values. keepers holds the children that keep those values, by their names.
	history helper.History
	keepers map[string]wire.Registered
	// unsettled finds, in a preview, the values that the update will generate.
	unsettled render.Secrets
}

const chartType = "kubernetes:helm.sh/v4:Chart"

var components = map[string]func(*construction, context.Context) ([]manifest.Document, error){
	chartType:                           (*construction).renderChart,
	"kubernetes:kustomize/v2:Directory": (*construction).buildDirectory,
	"kubernetes:yaml/v2:ConfigFile":     (*construction).readFile,
	"kubernetes:yaml/v2:ConfigGroup":    (*construction).readGroup,
}

// Construct registers a component and its children with the engine.
func Construct(ctx context.Context, r *run.Run, req *pulumirpc.ConstructRequest) (*pulumirpc.ConstructResponse, error) {
	documentsOf := components[req.GetType()]
	if documentsOf == nil {
		return nil, fmt.Errorf("there is no component %s", req.GetType())
	}
	inputs, err := wire.DecodeWithAssets(req.GetInputs())
	if err != nil {
		return nil, err
	}
	component, err := wire.RegisterComponent(ctx, req)
	if err != nil {
		return nil, err
	}
	defer component.Close()
	c := &construction{
		run: r, name: req.GetName(), inputs: inputs, preview: req.GetDryRun(), redactor: wire.NewRedactor(inputs), secretSources: map[string]bool{},
		keepers: map[string]wire.Registered{},
	}
	c.log, c.derived = r.Engine.Log(component.URN, c.redactor), c.redactor
	c.component, component.OnStored = component, r.NoteRegistered
	if req.GetType() == chartType && !c.preview {
		helper.NoteDeclared(r, component.URN, c.namespace(), cmp.Or(doc.String(inputs.Object, "name"), c.name))
	}

	if unknown := doc.Where(inputs.Object, doc.IsUnknown); unknown != nil {
		c.log.Warn(fmt.Sprintf("this preview is incomplete: %s is not known yet, so the component's objects cannot be listed. "+
			"Those that it has may be shown as deleted, but `pulumi up` deletes only what it then no longer renders", unknown[0]))
		return component.FinishUnknown(ctx)
	}
	documents, err := documentsOf(c, ctx)
	var children []wire.Child
	if err == nil {
		children, err = c.children(ctx, documents)
	}
	if err != nil {
		return nil, errors.New(doc.PrintableLines(c.redactor.Redact(err.Error())))
	}
	if len(children) == 0 { // as after a failed export
		c.log.Warn("it has no objects, so any that it had are deleted")
	}
	notePacking(r, children, len(req.GetReplaceOnChanges()) > 0)
	noteCustomResources(r, children)
	if c.hooks != nil {
		children = c.hooks.WithHooks(children)
	}
	if req.GetType() == chartType {
		component.Note = func(helpers map[string]wire.Registered) doc.Object {
			maps.Copy(helpers, c.keepers)
			note := c.history.NextNote(c.name, c.runsHooks(), helpers)
			if c.notes.record != nil {
				note[notesKey] = c.notes.record
			}
			return note
		}
	}
	response, err := component.Finish(ctx, children, r.Settings.Version)
	if err == nil && c.notes.text != "" {
		c.log.Info(render.NotesTitle + c.notes.text)
	}
	if c.source != "" && !c.preview {
		helper.NoteIfNew(r, c.namespace(), c.source, children)
	}
	return response, err
}

// loadHistory reads what the Chart's last update has recorded.
func (c *construction) loadHistory(ctx context.Context) (err error) {
	c.history.Previous, err = c.component.Previous(ctx)
	return err
}

// namespace is where the objects go that name none.
func (c *construction) namespace() string {
	return cmp.Or(doc.String(c.inputs.Object, "namespace"), c.run.Settings.Namespace, "default")
}

// mayGuess reports whether the children may be worked out without the cluster. During
// `pulumi up` the cluster is required: a wrong guess would have the engine delete objects.
func (c *construction) mayGuess() bool {
	return c.preview || c.run.Settings.RenderTo != "" || c.run.Settings.SkipUnreachable
}

func (c *construction) readFile(ctx context.Context) ([]manifest.Document, error) {
	file := doc.String(c.inputs.Object, "file")
	if file == "" {
		return nil, errors.New("file is required: a path or a URL")
	}
	return manifest.Load(ctx, file)
}

func (c *construction) readGroup(ctx context.Context) ([]manifest.Document, error) {
	var in struct {
		Files []string     `json:"files"`
		YAML  string       `json:"yaml"`
		Objs  []doc.Object `json:"objs"`
	}
	if err := doc.Into(c.inputs.Object, &in); err != nil {
		return nil, err
	}
	var all []manifest.Document
	for _, pattern := range in.Files {
		documents, err := manifest.LoadAll(ctx, pattern)
		if errors.Is(err, manifest.ErrNoMatch) {
			c.log.Warn(err.Error())
		} else if err != nil {
			return nil, err
		}
		all = append(all, documents...)
	}
	documents, err := manifest.Decode("yaml", []byte(in.YAML))
	for _, d := range documents {
		c.secretSources[d.Source] = c.inputs.HasSecret(doc.Keys("yaml"))
	}
	for i, obj := range doc.List(c.inputs.Object, "objs") {
		documents = append(documents, manifest.Document{Object: doc.Map(obj), Source: doc.Keys("objs").Index(i).String()})
	}
	return append(all, documents...), err
}

func (c *construction) buildDirectory(ctx context.Context) ([]manifest.Document, error) {
	return kustomize(manifest.Kustomization{
		Target: doc.String(c.inputs.Object, "directory"), OnMove: refuseMoves(ctx, c.run), Find: liveFinder(ctx, c.run, c.namespace(), c.log),
	}, true)
}

// notePacking records how lean state is to store the children.
func notePacking(r *run.Run, children []wire.Child, replacesOnChanges bool) {
	table := &r.Record.BesidePacked
	if replacesOnChanges {
		table = &r.Record.KeptWhole
	} else if !slices.ContainsFunc(children, func(child wire.Child) bool { return packing.HasLargeSchema(child.Inputs.Object) }) {
		return
	}
	for _, child := range children {
		table.Add(object.RefOf(child.Inputs.Object))
	}
}

// noteCustomResources records the children whose CRD is a child too. That is written first, and its check judges them as they are declared now.
func noteCustomResources(r *run.Run, children []wire.Child) {
	defined := map[string]bool{}
	for _, child := range children {
		if kind, isCRD := object.DefinedKind(child.Inputs.Object); isCRD {
			defined[kind.String()] = true
		}
	}
	for _, child := range children {
		if ref := object.RefOf(child.Inputs.Object); defined[ref.GroupKind.String()] {
			r.Redeclared.Put(ref, state.ToCluster(child.Inputs.Object))
		}
	}
}
