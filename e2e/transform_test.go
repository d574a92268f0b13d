package e2e

import (
	"testing"

	. "tenon/internal/dev/testbed"
)

// The TypeScript SDK hands a transform the option deleteBeforeReplace as false, which then overrules the provider's answer.
func TestAReplacementThatATransformMakesCreateFirstNamesTheOption(t *testing.T) {
	t.Parallel()
	p := newTypeScript(t)
	declare := func(value, option string) {
		p.script(`new k8s.core.v1.ConfigMap("c", {metadata: {name: "fixed"}, immutable: true, data: {a: "` + value + `"}},
			{transforms: [a => ({props: a.props, opts: {...a.opts, ` + option + `}})]});`)
	}
	live := p.Object("v1", "ConfigMap", "fixed")
	declare("old", "")
	p.pulumi("up")

	declare("new", "")
	refusal := p.pulumiFails("up")
	Mentions(t, refusal, "deleteBeforeReplace", "transform")
	Omits(t, refusal, "upsertExistingObjects")
	Equal(t, "the data after the refusal", live.At("data a"), "old")

	declare("new", "deleteBeforeReplace: true")
	p.pulumi("up")
	Equal(t, "the data", live.At("data a"), "new")
}
