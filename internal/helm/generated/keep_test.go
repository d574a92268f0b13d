package generated

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"helm.sh/helm/v4/pkg/chart/common"
	chart "helm.sh/helm/v4/pkg/chart/v2"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	"tenon/internal/helm/render"
	"tenon/internal/kube/object"
)

// A stack has the kept values and the live objects of a chart, each of whose objects is a Secret.
type stack struct {
	t     *testing.T
	kept  [2]Set
	fresh int
	live  map[string]doc.Object
	// changed and now are given to the keeper.
	changed bool
	now     time.Time
}

func secret(name, data string) string {
	return "\n---\n{apiVersion: v1, kind: Secret, metadata: {name: " + name + "}, stringData: {" + data + " }}\n"
}

// up renders a chart with one template, in a file of the given name, and returns the data by "secret.key".
func (s *stack) up(file, template string) map[string]string {
	s.t.Helper()
	c := fetch.Chart{Loaded: &chart.Chart{
		Metadata:  &chart.Metadata{Name: "app", Version: "1.0.0", APIVersion: "v2"},
		Templates: []*common.File{{Name: "templates/" + file, Data: []byte(template)}},
	}}
	k := Keeper{Changed: s.changed, Now: s.now}
	k.Find = func(obj doc.Object) (doc.Object, error) { return s.live[object.RefOf(obj).Name], nil }
	k.Render = func(source render.Source) (objects []doc.Object, err error) {
		rendered, err := render.With(s.t.Context(), c, render.Template{Name: "app"}, source, nil)
		for _, d := range rendered.All() {
			objects = append(objects, d.Object)
		}
		return objects, err
	}
	s.fresh = 0
	for i, functions := range [][]string{render.ValueFunctions, render.CertificateFunctions} {
		k.Functions, k.Others = functions, s.kept[0]
		kept, fresh, err := k.Update(s.kept[i])
		s.must(err)
		var stored []Value
		text, err := json.Marshal(kept.Values())
		s.must(err)
		s.must(json.Unmarshal(text, &stored))
		s.kept[i], s.fresh = SetOf(stored), s.fresh+len(fresh)
	}

	s.live = map[string]doc.Object{}
	recorder, data := NewRecorder(s.kept[:]...), map[string]string{}
	objects, err := k.Render(recorder.Answer)
	s.must(err)
	s.check("every value is kept", !recorder.Generated)
	merged(s.kept[:]...).Hold(objects)
	for _, obj := range objects {
		object.FoldStringData(obj)
		s.live[object.RefOf(obj).Name] = obj
		for key, v := range doc.Map(obj, "data") {
			data[object.RefOf(obj).Name+"."+key] = decoded(doc.String(v))
		}
	}
	return data
}

func (s *stack) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *stack) check(what string, holds bool) {
	s.t.Helper()
	if !holds {
		s.t.Error("it is not so that " + what)
	}
}

func TestEveryGeneratingFunctionIsKept(t *testing.T) {
	var entries []string
	for i, call := range []string{
		"randAlphaNum 9", "randAlpha 9", "randAscii 9", "randNumeric 9", "randBytes 9", "randInt 1 1000000 | add1", "uuidv4", `shuffle "abcdefghij"`,
		`htpasswd "a" (randAlpha 9)`, `encryptAES "key" "text"`, `genPrivateKey "ed25519"`, `now | date "15:04:05.000000"`, "randAlpha 9 | sha256sum",
		`(genSelfSignedCertWithKey "a" nil nil 1 (genPrivateKey "ecdsa")).Cert`, `keys (dict "a" 1 "b" 2 "c" 3 "d" 4 "e" 5) | join ""`, `tpl "{{ randAlpha 9 }}" .`,
	} {
		entries = append(entries, fmt.Sprintf("k%d: {{ %s | quote }}", i, call))
	}
	s, template := &stack{t: t}, secret("all", strings.Join(entries, ", "))
	first := s.up("a.yaml", template)
	s.live = nil
	s.check("a second render is the same", reflect.DeepEqual(first, s.up("a.yaml", template)) && s.fresh == 0)
	s.check("each is known by its file", !slices.ContainsFunc(s.kept[0].Values(), func(v Value) bool { return v.File != "app/templates/a.yaml" }))
	s.check("each has a value", len(first) == len(entries) && len(first["all.k0"]) == 9 && first["all.k0"] != "xxxxxxxxx")
}

