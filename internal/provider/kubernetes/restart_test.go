package kubernetes_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"tenon/internal/change"
	"tenon/internal/dev/engine"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/kube/describe"
	"tenon/internal/provider/kubernetes"
)

// A configured is a stack with a ConfigMap or a Secret named app, and a Deployment that reads it.
type configured struct {
	source, web *resource
	settings    []string
	program     string
}

const fromConfigMap = "envFrom: [{configMapRef: {name: app}}]"

func newConfigured(t *testing.T, kind, program string, settings ...string) *configured {
	run := start(t, settings...)
	return &configured{run.resource("v1", kind, "app"), run.resource("apps/v1", "Deployment", "web"), settings, program}
}

// nextRun starts a run that knows nothing of the last.
func (c *configured) nextRun() {
	run := configure(c.web.Space, c.settings...)
	c.source.run, c.web.run = run, run
}

// up previews and deploys the stack. It checks that both say whether the pods restart, and that the next preview is empty.
func (c *configured) up(source string, restarts bool) (preview string) {
	t := c.web.T
	t.Helper()
	before := c.revision()
	c.nextRun()
	Must(t, c.source.tryPreview(source))
	diff := fmt.Sprint(c.web.diff(c.program))
	isShown := strings.Contains(diff, "restartedFor") || strings.Contains(diff, "UPDATE pods")
	Must(t, c.web.tryPreview(c.program))
	preview = c.web.logged()
	c.nextRun()
	Must(t, c.source.tryUp(source))
	Must(t, c.web.tryUp(c.program))
	Equal(t, "the preview shows a restart, and there is one", []bool{isShown, before != "" && c.revision() != before}, []bool{restarts, restarts})
	c.nextRun()
	c.source.wantDiff(source)
	c.web.wantDiff(c.program)
	return preview
}

// revision is the pod template, or "" if there is no Deployment yet.
func (c *configured) revision() string {
	if !c.web.live.Exists() {
		return ""
	}
	return JSON(c.web.T, c.web.live.At("spec template"))
}

func TestNewDataRestartsItsReadersOnce(t *testing.T) {
	for _, mode := range []string{"true", "false"} {
		t.Run("server-side apply "+mode, func(t *testing.T) {
			program := func(spec string) string {
				return deployment("replicas: 2, "+spec, "", "envFrom: [{secretRef: {name: app}}]")
			}
			c := newConfigured(t, "Secret", program(""), "enableServerSideApply: "+mode)
			c.up("stringData: {password: first}", false)
			Equal(t, "a new pod template's annotations", c.web.live.At("spec template metadata annotations"), nil)
			c.up("{metadata: {labels: {a: b}}, stringData: {password: first}}", false)

			Mentions(t, c.up("stringData: {password: second}", true), "rolling restart", "Secret "+c.web.Name+"/app")
			Equal(t, "updated replicas in the state", Find(c.web.state().Object, "status updatedReplicas"), int64(2))
			Equal(t, "the revision", c.web.live.At("metadata annotations deployment.kubernetes.io/revision"), "2")
			second := c.revision()

			t.Log("another update leaves the pods alone")
			c.program = program("minReadySeconds: 0, revisionHistoryLimit: 3")
			Omits(t, c.up("stringData: {password: second}", false), "restartedFor")
			c.web.settled(c.program)

			t.Log("the template follows the time of a change, and not the data")
			c.up("stringData: {password: first}", true)
			c.up("stringData: {password: second}", true)
			Equal(t, "it is the same for the same data", c.revision() == second, false)
		})
	}
}

func TestAKillAroundARestartIsMended(t *testing.T) {
	c := newConfigured(t, "ConfigMap", deployment("replicas: 0", "", fromConfigMap))
	c.up("data: {a: first}", false)

	t.Log("between the two writes, which is also what --target leaves")
	c.source.up("data: {a: second}")
	c.nextRun()
	c.source.refresh()
	c.web.refresh()
	c.up("data: {a: second}", true)

	t.Log("before the source's write is stored")
	c.source.killedIn("data: {a: third}")
	c.up("data: {a: third}", true)

	t.Log("in the wait for the pods")
	c.source.up("data: {a: fourth}")
	c.web.killedIn(c.program)
	restarted := c.revision()
	c.nextRun()
	c.source.up("data: {a: fourth}")
	c.web.up(c.program)
	Equal(t, "the pod template", c.revision(), restarted)
	c.up("data: {a: fourth}", false)

	t.Log("in the wait, and then the program goes back")
	c.source.up("data: {a: fifth}")
	c.web.killedIn(c.program)
	c.up("data: {a: fourth}", true)
}

