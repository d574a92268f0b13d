package e2e

import (
	"regexp"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

func TestAForbiddenReplacementKeepsTheOldObjectAndItsState(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	program := func(metadata, spec string) {
		p.program(`
			pod:
			  type: kubernetes:core/v1:Pod
			  properties:
			    metadata: {name: web, annotations: {pulumi.com/skipAwait: "true", ` + metadata + `}}
			    spec: {containers: [{name: c, image: "web:1"}], ` + spec + `}
			  options: {replaceOnChanges: [metadata.annotations]}`)
	}
	program("", "hostPID: true")
	p.pulumi("up")
	pod := p.Object("v1", "Pod", "web")
	uid := pod.UID()
	p.Object("v1", "Namespace", "$NS").Edit("admin", "metadata: {labels: {pod-security.kubernetes.io/enforce: baseline}}")

	program("", "hostPID: true, hostIPC: true")
	Mentions(t, p.pulumiFails("preview"), "left as it is", "violates PodSecurity")
	program("note: new", "hostPID: true") // only the engine knows that this replaces
	Mentions(t, p.pulumiFails("preview"), "left as it is", "violates PodSecurity")
	Mentions(t, p.pulumiFails("up"), "left as it is", "violates PodSecurity")
	Equal(t, "UID, deletion and state", []any{pod.UID(), pod.At("metadata deletionTimestamp"), p.stored("pod")["pendingReplacement"]}, []any{uid, nil, nil})
	p.pulumi("destroy")
}

func TestARenameWithNoAliasDeletesNothingThoughTheRunGoesOn(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	settings := func(name, options string) string {
		return name + `: {type: "kubernetes:core/v1:ConfigMap", properties: {metadata: {name: settings}}, options: {` + options + `}}`
	}
	p.program(settings("old", ""))
	p.pulumi("up")
	live := p.Object("v1", "ConfigMap", "settings")
	uid := live.UID()

	t.Log("the new resource has another provider process, with a parent of its own, which reaches the cluster at another address")
	p.launchProviders("command")
	p.program(`other: {type: "pulumi:providers:kubernetes", properties: {kubeconfig: `+p.Proxy().Kubeconfig(nil)+`}}`, settings("new", `provider: "${other}"`))
	Mentions(t, p.pulumiFails("up", "--continue-on-error"), "already exists", "it is not deleted")
	Equal(t, "UID, live and stored", []any{live.UID(), Find(p.stored("old"), "outputs metadata uid")}, []any{uid, uid})
	p.pulumi("destroy")
	Equal(t, "exists", live.Exists(), false)
}

func TestDoctorAndTheGuardNameWhatWouldGoWithANamespace(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	inside := p.Name + "-own"
	// The state must tell that these are the stack's own: their manager's name does not.
	settings := func(name, namespace, options string) string {
		return name + `: {type: "kubernetes:core/v1:ConfigMap", options: {` + options + `},
		  properties: {metadata: {name: ` + name + `, namespace: "` + namespace + `", annotations: {pulumi.com/patchFieldManager: team}}}}`
	}
	p.program(`space: {type: "kubernetes:core/v1:Namespace", properties: {metadata: {name: $NS-own, annotations: {pulumi.com/skipAwait: "true"}}}}`,
		settings("going", "$NS-own", ""), settings("retained", "$NS-own", "retainOnDelete: true"))
	p.pulumi("up")
	p.Object("v1", "Secret", "theirs").In(inside).Create("someone", "{}")

	Mentions(t, p.tenon("doctor"), "Namespace "+inside+": cascade", "did not make: Secret "+inside+"/theirs\n", "Findings: 0")
	Equal(t, "cascades", doc.List(Parse(t, p.tenon("doctor", "-o", "json")), "cascades"), []any{doc.Object{
		"object": "Namespace " + inside, "urn": p.stored("space")["urn"], "omitted": int64(0), "unlisted": []any{},
		"foreign": []any{"Secret " + inside + "/theirs"}, "kept": []any{"ConfigMap " + inside + "/retained"},
	}})

	p.env = append(p.env, "TENON_DELETE_GUARD=true")
	refusal := p.pulumiFails("destroy")
	Mentions(t, refusal, "deleteGuard is on", "Secret "+inside+"/theirs", "ConfigMap "+inside+"/retained")
	Omits(t, refusal, inside+"/going", "kube-root-ca.crt", "ServiceAccount")
	p.shell(regexp.MustCompile(`kubectl annotate .*`).FindString(refusal))
	Mentions(t, p.pulumi("destroy"), "also deletes", "Secret "+inside+"/theirs")
}
