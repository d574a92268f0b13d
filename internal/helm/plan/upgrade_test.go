package plan_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tenon/internal/dev/fieldtest"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/helm/plan"
	"tenon/internal/kube/finding"
	"tenon/internal/kube/object"
)

const (
	releasesManager = "pulumi-resource-kubernetes"
	// The container c, as a path on the server and as a field's name.
	c      = "spec template spec containers c "
	cField = "spec.template.spec.containers[name=c]"
)

func deployment(t *testing.T) *fieldtest.Server {
	return fieldtest.NewServer(t, fieldtest.BuiltIn(t, "apps/v1", "Deployment"))
}

func pod(container, spec string) string {
	return "spec: {template: {spec: {containers: [{name: c, " + container + "}]}}, " + spec + "}"
}

func planUpgrade(s *fieldtest.Server, now string, earlier ...string) plan.UpgradePlan {
	in := plan.UpgradeInput{Kind: s.Kind.Kind, Now: s.Object(now), Live: s.Live(), Manager: releasesManager}
	in.Kind.HasScale = true
	for _, body := range earlier {
		in.Earlier = append(in.Earlier, s.Object(body))
	}
	p, err := plan.Upgrade(in)
	Must(s.T, err)
	return p.Masked(plan.Secrecy{Repeats: func(any) bool { return false }})
}

// upgrade carries the plan out, checks that a second one is empty, and returns the first one's changes.
func upgrade(s *fieldtest.Server, now string, earlier ...string) (lines []string) {
	s.T.Helper()
	p := planUpgrade(s, now, earlier...)
	s.Replace(releasesManager, doc.Overlay(p.After, object.Stub(s.Live())))
	Equal(s.T, "changes of a second plan", len(planUpgrade(s, now, now).Changes), 0)
	for _, c := range p.Changes {
		line := strings.TrimPrefix(c.Name(), cField+".")
		if c.Overwrites {
			line += ", overwriting " + finding.Names(c.Owners)
		}
		lines = append(lines, strings.TrimSpace(line))
	}
	return lines
}

