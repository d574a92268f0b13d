package helper

import (
	"fmt"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"tenon/internal/doc"
	"tenon/internal/helm/hook"
	"tenon/internal/kube/object"
	"tenon/internal/provider/kubernetes/resource"
	"tenon/internal/provider/kubernetes/run"
)

func parse(t *testing.T, text string) doc.Object {
	t.Helper()
	var obj doc.Object
	if err := yaml.Unmarshal([]byte("{"+text+"}"), &obj); err != nil {
		t.Fatal(err)
	}
	return doc.Rewrite(obj, func(v any) any {
		if v == "UNKNOWN" {
			return doc.Unknown{}
		}
		return v
	})
}

func TestWhatMakesHooksRun(t *testing.T) {
	for name, c := range map[string]struct{ old, now, want string }{
		"nothing":               {"digests: {objects: a, program: a}, manifests: a", "digests: {objects: a, program: a}, manifests: b", "[]"},
		"an upgrade":            {"digests: {objects: a, program: a}", "digests: {objects: b, program: b}", "[digests]"},
		"an unused value":       {"digests: {objects: a, program: a}", "digests: {objects: a, program: b}", "[]"},
		"only the cluster":      {"digests: {objects: a, program: a}", "digests: {objects: b, program: a}", "[]"},
		"a post-renderer":       {"digests: {objects: a, program: ''}", "digests: {objects: b, program: ''}", "[digests]"},
		"a first upgrade hook":  {"", "digests: {objects: a, program: a}", "[digests]"},
		"another namespace":     {"release: {namespace: a}", "release: {namespace: b}", "[release]"},
		"a new run":             {"run: a", "run: UNKNOWN", "[run]"},
		"a skipped run":         {"run: a, release: {name: a}", "run: a, release: {name: b}", "[]"},
		"values begin to stay":  {"", "generations: {generated/values: UNKNOWN}", "[]"},
		"values cease to stay":  {"generations: {generated/values: a}", "", "[]"},
		"values are made again": {"generations: {generated/values: a}", "generations: {generated/values: b}", fmt.Sprint([]doc.Path{doc.Keys("generations", Values)})},
	} {
		if have := fmt.Sprint(triggers(parse(t, c.old), parse(t, c.now))); have != c.want {
			t.Errorf("%s: the triggers are %s, not %s", name, have, c.want)
		}
	}
}

// configMap returns a live object with more entries in its metadata.
func configMap(t *testing.T, metadata string) doc.Object {
	return doc.Overlay(parse(t, "apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: ns, uid: first}"), parse(t, "metadata: {"+metadata+"}"))
}

func TestWhetherAChartIsInstalled(t *testing.T) {
	const ours = "managedFields: [{manager: pulumi-kubernetes-00000000}], "
	plain, old, oursOld := configMap(t, ""), configMap(t, "labels: {helm.sh/chart: app-1}"), configMap(t, ours+"labels: {helm.sh/chart: app-1}")
	for name, c := range map[string]struct {
		member
		from     origin
		mayAdopt bool
		want     start
	}{
		"nothing exists":                 {want: start{action: install}},
		"the state is another cluster's": {from: withHooks, want: start{action: install}},
		"the setting was off":            {member: member{tag: "app-1", live: oursOld}, from: withoutHooks, want: start{action: none, missedHooks: true}},
		"and the chart is newer":         {member: member{tag: "app-2", live: oursOld}, from: withoutHooks, want: start{action: upgrade, missedHooks: true}},
		"the chart has its first hook":   {member: member{tag: noTag, live: plain}, from: hookless, want: start{action: upgrade}},
		"only the child was lost":        {member: member{tag: "app-1", live: oursOld}, from: withHooks, want: start{action: none}},
		"a transform renamed it":         {member: member{tag: fromEarlier, live: old}, from: withoutHooks, want: start{action: none, missedHooks: true}},
		"a destroy kept it":              {member: member{tag: fromEarlier, live: configMap(t, "annotations: {helm.sh/resource-policy: keep}")}, want: start{action: install}},
		"a killed run left it":           {member: member{tag: "app-2", live: oursOld}, want: start{action: none, missedHooks: true}},
		"it is adopted":                  {member: member{tag: "app-1", live: old}, mayAdopt: true, want: start{action: none}},
		"it is adopted and newer":        {member: member{tag: "app-2", live: old}, mayAdopt: true, want: start{action: upgrade}},
		"it is somebody else's":          {member: member{tag: "app-2", live: old}, want: start{action: none, foreign: "ConfigMap ns/a"}},
	} {
		c.ref = object.RefOf(plain)
		if have := firstAction([]member{c.member}, c.from, c.mayAdopt); have != c.want {
			t.Errorf("%s: the answer is %+v", name, have)
		}
	}
}

