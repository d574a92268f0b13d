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
	"tenon/internal/kube/plan"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/chartinput"
	"tenon/internal/provider/kubernetes/resource"
	"tenon/internal/provider/kubernetes/run"
	"tenon/internal/provider/kubernetes/settings"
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
func (h Hooks) Diff(ctx context.Context) (resource.Difference, error) {
	var d resource.Difference
	if h.role == onDelete {
		return d, nil
	}
	for _, at := range triggers(h.req.OldInputs.Object, h.req.News.Object) {
		d.Entries = append(d.Entries, resource.EntryFor(doc.Difference{At: at}))
	}
	if len(d.Entries) > 0 || !h.run.Record.Checked.Has(h.req.URN) { // as in a refresh
		return d, nil
	}
	gone, err := h.isGone(ctx)
	if gone {
		d.Entries = append(d.Entries, resource.EntryFor(doc.Difference{At: doc.Keys("objects")}))
	}
	return d, err
}

// goneKey is the output with which a refresh says that it found none of the chart's objects.
const goneKey = "gone"

// isGone checks that finding against today's list of the objects, which also has the names that a transform gave them.
func (h Hooks) isGone(ctx context.Context) (bool, error) {
	if !doc.Bool(h.req.Outputs.Object, goneKey) {
		return false, nil
	}
	members, err := h.members(ctx)
	return err == nil && !slices.ContainsFunc(members, member.showsInstall), err
}

func (h Hooks) members(ctx context.Context) ([]member, error) {
	return h.find(ctx, readMembers(doc.List(h.req.News.Object, "objects")))
}

// Create implements resource.Resource.
func (h Hooks) Create(ctx context.Context) (resource.Outcome, error) {
	inputs := h.req.News.Object
	if h.role == after && inputs["run"] == inputs[finishedKey] { // only the child was deleted
		return h.act(ctx, start{action: none})
	} else if h.role != before {
		return h.Update(ctx)
	}
	members, err := h.members(ctx)
	if h.req.Preview && err != nil {
		h.req.Log.Warn("install hooks run only if none of the chart's objects exists, and this preview could not check that: " + err.Error())
		return h.act(ctx, start{action: install})
	} else if err != nil {
		return resource.Outcome{}, fmt.Errorf("checking whether the chart is installed: %w", err)
	}
	s := firstAction(members, origin(doc.String(inputs, originKey)), h.run.Settings.Adopt)
	hasHooks := inputs["digests"] != nil || doc.Bool(inputs, "installs")
	switch {
	case s.foreign != "" && hasHooks:
		const ways = " exists already, and is not this stack's, so no hook was run. " +
			"To take the chart's objects over with no install hook, set the provider's upsertExistingObjects"
		if !h.req.Preview {
			h.noteSkippedCreates(ctx, members)
			return resource.Outcome{}, errors.New(s.foreign + ways)
		}
		if !slices.ContainsFunc(members, func(m member) bool { return plan.ReleaseOf(m.live) != "" }) { // a release's objects say so themselves
			h.req.Log.Warn("as things stand, `pulumi up` would say: " + s.foreign + ways)
		}
	case doc.Bool(inputs, "reinstall") && s.missedHooks:
		s = start{action: install}
	case s.action == none && s.missedHooks && doc.Bool(inputs, "installs"):
		h.req.Log.Info("the chart is installed already, so no hook runs in this update. To have its install hooks run once:\n    " + h.choose(settings.RunInstallHooks))
	case s.action == none && hasHooks:
		h.req.Log.Info("the chart is installed already, so no hook runs in this update")
	}
	return h.act(ctx, s)
}

// noteSkippedCreates is for a failure after which the engine skips the objects' creates, so that they cannot say this themselves.
func (h Hooks) noteSkippedCreates(ctx context.Context, members []member) {
	for _, m := range members {
		h.run.NoteFailedCreate(ctx, h.req, m.gvk, m.ref)
	}
}

// choose returns the command that makes a choice for this Chart.
func (h Hooks) choose(choice settings.HookChoice) string {
	return settings.SetCommand(h.run.ProviderURN, settings.ChoicesKey, h.chart.Name(), string(choice))
}

