package state_test

import (
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/kube/state"
)

func TestTokensOfTypedPackages(t *testing.T) {
	const text = "gateway-api:gateway.example.com/v1:RoutePatch"
	token, err := state.ParseToken(text)
	Must(t, err)
	Equal(t, "its parts", []string{token.Extension, token.Group, token.Version, token.Kind, token.String()},
		[]string{"gateway-api", "gateway.example.com", "v1", "RoutePatch", text})

	for _, other := range []string{"aws:s3/bucket:Bucket", "google-native:compute/v1:Instance", "gw:core/v1:Pod", "pulumi:providers:kubernetes", ":a.b/v1:C"} {
		_, err := state.ParseToken(other)
		Mentions(t, err, "is not of the form")
	}
}

func TestAListOfCustomResourcesIsToldFromAKindThatEndsInList(t *testing.T) {
	for _, text := range []string{"gw:example.com/v1:AllowList", "kubernetes:example.com/v1:AllowList"} {
		token, err := state.ParseToken(text)
		Must(t, err)
		for inputs, want := range map[string]bool{
			"{kind: AllowList, items: [{metadata: {name: a}}]}": true,
			"{kind: AllowList, items: [], metadata: {}}":        true,
			"{items: [{spec: {}}]}":                             true,
			"{kind: AllowList}":                                 false,
			"{items: [10.0.0.0/8]}":                             false,
			"{items: [{cidr: 10.0.0.0/8}]}":                     false,
			"{items: [], metadata: {name: a}}":                  false,
			"{items: [], metadata: {generateName: a}}":          false,
			"{items: [], spec: {}}":                             false,
		} {
			Equal(t, inputs, token.IsList(nil, Parse(t, inputs)), want)
		}
		unknown := doc.Object{"items": doc.Unknown{}}
		Equal(t, "unknown items", token.IsList(unknown), true)
		Equal(t, "the same, for a stored object", token.IsList(Parse(t, "metadata: {name: a}"), unknown), false)
	}
}
