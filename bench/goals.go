package main

import (
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/prometheus/procfs"
)

// of returns a contender's medians for a step. Its figures are not numbers if that was not run, and so is all that is made of them.
func (rs results) of(work string, s step, contender string) sample {
	for _, r := range rs {
		if r.Work == work && r.Step == s.name && r.Contender == contender {
			return r.Median
		}
	}
	none := math.NaN()
	return sample{Wall: none, ProviderCPU: none, PeakMemory: none, OwnMemory: none, Requests: none, Received: none, EngineCPU: none}
}

// A speedGoal says how many times as fast as the official provider a step must be.
type speedGoal struct {
	work  string
	step  step
	times float64
}

var speedGoals = []speedGoal{
	{asChart, up, 4}, {asChart, preview, 4}, {asChart, refresh, 3.5}, {asChart, destroy, 4},
	{upgraded, upWithPreview, 3}, {upgraded, upgrade, 3}, {onS3, up, 3},
	{noServices, up, 1.3}, {noServices, preview, 1}, {noServices, refresh, 1}, {noServices, destroy, 2.2},
	{manySmall, up, 5}, {manySmall, destroy, 2.5}, {distant, changedPreview, 1.5},
}

// A limit is the most that a ratio may be.
type limit struct {
	what           string
	most, measured float64
}

func (rs results) limits() []limit {
	var limits []limit
	add := func(work string, s step, figure string, most, measured float64) {
		limits = append(limits, limit{work + ", `" + s.name + "`: " + figure, most, measured})
	}
	for _, s := range []step{up, destroy} {
		ours := rs.of(asRelease, s, tenon).Wall - rs.of(asRelease, s, floor).Wall
		add(asRelease, s, "time above the floor, to `helm`", 1, ours/rs.of(asRelease, s, helm).Wall)
	}
	for _, s := range []step{up, destroy} {
		ours, theirs, idle := rs.of(manySmall, s, tenon), rs.of(manySmall, s, official), rs.of(manySmall, s, floor)
		add(manySmall, s, "CPU above the floor, to official", 0.33, (ours.ProviderCPU-idle.ProviderCPU)/(theirs.ProviderCPU-idle.ProviderCPU))
		add(manySmall, s, "own memory, to official", 0.33, ours.OwnMemory/theirs.OwnMemory)
	}
	add(distant, changedPreview, "bytes, to official", 1, rs.of(distant, changedPreview, tenon).Received/rs.of(distant, changedPreview, official).Received)
	crowded, empty := rs.of(inCrowd, up, tenon), rs.of(alone, up, tenon)
	add(inCrowd, up, "bytes, to the stack alone", 1.5, crowded.Received/empty.Received)
	add(inCrowd, up, "own memory, to the stack alone", 1.5, crowded.OwnMemory/empty.OwnMemory)
	return limits
}

// marked prints a figure, and says so if it has missed its goal.
func marked(figure float64, isMet bool) string {
	if isMet {
		return fmt.Sprintf("%.2f", figure)
	}
	return fmt.Sprintf("**%.2f, missed**", figure)
}

// printGoals writes Markdown tables of the goals whose works have been run.
func (rs results) printGoals(w io.Writer) {
	fmt.Fprintln(w, "| Work | Command | Tenon, s | Official, s | Times as fast | Goal | The floor's |\n|---|---|--:|--:|--:|--:|--:|")
	for _, g := range speedGoals {
		ours, theirs := rs.of(g.work, g.step, tenon).Wall, rs.of(g.work, g.step, official).Wall
		if times := theirs / ours; !math.IsNaN(times) {
			best := strings.TrimSuffix(fmt.Sprintf("%.2f", theirs/rs.of(g.work, g.step, floor).Wall), "NaN")
			fmt.Fprintf(w, "| %s | %s | %.1f | %.1f | %s | %g | %s |\n", g.work, g.step.name, ours, theirs, marked(times, times >= g.times), g.times, best)
		}
	}
	fmt.Fprintln(w, "\n| Ratio | Measured | At most |\n|---|--:|--:|")
	for _, l := range rs.limits() {
		if !math.IsNaN(l.measured) {
			fmt.Fprintf(w, "| %s | %s | %g |\n", l.what, marked(l.measured, l.measured <= l.most), l.most)
		}
	}
	fmt.Fprintln(w, "\n| Command | 200 objects, s | 2,000 objects, s | Growth of CPU time, at most 12 |\n|---|--:|--:|--:|")
	for _, s := range atScale {
		small, large := rs.of(scale(200).name, s, tenon), rs.of(scale(2000).name, s, tenon)
		growth := large.ProviderCPU / small.ProviderCPU
		if s.command != "" {
			growth = large.EngineCPU / small.EngineCPU
		}
		if !math.IsNaN(growth) {
			fmt.Fprintf(w, "| %s | %.1f | %.1f | %s |\n", s.name, small.Wall, large.Wall, marked(growth, growth <= 12))
		}
	}
}

// printHeadline writes a short Markdown table of wall times.
func (rs results) printHeadline(w io.Writer) {
	fmt.Fprintln(w, "| Tenon, and the official provider | `up` | `preview` | `refresh` | `destroy` |\n|---|--:|--:|--:|--:|")
	for _, row := range []struct{ title, work, contender string }{
		{chartName() + " as a Chart", asChart, tenon}, {"200 small objects", manySmall, tenon},
	} {
		fmt.Fprint(w, "| ", row.title, " |")
		for _, s := range []step{up, preview, refresh, destroy} {
			fmt.Fprintf(w, " **%.1f s**, %.1f s |", rs.of(row.work, s, row.contender).Wall, rs.of(row.work, s, official).Wall)
		}
		fmt.Fprintln(w)
	}
}

func printSetting(w io.Writer) {
	processor := "processor"
	if system, err := procfs.NewDefaultFS(); err == nil {
		if cores, err := system.CPUInfo(); err == nil && len(cores) > 0 {
			processor = cores[0].ModelName
		}
	}
	fmt.Fprintf(w, "One run on %d cores (%s), built with %s, with `-rounds %d`. The chart is %s, and the second chart %s.\n",
		runtime.NumCPU(), processor, runtime.Version(), *rounds, chartName(), filepath.Base(*upgradeFrom))
}

// fillIn replaces what a Markdown file has between <!-- bench: NAME --> and <!-- end --> with the figures of that name.
func (rs results) fillIn(file string) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	for name, write := range map[string]func(io.Writer){"goals": rs.printGoals, "headline": rs.printHeadline, "setting": printSetting} {
		var block strings.Builder
		fmt.Fprintf(&block, "<!-- bench: %s -->\n\n", name)
		write(&block)
		text = regexp.MustCompile(`(?s)<!-- bench: `+name+` -->.*?<!-- end -->`).ReplaceAllLiteral(text, []byte(block.String()+"\n<!-- end -->"))
	}
	return os.WriteFile(file, text, 0o644)
}
