package nodes

import (
	"context"
	"time"

	v1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// provisioner is the one that the sandbox's default StorageClass names.
const provisioner = "tenon/sandbox"

// balance gives an address to each load balancer that asks for no special class.
func (s *simulator) balance(ctx context.Context, service *v1.Service) (time.Duration, error) {
	balancer := &service.Status.LoadBalancer
	if service.Spec.Type != v1.ServiceTypeLoadBalancer || service.Spec.LoadBalancerClass != nil || len(balancer.Ingress) > 0 {
		return 0, nil
	}
	balancer.Ingress = []v1.LoadBalancerIngress{{Hostname: service.Name + "." + service.Namespace + ".invalid"}}
	_, err := s.core.Services(service.Namespace).UpdateStatus(ctx, service, metav1.UpdateOptions{})
	return 0, err
}

// provision makes a volume for a claim that the volume controller has passed to us.
func (s *simulator) provision(ctx context.Context, claim *v1.PersistentVolumeClaim) (time.Duration, error) {
	if claim.Annotations["volume.beta.kubernetes.io/storage-provisioner"] != provisioner ||
		claim.Spec.VolumeName != "" || claim.Spec.StorageClassName == nil {
		return 0, nil
	}
	name := "pvc-" + string(claim.UID)
	_, err := s.core.PersistentVolumes().Create(ctx, &v1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec: v1.PersistentVolumeSpec{
			Capacity:               v1.ResourceList{v1.ResourceStorage: *claim.Spec.Resources.Requests.Storage()},
			AccessModes:            claim.Spec.AccessModes,
			VolumeMode:             claim.Spec.VolumeMode,
			StorageClassName:       *claim.Spec.StorageClassName,
			ClaimRef:               &v1.ObjectReference{Namespace: claim.Namespace, Name: claim.Name, UID: claim.UID},
			PersistentVolumeSource: v1.PersistentVolumeSource{CSI: &v1.CSIPersistentVolumeSource{Driver: "sandbox", VolumeHandle: name}},
		},
	}, metav1.CreateOptions{})
	if apierrors.IsAlreadyExists(err) {
		return 0, nil
	}
	return 0, err
}
