package helper

import (
	"fmt"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"tenon/internal/doc"
	"tenon/internal/helm/hook"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/state"
	"tenon/internal/provider/wire"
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
	plain, old, next := configMap(t, ""), configMap(t, "labels: {helm.sh/chart: app-1}"), configMap(t, "labels: {helm.sh/chart: app-2}")
	ref, child := object.RefOf(plain), &wire.Stored{}
	abandoned := configMap(t, "managedFields: [{manager: "+plan.ManagerName("p/s", ref, 1)+"}]")
	for name, c := range map[string]struct {
		member
		mayAdopt bool
		want     action
		foreign  string
	}{
		"nothing exists":                 {member: member{rendered: plain}, want: install},
		"the state is another cluster's": {member: member{rendered: plain, child: child}, want: install},
		"the setting was off":            {member: member{rendered: old, live: old, child: child, inStack: true}, want: none},
		"and the chart is newer":         {member: member{rendered: next, live: old, child: child, inStack: true}, want: upgrade},
		"a transform renamed it":         {member: member{live: plain, child: child, inStack: true}, want: none},
		"a destroy kept it":              {member: member{live: configMap(t, "annotations: {helm.sh/resource-policy: keep}"), child: child}, want: install},
		"a killed run left it":           {member: member{rendered: plain, live: abandoned}, want: none},
		"it is adopted":                  {member: member{rendered: old, live: old}, mayAdopt: true, want: none},
		"it is adopted and newer":        {member: member{rendered: next, live: old}, mayAdopt: true, want: upgrade},
		"it will clash within the stack": {member: member{rendered: next, live: old, inStack: true}, want: none},
		"it is somebody else's":          {member: member{rendered: next, live: old}, want: none, foreign: "ConfigMap ns/a"},
	} {
		c.ref = ref
		if have, foreign := firstAction([]member{c.member}, "p/s", c.mayAdopt); have != c.want || foreign != c.foreign {
			t.Errorf("%s: the answer is %s and %q", name, have, foreign)
		}
	}
}

func TestWhetherTheObjectsGo(t *testing.T) {
	plain, kept := configMap(t, ""), configMap(t, "annotations: {helm.sh/resource-policy: keep}")
	outputs := state.State{Live: plain, Memory: plan.Memory{Declared: plain, Manager: "ours"}}.Encode()
	child, retained := &wire.Stored{Outputs: outputs, Provider: "ours"}, &wire.Stored{Outputs: outputs, Provider: "ours", Kept: true}
	helms := configMap(t, "labels: {app.kubernetes.io/managed-by: Helm}, annotations: {meta.helm.sh/release-name: a}")
	for name, c := range map[string]struct {
		member
		want string
	}{
		"it goes":                   {member{live: plain, child: child}, ""},
		"it has gone":               {member{child: child}, ""},
		"the chart keeps it":        {member{live: kept, child: retained}, ""},
		"the user retains it":       {member{live: plain, child: retained}, "retained"},
		"the program wants it":      {member{live: plain, child: child, wanted: true}, "still declares"},
		"an alias moved it":         {member{live: plain, rendered: plain}, "no longer the Chart's"},
		"its provider was changed":  {member{live: plain, child: &wire.Stored{Outputs: outputs}}, "another provider"},
		"a resource adopted it":     {member{live: configMap(t, "annotations: {tenon/holder: other}"), child: child}, "somebody else's"},
		"a Release adopted it":      {member{live: configMap(t, "annotations: {tenon/holder: release-a}"), child: child}, "somebody else's"},
		"the helm command took it":  {member{live: helms, child: child}, "somebody else's"},
		"a namesake took its place": {member{live: configMap(t, "uid: second"), child: child}, "somebody else's"},
	} {
		members := []member{{live: plain, child: child}, c.member}
		if have := objection(hook.PreDelete, members, "ours"); !strings.Contains(have, c.want) || (have == "") != (c.want == "") {
			t.Errorf("%s: the objection is %q", name, have)
		}
	}
	gone := []member{{rendered: plain}}
	if objection(hook.PreDelete, gone, "") == "" || objection(hook.PostDelete, gone, "") != "" || objection(hook.PostDelete, nil, "") == "" {
		t.Error("only post-delete hooks run once the objects have gone, and only if there were some")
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
