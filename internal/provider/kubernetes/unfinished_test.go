package kubernetes_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"tenon/internal/dev/engine"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/state"
)

// next ends the resource's run in order, and goes on with a new one.
func (r *resource) next() {
	r.host.End()
	r.run = configure(r.Space)
}

func (r *resource) uid() string { return doc.String(r.state().Object, "metadata", "uid") }

func TestAReplacementIsNoResumedCreate(t *testing.T) {
	web := start(t).resource("apps/v1", "Deployment", "")
	web.up(idle(""))
	first := web.Object("apps/v1", "Deployment", doc.String(web.state().Object, "metadata", "name"))
	uid, before := web.uid(), []any{first.At("metadata annotations " + journal.Key(web.manager())), nil, first.At("metadata generation")}
	Equal(t, "the labels in the outputs", doc.At(web.state().Object, "metadata", "labels"), nil)
	web.next()
	Equal(t, "journal, labels and generation", []any{first.At("metadata annotations " + journal.Key(web.manager())), first.At("metadata labels"), first.At("metadata generation")}, before)
	web.settled(idle(""))
	stored, err := state.Decode(web.state().Object, nil)
	Must(t, err)
	Equal(t, "a diff needs no plan", stored.IsSettled(), true)
	web.next()
	Must(t, web.tryReplace(idle("")))
	Equal(t, "it is the same object", web.uid() == uid, false)
	Eventually(t, "the old one has gone", func() bool { return !first.Exists() })
}

func TestAReplacementThatCouldNotBeToldFromAResumedCreateFails(t *testing.T) {
	settings := start(t).resource("v1", "ConfigMap", "")
	settings.up("{}")
	uid := settings.uid()
	settings.host.Kill()
	settings.run = configure(settings.Space)
	Mentions(t, settings.tryReplace("{}"), "it was not replaced", "run the same command again")
	Equal(t, "UID", settings.uid(), uid)
	settings.next()
	Must(t, settings.tryReplace("{}"))
	Equal(t, "it is the same object", settings.uid() == uid, false)
}

func TestOnlyARunThatEndsByItselfClearsMarks(t *testing.T) {
	for name, c := range map[string]struct {
		end     func(*engine.Host)
		resumes bool
	}{
		"in order": {(*engine.Host).End, false},
		"killed":   {(*engine.Host).Kill, true},
		"Ctrl-C":   {func(h *engine.Host) { h.Cancel(); h.End() }, true},
	} {
		t.Run(name, func(t *testing.T) {
			login := start(t).resource("v1", "Secret", "login")
			Must(t, new(*login).tryUp("{}")) // the state loses it, by a kill or by `pulumi state move`
			c.end(login.host)
			login.run = configure(login.Space)
			if err := login.tryUp("{}"); c.resumes {
				Must(t, err)
			} else {
				Mentions(t, err, "already exists", "tenon doctor --stack "+login.Name+" --renamed Secret/"+login.Name+"/login")
			}
		})
	}
}

func TestTheRunAfterAKillClearsTheMarksOfWhatWasStored(t *testing.T) {
	r := start(t)
	stored, lost, plain := r.resource("v1", "Secret", "stored"), r.resource("v1", "Secret", "lost"), r.resource("v1", "ConfigMap", "plain")
	stored.up("{}")
	Must(t, new(*lost).tryUp("{}"))
	r.host.Kill()
	r = configure(r.Space)
	stored.run, lost.run, plain.run = r, r, r
	stored.wantDiff("{}")
	Must(t, lost.tryUp("{}"))
	Must(t, plain.tryUp("{}"))
	r.host.End()
	Equal(t, "still marked", []bool{plan.IsUnfinished(stored.live.Get()), plan.IsUnfinished(lost.live.Get())}, []bool{false, false})
	Equal(t, "writes of an object that holds no data", plain.live.Writes(), 1)
}

func TestAnEngineThatSendsNoProviderIDStillResumes(t *testing.T) {
	t.Parallel()
	space := Use(t)
	old := func() *run { return newRun(space).startProvider("default", "", nil) }
	settings := old().resource("v1", "ConfigMap", "settings")
	Must(t, new(*settings).tryUp("{}"))
	settings.host.Kill()
	settings.run = old()
	settings.up("{}")
	settings.host.End()
	Mentions(t, old().resource("v1", "ConfigMap", "settings").tryUp("{}"), "already exists") // a stack of the same name
}