func TestAValueStaysWithItsField(t *testing.T) {
	field := func(key string) string { return key + `: "{{ randAlphaNum 16 }}", ` }
	s := &stack{t: t}
	first := s.up("a.yaml", secret("db", field("admin")+field("user")))
	for _, step := range []struct{ what, file, template string }{
		{"a call is put in front", "a.yaml", secret("db", field("new")+field("admin")+field("user"))},
		{"the calls are swapped", "a.yaml", secret("db", field("user")+field("admin"))},
		{"the file is renamed", "b.yaml", secret("db", field("admin")+field("user"))},
	} {
		s.live = nil
		now := s.up(step.file, step.template)
		s.check("they stay if "+step.what, now["db.admin"] == first["db.admin"] && now["db.user"] == first["db.user"])
		s.check("a new field gets its own", now["db.new"] != first["db.admin"] && now["db.new"] != first["db.user"])
	}
	s.up("b.yaml", secret("db", "none: x"))
	s.check("they come back, and follow a rename", s.up("b.yaml", secret("other", field("admin")+field("user")))["other.user"] == first["db.user"])
	s.check("another length is another value", len(s.up("b.yaml", secret("other", `admin: "{{ randAlphaNum 20 }}"`))["other.admin"]) == 20)
}

func TestAValueThatIsNotKeptYetComesFromTheLiveObject(t *testing.T) {
	template := secret("db", `plain: "{{ randAlphaNum 16 }}", encoded: "{{ randAscii 16 | b64enc }}", url: "db://{{ randAlpha 8 }}:{{ uuidv4 }}@db?a=(b)", chosen: "{{ randAlpha 16 }}"`)
	s := &stack{t: t}
	first := s.up("a.yaml", template)
	doc.Set(s.live["db"], base64.StdEncoding.EncodeToString([]byte("chosen")), "data", "chosen")
	s.kept = [2]Set{}
	now := s.up("a.yaml", template)
	s.check("one that is not like a generated one stays for now", now["db.chosen"] == "chosen" && s.fresh == 0)
	s.changed = true
	now = s.up("a.yaml", template)
	s.check("it is made anew with the next change", len(now["db.chosen"]) == 16)
	now["db.chosen"] = first["db.chosen"]
	s.check("the others stay", reflect.DeepEqual(first, now))
}

func TestANewPasswordHasNoBlankAtEitherEnd(t *testing.T) {
	draws := []string{" first", "second ", "the third"}
	result, err := NewRecorder().Answer(render.Call{CallID: render.CallID{Function: "randAscii"}, Generate: func() (drawn render.Result, _ error) {
		drawn.Text, draws = draws[0], draws[1:]
		return drawn, nil
	}})
	if result.Text != "the third" || err != nil {
		t.Errorf("the password is %q, and the error %v", result.Text, err)
	}
}

func TestAHashKeepsItsLiveTextUntilTheChartChanges(t *testing.T) {
	template := `{{ $p := randAlphaNum 16 }}` + secret("db", `password: {{ $p }}, hash: {{ encryptAES "key" $p | quote }}, short: a{{ randAlpha 20 | sha1sum }}`)
	s := &stack{t: t}
	first := s.up("a.yaml", template)
	s.kept = [2]Set{}
	for range 2 {
		s.check("nothing changes", reflect.DeepEqual(first, s.up("a.yaml", template)) && s.fresh == 0)
	}
	s.changed = true
	now := s.up("a.yaml", template)
	s.check("only the hashes are new", now["db.password"] == first["db.password"] && now["db.hash"] != first["db.hash"] && now["db.short"] != first["db.short"])
}

func TestValuesThatAreMeantToChangeAreRenewedWithTheChart(t *testing.T) {
	const random = `{{ $v := randAlphaNum 12 | lower }}`
	object := func(kind, name, rest string) string {
		version := map[bool]string{true: "batch/v1", false: "v1"}[kind == "Job"]
		return "\n---\n{apiVersion: " + version + ", kind: " + kind + ", metadata: {name: " + name + " }, " + rest + " }\n"
	}
	job, annotation := object("Job", "run-{{ $v }}", ""), object("Pod", "p, annotations: {a: a{{ sha1sum $v }} }", "")
	for name, row := range map[string]struct {
		template string
		renews   bool
	}{
		"the time":                      {object("ConfigMap", "c", `data: {at: "{{ now }}"}`), true},
		"a Job's name":                  {random + job + object("ConfigMap", "c", "data: {job: a{{ $v }} }"), true},
		"a hook's name":                 {random + object("ConfigMap", "run-{{ $v }}, annotations: {helm.sh/hook: pre-upgrade}", ""), true},
		"a Job's and its Secret's name": {random + job + secret("run-{{ $v }}", "a: b"), true},
		"only an annotation":            {random + annotation, true},
		"a pod template's label":        {random + object("Job", "j", "spec: {template: {metadata: {labels: {a: a{{ $v }} }}}}"), true},
		"a password with a checksum":    {random + annotation + secret("db", "password: a{{ $v }}"), false},
		"a password in a Job's name":    {random + job + secret("db", "password: a{{ $v }}"), false},
		"a claim's name":                {random + job + object("PersistentVolumeClaim", "data-{{ $v }}", ""), false},
		"a setting":                     {random + object("ConfigMap", "c", "data: {id: a{{ $v }} }"), false},
	} {
		s := &stack{t: t}
		s.up("a.yaml", row.template)
		first := s.live
		s.up("a.yaml", row.template)
		s.check(name+" stays in an unchanged chart", reflect.DeepEqual(first, s.live))
		s.changed = true
		s.up("a.yaml", row.template)
		s.check(fmt.Sprint(name, " is renewed: ", row.renews), reflect.DeepEqual(first, s.live) != row.renews && s.fresh > 0 == row.renews)
	}
}

