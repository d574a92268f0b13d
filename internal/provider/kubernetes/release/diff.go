package release

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"time"

	pulumi "github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/doc"
	helmrelease "tenon/internal/helm/release"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/resource"
	"tenon/internal/provider/kubernetes/run"
	"tenon/internal/provider/wire"
)

// Diff compares inputs and the chart's files, never what they render: that can differ each time.
func (r Release) Diff(ctx context.Context) (resource.Difference, error) {
	stored, err := state.DecodeRelease(r.req.Outputs.Object)
	if err != nil {
		return resource.Difference{}, err
	}
	r.run.Record.Stored.Add(instanceAt(stored.Status.Namespace, stored.Status.Name, stored.FirstDeployed))
	if r.run.HasMoved(stored.Cluster) && !r.run.Settings.DeleteUnreachable {
		if _, _, err := r.findStored(ctx, stored); errors.Is(err, run.ErrOtherCluster) {
			return resource.Difference{}, err
		}
	}
	d := resource.Difference{DeleteFirst: r.req.News.Object["name"] == stored.Status.Name && r.req.News.Object["namespace"] == stored.Status.Namespace}
	if d.Entries = r.edits(ctx, stored); len(d.Entries) == 0 {
		d.Entries = slices.Concat(r.upgradesDue(ctx, stored), r.repairs(ctx, stored))
	}
	return d, nil
}

// upgradesDue returns the reasons for a new revision of a release whose inputs have not changed.
func (r Release) upgradesDue(ctx context.Context, stored state.Release) []wire.DiffEntry {
	in, err := parseRelease(r.req.News.Object)
	if err != nil || r.run.Cluster == nil || doc.HasUnknown(r.req.News.Object) {
		return nil
	}
	isMissed, err := r.handle(in).HasUpgradedSince(ctx, stored.Status.Revision)
	switch {
	case isMissed && stored.Status.Revision > 0:
		r.req.Log.Info("an interrupted run has upgraded the release, and the state does not know to what")
		return []wire.DiffEntry{{At: doc.Keys("status"), Kind: pulumirpc.PropertyDiff_UPDATE}}
	case err == nil && r.renewsCertificate(ctx, in, stored): // a cluster that cannot be read has been warned of
		r.req.Log.Info("a certificate that the chart has generated is past half its life, so an upgrade renews it")
		return []wire.DiffEntry{{At: certificatesPath, Kind: pulumirpc.PropertyDiff_UPDATE}}
	}
	return nil
}

// certificatesPath stands for the chart's generated certificates in a diff.
var certificatesPath = doc.Keys("certificates")

// renewsCertificate makes no request while the state shows that no certificate is due.
func (r Release) renewsCertificate(ctx context.Context, in releaseInputs, stored state.Release) bool {
	mayBeDue := stored.Renewal != state.NoRenewal && stored.Renewal <= time.Now().Unix()
	chart, isChecked := r.run.Charts.Checked(in.Checksum)
	values := doc.Map(r.req.News.Object, "values")
	if !mayBeDue || !isChecked || !r.run.Settings.Helm.KeepGenerated || r.ignores(certificatesPath) || !helmrelease.MayGenerateCertificates(chart, values) {
		return false
	}
	h, last, err := r.findStored(ctx, stored)
	renews := false
	if err == nil && last.Exists() && last.Number() == stored.Status.Revision { // an upgrade would undo somebody else's
		renews, err = h.RenewsCertificate(ctx, chart, values, last)
	}
	if err != nil {
		r.req.Log.Warn("the chart's certificates could not be checked for their age: " + err.Error())
	}
	return renews
}

// edits returns the differences that call for a new revision.
func (r Release) edits(ctx context.Context, stored state.Release) (entries []wire.DiffEntry) {
	applied := doc.Overlay(stored.Inputs, nil)
	if stored.Inputs == nil {
		applied = doc.Overlay(r.req.OldInputs.Object, nil)
	} else if applied[state.ChecksumKey] == nil { // a step with no change stores new inputs, but keeps the old outputs
		applied[state.ChecksumKey] = r.req.OldInputs.Object[state.ChecksumKey]
	}

	for _, change := range releaseEdits(applied, r.withoutIgnoredVersion(ctx, applied)) {
		if change.At[0].Key == state.ChecksumKey && r.ignores(change.At) { // Check adds it after the engine has applied ignoreChanges
			continue
		}
		entry := resource.EntryFor(change)
		entry.Replaces = change.At[0].Key == "name" || change.At[0].Key == "namespace"
		if change.At[0].Key == state.ChecksumKey {
			entry.Kind = pulumirpc.PropertyDiff_UPDATE
		} else if reflect.DeepEqual(change.At.Get(r.req.OldInputs.Object), change.At.Get(r.req.News.Object)) {
			entry.FromInputs = false // after a failed upgrade, the engine's old inputs are older than what was applied
		}
		entries = append(entries, entry)
	}
	for _, change := range releaseDrift(stored, r.req.News.Object) {
		shown := slices.ContainsFunc(entries, func(e wire.DiffEntry) bool { return change.At.HasPrefix(e.At) })
		if entry := resource.EntryFor(change); !shown && !r.ignores(change.At) {
			entry.FromInputs = false
			entries = append(entries, entry)
		}
	}
	return append(entries, r.restarts.due(ctx)...)
}

