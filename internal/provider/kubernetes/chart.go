package kubernetes

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	"tenon/internal/helm/render"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
	"tenon/internal/provider/wire"
)

// repositoryOpts is the input of that name. Its files are paths, but for helm.sh/v4:Chart assets.
type repositoryOpts struct {
	Repo     string `json:"repo"`
	Username string `json:"username"`
	Password string `json:"password"`
	CAFile   string `json:"caFile"`
	CertFile string `json:"certFile"`
	KeyFile  string `json:"keyFile"`
}

// withFiles completes a source from options whose files, like the keyring, are paths.
func (r repositoryOpts) withFiles(source fetch.Source, keyring string) (_ fetch.Source, err error) {
	source.Repo = r.Repo
	source.Access, err = fetch.Access{Username: r.Username, Password: r.Password}.WithFiles(r.CAFile, r.CertFile, r.KeyFile)
	if err == nil && source.Verify && keyring != "" {
		source.Keyring, err = os.ReadFile(os.ExpandEnv(keyring))
	}
	return source, err
}

// chartInputs are those that helm.sh/v4:Chart and a Release share.
type chartInputs struct {
	Name             string         `json:"name"`
	Namespace        string         `json:"namespace"`
	Chart            string         `json:"chart"`
	Version          string         `json:"version"`
	Devel            bool           `json:"devel"`
	Verify           bool           `json:"verify"`
	Keyring          string         `json:"keyring"`
	DependencyUpdate bool           `json:"dependencyUpdate"`
	Repository       repositoryOpts `json:"repositoryOpts,omitzero"`
}

func (in chartInputs) source() fetch.Source {
	return fetch.Source{Chart: in.Chart, Version: in.Version, Devel: in.Devel, Verify: in.Verify, UpdateDependencies: in.DependencyUpdate}
}

// mergedValues lays the values over valueYamlFiles. The result stands under the key values.
func mergedValues(inputs wire.Document) (wire.Document, error) {
	at, filesAt := doc.Keys("values"), doc.Keys("valueYamlFiles")
	given, files := at.Get(inputs.Object), filesAt.Get(inputs.Object)
	merged := wire.Document{Secrets: slices.DeleteFunc(slices.Clone(inputs.Secrets), func(p doc.Path) bool { return !p.HasPrefix(at) })}
	switch {
	case doc.IsUnknown(given) || doc.HasUnknown(files):
		merged.Object = doc.Object{"values": doc.Unknown{}}
		return merged, nil
	case given != nil && doc.Map(given) == nil:
		return merged, errors.New("values must be a map")
	}
	var values doc.Object
	for i, content := range doc.List(files) {
		fileAt := filesAt.Index(i)
		name, isAsset := inputs.Assets[fileAt.String()]
		if !isAsset {
			return merged, errors.New(fileAt.String() + " must be an asset, such as a FileAsset")
		}
		documents, err := manifest.Decode(cmp.Or(name, fileAt.String()), []byte(doc.String(content)))
		if err != nil {
			return merged, err
		}
		if values = render.MergeValues(values, documents); inputs.HasSecret(fileAt) {
			for _, path := range doc.Where(render.MergeValues(nil, documents), func(any) bool { return true }) {
				merged.Secrets = append(merged.Secrets, slices.Concat(at, path))
			}
		}
	}
	merged.Object = doc.Object{"values": doc.Overlay(values, doc.Map(given))}
	return merged, nil
}

// capabilities asks the cluster what a chart may count on. If lenient, one that
// has never answered gives Helm's defaults and a warning.
func (p *Provider) capabilities(log *wire.Log, lenient bool) (capabilities render.Capabilities, err error) {
	if err = p.noCluster; p.cluster != nil {
		capabilities, err = render.CapabilitiesOf(p.cluster)
	}
	switch {
	case p.settings.renderTo != "":
		return capabilities, nil
	case lenient && cluster.IsUnreachable(err) && !cluster.IsLost(err):
		log.Warn("the chart is rendered without the cluster's version and APIs, so its objects may differ: " + err.Error())
		return capabilities, nil
	}
	return capabilities, apply.Explain(err)
}

// renderChart gives the objects of a helm.sh/v4:Chart.
func (c *construction) renderChart(ctx context.Context) ([]manifest.Document, error) {
	var in struct {
		chartInputs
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
	values, err := mergedValues(c.inputs)
	if err != nil {
		return nil, err
	}
	c.redactor = wire.NewRedactor(c.inputs, values)
	c.derived = wire.NewRedactor(values)

	source, r := in.source(), in.Repository
	source.Repo, source.Access = r.Repo, fetch.Access{
		Username: r.Username, Password: r.Password, CA: []byte(r.CAFile), Cert: []byte(r.CertFile), Key: []byte(r.KeyFile), PlainHTTP: in.PlainHTTP,
	}
	if keyring := doc.String(c.inputs.Object, "keyring"); keyring != "" { // not from JSON, which cannot hold its bytes
		source.Keyring = []byte(keyring)
	}
	chart, err := c.charts.Load(ctx, source)
	if err != nil {
		return nil, err
	}
	if chart.Deprecated() {
		c.log.Warn("the chart is deprecated")
	}

	t := render.Template{
		Name: cmp.Or(in.Name, c.name), Namespace: c.namespace(), Values: doc.Map(values.Object, "values"), CRDs: !in.SkipCRDs, PostRenderer: in.PostRenderer,
		Integers: c.settings.helm.Integers,
	}
	if t.Capabilities, err = c.capabilities(c.log, c.mayGuess()); err != nil {
		return nil, err
	} else if t.Capabilities.KubeVersion != "" {
		t.Lookup = c.cluster
	}
	rendered, err := render.Render(ctx, chart, t)
	hooks := slices.DeleteFunc(rendered.Hooks, func(d manifest.Document) bool { return render.IsTest(d.Object) })
	if in.IncludeHooks && c.settings.renderTo != "" {
		return append(rendered.Objects, hooks...), err
	}
	var skipped []string
	for _, hook := range hooks {
		skipped = append(skipped, object.RefOf(hook.Object).String()+" ("+object.Annotation(hook.Object, render.HookAnnotation)+")")
	}
	if skipped != nil && !c.settings.quietHooks {
		c.log.Warn("a Chart runs no hooks, so these are skipped: " + strings.Join(skipped, ", ") +
			". helm.v3.Release runs them; suppressHelmHookWarnings hides this")
	}
	return rendered.Objects, err
}