func TestACertificateIsRenewedPastHalfItsLife(t *testing.T) {
	template := `{{ $ca := genCAWithKey "ca" 100 (genPrivateKey "ecdsa") }}{{ $c := genSignedCertWithKey "web" nil nil 10 $ca (genPrivateKey "ecdsa") }}` +
		secret("web", "ca: {{ quote $ca.Cert }}, cert: {{ quote $c.Cert }}")
	s := &stack{t: t}
	first := s.up("a.yaml", template)
	s.now = slices.MinFunc(slices.Collect(maps.Values(Renewals([]doc.Object{s.live["web"]}))), time.Time.Compare).Add(-time.Hour)
	s.check("it is due after five days", time.Until(s.now).Round(24*time.Hour) == 5*24*time.Hour)
	s.check("it stays before that", reflect.DeepEqual(first, s.up("a.yaml", template)))
	s.now = s.now.Add(2 * time.Hour)
	now := s.up("a.yaml", template)
	s.check("it is new afterwards", now["web.cert"] != first["web.cert"] && isSignedBy(now["web.cert"], now["web.ca"]))
}

func TestACAAndItsCertificatesChangeTogether(t *testing.T) {
	// The keys are given, as RSA keys would make this test slow.
	leaf := func(name, host string) string {
		return fmt.Sprintf(`{{ $c := genSignedCertWithKey %q nil (list %q) 9 $ca (genPrivateKey "ecdsa") }}`, name, host) +
			secret(name, "cert: {{ quote $c.Cert }}, key: {{ quote $c.Key }}")
	}
	const ca = `{{ $ca := genCAWithKey "ca" 9 (genPrivateKey "ecdsa") }}`
	trust := func(name string) string { return secret(name, "ca: {{ b64enc $ca.Cert }}") }
	s := &stack{t: t}
	last := s.up("a.yaml", ca+trust("hook")+leaf("web", "a"))
	for _, step := range []struct {
		what, template string
		renews         bool
	}{
		{"nothing changes", ca + trust("hook") + leaf("web", "a"), false},
		{"an object that trusts it is new", ca + trust("hook") + trust("second") + leaf("web", "a"), false},
		{"a name changes", ca + trust("hook") + leaf("web", "b"), true},
		{"a certificate is new", ca + trust("hook") + leaf("web", "b") + leaf("api", "b"), true},
		{"a certificate goes", ca + trust("hook") + leaf("web", "b"), false},
	} {
		s.live = nil // as if every object had been deleted
		now := s.up("a.yaml", step.template)
		s.check("the chain holds if "+step.what, isSignedBy(now["web.cert"], decoded(now["hook.ca"])))
		s.check("both or neither change if "+step.what, now["hook.ca"] != last["hook.ca"] == step.renews && now["web.cert"] != last["web.cert"] == step.renews)
		last = now
	}
}

func TestCertificatesComeFromTheLiveObjectsOnlyAsAWhole(t *testing.T) {
	if testing.Short() {
		t.Skip("it generates RSA keys")
	}
	template := func(host string) string {
		return `{{ $ca := genCA "ca" 9 }}{{ $c := genSignedCert "web" nil (list "` + host + `") 9 $ca }}` +
			secret("hook", "ca: {{ quote $ca.Cert }}") + secret("web", "cert: {{ quote $c.Cert }}, key: {{ quote $c.Key }}")
	}
	s := &stack{t: t}
	first := s.up("a.yaml", template("a"))
	s.kept = [2]Set{}
	s.check("they are recovered, though the CA's key is not", reflect.DeepEqual(first, s.up("a.yaml", template("a"))) && s.fresh == 0)
	second := s.up("a.yaml", template("b"))
	s.check("a new name gets a new chain", second["hook.ca"] != first["hook.ca"] && isSignedBy(second["web.cert"], second["hook.ca"]))
	s.kept, s.live["hook"] = [2]Set{}, nil
	third := s.up("a.yaml", template("b"))
	s.check("half a chain is not recovered", third["web.cert"] != second["web.cert"] && isSignedBy(third["web.cert"], third["hook.ca"]))
}