func TestAKilledFirstRestartIsNotUndone(t *testing.T) {
	c := newConfigured(t, "ConfigMap", deployment("replicas: 0", "", fromConfigMap))
	c.up("data: {a: first}", false)
	c.source.up("data: {a: second}")
	c.web.killedIn("metadata: {labels: {added: x}}\n" + c.program)
	restarted := c.revision()
	c.web.up(c.program) // as under --target, so that the source is not known
	Equal(t, "the pod template and the labels", []any{c.revision(), c.web.live.At("metadata labels")}, []any{restarted, nil})
}

func TestAResumedCreateGetsTheDataOfToday(t *testing.T) {
	c := newConfigured(t, "ConfigMap", deployment("replicas: 0", "", fromConfigMap))
	c.source.up("data: {a: first}")
	c.web.killedIn(c.program)
	c.nextRun()
	c.source.up("data: {a: second}")
	c.web.up(c.program)
	Mentions(t, c.revision(), "restartedFor")
}

func TestWhatCountsAsNewData(t *testing.T) {
	idle := deployment("replicas: 0", "", fromConfigMap)
	for name, story := range map[string]func(c *configured){
		"not the state of the official provider": func(c *configured) {
			c.source.live.Apply("pulumi-kubernetes-00000000", "data: {a: first}")
			c.web.live.Apply("pulumi-kubernetes-00000000", idle)
			c.source.inherit("data: {a: first}", "pulumi-kubernetes-00000000")
			c.web.inherit(idle, "pulumi-kubernetes-00000000")
			c.up("data: {a: first}", false)
			c.up("data: {a: second}", true)
		},
		"not an import of the workload": func(c *configured) {
			c.source.up("data: {a: first}")
			c.web.live.Apply("kubectl", idle)
			c.web.id = c.web.Name + "/web"
			c.web.refresh()
			c.up("data: {a: first}", false)
			c.up("data: {a: second}", true)
		},
		"not an adoption of the source": func(c *configured) {
			c.settings = []string{"upsertExistingObjects: true"}
			c.program = deployment("replicas: 0", "", "envFrom: [{configMapRef: {name: app, optional: true}}]")
			c.source.live.Apply("kubectl", "data: {a: first}")
			c.web.up(c.program)
			c.up("data: {a: first}", false)
		},
		"not an edit that is ignored": func(c *configured) {
			c.source.ignoreChanges = []string{"data"}
			c.up("data: {a: first}", false)
			c.up("data: {a: second}", false)
		},
		"not the arrival of a source that the pods have waited for": func(c *configured) {
			c.web.up(idle)
			c.source.up("data: {a: first}")
			Omits(c.web.T, c.web.logged(), "dependsOn")
			c.up("data: {a: first}", false)
		},
		"the arrival of an optional one": func(c *configured) {
			c.program = deployment("replicas: 0", "", "envFrom: [{configMapRef: {name: app, optional: true}}]")
			c.web.up(c.program)
			c.up("data: {a: first}", true)
		},
		"the replacement of an immutable one": func(c *configured) {
			c.up("{immutable: true, data: {a: first}}", false)
			c.up("{immutable: true, data: {a: second}}", true)
		},
		"a hot-fix that is put back, even with no refresh": func(c *configured) {
			c.up("data: {a: first}", false)
			c.source.live.Edit("kubectl-edit", "data: {a: fixed}")
			c.up("{metadata: {labels: {a: b}}, data: {a: first}}", true)
		},
		"a hot-fix that the program takes over after a refresh": func(c *configured) {
			c.up("data: {a: first}", false)
			c.source.live.Edit("kubectl-edit", "data: {a: fixed}")
			c.source.refresh()
			c.up("data: {a: fixed}", true)
		},
		"not a value that becomes secret": func(c *configured) {
			c.up("data: {a: first}", false)
			c.up("data: {a: {SECRET: first}}", false)
		},
		"not a key that somebody adds": func(c *configured) {
			c.up("data: {a: first}", false)
			c.source.live.Edit("kubectl-edit", "data: {b: added}")
			c.source.refresh()
			c.up("{metadata: {labels: {a: b}}, data: {a: first}}", false)
		},
		"a dropped key": func(c *configured) {
			c.up("data: {a: first, b: x}", false)
			c.up("data: {a: first}", true)
		},
		"an edit, though the template's annotations are ignored": func(c *configured) {
			c.web.ignoreChanges = []string{"spec.template.metadata.annotations"}
			c.up("data: {a: first}", false)
			c.web.live.Edit("kubectl-rollout", "spec: {template: {metadata: {annotations: {kubectl.kubernetes.io/restartedAt: noon}}}}")
			c.up("data: {a: second}", true)
			c.program = deployment("replicas: 0, revisionHistoryLimit: 3", "", fromConfigMap)
			c.up("data: {a: second}", false)
			Mentions(c.web.T, c.revision(), "noon")
		},
	} {
		t.Run(name, func(t *testing.T) { story(newConfigured(t, "ConfigMap", idle)) })
	}
}

