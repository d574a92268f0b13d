package kubernetes_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

func TestWhatTheServerSpellsDifferentlyIsNoChange(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ apiVersion, kind, program string }{
		"quantities":  {"apps/v1", "Deployment", deployment("", "", "resources: {requests: {memory: 2048Mi, cpu: 0.5}, limits: {cpu: 1000m}}")},
		"empty lists": {"apps/v1", "Deployment", deployment("", "volumes: [], tolerations: []", "volumeMounts: [], ports: [], args: []")},
		"zeros":       {"apps/v1", "Deployment", deployment("minReadySeconds: 0", "hostNetwork: false", `env: [{name: A, value: ""}]`)},
		"nulls":       {"apps/v1", "Deployment", deployment("replicas: null", "volumes: null", "resources: {limits: null}")},
		"empty maps":  {"apps/v1", "Deployment", deployment("", "nodeSelector: {}, securityContext: {}, volumes: [{name: v, emptyDir: {}}]", "resources: {}")},
		"a default in an atomic map": {"apps/v1", "Deployment",
			deployment("", "", "env: [{name: A, valueFrom: {fieldRef: {fieldPath: metadata.name}}}], ports: [{containerPort: 80}]")},
		"a default in an atomic list": {"rbac.authorization.k8s.io/v1", "RoleBinding", "{roleRef: {kind: Role, name: r}, subjects: [{kind: User, name: u}]}"},
		"stringData":                  {"v1", "Secret", "stringData: {a: x}"},
		"base64 with line breaks":     {"v1", "Secret", `data: {a: "eHh4\neHh4"}`},
		"claim templates": {"apps/v1", "StatefulSet", deployment(
			"replicas: 0, volumeClaimTemplates: [{metadata: {name: d}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1024Mi}}}}]", "", "")},
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t).resource(c.apiVersion, c.kind, "subject")
			r.up(c.program)
			r.settled(c.program)
			r.unready = true // makes the engine call Update
			r.up(c.program)
			Equal(t, "writes", r.live.Writes(), 1)
		})

		// Here nothing vouches for the values: only their meaning can show them to be equal.
		t.Run(name+", written by another", func(t *testing.T) {
			r := start(t).resource(c.apiVersion, c.kind, "subject")
			r.live.Create("someone", strings.ReplaceAll(c.program, "cpu: 0.5", `cpu: "0.5"`))
			r.inherit(c.program, "pulumi-kubernetes-0a0b0c0d")
			r.wantDiff(c.program)
			r.unready = true
			r.up(c.program)
			r.settled(c.program)
		})
	}
}

func TestADiffNamesJustWhatChanged(t *testing.T) {
	env := func(names string) string {
		var items []string
		for _, name := range strings.Fields(names) {
			items = append(items, fmt.Sprintf("{name: %s, value: x}", name))
		}
		return "env: [" + strings.Join(items, ",") + "], "
	}
	const at = "spec.template.spec.containers[0]."
	r := start(t).resource("apps/v1", "Deployment", "web")
	r.up(deployment("", "", env("A B C")+"resources: {limits: {cpu: 1, memory: 2048Mi}}"))
	r.wantDiff(deployment("", "", env("A B C")+"resources: {limits: {cpu: 1000m, memory: 2Gi}}"))
	r.wantDiff(deployment("", "", env("NEW A B C")+"resources: {limits: {cpu: 2, memory: 2Gi}}"), "ADD "+at+"env[0]", "UPDATE "+at+"resources.limits.cpu")
	r.wantDiff(deployment("", "", env("A C")+"resources: {limits: {cpu: 1}}"), "DELETE "+at+"env[1]", "DELETE "+at+"resources.limits.memory")
	r.wantDiff(deployment("", "", env("A D C")+"resources: {limits: {cpu: 1, memory: 2Gi}}"), "UPDATE "+at+"env")
	r.wantDiff(deployment("replicas: UNKNOWN", "", "env: [{name: UNKNOWN}], resources: UNKNOWN"),
		"ADD spec.replicas", "UPDATE "+at+"env", "UPDATE "+at+"resources")
	r.wantDiff("spec: UNKNOWN", "UPDATE spec")

	reordered := deployment("", "", env("C A B")+"resources: {limits: {cpu: 1, memory: 2Gi}}")
	r.wantDiff(reordered, "UPDATE "+at+"env")
	r.up(reordered)
	Equal(t, "the first variable", doc.String(doc.List(r.live.At(container + "env"))[0], "name"), "C")

	r.up(strings.Replace(deployment("", "", ""), "name: web", "name: renamed", 1))
	Equal(t, "containers", len(doc.List(r.live.At("spec template spec containers"))), 1)
}

