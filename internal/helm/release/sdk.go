package release

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"helm.sh/helm/v4/pkg/action"
	"helm.sh/helm/v4/pkg/chart/common"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/kube"
	anyrelease "helm.sh/helm/v4/pkg/release"
	status "helm.sh/helm/v4/pkg/release/common"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	"helm.sh/helm/v4/pkg/storage/driver"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/cli-runtime/pkg/resource"
	"k8s.io/client-go/rest"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	"tenon/internal/helm/generated"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/memo"
	"tenon/internal/parallel"
)

// Helm's SDK keeps the record, runs the hooks and rolls back. We render, write, wait and delete, for which it has no options.
// So this file relies on how the SDK works inside, and no other in the package does. sdk_test.go has a test of each reliance.

// nameManager sets the SDK's field manager, which would otherwise depend on the name of the binary.
var nameManager = sync.OnceFunc(func() { kube.ManagedFieldsManager = ownManager })

// configuration sets the SDK up for the release's cluster and namespace.
func (r Release) configuration() (*action.Configuration, error) {
	nameManager()
	cfg := action.NewConfiguration(action.ConfigurationSetLogger(slog.DiscardHandler))
	if err := cfg.Init(connection{config: r.Cluster.Config()}, r.Namespace, r.Settings.Driver); err != nil {
		return nil, fmt.Errorf("helmReleaseSettings.driver: %w", err)
	}
	cfg.RESTClientGetter, cfg.Capabilities = nil, common.DefaultCapabilities // it then makes no discovery of its own
	return cfg, nil
}

// A connection gives the SDK the one thing that its storage asks for.
type connection struct {
	genericclioptions.RESTClientGetter
	config *rest.Config
}

func (c connection) ToRESTConfig() (*rest.Config, error) { return rest.CopyConfig(c.config), nil }

// RecordOf returns the object in which Helm stores a revision, and false if the driver keeps it elsewhere.
func (r Release) RecordOf(revision int) (schema.GroupVersionKind, object.Ref, bool) {
	kind := map[string]string{"": "Secret", "secret": "Secret", "secrets": "Secret", "configmap": "ConfigMap", "configmaps": "ConfigMap"}[r.Settings.Driver]
	gvk := schema.GroupVersionKind{Version: "v1", Kind: kind}
	return gvk, object.Ref{GroupKind: gvk.GroupKind(), Namespace: r.Namespace, Name: fmt.Sprintf("sh.helm.release.v1.%s.v%d", r.Name, revision)}, kind != ""
}

// standIn returns a chart whose templates only print what the draft has rendered, and the template function with which they do.
func (d *draft) standIn() (*chart.Chart, map[string]any) {
	metadata := *d.chart.Loaded.Metadata
	metadata.Dependencies, metadata.KubeVersion = nil, ""
	c := &chart.Chart{Metadata: &metadata}
	for _, crd := range d.chart.EnabledBy(d.template.Values).Loaded.CRDObjects() {
		c.Files = append(c.Files, crd.File)
	}
	for name := range d.rendered.Files {
		c.Templates = append(c.Templates, &common.File{Name: strings.TrimPrefix(name, c.Name()+"/"), Data: []byte("{{ tenonRendered .Template.Name }}")})
	}
	return c, map[string]any{"tenonRendered": func(name string) string { return d.rendered.Files[name] }}
}

// Our files in a stored chart. Helm stores a chart's files as they are, prints none, and copies them in a rollback.
const (
	// generatedFile has the revision's generated values.
	generatedFile = ".tenon/generated.json"
	// secretsFile has the paths of its secret values. The state forgets them once the program drops those values.
	secretsFile = ".tenon/secrets.json"
)

// storedChart returns the chart for the record: the one that Helm would store, and our files.
func (d *draft) storedChart() *chart.Chart {
	c := d.chart.EnabledBy(d.template.Values).Loaded
	if len(d.kept) > 0 {
		data, _ := json.Marshal(d.kept.Values()) // they are strings and numbers
		c.Files = append(slices.Clip(c.Files), &common.File{Name: generatedFile, Data: data})
	}
	if paths := slices.Clone(d.template.SecretValues); len(paths) > 0 {
		slices.SortFunc(paths, func(a, b doc.Path) int { return strings.Compare(a.String(), b.String()) })
		data, _ := json.Marshal(slices.CompactFunc(paths, slices.Equal)) // they are strings and numbers
		c.Files = append(slices.Clip(c.Files), &common.File{Name: secretsFile, Data: data})
	}
	return c
}

