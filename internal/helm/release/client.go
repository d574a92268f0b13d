package release

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"helm.sh/helm/v4/pkg/kube"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/cli-runtime/pkg/resource"
	"k8s.io/client-go/rest"

	"tenon/internal/doc"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/parallel"
)

// A client is the SDK's Kubernetes client. The SDK keeps the record, orders the objects and runs the hooks; each of its writes comes here.
type client struct {
	kube.Interface
	op *operation
}

// GetWaiter has the SDK wait by our rules, which share watches, fail at once on what cannot recover, and say why.
func (c client) GetWaiter(strategy kube.WaitStrategy) (kube.Waiter, error) {
	return waiter{Release: c.op.Release, ctx: c.op.ctx, hooksOnly: strategy == kube.HookOnlyStrategy}, nil
}

// A built is an object as the SDK holds it: a name that it may put Helm's marks on, with the document behind it.
type built struct {
	*unstructured.Unstructured
	rendered doc.Object
}

// Build is given every manifest and hook before anything is sent, so here the masker learns of them. It asks the
// cluster nothing, so an old manifest may name an API version that is no longer served.
func (c client) Build(reader io.Reader, _ bool) (kube.ResourceList, error) {
	text, err := io.ReadAll(reader)
	if err != nil {
		return nil, err
	}
	objects, err := c.op.decoded.Get(string(text), func() ([]manifest.Document, error) {
		objects, err := decode("the manifest", text)
		if err != nil {
			c.op.masker.see(manifest.Salvage(text))
		}
		c.op.masker.see(objects)
		return objects, err
	})
	var list kube.ResourceList
	for _, m := range c.op.place(objects) {
		info := m.info()
		info.Client = c.op.sdkReader
		list = append(list, info)
	}
	return list, err
}

// info returns the object as the SDK holds it.
func (m member) info() *resource.Info {
	stub := &unstructured.Unstructured{Object: object.Stub(m.rendered)}
	if m.ref.Name == "" {
		stub.SetGenerateName(doc.String(m.rendered, "metadata", "generateName"))
	}
	return &resource.Info{
		Name: m.ref.Name, Namespace: m.ref.Namespace, Object: built{stub, m.rendered},
		Mapping: &meta.RESTMapping{GroupVersionKind: m.gvk, Resource: m.gvk.GroupVersion().WithResource(m.gvk.Kind), Scope: meta.RESTScopeRoot},
	}
}

// findsNothing answers the reads with which the SDK asks, one object after the other, whose they are.
// The operation has read them all at once by the time that anything is written, and decides for itself.
type findsNothing struct{ resource.RESTClient }

func (n findsNothing) Get() *rest.Request {
	return rest.NewRequestWithClient(&url.URL{}, "", rest.ClientContentConfig{}, &http.Client{Transport: n}).Verb(http.MethodGet).MaxRetries(0)
}

func (findsNothing) RoundTrip(*http.Request) (*http.Response, error) {
	return nil, apierrors.NewNotFound(schema.GroupResource{}, "")
}

func documentsOf(list kube.ResourceList) []manifest.Document {
	documents := make([]manifest.Document, len(list))
	for i, info := range list {
		documents[i].Object = info.Object.(built).rendered
	}
	return documents
}

// Create serves an install, and also makes hooks, the namespace and the crds folder. The SDK marks only the first as the release's.
func (c client) Create(list kube.ResourceList, _ ...kube.ClientCreateOption) (*kube.Result, error) {
	if len(list) > 0 && plan.ReleaseOf(list[0].Object.(built).Object) != "" {
		return c.Update(nil, list)
	}
	ctx, objects := c.op.writing(), c.op.place(documentsOf(list))
	return &kube.Result{Created: list}, errors.Join(parallel.Each(objects, func(i int, m member) error {
		live, err := c.op.job(m, apply.ClientSide{}).PostAsHelm(ctx, m.body())
		if err != nil {
			return fmt.Errorf("%s: %w", m.ref, err)
		}
		list[i].Name = object.RefOf(live).Name
		c.op.posted.Store(m.ref, true)
		return nil
	})...)
}

// Update takes the objects from original to target, and deletes those that target lacks.
func (c client) Update(original, target kube.ResourceList, _ ...kube.ClientUpdateOption) (*kube.Result, error) {
	ctx, result := c.op.writing(), &kube.Result{}
	t, err := c.op.transition(ctx, documentsOf(original), documentsOf(target))
	if err != nil {
		return result, err
	}
	findings, err := c.op.carryOut(ctx, t)
	for _, f := range findings {
		if f.isCreated {
			result.Created = append(result.Created, f.info())
		} else if f.Live != nil {
			result.Updated = append(result.Updated, f.info())
		}
	}
	return result, err
}

// Delete serves an uninstall, cleanupOnFail and the hooks' delete policies.
func (c client) Delete(list kube.ResourceList, _ metav1.DeletionPropagation) (*kube.Result, []error) {
	if err := c.op.delete(c.op.writing(), c.op.place(documentsOf(list))); err != nil {
		c.op.deleteErrors = append(c.op.deleteErrors, err)
		return nil, []error{err}
	}
	return &kube.Result{Deleted: list}, nil
}
