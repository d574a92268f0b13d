package component

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	"tenon/internal/helm/render"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/chartinput"
	"tenon/internal/provider/kubernetes/run"
	"tenon/internal/provider/wire"
)

// Invoke serves the functions behind the components that the SDKs have themselves.
func Invoke(ctx context.Context, r *run.Run, req *pulumirpc.InvokeRequest) (*pulumirpc.InvokeResponse, error) {
	args, err := wire.Decode(req.GetArgs())
	if err != nil {
		return nil, err
	}
	redactor := wire.NewRedactor(args)
	var documents []manifest.Document
	namespace := doc.String(args.Object, "defaultNamespace")
	switch req.GetTok() {
	case "kubernetes:yaml:decode":
		documents, err = decodeText(args.Object)
	case "kubernetes:kustomize:directory":
		documents, err = kustomize(manifest.Kustomization{
			Target: doc.String(args.Object, "directory"), Restricted: true, OnMove: refuseMoves(ctx, r), Find: liveFinder(ctx, r, "", r.Engine.Log("", redactor)),
		}, r.Settings.KustomizeHelm)
	case "kubernetes:helm:template":
		documents, namespace, err = template(ctx, r, doc.String(args.Object, "jsonOpts"), r.Engine.Log("", redactor))
	default:
		err = fmt.Errorf("there is no function %s", req.GetTok())
	}
	var objects []any
	if err == nil {
		objects, err = forSDK(ctx, r, documents, namespace)
	}
	if err != nil {
		return nil, errors.New(doc.PrintableLines(redactor.Redact(err.Error())))
	}
	return &pulumirpc.InvokeResponse{Return: wire.Document{Object: doc.Object{"result": objects}}.Encode()}, nil
}

// forSDK returns the documents that are objects. The SDK names a child after its
// namespace, so filling one in or not decides the URNs of existing stacks.
func forSDK(ctx context.Context, r *run.Run, documents []manifest.Document, namespace string) ([]any, error) {
	documents = slices.DeleteFunc(documents, func(d manifest.Document) bool {
		return doc.String(d.Object, "kind") == "" || doc.String(d.Object, "apiVersion") == ""
	})
	objects := make([]any, len(documents))
	for i, d := range readersLast(documents) {
		if namespace != "" && object.RefOf(d.Object).Namespace == "" {
			namespaced, err := r.ScopeOf(ctx, d.Object)
			if err != nil && !isScopeUnknown(err) {
				return nil, fmt.Errorf("%s: %w", d.Source, err)
			}
			if namespaced || err != nil {
				doc.Set(d.Object, namespace, "metadata", "namespace")
			}
		}
		objects[i] = state.Exact(d.Object)
	}
	return objects, nil
}

func isScopeUnknown(err error) bool {
	return cluster.FaultOf(err) == cluster.NotServed || cluster.FaultOf(err) == cluster.Unreachable
}

func decodeText(args doc.Object) ([]manifest.Document, error) {
	text, given := args["text"].(string)
	switch {
	case !given:
		return nil, errors.New("text is required")
	case strings.Contains(text, "\x00"):
		return nil, errors.New("the text holds NUL characters, as when the SDK reads a UTF-16 file: save it as UTF-8, or use yaml/v2's ConfigFile")
	}
	return manifest.Decode("YAML text", []byte(text))
}

func kustomize(k manifest.Kustomization, withHelm bool) (_ []manifest.Document, err error) {
	if k.Target == "" {
		return nil, errors.New("directory is required")
	}
	if withHelm {
		if k.HelmCommand, err = os.Executable(); err != nil { // see helmcmd.Command
			return nil, err
		}
	}
	return k.Build()
}