// chart returns the revision's chart, which Helm stores without its subcharts. It is zero if the record has none.
func (v *Revision) chart() fetch.Chart {
	if v.record.Chart == nil || v.record.Chart.Metadata == nil {
		return fetch.Chart{}
	}
	c := *v.record.Chart
	c.Files = slices.DeleteFunc(slices.Clone(c.Files), func(f *common.File) bool {
		return f.Name == generatedFile || f.Name == secretsFile || f.Name == finishedFile
	})
	return fetch.Chart{Loaded: &c}
}

// generated returns the values that were stored with the revision, which may be nil. Those that cannot be read are recovered from the objects.
func (v *Revision) generated() generated.Set {
	return generated.SetOf(storedList[generated.Value](v, generatedFile))
}

// SecretValues returns the paths of the values that were secret in the program that wrote the revision, or the one that it rolls back to.
func (v *Revision) SecretValues() []doc.Path { return storedList[doc.Path](v, secretsFile) }

// storedList reads one of our files. It returns nil if there is none, or if it cannot be read.
func storedList[T any](v *Revision, name string) (list []T) {
	if v.Exists() && v.record.Chart != nil {
		for _, f := range v.record.Chart.Files {
			if f.Name == name && json.Unmarshal(f.Data, &list) != nil {
				return nil
			}
		}
	}
	return list
}

// fitsRecord reports whether the revision may fit into one object. Helm stores it as JSON, compressed, in base64.
func (d *draft) fitsRecord() bool {
	const limit = 1 << 20
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(d.rendered.Files)) {
		text.WriteString(d.rendered.Files[name])
	}
	data, _ := json.Marshal(releasev1.Release{Chart: d.storedChart(), Config: d.template.Values, Manifest: text.String()}) // all of it was decoded from text
	// The quickest compression settles it for most charts. The margin allows for the order of the manifest.
	for _, level := range []int{gzip.BestSpeed, gzip.BestCompression} {
		var packed bytes.Buffer
		packer, _ := gzip.NewWriterLevel(&packed, level)
		if _, err := packer.Write(data); errors.Join(err, packer.Close()) != nil || base64.StdEncoding.EncodedLen(packed.Len()) <= limit+limit/50 {
			return true
		}
	}
	return false
}

// A client is the SDK's Kubernetes client. Each of its writes and waits comes here.
type client struct {
	kube.Interface
	*remover
	// converger is nil in an uninstall.
	converger *converger
	decoded   memo.Memo[string, []manifest.Document]
	// deleteErrors are the failures that an uninstall reports without their causes.
	deleteErrors []error
}

// open returns the SDK with our client, and with our recorder around its storage.
func (c *client) open(rec *recorder) (*action.Configuration, error) {
	cfg, err := c.configuration()
	if err != nil {
		return nil, err
	}
	c.Interface, cfg.KubeClient = cfg.KubeClient, c
	rec.session, rec.Driver, cfg.Releases.Driver = c.session, cfg.Releases.Driver, rec
	return cfg, nil
}

// withCauses completes an error of the SDK.
func (c *client) withCauses(err error) error {
	for _, cause := range c.deleteErrors {
		if err != nil && !errors.Is(err, cause) {
			err = errors.Join(err, cause)
		}
	}
	return err
}

// GetWaiter has the SDK wait by our rules, which share watches, fail at once on what cannot recover, and say why.
func (c *client) GetWaiter(strategy kube.WaitStrategy) (kube.Waiter, error) {
	return sdkWaiter{waiter{c.session, strategy == kube.HookOnlyStrategy}}, nil
}

// GetPodList keeps the SDK from fetching hooks' logs, which our waiter has printed, with their secrets masked.
func (c *client) GetPodList(string, metav1.ListOptions) (*corev1.PodList, error) {
	return &corev1.PodList{}, nil
}

type sdkWaiter struct{ waiter }

func (w sdkWaiter) Wait(list kube.ResourceList, timeout time.Duration) error {
	return w.ready(membersOf(list), timeout, false)
}

