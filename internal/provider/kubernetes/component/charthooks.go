package component

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"

	"tenon/internal/change"
	"tenon/internal/doc"
	"tenon/internal/helm/hook"
	"tenon/internal/helm/render"
	"tenon/internal/kube/describe"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
	"tenon/internal/provider/kubernetes/helper"
	"tenon/internal/provider/kubernetes/run"
)

// runsHooks reports whether the Chart's hooks run. With no cluster to write to, none can.
func (c *construction) runsHooks() bool {
	return c.run.Settings.Helm.RunsHooks(c.name) && c.run.Settings.RenderTo == ""
}

// planHooks gathers what the children that run the hooks need. It returns nil for a chart with no hooks, unless helmHooks selects it.
func (c *construction) planHooks(ctx context.Context, r *rendering) (*helper.Chart, error) {
	crds, err := r.chart.CRDs()
	if err != nil {
		return nil, err
	}
	crds = manifest.Items(crds)
	chart := &helper.Chart{
		Name: c.name, Source: r.chart.Loaded.Name(), Release: r.template.Name, Namespace: r.template.Namespace,
		Hooks: r.hooksOf(ctx, r.rendered, r.recorder.Answer, r.hidden), Labels: map[hook.Event][]string{}, Generations: r.generations,
		IsCRDFile: func(ref object.Ref) bool {
			return slices.ContainsFunc(crds, func(d manifest.Document) bool { return object.RefOf(d.Object) == ref })
		},
	}
	if !chart.HasHooks() && !c.run.Settings.Helm.Hooks.Has(c.name) {
		return nil, nil
	} else if err := c.loadHistory(ctx); err != nil {
		return nil, err
	}
	chart.History, chart.Choice, chart.Preview = c.history, c.run.Settings.Helm.HookChoices[c.name], c.preview
	chart.Unsettled = c.preview && (r.recorder.Generated || len(r.fresh) > 0)

	// What counts as a change must not depend on a random value, nor on what the chart reads back from its own objects.
	own := r.rendered.All()
	steady, steadyHooks := r.rendered, chart.Hooks
	if len(r.recorder.Used) > 0 || render.HasAnyWord(r.chart, r.template, "lookup") {
		if steady, err = render.With(ctx, r.chart, r.template, render.StandIns, own); err == nil {
			steadyHooks = r.hooksOf(ctx, steady, render.StandIns, own)
		}
	}
	if t := r.template; len(steadyHooks[hook.PreUpgrade])+len(steadyHooks[hook.PostUpgrade]) > 0 {
		program := digestOf(r.chart.Checksum(), t.Name, t.Namespace, t.Values, t.CRDs, t.Integers, t.PostRenderer)
		chart.Digests.Objects = digestOf(manifest.Objects(steady.Objects), steadyHooks[hook.PreUpgrade], steadyHooks[hook.PostUpgrade])
		if err != nil { // the chart insists on real values
			chart.Digests.Objects = program
		}
		if t.PostRenderer.Command == "" { // there is no telling what that reads
			chart.Digests.Program = program
		}
	}

	chart.Secrets = slices.Concat(render.SecretData(own), r.template.SecretTexts())
	for event, hooks := range chart.Hooks {
		for i, one := range hooks {
			if object.GVK(one).Kind == "" || object.GVK(one).Version == "" {
				return nil, fmt.Errorf("a %s hook lacks its apiVersion or its kind", event)
			}
			chart.Secrets = append(chart.Secrets, c.templated.Texts(one)...)
			label := hook.Label(one)
			if len(steadyHooks[event]) == len(hooks) {
				label = hook.Label(steadyHooks[event][i])
			}
			if c.templated.InName(one) {
				label = object.RefOf(one).Kind + " [secret]"
			}
			chart.Labels[event] = append(chart.Labels[event], c.redactor.Redact(label))
		}
	}
	if c.preview && c.log.WantsPlans() {
		c.recordHookPlans(ctx, chart.Hooks)
	}
	slices.Sort(chart.Secrets)
	chart.Secrets = slices.Compact(chart.Secrets)
	return chart, ctx.Err()
}

// recordHookPlans masks the hooks while their secrets' positions are known. The children report those that will run.
func (c *construction) recordHookPlans(ctx context.Context, hooks map[hook.Event][]doc.Object) {
	chart := urn.URN(c.component.URN)
	for event, objects := range hooks {
		var plans []change.Plan
		for _, one := range objects {
			p := c.run.PlanHook(ctx, chart, c.namespace(), describe.Declaration{Object: one, Secrets: c.templated.In(one)})
			if c.templated.InName(one) {
				p.Object = object.RefOf(one).Kind + " " + change.Secret
			}
			plans = append(plans, p.Masked(c.redactor))
		}
		c.run.Record.HookPlans.Put(run.ChartEvent{Chart: chart, Event: event}, plans)
	}
}

// hooksOf returns each event's hooks in order. The upgrade hooks come from a render as an upgrade, if the chart can tell
// the difference. That fails for a chart that then insists on its installed objects, and the install's hooks have to do.
func (r *rendering) hooksOf(ctx context.Context, asInstall render.Rendered, source render.Source, hidden []manifest.Document) map[hook.Event][]doc.Object {
	asUpgrade := asInstall
	if t := r.template; render.HasAnyWord(r.chart, t, "IsUpgrade", "IsInstall") {
		t.UpgradeTo, t.CRDs, t.PostRenderer = 1, false, render.PostRenderer{} // the revision stays the one that the objects see
		if rendered, err := render.With(ctx, r.chart, t, source, hidden); err == nil {
			asUpgrade = rendered
		}
	}
	hooks := map[hook.Event][]doc.Object{}
	for event, rendered := range map[hook.Event]render.Rendered{
		hook.PreInstall: asInstall, hook.PostInstall: asInstall, hook.PreUpgrade: asUpgrade, hook.PostUpgrade: asUpgrade,
		hook.PreDelete: asInstall, hook.PostDelete: asInstall,
	} {
		hooks[event] = hook.At(event, manifest.Objects(rendered.Hooks))
	}
	return hooks
}

func digestOf(parts ...any) string {
	digest := sha256.New()
	_ = json.NewEncoder(digest).Encode(parts) // documents always encode
	return fmt.Sprintf("%.12x", digest.Sum(nil))
}
