package plan

import (
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/kube/field"
)

// A Survey lists what earlier providers and runs have left wrong in an object's ownership.
type Survey struct {
	// Stolen lists what our manager has applied though the program never declared it.
	Stolen *fieldpath.Set
	// Leftovers lists the earlier Pulumi managers that still hold fields.
	Leftovers []field.Manager
	// Mended is the ownership with both corrected, as the next write would have it.
	Mended field.Owners
}

// MakeSurvey looks at the ownership alone. Acting on it changes no value, now or at the next apply.
func MakeSurvey(in Input) (Survey, error) {
	p, err := newPlanner(in)
	if err != nil {
		return Survey{}, err
	}
	s := Survey{Stolen: field.Filter(p.ours(), func(path fieldpath.Path) bool { return !p.declared(path) && p.live.Find(path) != nil })}
	for _, entry := range p.found {
		if p.wroteForUs(entry.Manager) && !p.isUs(entry.Manager) {
			s.Leftovers = append(s.Leftovers, entry.Manager)
		}
	}
	p.splitEarlierManagers()
	s.Mended = p.owners
	return s, nil
}