func (w sdkWaiter) WaitWithJobs(list kube.ResourceList, timeout time.Duration) error {
	return w.ready(membersOf(list), timeout, true)
}

func (w sdkWaiter) WatchUntilReady(hooks kube.ResourceList, timeout time.Duration) error {
	return w.completed(membersOf(hooks), timeout)
}

func (w sdkWaiter) WaitForDelete(list kube.ResourceList, timeout time.Duration) error {
	return w.gone(membersOf(list), timeout)
}

// A built is an object as the SDK holds it: a name that it may put Helm's marks on, with the member behind it.
type built struct {
	*unstructured.Unstructured
	member member
}

// Build is given every manifest and hook before anything is sent, so here the masker learns of those of a rollback. It asks the
// cluster nothing, so an old manifest may name an API version that is no longer served.
func (c *client) Build(reader io.Reader, _ bool) (kube.ResourceList, error) {
	text, err := io.ReadAll(reader)
	if err != nil {
		return nil, err
	}
	objects, err := c.decoded.Get(string(text), func() ([]manifest.Document, error) {
		objects, err := decode("the manifest", text)
		if err != nil {
			c.masker.see(manifest.Salvage(text))
		}
		c.masker.see(objects)
		return objects, err
	})
	var list kube.ResourceList
	for _, m := range c.place(objects) {
		list = append(list, c.infoOf(m))
	}
	return list, err
}

func (c *client) infoOf(m member) *resource.Info {
	stub := &unstructured.Unstructured{Object: object.Stub(m.Rendered)}
	if m.Ref.Name == "" {
		stub.SetGenerateName(doc.String(m.Rendered, "metadata", "generateName"))
	}
	info := &resource.Info{
		Name: m.Ref.Name, Namespace: m.Ref.Namespace, Object: built{stub, m},
		Mapping: &meta.RESTMapping{GroupVersionKind: m.GVK, Resource: m.GVK.GroupVersion().WithResource(m.GVK.Kind), Scope: meta.RESTScopeRoot},
	}
	if !c.isUninstall { // with no client, an uninstall leaves it to Delete to tell whose an object is
		info.Client = findsNothing{}
	}
	return info
}

func membersOf(list kube.ResourceList) []member {
	members := make([]member, len(list))
	for i, info := range list {
		members[i] = info.Object.(built).member
		members[i].Ref.Name = info.Name // the server may have named it
	}
	return members
}

func documentsOf(list kube.ResourceList) (documents []manifest.Document) {
	for _, m := range membersOf(list) {
		documents = append(documents, manifest.Document{Object: m.Rendered})
	}
	return documents
}

// findsNothing answers the reads with which the SDK asks, one object after the other, whose they are. We have read them all at once before.
type findsNothing struct{ resource.RESTClient }

func (n findsNothing) Get() *rest.Request {
	return rest.NewRequestWithClient(&url.URL{}, "", rest.ClientContentConfig{}, &http.Client{Transport: n}).Verb(http.MethodGet).MaxRetries(0)
}

func (findsNothing) RoundTrip(*http.Request) (*http.Response, error) {
	return nil, apierrors.NewNotFound(schema.GroupResource{}, "")
}

// Create serves an install, and also makes hooks, the namespace and the crds folder. The SDK marks only the first as the release's.
func (c *client) Create(list kube.ResourceList, _ ...kube.ClientCreateOption) (*kube.Result, error) {
	if len(list) > 0 && plan.ReleaseOf(list[0].Object.(built).Object) != "" {
		return c.Update(nil, list)
	}
	ctx := c.writing()
	return &kube.Result{Created: list}, errors.Join(parallel.Each(membersOf(list), func(i int, m member) error {
		live, err := c.job(m, apply.ClientSide{}).PostAsHelm(ctx, m.Body())
		if err != nil {
			return fmt.Errorf("%s: %w", m.Ref, err)
		}
		list[i].Name = object.RefOf(live).Name
		return nil
	})...)
}

