package plan_test

import (
	"cmp"
	"strings"
	"testing"

	"tenon/internal/dev/fieldtest"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/plan"
)

const two, five = "spec: {replicas: 2}", "spec: {replicas: 5}"

func TestRule1CompareByMeaning(t *testing.T) {
	stories{
		"an unchanged program sends nothing, whatever the server adds": func(t *testing.T, s *fieldtest.Server) {
			s.Admit = func(obj doc.Object) { doc.Set(obj, int64(10), "spec", "revisionHistoryLimit") }
			up(t, s.Whole("us"), two)
			s.Has("spec revisionHistoryLimit", "10")
			Equal(t, "writes", s.Writes, 1)
		},
		"what admission made of our value is no drift": func(t *testing.T, s *fieldtest.Server) {
			s.Admit = func(obj doc.Object) { doc.Map(Find(obj, c))["image"] = "mirror/a" }
			up(t, s.Whole("us"), pod("image: a", ""))
			s.Has(c+"image", "mirror/a", "us")
		},
		"another spelling of a quantity is no change": func(t *testing.T, s *fieldtest.Server) {
			r := s.Whole("us")
			r.Up(pod("resources: {limits: {cpu: '1'}}", ""))
			r.Settled(pod("resources: {limits: {cpu: 1000m}}", ""))
			up(t, r, pod("resources: {limits: {cpu: 1001m}}", ""), "update "+cAt+".resources.limits.cpu")
			s.Has(c+"resources limits cpu", "1001m", "us")
		},
		"nor is it a conflict": func(_ *testing.T, s *fieldtest.Server) {
			s.Apply("vendor", pod("resources: {limits: {cpu: 500m}}", ""))
			s.Patch("us").Up(pod("resources: {limits: {cpu: '0.5'}}", ""))
			s.Has(c+"resources limits cpu", "500m", "us", "vendor")
		},
		"items are matched by key, though another's stands before ours": func(t *testing.T, s *fieldtest.Server) {
			r := s.Whole("us")
			r.Up(pod("env: [{name: A, value: a}]", ""))
			s.Edit("injector", pod("env: [{name: X, value: x}, {name: A}]", ""))
			r.Settled(pod("env: [{name: A, value: a}]", ""))
			up(t, r, pod("env: [{name: A, value: b}]", ""), "update "+cAt+".env[0].value")
			s.Has(c+"env", "[{name: X, value: x}, {name: A, value: b}]", "injector", "us")
			s.Has(c+"env X value", "x", "injector")
		},
		"a field that somebody removed is drift": func(t *testing.T, s *fieldtest.Server) {
			r := s.Whole("us")
			r.Up(pod("image: a, workingDir: /w", ""))
			s.Remove("stranger", c+"workingDir")
			up(t, r, pod("image: a, workingDir: /w", ""), "drift "+cAt+".workingDir")
			s.Has(c+"workingDir", "/w", "us")
		},
		"a dropped field is pruned": func(t *testing.T, s *fieldtest.Server) {
			r := s.Whole("us")
			r.Up("spec: {replicas: 2, minReadySeconds: 1}")
			up(t, r, two, "remove spec.minReadySeconds")
			s.Has("spec", "{replicas: 2}", "us")
		},
	}.play(t)
}

