package e2e

import (
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

func TestWaitsForAStateAndNotForAnEvent(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	live := p.Object("apps/v1", "Deployment", "web")
	p.program(web("web:1", "", "replicas: 2"))
	p.pulumi("up")

	t.Log("an update that changes nothing on the server waits for nothing")
	p.program(web("web:1", "", "replicas: 2, revisionHistoryLimit: 10"))
	out := p.pulumi("up")
	Mentions(t, out, "1 updated")
	Omits(t, out, "Waiting")
	Equal(t, "generation", live.At("metadata generation"), int64(1))

	t.Log("a real rollout is waited for")
	p.program(web("web:slow-2s", "", "replicas: 2"))
	Mentions(t, p.pulumi("up"), "Waiting: 1 of 2 replicas are updated")
	for _, count := range []string{"replicas", "updatedReplicas", "availableReplicas"} {
		Equal(t, count+" in the state", Find(p.stored("web"), "outputs status "+count), int64(2))
	}

	t.Log("one that never becomes ready fails at its timeout, with the cause")
	p.program(web("web:missing", `pulumi.com/timeoutSeconds: "3"`, "replicas: 2"))
	TimesOutWith(t, func() string { return p.pulumiFails("up") }, "Deployment "+p.Name+"/web", "not ready after 3s", "ImagePullBackOff", "web:missing")
	Equal(t, "old pods still serve", live.At("status availableReplicas"), int64(2))

	t.Log("an unchanged up does not call it ready, even after a refresh")
	writes := live.Writes()
	Mentions(t, p.pulumiFails("up"), "ImagePullBackOff")
	Mentions(t, p.pulumi("refresh"), "unhealthy")
	Mentions(t, p.pulumiFails("up"), "ImagePullBackOff")
	Equal(t, "writes", live.Writes(), writes)

	t.Log("going back to the last good program recovers")
	p.program(web("web:slow-2s", "", "replicas: 2"))
	p.pulumi("up")
	Equal(t, "image", live.At(podSpec+"containers web image"), "web:slow-2s")
	Equal(t, "the failed run's annotation", live.At("metadata annotations pulumi.com/timeoutSeconds"), nil)
	Equal(t, "recorded errors", p.stored("web")["initErrors"], nil)
	p.quiet(live)
}

func TestAFailedCreateIsNotOrphaned(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.program(web("web:crash", "", ""), "  options: {customTimeouts: {create: 3s, update: 3s}}")
	TimesOutWith(t, func() string { return p.pulumiFails("up") }, "not ready after 3s", "CrashLoopBackOff", "exited with code 1")
	Equal(t, "ID", p.stored("web")["id"], p.Name+"/web")

	live := p.Object("apps/v1", "Deployment", "web")
	uid := live.UID()
	p.program(web("web:1", "", ""))
	p.pulumi("up")
	Equal(t, "UID", live.UID(), uid)
	p.pulumi("destroy")
	Equal(t, "exists", live.Exists(), false)
}

func TestCtrlCDuringAWaitKeepsTheResource(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.program(web("web:unready", "", ""))
	p.interrupt("up", ctrlC, waiting)
	Mentions(t, doc.List(p.stored("web"), "initErrors"), "cancelled before it was ready")
}
