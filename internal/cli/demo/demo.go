// Package demo tells a short story under the real Pulumi engine, on a sandbox of its own. Each step checks that
// what it says is true.
package demo

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tenon/examples"
	"tenon/internal/cli/install"
	"tenon/internal/kube/cluster"
	"tenon/internal/sandbox"
	"tenon/internal/sandbox/parts"
	"tenon/internal/userdir"
)

// webResource is added to the resources of the CoreDNS example.
//
//go:embed web.yaml
var webResource string

// The edits expect the line endings that git may have changed on Windows.
var firstProgram = strings.ReplaceAll(string(examples.CoreDNS)+webResource, "\r\n", "\n")

type demo struct {
	out     io.Writer
	verbose bool
	// programs has the paths of pulumi and tenon, and env is their environment.
	programs map[string]string
	env      []string
	project  string
	cluster  *cluster.Cluster
}

// Run tells the story on out. Even if it is interrupted, it leaves nothing behind except in Tenon's cache.
func Run(ctx context.Context, out, progress io.Writer, verbose bool) error {
	d := &demo{out: out, verbose: verbose}
	err := d.start(ctx, progress)
	if err != nil && ctx.Err() != nil {
		return errors.New("the demo was interrupted")
	}
	return err
}

func (d *demo) start(ctx context.Context, progress io.Writer) error {
	if err := parts.GetQuickly(ctx, progress, nil, parts.Etcd, parts.Kubernetes, parts.Pulumi); err != nil {
		return err
	}
	providers := install.Providers{"kubernetes"}
	binaries, err := providers.Binaries(ctx, progress)
	if err != nil {
		return err
	}
	tenon, err := os.Executable()
	if err != nil {
		return err
	}
	d.programs = map[string]string{"tenon": tenon, "pulumi": filepath.Join(os.Getenv(parts.Pulumi.Setting), "pulumi")}
	if d.project, err = os.MkdirTemp("", "tenon-demo-"); err != nil {
		return err
	}
	defer os.RemoveAll(d.project)
	if err := os.WriteFile(d.programFile(), []byte(firstProgram), 0o644); err != nil {
		return err
	}
	if err := providers.Project(d.programFile(), binaries); err != nil {
		return err
	}

	dir := sandbox.Dir(filepath.Join(d.project, "sandbox"))
	s, err := sandbox.Start(ctx, dir, progress, "--horizontal-pod-autoscaler-sync-period=200ms") // it is usually 15s
	if err != nil {
		return err
	}
	defer s.Stop()
	config, err := dir.Config()
	if err != nil {
		return err
	}
	if d.cluster, err = cluster.New(config); err != nil {
		return err
	}
	defer d.cluster.Close()
	d.env = slices.Concat(slices.DeleteFunc(os.Environ(), isUsersSetting), dir.SealedEnv(), []string{
		"TMPDIR=" + d.project,
		"PATH=" + filepath.Dir(d.programs["pulumi"]) + string(filepath.ListSeparator) + os.Getenv("PATH"),
	})
	return d.tell(ctx)
}

// isUsersSetting reports whether a KEY=value could select another stack or cluster, or change the story.
func isUsersSetting(setting string) bool {
	return strings.HasPrefix(setting, "PULUMI_") || strings.HasPrefix(setting, "KUBE") ||
		strings.HasPrefix(setting, "TENON_") && !strings.HasPrefix(setting, userdir.CacheSetting+"=")
}

func (d *demo) programFile() string { return filepath.Join(d.project, "Pulumi.yaml") }

func (d *demo) tell(ctx context.Context) error {
	if out, err := d.command(ctx, "pulumi", "stack", "init", "demo").CombinedOutput(); err != nil {
		return fmt.Errorf("pulumi stack init: %w\n%s", err, out)
	}
	if d.verbose {
		fmt.Fprintf(d.out, "\nPulumi.yaml:\n%s\n", indent(firstProgram))
	}
	for i, chapter := range story {
		fmt.Fprintf(d.out, "\n%d. %s\n", i+1, chapter.title)
		for _, step := range chapter.steps {
			if err := step.do(ctx, d); err != nil {
				return fmt.Errorf("part %d of the demo did not go as it should: %w", i+1, err)
			}
		}
	}
	if !d.verbose {
		fmt.Fprintln(d.out, "\nThat was the real Pulumi engine and a real API server. --verbose shows the program and all output.")
	}
	return nil
}

func indent(text string) string {
	return "   " + strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n   ")
}
