//go:build peer

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	. "tenon/internal/dev/testbed"
)

func TestDifferentialOnPackedState(t *testing.T) {
	for name, options := range map[string]string{
		"plain":            "",
		"replaceOnChanges": `transforms: [a => a.custom ? {props: a.props, opts: {...a.opts, replaceOnChanges: ["*"]}} : undefined]`,
		"deleteFirst":      `transforms: [a => a.custom ? {props: a.props, opts: {...a.opts, replaceOnChanges: ["spec"], deleteBeforeReplace: true}} : undefined]`,
		"ignoreChanges":    `transforms: [a => a.custom ? {props: a.props, opts: {...a.opts, ignoreChanges: ["spec.versions"]}} : undefined]`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, declare := newWithLargeCRD(t, Files{"templates/data.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: data}, data: {a: b} }"})
			use := func(provider string) {
				link := filepath.Join(p.dir, ".tenon", "bin", "pulumi-resource-kubernetes")
				Must(t, os.Remove(link))
				Must(t, os.Symlink(provider, link))
			}
			declare(options)
			p.env = append(p.env, "TENON_LEAN_STATE=false")
			p.pulumi("up")
			p.env = append(p.env, "TENON_LEAN_STATE=true")
			p.pulumi("up")
			p.pulumi("stack", "export", "--file=inputs.json")
			p.pulumi("refresh")
			p.pulumi("stack", "export", "--file=both.json")
			widget := p.Object("$NS.example.com/v1", "Widget", "w")
			widget.Create("someone", "spec: {size: 1}")
			p.Object("v1", "ConfigMap", "data").Delete()
			p.pulumi("up", "--refresh") // this write packs the ConfigMap's copy of its inputs
			p.pulumi("stack", "export", "--file=all.json")

			for _, packed := range []string{"inputs.json", "both.json", "all.json"} {
				for _, commands := range [][]string{{"up"}, {"refresh", "up"}} {
					p.pulumi("stack", "import", "--file="+packed)
					use(peer)
					for _, command := range commands {
						out, _ := p.command("pulumi", command).CombinedOutput() // it may fail, if it harms nothing
						t.Logf("%s on %s:\n%s", command, packed, out)
					}
					Equal(t, "the custom resource", widget.At("spec size"), any(int64(1)))
					use(filepath.Join(bin, "pulumi-resource-kubernetes"))
					p.pulumi("up", "--refresh")
					Equal(t, "the custom resource, under Tenon again", widget.At("spec size"), any(int64(1)))
				}
			}

			t.Log("once it is unpacked, the official provider shows no change")
			p.env = append(p.env, "TENON_PACKING=unpack")
			p.pulumi("up", "--refresh")
			use(peer)
			p.unchanged("preview")
		})
	}
}
