package sandbox

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
)

//go:embed addons/*.yaml
var addonFiles embed.FS

// addons are installed the two ways that clusters get them, since each leaves
// different ownership behind.
var addons = []struct {
	file    string
	install func(context.Context, dynamic.ResourceInterface, *unstructured.Unstructured) error
}{
	{"addons/storage.yaml", applyAsEKS},
	{"addons/coredns.yaml", applyAsEKS},
	{"addons/kube-proxy.yaml", applyClientSide},
}

// readyCounts names the status field that shows a workload to be running.
var readyCounts = map[string]string{"Deployment": "availableReplicas", "DaemonSet": "numberAvailable"}

func (s *Sandbox) installAddons(ctx context.Context, config *rest.Config) error {
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return err
	}
	for _, addon := range addons {
		objects, err := readAddon(addon.file)
		if err != nil {
			return err
		}
		for _, obj := range objects {
			plural, _ := meta.UnsafeGuessKindToResource(obj.GroupVersionKind())
			resource := client.Resource(plural).Namespace(obj.GetNamespace())
			what := obj.GetKind() + " " + obj.GetName()
			err := s.await(ctx, what, func(ctx context.Context) error { return addon.install(ctx, resource, obj.DeepCopy()) })
			if err == nil && readyCounts[obj.GetKind()] != "" {
				err = s.await(ctx, what, func(ctx context.Context) error { return checkRunning(ctx, resource, obj) })
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func readAddon(file string) ([]*unstructured.Unstructured, error) {
	data, err := addonFiles.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var objects []*unstructured.Unstructured
	for decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(data)); ; {
		obj := &unstructured.Unstructured{}
		if err := decoder.Decode(obj); errors.Is(err, io.EOF) {
			return objects, nil
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		objects = append(objects, obj)
	}
}

func applyAsEKS(ctx context.Context, resource dynamic.ResourceInterface, obj *unstructured.Unstructured) error {
	_, err := resource.Apply(ctx, obj.GetName(), obj, metav1.ApplyOptions{FieldManager: "eks"})
	return err
}

// applyClientSide sends the request that kubectl apply sends for a new object.
func applyClientSide(ctx context.Context, resource dynamic.ResourceInterface, obj *unstructured.Unstructured) error {
	applied, err := json.Marshal(obj)
	if err != nil {
		return err
	}
	obj.SetAnnotations(map[string]string{"kubectl.kubernetes.io/last-applied-configuration": string(applied)})
	_, err = resource.Create(ctx, obj, metav1.CreateOptions{FieldManager: "kubectl-client-side-apply"})
	return err
}

// addonPods is how many pods each add-on runs: CoreDNS's replicas, and a kube-proxy a node.
const addonPods = 2

func checkRunning(ctx context.Context, resource dynamic.ResourceInterface, obj *unstructured.Unstructured) error {
	live, err := resource.Get(ctx, obj.GetName(), metav1.GetOptions{})
	if err != nil {
		return err
	}
	if n, _, _ := unstructured.NestedInt64(live.Object, "status", readyCounts[obj.GetKind()]); n < addonPods {
		return fmt.Errorf("%d of %d pods are available", n, addonPods)
	}
	return nil
}
