// Package release is the resource helm.sh/v3:Release.
package release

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
	"tenon/internal/provider/kubernetes/chartinput"
	"tenon/internal/provider/kubernetes/resource"
	"tenon/internal/provider/kubernetes/run"
	"tenon/internal/provider/wire"
)

// A Release answers one request.
type Release struct {
	run      *run.Run
	req      *resource.Request
	restarts *restarts
}

// New returns the resource that a request is about.
func New(r *run.Run, req *resource.Request) Release { return Release{r, req, newRestarts(r, req)} }

// releaseInputs are a Release's inputs, except for its values.
type releaseInputs struct {
	chartinput.Inputs
	helmrelease.Options
	AllowNullValues bool `json:"allowNullValues"`
	// Checksum is set by Check.
	Checksum string `json:"checksum,omitempty"`
}

func parseRelease(inputs doc.Object) (in releaseInputs, err error) {
	err = doc.Into(inputs, &in)
	return in, err
}

// Title implements resource.Resource.
func (r Release) Title() string {
	inputs := r.req.News.Object
	if inputs["name"] == nil {
		inputs = r.req.Outputs.Object
	}
	return object.Ref{Namespace: doc.String(inputs, "namespace"), Name: cmp.Or(doc.String(inputs, "name"), r.req.URN.Name())}.ID() + " (a Helm release)"
}

// loadChart returns the very chart that Check has seen, if this run has checked the inputs.
func (r Release) loadChart(ctx context.Context, in releaseInputs) (fetch.Chart, error) {
	if chart, isChecked := r.run.Charts.Checked(in.Checksum); isChecked {
		return chart, nil
	}
	source, err := in.Repository.WithFiles(in.Source(), in.Keyring)
	if err != nil {
		return fetch.Chart{}, err
	}
	return r.run.Charts.Load(ctx, source)
}

// handle returns the means to work on the release.
func (r Release) handle(in releaseInputs) helmrelease.Release {
	helm := r.run.Settings.Helm
	return helmrelease.Release{
		Settings: helmrelease.Settings{
			Driver: helm.Driver, Integers: helm.Integers, CRDs: helm.CRDs, Mending: r.mending(), KeepGenerated: helm.KeepGenerated,
			Adopt: r.run.Settings.Adopt, Ownership: r.run.Settings.Plan,
			AwaitAll: r.run.Settings.AwaitAll, HealthRows: r.run.Settings.HealthRows,
		},
		Cluster: r.run.Cluster, Report: r.req.Log, Name: in.Name, Namespace: cmp.Or(in.Namespace, "default"), Options: in.Options,
		Creator:    r.run.Source(r.req).Token(object.Ref{}),
		Stack:      r.run.Source(r.req).Origin().Stack,
		Owner:      fmt.Sprintf("%.8x", sha256.Sum256([]byte(r.req.URN))),
		WillExpand: r.run.Record.ExpandingClasses.Has, Restarts: r.restarts,
		BeforeDelete: r.checkCascade, IsDeclared: r.isDeclared, IsComing: r.isComing, PatchesOf: r.patchesOf, Wanted: r.wanted, Forecast: r.forecast(),
		NoteWritten: r.noteWritten,
	}
}

func (r Release) noteWritten(named, declared doc.Object, mask func(string) string) {
	redactor := r.req.Redactor
	r.run.NoteWritten(named, declared, func(text string) string { return redactor.Redact(mask(text)) })
}

// find returns the means to work on the release, and its newest revision, which may be nil.
// Neither a missing release nor another one of the same name is believed until the cluster is confirmed.
func (r Release) find(ctx context.Context, in releaseInputs, stored state.Release) (helmrelease.Release, *helmrelease.Revision, error) {
	h := r.handle(in)
	if r.run.Cluster == nil {
		return h, nil, r.run.NoCluster
	}
	last, err := h.Last()
	h.Secrets = r.secrets(last)
	isOurs := last.Exists() && stored.IsInstall(last.FirstDeployed())
	mayBeCopy := r.run.HasMoved(stored.Cluster) && stored.Cluster.UID != "" // a backup restored to another cluster has the same install time
	if err == nil && stored.Status.Name != "" && (!isOurs || mayBeCopy) {
		err = r.run.ConfirmAbsence(ctx, stored.Cluster)
	}
	return h, last, err
}

const namesakeReason = "the release was uninstalled outside Pulumi and another one has its name now"

// isNamesake reports whether last is of another release than the one that the state describes.
func isNamesake(h helmrelease.Release, last *helmrelease.Revision, stored state.Release) bool {
	switch {
	case last == nil || stored.Status.Name == "":
		return false
	case last.IsWrittenBy(h.Owner) && last.IsCreationOf(h) && last.FirstDeployed().Unix() > stored.FirstDeployed && stored.FirstDeployed != 0:
		// An interrupted update has installed it again.
		return false
	case stored.FirstDeployed != 0:
		return !stored.IsInstall(last.FirstDeployed())
	}
	// The official provider stores no install time, but a history never gets shorter, and a revision never changes its chart.
	chart, _, _ := last.Chart()
	return last.Number() < stored.Status.Revision || last.Number() == stored.Status.Revision && stored.Status.Chart != "" && chart != stored.Status.Chart
}

