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
	source := journal.Source{Stack: "p/s", URN: "urn", ProviderID: "id"}
	made := func(name string, at int64) doc.Object {
		s := serverOf(t, "v1", "ConfigMap")
		ref := object.RefOf(s.Object(""))
		ref.Name = name
		entry := plan.Stamp{Token: source.Token(ref), At: at, Creating: name != "updated"}.Entry("us", journal.Mark{Created: at}, nil, nil)
		s.Apply("us", fmt.Sprintf("metadata: {annotations: {%s: %q}}", journal.Key("us"), entry.Encode()))
		if name == "adopted" {
			s.Apply("adopter", "metadata: {annotations: {tenon/holder: x}}")
		}
		owners := doc.List(s.Live(), "metadata", "managedFields")
		if name == "stored" {
			owners = append(owners, journal.Stored.Entry("v1"))
		}
		return doc.Overlay(s.Live(), doc.Object{"metadata": doc.Object{"name": name, "uid": name, "managedFields": owners}})
	}
	older, newer := made("older", 10), made("newer", 20)
	for name, c := range map[string]struct {
		made []doc.Object
		want string
	}{
		"none":                           {nil, ""},
		"a first create":                 {[]doc.Object{newer}, "newer"},
		"one that the engine has stored": {[]doc.Object{made("stored", 20)}, ""},
		"one that has been updated":      {[]doc.Object{made("updated", 20)}, ""},
		"a replacement":                  {[]doc.Object{newer, made("stored", 10)}, "newer"},
		"a replaced one, retained":       {[]doc.Object{made("stored", 20), older}, ""},
		"the same, listed the other way": {[]doc.Object{older, made("stored", 20)}, ""},
		"one that another has adopted":   {[]doc.Object{made("adopted", 20)}, ""},
	} {
		Equal(t, name, object.RefOf(plan.Leftover(c.made, source, 0)).Name, c.want)
	}
	Equal(t, "one that is no newer than the stored object", plan.Leftover([]doc.Object{newer}, source, 20), doc.Object(nil))
	for _, other := range []journal.Source{{Stack: "p/s", URN: "other", ProviderID: "id"}, {Stack: "p/s", URN: "urn", ProviderID: "other"}} {
		Equal(t, "for another resource, or another backend's", plan.Leftover([]doc.Object{newer}, other, 0), doc.Object(nil))
	}
	Equal(t, "a create, and one whose run has seen the object in the state",
		[]plan.CreateOutcome{plan.Create(plan.CreateInput{Live: newer, Source: source}), plan.Create(plan.CreateInput{Live: newer, Source: source, InState: true})},
		[]plan.CreateOutcome{plan.Resume, plan.Clash})
}
