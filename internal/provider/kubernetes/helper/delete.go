package helper

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"
	"github.com/shirou/gopsutil/v4/process"

	"tenon/internal/doc"
	"tenon/internal/helm/hook"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/run"
	"tenon/internal/provider/wire"
)

func chartStays(chart urn.URN) run.ChartFact {
	return run.ChartFact{What: "stays", Name: string(chart)}
}
func objectsStay(chart urn.URN) run.ChartFact {
	return run.ChartFact{What: "objects stay", Name: string(chart)}
}
func declared(chart urn.URN) run.ChartFact {
	return run.ChartFact{What: "declared", Name: string(chart)}
}
func rendered(namespace, release string) run.ChartFact {
	return run.ChartFact{What: "release rendered", Namespace: namespace, Name: release}
}
func installed(namespace, source string) run.ChartFact {
	return run.ChartFact{What: "chart installed", Namespace: namespace, Name: source}
}

// NoteDeclared records that the program has a Chart, whatever its settings, so that its delete hooks do not run.
func NoteDeclared(r *run.Run, chart, namespace, release string) {
	r.Record.Charts.Add(declared(urn.URN(chart)))
	r.Record.Charts.Add(rendered(namespace, release))
}

// NoteIfNew records a Chart all of whose objects this run has created. It may be another Chart under a new name.
func NoteIfNew(r *run.Run, namespace, source string, children []wire.Child) {
	for _, child := range children {
		ref := object.RefOf(child.Inputs.Object)
		if !child.Helper && ref.GroupKind != kinds.CRD && !r.Record.Creations.Has(ref) {
			return
		}
	}
	r.Record.Charts.Add(installed(namespace, source))
}

// Delete implements resource.Resource. Delete hooks often wipe data, so they run only if nothing says that an object stays.
func (h Hooks) Delete(ctx context.Context) error {
	if h.role == after { // the engine makes this call only if the Chart stays, whichever provider has it now
		h.run.Record.Charts.Add(chartStays(h.chart))
		return nil
	}
	event, inputs := hook.PreDelete, h.req.OldInputs.Object
	if h.role == before {
		event = hook.PostDelete
	}
	labels := doc.String(inputs, "hooks", string(event))
	if labels == "" && h.role != onDelete { // that one also judges for the post-delete hooks, while the objects are still there
		return nil
	}
	reason, err := h.reasonToSkip(engineArgs(ctx))
	if reason == "" && err == nil {
		reason, err = h.examine(ctx, event)
	}
	switch {
	case err != nil:
		return h.run.AfterDelete(h.req, fmt.Errorf("checking that the chart's objects go: %w", err))
	case reason != "":
		if h.run.Record.Charts.Add(objectsStay(h.chart)); labels != "" {
			h.req.Log.Warn(fmt.Sprintf("the %s hooks are not run (%s), because %s", event, labels, reason))
		}
		return nil
	}
	if err = h.runHooks(ctx, event, inputs, func(doc.Object) bool { return true }); err != nil {
		return fmt.Errorf("%w\nRun the command again, or %s", err, h.wayPast())
	}
	return nil
}

func (h Hooks) wayPast() string {
	return fmt.Sprintf("go on without these hooks after `pulumi state delete %s`", h.req.URN.Quote())
}

// reasonToSkip gives the reasons that take no request. args is the engine's command line, or nil.
func (h Hooks) reasonToSkip(args []string) (string, error) {
	release, seen := doc.Map(h.req.OldInputs.Object, "release"), h.run.Record.Charts.Has
	switch namespace := doc.String(release, "namespace"); {
	case isDestroy(args):
	case seen(declared(h.chart)), seen(chartStays(h.chart)):
		return "the program still has the Chart", nil
	case seen(rendered(namespace, doc.String(release, "name"))):
		return "the program has another Chart with the same release name", nil
	case seen(installed(namespace, doc.String(release, "chart"))):
		return "this run has installed the same chart in the same namespace, which may be a rename", nil
	}
	switch {
	case !h.run.Settings.Helm.Hooks.Has(h.chart.Name()):
		return "the setting helmHooks is not on for this Chart: delete hooks often wipe data, so they need it to be true, or to name the Chart", nil
	case seen(objectsStay(h.chart)):
		return "the Chart's objects were not seen to go", nil
	case args == nil:
		return "", errors.New("pulumi's command line could not be read, to see that it deletes the whole Chart. Let its providers see its process, or " + h.wayPast())
	case isPartial(args, string(h.chart)):
		return "a run with --target or --exclude may leave some of the Chart's objects", nil
	}
	return "", nil
}

// examine gives the reasons that the cluster shows.
func (h Hooks) examine(ctx context.Context, event hook.Event) (reason string, err error) {
	if err := h.confirmCluster(ctx); err != nil {
		return "", err
	}
	inputs := h.req.OldInputs.Object
	members, err := h.find(ctx, readMembers(slices.Concat(doc.List(inputs, "owned"), doc.List(inputs, "objects"))))
	if err != nil {
		return "", err
	}
	for i, m := range members {
		members[i].wanted = h.run.Record.Declared.Has(m.ref) || h.run.IsWanted(ctx, m.ref) || h.run.WantedFlag().IsOn(m.live) ||
			h.run.Needs(ctx, h.req.URN, state.State{Live: m.live}) != ""
	}
	if reason = objection(event, members, inputs["owned"] != nil); reason != "" {
		return reason, nil
	} else if event == hook.PreDelete {
		return "", h.checkGuards(ctx, members)
	}
	namespace := memberAt(kinds.Namespace.WithVersion("v1"), doc.String(inputs, "release", "namespace"), noTag)
	if found, err := h.find(ctx, []member{namespace}); err == nil && found[0].live == nil { // an account that may not read it finds out when it creates the hook
		return "their namespace has gone", nil
	}
	return "", nil
}

// checkGuards returns the delete guard's refusal of any of the objects, which must come before the hooks.
func (h Hooks) checkGuards(ctx context.Context, members []member) error {
	var going []doc.Object
	for _, m := range members {
		if m.live != nil && !plan.HasKeepPolicy(m.live) {
			going = append(going, m.live)
		}
	}
	for _, live := range going {
		if err := h.run.CheckCascade(ctx, h.req, live, going...); err != nil {
			return err
		}
	}
	return nil
}

// engineArgs returns the arguments of the pulumi command that started this provider, with those that
// its environment adds, or nil. The engine tells a provider nothing about --target and --exclude.
func engineArgs(ctx context.Context) []string {
	p := &process.Process{Pid: int32(os.Getpid())}
	for range 4 { // a launcher may stand between
		var err error
		if p, err = p.ParentWithContext(ctx); err != nil {
			return nil
		}
		args, _ := p.CmdlineSliceWithContext(ctx)
		if len(args) == 0 || strings.TrimSuffix(filepath.Base(strings.Trim(args[0], `"`)), ".exe") != "pulumi" {
			continue
		}
		for _, flag := range []string{"target", "target-replace", "exclude", "exclude-protected"} {
			if value := os.Getenv("PULUMI_OPTION_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))); value != "" {
				args = append(args, "--"+flag+"="+value)
			}
		}
		return args
	}
	return nil
}
