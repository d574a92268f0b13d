// Command bench runs the same programs through the same engine and sandbox under Tenon, the
// official provider and a provider that does nothing. docs/performance.md has the method. It needs Linux.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"

	"tenon/internal/dev/rig"
)

var (
	asJSON = flag.Bool("json", false, "print JSON, with every sample")
	rounds = flag.Int("rounds", 2, "how often each contender does each work, except those that run once")
	works  = flag.String("work", "", "do only the works that this `pattern` matches")
	under  = flag.String("under", "", "run only the contenders that this `pattern` matches")

	helmChart   = flag.String("helm-chart", "", "the `folder` of a Helm chart; without it, the works that install one are left out")
	helmValues  = flag.String("helm-values", "", "a `file` of values for that chart")
	upgradeFrom = flag.String("upgrade-from", "", "the `folder` of a second chart, which is installed with its default values")
	upgradeTo   = flag.String("upgrade-to", "", "the `folder` of a later version of the second chart")
	profiles    = flag.String("profiles", "", "save CPU profiles of the engine and of Tenon in this `folder`, which slows both")
	publish     = flag.Bool("publish", false, "write the figures into docs/performance.md and README.md")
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
	if err := checkFlags(); err != nil {
		return err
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
	var errs []error
	for _, w := range allWorks {
		if err := b.do(ctx, w); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil { // the other works' figures are still worth having
			errs = append(errs, fmt.Errorf("%s: %w", w.name, err))
		}
	}
	return errors.Join(append(errs, b.timeAWSStart(ctx), b.report())...)
}

// report prints the results, and writes them where the flags say.
func (b *bench) report() error {

	if *publish {
		if err := errors.Join(b.results.fillIn(rig.Path("docs/performance.md")), b.results.fillIn(rig.Path("README.md"))); err != nil {
			return err
		}
	}
	if *asJSON {
		return json.NewEncoder(os.Stdout).Encode(b.results)
	}
	b.results.printGoals(os.Stdout)
	fmt.Println()
	b.results.print(os.Stdout)
	return nil
}

// checkFlags makes the paths absolute, since the commands run in other folders, and finds mistakes before anything is run.
func checkFlags() (err error) {
	if *publish && (*helmChart == "" || *upgradeFrom == "" || *works+*under+*profiles != "") {
		return errors.New("-publish is for a whole run: give -helm-chart and -upgrade-from, and none of -work, -under and -profiles")
	} else if (*upgradeFrom == "") != (*upgradeTo == "") {
		return errors.New("give both -upgrade-from and -upgrade-to, or neither")
	}
	if *profiles != "" {
		if err := os.MkdirAll(*profiles, 0o755); err != nil {
			return err
		}
	}
	for _, path := range []*string{helmChart, helmValues, upgradeFrom, upgradeTo, profiles} {
		if *path == "" {
			continue
		}
		if *path, err = filepath.Abs(*path); err != nil {
			return err
		}
		if _, err := os.Stat(*path); err != nil {
			return err
		}
	}
	return nil
}

func chartName() string { return filepath.Base(*helmChart) }
