package main

import (
	"bytes"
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

var colours = map[string]string{tenon: "#1a7f37", official: "#bc4c00", floor: "#8c959f", kubectl: "#0969da", helm: "#0969da"}

// chart draws an SVG bar chart of the wall times, each work on a scale of its own. It shows the works that are about time.
func (rs results) chart() []byte {
	const left, width, row = 100, 560, 17
	together := func(a, b result) bool { return a.Work == b.Work && a.Step == b.Step }
	shown := slices.DeleteFunc(slices.Clone(rs), func(r result) bool {
		return !slices.Contains([]string{manySmall, asChart, asRelease}, r.Work) ||
			!slices.ContainsFunc(rs, func(other result) bool { return together(r, other) && other.Contender != r.Contender })
	})
	longest := map[string]float64{}
	for _, r := range shown {
		longest[r.Work] = max(longest[r.Work], r.Median.Wall)
	}
	var body bytes.Buffer
	y := 0
	for i, r := range shown {
		if i == 0 || !together(r, shown[i-1]) {
			y += row + 8
			fmt.Fprintf(&body, "<text x=\"10\" y=\"%d\" font-weight=\"bold\">%s: %s</text>\n", y, r.Work, r.Step)
		}
		y += row
		bar := width * r.Median.Wall / longest[r.Work]
		fmt.Fprintf(&body, "<text x=\"20\" y=\"%d\">%s</text><rect x=\"%d\" y=\"%d\" width=\"%.0f\" height=\"13\" fill=%q/><text x=\"%.0f\" y=\"%d\">%.1f s</text>\n",
			y, r.Contender, left, y-11, bar, colours[r.Contender], left+bar+6, y, r.Median.Wall)
	}
	return fmt.Appendf(nil, "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" font-family=\"sans-serif\" font-size=\"12\">\n"+
		"<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n%s</svg>\n", left+width+60, y+row, &body)
}