func TestListOrder(t *testing.T) {
	const ab, ba = "env: [{name: A, value: a}, {name: B, value: b}]", "env: [{name: B, value: b}, {name: A, value: a}]"
	stories{
		"the program's new order is a change": func(t *testing.T, s *fieldtest.Server) {
			r := s.Whole("us")
			r.Up(pod(ab, ""))
			up(t, r, pod(ba, ""), "update "+cAt+".env")
			s.Has(c+"env", "[{name: B, value: b}, {name: A, value: a}]", "us")
		},
		"another's new order is not": func(_ *testing.T, s *fieldtest.Server) {
			r := s.Whole("us")
			r.Up(pod(ab, ""))
			s.Edit("sorter", pod(ba, ""))
			r.Settled(pod(ab, ""))
			s.Has(c+"env", "[{name: B, value: b}, {name: A, value: a}]", "us")
		},
		"a Patch follows the live order, also when it gives back": func(_ *testing.T, s *fieldtest.Server) {
			s.Apply("vendor", pod(ab, ""))
			r := s.Patch("us").Forced()
			r.Up(pod("env: [{name: B, value: y2}, {name: A, value: x2}]", ""))
			s.Has(c+"env", "[{name: A, value: x2}, {name: B, value: y2}]", "us", "vendor")
			r.Up(pod("env: [{name: B, value: y2}]", ""))
			s.Has(c+"env", "[{name: A, value: a}, {name: B, value: y2}]", "us", "vendor")
			r.Up(pod("env: [{name: B, value: y2}, {name: A, value: x2}]", ""))
			r.Destroy()
			s.Has(c+"env", "[{name: A, value: a}, {name: B, value: b}]", "vendor")
		},
		"an item that is added in front moves nothing else in the diff": func(t *testing.T, s *fieldtest.Server) {
			r := s.Whole("us")
			r.Up(pod("env: [{name: B, value: b}]", ""))
			up(t, r, pod(ab, ""), "add "+cAt+".env[0]")
			s.Has(c+"env", "[{name: A, value: a}, {name: B, value: b}]", "us")
		},
		"a list with no keys is one value": func(t *testing.T, s *fieldtest.Server) {
			r := s.Whole("us")
			r.Up(pod("args: [a, b]", ""))
			s.Edit("kubectl-edit", pod("args: [b, a]", ""))
			up(t, r, pod("args: [a, b]", ""), "drift "+cAt+".args")
			s.Has(c+"args", "[a, b]", "us")
		},
	}.play(t)
}

func TestRule2OwnOnlyWhatIsDeclared(t *testing.T) {
	for name, force := range map[string]bool{"a plain Patch": false, "a forced Patch": true} {
		t.Run(name, func(t *testing.T) {
			s := deployment(t)
			s.Edit("kubectl-client-side-apply", pod("image: a, env: [{name: A, value: a}]", "replicas: 2"))
			original := s.At("spec")
			r := s.Patch("us")
			r.Options.Force = force
			for _, value := range []string{"one", "two"} {
				r.Up(pod("env: [{name: PROXY, value: "+value+"}]", ""))
				s.Has(c+"env PROXY value", value, "us")
				s.Has(c+"env A value", "a", "kubectl-client-side-apply")
				s.Has(c+"image", "a", "kubectl-client-side-apply")
				s.Has("spec replicas", "2", "kubectl-client-side-apply")
			}
			Equal(t, "outcome", r.Destroy(), plan.Withdraw)
			Equal(t, "spec", s.At("spec"), original)
			Equal(t, "owners", s.Owners(""), []string{"kubectl-client-side-apply"})
		})
	}
}

// robbed returns a Patch with the official provider's state, whose manager that provider has given all of the object's fields.
func robbed(s *fieldtest.Server) *fieldtest.Resource {
	s.Edit("kubectl-client-side-apply", pod("image: a, env: [{name: A, value: a}, {name: PROXY, value: one}]", "selector: {matchLabels: {app: web}}"))
	s.Rename("kubectl-client-side-apply", "us", "Apply")
	return s.Patch("us").Forced().Inherit(pod("env: [{name: PROXY, value: one}]", ""))
}

