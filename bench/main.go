// Command bench runs the same programs through the same engine and sandbox under Tenon, the
// official provider and a provider that does nothing. docs/performance.md has the method. It needs Linux.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"regexp"
)

var (
	asJSON = flag.Bool("json", false, "print JSON, with every sample")
	rounds = flag.Int("rounds", 3, "how often each contender does each work, the long ones aside")
	works  = flag.String("work", "", "do only the works that this `pattern` matches")
	under  = flag.String("under", "", "run only the contenders that this `pattern` matches")
	chart  = flag.String("chart", "", "also draw the wall times into this SVG `file`")
)

func main() {
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) (err error) {
	var b bench
	if b.works, err = regexp.Compile(*works); err != nil {
		return fmt.Errorf("-work: %w", err)
	}
	if b.under, err = regexp.Compile(*under); err != nil {
		return fmt.Errorf("-under: %w", err)
	}
	if b.scratch, err = os.MkdirTemp("", "tenon-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	stop, err := b.setUp(ctx)
	if err != nil {
		return err
	}
	defer stop()
	for _, w := range allWorks {
		if err := b.do(ctx, w); err != nil {
			return fmt.Errorf("%s: %w", w.name, err)
		}
	}
	if err := b.timeAWSStart(ctx); err != nil {
		return err
	}

	if *chart != "" {
		if err := os.WriteFile(*chart, b.results.chart(), 0o644); err != nil {
			return err
		}
	}
	if *asJSON {
		return json.NewEncoder(os.Stdout).Encode(b.results)
	}
	b.results.print(os.Stdout)
	return nil
}
