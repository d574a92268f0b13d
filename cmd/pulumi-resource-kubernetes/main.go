// Command pulumi-resource-kubernetes is Tenon's Kubernetes provider. The Pulumi engine starts it.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"runtime/pprof"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"

	"tenon/internal/helm/helmcmd"
	"tenon/internal/provider/kubernetes"
)

func main() {
	// The engine would show the libraries' chatter as diagnostics, and Helm's can quote a value.
	klog.SetLogger(logr.Discard())
	log.SetOutput(io.Discard)
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "pulumi-resource-kubernetes:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if helmcmd.IsCommand(args) {
		return helmcmd.Command(context.Background(), args, os.Stdout)
	}
	if prefix := os.Getenv("TENON_CPU_PROFILE"); prefix != "" {
		file, err := os.Create(fmt.Sprintf("%s.%d.cpu", prefix, os.Getpid()))
		if err == nil {
			defer file.Close()
			err = pprof.StartCPUProfile(file)
		}
		if err != nil {
			return fmt.Errorf("TENON_CPU_PROFILE: %w", err)
		}
		defer pprof.StopCPUProfile()
	}
	provider := kubernetes.New()
	return provider.Main(provider, args)
}