func TestWhereRestartsAreOff(t *testing.T) {
	for name, turnOff := range map[string]func(c *configured){
		"a mutable ConfigMap": func(c *configured) { c.settings = []string{"enableConfigMapMutable: true"} },
		"a Chart": func(c *configured) {
			c.web.urn = strings.Replace(c.web.urn, "::kubernetes:", "::kubernetes:helm.sh/v4:Chart$kubernetes:", 1)
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := newConfigured(t, "ConfigMap", deployment("replicas: 0", "", fromConfigMap))
			turnOff(c)
			c.up("data: {a: first}", false)
			c.up("data: {a: second}", false)
			c.program = `metadata: {annotations: {tenon/restartOnChange: "true"}}` + "\n" + c.program
			c.up("data: {a: third}", true)
		})
	}
	for _, kind := range []string{"ConfigMap", "Deployment"} {
		t.Run("a "+kind+"Patch", func(t *testing.T) {
			c := newConfigured(t, "ConfigMap", deployment("replicas: 0", "", fromConfigMap))
			if kind == "ConfigMap" {
				c.source.live.Apply("vendor", "{}")
				c.source.retype("v1", "ConfigMapPatch", "app")
			} else {
				c.web.live.Apply("vendor", c.program)
				c.web.retype("apps/v1", "DeploymentPatch", "web")
			}
			c.up("data: {a: first}", false)
			c.up("data: {a: second}", false)
		})
	}
}

func TestAPreviewOfUnknownDataWarnsOfDowntime(t *testing.T) {
	c := newConfigured(t, "ConfigMap", deployment("strategy: {type: Recreate}", "", fromConfigMap))
	c.up("data: {a: first}", false)
	Must(t, c.source.tryPreview("data: {a: UNKNOWN}"))
	c.web.wantDiff(c.program, restartEntry)
	Mentions(t, c.web.logged(), "downtime", "Recreate", `tenon/restartOnChange: "false"`)
	Mentions(t, c.web.tryPreview("metadata: {annotations: {tenon/restartOnChange: nope}}\n"+c.program), `neither "true" nor "false"`)
}

func TestARestartIsReportedThoughTheWorkloadHasUnknownInputs(t *testing.T) {
	c := newConfigured(t, "ConfigMap", deployment("", "", fromConfigMap))
	c.up("data: {a: first}", false)
	run, provider, notes := newRun(c.web.Space), kubernetes.New(), make(chan change.Note, 10)
	provider.Engine.SendPlansTo(func(p change.Plan) error {
		for _, note := range p.Notes {
			notes <- note
		}
		return nil
	})
	plugin, err := run.host.Serve(provider)
	Must(t, err)
	Must(t, plugin.SetUp(t.Context(), run.providerURN("default"), "provider-of-"+run.Name, run.settingsBag(nil)))
	run.provider = plugin
	Must(t, c.source.in(run).tryPreview("data: {a: second}"))
	Must(t, c.web.in(run).tryPreview("metadata: {labels: {a: UNKNOWN}}\n"+c.program))
	close(notes)
	var all []change.Note
	for note := range notes {
		all = append(all, note)
	}
	Equal(t, "the notes", all, []change.Note{describe.NewData})
}