func TestALostAnswerDoesNotMakeAnotherStacksObjectOurs(t *testing.T) {
	const clientSide = "enableServerSideApply: false"
	theirs := start(t, clientSide).resource("v1", "ConfigMap", "c")
	theirs.up("data: {of: theirs}")
	proxy, failed := theirs.Proxy(), atomic.Bool{}
	proxy.Inject(func(w http.ResponseWriter, req *http.Request, server http.Handler) {
		if req.Method == http.MethodPost && failed.CompareAndSwap(false, true) {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		server.ServeHTTP(w, req)
	})
	ours := newRun(theirs.Space).startProvider("default", "other", []string{clientSide, "kubeconfig: " + proxy.Kubeconfig(nil)}).resource("v1", "ConfigMap", "c")
	ours.urn = strings.Replace(ours.urn, "::test::", "::other::", 1)
	writes := theirs.live.Writes()
	Mentions(t, ours.tryUp("data: {of: ours}"), "already exists")
	Equal(t, "writes, but for the refused create", theirs.live.Writes()-writes <= 1, true)
	Equal(t, "data", theirs.live.At("data of"), any("theirs"))
}

func TestAFailedCreateTellsTheRunsOtherProvidersThroughTheCluster(t *testing.T) {
	old := start(t).resource("v1", "ConfigMap", "settings")
	old.up("{}")
	old.next()
	rename := func(r *run) {
		renamed := r.resource("v1", "ConfigMap", "settings")
		renamed.urn += "-renamed"
		Mentions(t, renamed.tryUp("{}"), "already exists")
	}
	version := old.live.At("metadata resourceVersion")
	rename(configure(old.Space))
	Equal(t, "the object, after a rename under its own provider", old.live.At("metadata resourceVersion"), version)

	rename(old.sibling("other"))
	Mentions(t, old.tryDestroy(), "it is not deleted")
	old.next()
	old.destroy()
	Equal(t, "it exists after a later run's delete", old.live.Exists(), false)
}

func TestAKeptObjectThatIsTakenUpByNameIsNeverDeleted(t *testing.T) {
	const kept = "metadata: {annotations: {helm.sh/resource-policy: keep}}"
	first := start(t).resource("v1", "Secret", "data")
	first.up(kept)
	first.host.End()
	namesake := newRun(first.Space).startProvider("default", "in-another-backend", nil).resource("v1", "Secret", "data")
	namesake.up(kept)
	Mentions(t, namesake.logged(), "may have been another backend's stack")
	namesake.up("{}")
	namesake.destroy()
	Equal(t, "UID", first.live.UID(), first.uid())
}

func TestAutoNamedResourcesShareOneListingThatHasNoStranger(t *testing.T) {
	r, proxy := behindProxy(t)
	r.Object("v1", "ConfigMap", "stranger").Create("someone", "{}")
	seen := overhear(proxy)
	for i := range 20 {
		settings := r.resource("v1", "ConfigMap", "")
		settings.urn += fmt.Sprint(i)
		Must(t, settings.tryUp("{}"))
	}
	Equal(t, "lists, and mentions of the stranger", []int{seen.mentions("PartialObjectMetadataList"), seen.mentions("stranger")}, []int{1, 0})
}

func TestAnAutoNamedObjectOutlastsTwoKills(t *testing.T) {
	r := start(t)
	r.crd().up(crd("v1: " + size))
	for kind, apiVersion := range map[string]string{"Secret": "v1", "Widget": v1} {
		res := configure(r.Space).resource(apiVersion, kind, "")
		res.killedIn("{}")
		res.killedIn("{}")
		Must(t, res.tryUp("{}"))
		live := res.Object(apiVersion, kind, doc.String(res.state().Object, "metadata", "name"))
		annotations := live.At("metadata annotations")
		res.next()
		Equal(t, "objects of kind "+kind, len(r.List(r.Expand(apiVersion), kind)), 1)
		Equal(t, "labels and annotations once it is finished", []any{live.At("metadata labels"), live.At("metadata annotations")}, []any{nil, annotations})
		res.settled("{}")
	}
}