// templateOptions are the jsonOpts of helm.v3.Chart.
type templateOptions struct {
	ReleaseName    string     `json:"release_name"`
	Namespace      string     `json:"namespace"`
	Values         doc.Object `json:"values"`
	Path           string     `json:"path"`
	Chart          string     `json:"chart"`
	Repo           string     `json:"repo"`
	Version        string     `json:"version"`
	KubeVersion    string     `json:"kube_version"`
	APIVersions    []string   `json:"api_versions"`
	SkipCRDs       bool       `json:"skip_crd_rendering"`
	IncludeTests   bool       `json:"include_test_hook_resources"`
	RegistryConfig string     `json:"helm_registry_config"`
	Fetch          struct {
		chartinput.Repository        // as Node spells them
		CA                    string `json:"ca_file"`
		Cert                  string `json:"cert_file"`
		Key                   string `json:"key_file"`
		Version               string `json:"version"`
		Devel                 bool   `json:"devel"`
		Verify                bool   `json:"verify"`
		Keyring               string `json:"keyring"`
	} `json:"fetch_opts"`
}

// localPath returns the chart of the given name inside Path. If there is none, Path may be the chart itself.
func (o templateOptions) localPath() string {
	inside := filepath.Join(o.Path, o.Chart)
	if o.Chart == "" || !fetch.IsChart(inside) && fetch.IsChart(o.Path) {
		return o.Path
	}
	return inside
}

func (o templateOptions) source() (fetch.Source, error) {
	f := o.Fetch
	f.CAFile, f.CertFile, f.KeyFile = cmp.Or(f.CA, f.CAFile), cmp.Or(f.Cert, f.CertFile), cmp.Or(f.Key, f.KeyFile)
	switch {
	case o.Path != "":
		return fetch.Source{Chart: o.localPath()}, nil
	case strings.HasPrefix(o.Repo, "http"):
		return fetch.Source{}, errors.New("repo is a repository's name in Helm's configuration: give a URL as fetchOpts.repo")
	case o.Chart == "":
		return fetch.Source{}, errors.New("chart or path is required")
	}
	f.Repo = cmp.Or(f.Repo, o.Repo)
	return f.WithFiles(fetch.Source{Chart: o.Chart, Version: cmp.Or(o.Version, f.Version), Devel: f.Devel, Verify: f.Verify}, f.Keyring)
}

// template renders for helm.v3.Chart, and returns the namespace that the program gave.
func template(ctx context.Context, r *run.Run, text string, log *wire.Log) ([]manifest.Document, string, error) {
	var raw doc.Object
	var o templateOptions
	if err := manifest.Check("the chart's options and values", []byte(text)); err != nil {
		return nil, "", err
	} else if json.Unmarshal([]byte(text), &raw) != nil {
		return nil, "", errors.New("jsonOpts is not a JSON object")
	} else if err := doc.Into(raw, &o); err != nil {
		return nil, "", err
	}
	source, err := o.source()
	if err != nil {
		return nil, "", err
	}
	source.Access.RegistryConfig = o.RegistryConfig
	chart, err := r.Charts.Load(ctx, source)
	if err != nil {
		return nil, "", err
	}

	t := render.Template{Name: o.ReleaseName, Namespace: o.Namespace, Values: doc.Rewrite(o.Values, doc.Whole), CRDs: !o.SkipCRDs, Integers: r.Settings.Helm.Integers}
	if o.KubeVersion == "" || len(o.APIVersions) == 0 { // the .NET SDK sends an empty list where the program gives none
		if t.Capabilities, err = capabilities(r, log, true); err != nil {
			return nil, "", err
		}
	}
	if t.Capabilities.KubeVersion = cmp.Or(o.KubeVersion, t.Capabilities.KubeVersion); len(o.APIVersions) > 0 {
		t.Capabilities.APIVersions = o.APIVersions
	}
	rendered, err := renderForSDK(ctx, r, chart, t, log)
	hooks := slices.DeleteFunc(rendered.Hooks, func(d manifest.Document) bool {
		return !o.IncludeTests && render.IsTest(d.Object) || object.HasUnknownHookEvent(d.Object)
	})
	return slices.Concat(rendered.Objects, hooks), o.Namespace, err
}
