package helper

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"

	"tenon/internal/doc"
	"tenon/internal/helm/hook"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/chartinput"
	"tenon/internal/provider/kubernetes/resource"
	"tenon/internal/provider/kubernetes/run"
	"tenon/internal/provider/wire"
)

// Hooks answers one request about a child that runs hooks.
//
// The child before the objects decides on an action, and gives it a new run ID. The child after them gets both as
// inputs. A child whose hooks fail returns no state, so the next run finds the same difference and tries again.
type Hooks struct {
	run   *run.Run
	req   *resource.Request
	chart urn.URN
	role  string
}

// NewHooks returns the resource that a request is about.
func NewHooks(r *run.Run, req *resource.Request) Hooks {
	chart, role := split(req.URN)
	return Hooks{r, req, chart, role}
}

// Title implements resource.Resource.
func (Hooks) Title() string { return "" }

// Check implements resource.Resource.
func (h Hooks) Check(ctx context.Context, _ resource.Naming) (wire.Document, []resource.BadInput, error) {
	switch {
	case eventsOf[h.role] == nil || !strings.Contains(string(h.req.URN), ":Chart$"):
		return h.req.News, nil, errors.New("only a helm.sh/v4:Chart can make a resource of this type: see the setting helmHooks")
	case h.run.Skips(ctx, h.req):
		return h.req.OldInputs, nil, nil
	}
	return h.req.News, nil, nil
}

// Diff implements resource.Resource. The engine stores new inputs even if there is no difference, so delete hooks stay current.
func (h Hooks) Diff(context.Context) (resource.Difference, error) {
	var d resource.Difference
	if h.role == onDelete {
		return d, nil
	}
	for _, at := range triggers(h.req.OldInputs.Object, h.req.News.Object) {
		d.Entries = append(d.Entries, resource.EntryFor(doc.Difference{At: at}))
	}
	return d, nil
}

// Create implements resource.Resource.
func (h Hooks) Create(ctx context.Context) (resource.Outcome, error) {
	if h.role != before {
		return h.Update(ctx)
	}
	members, err := h.survey(ctx, h.req.News.Object, h.run.KnownState(ctx, h.req))
	if h.req.Preview && err != nil {
		h.req.Log.Warn("install hooks run only if none of the chart's objects exists, and this preview could not check that: " + err.Error())
		return h.act(ctx, install)
	} else if err != nil {
		return resource.Outcome{}, fmt.Errorf("checking whether the chart is installed: %w", err)
	}
	action, foreign := firstAction(members, h.req.Stack(), h.run.Settings.Adopt)
	hasHooks := h.req.News.Object["digests"] != nil || h.req.News.Object["installs"] == true
	switch {
	case foreign != "" && hasHooks:
		const ways = " exists already, and is not this stack's, so no hook was run. " +
			"To take the chart's objects over with no install hook, set the provider's upsertExistingObjects"
		if !h.req.Preview {
			for _, m := range members { // the engine skips the objects' creates, so they cannot say this themselves
				h.run.NoteFailedCreate(h.req, m.ref, object.UID(m.live))
			}
			return resource.Outcome{}, errors.New(foreign + ways)
		}
		h.req.Log.Warn("as things stand, `pulumi up` would say: " + foreign + ways)
	case action == none && hasHooks:
		h.req.Log.Info("the chart is installed already, so no hook runs in this update. Upgrade hooks run from the next change on")
	}
	return h.act(ctx, action)
}

// Update implements resource.Resource.
func (h Hooks) Update(ctx context.Context) (resource.Outcome, error) {
	if h.role != before {
		return h.act(ctx, action(doc.String(h.req.News.Object, "action")))
	}
	if isOtherRelease(h.req.OldInputs.Object, h.req.News.Object) {
		members, err := h.survey(ctx, h.req.News.Object, nil)
		if err != nil && !h.req.Preview {
			return resource.Outcome{}, fmt.Errorf("checking whether the chart is installed under its new name: %w", err)
		} else if !slices.ContainsFunc(members, member.showsInstall) {
			return h.act(ctx, install)
		}
	}
	if h.isInstallUnfinished(ctx) {
		return h.act(ctx, resume)
	}
	return h.act(ctx, upgrade)
}

// isInstallUnfinished reports whether the Chart's install has never got as far as the child after the objects.
func (h Hooks) isInstallUnfinished(ctx context.Context) bool {
	if last := action(doc.String(h.req.Outputs.Object, "action")); last != install && last != resume {
		return false
	}
	stored := h.run.KnownState(ctx, h.req)
	return stored != nil && !slices.ContainsFunc(stored, func(s wire.Stored) bool {
		// The run ID finds it under an earlier name too.
		return s.URN.Type() == HooksType && !s.Creating && s.Inputs["run"] == h.req.Outputs.Object["run"]
	})
}

