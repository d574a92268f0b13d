package main

import (
	"fmt"
	"io"
	"math"
	"os"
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
	return sample{Wall: none, ProviderCPU: none, PeakMemory: none, OwnMemory: none, Requests: none, Received: none}
}

// A goal bounds one figure from above or from below.
type goal struct {
	work, figure string
	// least is set if the bound is the least that the figure may be.
	least           bool
	bound, measured float64
	// best is what the floor would score, or 0 if that says nothing.
	best float64
}

func (rs results) goals() []goal {
	var goals []goal
	faster := func(work string, s step, bound float64) {
		theirs, figure := rs.of(work, s, official).Wall, "`"+s.name+"`: times as fast as the official provider"
		goals = append(goals, goal{work, figure, true, bound, theirs / rs.of(work, s, tenon).Wall, theirs / rs.of(work, s, floor).Wall})
	}
	atMost := func(work string, s step, figure string, bound, measured float64) {
		goals = append(goals, goal{work, "`" + s.name + "`: " + figure, false, bound, measured, 0})
	}
	commands := []step{up, preview, refresh, destroy}
	for i, s := range commands {
		faster(asChart, s, []float64{4, 4, 3.5, 4}[i])
	}
	for _, s := range []step{up, destroy} {
		ours := rs.of(asRelease, s, tenon).Wall - rs.of(asRelease, s, floor).Wall
		atMost(asRelease, s, "time above the floor, against `helm`", 1, ours/rs.of(asRelease, s, helm).Wall)
	}
	for i, s := range commands {
		faster(noServices, s, []float64{1.3, 1, 1, 2.2}[i])
	}
	for i, s := range []step{up, destroy} {
		ours, theirs, idle := rs.of(manySmall, s, tenon), rs.of(manySmall, s, official), rs.of(manySmall, s, floor)
		faster(manySmall, s, []float64{5, 2.5}[i])
		atMost(manySmall, s, "provider CPU above the floor's, against the official provider", 0.33, (ours.ProviderCPU-idle.ProviderCPU)/(theirs.ProviderCPU-idle.ProviderCPU))
		atMost(manySmall, s, "own memory, against the official provider", 0.33, ours.OwnMemory/theirs.OwnMemory)
	}
	faster(distant, changedPreview, 1.5)
	atMost(distant, changedPreview, "bytes received, against the official provider", 1, rs.of(distant, changedPreview, tenon).Received/rs.of(distant, changedPreview, official).Received)
	for _, s := range []step{up, destroy} {
		crowded, empty := rs.of(inCrowd, s, tenon), rs.of(alone, s, tenon)
		atMost(inCrowd, s, "bytes received, against the stack alone", 1.5, crowded.Received/empty.Received)
		atMost(inCrowd, s, "own memory, against the stack alone", 1.5, crowded.OwnMemory/empty.OwnMemory)
	}
	return goals
}

// printGoals writes a Markdown table of the goals whose works have been run.
func (rs results) printGoals(w io.Writer) {
	fmt.Fprintln(w, "| Work | Figure | Goal | Measured | The floor's | |\n|---|---|--:|--:|--:|---|")
	for _, g := range rs.goals() {
		if math.IsNaN(g.measured) {
			continue
		}
		sign, verdict, best := "≤", "**missed**", ""
		if g.least {
			sign = "≥"
		}
		if g.least && g.measured >= g.bound || !g.least && g.measured <= g.bound {
			verdict = "met"
		}
		if g.best > 0 {
			best = fmt.Sprintf("%.2f", g.best)
		}
		fmt.Fprintf(w, "| %s | %s | %s %g | %.2f | %s | %s |\n", g.work, g.figure, sign, g.bound, g.measured, best, verdict)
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
	fmt.Fprintf(w, "One run on %d cores (%s), built with %s, with `-rounds %d`. The chart is %s.\n", runtime.NumCPU(), processor, runtime.Version(), *rounds, chartName())
}

// fillIn replaces what a Markdown file has between <!-- bench: NAME --> and <!-- end --> with the figures of that name.
func (rs results) fillIn(file string) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	for name, write := range map[string]func(io.Writer){"goals": rs.printGoals, "headline": rs.printHeadline, "figures": rs.print, "setting": printSetting} {
		var block strings.Builder
		fmt.Fprintf(&block, "<!-- bench: %s -->\n\n", name)
		write(&block)
		text = regexp.MustCompile(`(?s)<!-- bench: `+name+` -->.*?<!-- end -->`).ReplaceAllLiteral(text, []byte(block.String()+"\n<!-- end -->"))
	}
	return os.WriteFile(file, text, 0o644)
}