func TestWhetherTheObjectsGo(t *testing.T) {
	plain, kept := configMap(t, ""), configMap(t, "annotations: {helm.sh/resource-policy: keep}")
	helms := configMap(t, "labels: {app.kubernetes.io/managed-by: Helm}, annotations: {meta.helm.sh/release-name: a}")
	for name, c := range map[string]struct {
		member
		want string
	}{
		"it goes":                   {member{live: plain}, ""},
		"it has gone":               {member{}, ""},
		"the chart keeps it":        {member{live: kept}, ""},
		"the program wants it":      {member{live: plain, wanted: true}, "still declares"},
		"a resource adopted it":     {member{live: configMap(t, "annotations: {tenon/holder: other}")}, "somebody else's"},
		"a Release adopted it":      {member{live: configMap(t, "annotations: {tenon/holder: release-a}")}, "somebody else's"},
		"the helm command took it":  {member{live: helms}, "somebody else's"},
		"a namesake took its place": {member{live: configMap(t, "uid: second")}, "somebody else's"},
	} {
		c.tag = ownerTag(plain)
		members := []member{{live: plain, tag: c.tag}, c.member}
		if have := objection(hook.PreDelete, members, true); !strings.Contains(have, c.want) || (have == "") != (c.want == "") {
			t.Errorf("%s: the objection is %q", name, have)
		}
	}
	gone := []member{{}}
	if objection(hook.PreDelete, gone, true) == "" || objection(hook.PostDelete, gone, false) != "" || objection(hook.PostDelete, nil, false) == "" {
		t.Error("only post-delete hooks run once the objects have gone, and only if there were some")
	}
	if objection(hook.PostDelete, []member{{live: plain}}, false) == "" || objection(hook.PostDelete, []member{{}, {live: kept}}, false) != "" {
		t.Error("an object that is left stops the post-delete hooks, unless the chart keeps it")
	}
	if objection(hook.PreDelete, []member{{live: plain}}, false) != "" || objection(hook.PreDelete, []member{{live: helms}}, false) == "" {
		t.Error("where the state names no owners, any mark of a takeover stops the hooks")
	}
}

func TestDeleteHooksFailIfTheCommandLineCannotBeRead(t *testing.T) {
	r := &run.Run{}
	r.Settings.Helm.Hooks.All = true
	h := NewHooks(r, &resource.Request{URN: "urn:pulumi:s::p::kubernetes:helm.sh/v4:Chart$" + HooksType + "::app:" + onDelete})
	if _, err := h.reasonToSkip(nil); err == nil || !strings.Contains(err.Error(), "pulumi state delete") {
		t.Errorf("the error is %v", err)
	}
}

func TestWhatACommandLineDeletes(t *testing.T) {
	for line, want := range map[string][2]bool{ // partial, destroy
		"destroy --yes -s test":                         {false, true},
		"destroy -stest --exclude-protected=false":      {false, true},
		"up --target-dependents --stack destroy":        {false, false},
		"down --target CHART --target-dependents":       {false, true},
		"destroy -t other --target=CHART":               {false, true},
		"destroy --target CHART:child":                  {true, true},
		"destroy -yt other":                             {true, true},
		"up -tother":                                    {true, false},
		"up --target-replace=other":                     {true, false},
		"up --exclude=other":                            {true, false},
		"destroy -x CHART":                              {true, true},
		"destroy --exclude-protected --target=CHART -y": {true, true},
	} {
		if args := strings.Fields(line); want != [2]bool{isPartial(args, "CHART"), isDestroy(args)} {
			t.Errorf("pulumi %s: partial is %v, destroy is %v", line, isPartial(args, "CHART"), isDestroy(args))
		}
	}
}
