package kubernetes_test

import (
	"testing"

	. "tenon/internal/dev/testbed"
)

// For --replace, replaceWith and replacementTrigger the engine asks for no diff, so it creates first even if the name is fixed.

func TestAForcedReplacementOfAFixedNameAsksForDeleteBeforeReplace(t *testing.T) {
	r := start(t)
	own, inherited := r.resource("v1", "Secret", "own"), r.resource("v1", "Secret", "inherited")
	own.up("{}")
	inherited.live.Apply("pulumi-kubernetes-0a1b2c3d", "type: Opaque")
	inherited.inherit("type: Opaque", "pulumi-kubernetes-0a1b2c3d")
	own.next()
	inherited.run = own.run
	for _, login := range []*resource{own, inherited} {
		Mentions(t, login.tryReplace("{}"), "already exists", "--replace", "deleteBeforeReplace")
	}
}

func TestAForcedReplacementThatAdoptsItsOwnObjectFails(t *testing.T) {
	login := start(t).resource("v1", "Secret", "login")
	login.up("{}")
	uid := login.uid()
	for range 2 {
		login.host.End()
		login.run = configure(login.Space, "upsertExistingObjects: true")
		Mentions(t, login.tryReplace("{}"), "it was not replaced", "deleteBeforeReplace")
		Equal(t, "UID", login.live.UID(), uid)
	}
}
