package drift

import (
	"fmt"
	"slices"
	"strings"
	"time"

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

func (o Object) title(quote quoter) string {
	if o.Via == "" {
		return quote(o.Object)
	}
	return quote(o.Object) + ", declared by " + quote(o.Via)
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// verdict is the report in one sentence.
func (r Report) verdict() string {
	unread := count(len(r.Unread), "object") + " could not be read."
	switch {
	case len(r.Unread) > 0 && r.Checked == 0:
		return "Nothing was compared: " + unread
	case len(r.Unread) > 0:
		return fmt.Sprintf("Incomplete: %s Drift in %d of the other %d.", unread, r.Drifted, r.Checked)
	case r.Drifted > 0:
		return fmt.Sprintf("Drift in %d of %s.", r.Drifted, count(r.Checked, "object"))
	}
	return fmt.Sprintf("No drift in %s.", count(r.Checked, "object"))
}

// outlook returns the sentences that follow the verdict.
func (r Report) outlook() []string {
	totals := map[finding.Fate]int{}
	for _, o := range r.Objects {
		if o.Event != nil {
			totals[o.Event.Action]++
		}
		for _, f := range o.Fields {
			totals[f.Action]++
		}
	}
	var parts, sentences []string
	for _, fate := range []finding.Fate{finding.Restored, finding.Yielded, finding.Left} {
		if totals[fate] > 0 {
			parts = append(parts, fmt.Sprintf("%s %d", fate, totals[fate]))
		}
	}
	if n := totals[finding.Conflicting]; n > 0 {
		sentence := "`pulumi up --refresh` would fail on " + count(n, "conflict")
		if len(parts) > 0 {
			sentence += "; without that it would " + strings.Join(parts, ", ")
		}
		sentences = append(sentences, sentence+".")
	} else if len(parts) > 0 {
		sentences = append(sentences, "`pulumi up --refresh` would "+strings.Join(parts, ", ")+".")
	}
	if r.OtherResources > 0 {
		sentences = append(sentences, "Not covered: "+count(r.OtherResources, "resource")+" outside Kubernetes.")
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