func TestWithNoDependencyTheNextUpdateRestartsThePods(t *testing.T) {
	c := newConfigured(t, "ConfigMap", deployment("replicas: 0", "", fromConfigMap))
	c.up("data: {a: first}", false)
	c.nextRun()
	c.web.wantDiff(c.program)
	c.source.up("data: {a: second}")
	Mentions(t, c.web.logged(), "Deployment "+c.web.Name+"/web reads ConfigMap", "dependsOn")

	c.nextRun()
	c.web.wantDiff(c.program, restartEntry)
	c.web.up(c.program)
	c.source.wantDiff("data: {a: second}")
	Omits(t, c.web.logged(), "dependsOn")
	Mentions(t, c.revision(), "restartedFor")
	c.up("data: {a: second}", false)
}

func TestASourceIsFoundInACrowdedNamespaceWithoutReadingAllOfIt(t *testing.T) {
	c := newConfigured(t, "ConfigMap", deployment("replicas: 0", "", fromConfigMap))
	c.up("data: {a: first}", false)
	c.source.up("data: {a: second}")
	for i := range 101 { // they are listed before app
		c.web.Object("v1", "ConfigMap", fmt.Sprint("another-", i)).Create("someone", "{}")
	}
	c.web.Object("v1", "ConfigMap", "the-last-one").Create("someone", "{}")
	var sawAll atomic.Bool
	proxy := c.web.Proxy()
	proxy.Inject(func(w http.ResponseWriter, req *http.Request, server http.Handler) {
		answer := httptest.NewRecorder()
		server.ServeHTTP(answer, req)
		sawAll.CompareAndSwap(false, strings.Contains(answer.Body.String(), "the-last-one"))
		Forward(w, answer)
	})
	c.web.run = through(c.web.Space, proxy)
	c.web.wantDiff(c.program, restartEntry)
	Equal(t, "all of the namespace was read", sawAll.Load(), false)
}

const restartEntry = "UPDATE spec.template.metadata.annotations.tenon/restartedFor"

func TestASourceUnderAnotherProvider(t *testing.T) {
	c := newConfigured(t, "ConfigMap", deployment("replicas: 0", "", fromConfigMap))
	up := func(source string) (pods, logged string) {
		c.nextRun()
		c.source.run = c.web.sibling("other")
		c.source.up(source)
		c.web.up(c.program)
		return c.revision(), c.web.logged()
	}
	first, _ := up("data: {a: first}")
	pods, _ := up("{metadata: {labels: {a: b}}, data: {a: first}}")
	Equal(t, "the pods after a new label", pods, first)

	t.Log("no preview can show the restart, so it is left to the next update")
	pods, logged := up("data: {a: second}")
	Equal(t, "the pods", pods, first)
	Mentions(t, logged, "another provider instance", "dependsOn")
	second, _ := up("data: {a: second}")
	Mentions(t, second, "restartedFor")
	c.web.wantDiff(c.program)

	t.Log("pods that restart anyway do so once")
	c.program = deployment("replicas: 0", "", fromConfigMap+", args: [new]")
	up("data: {a: third}")
	c.nextRun()
	c.web.wantDiff(c.program)
}

func TestAnotherStacksDataRestartsNothing(t *testing.T) {
	c := newConfigured(t, "ConfigMap", deployment("replicas: 0", "", fromConfigMap))
	c.source.urn = strings.Replace(c.source.urn, "::test::", "::platform::", 1)
	c.source.run = c.web.sibling("other")
	c.source.up("data: {a: first}")
	c.web.up(c.program)
	c.source.up("data: {a: second}")
	c.nextRun()
	c.web.wantDiff(c.program)
}

