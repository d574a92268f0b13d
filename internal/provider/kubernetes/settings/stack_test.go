package settings

import (
	"encoding/json"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/provider/wire"
)

func TestSettingsFromTheStack(t *testing.T) {
	from := func(config, provider string, own doc.Object) (doc.Object, []wire.SettingError) {
		text, err := json.Marshal(map[string]string{ByProvider: config})
		Must(t, err)
		return FromStack(own, urn.URN("urn:pulumi:s::p::pulumi:providers:kubernetes::"+provider), func(key string) string {
			return map[string]string{"PULUMI_CONFIG": string(text)}[key]
		})
	}
	const config = `{"*": {"deleteGuard": true, "giveBack": false}, "east": {"deleteGuard": false, "yield": {"a": ["spec"]}, "giveBack": null}, "west": null}`
	for _, c := range []struct{ provider, own, want string }{
		{"east", "{}", "{deleteGuard: false, yield: {a: [spec]}}"},
		{"west", "{}", "{deleteGuard: true, giveBack: false}"},
		{"west", "{deleteGuard: 'false'}", "{giveBack: false}"},
		{"default_4_34_2", "{}", "{}"},
	} {
		added, faults := from(config, c.provider, Parse(t, c.own))
		Equal(t, c.provider, []any{JSON(t, doc.Overlay(doc.Object{}, added)), len(faults)}, []any{JSON(t, Parse(t, c.want)), 0})
	}
	for config, want := range map[string]string{
		`{"other": {"deleteGaurd": true}}`: "other.deleteGaurd is none of allowCrdChanges, awaitAll, deleteGuard, giveBack",
		`{"east": {"kubeconfig": "x"}}`:    "Give any other setting in the program",
		`{"deleteGuard": true}`:            "must be a provider's name",
		`east`:                             "is not JSON",
	} {
		_, faults := from(config, "east", nil)
		Mentions(t, faults, want)
	}
}