// Update takes the objects from original to target, and deletes those that target lacks. It serves an upgrade and its rollback.
func (c *client) Update(original, target kube.ResourceList, _ ...kube.ClientUpdateOption) (*kube.Result, error) {
	ctx, result := c.writing(), &kube.Result{}
	t, err := c.converger.transition(ctx, documentsOf(original), documentsOf(target))
	if err != nil {
		return result, err
	}
	findings, err := c.converger.writeAll(ctx, t)
	var updated []member
	for _, f := range findings {
		if f.isCreated {
			result.Created = append(result.Created, c.infoOf(f.member))
		} else if f.Live != nil {
			updated = append(updated, f.member)
		}
	}
	if err == nil {
		err = c.deleteDropped(ctx, t, findings, c.converger.taken)
	}
	if err == nil && c.Options.RecreatePods && original != nil {
		err = c.recreatePods(updated)
	}
	return result, err
}

// Delete serves an uninstall, cleanupOnFail and the hooks' delete policies.
func (c *client) Delete(list kube.ResourceList, _ metav1.DeletionPropagation) (*kube.Result, []error) {
	if err := c.delete(c.writing(), membersOf(list)); err != nil {
		c.deleteErrors = append(c.deleteErrors, err)
		return nil, []error{err}
	}
	return &kube.Result{Deleted: list}, nil
}

// A recorder is the SDK's storage. The SDK goes on with the very record that it has had created, so an edit to that takes effect.
type recorder struct {
	driver.Driver
	session *session
	// complete may edit the first new record, and stored is called once that is stored, before any hook or object is written.
	complete func(*Revision)
	stored   func() error
	// beforePurge can refuse the first deletion of a record.
	beforePurge func() error
}

// Create marks the record as ours.
func (r *recorder) Create(key string, record anyrelease.Releaser) error {
	next, complete, stored := &Revision{record: record.(*releasev1.Release)}, r.complete, r.stored
	if r.complete, r.stored = nil, nil; complete != nil {
		complete(next)
	}
	next.sign(r.session.Release)
	r.session.isRollback = next.record.Info.Status == status.StatusPendingRollback
	if err := r.Driver.Create(key, record); err != nil || stored == nil {
		return err
	}
	err := stored()
	if err != nil {
		next.record.SetStatus(status.StatusFailed, err.Error())
		_ = r.Update(key, record) // otherwise it stays pending, which the next run sees to
	}
	return err
}

// Update marks the lock of an uninstall, and masks the error that Helm stores with a failed revision, which helm history prints.
func (r *recorder) Update(key string, record anyrelease.Releaser) error {
	switch v := (&Revision{record: record.(*releasev1.Release)}); v.record.Info.Status {
	case status.StatusFailed:
		v.record.Info.Description = r.session.masker.mask(v.record.Info.Description)
	case status.StatusUninstalling:
		v.record.Labels[lockLabel] = v.lockMark(r.session.Release)
		r.session.isUninstall = true
	}
	return r.Driver.Update(key, record)
}

func (r *recorder) Delete(key string) (anyrelease.Releaser, error) {
	if check := r.beforePurge; check != nil {
		r.beforePurge = nil
		if err := check(); err != nil {
			return nil, err
		}
	}
	return r.Driver.Delete(key)
}

// skipEvents keeps the SDK from running a hook of a new record at some events.
func skipEvents(hook *releasev1.Hook, events ...releasev1.HookEvent) {
	hook.Events = slices.DeleteFunc(hook.Events, func(e releasev1.HookEvent) bool { return slices.Contains(events, e) })
}

// resume makes a new record the continuation of the install last.
func (v *Revision) resume(last *Revision, wroteObjects bool) {
	v.record.Info.FirstDeployed = last.FirstDeployed()
	for _, hook := range v.record.Hooks {
		i := slices.IndexFunc(last.record.Hooks, func(old *releasev1.Hook) bool { return old.Kind == hook.Kind && old.Name == hook.Name })
		if i < 0 || !runOf(hook).IsOwed() {
			continue
		}
		if runOf(last.record.Hooks[i]).SkipsPreInstall(wroteObjects) {
			skipEvents(hook, releasev1.HookPreInstall)
		}
		// What the earlier attempt left of a hook would be in the way.
		if len(hook.DeletePolicies) > 0 && !slices.Contains(hook.DeletePolicies, releasev1.HookBeforeHookCreation) {
			hook.DeletePolicies = append(hook.DeletePolicies, releasev1.HookBeforeHookCreation)
		}
	}
}