// withoutIgnoredVersion returns the new inputs as if the chart still had the applied version, if ignoreChanges covers that.
// The engine cannot see to it: Check reads a local chart's version from Chart.yaml, and the checksum covers it too.
func (r Release) withoutIgnoredVersion(ctx context.Context, applied doc.Object) doc.Object {
	news, version := r.req.News.Object, doc.String(applied, "version")
	if !r.ignores(doc.Keys("version")) || news["version"] == version || doc.String(news, state.ChecksumKey) == "" {
		return news
	}
	in, err := parseRelease(news)
	if err != nil {
		return news
	}
	chart, err := r.loadChart(ctx, in)
	if err != nil {
		return news // the update will report it
	}
	checksum := chart.ChecksumAt(version)
	if olds := r.req.OldInputs.Object; applied[state.ChecksumKey] == olds[state.ChecksumKey] {
		checksum = chart.ChecksumAt(doc.String(olds, "version")) // Diff may have taken the checksum from there
	}
	return doc.Overlay(news, doc.Object{"version": version, state.ChecksumKey: checksum})
}

// releaseEdits lists what the program has changed.
func releaseEdits(applied, now doc.Object) []doc.Difference {
	old, now := significant(applied), significant(now)
	switch before, after := old[state.ChecksumKey], now[state.ChecksumKey]; {
	case before == nil || after == nil:
		delete(old, state.ChecksumKey)
		delete(now, state.ChecksumKey)
	case before == after: // it is the same chart, so its location does not matter
		for _, key := range sourceKeys {
			delete(old, key)
			delete(now, key)
		}
	case old["version"] != now["version"]: // the version says more than a checksum would
		delete(old, state.ChecksumKey)
		delete(now, state.ChecksumKey)
	}
	return doc.Compare(old, now)
}

// significant returns the inputs that have an effect, without those that are unset.
func significant(inputs doc.Object) doc.Object {
	inputs = doc.Overlay(inputs, nil)
	for _, key := range []string{"allowNullValues", "compat", "manifest", "resourceNames", "status", "valueYamlFiles"} {
		delete(inputs, key)
	}
	if options := doc.Map(inputs, "repositoryOpts"); options != nil {
		inputs["repositoryOpts"] = significant(options)
	}
	maps.DeleteFunc(inputs, func(_ string, v any) bool {
		nested, isMap := v.(doc.Object)
		return isMap && len(nested) == 0 || !isMap && doc.List(v) == nil && (v == nil || v == "" || v == false || v == int64(0))
	})
	return inputs
}

// releaseDrift lists where the release, as last seen, is not what the program says.
func releaseDrift(stored state.Release, now doc.Object) []doc.Difference {
	have := doc.Object{"values": doc.Overlay(stored.Values, nil), "version": stored.Version}
	want := doc.Object{"values": now["values"], "version": now["version"]}
	// Under the official provider, Helm could keep values that the program had dropped.
	keepsOthers := stored.Inherited || now["reuseValues"] == true
	drift := slices.DeleteFunc(doc.Compare(have, want), func(d doc.Difference) bool {
		return d.Removed && keepsOthers || d.Old == nil && d.New == nil || len(d.At) == 1 && (d.New == nil || d.New == "")
	})
	if stored.Status.Status != helmrelease.Deployed && stored.Status.Status != "" {
		drift = append(drift, doc.Difference{At: doc.Keys("status"), Removed: true})
	}
	return drift
}

// ignores reports whether ignoreChanges covers a path. The engine applies it to the program's edits, but not to drift.
func (r Release) ignores(at doc.Path) bool {
	path, err := pulumi.ParsePropertyPath(at.String())
	return err == nil && slices.ContainsFunc(r.req.IgnoreChanges, func(text string) bool {
		ignored, err := pulumi.ParsePropertyPath(text)
		return err == nil && ignored.Contains(path)
	})
}
