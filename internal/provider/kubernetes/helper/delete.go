package helper

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shirou/gopsutil/v4/process"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/doc"
	"tenon/internal/helm/hook"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/run"
	"tenon/internal/provider/wire"
)

// A note is something that a run has seen of a Chart. The provider that deletes a child may
// be another process than the one that constructs its Chart, so notes are the run's markers.
type note struct {
	ref object.Ref
	// instance is "" for a note that holds on one cluster only.
	instance string
}

func newNote(what, namespace, name, instance string) note {
	return note{object.Ref{GroupKind: schema.GroupKind{Group: "helm.sh", Kind: what}, Namespace: namespace, Name: name}, instance}
}

func declared(chart string) note { return newNote("DeclaredChart", "", chart, "any") }
func spared(chart string) note   { return newNote("SparedChart", "", chart, "any") }
func rendered(namespace, release string) note {
	return newNote("RenderedRelease", namespace, release, "")
}
func installed(namespace, source string) note {
	return newNote("InstalledChart", namespace, source, "")
}
func (n note) isIn(r *run.Run) bool { return r.IsMarked(n.ref, n.instance) }

// put ignores a failure: the state and the live objects show a move as well.
func (n note) put(r *run.Run) { _ = r.Mark(n.ref, n.instance) }

// NoteDeclared records that the program has a Chart, whatever its settings, so that its delete hooks do not run.
func NoteDeclared(r *run.Run, chart, namespace, release string) {
	declared(chart).put(r)
	rendered(namespace, release).put(r)
}

// NoteIfNew records a Chart all of whose objects this run has created. It may be another Chart under a new name.
func NoteIfNew(r *run.Run, namespace, source string, children []wire.Child) {
	for _, child := range children {
		ref := object.RefOf(child.Inputs.Object)
		if !child.Helper && ref.GroupKind != kinds.CRD && !r.Record.Creations.Has(ref) {
			return
		}
	}
	installed(namespace, source).put(r)
}

// Delete implements resource.Resource. Delete hooks often wipe data, so they run only if nothing says that an object stays.
func (h Hooks) Delete(ctx context.Context) error {
	event, inputs := hook.PreDelete, h.req.OldInputs.Object
	if h.role == before {
		event = hook.PostDelete
	}
	labels := doc.String(inputs, "hooks", string(event))
	if labels == "" && h.role != onDelete { // that one also judges for the post-delete hooks, while the objects are still there
		return nil
	}
	reason := h.reasonToSkip(ctx)
	var err error
	if reason == "" {
		reason, err = h.examine(ctx, event)
	}
	switch {
	case err != nil:
		return h.run.AfterDelete(h.req, fmt.Errorf("checking that the chart's objects go: %w", err))
	case reason != "":
		if spared(string(h.chart)).put(h.run); labels != "" {
			h.req.Log.Warn(fmt.Sprintf("the %s hooks are not run (%s), because %s", event, labels, reason))
		}
		return nil
	}
	if err = h.runHooks(ctx, event, inputs, func(doc.Object) bool { return true }); err != nil {
		return fmt.Errorf("%w\nRun the command again, or go on without these hooks after `pulumi state delete %s`", err, h.req.URN.Quote())
	}
	return nil
}

// reasonToSkip gives the reasons that take no request.
func (h Hooks) reasonToSkip(ctx context.Context) string {
	release := doc.Map(h.req.OldInputs.Object, "release")
	namespace, args := doc.String(release, "namespace"), engineArgs(ctx)
	switch {
	case isDestroy(args):
	case declared(string(h.chart)).isIn(h.run):
		return "the program still has the Chart"
	case rendered(namespace, doc.String(release, "name")).isIn(h.run):
		return "the program has another Chart with the same release name"
	case installed(namespace, doc.String(release, "chart")).isIn(h.run):
		return "this run has installed the same chart in the same namespace, which may be a rename"
	}
	switch {
	case !h.run.Settings.Helm.Hooks.Has(h.chart.Name()):
		return "the setting helmHooks is not on for this Chart"
	case spared(string(h.chart)).isIn(h.run):
		return "the Chart's objects were not seen to go"
	case args == nil:
		return "pulumi's command line could not be read, to see that it deletes the whole Chart"
	case isPartial(args, string(h.chart)):
		return "a run with --target or --exclude may leave some of the Chart's objects"
	}
	return ""
}

// examine gives the reasons that the state and the cluster show.
func (h Hooks) examine(ctx context.Context, event hook.Event) (reason string, err error) {
	if err := h.confirmCluster(ctx); err != nil {
		return "", err
	}
	stored := h.run.CurrentState(ctx, h.req)
	own := slices.IndexFunc(stored, func(s wire.Stored) bool { return s.URN == h.req.URN })
	if own < 0 {
		return "`pulumi stack export` failed, so it is not known whether all of the Chart's objects go", ctx.Err()
	}
	members, err := h.survey(ctx, h.req.OldInputs.Object, stored)
	if err != nil {
		return "", err
	}
	for i, m := range members {
		members[i].wanted = h.run.Record.Declared.Has(m.ref) || h.run.CreateFailed(m.ref, object.UID(m.live)) || h.run.AwaitedByRelease(ctx, m.ref) ||
			m.child != nil && h.run.Needs(ctx, m.child.URN, state.State{Live: m.child.Outputs}) != ""
	}
	if reason = objection(event, members, stored[own].Provider); reason != "" {
		return reason, nil
	} else if event == hook.PreDelete {
		return "", h.checkGuards(ctx, members)
	}
	namespace := doc.String(h.req.OldInputs.Object, "release", "namespace")
	live, err := h.find(ctx, doc.Object{"apiVersion": "v1", "kind": "Namespace", "metadata": doc.Object{"name": namespace}})
	if live == nil && err == nil { // an account that may not read it finds out when it creates the hook
		return "their namespace has gone", nil
	}
	return "", nil
}

// checkGuards returns the delete guard's refusal of any of the objects, which must come before the hooks.
func (h Hooks) checkGuards(ctx context.Context, members []member) error {
	for _, m := range members {
		if m.live != nil && !m.child.Kept && plan.Guarded(m.live, m.child.Inputs, h.run.Settings.DeleteGuard) {
			if err := h.run.CheckCascade(ctx, h.req, m.live, false); err != nil {
				return err
			}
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
