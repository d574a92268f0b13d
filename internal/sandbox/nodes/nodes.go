// Package nodes stands in for the kubelets and the cloud of a cluster: it
// reports pods as running, gives load balancers an address and provisions
// volumes. No container runs. Everything else is done by the real controllers.
package nodes

import (
	"context"
	"fmt"
	"io"
	"time"

	v1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	corev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
)

const nodeCount = 2

type simulator struct {
	core corev1.CoreV1Interface
	log  io.Writer
}

// Start registers the nodes and simulates them until ctx ends. Errors that it
// will retry go to log.
func Start(ctx context.Context, config *rest.Config, log io.Writer) error {
	config = rest.CopyConfig(config)
	config.UserAgent = "kubelet"
	core, err := corev1.NewForConfig(config)
	if err != nil {
		return err
	}
	for i := range nodeCount {
		if _, err := core.Nodes().Create(ctx, node(fmt.Sprintf("node-%d", i+1)), metav1.CreateOptions{}); err != nil {
			return err
		}
	}
	s := &simulator{core: core, log: log}
	control(ctx, s, "pods", &v1.Pod{}, s.runPod)
	control(ctx, s, "services", &v1.Service{}, s.balance)
	control(ctx, s, "persistentvolumeclaims", &v1.PersistentVolumeClaim{}, s.provision)
	return nil
}

func node(name string) *v1.Node {
	room := v1.ResourceList{
		v1.ResourceCPU:              resource.MustParse("1000"),
		v1.ResourceMemory:           resource.MustParse("4Ti"),
		v1.ResourceEphemeralStorage: resource.MustParse("4Ti"),
		v1.ResourcePods:             resource.MustParse("10000"),
	}
	return &v1.Node{
		ObjectMeta: metav1.ObjectMeta{
			Name:   name,
			Labels: map[string]string{v1.LabelHostname: name, v1.LabelOSStable: "linux", v1.LabelArchStable: "amd64"},
		},
		Status: v1.NodeStatus{
			Capacity:    room,
			Allocatable: room,
			Conditions:  []v1.NodeCondition{{Type: v1.NodeReady, Status: v1.ConditionTrue, Reason: "Simulated"}},
		},
	}
}

// control calls reconcile with a copy of each object that changes, and again
// after the delay it returns, if that is not zero.
func control[T runtime.Object](ctx context.Context, s *simulator, plural string, example T,
	reconcile func(context.Context, T) (time.Duration, error),
) {
	queue := workqueue.NewTypedDelayingQueue[string]()
	context.AfterFunc(ctx, queue.ShutDown)
	enqueue := func(obj any) {
		if key, err := cache.MetaNamespaceKeyFunc(obj); err == nil {
			queue.Add(key)
		}
	}
	store, informer := cache.NewInformerWithOptions(cache.InformerOptions{
		ListerWatcher: cache.NewListWatchFromClient(s.core.RESTClient(), plural, v1.NamespaceAll, fields.Everything()),
		ObjectType:    example,
		Handler:       cache.ResourceEventHandlerFuncs{AddFunc: enqueue, UpdateFunc: func(_, obj any) { enqueue(obj) }},
	})
	go informer.RunWithContext(ctx)

	step := func(key string) time.Duration {
		obj, found, _ := store.GetByKey(key)
		if !found {
			return 0
		}
		again, err := reconcile(ctx, obj.(T).DeepCopyObject().(T))
		if err == nil || apierrors.IsNotFound(err) || apierrors.IsConflict(err) {
			return again // a conflict means that a newer copy is on its way
		}
		fmt.Fprintf(s.log, "%s %s: %v\n", plural, key, err)
		return time.Second
	}
	const workers = 4
	for range workers {
		go func() {
			for key, closed := queue.Get(); !closed; key, closed = queue.Get() {
				if again := step(key); again > 0 {
					queue.AddAfter(key, again)
				}
				queue.Done(key)
			}
		}()
	}
}