func TestAKillInTheSourcesOwnWriteIsMended(t *testing.T) {
	c := newConfigured(t, "Secret", deployment("replicas: 0", "", "envFrom: [{secretRef: {name: app}}]"))
	c.up("stringData: {a: first}", false)

	t.Log("the program goes back, with a refresh")
	c.source.killedIn("stringData: {a: second}")
	c.source.refresh()
	c.up("stringData: {a: first}", true)
	Equal(t, "the data", c.source.live.At("data a"), "Zmlyc3Q=")

	t.Log("a refresh comes before the retry")
	c.source.killedIn("stringData: {a: third}")
	c.source.refresh()
	c.up("stringData: {a: third}", true)

	t.Log("the pods have restarted, and the state has neither write")
	c.nextRun()
	c.source.killedIn("stringData: {a: fourth}")
	c.web.killedIn(c.program)
	restarted := c.revision()
	c.nextRun()
	c.source.up("stringData: {a: fourth}")
	c.web.up(c.program)
	Equal(t, "the pod template", c.revision(), restarted)
	c.up("stringData: {a: fourth}", false)
}

func TestARestartWaitsForASourceThatItDoesNotDependOn(t *testing.T) {
	c := newConfigured(t, "ConfigMap", deployment("replicas: 0", "", fromConfigMap))
	c.up("data: {a: first}", false)
	proxy := c.web.Proxy()
	c.settings = []string{"kubeconfig: " + proxy.Kubeconfig(nil)}
	c.nextRun()
	var dataAtRestart any
	proxy.Inject(onlyFor(isWrite, func(w http.ResponseWriter, req *http.Request, server http.Handler) {
		if strings.Contains(req.URL.Path, "deployments") {
			dataAtRestart = c.source.live.At("data a")
		}
		server.ServeHTTP(w, req)
	}))
	c.source.wantDiff("data: {a: second}", "UPDATE data.a")
	restarted := c.web.startUp(c.program)
	Eventually(t, "the restart is planned", func() bool { return strings.Contains(c.web.logged(), "has changed") })
	Must(t, errors.Join(c.source.tryUp("data: {a: second}"), restarted()))
	Equal(t, "the data at the restart", dataAtRestart, "second")
}

func TestAnUnchangedReaderCostsNoRequestOfItsOwn(t *testing.T) {
	c := newConfigured(t, "ConfigMap", deployment("replicas: 0", "", fromConfigMap))
	c.up("data: {a: first}", false)
	c.up("data: {a: second}", true)
	before := len(c.web.Requests())
	c.nextRun()
	Equal(t, "steps", []engine.Op{c.source.plan("data: {a: second}").Op, c.web.plan(c.program).Op}, []engine.Op{engine.OpSame, engine.OpSame})
	Equal(t, "requests", c.web.Requests()[before:], []string{"list"})
}

func TestAReleaseRestartsTheWorkloadsThatAskForIt(t *testing.T) {
	r := start(t).release()
	chart := "chart: " + webChart(r.Space, greeting, Files{
		"templates/asks.yaml": idleReader("asks", asksForRestarts), "templates/plain.yaml": idleReader("plain", ""),
	}) + "\n"
	trigger := func(name string) string {
		return doc.String(r.Object("apps/v1", "Deployment", name).At("spec template metadata annotations tenon/restartedFor"))
	}
	r.up(chart)
	r.up(chart + "values: {other: 1}")
	Equal(t, "the trigger", trigger("asks"), "")

	r.up(chart + "values: {greeting: hi}")
	first := trigger("asks")
	Mentions(t, first, "ConfigMap/app")
	Mentions(t, r.logged(), "Deployment "+r.Name+"/asks: the data of ConfigMap")
	r.next()
	r.wantDiff(chart + "values: {greeting: hi}")
	r.up(chart + "forceUpdate: true\nvalues: {greeting: hi}")
	Equal(t, "the triggers", []string{trigger("asks"), trigger("plain")}, []string{first, ""})
}