// findStored is find for the release that the state describes.
func (r Release) findStored(ctx context.Context, stored state.Release) (helmrelease.Release, *helmrelease.Revision, error) {
	in, err := parseRelease(doc.Overlay(r.req.Outputs.Object, stored.Inputs))
	if err != nil {
		return helmrelease.Release{}, nil, err
	}
	in.Name, in.Namespace = cmp.Or(stored.Status.Name, in.Name), cmp.Or(stored.Status.Namespace, in.Namespace)
	return r.find(ctx, in, stored)
}

// Read implements resource.Resource.
func (r Release) Read(ctx context.Context, id string) (resource.Outcome, error) {
	stored, err := state.DecodeRelease(r.req.Outputs.Object)
	if err != nil {
		return resource.Outcome{}, err
	}
	if stored.Inputs == nil && stored.Status.Name == "" {
		return r.adopt(ctx, id)
	}
	var out resource.Outcome
	h, last, err := r.findStored(ctx, stored)
	switch {
	case err != nil || !last.Exists():
	case last.AdoptedAfter(stored.Status.Revision):
		r.req.Log.Warn("another resource has adopted the release, so this one is forgotten")
	case isNamesake(h, last, stored):
		r.req.Log.Warn(namesakeReason + ", so this resource is forgotten and that release is left alone")
	default:
		if last.Number() > stored.Status.Revision && stored.Inputs != nil && (last.IsWrittenBy(h.Owner) || hasOtherTemplates(last, stored)) {
			stored.Inputs = withUnknownChart(stored.Inputs) // the state has missed an upgrade of ours, or one that no value shows
		}
		stored.Drift, stored.DriftIsRestored = r.reportDrift(ctx, h, last, stored)
		out = r.outcomeOf(ctx, h, last, stored)
		out.Outputs.Secrets = append(out.Outputs.Secrets, inValues(r.missedValues(last))...)
	}
	return r.run.AfterRefresh(r.req, id, out, err)
}

// hasOtherTemplates reports whether somebody's upgrade or rollback has changed the objects, but neither the values nor the chart's version.
func hasOtherTemplates(last *helmrelease.Revision, stored state.Release) bool {
	_, version, _ := last.Chart()
	return version == stored.Version && len(doc.Compare(doc.Overlay(stored.Values, nil), last.Values())) == 0 && !last.HasObjectsOf(stored.Status.Revision)
}

// withUnknownChart returns inputs in which the next diff finds a change, since it is not known which chart the release has.
func withUnknownChart(inputs doc.Object) doc.Object {
	return doc.Overlay(inputs, doc.Object{state.ChecksumKey: "interrupted"})
}

// adopt reads a release that the stack has no state for.
func (r Release) adopt(ctx context.Context, id string) (resource.Outcome, error) {
	ref, err := resource.ParseID(id)
	if err != nil {
		return resource.Outcome{}, err
	}
	var in releaseInputs
	in.Name, in.Namespace = ref.Name, ref.Namespace
	h, last, err := r.find(ctx, in, state.Release{})
	if err != nil || !last.Exists() {
		return resource.Outcome{}, err
	}
	name, version, _ := last.Chart()
	in.Chart, in.Version, in.TimeoutSeconds = r.run.Charts.Guess(name, version), version, int(helmrelease.DefaultTimeout.Seconds())
	inputs := doc.Overlay(doc.From(in), doc.Object{"values": last.Values()})
	if checksum := last.Checksum(); checksum != "" {
		inputs[state.ChecksumKey] = checksum
	}
	out := r.outcomeOf(ctx, h, last, state.Release{Inputs: inputs})
	out.ID, out.Inputs = id, wire.Document{Object: inputs, Secrets: slices.Concat(r.req.News.Secrets, inValues(r.recordedSecrets(last)))}
	return out, nil
}

// outcomeOf returns the state, brought up to date from a revision.
func (r Release) outcomeOf(ctx context.Context, h helmrelease.Release, last *helmrelease.Revision, s state.Release) resource.Outcome {
	objects, err := last.Objects()
	if err != nil {
		r.req.Log.Warn("resourceNames is incomplete: " + err.Error())
	}
	s.Status = state.ReleaseStatus{Name: h.Name, Namespace: h.Namespace, Revision: last.Number(), Status: last.Status()}
	s.Status.Chart, s.Status.Version, s.Status.AppVersion = last.Chart()
	s.Values, s.Version, s.ResourceNames = last.Values(), s.Status.Version, resourceNames(objects)
	s.Cluster, s.FirstDeployed, s.FirstDeployedNanos = r.run.Here(ctx), last.FirstDeployed().Unix(), int64(last.FirstDeployed().Nanosecond())
	s.Restart, s.Renewal = r.restarts.stored, state.NoRenewal
	if last.IsDeployed() { // after a failure, a restart stays due
		s.Restart = r.restarts.memory(h.Refs(objects))
	}
	if due := last.Renewal(); !due.IsZero() {
		s.Renewal = due.Unix()
	}
	return resource.Outcome{ID: h.Namespace + "/" + h.Name, Outputs: r.protect(s.Encode(), inValues(r.recordedSecrets(last))...)}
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