func TestDriftIsShownAfterARefreshAndRestored(t *testing.T) {
	run := start(t)
	r := run.resource("v1", "Service", "web")
	const program = "{metadata: {labels: {a.b/c: x, gone: x}}, spec: {ports: [{name: a, port: 80, targetPort: 8080}]}}"
	r.up(program)
	r.live.Edit("kubectl-edit", "{metadata: {labels: {a.b/c: z, gone: null, theirs: x}}, spec: {ports: [{name: b, port: 1}, {port: 80, targetPort: 8081}]}}")
	r.wantDiff(program)
	r.refresh()
	r.wantDiff(program, "ADD metadata.labels.gone", `UPDATE metadata.labels["a.b/c"]`, "UPDATE spec.ports")
	Mentions(t, run.logged(), "spec.ports[port=80,protocol=TCP].targetPort was changed outside Pulumi")
	r.up(program)
	Equal(t, "labels", r.live.At("metadata labels"), any(Parse(t, "{a.b/c: x, gone: x, theirs: x}")))
	Equal(t, "ports", []any{r.live.At("spec ports a targetPort"), r.live.At("spec ports b port")}, []any{int64(8080), int64(1)})
	r.settled(program)
}

func TestAnEmptyRuleIsNotNothing(t *testing.T) {
	r := start(t).resource("networking.k8s.io/v1", "NetworkPolicy", "policy")
	r.up("spec: {podSelector: {}, policyTypes: [Ingress], ingress: [{}]}")
	Equal(t, "rules", r.live.At("spec ingress"), any([]any{doc.Object{}}))
	const denyAll = "spec: {podSelector: {}, policyTypes: [Ingress], ingress: []}"
	r.wantDiff(denyAll, "DELETE spec.ingress[0]")
	r.up(denyAll)
	Equal(t, "rules", r.live.At("spec ingress"), nil)
	r.settled(denyAll)
}

func TestAFalseThatDiffersFromAbsenceIsAChange(t *testing.T) {
	r := start(t).resource("v1", "ServiceAccount", "account")
	r.live.Create("pulumi-kubernetes", "{}")
	r.inherit("{}", "pulumi-kubernetes")
	r.wantDiff("automountServiceAccountToken: false", "ADD automountServiceAccountToken")
}

func TestARenamedSecretKeyGoes(t *testing.T) {
	r := start(t).resource("v1", "Secret", "secret")
	r.live.Apply("pulumi-kubernetes-0a0b0c0d", "stringData: {a: x, b: x}")
	r.inherit("stringData: {a: x, b: x}", "pulumi-kubernetes-0a0b0c0d")
	r.up("stringData: {c: x, b: x}")
	Equal(t, "data", r.live.At("data"), any(Parse(t, "{b: eA==, c: eA==}")))
	r.up("stringData: {c: x}")
	Equal(t, "data", r.live.At("data"), any(Parse(t, "{c: eA==}")))
}

