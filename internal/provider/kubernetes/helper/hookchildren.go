package helper

import (
	"cmp"
	"slices"
	"strings"

	"tenon/internal/doc"
	"tenon/internal/helm/hook"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/provider/wire"
)

// The roles of the children that run hooks. The engine deletes in reverse order, so
// the child that comes before the objects runs the post-delete hooks.
const (
	before   = "hooks/before"
	after    = "hooks/after"
	onDelete = "hooks/delete"
)

var eventsOf = map[string][]hook.Event{
	before:   {hook.PreInstall, hook.PreUpgrade, hook.PostDelete},
	after:    {hook.PostInstall, hook.PostUpgrade},
	onDelete: {hook.PreDelete},
}

// A Chart is what the children that run a Chart's hooks need to know of it.
type Chart struct {
	// Name is the resource's, Source the chart's own, and Release the one that templates see.
	Name, Source, Release, Namespace string
	// Hooks holds each event's hooks, and Labels names them in a way that shows no secret and no random text.
	Hooks  map[hook.Event][]doc.Object
	Labels map[hook.Event][]string
	// Secrets are the texts to mask in messages.
	Secrets []string
	// Unsettled is set in a preview whose hooks or secrets will be generated again by the update.
	Unsettled bool
	// Digests are those of the objects with the upgrade hooks, and of the chart with its values. Both are "" if there are no upgrade hooks.
	Digests struct{ Objects, Program string }
	// Generations holds the IDs of the children that keep generated values. A new ID means new values.
	Generations doc.Object
	// IsCRDFile tells the CRDs of the crds folders.
	IsCRDFile func(object.Ref) bool
}

// A payload is the secret part of a child's inputs.
type payload struct {
	Hooks   map[hook.Event][]doc.Object `json:"hooks"`
	Secrets []string                    `json:"secrets"`
}

// WithHooks adds to a Chart's objects the children that run its hooks, and puts them all in order.
func (c Chart) WithHooks(objects []wire.Child) []wire.Child {
	first := c.child(before, objects)
	if c.Digests.Objects != "" {
		first.Inputs.Object["digests"] = doc.Object{"objects": c.Digests.Objects, "program": c.Digests.Program}
		first.Inputs.Secrets = append(first.Inputs.Secrets, doc.Keys("digests")) // they could confirm a guess at a secret
	}
	first.Inputs.Object["installs"] = len(c.Hooks[hook.PreInstall])+len(c.Hooks[hook.PostInstall]) > 0
	if len(c.Generations) > 0 && c.Digests.Objects != "" {
		first.Inputs.Object["generations"] = c.Generations
	}
	children, all := slices.Clone(objects), make([]int, len(objects))
	for i, child := range objects {
		all[i] = i
		// Hooks may need a namespace or a CRD, so those come first.
		ref := object.RefOf(child.Inputs.Object)
		isEarly := ref.GroupKind == kinds.Namespace || c.IsCRDFile(ref)
		if isEarly && len(child.Needs) == 0 {
			first.Needs = append(first.Needs, i)
		} else {
			children[i].Needs = append(slices.Clone(child.Needs), len(objects))
		}
	}

	last := c.child(after, objects)
	last.Needs, last.Follows = []int{len(objects)}, all
	last.LateInputs = func(outputs doc.Object) wire.Document {
		last.Inputs.Object["action"], last.Inputs.Object["run"] = outputs["action"], outputs["run"]
		return last.Inputs
	}
	children = append(children, first, last)
	if c.hasDeleteHooks() {
		guard := c.child(onDelete, objects)
		guard.Needs = append(slices.Clone(all), len(objects))
		children = append(children, guard)
	}
	return children
}

func (c Chart) hasDeleteHooks() bool {
	return len(c.Hooks[hook.PreDelete])+len(c.Hooks[hook.PostDelete]) > 0
}

// sampleSize is how many objects are enough to tell whether a chart is installed. Delete hooks need to know of all.
const sampleSize = 12

func (c Chart) child(role string, objects []wire.Child) wire.Child {
	inputs := wire.Document{Object: shell(HooksType)}
	labels, secret := doc.Object{}, payload{map[hook.Event][]doc.Object{}, c.Secrets}
	for _, event := range eventsOf[role] {
		if len(c.Hooks[event]) > 0 {
			labels[string(event)], secret.Hooks[event] = strings.Join(c.Labels[event], ", "), c.Hooks[event]
		}
	}
	if len(labels) > 0 {
		inputs.Object["hooks"], inputs.Object["manifests"], inputs.Secrets = labels, pack(secret), []doc.Path{doc.Keys("manifests")}
		if c.Unsettled { // a saved plan accepts anything in place of an unknown
			inputs.Object["manifests"] = doc.Unknown{}
		}
	}
	inputs.Object["release"] = doc.Object{"chart": c.Source, "name": c.Release, "namespace": c.Namespace}
	if role != after {
		witnesses := c.witnesses(objects)
		if !c.hasDeleteHooks() {
			witnesses = witnesses[:min(len(witnesses), sampleSize)]
		}
		inputs.Object["objects"] = witnesses
	}
	return wire.Child{Type: HooksType, Name: c.Name + ":" + role, Inputs: inputs, Helper: true}
}

// witnesses lists the objects that exist exactly while the chart is installed. Others count only if there are no such.
func (c Chart) witnesses(objects []wire.Child) []any {
	sure, unsure := []any{}, []any{}
	for _, child := range objects {
		switch ref := object.RefOf(child.Inputs.Object); {
		case c.IsCRDFile(ref), ref.GroupKind == kinds.Namespace:
		case child.Retain, ref.GroupKind == kinds.CRD:
			unsure = append(unsure, spellWitness(child.Inputs.Object))
		default:
			sure = append(sure, spellWitness(child.Inputs.Object))
		}
	}
	if len(sure) == 0 {
		return unsure
	}
	return sure
}

// chartLabel is where charts write their name and version by convention.
const chartLabel = "helm.sh/chart"

func versionOf(obj doc.Object) string { return doc.String(obj, "metadata", "labels", chartLabel) }

// spellWitness writes an object's identity, and the version of its chart, on one line.
func spellWitness(obj doc.Object) string {
	ref := object.RefOf(obj)
	return strings.Join([]string{cmp.Or(versionOf(obj), "-"), doc.String(obj, "apiVersion"), ref.Kind, ref.ID()}, " ")
}

// readWitnesses is the reverse of witnesses.
func readWitnesses(inputs doc.Object) []doc.Object {
	var objects []doc.Object
	for _, line := range doc.List(inputs, "objects") {
		fields := strings.SplitN(doc.String(line), " ", 4)
		if len(fields) < 4 {
			continue
		}
		metadata := doc.Object{"name": fields[3]}
		if namespace, name, found := strings.Cut(fields[3], "/"); found {
			metadata["namespace"], metadata["name"] = namespace, name
		}
		if fields[0] != "-" {
			doc.Set(metadata, fields[0], "labels", chartLabel)
		}
		objects = append(objects, doc.Object{"apiVersion": fields[1], "kind": fields[2], "metadata": metadata})
	}
	return objects
}