func TestAReleaseRestartsOnRequestForASecretOfTheProgram(t *testing.T) {
	c := newConfigured(t, "Secret", "")
	live := c.web.live
	c.web = c.web.release()
	c.web.live, c.program = live, "chart: "+c.web.Chart("web", Files{
		"templates/web.yaml": "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web, annotations: {tenon/restartOnChange: 'true'}}\n" +
			strings.ReplaceAll(deployment("replicas: 0", "", "envFrom: [{secretRef: {name: app}}]"), "\n", " "),
	})
	c.up("stringData: {password: first}", false)
	Mentions(t, c.up("stringData: {password: second}", true), "the data of Secret "+c.web.Name+"/app has changed")
	c.web.settled(c.program)

	t.Log("a kill between the two writes")
	c.source.up("stringData: {password: third}")
	c.up("stringData: {password: third}", true)
	c.program += "\nvalues: {other: 1}"
	c.up("stringData: {password: third}", false)
}

func TestTheProgramsWorkloadRestartsForAReleasesData(t *testing.T) {
	c := newConfigured(t, "ConfigMap", deployment("replicas: 0", "", fromConfigMap))
	c.source = c.source.release()
	chart := "chart: " + webChart(c.web.Space, greeting, nil) + "\n"
	c.up(chart, false)
	c.up(chart+"values: {greeting: hi}", true)
	c.up(chart+"values: {greeting: hi, other: 1}", false)

	t.Log("a kill between the two writes")
	c.source.up(chart + "values: {greeting: hey}")
	c.up(chart+"values: {greeting: hey}", true)
}

func TestAReleaseThatPutsDataBackRestartsItsReaders(t *testing.T) {
	c, chart, data, asks := releaseWithAReader(t)
	c.up(chart, false)

	t.Log("drift that is not in the data")
	asks.Edit("kubectl-set", hotFix)
	c.source.refresh()
	c.up(chart, false)
	Omits(t, JSON(t, asks.At("spec template")), "web:fix", "restartedFor")

	for _, program := range []string{chart, chart + "values: {other: 1}"} { // with no new revision, and in an upgrade
		before := JSON(t, asks.At("spec template"))
		data.Edit("kubectl-edit", "data: {greeting: edited}")
		c.source.refresh()
		Mentions(t, c.up(program, true), "Deployment "+c.web.Name+"/asks: the data of ConfigMap")
		Equal(t, "the data, and the release's own reader is as it was", []any{data.At("data greeting"), JSON(t, asks.At("spec template")) == before}, []any{"hello", false})
	}
}

// releaseWithAReader returns a stack whose source is a Release, and that Release's program. Its chart
// has the ConfigMap app, and the Deployment asks, which reads that and asks for restarts.
func releaseWithAReader(t *testing.T) (c *configured, chart string, data, asks Object) {
	c = newConfigured(t, "ConfigMap", deployment("replicas: 0", "", fromConfigMap))
	data, asks = c.source.live, c.web.Object("apps/v1", "Deployment", "asks")
	c.source = c.source.release()
	chart = "chart: " + webChart(c.web.Space, greeting, Files{"templates/asks.yaml": idleReader("asks", asksForRestarts)}) + "\n"
	return c, chart, data, asks
}

// idleReader is a chart's Deployment that reads the ConfigMap app.
func idleReader(name, annotations string) string {
	return "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: " + name + ", annotations: {" + annotations + "}}\n" +
		strings.ReplaceAll(deployment("replicas: 0", "", fromConfigMap), "\n", " ")
}

const asksForRestarts = `tenon/restartOnChange: "true"`

func TestTheProgramsSourceCanAskForAReleasesRestart(t *testing.T) {
	c := newConfigured(t, "ConfigMap", "")
	live, declines := c.web.live, c.web.Object("apps/v1", "Deployment", "declines")
	c.web = c.web.release()
	c.web.live, c.program = live, "chart: "+c.web.Chart("web", Files{
		"templates/web.yaml": idleReader("web", ""), "templates/declines.yaml": idleReader("declines", `tenon/restartOnChange: "false"`),
	})
	c.up("data: {a: first}", false)
	c.up("data: {a: second}", false)
	c.up("{metadata: {annotations: {"+asksForRestarts+"}}, data: {a: third}}", true)
	Omits(t, JSON(t, declines.At("spec template")), "restartedFor")
}