func TestRule3NeverPruneWhatWasNotDeclared(t *testing.T) {
	theRestIsKept := func(s *fieldtest.Server) {
		s.T.Helper()
		s.Has("spec selector", "{matchLabels: {app: web}}", plan.Keeper)
		s.Has(c+"image", "a", plan.Keeper)
		s.Has(c+"env A", "{name: A, value: a}", plan.Keeper)
	}
	updatedAndDestroyed := func(t *testing.T, s *fieldtest.Server, r *fieldtest.Resource) {
		t.Helper()
		up(t, r, pod("env: [{name: PROXY, value: two}]", ""), "update "+cAt+".env[0].value")
		s.Has(c+"env PROXY", "{name: PROXY, value: two}", r.Manager)
		theRestIsKept(s)
		r.Destroy()
		s.Has(c+"env PROXY", "null")
		theRestIsKept(s)
		Equal(t, "owners", s.Owners(""), []string{plan.Keeper})
	}
	stories{
		"before an apply": func(t *testing.T, s *fieldtest.Server) { updatedAndDestroyed(t, s, robbed(s)) },
		"before a change of the manager's name": func(t *testing.T, s *fieldtest.Server) {
			r := robbed(s)
			r.Manager = "renamed"
			updatedAndDestroyed(t, s, r)
		},
		"though ignoreChanges once put them into the stored inputs": func(t *testing.T, s *fieldtest.Server) {
			r := robbed(s)
			doc.Set(r.Memory.Declared, s.At("spec selector"), "spec", "selector")
			updatedAndDestroyed(t, s, r)
		},
		"before a delete": func(_ *testing.T, s *fieldtest.Server) {
			robbed(s).Destroy()
			s.Has(c+"env PROXY", "null")
			theRestIsKept(s)
		},
		"on a whole resource": func(t *testing.T, s *fieldtest.Server) {
			s.Apply("us", "spec: {replicas: 2, minReadySeconds: 1}")
			up(t, s.Whole("us").Inherit(two), five, "update spec.replicas")
			s.Has("spec replicas", "5", "us")
			s.Has("spec minReadySeconds", "1", plan.Keeper)
		},
		"an item that we added still goes when it is dropped": func(t *testing.T, s *fieldtest.Server) {
			both := func(sidecar string) string {
				return "spec: {template: {spec: {containers: [{name: c, image: a}, {name: d, image: b, " + sidecar + "}]}}}"
			}
			s.Apply("us", both("imagePullPolicy: Always"))
			r := s.Whole("us").Inherit(both(""))
			up(t, r, both(""))
			s.Has("spec template spec containers d imagePullPolicy", "Always", plan.Keeper)
			up(t, r, pod("image: a", ""), "remove spec.template.spec.containers[1]")
			Equal(t, "containers", s.At("spec template spec containers"), any([]any{doc.Object{"name": "c", "image": "a"}}))
		},
		"a dropped field that a rival also wants stays": func(t *testing.T, s *fieldtest.Server) {
			r := s.Whole("us")
			r.Up("spec: {replicas: 2, minReadySeconds: 1}")
			s.Apply("helm", "spec: {minReadySeconds: 1}")
			wantFields(t, "lingering", up(t, r, two, "remove spec.minReadySeconds").Lingering, "spec.minReadySeconds: helm")
			s.Has("spec minReadySeconds", "1", "helm")
		},
		"dropped replicas stay, and can be declared again": func(t *testing.T, s *fieldtest.Server) {
			r := s.Whole("us")
			r.Up(pod("image: a", "replicas: 3"))
			wantFields(t, "lingering", up(t, r, pod("image: a", ""), "remove spec.replicas").Lingering, "spec.replicas: "+plan.Keeper)
			s.Has("spec replicas", "3", plan.Keeper)
			up(t, r, pod("image: a", "replicas: 2"), "add spec.replicas")
			s.Has("spec replicas", "2", "us")
		},
	}.play(t)
}

func TestRule4OurEarlierManagersCauseNoConflict(t *testing.T) {
	const inRelease = "metadata: {annotations: {meta.helm.sh/release-name: app}}, "
	for _, c := range []struct {
		name, earlier, metadata string
		scope                   plan.Scope
		rival                   bool
	}{
		{"the client-side manager", "pulumi-kubernetes", "", plan.Whole, false},
		{"the binary's name", "pulumi-resource-kubernetes", "", plan.Whole, false},
		{"its name on Windows", "pulumi-resource-kubernetes.exe", "", plan.Whole, false},
		{"the keeper", plan.Keeper, "", plan.Whole, false},
		{"the keeper, to a Patch", plan.Keeper, "", plan.Patch, false},
		{"the binary's name in a Helm release", "pulumi-resource-kubernetes", inRelease, plan.Whole, true},
		{"a name that only begins alike", "pulumi-kubernetes-operator", "", plan.Whole, true},
		{"the client-side manager, to a Patch", "pulumi-kubernetes", "", plan.Patch, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := deployment(t)
			s.Edit(c.earlier, c.metadata+"spec: {replicas: 2, minReadySeconds: 1}")
			r := s.Patch("us")
			if c.scope == plan.Whole {
				r = s.Whole("us").Inherit(two)
			}
			if c.rival {
				wantFields(t, "conflicts", r.Plan(five).Conflicts, "spec.replicas: "+c.earlier)
				return
			}
			r.Up(five)
			r.Settled(five)
			s.Has("spec replicas", "5", "us")
			s.Has("spec minReadySeconds", "1", plan.Keeper)
		})
	}
}

