package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"tenon/internal/doc"
	"tenon/internal/sandbox"
	"tenon/internal/userdir"
)

// A form is the sort of resource that installs a chart.
type form string

const (
	asChart   form = "Chart"
	asRelease form = "Release"
)

// errCommand marks the failure of a command that the later steps depend on.
var errCommand = errors.New("a command failed")

// A trial is a Pulumi project with one chart, on a sandbox of its own.
type trial struct {
	chart
	*cluster
	dir string
	env []string
	// output is what Pulumi has printed in this step.
	output bytes.Buffer

	// form and source are what the program declares, and rendered is what Helm makes of that.
	form     form
	source   source
	rendered rendering
	// mayStay is what an uninstall by Helm would not delete, of all the versions so far.
	mayStay map[key]bool
	// initial is what the cluster had before the install.
	initial inventory
}

func newTrial(ctx context.Context, c chart, first form) (t *trial, stop func(), err error) {
	t = &trial{chart: c, form: first, source: c.old, mayStay: map[key]bool{}}
	if t.dir, err = os.MkdirTemp("", "tenon-charts-"); err != nil {
		return nil, nil, err
	}
	s, err := sandbox.Start(ctx, sandbox.Dir(filepath.Join(t.dir, "sandbox")), io.Discard)
	if err != nil {
		return nil, nil, errors.Join(err, os.RemoveAll(t.dir))
	}
	stop = func() {
		s.Stop()
		os.RemoveAll(t.dir)
	}
	if err := t.prepare(ctx, s.Dir); err != nil {
		stop()
		return nil, nil, fmt.Errorf("%w\n%s", err, &t.output)
	}
	return t, stop, nil
}

func (t *trial) prepare(ctx context.Context, dir sandbox.Dir) (err error) {
	t.env = append(dir.SealedEnv(), "PATH="+os.Getenv("PATH"), "HOME="+t.dir, userdir.CacheSetting+"="+filepath.Join(t.dir, "cache"), "GOGC=400")
	if t.next.folder == t.old.folder {
		if t.next, err = t.next.copyTo(filepath.Join(t.dir, "next")); err != nil {
			return err
		}
	}
	if t.cluster, err = connect(dir, t.chart.namespace); err != nil {
		return err
	}
	namespaces, err := t.namespaces(ctx)
	if err != nil {
		return err
	}
	if err := t.createNamespaces(ctx, namespaces); err != nil {
		return err
	}
	if t.initial, err = t.inventory(ctx); err != nil {
		return err
	}
	if err := t.writeProgram(); err != nil {
		return err
	}
	return t.pulumi(ctx, "stack", "init", "trial")
}

func (t *trial) writeProgram() error {
	token, properties := "kubernetes:helm.sh/v3:Release", doc.Object{"chart": t.source.folder, "name": t.name, "namespace": t.chart.namespace}
	if t.form == asChart {
		token = "kubernetes:helm.sh/v4:Chart"
	}
	if t.source.values != "" {
		properties["valueYamlFiles"] = []any{doc.Object{"fn::fileAsset": t.source.values}}
	}
	return writeYAML(filepath.Join(t.dir, "Pulumi.yaml"), doc.Object{
		"name": "charts", "runtime": "yaml",
		"plugins":   doc.Object{"providers": []any{doc.Object{"name": "kubernetes", "path": providerFolder}}},
		"resources": doc.Object{t.name: doc.Object{"type": token, "properties": properties}},
	})
}

func (t *trial) command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.Env = t.dir, t.env
	return cmd
}

// try runs a pulumi command, and adds what it prints to the step's output.
func (t *trial) try(ctx context.Context, args ...string) error {
	line := "pulumi " + strings.Join(args, " ")
	fmt.Fprintln(&t.output, "$", line)
	cmd := t.command(ctx, "pulumi", args...)
	cmd.Stdout, cmd.Stderr = &t.output, &t.output
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", line, err)
	}
	return nil
}

// pulumi is try for a command that the later steps depend on.
func (t *trial) pulumi(ctx context.Context, args ...string) error {
	if err := t.try(ctx, args...); err != nil {
		return fmt.Errorf("%w: %w", errCommand, err)
	}
	return nil
}

func (t *trial) saveOutput(folder, name string) error {
	if folder == "" {
		return nil
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, name), t.output.Bytes(), 0o644)
}