func TestReplacement(t *testing.T) {
	t.Parallel()
	job := func(image string) string {
		return `spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: "` + image + `"}]}}}`
	}
	claim := func(size string) string {
		return "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: " + size + "}}}"
	}
	for name, c := range map[string]struct {
		apiVersion, kind, name, before, after, diff string
	}{
		"a Job's image":           {"batch/v1", "Job", "job", job("c:1"), job("c:2"), "UPDATE_REPLACE spec.template.spec.containers[0].image"},
		"a class's parameters":    {"storage.k8s.io/v1", "StorageClass", "$NS", "{provisioner: p, parameters: {a: x}}", "{provisioner: p, parameters: {a: z}}", "UPDATE_REPLACE parameters.a"},
		"a Service's fixed IP":    {"v1", "Service", "s", "spec: {ports: [{port: 1}]}", "spec: {clusterIP: None, ports: [{port: 1}]}", "ADD_REPLACE spec.clusterIP"},
		"immutable data":          {"v1", "ConfigMap", "c", "{immutable: true, data: {a: x}}", "{immutable: true, data: {a: z}}", "UPDATE_REPLACE data.a"},
		"an auto-named Secret":    {"v1", "Secret", "", "stringData: {a: x, b: x}", "stringData: {a: x}", "DELETE_REPLACE data.b"},
		"a claim's class":         {"v1", "PersistentVolumeClaim", "c", skipAwait + claim("1Gi"), skipAwait + strings.Replace(claim("1Gi"), "{", "{storageClassName: other, ", 1), "ADD_REPLACE spec.storageClassName"},
		"not a named ConfigMap":   {"v1", "ConfigMap", "c", "data: {a: x}", "data: {a: z}", "UPDATE data.a"},
		"not a claim's size":      {"v1", "PersistentVolumeClaim", "c", claim("1Gi"), claim("2Gi"), "UPDATE spec.resources.requests.storage"},
		"not a default, declared": {"v1", "Secret", "s", "{}", "type: Opaque", "ADD type"},
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t).resource(c.apiVersion, c.kind, c.name)
			r.up(c.before)
			uid := doc.String(r.state().Object, "metadata", "uid")
			r.wantDiff(c.after, c.diff)
			r.up(c.after)
			Equal(t, "a new UID", doc.String(r.state().Object, "metadata", "uid") != uid, strings.Contains(c.diff, "REPLACE"))
			r.settled(c.after)
		})
	}

	t.Run("a StatefulSet's claims outlive it", func(t *testing.T) {
		r := start(t).resource("apps/v1", "StatefulSet", "web")
		program := func(tier, size string) string {
			return deployment("volumeClaimTemplates: [{metadata: {name: d, labels: {tier: "+tier+"}}, "+claim(size)+"}]", "", "")
		}
		r.up(program("a", "1Gi"))
		live := r.Object("v1", "PersistentVolumeClaim", "d-web-0")
		uid := live.UID()
		Mentions(t, r.diff(program("b", "2Gi")), "UPDATE_REPLACE spec.volumeClaimTemplates")
		r.up(program("b", "2Gi"))
		Equal(t, "the claim's UID and size", []any{live.UID(), live.At("spec resources requests storage")}, []any{uid, "2Gi"})
	})

	t.Run("an invalid successor destroys nothing", func(t *testing.T) {
		r := start(t).resource("batch/v1", "Job", "job")
		r.up(job("c:1"))
		Mentions(t, r.tryUp(job("")), "Job "+r.Name+"/job", "left as it is", "image: Required value")
		Equal(t, "writes", r.live.Writes(), 1)
	})

	t.Run("a server's refusal destroys nothing", func(t *testing.T) {
		r := start(t).resource("v1", "Service", "s")
		r.up("spec: {type: LoadBalancer, ports: [{port: 1}]}")
		Mentions(t, r.tryUp("spec: {type: LoadBalancer, loadBalancerClass: a.b/c, ports: [{port: 1}]}"), "loadBalancerClass")
		Equal(t, "the object exists", r.live.Exists(), true)
	})

	t.Run("drift destroys nothing", func(t *testing.T) {
		r := start(t).resource("v1", "ConfigMap", "")
		r.up("data: {a: x}")
		live := r.Object("v1", "ConfigMap", doc.String(r.state().Object, "metadata", "name"))
		live.Edit("kubectl-edit", "data: {a: z}")
		r.refresh()
		r.wantDiff("data: {a: x}", "UPDATE data.a")
		r.up("data: {a: x}")
		Equal(t, "data", live.At("data a"), "x")
	})

	t.Run("the setting keeps data mutable", func(t *testing.T) {
		r := start(t, `enableConfigMapMutable: "true"`).resource("v1", "ConfigMap", "")
		r.up("data: {a: x}")
		r.wantDiff("data: {a: z}", "UPDATE data.a")
	})
}

const skipAwait = "metadata: {annotations: {pulumi.com/skipAwait: 'true'}}\n"

func TestWhatAPersonScaledIsDrift(t *testing.T) {
	r := start(t).resource("apps/v1", "Deployment", "web")
	program := deployment("replicas: 1", "", "")
	r.up(program)
	r.Kubectl("scale", "deployment/web", "--replicas=5")
	r.refresh()
	r.wantDiff(program, "UPDATE spec.replicas")
	r.up(program)
	Equal(t, "replicas", r.live.At("spec replicas"), int64(1))
}

func TestGenerateName(t *testing.T) {
	r := start(t).resource("v1", "ConfigMap", "")
	const program = "metadata: {generateName: app-}"
	r.up(program)
	Equal(t, r.id, regexp.MustCompile(`/app-[a-z0-9]{5}$`).MatchString(r.id), true)
	r.settled(program)
}
