package component

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	"tenon/internal/helm/render"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
	"tenon/internal/provider/kubernetes/chartinput"
	"tenon/internal/provider/kubernetes/run"
	"tenon/internal/provider/kubernetes/settings"
	"tenon/internal/provider/wire"
)

// capabilities asks the cluster for its version and APIs. If lenient, a cluster that
// has not answered at all in this run gives Helm's defaults and a warning.
func capabilities(r *run.Run, log *wire.Log, lenient bool) (capabilities render.Capabilities, err error) {
	if err = r.NoCluster; r.Cluster != nil {
		capabilities, err = render.CapabilitiesOf(r.Cluster)
	}
	switch {
	case r.Settings.RenderTo != "":
		return capabilities, nil
	case lenient && cluster.FaultOf(err) == cluster.Unreachable:
		log.Warn("the chart is rendered without the cluster's version and APIs, so its objects may differ: " + err.Error())
		return capabilities, nil
	}
	return capabilities, err
}

// renderChart gives the objects of a helm.sh/v4:Chart.
func (c *construction) renderChart(ctx context.Context) ([]manifest.Document, error) {
	var in struct {
		chartinput.Inputs
		PlainHTTP    bool                `json:"plainHttp"`
		SkipCRDs     bool                `json:"skipCrds"`
		IncludeHooks bool                `json:"includeHooks"`
		PostRenderer render.PostRenderer `json:"postRenderer"`
	}
	if err := doc.Into(c.inputs.Object, &in); err != nil {
		return nil, err
	} else if in.Chart == "" {
		return nil, errors.New("chart is required")
	}
	values, err := chartinput.MergedValues(c.inputs)
	if err != nil {
		return nil, err
	}
	c.redactor = wire.NewRedactor(c.inputs, values)
	c.derived = wire.NewRedactor(values)

	source, r := in.Source(), in.Repository
	source.Repo, source.Access = r.Repo, fetch.Access{
		Username: r.Username, Password: r.Password, CA: []byte(r.CAFile), Cert: []byte(r.CertFile), Key: []byte(r.KeyFile), PlainHTTP: in.PlainHTTP,
	}
	if keyring := doc.String(c.inputs.Object, "keyring"); keyring != "" { // not from JSON, which cannot hold its bytes
		source.Keyring = []byte(keyring)
	}
	chart, err := c.run.Charts.Load(ctx, source)
	if err != nil {
		return nil, err
	}
	if chart.Deprecated() {
		c.log.Warn("the chart is deprecated")
	}

	t := render.Template{
		Name: cmp.Or(in.Name, c.name), Namespace: c.namespace(), Values: doc.Map(values.Object, "values"), CRDs: !in.SkipCRDs, PostRenderer: in.PostRenderer,
		Integers: c.run.Settings.Helm.Integers, Memory: &render.Memory{},
		SecretValues: chartinput.SecretValues(values), SecretPostRenderer: c.inputs.HasSecret(doc.Keys("postRenderer")),
	}
	if t.Capabilities, err = capabilities(c.run, c.log, c.mayGuess()); err != nil {
		return nil, err
	} else if t.Capabilities.KubeVersion != "" {
		t.Lookup = c.run.Cluster
	}
	made := &rendering{chart: chart, template: t}
	if t.CRDs {
		go func() { _, _ = chart.CRDs() }() // the last render shares this parse, and reports its failure
	}
	if err := c.render(ctx, made); err != nil {
		return nil, err
	}
	rendered := made.rendered
	c.source = chart.Loaded.Name()
	c.findSecrets(ctx, chart, t, rendered)
	if err := c.findNotes(ctx, made); err != nil {
		return nil, err
	}
	if c.run.Settings.Helm.KeepGenerated {
		c.markGenerated(ctx, made)
	}
	for _, hook := range rendered.Hooks {
		if !render.IsTest(hook.Object) {
			c.run.NoteHook(hook.Object, c.namespace(), c.log)
		}
	}
	if c.runsHooks() {
		c.hooks, err = c.planHooks(ctx, made)
		return rendered.Objects, err
	}
	hooks := slices.DeleteFunc(rendered.Hooks, func(d manifest.Document) bool { return render.IsTest(d.Object) })
	if in.IncludeHooks && c.run.Settings.RenderTo != "" {
		return append(rendered.Objects, hooks...), nil
	}
	var skipped []string
	for _, hook := range hooks {
		if object.HasUnknownHookEvent(hook.Object) {
			continue // a Release would not run it either
		}
		name := object.RefOf(hook.Object).String()
		if c.templated.InName(hook.Object) {
			name = object.RefOf(hook.Object).Kind + " [secret]"
		}
		skipped = append(skipped, name+" ("+object.Annotation(hook.Object, object.HookAnnotation)+")")
	}
	if skipped != nil && !c.run.Settings.QuietHooks {
		c.log.Warn("this Chart runs no hooks, so these are skipped: " + strings.Join(skipped, ", ") + ". " + settings.QuietHooksAdvice)
	}
	return rendered.Objects, nil
}

// findSecrets works out what the chart's templates have made of its secret values, and says where that falls short.
func (c *construction) findSecrets(ctx context.Context, chart fetch.Chart, t render.Template, rendered render.Rendered) {
	if c.templated = render.FindSecrets(ctx, chart, t, rendered.Objects); c.templated.Undecided {
		c.log.Info("the chart cannot be rendered with other secrets, so there is no telling which values depend on them: all are marked secret")
		return
	}
	for _, d := range manifest.Items(rendered.Objects) {
		if c.templated.InName(d.Object) {
			c.log.Warn(d.Source + ": this object's name is random or depends on a secret value. Pulumi shows and stores names in clear text")
		}
	}
}
