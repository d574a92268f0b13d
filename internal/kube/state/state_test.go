package state_test

import (
	"testing"

	"k8s.io/apimachinery/pkg/util/json"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/state"
)

// format1 is stored in users' stacks. It must open, whole, in every later release.
const format1 = `{apiVersion: v1, kind: Service, metadata: {name: s}, spec: {x_kubernetes_list_type: map},
	__inputs: {spec: {x_kubernetes_list_type: map}}, __fieldManager: m, __initialApiVersion: v1beta1,
	__tenon: {format: 1, held: abc, holder: token, unready: true, taken: [{
		path: ["f:spec", "f:ports", 'k:{"port":80,"protocol":"TCP"}', "f:name"], value: http,
		owners: [{manager: eks, operation: Apply, apiVersion: v1, time: "2026-01-02T03:04:05Z"}]}]}}`

func TestFormat1(t *testing.T) {
	s, err := state.Decode(Parse(t, format1), nil)
	Must(t, err)
	Equal(t, "live", s.Live, Parse(t, "{apiVersion: v1, kind: Service, metadata: {name: s}, spec: {x-kubernetes-list-type: map}}"))
	Equal(t, "the rest", []any{s.Memory.Manager, s.Memory.Inherited, s.FieldsDigest, s.Holder, s.Unready}, []any{"m", false, "abc", "token", true})
	taken := s.Memory.Taken[0]
	Equal(t, "taken", []any{field.Spell(taken.Path), taken.Value, taken.Owners[0].String()},
		[]any{"spec.ports[port=80,protocol=TCP].name", "http", "eks (Apply)"})
	again := s.Encode()
	Equal(t, "encoded again", again, Parse(t, format1))
}

func TestStateThatCannotBeTrustedIsRefused(t *testing.T) {
	_, err := state.Decode(Parse(t, "__tenon: {format: 3}"), nil)
	Mentions(t, err, "upgrade Tenon")
	_, err = state.Decode(Parse(t, "__tenon: {format: 1, taken: [{path: [nonsense]}]}"), nil)
	Mentions(t, err, "damaged")
}

func TestTheOfficialProvidersLayouts(t *testing.T) {
	const secret = "apiVersion: v1, kind: Secret"
	for _, outputs := range []string{
		"{" + secret + ", __inputs: {" + secret + ", data: {a: eA==}}}",
		"{" + secret + ", __inputs: {" + secret + ", stringData: {a: x}}}",
		"{" + secret + ", __inputs: {" + secret + ", data: {a: eA==}, __fieldManager: m}}",
		"{live: {" + secret + "}, inputs: {" + secret + ", data: {a: eA==}}}",
	} {
		s, err := state.Decode(Parse(t, outputs), nil)
		Must(t, err)
		Equal(t, outputs, []doc.Object{s.Live, s.Memory.Declared}, []doc.Object{Parse(t, "{"+secret+"}"), Parse(t, "{"+secret+", data: {a: eA==}}")})
		encoded := s.Encode()
		Equal(t, "our key, before we have written the object", encoded[state.TenonKey], nil)
	}
}

func TestTokens(t *testing.T) {
	for text, want := range map[string]string{
		"kubernetes:core/v1:Pod":                    "/v1, Kind=Pod",
		"kubernetes:apps/v1:DeploymentPatch":        "apps/v1, Kind=DeploymentPatch",
		"kubernetes:apiregistration/v1:APIService":  "apiregistration.k8s.io/v1, Kind=APIService",
		"kubernetes:example.com/v1alpha1:AllowList": "example.com/v1alpha1, Kind=AllowList",
	} {
		token, err := state.ParseToken(text)
		Must(t, err)
		Equal(t, text, []any{token.GroupVersionKind.String(), token.IsList()}, []any{want, false})
	}
	token, err := state.ParseToken("kubernetes:example.com/v1:RoadPatch")
	Must(t, err)
	Equal(t, "is a Patch of Road, of RoadPatch", []bool{token.IsPatchOf("Road"), token.IsPatchOf("RoadPatch")}, []bool{true, false})
}

func TestTheLaterKeysOfFormat1(t *testing.T) {
	const stored = `{apiVersion: v1, kind: X, __initialApiVersion: v1, __inputs: {id: "!!int 9007199254740993", text: "!!int 1"},
		__tenon: {format: 1, cluster: a.b, taken: [{path: ["f:x"], value: 1, removed: true, owners: []}]}}`
	s, err := state.Decode(Parse(t, stored), nil)
	Must(t, err)
	Equal(t, "what was read", []any{s.Cluster.Digests, s.Memory.Taken[0].Removed, s.Memory.Declared},
		[]any{"a.b", true, doc.Object{"id": int64(9007199254740993), "text": "!!int 1"}})
	again := s.Encode()
	Equal(t, "encoded again", again, Parse(t, stored))

	const release = `{name: app, version: 1.0.0, values: {a: 1}, resourceNames: {ConfigMap/v1: [app]}, __inputs: {name: app, checksum: abc},
		status: {name: app, namespace: ns, chart: web, version: 1.0.0, appVersion: "2", revision: 3, status: deployed},
		__tenon: {format: 1, cluster: a.b, firstDeployed: 1767322245}}`
	r, err := state.DecodeRelease(Parse(t, release))
	Must(t, err)
	Equal(t, "a release, encoded again", r.Encode(), Parse(t, release))
}

// Whatever state opens is stored again in a form that opens to the same.
func FuzzDecode(f *testing.F) {
	f.Add(JSON(f, Parse(f, format1)))
	f.Add(`{"live": {"kind": "Secret"}, "inputs": {"stringData": {"a": "!!int 9007199254740993"}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		var outputs doc.Object
		if json.Unmarshal([]byte(text), &outputs) != nil {
			return
		}
		_, _ = state.DecodeRelease(outputs)
		s, err := state.Decode(outputs, nil)
		if err != nil {
			return
		}
		encoded := s.Encode()
		again, err := state.Decode(encoded, nil)
		Must(t, err)
		Equal(t, "memory", []any{again.Memory.Manager, again.FieldsDigest, len(again.Memory.Taken)}, []any{s.Memory.Manager, s.FieldsDigest, len(s.Memory.Taken)})
	})
}

func FuzzParseToken(f *testing.F) {
	f.Add("kubernetes:core/v1:Pod")
	f.Fuzz(func(t *testing.T, text string) {
		if token, err := state.ParseToken(text); err == nil {
			again, err := state.ParseToken(token.String())
			Must(t, err)
			Equal(t, "kind and version", []string{again.Kind, again.Version}, []string{token.Kind, token.Version})
		}
	})
}
