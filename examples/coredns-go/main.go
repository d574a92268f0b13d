// Command coredns-go adds a zone to the CoreDNS that the cluster installed, and owns nothing else of it.
//
//	go run . STACK preview|up
package main

import (
	"context"
	"log"
	"os"

	appsv1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/apps/v1"
	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	metav1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/meta/v1"
	yamlv2 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/yaml/v2"
	"github.com/pulumi/pulumi/sdk/v3/go/auto"
	"github.com/pulumi/pulumi/sdk/v3/go/auto/optpreview"
	"github.com/pulumi/pulumi/sdk/v3/go/auto/optup"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func program(ctx *pulumi.Context) error {
	zone, err := yamlv2.NewConfigFile(ctx, "zone", &yamlv2.ConfigFileArgs{File: pulumi.String("zone.yaml")})
	if err != nil {
		return err
	}
	pod := corev1.PodSpecPatchArgs{
		Containers: corev1.ContainerPatchArray{corev1.ContainerPatchArgs{
			Name: pulumi.String("coredns"),
			VolumeMounts: corev1.VolumeMountPatchArray{corev1.VolumeMountPatchArgs{
				Name: pulumi.String("custom"), MountPath: pulumi.String("/etc/coredns/custom"), ReadOnly: pulumi.Bool(true),
			}},
		}},
		Volumes: corev1.VolumePatchArray{corev1.VolumePatchArgs{
			Name: pulumi.String("custom"),
			ConfigMap: corev1.ConfigMapVolumeSourcePatchArgs{
				Name:        pulumi.String("coredns-custom"),
				DefaultMode: pulumi.Int(0o644),
				Items: corev1.KeyToPathPatchArray{corev1.KeyToPathPatchArgs{
					Key: pulumi.String("internal.server"), Path: pulumi.String("internal.server"),
				}},
			},
		}},
	}
	_, err = appsv1.NewDeploymentPatch(ctx, "coredns", &appsv1.DeploymentPatchArgs{
		Metadata: metav1.ObjectMetaPatchArgs{Name: pulumi.String("coredns"), Namespace: pulumi.String("kube-system")},
		Spec:     appsv1.DeploymentSpecPatchArgs{Template: corev1.PodTemplateSpecPatchArgs{Spec: pod}},
	}, pulumi.DependsOn([]pulumi.Resource{zone}))
	return err
}

func main() {
	if len(os.Args) != 3 || os.Args[2] != "preview" && os.Args[2] != "up" {
		log.Fatal("usage: go run . STACK preview|up")
	}
	ctx := context.Background()
	stack, err := auto.UpsertStackInlineSource(ctx, os.Args[1], "coredns-go", program, auto.WorkDir("."))
	if err != nil {
		log.Fatal(err)
	}
	if os.Args[2] == "preview" {
		_, err = stack.Preview(ctx, optpreview.Diff(), optpreview.ProgressStreams(os.Stdout))
	} else {
		_, err = stack.Up(ctx, optup.ProgressStreams(os.Stdout))
	}
	if err != nil {
		log.Fatal(err)
	}
}
