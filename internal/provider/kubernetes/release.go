package kubernetes

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	helmrelease "tenon/internal/helm/release"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
	"tenon/internal/kube/state"
	"tenon/internal/provider/wire"
)

// A release is a helm.sh/v3:Release.
type release struct{ *call }

// releaseInputs are its inputs, values aside.
type releaseInputs struct {
	chartInputs
	helmrelease.Options
	AllowNullValues bool `json:"allowNullValues"`
}

func parseRelease(inputs doc.Object) (in releaseInputs, err error) {
	err = doc.Into(inputs, &in)
	return in, err
}

func (r release) title() string {
	inputs := r.news.Object
	if inputs["name"] == nil {
		inputs = r.outputs.Object
	}
	return object.Ref{Namespace: doc.String(inputs, "namespace"), Name: cmp.Or(doc.String(inputs, "name"), r.urn.Name())}.ID() + " (a Helm release)"
}

func (r release) loadChart(ctx context.Context, in releaseInputs) (fetch.Chart, error) {
	source, err := in.Repository.withFiles(in.source(), in.Keyring)
	if err != nil {
		return fetch.Chart{}, err
	}
	return r.charts.Load(ctx, source)
}

// find returns the means to work on the release, and its newest revision, which may be nil.
func (r release) find(ctx context.Context, in releaseInputs, stored state.Release) (helmrelease.Release, *helmrelease.Revision, error) {
	h := helmrelease.Release{
		Settings: r.settings.helm, Cluster: r.cluster, Report: r.log, Name: in.Name, Namespace: cmp.Or(in.Namespace, "default"), Options: in.Options,
		Owner: fmt.Sprintf("%.8x", sha256.Sum256([]byte(r.urn))),
	}
	if r.cluster == nil {
		return h, nil, r.noCluster
	}
	last, err := h.Last(ctx)
	if err == nil && r.hasMoved(stored.Cluster) && (!last.Exists() || last.FirstDeployed() != stored.FirstDeployed) {
		err = errOtherCluster
	}
	return h, last, err
}

// findStored is find for the release that the state describes.
func (r release) findStored(ctx context.Context, stored state.Release) (helmrelease.Release, *helmrelease.Revision, error) {
	in, err := parseRelease(doc.Overlay(r.outputs.Object, stored.Inputs))
	if err != nil {
		return helmrelease.Release{}, nil, err
	}
	in.Name, in.Namespace = cmp.Or(stored.Status.Name, in.Name), cmp.Or(stored.Status.Namespace, in.Namespace)
	return r.find(ctx, in, stored)
}

func (r release) delete(ctx context.Context) error {
	stored, err := state.DecodeRelease(r.outputs.Object)
	if err != nil {
		return err
	}
	h, last, err := r.findStored(ctx, stored)
	switch {
	case err != nil || last == nil:
	case last.AdoptedAfter(stored.Status.Revision):
		r.log.Info("another resource has adopted the release, so it is not uninstalled")
	default:
		err = h.Uninstall(ctx)
	}
	return r.afterDelete(err)
}

func (r release) read(ctx context.Context, id string) (outcome, error) {
	stored, err := state.DecodeRelease(r.outputs.Object)
	if err != nil {
		return outcome{}, err
	}
	if stored.Inputs == nil && stored.Status.Name == "" {
		return r.adopt(ctx, id)
	}
	var o outcome
	h, last, err := r.findStored(ctx, stored)
	switch {
	case err != nil || !last.Exists():
	case last.AdoptedAfter(stored.Status.Revision):
		r.log.Warn("another resource has adopted the release, so this one is forgotten")
	default:
		o = r.outcomeOf(h, last, stored)
	}
	return r.afterRefresh(id, o, err)
}

// adopt reads a release that the stack has no state for.
func (r release) adopt(ctx context.Context, id string) (outcome, error) {
	ref, err := parseID(id)
	if err != nil {
		return outcome{}, err
	}
	var in releaseInputs
	in.Name, in.Namespace = ref.Name, ref.Namespace
	h, last, err := r.find(ctx, in, state.Release{})
	if err != nil || !last.Exists() {
		return outcome{}, err
	}
	name, version, _ := last.Chart()
	in.Chart, in.Version, in.TimeoutSeconds = r.charts.Guess(name, version), version, int(helmrelease.DefaultTimeout.Seconds())
	inputs := doc.Overlay(doc.From(in), doc.Object{"values": last.Values()})
	if checksum := last.Checksum(); checksum != "" {
		inputs[state.ChecksumKey] = checksum
	}
	o := r.outcomeOf(h, last, state.Release{Inputs: inputs})
	o.id, o.inputs = id, wire.Document{Object: inputs, Secrets: r.news.Secrets}
	return o, nil
}

// outcomeOf lays what a revision says over a release's state.
func (r release) outcomeOf(h helmrelease.Release, last *helmrelease.Revision, s state.Release) outcome {
	objects, err := last.Objects()
	if err != nil {
		r.log.Warn("resourceNames is incomplete: " + err.Error())
	}
	s.Status = state.ReleaseStatus{Name: h.Name, Namespace: h.Namespace, Revision: last.Number(), Status: last.Status()}
	s.Status.Chart, s.Status.Version, s.Status.AppVersion = last.Chart()
	s.Values, s.Version, s.ResourceNames = last.Values(), s.Status.Version, resourceNames(objects)
	s.Cluster, s.FirstDeployed = string(r.cluster.Identity()), last.FirstDeployed()
	return outcome{id: h.Namespace + "/" + h.Name, outputs: r.protect(s.Encode())}
}

var passwordPath = doc.Keys("repositoryOpts", "password")

// protect marks what is secret in a release's outputs. The release can hold a value that
// the program has dropped, so what was secret once stays so.
func (r release) protect(outputs doc.Object) wire.Document {
	secrets := []doc.Path{doc.Keys(state.InputsKey), passwordPath} // the official provider needs the first, secret or not
	for _, path := range slices.Concat(r.news.Secrets, r.oldInputs.Secrets, r.outputs.Secrets) {
		if !path.HasPrefix(secrets[0]) {
			secrets = append(secrets, path.UpToList())
		}
	}
	for _, path := range doc.Where(outputs["values"], r.redactor.Finds) {
		secrets = append(secrets, slices.Concat(doc.Keys("values"), path))
	}
	return wire.Document{Object: outputs, Secrets: secrets}
}

// resourceNames lists objects under keys such as Deployment.apps/apps/v1.
func resourceNames(objects []manifest.Document) doc.Object {
	names := doc.Object{}
	for _, d := range objects {
		gvk := object.GVK(d.Object)
		key := gvk.GroupKind().String() + "/" + gvk.GroupVersion().String()
		list := append(doc.List(names, key), object.RefOf(d.Object).ID())
		slices.SortFunc(list, func(a, b any) int { return cmp.Compare(doc.String(a), doc.String(b)) })
		names[key] = slices.Compact(list)
	}
	return names
}
