package kubernetes_test

import (
	"testing"

	. "tenon/internal/dev/testbed"
)

func TestAResourceTakesItsObjectBackFromAReleaseThatTheProgramGaveUp(t *testing.T) {
	account := start(t).account()
	account.up(asInChart)
	uid := account.live.UID()

	t.Log("the move dies before the old resource's delete, and the Release has changed a field")
	release := configure(account.Space, upsert).release()
	release.up("values: {greeting: hi}\nchart: " + accountChart(release.Space, nil))

	account.run = configure(account.Space)
	account.refresh()
	Mentions(t, account.tryUp(asInChart), "metadata.labels.a", "patchForce")

	account.run = configure(account.Space, upsert)
	account.up(asInChart)
	release.in(account.run).destroy()
	Equal(t, "UID and label", []any{account.live.UID(), account.live.At("metadata labels a")}, []any{uid, "hello"})
	account.settled(asInChart)
	account.destroy()
	Equal(t, "exists", account.live.Exists(), false)
}