func TestAKilledReleaseLosesNoRestart(t *testing.T) {
	c, chart, data, asks := releaseWithAReader(t)
	c.up(chart, false)
	killBeforeTheRestart := func(program string) {
		proxy := c.web.Proxy()
		proxy.Inject(onlyFor(func(req *http.Request) bool {
			return isWrite(req) && strings.HasSuffix(req.URL.Path, "/deployments/asks")
		},
			answering(http.StatusForbidden, "application/json", `{"kind": "Status", "apiVersion": "v1", "status": "Failure", "reason": "Forbidden", "code": 403}`)))
		lost := *c.source
		lost.run = through(c.web.Space, proxy)
		Mentions(t, lost.tryUp(program), "/asks")
		c.nextRun()
	}
	restartsSince := func(generation any) int64 { return doc.Int(asks.At("metadata generation")) - doc.Int(generation) }

	for _, refreshes := range []bool{false, true} {
		t.Log("while it undoes an edit, and a refresh follows:", refreshes)
		before := asks.At("metadata generation")
		data.Edit("kubectl-edit", "data: {greeting: edited}")
		c.source.refresh()
		killBeforeTheRestart(chart)
		Equal(t, "the data", data.At("data greeting"), "hello")
		if refreshes {
			c.source.refresh()
		}
		c.up(chart, true)
		Equal(t, "restarts", restartsSince(before), int64(1))
	}

	t.Log("after an upgrade, before the state is stored")
	before := asks.At("metadata generation")
	c.source.killedIn(chart + "values: {greeting: hi}")
	c.up(chart+"values: {greeting: hi}", true)
	Equal(t, "restarts", restartsSince(before), int64(1))
	c.source.settled(chart + "values: {greeting: hi}")

	t.Log("in an upgrade, with a state that has no marks")
	before = asks.At("metadata generation")
	delete(c.source.outputs.GetFields()["__tenon"].GetStructValue().GetFields(), "restart")
	killBeforeTheRestart(chart + "values: {greeting: hey}")
	c.up(chart+"values: {greeting: hey}", true)
	Equal(t, "restarts", restartsSince(before), int64(1))
}

func TestListsRestartTheirItems(t *testing.T) {
	c := newConfigured(t, "ConfigMap", "items: [{metadata: {name: web}, "+strings.ReplaceAll(deployment("replicas: 0", "", fromConfigMap), "\n", " ")+"}]")
	live := c.web.live
	c.source, c.web = c.source.resource("v1", "ConfigMapList", ""), c.web.resource("apps/v1", "DeploymentList", "")
	c.web.live = live
	items := func(app, other string) string {
		return "items: [{metadata: {name: other}, data: {a: " + other + "}}, {metadata: {name: app}, data: {a: " + app + "}}]"
	}
	c.up(items("first", "first"), false)
	c.up(items("first", "second"), false)
	c.up(items("second", "second"), true)
}

func TestStringDataFromTheOfficialProviderRestartsNothingUntilItChanges(t *testing.T) {
	const manager = "pulumi-kubernetes-00000000"
	c := newConfigured(t, "Secret", deployment("replicas: 0", "", "envFrom: [{secretRef: {name: app}}]"))
	c.source.live.Apply(manager, "stringData: {a: first}")
	c.web.live.Apply(manager, c.program)
	c.source.inherit("stringData: {a: first}", manager)
	c.web.inherit(c.program, manager)
	c.up("stringData: {a: {SECRET: first}}", false)
	c.up("{metadata: {labels: {a: b}}, stringData: {a: first}}", false)
	c.up("data: {a: Zmlyc3Q=}", false)

	Must(t, c.source.tryPreview("stringData: UNKNOWN"))
	c.web.wantDiff(c.program, restartEntry)
	c.up("stringData: {a: second}", true)
}

func TestAPostRenderersOrderDoesNotDelayARestart(t *testing.T) {
	c, chart, _, asks := releaseWithAReader(t)
	reverse := c.web.Folder(Files{"reverse": "#!/bin/sh\nawk '/^---/ {n++} {d[n] = d[n] $0 \"\\n\"} END {for (; n > 0; n--) printf \"%s\", d[n]}'"})
	chart += "postrender: " + reverse + "/reverse\n"
	c.up(chart, false)
	Mentions(t, c.up(chart+"values: {greeting: hi}", true), "Deployment "+c.web.Name+"/asks: the data of ConfigMap")
	Mentions(t, JSON(t, asks.At("spec template")), "restartedFor")
}
