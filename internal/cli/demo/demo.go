// Package demo runs the CoreDNS example under the real Pulumi engine, on a sandbox of its own.
package demo

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/examples"
	"tenon/internal/cli/install"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/field"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/sandbox"
	"tenon/internal/sandbox/parts"
)

type demo struct {
	out     io.Writer
	pulumi  string
	project string
	dir     sandbox.Dir
	cluster *cluster.Cluster
}

// Run runs the example and prints each step to out. It leaves nothing behind except the programs that it put in
// Tenon's cache.
func Run(ctx context.Context, out, progress io.Writer) error {
	providers := install.Providers{"kubernetes"}
	binaries, err := providers.Binaries(ctx, progress)
	if err != nil {
		return err
	}
	pulumi, err := parts.Pulumi.Get(ctx, progress)
	if err != nil {
		return err
	}
	work, err := os.MkdirTemp("", "tenon-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	d := demo{out: out, pulumi: filepath.Join(pulumi, "pulumi"), project: work, dir: sandbox.Dir(filepath.Join(work, "sandbox"))}

	file := filepath.Join(d.project, "Pulumi.yaml")
	if err := os.WriteFile(file, examples.CoreDNS, 0o644); err != nil {
		return err
	}
	if err := providers.Project(file, binaries); err != nil {
		return err
	}
	s, err := sandbox.Start(ctx, d.dir, progress)
	if err != nil {
		return err
	}
	defer s.Stop()
	config, err := d.dir.Config()
	if err != nil {
		return err
	}
	if d.cluster, err = cluster.New(config); err != nil {
		return err
	}
	defer d.cluster.Close()
	return d.show(ctx)
}

func (d demo) show(ctx context.Context) error {
	if out, err := d.command(ctx, "stack", "init", "demo").CombinedOutput(); err != nil {
		return fmt.Errorf("pulumi stack init: %w\n%s", err, out)
	}
	steps := []struct {
		title       string
		pulumi      []string
		showVolumes bool
	}{
		{"The cluster installed CoreDNS, with two volumes", nil, true},
		{"The program adds a third, and its mount", []string{"preview", "--diff"}, false},
		{"Apply that, and wait for the rollout", []string{"up", "--yes", "--skip-preview"}, true},
		{"Again, after reading the cluster afresh: no change", []string{"up", "--yes", "--skip-preview", "--refresh", "--expect-no-changes"}, false},
		{"Remove only what was added", []string{"destroy", "--yes", "--skip-preview"}, true},
	}
	for i, step := range steps {
		fmt.Fprintf(d.out, "\n== %d. %s\n", i+1, step.title)
		if step.pulumi != nil {
			fmt.Fprintf(d.out, "$ pulumi %s\n", strings.Join(step.pulumi, " "))
			cmd := d.command(ctx, step.pulumi...)
			cmd.Stdout, cmd.Stderr = d.out, d.out
			if err := cmd.Run(); err != nil {
				return fmt.Errorf("pulumi %s: %w", step.pulumi[0], err)
			}
		}
		if step.showVolumes {
			if err := d.showVolumes(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d demo) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, d.pulumi, append(args, "--non-interactive")...)
	cmd.Dir, cmd.Env = d.project, append(os.Environ(), d.dir.SealedEnv()...)
	return cmd
}

var volumes = field.MustParsePatterns("spec.template.spec.volumes[*]")[0]

func (d demo) showVolumes(ctx context.Context) error {
	deployment := schema.GroupVersionKind{Group: "apps", Version: "v1", Kind: "Deployment"}
	r, live, err := d.cluster.Find(ctx, deployment, object.Ref{Namespace: "kube-system", Name: "coredns"})
	if err != nil {
		return err
	}
	shape, err := r.Shape(ctx)
	if err != nil {
		return err
	}
	owners, err := field.ReadOwners(live)
	if err != nil {
		return err
	}
	fmt.Fprintln(d.out, "CoreDNS's volumes, and their owners:")
	for _, volume := range volumes.Select(shape.Tree(live)) {
		fmt.Fprintf(d.out, "    %-22s %s\n", field.Spell(volume.Path[len(volume.Path)-1:]), plan.Names(owners.Of(volume.Path)))
	}
	return nil
}
