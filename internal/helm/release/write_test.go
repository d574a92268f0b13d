package release

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	"tenon/internal/kube/object"
)

func TestAnAnnotationThatIsNoStringIsRefused(t *testing.T) {
	b := newBench(t)
	Mentions(t, b.write(b.mapChart("", Files{
		"templates/lb.yaml": "{apiVersion: v1, kind: Service, metadata: {name: lb, annotations: {lb.test/internal: true, lb.test/subnet: private}}, spec: {ports: [{port: 80}]}}",
	}), ""), "Service lb", "lb.test/internal", "quotes")
	Equal(t, "a release exists", b.last().Exists(), false)
}

func TestAnUpgradeThatCannotBeMadeChangesNoCRD(t *testing.T) {
	b := newBench(t)
	b.release.Settings.CRDs = CRDsAlways
	Must(t, b.write(b.mapChart("", Files{"crds/widgets.yaml": widgets("old")}), ""))
	b.Object("v1", "ConfigMap", "theirs").Create("stranger", "{}")
	for want, template := range map[string]string{"broken": `{{ fail "broken" }}`, "already exists": "{apiVersion: v1, kind: ConfigMap, metadata: {name: theirs}}"} {
		Mentions(t, b.write(b.mapChart("", Files{"crds/widgets.yaml": widgets("added"), "templates/more.yaml": template}), ""), want)
		Omits(t, b.Object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "widgets.$NS.example.com").At("spec"), "added")
	}
}

func claim(annotations string) string {
	return "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, annotations: {" + annotations + "}},\n" +
		"spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}\n---\n"
}

func (b *bench) hasClaim() bool {
	live := b.Object("v1", "PersistentVolumeClaim", "data")
	return live.Exists() && !object.Terminating(live.Get())
}

func TestAnUninstallLeavesAnObjectWithAnyResourcePolicy(t *testing.T) {
	b := newBench(t)
	b.release.Options.SkipAwait = true
	Must(t, b.write(b.mapChart("", Files{"templates/claim.yaml": claim(`helm.sh/resource-policy: "true"`)}), ""))
	Must(t, b.release.Uninstall(t.Context(), b.last()))
	Equal(t, "the claim exists", b.hasClaim(), true)
}

func TestAnUpgradeSparesAClaimThatAnotherReleaseHasBegunToTakeOver(t *testing.T) {
	b := newBench(t)
	b.release.Options.SkipAwait = true
	Must(t, b.write(b.mapChart("", Files{"templates/claim.yaml": claim("")}), ""))
	other := b.release
	other.Name, other.Options.TakeOwnership = "other", true
	ctx, cancel := context.WithCancel(t.Context())
	chart := b.load(b.Chart("other", Files{"templates/all.yaml": claim("") + job("first", "helm.sh/hook: pre-install", "c:slow-60s")}))
	done := Meanwhile(func() error {
		_, err := other.Write(ctx, chart, nil, nil, true)
		return err
	})
	Eventually(t, "its hook runs", b.Object("batch/v1", "Job", "first").Exists)
	Must(t, b.write(b.mapChart("", nil), ""))
	cancel()
	Mentions(t, done(), "pre-install")
	Equal(t, "the claim exists", b.hasClaim(), true)
}

func TestAggregatedRolesDoNotComeBack(t *testing.T) {
	b := newBench(t)
	var roles strings.Builder
	for i := range 8 {
		fmt.Fprintf(&roles, `{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: $NS-all-%[1]d}, aggregationRule: {clusterRoleSelectors: [{matchLabels: {of: $NS}}]}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: $NS-part-%[1]d, labels: {of: $NS}}, rules: [{apiGroups: [""], resources: [r%[1]d], verbs: [get]}]}
---
`, i)
	}
	chart := b.Chart("roles", Files{"templates/roles.yaml": roles.String()})
	for range 3 {
		Must(t, b.write(chart, ""))
		Eventually(t, "the rules are gathered", func() bool {
			return len(doc.List(b.Object("rbac.authorization.k8s.io/v1", "ClusterRole", "$NS-all-7").At("rules"))) == 8
		})
		Must(t, b.release.Uninstall(t.Context(), b.last()))
		Omits(t, b.Kubectl("get", "clusterroles", "--output=name"), b.Name+"-")
	}
}

// database has a password in a Secret and in a URL, and a certificate that is valid for ten days.
func (b *bench) database() string {
	b.release.Settings.KeepGenerated = true
	return b.Chart("db", Files{"templates/all.yaml": `{{ $p := randAlphaNum 16 }}{{ $c := genSelfSignedCertWithKey "db" nil nil 10 (genPrivateKey "ecdsa") }}
		{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {password: {{ quote $p }}, cert: {{ quote $c.Cert }}, key: {{ quote $c.Key }} }}
		---
		{apiVersion: v1, kind: ConfigMap, metadata: {name: app, annotations: {roll: {{ randAlphaNum 9 | quote }} }}, data: {url: "db://{{ $p }}@{{ .Values.host }}"}}`})
}

func TestAnUpgradeKeepsWhatTheChartGenerates(t *testing.T) {
	for name, install := range map[string]func(b *bench, chart string){
		"we installed it":   func(b *bench, chart string) { Must(b.T, b.write(chart, "")) },
		"helm installed it": func(b *bench, chart string) { b.Helm("install", "app", chart) },
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t)
			chart, secret, config := b.database(), b.Object("v1", "Secret", "db"), b.Object("v1", "ConfigMap", "app")
			install(b, chart)
			data, roll := secret.At("data"), config.At("metadata annotations roll")
			Must(t, b.write(chart, "host: a"))
			Equal(t, "data", secret.At("data"), data)
			Equal(t, "the annotation that is meant to change stays", config.At("metadata annotations roll") == roll, false)
			Equal(t, "days until renewal", time.Until(b.last().Renewal()).Round(24*time.Hour), 5*24*time.Hour)
			secret.Delete()
			Must(t, b.write(chart, "host: b"))
			Equal(t, "data after the Secret was lost", secret.At("data"), data)
		})
	}
}

func TestAPasswordThatAnotherObjectRepeatsIsMasked(t *testing.T) {
	for _, keeps := range []bool{true, false} {
		t.Run(fmt.Sprint("kept: ", keeps), func(t *testing.T) {
			b := newBench(t)
			chart, config := b.database(), b.Object("v1", "ConfigMap", "app")
			b.release.Settings.KeepGenerated = keeps
			Must(t, b.write(chart, "host: a"))
			password := doc.String(config.At("data url"))[len("db://"):][:16]
			_, err := b.release.Preview(t.Context(), b.load(chart), doc.Object{"host": "b"}, b.last(), false)
			Must(t, err)
			config.Edit("kubectl-edit", "data: {url: 'db://"+password+"@edited'}")
			findings, err := b.release.Drift(t.Context(), b.last(), func() fetch.Chart { return fetch.Chart{} })
			Must(t, err)
			Mentions(t, b.messages, "data.url: [secret] => [secret]")
			Mentions(t, DriftLines(findings), "data.url is [secret]")
			Omits(t, []any{b.messages, DriftLines(findings)}, password)
		})
	}
}
