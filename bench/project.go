package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"k8s.io/client-go/tools/clientcmd"

	"tenon/internal/cli/inspect"
	"tenon/internal/dev/rig"
	"tenon/internal/userdir"
)

// A project has a stack, a namespace and a home folder of its own, so no cache of an earlier run helps it.
type project struct {
	*bench
	name, dir string
	env       []string
	// link is nil if the work has none.
	link *link
}

func (b *bench) newProject(ctx context.Context, w work, contender string) (project, error) {
	b.stacks++
	p := project{bench: b, name: fmt.Sprint("bench-", b.stacks)}
	p.dir = filepath.Join(b.scratch, p.name)
	kubeconfig := filepath.Join(p.dir, "kubeconfig")
	p.env = slices.Concat(b.env, w.env, []string{
		"HOME=" + p.dir, userdir.CacheSetting + "=" + filepath.Join(p.dir, "cache"), "KUBECONFIG=" + kubeconfig, "PULUMI_BACKEND_URL=file://" + p.dir,
		"BENCH_STATE=" + b.stateFile(w),
	})
	if w.onS3 {
		address, err := startS3(ctx)
		if err != nil {
			return p, err
		}
		p.env = append(p.env, "PULUMI_BACKEND_URL=s3://state?use_path_style=true&endpoint=http://"+address)
	}
	config, err := clientcmd.LoadFromFile(b.sandbox.Kubeconfig())
	if err != nil {
		return p, err
	}
	namespace, current := cmp.Or(w.namespace, p.name), config.Contexts[config.CurrentContext]
	if current.Namespace = namespace; w.linked {
		server := &config.Clusters[current.Cluster].Server
		if p.link, err = newLink(strings.TrimPrefix(*server, "https://"), w.roundTrip); err != nil {
			return p, err
		}
		*server = "https://" + p.link.Addr().String()
	}
	if err := clientcmd.WriteToFile(*config, kubeconfig); err != nil {
		return p, err
	}
	program, err := os.ReadFile(rig.Path("bench/programs/" + w.program + ".ts"))
	if err != nil {
		return p, err
	}
	// The engine starts these scripts as the providers. Each records its process ID for followProviders, and then
	// replaces itself with the real binary.
	launcher := func(binary string) []byte {
		return fmt.Appendf(nil, "#!/bin/sh\necho $$ >> %q\nexec %q \"$@\"\n", p.pidFile(), binary)
	}
	for name, content := range map[string][]byte{
		"Pulumi.yaml": []byte("{name: bench, runtime: nodejs, plugins: {providers: [{name: kubernetes, path: .}, {name: aws-native, path: .}]}}"),
		"index.ts":    program, "objects.json": asList(w.objects),
		"pulumi-resource-kubernetes": launcher(b.providers[contender]), "pulumi-resource-aws-native": launcher(b.bin("pulumi-resource-aws-native")),
	} {
		if err := os.WriteFile(filepath.Join(p.dir, name), content, 0o700); err != nil {
			return p, err
		}
	}
	if err := p.shell(ctx, `{ kubectl get namespace $0 || kubectl create namespace $0; } && pulumi stack init $1`, namespace, p.name); err != nil {
		return p, err
	}
	if w.chart != nil {
		p.env = append(p.env, "BENCH_CHART="+*w.chart)
		if err := p.shell(ctx, `if [ -n "$0" ]; then cat "$0"; else echo {}; fi > values.yaml`, *cmp.Or(w.values, new(""))); err != nil {
			return p, err
		}
	}
	if _, err := rig.Output(p.here(b.node.Compile(ctx))); err != nil {
		return p, err
	}
	return p, p.create(ctx, w.beside)
}

func (b *bench) stateFile(w work) string { return filepath.Join(b.scratch, w.name+".json") }

// recordState saves the stack's resources for the floor.
func (p project) recordState(ctx context.Context, w work) error {
	export, err := p.here(exec.CommandContext(ctx, "pulumi", "stack", "export", "--show-secrets")).Output()
	if err != nil {
		return fmt.Errorf("exporting the stack: %w", err)
	}
	resources, err := inspect.ReadExport(export)
	if err != nil {
		return err
	}
	state, err := json.Marshal(resources)
	return errors.Join(err, os.WriteFile(p.stateFile(w), state, 0o600))
}

// startS3 starts a stand-in for S3, which runs until the context ends.
func startS3(ctx context.Context) (address string, err error) {
	binary, err := rig.Program(ctx, "tools/s3", "s3")
	if err != nil {
		return "", err
	}
	server := exec.CommandContext(ctx, binary)
	out, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err == nil {
		_, err = fmt.Fscan(out, &address)
	}
	return address, err
}

func (p project) here(cmd *exec.Cmd) *exec.Cmd {
	cmd.Dir, cmd.Env = p.dir, p.env
	return cmd
}

func (p project) shell(ctx context.Context, line string, args ...string) error {
	_, err := rig.Output(p.here(exec.CommandContext(ctx, "sh", append([]string{"-c", line}, args...)...)))
	return err
}

func (p project) create(ctx context.Context, objects []string) error {
	if objects == nil {
		return nil
	}
	cmd := p.here(exec.CommandContext(ctx, "kubectl", "create", "--validate=false", "--filename=-"))
	cmd.Stdin = bytes.NewReader(asList(objects))
	_, err := rig.Output(cmd)
	return err
}

var notInFileNames = regexp.MustCompile(`\W+`)

func (p project) command(ctx context.Context, w work, contender string, s step) *exec.Cmd {
	args, env := strings.Fields(s.pulumi), s.env
	if s.upgrades {
		env = append(slices.Clone(env), "BENCH_CHART="+*upgradeTo)
	}
	if *profiles != "" {
		prefix := filepath.Join(*profiles, notInFileNames.ReplaceAllString(w.name+" "+s.name+" "+contender, "-"))
		args, env = append(args, "--profiling="+prefix+".engine"), append(slices.Clone(env), "TENON_CPU_PROFILE="+prefix+".provider")
	}
	cmd := exec.CommandContext(ctx, "pulumi", args...)
	switch {
	case isTool(contender):
		cmd = exec.CommandContext(ctx, "sh", "-c", s.tool)
	case s.command != "": // its exit code is 2 after a failure, and otherwise says what it has found
		cmd = exec.CommandContext(ctx, "sh", "-c", `"$0" `+s.command+`; [ $? != 2 ]`, p.bin("tenon"))
	case args[0] == "up" || args[0] == "preview":
		cmd = p.node.Pulumi(ctx, args...)
	}
	p.here(cmd).Env = slices.Concat(p.env, env)
	return cmd
}
