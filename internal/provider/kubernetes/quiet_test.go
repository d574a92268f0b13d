package kubernetes_test

import (
	"fmt"
	"strings"
	"testing"

	. "tenon/internal/dev/testbed"
)

func TestAYieldIsSaidOnceWithTheWayToEndIt(t *testing.T) {
	r := start(t)
	web := r.resource("apps/v1", "Deployment", "web")
	web.up(notWaiting + "\n" + deployment("replicas: 2", "", ""))
	web.live.Edit("autoscaler", "spec: {replicas: 4}", "scale")
	web.refresh()
	web.live.Edit("autoscaler", "spec: {replicas: 5}", "scale")
	web.up(notWaiting + "\n" + deployment("replicas: 2, minReadySeconds: 1", "", ""))
	said := r.logged()
	Equal(t, "lines about the field", strings.Count(said, "spec.replicas is left to autoscaler"), 1)
	Mentions(t, said, "drop `replicas`")
	web.up(notWaiting + "\n" + deployment("", "", ""))
	Equal(t, "replicas once they are dropped", web.live.At("spec replicas"), int64(5))
}

func TestAMoveOutOfAReleaseIsSaidInOneLine(t *testing.T) {
	r := start(t, "upsertExistingObjects: true")
	app := r.release()
	app.up("chart: " + r.Chart("maps", Files{"templates/maps.yaml": "{{ range until 5 }}\n---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: map{{ . }} }}\n{{ end }}"}))
	for i := range 5 {
		r.resource("v1", "ConfigMap", fmt.Sprint("map", i)).up("data: {k: v}")
	}
	app.destroy()
	said := r.logged()
	Mentions(t, said, "and 4 more are not deleted")
	Equal(t, "lines", strings.Count(said, "not deleted"), 1)
}

func TestAnErrorsAdviceHasTheCommand(t *testing.T) {
	res := start(t).resource("v1", "ConfigMap", "taken")
	res.live.Create("someone", "data: {k: v}")
	Mentions(t, res.tryUp("data: {k: v}"), "pulumi config set kubernetes:upsertExistingObjects true --stack "+res.Name)
}

func TestAReleasesNotesAreShownOnceAndMasked(t *testing.T) {
	r := start(t)
	app := r.release()
	r.Object("v1", "Secret", "theirs").Create("someone", "stringData: {key: hidden-looked-up}")
	chart := "chart: " + webChart(r.Space, greeting, Files{
		"templates/db.yaml": "{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {password: {{ .Values.plain }} }}",
		"templates/NOTES.txt": `Visit {{ .Values.site }} now.
			{{ .Values.token }} {{ upper .Values.token }} {{ trunc 8 .Values.token }} hidden{{ randAlphaNum 12 }} {{ .Values.plain }}
			{{ (lookup "v1" "Secret" .Release.Namespace "theirs").data.key | b64dec }}`,
	})
	up := func(values string) string {
		app.run = configure(r.Space)
		program := chart + "\nvalues: {token: {SECRET: hidden-token}, plain: hidden-in-a-secret, " + values + "}"
		Must(t, app.tryPreview(program))
		Omits(t, app.logged(), "Visit")
		app.up(program)
		said := app.logged()
		Omits(t, said, "hidden", "HIDDEN")
		return said
	}
	Mentions(t, up("site: shop.example"), "Visit shop.example now.", "[secret]")
	Omits(t, up("site: shop.example, greeting: hi"), "Visit")
	Mentions(t, up("site: store.example"), "Visit store.example now.")
}
