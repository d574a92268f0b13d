package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/restmapper"

	"tenon/internal/sandbox"
)

// userAgent tells this tool's requests from the provider's in the audit log.
const userAgent = "tools/charts"

// A key identifies an object.
type key struct {
	resource        schema.GroupResource
	namespace, name string
}

func (k key) String() string {
	return k.resource.String() + " " + strings.TrimPrefix(k.namespace+"/"+k.name, "/")
}

// A cluster is a connection to a sandbox, with a default namespace.
type cluster struct {
	namespace string
	client    dynamic.Interface
	metadata  metadata.Interface
	discovery discovery.CachedDiscoveryInterface
	mapper    *restmapper.DeferredDiscoveryRESTMapper

	auditLog string
	// audited is how many bytes of the audit log have been read.
	audited int
}

func connect(dir sandbox.Dir, namespace string) (*cluster, error) {
	config, err := dir.Config()
	if err != nil {
		return nil, err
	}
	config.UserAgent = userAgent
	c := &cluster{namespace: namespace, auditLog: dir.AuditLog()}
	if c.client, err = dynamic.NewForConfig(config); err != nil {
		return nil, err
	}
	if c.metadata, err = metadata.NewForConfig(config); err != nil {
		return nil, err
	}
	uncached, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return nil, err
	}
	c.discovery = memory.NewMemCacheClient(uncached)
	c.mapper = restmapper.NewDeferredDiscoveryRESTMapper(c.discovery)
	return c, nil
}

// createNamespaces creates those that the cluster lacks.
func (c *cluster) createNamespaces(ctx context.Context, names []string) error {
	for _, name := range names {
		object := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "v1", "kind": "Namespace"}}
		object.SetName(name)
		if _, err := c.core("namespaces").Create(ctx, object, metav1.CreateOptions{}); err != nil && !apierrors.IsAlreadyExists(err) {
			return err
		}
	}
	return nil
}

func (c *cluster) core(resource string) dynamic.NamespaceableResourceInterface {
	return c.client.Resource(schema.GroupVersionResource{Version: "v1", Resource: resource})
}

// locate sets an object's namespace as Helm would, and returns its key.
func (c *cluster) locate(object *unstructured.Unstructured) (key, error) {
	mapping, err := c.mapper.RESTMapping(object.GroupVersionKind().GroupKind())
	if err != nil {
		return key{}, err
	}
	object.SetNamespace(cmp.Or(object.GetNamespace(), c.namespace))
	if mapping.Scope.Name() == meta.RESTScopeNameRoot {
		object.SetNamespace("")
	}
	return key{mapping.Resource.GroupResource(), object.GetNamespace(), object.GetName()}, nil
}

func (c *cluster) clientFor(m manifest) dynamic.ResourceInterface {
	return c.client.Resource(m.key.resource.WithVersion(m.GroupVersionKind().Version)).Namespace(m.key.namespace)
}

// An inventory has the metadata of a cluster's objects.
type inventory map[key]metav1.ObjectMeta

// inventory lists every object of every kind, but for those that Kubernetes made itself.
func (c *cluster) inventory(ctx context.Context) (inventory, error) {
	c.discovery.Invalidate()
	groups, err := c.discovery.ServerPreferredResources()
	if err != nil && !discovery.IsGroupDiscoveryFailedError(err) { // a chart's aggregated API cannot answer in a sandbox
		return nil, err
	}
	resources, err := discovery.GroupVersionResources(discovery.FilteredBy(discovery.SupportsAllVerbs{Verbs: []string{"list", "delete"}}, groups))
	if err != nil {
		return nil, err
	}
	found := inventory{}
	for resource := range resources {
		if resource.Resource == "events" {
			continue
		}
		list, err := c.metadata.Resource(resource).List(ctx, metav1.ListOptions{})
		if err != nil {
			return nil, fmt.Errorf("listing %s: %w", resource.GroupResource(), err)
		}
		for _, item := range list.Items {
			if !madeByKubernetes(item.ObjectMeta) {
				found[key{resource.GroupResource(), item.Namespace, item.Name}] = item.ObjectMeta
			}
		}
	}
	return found, nil
}

// madeByKubernetes reports whether only the control plane has written to an object, or a controller owns it.
func madeByKubernetes(object metav1.ObjectMeta) bool {
	for _, entry := range object.ManagedFields {
		if entry.Manager != "kube-apiserver" && entry.Manager != "kube-controller-manager" && entry.Subresource != "status" {
			return len(object.OwnerReferences) > 0
		}
	}
	return len(object.ManagedFields) > 0 || object.Name == "default"
}

// A write is a request that may have changed an object.
type write struct {
	verb string
	key  key
}

// writes returns what the provider has written since the last call, from the server's audit log.
func (c *cluster) writes(ctx context.Context) ([]write, error) {
	// The server logs a request after it has answered it. Once this one is in the log, the earlier ones are too.
	marker := "marker-" + rand.String(8)
	_, _ = c.core("namespaces").Get(ctx, marker, metav1.GetOptions{})
	var log []byte
	err := wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, time.Minute, true, func(context.Context) (_ bool, err error) {
		log, err = os.ReadFile(c.auditLog)
		return bytes.Contains(log, []byte(marker)), err
	})
	if err != nil {
		return nil, fmt.Errorf("reading the audit log: %w", err)
	}
	log = log[c.audited : bytes.LastIndexByte(log, '\n')+1]
	c.audited += len(log)
	var writes []write
	for line := range bytes.Lines(log) {
		var event struct {
			Verb, RequestURI, UserAgent string
			ObjectRef                   struct{ APIGroup, Resource, Namespace, Name string }
		}
		if err := json.Unmarshal(line, &event); err != nil {
			return nil, fmt.Errorf("reading the audit log: %w", err)
		}
		ref := event.ObjectRef
		switch {
		case event.Verb == "get", event.Verb == "list", event.Verb == "watch":
		case event.UserAgent == userAgent, strings.Contains(event.RequestURI, "dryRun=All"), strings.HasSuffix(ref.Resource, "reviews"):
		default:
			writes = append(writes, write{event.Verb, key{schema.GroupResource{Group: ref.APIGroup, Resource: ref.Resource}, ref.Namespace, ref.Name}})
		}
	}
	return writes, nil
}
