package plan_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"tenon/internal/dev/fieldtest"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/finding"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

const allWrites = 99

func TestRule1OnlyTheAnswerToOurLastWriteIsTheServersReading(t *testing.T) {
	stories{
		"a killed update's value is drift, though it is under our name": func(t *testing.T, s *fieldtest.Server) {
			r := s.Whole("us")
			r.Up(pod("image: one", ""))
			r.Killed(allWrites, func(r *fieldtest.Resource) { r.Up(pod("image: two, workingDir: /new", "")) })
			r.Refresh()
			r.Refresh()
			up(t, r, pod("image: one", ""), "remove "+cAt+".workingDir", "drift "+cAt+".image")
			s.Has(c+"image", "one", "us")
			s.Has(c+"workingDir", "null")
		},
		"and stays drift through an update that ignores it": func(t *testing.T, s *fieldtest.Server) {
			r := s.Whole("us")
			r.Up(pod("image: one", ""))
			r.Killed(allWrites, func(r *fieldtest.Resource) { r.Up(pod("image: two", "")) })
			r.Options.Ignore = field.MustParsePatterns(cAt + ".image")
			r.Up(pod("image: one", "replicas: 2"))
			r.Options.Ignore = nil
			up(t, r, pod("image: one", "replicas: 2"), "drift "+cAt+".image")
		},
	}.play(t)
}

func TestRule12NoWriteThatWasNotShown(t *testing.T) {
	hotFixed := func(s *fieldtest.Server) *fieldtest.Resource {
		r := s.Whole("us")
		r.Up(pod("image: one, workingDir: /a", ""))
		s.Edit("kubectl-set", pod("image: fix", ""))
		s.Remove("kubectl-edit", c+"workingDir")
		return r
	}
	next := pod("image: one, workingDir: /a", "replicas: 2")
	stories{
		"what only the live object reveals is named": func(t *testing.T, s *fieldtest.Server) {
			Mentions(t, finding.Unseen(hotFixed(s).Plan(next).Unseen),
				`[name=c].image is "fix", set by kubectl-set (Update), and becomes "one"`, `[name=c].workingDir is (absent)`)
		},
		"what a refresh has shown is a diff": func(t *testing.T, s *fieldtest.Server) {
			r := hotFixed(s)
			r.Refresh()
			wantFields(t, "unseen", up(t, r, next, "add spec.replicas", "drift "+cAt+".image", "drift "+cAt+".workingDir").Unseen)
		},
	}.play(t)
}

// TestRule15AnyRunMayDieAtAnyWrite plays random lives of two forced Patches, the second of which takes over from the first.
// Whatever is killed when, the vendor's object must be as it was once both are gone.
func TestRule15AnyRunMayDieAtAnyWrite(t *testing.T) {
	choices := [][]string{
		{"", "image: a", "image: b"},
		{"", "args: [--ours]"},
		{"", "env: [{name: A, value: ours}]", "env: [{name: B, value: ours}]", "env: [{name: A, valueFrom: {fieldRef: {fieldPath: x}}}]"},
		{"", "livenessProbe: {exec: {command: [ok]}}", "livenessProbe: {tcpSocket: {port: 81}}", "livenessProbe: {grpc: {port: 1}}"},
	}
	for seed := range uint64(20) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random, s := rand.New(rand.NewPCG(seed, 0)), deployment(t)
			s.Apply("vendor", pod("image: v, args: [--v], env: [{name: A, value: v}], livenessProbe: {tcpSocket: {port: 80, host: h}, periodSeconds: 5}", ""))
			before := s.At("spec")
			program := func() string {
				fields := []string{"workingDir: /ours"}
				for _, choice := range choices {
					fields = append(fields, choice[random.IntN(len(choice))])
				}
				return pod(strings.Join(slices.DeleteFunc(fields, func(f string) bool { return f == "" }), ", "), "")
			}
			mayKill := func(r *fieldtest.Resource, what string, run func(*fieldtest.Resource)) {
				for range random.IntN(3) {
					writes := 1 + random.IntN(5)
					t.Logf("%s: killed after %d writes of %s", r.Manager, writes, what)
					if r.Killed(writes, run); r.Stored != nil && random.IntN(2) == 0 {
						t.Log("refresh")
						r.Refresh()
					}
				}
			}
			update := func(r *fieldtest.Resource) {
				for range 1 + random.IntN(2) {
					tried, kept := program(), program()
					mayKill(r, tried, func(r *fieldtest.Resource) { r.Up(tried) })
					t.Logf("%s: up %s", r.Manager, kept)
					r.Up(kept)
					r.Settled(kept)
				}
			}
			destroy := func(r *fieldtest.Resource) {
				mayKill(r, "destroy", func(r *fieldtest.Resource) { r.Destroy() })
				t.Logf("%s: destroy", r.Manager)
				r.Destroy()
			}

			old, renamed := s.Patch("old").Forced(), s.Patch("new").Forced()
			update(old)
			if random.IntN(2) == 0 {
				kept := program()
				t.Logf("new: up %s", kept)
				renamed.Up(kept)
				destroy(old)
				update(renamed)
				old = renamed
			}
			destroy(old)
			Equal(t, "spec", s.At("spec"), before)
			Equal(t, "annotations", s.At("metadata annotations"), nil)
			for _, path := range []string{"image", "args", "env A value", "livenessProbe tcpSocket port"} {
				Equal(t, "owners of "+path, s.Owners(c+path), []string{"vendor"})
			}
		})
	}
}