func TestRule5YieldWhereAControllerIsMeantToWrite(t *testing.T) {
	const yields, restores, conflicts = "yields", "restores", "conflicts"
	rule, err := plan.YieldRules{}.With(`{"operator": ["spec.replicas"]}`)
	Must(t, err)
	for name, story := range map[string]struct {
		by, through string
		replicas    string
		options     plan.Options
		patch       bool
		want        string
	}{
		"an autoscaler keeps the replicas":        {by: "hpa", through: "scale", want: yields},
		"also against a Patch":                    {by: "hpa", through: "scale", patch: true, want: yields},
		"but not against a new value":             {by: "hpa", through: "scale", replicas: "3", want: conflicts},
		"nor against force":                       {by: "hpa", through: "scale", options: plan.Options{Force: true}, want: restores},
		"nor with yielding off":                   {by: "hpa", through: "scale", options: plan.Options{Yield: plan.YieldRules{Off: true}}, want: conflicts},
		"client-side apply yields too":            {by: "hpa", through: "scale", options: plan.Options{Overwrite: true}, want: yields},
		"and overwrites a rival":                  {by: "helm", options: plan.Options{Overwrite: true}, want: restores},
		"a person's scaling is restored":          {by: "kubectl", through: "scale", want: restores},
		"a Patch restores it too":                 {by: "kubectl-edit", patch: true, want: restores},
		"another stack's scaling is a conflict":   {by: "pulumi-kubernetes-00000000", through: "scale", want: conflicts},
		"a controller's name alone earns nothing": {by: "kube-controller-manager", want: conflicts},
		"the user's rule does":                    {by: "operator", options: plan.Options{Yield: rule}, want: yields},
		"but only for the manager that it names":  {by: "stranger", options: plan.Options{Yield: rule}, want: conflicts},
	} {
		t.Run(name, func(t *testing.T) {
			s := deployment(t)
			r := s.Whole("us")
			if story.patch {
				s.Apply("vendor", "spec: {minReadySeconds: 1}")
				r = s.Patch("us")
			}
			r.Options = story.options
			r.Up(pod("image: a", "replicas: 2"))
			s.Edit(story.by, five, story.through)
			program, contested := pod("image: b", "replicas: "+cmp.Or(story.replicas, "2")), "spec.replicas: "+story.by
			switch story.want {
			case conflicts:
				wantFields(t, "conflicts", r.Plan(program).Conflicts, contested)
				return
			case yields:
				wantFields(t, "yields", up(t, r, program, "update "+cAt+".image").Yields, contested)
				s.Has("spec replicas", "5", story.by)
			case restores:
				up(t, r, program, "update "+cAt+".image", "drift spec.replicas")
				s.Has("spec replicas", "2", "us")
			}
			s.Has(c+"image", "b", "us")
		})
	}
}

