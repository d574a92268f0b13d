package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"tenon/internal/dev/rig"
	"tenon/internal/sandbox"
	"tenon/internal/sandbox/parts"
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
	if err := rig.Build(ctx, b.bin(""), "./cmd/...", "./bench/floor"); err != nil {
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
	if !b.works.MatchString(w.name) || w.extra && *works == "" || w.chart != nil && *w.chart == "" {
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
	ctx, stopServers := context.WithCancel(ctx)
	defer stopServers()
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
	for i, s := range w.steps {
		if isTool(contender) && s.tool == "" {
			continue
		}
		if contender != floor {
			time.Sleep(s.pause)
		}
		sample, err := p.measure(p.command(ctx, w, contender, s))
		if err == nil && i == 0 && contender == tenon {
			err = p.recordState(ctx, w)
		}
		if err != nil {
			return err
		}
		b.results.add(w.name, s.name, contender, sample)
	}
	if w.chart != nil { // Helm leaves a chart's CRDs
		err = p.shell(ctx, "kubectl delete customresourcedefinitions --all")
	}
	return err
}
