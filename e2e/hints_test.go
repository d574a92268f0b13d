package e2e

import (
	"regexp"
	"strings"
	"testing"

	. "tenon/internal/dev/testbed"
)

// pasted returns what the groups of a pattern match in a command's output, as a user would copy it.
func pasted(t *testing.T, out, pattern string) []string {
	t.Helper()
	match := regexp.MustCompile("(?s)" + pattern).FindStringSubmatch(out)
	if match == nil {
		t.Fatalf("nothing matches %s in:\n%s", pattern, out)
	}
	return match[1:]
}

const renameLines = `(aliases: [^\n]*).*?(resourcePrefix: [^\n]*).*?\n *(name: [^\n]*)`

// namedChart has one object with a fixed name, and one that is named after the release.
func namedChart(p *project) string {
	return greetingChart(p, Files{"templates/fixed.yaml": "{apiVersion: v1, kind: ServiceAccount, metadata: {name: fixed}}"})
}

func TestTheHintsForAChartsChildCanBePasted(t *testing.T) {
	t.Parallel()
	p := newTypeScript(t)
	folder := namedChart(p)
	program := func(name, arguments, options string) {
		p.script(`new k8s.helm.v4.Chart("` + name + `", {chart: "` + folder + `", ` + arguments + `}, {` + options + `});`)
	}
	program("app", "", "")
	p.pulumi("up")
	live, fixed := p.Object("v1", "ConfigMap", "app"), p.Object("v1", "ServiceAccount", "fixed")
	uids := []string{live.UID(), fixed.UID()}

	program("site", "", "")
	rename := pasted(t, p.askDoctor(p.pulumiFails("up"), "ServiceAccount"), renameLines)
	alias, arguments := rename[0], strings.Join(rename[1:], " ")+" values: {dropped: 'new'}"
	live.Edit("operator", "data: {greeting: theirs}")
	program("site", arguments, alias)
	transforms := pasted(t, p.pulumiFails("preview"), `(transforms: .*?)To yield.*?(transforms: .*?)To release`)

	program("site", arguments, alias+transforms[1])
	p.pulumi("up")
	Equal(t, "yielded", []any{live.At("data greeting"), live.At("data dropped")}, []any{"theirs", "new"})
	program("site", arguments, transforms[0])
	p.pulumi("up")
	Equal(t, "forced", live.At("data greeting"), "hello")
	Equal(t, "UIDs", []string{live.UID(), fixed.UID()}, uids)
	Equal(t, "children", p.children("site"), []string{"app:$NS/app", "app:$NS/fixed"})
	Equal(t, "the failed run's object exists", p.Object("v1", "ConfigMap", "site").Exists(), false)
}

// askDoctor runs the command that an error gives for a renamed resource.
func (p *project) askDoctor(out, kind string) string {
	p.T.Helper()
	return p.shell(pasted(p.T, out, `(tenon doctor --stack \S+ --renamed `+kind+`/[^\n]*)`)[0])
}