// act runs, or in a preview names, this child's hooks for an action. It returns the child's new state.
func (h Hooks) act(ctx context.Context, action action) (resource.Outcome, error) {
	inputs, outputs := h.req.News.Object, newOutputs(HooksType)
	if h.role == before {
		outputs["action"], outputs["run"] = string(action), newID()
	}
	event := action.event(h.role)
	switch labels := doc.String(inputs, "hooks", string(event)); {
	case h.req.Preview:
		if h.role == before {
			outputs["run"] = doc.Unknown{}
		}
		if action == resume && h.role == before && labels != "" {
			h.req.Log.Info("the install is unfinished, so those of these pre-install hooks that are also pre-upgrade hooks will run again: " + labels)
		} else if labels != "" {
			h.req.Log.Info(fmt.Sprintf("these %s hooks will run: %s", event, labels))
		}
		return resource.Outcome{Outputs: wire.Document{Object: outputs}}, nil
	case h.run.Cluster == nil:
		return resource.Outcome{}, h.run.NoCluster
	}
	err := h.confirmCluster(ctx)
	if err == nil {
		err = h.runHooks(ctx, event, inputs, func(one doc.Object) bool {
			return action != resume || h.role != before || hook.RunsAt(one, hook.PreUpgrade)
		})
	}
	if err != nil {
		return resource.Outcome{}, err
	}
	return resource.Outcome{ID: "hooks", Outputs: h.here(ctx, outputs)}, nil
}

// runHooks runs the chosen hooks of an event.
func (h Hooks) runHooks(ctx context.Context, event hook.Event, inputs doc.Object, chosen func(doc.Object) bool) error {
	if doc.At(inputs, "hooks", string(event)) == nil {
		return nil
	}
	var secret payload
	if err := unpack(doc.String(inputs, "manifests"), &secret); err != nil {
		return err
	}
	hooks := slices.DeleteFunc(secret.Hooks[event], func(one doc.Object) bool { return !chosen(one) })
	log := masking{h.req.Log, chartinput.Redactor(secret.Secrets)}
	runner := hook.Runner{Cluster: h.run.Cluster, Report: log, Namespace: doc.String(inputs, "release", "namespace"), Timeout: h.req.Timeout}
	if err := runner.Run(cluster.WithWarnings(ctx, log.Warn), event, hooks); err != nil {
		return errors.New(log.redact(err.Error()))
	}
	if len(hooks) > 0 {
		h.req.Log.Info(fmt.Sprintf("the %s hooks have run", event))
	}
	return nil
}

// masking keeps the hooks' secrets, which the request has only in packed form, out of messages.
type masking struct {
	log    *wire.Log
	redact func(string) string
}

func (m masking) Status(text string) { m.log.Status(m.redact(text)) }
func (m masking) Info(text string)   { m.log.Info(m.redact(text)) }
func (m masking) Warn(text string)   { m.log.Warn(m.redact(text)) }

// here adds the cluster's identity to outputs.
func (h Hooks) here(ctx context.Context, outputs doc.Object) wire.Document {
	here := h.run.Here(ctx)
	return wire.Document{Object: doc.Overlay(outputs, doc.Object{"cluster": here.Digests, "clusterUid": here.UID})}
}

// confirmCluster returns an error unless the provider leads to the cluster that the child was last on.
func (h Hooks) confirmCluster(ctx context.Context) error {
	if h.run.Cluster == nil {
		return h.run.NoCluster
	}
	was := state.Cluster{Digests: doc.String(h.req.Outputs.Object, "cluster"), UID: doc.String(h.req.Outputs.Object, "clusterUid")}
	return h.run.ConfirmAbsence(ctx, h.req, was)
}

// Read implements resource.Resource. If all of the chart's objects have gone, the child before them goes too, so the next update is an install.
func (h Hooks) Read(ctx context.Context, id string) (resource.Outcome, error) {
	if h.req.Outputs.Object["kind"] == nil {
		return resource.Outcome{}, errors.New("a Chart's hooks cannot be imported or read")
	}
	var out resource.Outcome
	gone, err := false, h.confirmCluster(ctx)
	if err == nil && h.role == before {
		gone, err = h.isUninstalled(ctx)
	}
	if err == nil && !gone {
		out.Outputs = h.here(ctx, h.req.Outputs.Object)
	}
	return h.run.AfterRefresh(h.req, id, out, err)
}

// isUninstalled costs one request as long as the chart's first object exists.
func (h Hooks) isUninstalled(ctx context.Context) (bool, error) {
	witnesses := readWitnesses(h.req.OldInputs.Object)
	for _, witness := range witnesses {
		if live, err := h.find(ctx, witness); live != nil || err != nil {
			return false, err
		}
	}
	stored := h.run.KnownState(ctx, h.req) // a transform may have given the objects other names
	if stored == nil || len(witnesses) == 0 {
		return false, nil
	}
	members, err := h.survey(ctx, h.req.OldInputs.Object, stored)
	return !slices.ContainsFunc(members, member.showsInstall), err
}
