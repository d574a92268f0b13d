package main

import (
	"fmt"
	"io"
	"slices"
)

// A result is one contender's samples of one step.
type result struct {
	Work      string   `json:"work"`
	Step      string   `json:"step"`
	Contender string   `json:"contender"`
	Median    sample   `json:"median"`
	Samples   []sample `json:"samples"`
}

// results is ordered so that all the contenders' results for one step are next to each other.
type results []result

func (rs *results) add(work, step, contender string, s sample) {
	at := len(*rs)
	for i, r := range *rs {
		switch {
		case r.Work != work || r.Step != step:
		case r.Contender == contender:
			r.Samples = append(r.Samples, s)
			r.Median = median(r.Samples)
			(*rs)[i] = r
			return
		default:
			at = i + 1
		}
	}
	*rs = slices.Insert(*rs, at, result{work, step, contender, s, []sample{s}})
}

// median returns the median of each figure, taken separately, so the result may match no single sample.
func median(samples []sample) sample {
	of := func(figure func(sample) float64) float64 {
		var values []float64
		for _, s := range samples {
			values = append(values, figure(s))
		}
		slices.Sort(values)
		return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
	}
	return sample{
		Wall: of(func(s sample) float64 { return s.Wall }), ProviderCPU: of(func(s sample) float64 { return s.ProviderCPU }),
		PeakMemory: of(func(s sample) float64 { return s.PeakMemory }), Requests: of(func(s sample) float64 { return s.Requests }),
		EngineCPU: of(func(s sample) float64 { return s.EngineCPU }), ClusterCPU: of(func(s sample) float64 { return s.ClusterCPU }),
		OwnMemory: of(func(s sample) float64 { return s.OwnMemory }), State: of(func(s sample) float64 { return s.State }),
		Received: of(func(s sample) float64 { return s.Received }),
	}
}

// print writes the medians as a Markdown table.
func (rs results) print(w io.Writer) {
	fmt.Fprintln(w, "| Work | Step | Under | Wall, s | Provider CPU, s | Peak memory, MB | Own memory, MB | Requests | Received, kB | Engine CPU, s | Cluster CPU, s | State, MB |")
	fmt.Fprintln(w, "|---|---|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|")
	for _, r := range rs {
		m, received := r.Median, ""
		if m.Received > 0 {
			received = fmt.Sprintf("%.0f", m.Received)
		}
		fmt.Fprintf(w, "| %s | %s | %s | %.3g | %.2f | %.0f | %.0f | %.0f | %s | %.1f | %.1f | %.2f |\n",
			r.Work, r.Step, r.Contender, m.Wall, m.ProviderCPU, m.PeakMemory, m.OwnMemory, m.Requests, received, m.EngineCPU, m.ClusterCPU, m.State)
	}
}
