package kubernetes_test

import (
	"testing"

	. "tenon/internal/dev/testbed"
)

// widgetRelease has a chart with one custom resource. With the value bad, it fails on a Service before it comes to that.
func widgetRelease(t *testing.T, settings ...string) (r *resource, program string, widget Object) {
	r = start(t, settings...).release()
	r.crd().up(crd("v1: word: {type: string}"))
	return r, "chart: " + webChart(r.Space, greeting, Files{
		"templates/widget.yaml": "{apiVersion: $NS.example.com/v1, kind: Widget, metadata: {name: w}, spec: {word: ours}}",
		"templates/bad.yaml":    "{{ if .Values.bad }}" + badService + "{{ end }}",
	}) + "\n", r.Object("$NS.example.com/v1", "Widget", "w")
}

func TestAnObjectThatAFailedRevisionNeverReachedGetsTheChartsValues(t *testing.T) {
	for name, before := range map[string]string{"install": "", "upgrade": "{}"} {
		t.Run(name, func(t *testing.T) {
			r, program, widget := widgetRelease(t)
			widget.Create("operator", "spec: {word: theirs}")
			if before != "" {
				r.up("chart: " + webChart(r.Space, greeting, nil))
			}
			Mentions(t, r.tryUp(program+"takeOwnership: true\nvalues: {bad: true}"), "Bogus")
			r.up(program + "takeOwnership: true")
			Equal(t, "word", widget.At("spec word"), "ours")
			Omits(t, r.logged(), "was removed")
		})
	}
}

func TestAFailedInstallGivesNoRightToAnObjectThatItNeverMade(t *testing.T) {
	r, program, widget := widgetRelease(t)
	Mentions(t, r.tryUp(program+"values: {bad: true}"), "Bogus")
	widget.Create("stranger", "spec: {word: theirs}")
	Mentions(t, r.tryUp(program), "Widget", "already exists", "takeOwnership")
	r.destroy()
	Equal(t, "word", widget.At("spec word"), "theirs")
}

func TestAnUpgradeMendsACustomResourceIfDriftIsToBeMended(t *testing.T) {
	r, program, widget := widgetRelease(t, "helmDrift: mend")
	r.up(program)
	widget.Edit("operator", "spec: {word: theirs}")
	r.up(program + "values: {greeting: hi}")
	Equal(t, "word", widget.At("spec word"), "ours")
	Mentions(t, r.logged(), `spec.word is "theirs", set by operator`)
}

func TestAPreviewNamesTheDeleteOfWhatAFailedUpgradeMade(t *testing.T) {
	r := start(t).release()
	const values = "\nvalues: {password: {SECRET: very-hidden}}"
	program := "chart: " + webChart(r.Space, greeting, nil) + values
	r.up(program)
	Mentions(t, r.tryUp("chart: "+webChart(r.Space, "greeting: edited", Files{
		"templates/bad.yaml":   badService,
		"templates/extra.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: leftover}}",
		"templates/named.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: '{{ .Values.password }}'}}",
	})+values), "Bogus")
	Must(t, r.tryPreview(program))
	Mentions(t, r.logged(), "- ConfigMap leftover", "- ConfigMap [secret]", `data.greeting: [secret] => "hello"`)
	Omits(t, r.logged(), "hidden")
}
