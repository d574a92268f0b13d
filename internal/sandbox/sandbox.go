// Package sandbox runs a real Kubernetes control plane on loopback, with
// simulated nodes and the add-ons of a managed cluster, and a stand-in for AWS.
package sandbox

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"tenon/internal/sandbox/cloud"
	"tenon/internal/sandbox/nodes"
	"tenon/internal/sandbox/parts"
)

// Dir is a sandbox's folder. All that the sandbox writes lies inside it.
type Dir string

// Kubeconfig is the file that gives the user full access.
func (d Dir) Kubeconfig() string { return d.path("kubeconfig") }

// AuditLog lists each request made as the user, one JSON event a line.
func (d Dir) AuditLog() string { return d.path("audit.log") }

// data holds what belongs to one run of the cluster.
func (d Dir) data() string { return filepath.Join(string(d), "data") }

func (d Dir) path(name string) string { return filepath.Join(d.data(), name) }

// A Sandbox is a running cluster.
type Sandbox struct {
	Dir Dir
	// AWS is the stand-in for Cloud Control.
	AWS *cloud.Server

	controllerFlags []string
	cancel          context.CancelFunc
	processes       []*process
	failed          chan error
}

// Start starts an empty cluster in dir and returns once its add-ons are ready.
// The context bounds the start only; Stop ends the cluster. Any flags go to the controller manager.
func Start(ctx context.Context, dir Dir, progress io.Writer, controllerFlags ...string) (*Sandbox, error) {
	etcd, err := parts.Etcd.Get(ctx, progress)
	if err != nil {
		return nil, err
	}
	kubernetes, err := parts.Kubernetes.Get(ctx, progress)
	if err != nil {
		return nil, err
	}
	fmt.Fprintln(progress, "Starting the sandbox")
	running, cancel := context.WithCancel(context.WithoutCancel(ctx))
	s := &Sandbox{Dir: dir, controllerFlags: controllerFlags, cancel: cancel, failed: make(chan error, 1)}
	if err := s.start(ctx, running, etcd, kubernetes); err != nil {
		s.Stop()
		return nil, fmt.Errorf("starting the sandbox: %w", err)
	}
	return s, nil
}

func (s *Sandbox) start(ctx, running context.Context, etcd, kubernetes string) error {
	if err := os.RemoveAll(s.Dir.data()); err != nil {
		return err
	}
	if err := os.MkdirAll(s.Dir.data(), 0o700); err != nil {
		return err
	}
	if err := s.startAWS(running); err != nil {
		return err
	}
	system, err := s.startControlPlane(ctx, running, etcd, kubernetes)
	if err != nil {
		return err
	}
	log, err := os.Create(s.Dir.path("nodes.log"))
	if err != nil {
		return err
	}
	context.AfterFunc(running, func() { log.Close() })
	if err := nodes.Start(running, system, log); err != nil {
		return fmt.Errorf("simulating nodes: %w", err)
	}
	return s.installAddons(ctx, system)
}

func (s *Sandbox) startAWS(running context.Context) (err error) {
	if s.AWS, err = cloud.Start(); err != nil {
		return err
	}
	context.AfterFunc(running, s.AWS.Close)
	return os.WriteFile(s.Dir.path(awsEndpointFile), []byte(s.AWS.URL), 0o600)
}

// Failed delivers an error if a part of the control plane exits by itself.
func (s *Sandbox) Failed() <-chan error { return s.failed }

// Stop ends every process of the sandbox and waits for them.
func (s *Sandbox) Stop() {
	s.cancel()
	for _, p := range s.processes {
		p.kill()
		<-p.exited
	}
}

// clientConfig reads one kubeconfig file, and never the user's own.
func clientConfig(path string) (*rest.Config, error) {
	file, err := clientcmd.LoadFromFile(path)
	if err != nil {
		return nil, err
	}
	config, err := clientcmd.NewDefaultClientConfig(*file, nil).ClientConfig()
	if err != nil {
		return nil, err
	}
	config.QPS = -1
	config.WarningHandler = rest.NoWarnings{}
	return config, nil
}

// Config returns the user's connection to the sandbox.
func (d Dir) Config() (*rest.Config, error) { return clientConfig(d.Kubeconfig()) }
