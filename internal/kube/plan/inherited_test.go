package plan_test

import (
	"testing"

	"tenon/internal/dev/fieldtest"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/kube/plan"
)

func TestTheOfficialProvidersState(t *testing.T) {
	stories{
		"an unchanged program is settled": func(_ *testing.T, s *fieldtest.Server) {
			s.Apply("us", pod("image: a", "replicas: 2"))
			s.Whole("us").Inherit(pod("image: a", "replicas: 2")).Settled(pod("image: a", "replicas: 2"))
		},
		"a dropped field is pruned": func(t *testing.T, s *fieldtest.Server) {
			s.Apply("us", pod("image: a, workingDir: /w", ""))
			up(t, s.Whole("us").Inherit(pod("image: a, workingDir: /w", "")), pod("image: a", ""), "remove "+cAt+".workingDir")
			s.Has(c+"workingDir", "null")
		},
		"an autoscaler's value that a refresh put into the inputs is no edit": func(t *testing.T, s *fieldtest.Server) {
			s.Apply("us", pod("image: a", "replicas: 2"))
			s.Edit("hpa", five, "scale")
			p := up(t, s.Whole("us").Inherit(pod("image: a", "replicas: 5")), pod("image: a", "replicas: 2"))
			wantFields(t, "yields", p.Yields, "spec.replicas: hpa")
			s.Has("spec replicas", "5", "hpa")
		},
		"another's item that a refresh put into the inputs is not pruned": func(t *testing.T, s *fieldtest.Server) {
			s.Apply("us", pod("env: [{name: A, value: a}]", ""))
			s.Edit("kubectl-edit", pod("env: [{name: X, value: x}, {name: A}]", ""))
			r := s.Whole("us").Inherit(pod("env: [{name: X, value: x}]", ""))
			up(t, r, pod("env: [{name: A, value: a}]", ""))
			s.Has(c+"env X value", "x", "kubectl-edit")
			s.Has(c+"env A value", "a", "us")
		},
		"a Patch whose item a refresh displaced still withdraws it": func(_ *testing.T, s *fieldtest.Server) {
			s.Apply("vendor", pod("env: [{name: X, value: x}]", ""))
			s.Apply("us", pod("env: [{name: A, value: a}]", ""))
			s.Patch("us").Inherit(pod("env: [{name: X, value: x}]", "")).Destroy()
			s.Has(c+"env", "[{name: X, value: x}]", "vendor")
		},
		"an input that a failed update stored is still applied": func(t *testing.T, s *fieldtest.Server) {
			s.Apply("us", pod("image: a", ""))
			r := s.Whole("us").Inherit(pod("image: b", ""))
			r.Memory.EngineInputs = s.Object(pod("image: a", ""))
			up(t, r, pod("image: b", ""), "update "+cAt+".image")
			s.Has(c+"image", "b", "us")
		},
	}.play(t)
}

func TestImport(t *testing.T) {
	imported := func(t *testing.T, s *fieldtest.Server, want string) *fieldtest.Resource {
		t.Helper()
		inputs, err := plan.Import(s.Kind.Shape, s.Live())
		Must(t, err)
		Equal(t, "inputs", inputs, s.Object(want))
		r := s.Whole("us")
		r.Memory.Declared, r.Stored = inputs, s.Live()
		Equal(t, "diff", fieldtest.Diff(r.Plan(want)), []string(nil))
		return r
	}
	stories{
		"leaves out defaults, the status and the controllers' notes": func(t *testing.T, s *fieldtest.Server) {
			s.Admit = func(obj doc.Object) { doc.Set(obj, int64(10), "spec", "revisionHistoryLimit") }
			s.Apply("vendor", pod("image: a", ""))
			s.Edit("kube-controller-manager", "metadata: {annotations: {deployment.kubernetes.io/revision: '1'}}, status: {replicas: 1}", "status")
			imported(t, s, pod("image: a", ""))
		},
		"goes by client-side apply's copy, since that manager owns the defaults too": func(t *testing.T, s *fieldtest.Server) {
			s.Edit("kubectl-client-side-apply", `metadata: {annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec": {"replicas": 2}}'}},
				spec: {replicas: 2, revisionHistoryLimit: 10}`)
			imported(t, s, two)
		},
		"a person's fields can then be changed and dropped": func(t *testing.T, s *fieldtest.Server) {
			s.Edit("kubectl-create", pod("image: a, workingDir: /w", ""))
			r := imported(t, s, pod("image: a, workingDir: /w", ""))
			up(t, r, pod("image: b", ""), "update "+cAt+".image", "remove "+cAt+".workingDir")
			s.Has(c+"image", "b", "us")
			s.Has(c+"workingDir", "null")
		},
		"and so can Helm's, unless it has changed them since": func(t *testing.T, s *fieldtest.Server) {
			s.Apply("helm", pod("image: a, workingDir: /w", ""))
			r := imported(t, s, pod("image: a, workingDir: /w", ""))
			wantFields(t, "conflicts", r.Plan(pod("image: b, workingDir: /w", "")).Conflicts)
			s.Apply("helm", pod("image: later, workingDir: /w", ""))
			wantFields(t, "conflicts", r.Plan(pod("image: b, workingDir: /w", "")).Conflicts, cField+".image: helm")
		},
		"another tool's cannot": func(t *testing.T, s *fieldtest.Server) {
			s.Apply("kapp", pod("image: a, workingDir: /w", ""))
			r := imported(t, s, pod("image: a, workingDir: /w", ""))
			wantFields(t, "conflicts", r.Plan(pod("image: b, workingDir: /w", "")).Conflicts, cField+".image: kapp")
			wantFields(t, "lingering", r.Up(pod("image: a", "")).Lingering, cField+".workingDir: kapp")
			s.Has(c+"workingDir", "/w", "kapp")
		},
	}.play(t)
}
