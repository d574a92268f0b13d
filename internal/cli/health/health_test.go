package health_test

import (
	"strings"
	"testing"

	"tenon/internal/cli/health"
	. "tenon/internal/dev/testbed"
)

const objects = `
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: ConfigMap, metadata: {name: fine}}
- {apiVersion: cert-manager.io/v1, kind: Issuer, metadata: {name: new, namespace: shop}}
---
apiVersion: example.com/v1
kind: Widget
metadata: {name: stuck}
status: {conditions: [{type: Stalled, status: "True", message: "bad\e[2J size"}]}
`

func text(t *testing.T, file string, all bool) string {
	report, err := health.OfFile("file", []byte(file), nil)
	Must(t, err)
	var out strings.Builder
	Must(t, report.WriteText(&out, all))
	return out.String()
}

func TestTheWorstComesFirst(t *testing.T) {
	out := text(t, objects, false)
	Equal(t, "words", strings.Fields(out)[:3], []string{"failed", "Widget", "stuck"})
	Mentions(t, out, "Stalled is True (bad", "not ready  Issuer shop/new", "no status yet", "1 failed, 1 not ready, 1 ready")
	Omits(t, out, "fine", "\x1b")
	Mentions(t, text(t, objects, true), "ready      ConfigMap fine")
}

func TestManyFaultsFitOnAScreen(t *testing.T) {
	many := strings.Repeat(`{"apiVersion": "cert-manager.io/v1", "kind": "Issuer"}`+"\n", 100)
	Mentions(t, text(t, many, false), "and 80 more that are not ready", "100 not ready")
}

func TestAFileWithNothingToJudgeIsAnError(t *testing.T) {
	for file, complaint := range map[string]string{
		"": "file has no objects",
		"{apiVersion: v1, kind: List, items: []}": "file has no objects",
		"\n\nname: x": "lacks apiVersion or kind",
		"{apiVersion: v1, kind: Pod, metadata: {generation: n/a}}": "metadata.generation is not a whole number",
		`{"deployment": {}}`: "--export",
	} {
		_, err := health.OfFile("file", []byte(file), nil)
		Mentions(t, err, complaint)
	}
}
