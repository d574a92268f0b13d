package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"strings"
	"text/tabwriter"

	"tenon/internal/dev/rig"
	"tenon/internal/sandbox/parts"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "charts:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, out, progress io.Writer) error {
	flags := flag.NewFlagSet("go run ./tools/charts [flags] OLD-FOLDER NEW-FOLDER", flag.ContinueOnError)
	flags.SetOutput(progress)
	only := flags.String("only", "", "run only the rows that this `pattern` matches, such as podinfo or podinfo/Release")
	logs := flags.String("logs", "", "keep what Pulumi prints in this `folder`, in one file for each step")
	namespaces := map[string]string{}
	flags.Func("namespace", "install a chart in another namespace than that of its name, as in `istiod=istio-system`; may be repeated", func(text string) error {
		name, namespace, _ := strings.Cut(text, "=")
		if namespaces[name] = namespace; namespace == "" {
			return errors.New("give CHART=NAMESPACE")
		}
		return nil
	})
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() != 2 {
		flags.Usage()
		return errors.New("give a folder of old charts and a folder of new ones, after any flags")
	}
	chosen, err := regexp.Compile(*only)
	if err != nil {
		return fmt.Errorf("-only: %w", err)
	}
	charts, err := findCharts(flags.Arg(0), flags.Arg(1))
	if err != nil {
		return err
	}
	var rows []*row
	for _, c := range charts {
		c.namespace = cmp.Or(namespaces[c.name], c.namespace)
		delete(namespaces, c.name)
		for _, f := range []form{asChart, asRelease} {
			if r := (&row{chart: c, first: f}); chosen.MatchString(r.String()) {
				rows = append(rows, r)
			}
		}
	}
	for name := range namespaces {
		return fmt.Errorf("-namespace: %s has no chart folder %q", flags.Arg(1), name)
	}
	if rows == nil {
		return fmt.Errorf("%s has no chart folder that -only %q matches", flags.Arg(1), *only)
	}

	if err := rig.Build(ctx, providerFolder, "./cmd/pulumi-resource-kubernetes"); err != nil {
		return err
	}
	if err := rig.UseParts(ctx, parts.Etcd, parts.Kubernetes, parts.Pulumi, parts.Helm); err != nil {
		return err
	}
	var failures []error
	for _, r := range rows {
		if ctx.Err() == nil {
			failures = append(failures, r.play(ctx, *logs, progress))
		}
	}
	printTable(out, rows)
	return errors.Join(append(failures, ctx.Err())...)
}

// providerFolder is kept between runs, so that go build links the provider only if it has changed.
var providerFolder = rig.Path("bin/charts")

// A row is the life of one chart, which is installed in the form first.
type row struct {
	chart
	first form
	// objects is how many objects the new version has, hooks aside.
	objects int
	// results has one entry for each step that ran.
	results []string
}

func (r *row) String() string { return r.name + "/" + string(r.first) }

// play runs the steps. It goes on after a check has failed, but not after a command has.
func (r *row) play(ctx context.Context, logs string, progress io.Writer) error {
	t, stop, err := newTrial(ctx, r.chart, r.first)
	if err != nil {
		return fmt.Errorf("%s: %w", r, err)
	}
	defer stop()
	var failures []error
	for _, s := range steps {
		t.output.Reset()
		err := errors.Join(s.run(t, ctx), t.saveOutput(logs, fmt.Sprintf("%s-%s-%s.txt", r.name, r.first, s.name)))
		result := "ok"
		if err != nil {
			result = "FAILED"
			failures = append(failures, fmt.Errorf("%s, %s: %w\n\n%s", r, s.name, err, &t.output))
		}
		fmt.Fprintf(progress, "%s, %s: %s\n", r, s.name, result)
		if err != nil { // the whole output follows the table
			fmt.Fprintf(progress, "%.1000s\n", err)
		}
		r.results, r.objects = append(r.results, result), len(t.rendered.objects)
		if errors.Is(err, errCommand) {
			break
		}
	}
	return errors.Join(failures...)
}

func printTable(out io.Writer, rows []*row) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "chart\tversions\tinstalled as\tobjects")
	for _, s := range steps {
		fmt.Fprint(table, "\t", s.name)
	}
	for _, r := range rows {
		fmt.Fprintf(table, "\n%s\t%s to %s\t%s\t%d\t%s", r.name, r.old.version, r.next.version, r.first, r.objects, strings.Join(r.results, "\t"))
	}
	fmt.Fprintln(table)
	table.Flush()
}