func TestUpgradeOfADeployment(t *testing.T) {
	const image = "image: a, "
	type edit struct{ manager, body, subresource string }
	for name, row := range map[string]struct {
		last, now string
		edit      edit
		changes   []string
		// want is the object's content afterwards. If it is empty, that is the new manifest.
		want string
	}{
		"another spelling is no change": {
			last: pod("resources: {limits: {cpu: '1'}}", ""), now: pod("resources: {limits: {cpu: 1000m}}, env: [], args: null", ""),
			want: pod("resources: {limits: {cpu: '1'}}", ""),
		},
		"a hot-fix is overwritten and named": {
			last: pod(image, "paused: true"), now: pod(image, "minReadySeconds: 1"), edit: edit{"kubectl-set", pod("image: fix", ""), ""},
			changes: []string{"spec.paused", "spec.minReadySeconds", "image, overwriting kubectl-set (Update)"},
		},
		"so is a rival's value": {
			last: pod(image, ""), now: pod("image: b", ""), edit: edit{"flux", pod("image: theirs", ""), ""},
			changes: []string{"image, overwriting flux (Update)"},
		},
		"an autoscaler keeps its replicas": {
			last: pod(image, "replicas: 1"), now: pod("image: b", "replicas: 1"), edit: edit{"hpa", "spec: {replicas: 4}", "scale"},
			changes: []string{"image"}, want: pod("image: b", "replicas: 4"),
		},
		"unless the chart changes them": {
			last: pod(image, "replicas: 1"), now: pod(image, "replicas: 2"), edit: edit{"hpa", "spec: {replicas: 4}", "scale"},
			changes: []string{"spec.replicas, overwriting hpa (Update of scale)"},
		},
		"or begins to declare them": {
			last: pod(image, ""), now: pod(image, "replicas: 2"), edit: edit{"hpa", "spec: {replicas: 4}", "scale"},
			changes: []string{"spec.replicas, overwriting hpa (Update of scale)"},
		},
		"dropped replicas stay": {last: pod(image, "replicas: 3"), now: pod(image, ""), want: pod(image, "replicas: 3")},
		"a dropped list keeps the items of others": {
			last: pod("env: [{name: A, value: a}]", ""), now: pod("", ""), edit: edit{"kubectl-set", pod("env: [{name: B, value: b}]", ""), ""},
			changes: []string{"env[name=A]"}, want: pod("env: [{name: B, value: b}]", ""),
		},
		"dropped labels keep those of others": {
			last: "metadata: {labels: {a: x}}", now: "metadata: {labels: null}", edit: edit{"kubectl-label", "metadata: {labels: {b: x}}", ""},
			changes: []string{"metadata.labels.a"}, want: "metadata: {labels: {b: x}}",
		},
		"a dropped struct goes whole": {
			last: pod("livenessProbe: {exec: {command: [x]}}", ""), now: pod("", ""), edit: edit{"kubectl-edit", pod("livenessProbe: {timeoutSeconds: 9}", ""), ""},
			changes: []string{"livenessProbe, overwriting kubectl-edit (Update)"},
		},
		"an atomic map keeps the keys of others": {
			last: "spec: {template: {spec: {nodeSelector: {a: x}}}}", now: "spec: {template: {spec: {nodeSelector: {a: z}}}}",
			edit:    edit{"other", "spec: {template: {spec: {nodeSelector: {a: x, b: x}}}}", ""},
			changes: []string{"spec.template.spec.nodeSelector.a"}, want: "spec: {template: {spec: {nodeSelector: {a: z, b: x}}}}",
		},
		"a new null removes what was never declared": {
			last: pod(image, ""), now: pod(image, "minReadySeconds: null"), edit: edit{"other", "spec: {minReadySeconds: 5}", ""},
			changes: []string{"spec.minReadySeconds, overwriting other (Update)"}, want: pod(image, ""),
		},
		"a field makes room for one that excludes it": {
			last: pod(image, ""), now: pod(image, "strategy: {type: Recreate}"),
			edit:    edit{releasesManager, "spec: {strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1}}}", ""},
			changes: []string{"spec.strategy.rollingUpdate", "spec.strategy.type"},
		},
		"a variable may be set twice": {
			last: pod("env: [{name: A, value: a}]", ""), now: pod("env: [{name: A, value: a}, {name: A, value: b}]", ""),
			changes: []string{"env[name=A]"},
		},
		"items change places": {
			last: pod("env: [{name: A}, {name: B}]", ""), now: pod("env: [{name: B}, {name: A}]", ""), changes: []string{"env"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := deployment(t)
			s.Edit(releasesManager, row.last)
			if row.edit.manager != "" {
				s.Edit(row.edit.manager, row.edit.body, strings.Fields(row.edit.subresource)...)
			}
			Equal(t, "changes", upgrade(s, row.now, row.last), row.changes)
			if row.want == "" {
				row.want = row.now
			}
			Equal(t, "content", object.Content(s.Live()), object.Content(s.Object(row.want)))
		})
	}
}

func TestUpgradeUndoesAnUnfinishedRevision(t *testing.T) {
	s := deployment(t)
	good, failed := pod("image: a", ""), pod("image: b, workingDir: /", "")
	s.Edit(releasesManager, failed)
	Equal(t, "changes", upgrade(s, good, good, failed), []string{"image", "workingDir"})
}

func TestUpgradeKeepsTheDriftThatItIsToldTo(t *testing.T) {
	manifest := pod("image: a, workingDir: /", "")
	for keeps, want := range map[plan.KeptDrift]int{plan.KeepNone: 2, plan.KeepRivals: 1, plan.KeepAll: 0} {
		s := deployment(t)
		s.Edit(releasesManager, manifest)
		s.Edit("operator", pod("image: theirs", ""))
		s.Edit("kubectl-edit", pod("workingDir: /tmp", ""))
		p, err := plan.Upgrade(plan.UpgradeInput{Kind: s.Kind.Kind, Now: s.Object(manifest), Earlier: []doc.Object{s.Object(manifest)}, Live: s.Live(), Keeps: keeps})
		Must(t, err)
		Equal(t, "changes, and whether the operator's image stays", []any{len(p.Changes), Find(p.After, c+"image") == "theirs"}, []any{want, keeps != plan.KeepNone})
	}
}

