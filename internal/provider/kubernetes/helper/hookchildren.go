package helper

import (
	"maps"
	"slices"
	"strings"

	"tenon/internal/doc"
	"tenon/internal/helm/hook"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/packing"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/settings"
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
	History   History
	// Choice is the user's for this Chart, if any.
	Choice  settings.HookChoice
	Preview bool
}

// The inputs that tell a child of the Chart's History. The engine's display hides them.
const (
	originKey   = "__origin"
	finishedKey = "__finishedRun"
)

// A payload is the secret part of a child's inputs.
type payload struct {
	Hooks   map[hook.Event][]doc.Object `json:"hooks"`
	Secrets []string                    `json:"secrets"`
}

// WithHooks adds to a Chart's objects the children that run its hooks, and puts them all in order.
func (c Chart) WithHooks(objects []wire.Child) []wire.Child {
	first := c.child(before)
	if c.Digests.Objects != "" {
		first.Inputs.Object["digests"] = doc.Object{"objects": c.Digests.Objects, "program": c.Digests.Program}
		first.Inputs.Secrets = append(first.Inputs.Secrets, doc.Keys("digests")) // they could confirm a guess at a secret
	}
	first.Inputs.Object["installs"] = len(c.Hooks[hook.PreInstall])+len(c.Hooks[hook.PostInstall]) > 0
	if len(c.Generations) > 0 && c.Digests.Objects != "" {
		first.Inputs.Object["generations"] = c.Generations
	}
	if c.Choice == settings.RunInstallHooks {
		first.Inputs.Object["reinstall"] = true
	}
	first.Inputs.Object["objects"], first.Inputs.Object[originKey] = spell(c.members(objects)), string(c.History.origin())
	first.Inputs.Object["upgrades"] = strings.Join(slices.Concat(c.Labels[hook.PreUpgrade], c.Labels[hook.PostUpgrade]), ", ")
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

	children = append(children, first)

	last := c.child(after)
	last.Needs, last.Follows, last.DeletedWithParent = []int{len(objects)}, all, true
	last.LateInputs = func(needed []wire.Registered) wire.Document {
		outputs := needed[0].Outputs()
		last.Inputs.Object["action"], last.Inputs.Object["run"] = outputs["action"], outputs["run"]
		return last.Inputs
	}
	// Once there, this child stays for as long as the one after the objects does. That one is deleted first, and tells it if the Chart stays.
	if c.hasDeleteHooks() || c.History.hasChild(onDelete) {
		last.Needs = append(last.Needs, len(children))
		children = append(children, c.deleteChild(append(slices.Clone(all), len(objects))))
	}
	return append(children, last)
}

// deleteChild returns the child that runs the pre-delete hooks. It lists the objects as they were written, each with its owner.
func (c Chart) deleteChild(needs []int) wire.Child {
	child := c.child(onDelete)
	child.Needs = needs
	child.LateInputs = func(needed []wire.Registered) wire.Document {
		var members []member
		for _, written := range needed[:len(needed)-1] {
			// The child's own diff reports a state that cannot be read.
			if stored, _ := state.Decode(written.Outputs(), nil); object.RefOf(stored.Live).Name != "" {
				members = append(members, memberOf(stored.Live, ownerTag(stored.Live)))
			}
		}
		if child.Inputs.Object["owned"] = spell(members); c.Preview { // a saved plan accepts anything in place of an unknown
			child.Inputs.Object["owned"] = doc.Unknown{}
		}
		return child.Inputs
	}
	return child
}

// HasHooks reports whether the chart has a hook for any event of a Chart.
func (c Chart) HasHooks() bool {
	return len(slices.Concat(slices.Collect(maps.Values(c.Hooks))...)) > 0
}

func (c Chart) hasDeleteHooks() bool {
	return len(c.Hooks[hook.PreDelete])+len(c.Hooks[hook.PostDelete]) > 0
}

// sampleSize is how many objects are enough to tell whether a chart is installed. Delete hooks need to know of all.
const sampleSize = 12

func (c Chart) child(role string) wire.Child {
	inputs := wire.Document{Object: shell(HooksType)}
	labels, secret := doc.Object{}, payload{map[hook.Event][]doc.Object{}, c.Secrets}
	for _, event := range eventsOf[role] {
		if len(c.Hooks[event]) > 0 {
			labels[string(event)], secret.Hooks[event] = strings.Join(c.Labels[event], ", "), c.Hooks[event]
		}
	}
	if len(labels) > 0 {
		inputs.Object["hooks"], inputs.Object["manifests"], inputs.Secrets = labels, packing.Deflate(secret), []doc.Path{doc.Keys("manifests")}
		if c.Unsettled { // a saved plan accepts anything in place of an unknown
			inputs.Object["manifests"] = doc.Unknown{}
		}
	}
	inputs.Object["release"] = doc.Object{"chart": c.Source, "name": c.Release, "namespace": c.Namespace}
	if role != onDelete {
		inputs.Object[finishedKey] = c.History.finishedRun()
	}
	return wire.Child{Type: HooksType, Name: c.Name + ":" + role, Inputs: inputs, Helper: true}
}

// members lists the objects by which to tell whether the chart is installed. CRDs and kept objects count only if it has no others.
func (c Chart) members(objects []wire.Child) []member {
	var sure, unsure, earlier []member
	rendered := map[object.Ref]bool{}
	for _, child := range objects {
		m := memberOf(child.Inputs.Object, versionOf(child.Inputs.Object))
		switch rendered[m.ref] = true; {
		case c.IsCRDFile(m.ref), m.ref.GroupKind == kinds.Namespace:
		case child.Retain, m.ref.GroupKind == kinds.CRD:
			unsure = append(unsure, m)
		default:
			sure = append(sure, m)
		}
	}
	if len(sure) == 0 {
		sure = unsure
	}
	for _, child := range c.History.Children {
		token, err := state.ParseToken(string(child.URN.Type()))
		if m := memberAt(token.GroupVersionKind, child.ID, fromEarlier); err == nil && !rendered[m.ref] && !plan.Cascades(m.ref) {
			earlier = append(earlier, m)
		}
	}
	if !c.hasDeleteHooks() {
		sure, earlier = sure[:min(len(sure), sampleSize)], earlier[:min(len(earlier), sampleSize)]
	}
	return append(sure, earlier...)
}
