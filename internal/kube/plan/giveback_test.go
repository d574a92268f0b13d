package plan_test

import (
	"testing"

	"tenon/internal/dev/fieldtest"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/plan"
)

func TestRule7GiveBackWhatWasTaken(t *testing.T) {
	vendors := func(s *fieldtest.Server) {
		s.Apply("vendor", pod("image: v, args: [--a, --b], env: [{name: A, value: a}]", ""))
	}
	// patched returns a forced Patch that has been applied.
	patched := func(s *fieldtest.Server, manager, container string) *fieldtest.Resource {
		s.T.Helper()
		if s.Live() == nil {
			vendors(s)
		}
		r := s.Patch(manager).Forced()
		r.Up(pod(container, ""))
		r.Settled(pod(container, ""))
		return r
	}
	isOriginal := func(s *fieldtest.Server) {
		s.T.Helper()
		s.Has(c+"image", "v", "vendor")
		s.Has(c+"args", "[--a, --b]", "vendor")
		s.Has(c+"env", "[{name: A, value: a}]", "vendor")
	}
	const both = "image: ours, args: [--c]"

	all := stories{
		"on destroy, after a second value": func(t *testing.T, s *fieldtest.Server) {
			r := patched(s, "us", both)
			r.Up(pod("image: second, args: [--d]", ""))
			s.Has(c+"image", "second", "us")
			r.Destroy()
			isOriginal(s)
			Equal(t, "owners", s.Owners(""), []string{"vendor"})
		},
		"when a field is dropped": func(t *testing.T, s *fieldtest.Server) {
			r := patched(s, "us", both)
			up(t, r, pod("args: [--c]", ""), "remove "+cAt+".image")
			s.Has(c+"image", "v", "vendor")
			s.Has(c+"args", "[--c]", "us")
			up(t, r, pod("workingDir: /ours", ""), "add "+cAt+".workingDir", "remove "+cAt+".args")
			isOriginal(s)
			s.Has(c+"workingDir", "/ours", "us")
		},
		"but not what a third party has changed since": func(_ *testing.T, s *fieldtest.Server) {
			r := patched(s, "us", both)
			s.Edit("third", pod("image: third", ""))
			r.Destroy()
			s.Has(c+"image", "third", "third")
			s.Has(c+"args", "[--a, --b]", "vendor")
		},
		"nor what the vendor has come to want too": func(_ *testing.T, s *fieldtest.Server) {
			r := patched(s, "us", "image: ours")
			s.Apply("vendor", pod("image: ours", ""))
			r.Destroy()
			s.Has(c+"image", "ours", "vendor")
		},
		"the vendor's newer value, if the Patch has taken that too": func(_ *testing.T, s *fieldtest.Server) {
			r := patched(s, "us", "image: ours")
			s.Apply("vendor", pod("image: v2", ""))
			r.Up(pod("image: ours", ""))
			s.Has(c+"image", "ours", "us")
			r.Destroy()
			s.Has(c+"image", "v2", "vendor")
		},
		"to each of several owners": func(_ *testing.T, s *fieldtest.Server) {
			vendors(s)
			s.Apply("auditor", pod("image: v", ""))
			patched(s, "us", "image: ours").Destroy()
			s.Has(c+"image", "v", "auditor", "vendor")
		},
		"a default, which had no owner": func(_ *testing.T, s *fieldtest.Server) {
			s.Admit = func(obj doc.Object) { doc.Map(Find(obj, c))["imagePullPolicy"] = "Always" }
			vendors(s)
			s.Admit = nil
			patched(s, "us", "imagePullPolicy: Never").Destroy()
			s.Has(c+"imagePullPolicy", "Always")
		},
		"stacked on one field, in reverse order": func(_ *testing.T, s *fieldtest.Server) {
			lower, upper := patched(s, "lower", "image: lower"), patched(s, "upper", "image: upper")
			s.Has(c+"image", "upper", "upper")
			upper.Destroy()
			s.Has(c+"image", "lower", "lower")
			lower.Destroy()
			isOriginal(s)
		},
		"stacked, in the other order, the field keeps a value": func(t *testing.T, s *fieldtest.Server) {
			lower, upper := patched(s, "lower", "image: lower"), patched(s, "upper", "image: upper")
			lower.Destroy()
			s.Has(c+"image", "upper", "upper")
			upper.Destroy()
			if image := s.At(c + "image"); image != "v" && image != "lower" {
				t.Fatalf("the image is %v", image)
			}
		},
		"what tenon/remove removed": func(t *testing.T, s *fieldtest.Server) {
			vendors(s)
			r := s.Patch("us")
			r.Options.Remove = field.MustParsePatterns(cField+".env[name=A]", cField+".args")
			r.Up(pod("workingDir: /ours", ""))
			r.Settled(pod("workingDir: /ours", ""))
			s.Has(c+"env A", "null")
			s.Has(c+"args", "null")
			r.Options.Remove = r.Options.Remove[:1]
			r.Up(pod("workingDir: /ours", ""))
			s.Has(c+"args", "[--a, --b]", "vendor")
			r.Destroy()
			isOriginal(s)
			Equal(t, "owners", s.Owners(""), []string{"vendor"})
		},
		"but not a removed field that somebody has set again": func(_ *testing.T, s *fieldtest.Server) {
			vendors(s)
			r := s.Patch("us")
			r.Options.Remove = field.MustParsePatterns(cField + ".args")
			r.Up(pod("workingDir: /ours", ""))
			s.Edit("third", pod("args: [--third]", ""))
			r.Destroy()
			s.Has(c+"args", "[--third]", "third")
		},
		"nothing, with giveBack off": func(_ *testing.T, s *fieldtest.Server) {
			vendors(s)
			r := s.Patch("us")
			r.Options = plan.Options{Force: true, NoGiveBack: true}
			r.Up(pod("args: [--c]", ""))
			r.Destroy()
			s.Has(c+"args", "null")
			s.Has(c+"image", "v", "vendor")
		},
		"nothing, from a whole resource": func(_ *testing.T, s *fieldtest.Server) {
			vendors(s)
			r := s.Whole("us").Forced()
			r.Up(pod(both, ""))
			r.Up(pod("image: ours", ""))
			s.Has(c+"args", "null")
		},
	}
	for gone, stays := range map[string]string{"image": "args", "args": "image"} {
		all["beside a Patch on another field, which outlives it: "+stays] = func(t *testing.T, s *fieldtest.Server) {
			patches := map[string]*fieldtest.Resource{"image": patched(s, "image", "image: ours"), "args": patched(s, "args", "args: [--c]")}
			patches[gone].Destroy()
			Equal(t, "owners", [][]string{s.Owners(c + gone), s.Owners(c + stays)}, [][]string{{"vendor"}, {stays}})
			patches[stays].Destroy()
			isOriginal(s)
		}
	}
	all.play(t)
}