func TestUpgradeNeverLoosensATightenedWebhook(t *testing.T) {
	kind := fieldtest.Custom(t, "admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", `webhooks: {type: array,
		x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name], items: {type: object, properties: {name: {type: string}, failurePolicy: {type: string}}}}`)
	const lax, silent, strict = "webhooks: [{name: w, failurePolicy: Ignore}]", "webhooks: [{name: w}]", "webhooks: [{name: w, failurePolicy: Fail}]"
	for _, manifests := range [][]string{{lax}, {lax, lax}, {silent, lax}, {lax, silent}} {
		s := fieldtest.NewServer(t, kind)
		s.Edit(releasesManager, lax)
		s.Edit("pilot-discovery", strict)
		upgrade(s, manifests[0], manifests[1:]...)
		Equal(t, fmt.Sprint("the policy after ", manifests), s.At("webhooks w failurePolicy"), any("Fail"))
	}
}

func TestUpgradeTellsDriftFromTheServersReading(t *testing.T) {
	s, manifest := deployment(t), pod("image: a, workingDir: /, bogus: x", "")
	s.Edit(releasesManager, pod("image: mirror/a, workingDir: /", ""))
	s.Remove("kubectl-edit", c+"workingDir")
	p := planUpgrade(s, manifest, manifest)
	answer := s.Object(pod("image: mirror/a, workingDir: /", ""))
	for how, p := range map[string]plan.UpgradePlan{"confirmed": p.Confirmed(answer), "presumed": p.Presumed()} {
		Equal(t, how, []any{len(p.Changes), p.Changes[0].Name()}, []any{1, cField + ".workingDir"})
	}
}

func TestUpgradeMasksSecretValuesAndKeys(t *testing.T) {
	s := deployment(t)
	last := pod("env: [{name: OLD, value: hidden-1}, {name: hidden-2, value: v}], image: a", "")
	s.Edit(releasesManager, last)
	env := doc.Keys("spec", "template", "spec", "containers").Index(0).Key("env")
	p := planUpgrade(s, pod("env: [{name: NEW, value: hidden-3}], image: b", ""), last).Masked(plan.Secrecy{
		Now: []doc.Path{env.Index(0).Key("value")}, Last: []doc.Path{env.Index(0).Key("value"), env.Index(1).Key("name")},
		Repeats: func(any) bool { return false },
	})
	var shown []string
	for _, c := range p.Changes {
		theirs, ours := c.Values()
		shown = append(shown, c.Name(), theirs, ours)
	}
	Omits(t, shown, "hidden")
	Mentions(t, shown, "env[name=OLD]", "env[name=NEW]", `"b"`)
}

// Whatever two manifests and another writer say, the result holds the new manifest, nothing that only the old one had, and all that neither names.
func TestUpgradeProperties(t *testing.T) {
	variables := rapid.Custom(func(t *rapid.T) map[string]string {
		return rapid.MapOf(rapid.SampledFrom([]string{"A", "B", "C", "D"}), rapid.SampledFrom([]string{"p", "q"})).Draw(t, "variables")
	})
	body := func(variables map[string]string) string {
		var items, labels []string
		for _, name := range []string{"A", "B", "C", "D"} {
			if v, has := variables[name]; has {
				items, labels = append(items, "{name: "+name+", value: "+v+"}"), append(labels, name+": "+v)
			}
		}
		return "metadata: {labels: {" + strings.Join(append(labels, "app: web"), ",") + "}}, " + pod("env: ["+strings.Join(items, ",")+"]", "")
	}
	rapid.Check(t, func(r *rapid.T) {
		last, now, theirs := variables.Draw(r, "last"), variables.Draw(r, "now"), variables.Draw(r, "theirs")
		s := deployment(t)
		s.Edit(releasesManager, body(last))
		s.Edit("other", body(theirs))
		upgrade(s, body(now), body(last))
		for _, name := range []string{"A", "B", "C", "D"} {
			want := now[name]
			if want == "" && last[name] == "" {
				want = theirs[name]
			}
			Equal(t, name, []string{doc.String(s.At(c + "env " + name + " value")), doc.String(s.At("metadata labels " + name))}, []string{want, want})
		}
	})
}