func TestOnlyACreateThatNeverReachedTheStateIsResumed(t *testing.T) {
	made := func(name string, at int64) doc.Object {
		s := serverOf(t, "v1", "ConfigMap")
		entry := plan.Stamp{Token: "token", At: at, Creating: true}.Entry("us", journal.Mark{Created: at}, nil, nil)
		s.Apply("us", fmt.Sprintf("metadata: {annotations: {%s: %q}}", journal.Key("us"), entry.Encode()))
		if name == "adopted" {
			s.Apply("adopter", "metadata: {annotations: {tenon/holder: x}}")
		}
		return doc.Overlay(s.Live(), doc.Object{"metadata": doc.Object{"name": name, "uid": name}})
	}
	has := func(name string) map[string]bool { return map[string]bool{name: true} }
	older, newer := made("older", 10), made("newer", 20)
	for name, c := range map[string]struct {
		stack plan.Stack
		made  []doc.Object
		want  string
	}{
		"a first create":                   {plan.Stack{}, []doc.Object{newer}, "newer"},
		"one that the state has":           {plan.Stack{UIDs: has("newer")}, []doc.Object{newer}, ""},
		"one whose UID is encrypted":       {plan.Stack{IDs: has("shop/newer")}, []doc.Object{newer}, ""},
		"a replacement":                    {plan.Stack{UIDs: has("older")}, []doc.Object{newer, older}, "newer"},
		"a replaced one, retained":         {plan.Stack{UIDs: has("newer")}, []doc.Object{newer, older}, ""},
		"the same, listed the other way":   {plan.Stack{UIDs: has("newer")}, []doc.Object{older, newer}, ""},
		"one that may have been retained":  {plan.Stack{Runs: []plan.PastRun{{Start: 30, Dropped: true}}}, []doc.Object{newer}, ""},
		"one made after the last delete":   {plan.Stack{Runs: []plan.PastRun{{Start: 30}, {Start: 15, Dropped: true}}}, []doc.Object{newer, older}, "newer"},
		"one older than the known history": {plan.Stack{Runs: []plan.PastRun{{Start: 30}}, Forgetful: true}, []doc.Object{newer}, ""},
		"one that another has adopted":     {plan.Stack{}, []doc.Object{made("adopted", 20)}, ""},
	} {
		Equal(t, name, object.RefOf(c.stack.Leftover(c.made, func(object.Ref) string { return "token" })).Name, c.want)
	}
	claim, since := doc.Object{"apiVersion": "v1", "kind": "PersistentVolumeClaim"}, plan.Stack{Runs: []plan.PastRun{{End: 30, Converged: true}}}
	at := func(time int64) journal.Entry { return journal.Entry{Mark: journal.Mark{At: time}} }
	Equal(t, "may be made again: a ConfigMap, a claim, a claim made since the last good update",
		[]bool{since.MayRemake(newer, at(20)), since.MayRemake(claim, at(20)), since.MayRemake(claim, at(40))}, []bool{true, false, true})
	Equal(t, "for another resource", plan.Stack{}.Leftover([]doc.Object{newer}, func(object.Ref) string { return "other" }), doc.Object(nil))
}
