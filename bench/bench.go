package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"k8s.io/client-go/tools/clientcmd"

	"tenon/internal/dev/rig"
	"tenon/internal/sandbox"
	"tenon/internal/sandbox/parts"
	"tenon/internal/userdir"
)

type bench struct {
	works, under *regexp.Regexp

	scratch string
	sandbox sandbox.Dir
	node    rig.Node
	// providers maps a contender's name to the binary of its Kubernetes provider.
	providers map[string]string
	env       []string
	stacks    int
	results   results
}

func (b *bench) bin(name string) string { return filepath.Join(b.scratch, "bin", name) }

func (b *bench) setUp(ctx context.Context) (stop func(), err error) {
	if err := rig.Build(ctx, b.bin(""), "./cmd/pulumi-resource-kubernetes", "./cmd/pulumi-resource-aws-native", "./bench/floor"); err != nil {
		return nil, err
	}
	b.providers = map[string]string{tenon: b.bin("pulumi-resource-kubernetes"), floor: b.bin("floor")}
	if b.under.MatchString(official) {
		if b.providers[official], err = rig.Peer(ctx); err != nil {
			return nil, err
		}
	}
	if b.node, err = rig.InstallNode(ctx); err != nil {
		return nil, err
	}
	if err := rig.UseParts(ctx, parts.Pulumi, parts.Kubectl, parts.Helm); err != nil {
		return nil, err
	}
	b.sandbox = sandbox.Dir(filepath.Join(b.scratch, "sandbox"))
	s, err := sandbox.Start(ctx, b.sandbox, os.Stderr)
	if err != nil {
		return nil, err
	}
	b.env = append(b.sandbox.SealedEnv(), "PATH="+os.Getenv("PATH"), "NODE_PATH="+b.node.Modules)
	return s.Stop, nil
}

// do measures one workload. The contenders take turns, and a different one goes first in each round.
func (b *bench) do(ctx context.Context, w work) error {
	contenders := slices.DeleteFunc(slices.Clone(w.contenders), func(name string) bool { return !b.under.MatchString(name) })
	if !b.works.MatchString(w.name) || w.extra && *works == "" || w.program == "chart" && *helmChart == "" {
		return nil
	}
	for round := 0; round < *rounds && (round == 0 || !w.once); round++ {
		for i := range contenders {
			contender := contenders[(round+i)%len(contenders)]
			fmt.Fprintf(os.Stderr, "%s %s, round %d: %s\n", time.Now().Format(time.TimeOnly), w.name, round+1, contender)
			if err := b.turn(ctx, w, contender, round+i == 0); err != nil {
				return fmt.Errorf("%s: %w", contender, err)
			}
		}
	}
	return nil
}

// turn has one contender run all the steps of a work.
func (b *bench) turn(ctx context.Context, w work, contender string, isFirst bool) error {
	p, err := b.newProject(ctx, w, contender)
	if p.link != nil {
		defer p.link.Close()
	}
	if err == nil && isFirst {
		err = p.create(ctx, w.before)
	}
	if err != nil {
		return err
	}
	for _, s := range w.steps {
		if isTool(contender) && s.tool == "" {
			continue
		}
		time.Sleep(s.pause)
		sample, err := p.measure(p.command(ctx, w, contender, s))
		if err != nil {
			return err
		}
		b.results.add(w.name, s.name, contender, sample)
	}
	if w.program == "chart" { // Helm leaves a chart's CRDs
		err = p.shell(ctx, "kubectl delete customresourcedefinitions --all")
	}
	return err
}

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
		"BENCH_CHART=" + *helmChart,
	})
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
	if w.program == "chart" {
		if err := p.shell(ctx, `if [ -n "$0" ]; then cat "$0"; else echo {}; fi > values.yaml`, *helmValues); err != nil {
			return p, err
		}
	}
	if _, err := rig.Output(p.here(b.node.Compile(ctx))); err != nil {
		return p, err
	}
	return p, p.create(ctx, w.beside)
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
	if *profiles != "" {
		prefix := filepath.Join(*profiles, notInFileNames.ReplaceAllString(w.name+" "+s.name+" "+contender, "-"))
		args, env = append(args, "--profiling="+prefix+".engine"), append(slices.Clone(env), "TENON_CPU_PROFILE="+prefix+".provider")
	}
	cmd := exec.CommandContext(ctx, "pulumi", args...)
	if isTool(contender) {
		cmd = exec.CommandContext(ctx, "sh", "-c", s.tool)
	} else if args[0] == "up" || args[0] == "preview" {
		cmd = p.node.Pulumi(ctx, args...)
	}
	p.here(cmd).Env = slices.Concat(p.env, env)
	return cmd
}
