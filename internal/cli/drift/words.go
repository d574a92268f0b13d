package drift

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"tenon/internal/change/summary"
	"tenon/internal/doc"
	"tenon/internal/kube/finding"
)

// A quoter marks text that comes from a cluster or a program, so that the output's format does not obey it.
type quoter func(string) string

// line says what has happened to a field, and when its owners last wrote.
func (f Field) line(quote quoter) string {
	latest := ""
	for _, w := range f.SetBy {
		latest = max(latest, w.Time)
	}
	if latest == "" {
		return f.sentence(quote)
	}
	return f.sentence(quote) + " [" + moment(latest) + "]"
}

// moment spells a server's timestamp to the minute.
func moment(timestamp string) string {
	at, err := time.Parse(time.RFC3339, timestamp)
	if err != nil {
		return "an unknown time"
	}
	return at.UTC().Format("2006-01-02 15:04 UTC")
}

// title names an object, with its stack if the report has several.
func (r Report) title(o Object, quote quoter) string {
	title := quote(o.Object)
	if o.Via != "" {
		title += ", declared by " + quote(o.Via)
	}
	if len(r.Stacks) > 1 {
		title += ", in stack " + quote(o.Stack)
	}
	return title
}

// verdict is a report in one sentence.
func (t Tally) verdict() string {
	unread := summary.Count(t.Unread, "object") + " could not be read."
	switch {
	case t.Unread > 0 && t.Checked == 0:
		return "Nothing was compared: " + unread
	case t.Unread > 0:
		return fmt.Sprintf("Incomplete: %s Drift in %d of the other %d.", unread, t.Drifted, t.Checked)
	case t.Checked == 0 && t.Unchecked > 0:
		return "Nothing was compared."
	case t.Checked == 0:
		return "Nothing was compared: there are no resources."
	case t.Drifted > 0:
		return fmt.Sprintf("Drift in %d of %s.", t.Drifted, summary.Count(t.Checked, "object"))
	case t.Unchecked > 0:
		return fmt.Sprintf("No drift in %s, with %s not checked.", summary.Count(t.Checked, "object"), summary.Count(t.Unchecked, "resource"))
	}
	return fmt.Sprintf("No drift in %s.", summary.Count(t.Checked, "object"))
}

// stackLines returns each stack's verdict, if there are several.
func (r Report) stackLines(quote quoter) []string {
	if len(r.Stacks) < 2 || r.proposal != nil {
		return nil
	}
	var lines []string
	for _, t := range r.Stacks {
		lines = append(lines, "Stack "+quote(t.Stack)+": "+t.verdict())
	}
	return lines
}

// uncheckedSentence counts the unchecked resources by their reasons.
func (r Report) uncheckedSentence() string {
	totals := map[string]int{}
	for _, u := range r.Unchecked {
		totals[u.Reason]++
	}
	var parts []string
	for _, reason := range slices.Sorted(maps.Keys(totals)) {
		parts = append(parts, summary.Count(totals[reason], "resource")+" "+doc.Printable(reason))
	}
	return "Not checked: " + strings.Join(parts, ", ") + "."
}

// summary sums the report up, with its first sentence stressed.
func (r Report) summary(stress func(string) string) string {
	sentences := r.proposal
	if sentences == nil {
		sentences = append([]string{r.tally().verdict()}, r.outlook()...)
	}
	return strings.Join(append([]string{stress(sentences[0])}, sentences[1:]...), " ")
}

// totals counts the events and the fields by their actions.
func (r Report) totals() map[finding.Fate]int {
	totals := map[finding.Fate]int{}
	for _, o := range r.Objects {
		if o.Event != nil {
			totals[o.Event.Action]++
		}
		for _, f := range o.Fields {
			totals[f.Action]++
		}
	}
	return totals
}

// outlook returns the sentences that follow the verdict.
func (r Report) outlook() []string {
	totals := r.totals()
	var parts, sentences []string
	for _, fate := range []finding.Fate{finding.Restored, finding.Yielded, finding.Left} {
		if totals[fate] > 0 {
			parts = append(parts, fmt.Sprintf("%s %d", fate, totals[fate]))
		}
	}
	if n := totals[finding.Conflicting]; n > 0 {
		sentence := "`pulumi up --refresh` would fail on " + summary.Count(n, "conflict")
		if len(parts) > 0 {
			sentence += "; without that it would " + strings.Join(parts, ", ")
		}
		sentences = append(sentences, sentence+".")
	} else if len(parts) > 0 {
		sentences = append(sentences, "`pulumi up --refresh` would "+strings.Join(parts, ", ")+".")
	}
	if r.isRevertible {
		sentences = append(sentences, "To undo what people have changed or added, add `--revert`.")
	}
	if len(r.Unchecked) > 0 {
		sentences = append(sentences, r.uncheckedSentence())
	}
	return sentences
}

// A failure is one reason, with the objects that could not be read for it.
type failure struct {
	reason  string
	objects []string
}

// mostFailures bounds the reasons that are shown to a person, and mostNames the objects that are named for each.
const mostFailures, mostNames = 10, 3

// failures groups the unread objects by reason, and counts those that it leaves out.
func (r Report) failures() (groups []failure, omitted int) {
	for _, u := range r.Unread {
		switch i := slices.IndexFunc(groups, func(f failure) bool { return f.reason == u.Reason }); {
		case i >= 0:
			groups[i].objects = append(groups[i].objects, u.Object)
		case len(groups) < mostFailures:
			groups = append(groups, failure{u.Reason, []string{u.Object}})
		default:
			omitted++
		}
	}
	return groups, omitted
}

func (f failure) title(quote quoter) string {
	var names []string
	for _, name := range f.objects[:min(len(f.objects), mostNames)] {
		names = append(names, quote(name))
	}
	if rest := len(f.objects) - len(names); rest > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), rest)
	}
	return strings.Join(names, ", ")
}