// Update implements resource.Resource.
func (h Hooks) Update(ctx context.Context) (resource.Outcome, error) {
	old, inputs, outputs := h.req.OldInputs.Object, h.req.News.Object, h.req.Outputs.Object
	if h.role != before {
		return h.act(ctx, start{action: action(doc.String(inputs, "action"))})
	}
	isNew, err := h.isGone(ctx)
	if isOtherRelease(old, inputs) {
		var members []member
		members, err = h.members(ctx)
		isNew = !isInstalledAsRendered(members)
	}
	last, finished := action(doc.String(outputs, "action")), doc.String(inputs, finishedKey)
	switch {
	case err != nil && !h.req.Preview:
		return resource.Outcome{}, fmt.Errorf("checking whether the chart is installed: %w", err)
	case isNew, asksToReinstall(old, inputs):
		return h.act(ctx, start{action: install})
	case (last == install || last == resume) && finished != anyRun && finished != outputs["run"]:
		return h.act(ctx, start{action: resume})
	}
	return h.act(ctx, start{action: upgrade, missedHooks: doc.Bool(outputs, missedKey)})
}

// missedKey is the output that marks a Chart which was installed with no hooks, until an upgrade has run some.
const missedKey = "missedHooks"

// checkConsent stops the first upgrade that would run hooks for a Chart whose users have done without them, and may have other means for their work.
func (h Hooks) checkConsent(s start) error {
	labels := doc.String(h.req.News.Object, "upgrades")
	if s.action != upgrade || !s.missedHooks || labels == "" || h.run.Settings.Helm.AsksForHooks(h.chart.Name()) {
		return nil
	}
	return fmt.Errorf("the Chart was installed without its hooks, and this upgrade would be the first to run some: %s. Choose, and run the command again."+
		"\n  - to run its upgrade hooks from now on, though no delete hook:\n        %s\n  - to go on without hooks:\n        %s",
		labels, h.choose(settings.RunUpgradeHooks), h.choose(settings.SkipHooks))
}

// act runs, or in a preview names, this child's hooks for an action. It returns the child's new state.
func (h Hooks) act(ctx context.Context, s start) (resource.Outcome, error) {
	if err := h.checkConsent(s); err != nil {
		return resource.Outcome{}, err
	}
	action, inputs, outputs := s.action, h.req.News.Object, newOutputs(HooksType)
	switch h.role {
	case before:
		outputs["action"], outputs["run"] = string(action), newID()
		if s.missedHooks && (action == none || doc.String(inputs, "upgrades") == "") {
			outputs[missedKey] = true
		}
	case after:
		outputs["run"] = inputs["run"]
	}
	event := action.event(h.role)
	switch labels := doc.String(inputs, "hooks", string(event)); {
	case h.req.Preview:
		if h.role == before {
			outputs["run"] = doc.Unknown{}
		}
		plans, _ := h.run.Record.HookPlans.Get(run.ChartEvent{Chart: h.chart, Event: event})
		for _, p := range plans {
			h.req.Log.Plan(p)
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
	runner.IsDeclared = h.run.Record.Declared.Has
	runner.Mask = func(text string, others []string) string {
		return chartinput.Redactor(slices.Concat(secret.Secrets, others))(text)
	}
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
	return h.run.ConfirmAbsence(ctx, was)
}

// Read implements resource.Resource. If all of the chart's objects have gone, the next update is an install.
func (h Hooks) Read(ctx context.Context, id string) (resource.Outcome, error) {
	if h.req.Outputs.Object["kind"] == nil {
		return resource.Outcome{}, errors.New("a Chart's hooks cannot be imported or read")
	}
	var out resource.Outcome
	gone, err := false, h.confirmCluster(ctx)
	if err == nil && h.role == before {
		gone, err = h.isUninstalled(ctx)
	}
	if err == nil {
		out.Outputs = h.here(ctx, h.req.Outputs.Object)
		if delete(out.Outputs.Object, goneKey); gone {
			out.Outputs.Object[goneKey] = true
		}
	}
	return h.run.AfterRefresh(h.req, id, out, err)
}

// isUninstalled costs one request as long as the chart's first object exists.
func (h Hooks) isUninstalled(ctx context.Context) (bool, error) {
	members := readMembers(doc.List(h.req.OldInputs.Object, "objects"))
	for i := range members {
		if found, err := h.find(ctx, members[i:i+1]); err != nil || found[0].showsInstall() {
			return false, err
		}
	}
	return len(members) > 0, nil
}
