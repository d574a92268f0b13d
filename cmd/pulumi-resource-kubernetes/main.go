// Command pulumi-resource-kubernetes is Tenon's Kubernetes provider. The Pulumi engine starts it.
package main

import (
	"fmt"
	"os"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"

	"tenon/internal/provider/kubernetes"
)

func main() {
	klog.SetLogger(logr.Discard()) // the engine would show client-go's retries as diagnostics
	provider := kubernetes.New()
	if err := provider.Main(provider, os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "pulumi-resource-kubernetes:", err)
		os.Exit(1)
	}
}
