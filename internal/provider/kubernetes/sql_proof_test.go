//go:build proof

package kubernetes_test

import (
	"os"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

// Package e2e/versions starts the database, and runs this test.
func TestAKilledReleaseIsResumedUnderTheSQLDriver(t *testing.T) {
	database := os.Getenv("TENON_TEST_POSTGRES")
	if database == "" {
		t.Fatal("TENON_TEST_POSTGRES must be the URL of an empty PostgreSQL database")
	}
	t.Setenv("HELM_DRIVER_SQL_CONNECTION_STRING", database)
	const sql = "helmReleaseSettings: {driver: sql}"
	r := configure(Use(t), sql).release()
	r.identity = doc.Object{}
	program := "chart: " + r.Chart("app", Files{
		"templates/map.yaml": `{apiVersion: v1, kind: ConfigMap, metadata: {name: "{{ .Release.Name }}", labels: {of: app} }, data: {v: "{{ .Values.v }}"} }`,
	}) + "\nvalues: "
	installed := func() []any {
		return ParseAll(t, r.Kubectl("get", "configmaps", "--selector=of=app", "--output=jsonpath={range .items[*]}v: {.data.v}{'\\n---\\n'}{end}"))
	}
	name := func() string { return doc.String(r.state().Object, "status", "name") }
	killedIn := func(program string) {
		Must(t, new(*r).tryUp(program))
		r.host.Kill()
		r = r.anotherRun(sql)
	}
	once := []any{doc.Object{"v": "first"}}

	killedIn(program + "{v: first}")
	Must(t, r.tryUp(program+"{v: first}"))
	Equal(t, "what is installed", installed(), once)
	r.host.End()

	t.Log("once the create is finished, a replacement is no longer taken for it")
	r = r.anotherRun(sql)
	first, lost := name(), *r
	lost.id, lost.inputs, lost.outputs = "", nil, nil
	inputs, err := lost.check(program + "{v: first}")
	Must(t, err)
	Equal(t, "a new create gets the same name", inputs.AsMap()["name"] == first, false)
	r.settled(program + "{v: first}")

	t.Log("a killed upgrade is undone when the program goes back")
	killedIn(program + "{v: second}")
	r.up(program + "{v: first}")
	Equal(t, "what is installed", installed(), once)
	r.destroy()
	Equal(t, "what is left", len(installed()), 0)
}
