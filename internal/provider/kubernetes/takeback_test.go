package kubernetes_test

import (
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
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

func TestAReleaseTakesItsObjectBackFromAResourceThatTheProgramGaveUp(t *testing.T) {
	release := start(t).release()
	program := "chart: " + accountChart(release.Space, nil)
	release.up(program)

	t.Log("the move dies before the Release's delete, and the resource has changed a field and added one")
	account := configure(release.Space, upsert).account()
	account.up("metadata: {labels: {a: hi, added: x}}")
	account.live.Edit("kubectl-edit", "metadata: {labels: {theirs: x}}")
	uid := account.live.UID()

	account.run = configure(release.Space)
	release.in(account.run).up(program)
	account.destroy()
	labels := doc.Map(account.live.Get(), "metadata", "labels")
	Equal(t, "UID and labels", []any{account.live.UID(), labels["a"], labels["added"], labels["theirs"]}, []any{uid, "hello", nil, "x"})
	release.destroy()
	Equal(t, "exists", account.live.Exists(), false)
}
