package demo

import (
	"context"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	appsv1 "k8s.io/client-go/kubernetes/typed/apps/v1"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
)

var (
	coreDNS = object.Ref{Namespace: "kube-system", Name: "coredns"}
	web     = object.Ref{Namespace: "default", Name: "web"}
)

const (
	pod          = "spec.template.spec."
	ownVolume    = pod + "volumes[name=config-volume]"
	addedVolume  = pod + "volumes[name=custom]"
	memory       = pod + "containers[name=coredns].resources.requests.memory"
	image        = pod + "containers[name=web].image"
	replicas     = "spec.replicas"
	cure         = `"pulumi.com/patchForce": "true"`
	byCluster    = "eks"
	byProgram    = "pulumi-kubernetes-"
	byAutoscaler = "kube-controller-manager"
	byPerson     = "kubectl-set"
)

var up = []string{"pulumi", "up", "--yes", "--skip-preview"}

var story = []struct {
	title string
	steps []step
}{
	{"A Patch adds a volume to the cluster's CoreDNS, and owns nothing else of it.", []step{
		run{line: up},
		look{coreDNS, ownVolume, present, byCluster},
		look{coreDNS, addedVolume, present, byProgram},
	}},
	{"The program says `replicas: 2`, but an autoscaler has set 5. An update leaves them.", []step{
		action(autoscale),
		edit{"image: web:1", "image: web:2"},
		run{line: up, from: "spec.replicas is left to", to: "spec.replicas is left to"},
		look{web, image, "web:2", byProgram},
		look{web, replicas, "5", byAutoscaler},
	}},
	{"The Patch now wants a field that the cluster owns. The conflict says how to end it.", []step{
		edit{"- name: coredns\n", "- name: coredns\n                resources: {requests: {memory: 128Mi}}\n"},
		run{line: []string{"pulumi", "preview"}, fails: true, from: "another manager owns", to: "tenon release", says: []string{memory, byCluster, cure}},
		edit{"  name: coredns\n", "  name: coredns\n        annotations: {" + cure + "}\n"},
		run{line: up},
		look{coreDNS, memory, "128Mi", byProgram},
	}},
	{"Somebody hot-fixes the image, as `kubectl set image` does. Who changed what?", []step{
		action(hotFix),
		run{line: []string{"tenon", "drift"}, fails: true, whole: true, says: []string{"web:2-hotfix", byPerson}},
	}},
	{"Destroying the Patch gives back what it took, and removes only what it added.", []step{
		run{line: []string{"pulumi", "destroy", "--yes", "--skip-preview"}},
		look{coreDNS, memory, "70Mi", byCluster},
		look{coreDNS, ownVolume, present, byCluster},
		look{coreDNS, addedVolume, absent, ""},
	}},
}

// autoscale creates an autoscaler, and waits for Kubernetes' controller to act on it. A minimum needs no metrics.
func autoscale(ctx context.Context, d *demo) error {
	r, err := d.cluster.Resource(ctx, schema.GroupVersionKind{Group: "autoscaling", Version: "v2", Kind: "HorizontalPodAutoscaler"})
	if err != nil {
		return err
	}
	_, err = r.Create(ctx, doc.Object{
		"apiVersion": r.GVK.GroupVersion().String(), "kind": r.GVK.Kind,
		"metadata": doc.Object{"name": web.Name, "namespace": web.Namespace},
		"spec": doc.Object{
			"minReplicas": int64(5), "maxReplicas": int64(10),
			"scaleTargetRef": doc.Object{"apiVersion": "apps/v1", "kind": "Deployment", "name": web.Name},
		},
	}, cluster.Write{Manager: "kubectl-autoscale"})
	if err != nil {
		return err
	}
	err = wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, 2*time.Minute, true, func(ctx context.Context) (bool, error) {
		_, live, err := d.cluster.Find(ctx, deployment, web)
		return doc.Int(live, "spec", "replicas") == 5, err
	})
	if err != nil {
		return fmt.Errorf("waiting for the autoscaler: %w", err)
	}
	return nil
}

// hotFix sends the request of `kubectl set image`, so that the demo needs no kubectl.
func hotFix(ctx context.Context, d *demo) error {
	client, err := appsv1.NewForConfig(d.cluster.Config())
	if err != nil {
		return err
	}
	const patch = `{"spec": {"template": {"spec": {"containers": [{"name": "web", "image": "web:2-hotfix"}]}}}}`
	_, err = client.Deployments(web.Namespace).Patch(ctx, web.Name, types.StrategicMergePatchType, []byte(patch),
		metav1.PatchOptions{FieldManager: byPerson})
	return err
}