func TestRule5AWebhooksControllerMayOnlyTightenIt(t *testing.T) {
	kind := fieldtest.Custom(t, "admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", `webhooks: {type: array,
		x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name], items: {type: object, properties: {name: {type: string},
		failurePolicy: {type: string}, timeoutSeconds: {type: integer}, clientConfig: {type: object, properties: {caBundle: {type: string}}}}}}`)
	hook := func(entries string) string { return "webhooks: [{name: h, " + entries + "}]" }
	for name, c := range map[string]struct {
		ours, theirs, path, value string
		yields                    bool
	}{
		"a tightened policy": {"failurePolicy: Ignore", "failurePolicy: Fail", "failurePolicy", "Fail", true},
		"an injected bundle": {"clientConfig: {caBundle: b2xk}", "clientConfig: {caBundle: Y2E=}", "clientConfig caBundle", "Y2E=", true},
		"a loosened policy":  {"failurePolicy: Fail", "failurePolicy: Ignore", "failurePolicy", "Ignore", false},
		"a changed timeout":  {"timeoutSeconds: 5", "timeoutSeconds: 9", "timeoutSeconds", "9", false},
	} {
		t.Run(name, func(t *testing.T) {
			s := fieldtest.NewServer(t, kind)
			r := s.Whole("us")
			r.Up(hook(c.ours))
			s.Edit("stranger", hook(c.theirs))
			contested := "webhooks[name=h]." + strings.ReplaceAll(c.path, " ", ".") + ": stranger"
			if !c.yields {
				wantFields(t, "conflicts", r.Plan(hook(c.ours)).Conflicts, contested)
				r.Options.Yield, _ = r.Options.Yield.With(`{"stranger": ["webhooks[name=h].` + c.path + `"]}`)
			}
			wantFields(t, "yields", up(t, r, hook(c.ours)).Yields, contested)
			s.Has("webhooks h "+c.path, c.value, "stranger")

			r.Forced().Up(hook(c.ours))
			Equal(t, "the value after forcing", s.At("webhooks h "+c.path), Find(s.Object(hook(c.ours)), "webhooks h "+c.path))
			Equal(t, "its owners", s.Owners("webhooks h "+c.path), []string{"us"})
		})
	}
}

func TestIgnoreChangesNeitherTakesNorRemoves(t *testing.T) {
	for _, item := range []string{"0", "*", "name=c"} {
		t.Run(item, func(t *testing.T) {
			s := deployment(t)
			r := s.Whole("us").Forced()
			r.Options.Ignore = field.MustParsePatterns("spec.template.spec.containers[" + item + "].image")
			r.Up(pod("image: a", ""))
			up(t, r, pod("image: b", "replicas: 2"), "add spec.replicas")
			s.Has(c+"image", "a", "us")
			up(t, r, pod("", "replicas: 2"))
			s.Has(c+"image", "a", "us")

			s.Edit("deployer", pod("image: x", ""))
			up(t, r, pod("image: b", "replicas: 1"), "update spec.replicas")
			s.Has(c+"image", "x", "deployer")

			r.Options.Ignore = nil
			up(t, r, pod("image: b", "replicas: 1"), "update "+cAt+".image")
			s.Has(c+"image", "b", "us")
		})
	}

	t.Run("a new item gets its ignored fields", func(t *testing.T) {
		s := deployment(t)
		r := s.Whole("us")
		r.Options.Ignore = field.MustParsePatterns("spec.template.spec.containers[*].image")
		r.Up(pod("image: a", ""))
		r.Up("spec: {template: {spec: {containers: [{name: c, image: b}, {name: d, image: b}]}}}")
		s.Has("spec template spec containers", "[{name: c, image: a}, {name: d, image: b}]", "us")
	})
}

func TestRule8AVersionIsAView(t *testing.T) {
	const schema = "spec: {type: object, properties: {size: {type: integer}, colour: {type: string}}}"
	s := fieldtest.NewServer(t, fieldtest.Custom(t, "example.com/v1beta1", "Widget", schema))
	r := s.Whole("us")
	r.Up("spec: {size: 1, colour: red}")
	uid := s.At("metadata uid")

	s.Kind = fieldtest.Custom(t, "example.com/v1", "Widget", schema, "v1beta1")
	up(t, r, "spec: {size: 1}", "update apiVersion", "remove spec.colour")
	s.Has("spec", "{size: 1}", "us")
	Equal(t, "UID", s.At("metadata uid"), uid)
	Equal(t, "the version that we write in", doc.String(doc.List(s.Live(), "metadata", "managedFields")[0], "apiVersion"), "example.com/v1")
}

// Package ready tests the rest of the rule: what each kind waits for.
func TestRule9AWriteThatChangesNoValueStartsNoRollout(t *testing.T) {
	s := deployment(t)
	s.Edit("pulumi-kubernetes", pod("image: a, imagePullPolicy: Always", "replicas: 2"))
	before := s.At("spec")
	up(t, s.Whole("us").Inherit(pod("image: a", "replicas: 2")), pod("image: a", "replicas: 2"))
	Equal(t, "spec", s.At("spec"), before)
	s.Has(c+"image", "a", "us")
}
