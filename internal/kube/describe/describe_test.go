package describe

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	kubeyaml "k8s.io/apimachinery/pkg/util/yaml"

	"tenon/internal/change"
	"tenon/internal/doc"
	"tenon/internal/kube/field"
)

func parse(t *testing.T, text string) (obj doc.Object) {
	t.Helper()
	if err := kubeyaml.Unmarshal([]byte(text), &obj); err != nil {
		t.Fatal(err)
	}
	return obj
}

func lines(fields []change.Field) (all []string) {
	for _, f := range fields {
		values, _ := json.Marshal([]any{f.Old, f.New})
		all = append(all, strings.TrimSpace(f.Path+" "+string(values)+" "+f.SetBy))
	}
	return all
}

func TestFieldsShowNoSecret(t *testing.T) {
	for name, c := range map[string]struct {
		before, after        string
		secrets, mayBeSecret []doc.Path
		want                 []string
	}{
		"a Secret's keys, and not its values": {
			before: "{apiVersion: v1, kind: Secret, data: {a: b2xk}}", after: "{data: {a: bmV3, b: bmV3}}",
			want: []string{`data.a ["[secret]","[secret]"]`, `data.b [null,"[secret]"]`},
		},
		"no key of a map that is secret as a whole": {
			before: "{data: {a: x}}", after: "{data: {hush: x}}", secrets: []doc.Path{doc.Keys("data")},
			want: []string{`data ["[secret]","[secret]"]`},
		},
		"no item of a list with a secret in it": {
			before: "{spec: {args: [old, a]}}", after: "{spec: {args: [b, new]}}", secrets: []doc.Path{doc.Keys("spec", "args").Index(1)},
			want: []string{`spec.args ["[secret]","[secret]"]`},
		},
		"a new map's secret entry": {
			before: "{}", after: "{spec: {login: {user: me, password: hush}}}", secrets: []doc.Path{doc.Keys("spec", "login", "password")},
			want: []string{`spec.login.password [null,"[secret]"]`, `spec.login.user [null,"me"]`},
		},
		"a live value that another resource wrote as a secret": {
			before: "{data: {a: hush, b: c}}", after: "{data: {a: plain}}", mayBeSecret: []doc.Path{doc.Keys("data", "a")},
			want: []string{`data.a ["[secret]","plain"]`, `data.b ["c",null]`},
		},
		"no key of another resource's secret map": {
			before: "{data: {hush: a, mine: b}}", after: "{data: {mine: b}}", mayBeSecret: []doc.Path{doc.Keys("data")},
			want: []string{`data ["[secret]","[secret]"]`},
		},
		"none of Tenon's marks": {before: "{}", after: "{metadata: {annotations: {tenon/holder: x, tenon/journal-1234abcd: z}}}"},
	} {
		after := parse(t, c.after)
		w := Write{Before: parse(t, c.before), After: after, Declarations: []Declaration{{after, c.secrets}}, MayBeSecret: c.mayBeSecret}
		if diff := cmp.Diff(c.want, lines(w.Fields())); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestFieldsSayWhoseChangeIsOverwritten(t *testing.T) {
	before := parse(t, `{data: {edited: theirs, ours: old}, metadata: {managedFields: [
		{manager: kubectl-edit, operation: Update, fieldsType: FieldsV1, fieldsV1: {"f:data": {"f:edited": {}}}},
		{manager: us, operation: Apply, fieldsType: FieldsV1, fieldsV1: {"f:data": {"f:ours": {}}}}]}}`)
	w := Write{
		Before: before, Applied: parse(t, "{data: {edited: a, removed: b, ours: old}}"), After: parse(t, "{data: {edited: a, removed: b, ours: new}}"),
		IsOthers: func(m field.Manager) bool { return m.Name != "us" },
	}
	overwritten := map[string]bool{}
	for _, f := range w.Fields() {
		overwritten[f.Path] = f.Overwrites
	}
	if diff := cmp.Diff(map[string]bool{"data.edited": true, "data.removed": true, "data.ours": false}, overwritten); diff != "" {
		t.Error(diff)
	}
}

func TestNotes(t *testing.T) {
	const set = "{apiVersion: apps/v1, kind: StatefulSet, spec: {replicas: 3, template: {v: 1}}}"
	for after, want := range map[string]change.Topic{
		"{spec: {replicas: 3, template: {v: 2}}}":                                                             change.Restart,
		"{spec: {replicas: 3, template: {v: 2}, updateStrategy: {type: OnDelete}}}":                           change.Info,
		"{spec: {replicas: 2, template: {v: 1}}}":                                                             "",
		"{spec: {replicas: 2, template: {v: 1}, persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}}}": change.DataLoss,
	} {
		var got change.Topic
		for _, n := range Effects(parse(t, set), parse(t, after)) {
			got += n.Topic
		}
		if got != want {
			t.Errorf("%s gives %q, want %q", after, got, want)
		}
	}
	pod := parse(t, "{apiVersion: v1, kind: Pod, spec: {hostPID: false, containers: [{securityContext: {privileged: true}}]}}")
	if diff := cmp.Diff([]change.Note{{Topic: change.Info, Text: "uses privileged"}}, Create(Declaration{Object: pod}).Notes); diff != "" {
		t.Error(diff)
	}
}
