package e2e

import (
	"fmt"
	"testing"

	. "tenon/internal/dev/testbed"
)

func TestACancelledUpdateIsRolledBackByARevert(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.program(web("web:1", "", ""))
	p.pulumi("up")
	p.program(web("web:slow-600s", "", ""))
	p.interrupt("up", killEngine, waiting)
	p.pulumi("cancel", "--yes")
	p.program(web("web:1", "", ""))
	Mentions(t, p.pulumi("preview"), "web:slow-600s")
	p.pulumi("up")
	live := p.Object("apps/v1", "Deployment", "web")
	Equal(t, "image", live.At(podSpec+"containers web image"), any("web:1"))
	p.quiet(live)
}

func TestANamespaceIsNotDeletedWithAnotherStacksObjects(t *testing.T) {
	t.Parallel()
	p, theirs := newProject(t), newProject(t)
	inside := p.Name + "-own"
	claim := func(name, options string) string {
		return name + `: {type: "kubernetes:core/v1:PersistentVolumeClaim", options: {` + options + `}, properties: {spec: {accessModes: [ReadWriteOnce], ` +
			`resources: {requests: {storage: 1Gi}}}, metadata: {name: ` + name + `, namespace: ` + inside + `, annotations: {pulumi.com/skipAwait: "true"}}}}`
	}
	p.program(`space: {type: "kubernetes:core/v1:Namespace", properties: {metadata: {name: $NS-own, annotations: {pulumi.com/skipAwait: "true"}}}}`, claim("ours", ""))
	p.pulumi("up")
	theirs.program(claim("theirs", ""))
	theirs.pulumi("up")

	refusal := p.pulumiFails("destroy")
	Mentions(t, refusal, "is not deleted", "PersistentVolumeClaim "+inside+"/theirs")
	Omits(t, refusal, "PersistentVolumeClaim "+inside+"/ours")
	Equal(t, "deletion", p.Object("v1", "PersistentVolumeClaim", "theirs").In(inside).At("metadata deletionTimestamp"), nil)
	p.shell(pasted(t, refusal, `(kubectl annotate [^\n]*)`)[0])
	Mentions(t, p.pulumi("destroy"), "also deletes")
}

// choose runs the command for one of the choices that an error prints.
func (p *hooked) choose(out, choice string) {
	p.T.Helper()
	p.shell(pasted(p.T, out, `(pulumi config set [^\n]* `+choice+`)\n`)[0])
}

func TestHooksRunWithNoSettingButForDeleteHooks(t *testing.T) {
	p := newHooked(t, Files{"templates/taken.yaml": `{apiVersion: v1, kind: ConfigMap, metadata: {name: taken, annotations: {helm.sh/hook: "pre-install,pre-upgrade"}}}`})
	p.setHooks("")
	workaround := `taken: {type: "kubernetes:core/v1:ConfigMap", properties: {metadata: {name: taken}, data: {of: ours}}}`
	plain := `plain: {type: "kubernetes:helm.sh/v4:Chart", properties: {chart: "` + greetingChart(p.project, nil) + `"}}`
	p.program(workaround, plain, p.chart("app", "", `dependsOn: ["${taken}"]`))
	Mentions(t, p.pulumi("up"), "hook ConfigMap taken is skipped")
	p.ran("pre-install", "post-install")
	Equal(t, "the children of a chart with no hooks", p.children("plain"), []string{"plain:$NS/plain"})
	p.program(workaround, p.chart("app", "greeting: hi", ""))
	p.pulumi("up")
	p.ran("pre-upgrade", "post-upgrade")
	Equal(t, "the resource's object", p.Object("v1", "ConfigMap", "taken").At("data of"), any("ours"))
	Mentions(t, p.pulumi("destroy"), "the pre-delete hooks are not run (ConfigMap pre-delete-", "the post-delete hooks are not run")
	p.ran()
}

func TestAChartThatWasInstalledWithoutHooksAsksBeforeItRunsAny(t *testing.T) {
	p := newHooked(t, nil)
	p.setHooks("false")
	p.program(p.chart("app", "", ""))
	p.pulumi("up")
	p.setHooks("")
	switched := p.pulumi("up")
	p.ran()

	p.program(p.chart("app", "greeting: hi", ""))
	question := p.pulumiFails("preview")
	Mentions(t, p.pulumiFails("up"), "installed without its hooks")
	Equal(t, "greeting", p.Object("v1", "ConfigMap", "app").At("data greeting"), any("hello"))
	p.choose(question, "skip")
	p.pulumi("preview")
	p.choose(question, "upgrade")
	p.pulumi("up")
	p.ran("pre-upgrade", "post-upgrade")

	p.choose(switched, "install")
	p.pulumi("up")
	p.ran("pre-install", "post-install")
	p.unchanged("up")
	p.pulumi("destroy")
	p.ran()
}

func TestAChartWhoseObjectsATransformRenamesIsKnownToBeInstalled(t *testing.T) {
	p := newHooked(t, nil)
	p.language = "typescript"
	p.write("Pulumi.yaml", "name: $NS\nruntime: nodejs\n"+plugins)
	p.script(fmt.Sprintf(`new k8s.helm.v4.Chart("app", {chart: %q, namespace: "$NS"},
		{transforms: [a => { if (a.type.endsWith(":ConfigMap")) a.props.metadata.name = "renamed"; return a; }]});`, p.folder))
	p.setHooks("false")
	p.pulumi("up")
	p.setHooks("true")
	Mentions(t, p.pulumi("up"), "installed already")
	p.unchanged("up", "--refresh")
	p.ran()
	p.pulumi("destroy")
	p.ran("pre-delete", "post-delete")
}

func TestAChartThatLeavesItsProviderAndItsHooksIsNotUninstalled(t *testing.T) {
	p := installed(t, nil)
	p.program(`own: {type: "pulumi:providers:kubernetes"}`, p.chart("app", "", "provider: '${own}'"))
	p.pulumi("config", "set", "--path", "kubernetes:providerSettings.own.helmHooks", "false")
	Mentions(t, p.pulumi("up"), "the program still has the Chart")
	p.ran()
}
