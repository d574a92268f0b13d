package render

import (
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

func TestTemplatesSeeWhatHelm3Shows(t *testing.T) {
	const sub = `{"name":"sub","version":"1.0.0","maintainers":[{"name":"m","email":"m@example.com"}],"apiVersion":"v2","appVersion":"2","IsRoot":false}`
	for _, c := range []struct{ kubeVersion, expression, want string }{
		{"", "toJson .Subcharts.sub.Chart", sub},
		{"", "toJson (deepCopy .Subcharts.sub).Chart", sub},
		{"", "toYaml .Subcharts.sub.Chart.Maintainers", "- email: m@example.com\n  name: m"},
		{"", "toJson .Chart.Keywords", "null"},
		{"", "(fromYaml (toYaml .Chart)).kubeVersion", ">=1.20.0"},
		{"", `print .Chart.Name .Chart.IsRoot (index .Subcharts.sub.Chart.Maintainers 0).Name`, "parenttruem"},
		{"", `print (get .Chart "Name") (tpl "{{ .Chart.Version }}" .)`, "parent1.0.0"},
		{"1.30", ".Capabilities.KubeVersion.Version", "v1.30.0"},
		{"v1.30.2-eks-1552ad0", `print .Capabilities.KubeVersion.String " " .Capabilities.KubeVersion.Minor`, "v1.30.2-eks-1552ad0 30"},
	} {
		chart := chartOf(t, Files{
			"Chart.yaml":            "{apiVersion: v2, name: parent, version: 1.0.0, kubeVersion: '>=1.20.0'}",
			"charts/sub/Chart.yaml": "{apiVersion: v2, name: sub, version: 1.0.0, appVersion: '2', maintainers: [{name: m, email: m@example.com}]}",
			"templates/all.yaml":    "seen: {{ " + c.expression + " | toJson }}",
		})
		rendered, err := Render(t.Context(), chart, Template{Capabilities: Capabilities{KubeVersion: c.kubeVersion}})
		Must(t, err)
		Equal(t, c.expression, []any{len(rendered.Objects), doc.String(rendered.Objects[0].Object, "seen")}, []any{1, c.want})
	}
}

func TestAChartsCustomResourcesComeBeforeItsWebhooks(t *testing.T) {
	chart := chartOf(t, Files{"templates/all.yaml": "kind: ValidatingWebhookConfiguration\n---\nkind: MutatingWebhookConfiguration\n---\nkind: Issuer\n---\nkind: Service"})
	rendered, err := Render(t.Context(), chart, Template{})
	Must(t, err)
	var kinds []string
	for _, d := range rendered.Objects {
		kinds = append(kinds, doc.String(d.Object, "kind"))
	}
	Equal(t, "order", kinds, []string{"Service", "Issuer", "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"})
}
