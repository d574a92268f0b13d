package kubernetes_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"k8s.io/client-go/tools/clientcmd/api"

	. "tenon/internal/dev/testbed"
)

const admission = "admissionregistration.k8s.io/v1"

// forbid installs a policy for creates in the namespace, and waits until it is in force. allowed is a CEL expression.
func (r *run) forbid(allowed, reason string) {
	Since(r.T, "1.30", "ValidatingAdmissionPolicy")
	r.Object(admission, "ValidatingAdmissionPolicy", "$NS").In("").Create("admin", fmt.Sprintf(`spec: {
		matchConstraints: {resourceRules: [{apiGroups: ["*"], apiVersions: ["*"], operations: [CREATE], resources: [pods, deployments, services, configmaps]}]},
		validations: [{expression: %q, reason: %s, messageExpression: "'the team forbids it' + (has(object.data) ? ': ' + object.data.a : '')"}]}`,
		"!object.metadata.name.startsWith('canary') && ("+allowed+")", reason))
	r.Object(admission, "ValidatingAdmissionPolicyBinding", "$NS").In("").Create("admin",
		`spec: {policyName: $NS, validationActions: [Deny], matchResources: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}}}`)
	tries := 0
	Eventually(r.T, "the policy is in force", func() bool {
		tries++
		return r.Object("v1", "ConfigMap", fmt.Sprint("canary-", tries)).TryApply("testbed", "{}") != nil
	})
}

// anotherRun returns the resource as a new run of the engine has it.
func (r *resource) anotherRun(settings ...string) *resource {
	next := *r
	next.run = configure(r.Space, settings...)
	return &next
}

// tryDeleteFirst makes the calls of a replacement that the engine decides on by itself, as for
// replaceOnChanges: it checks the new inputs with no old ones, deletes, and creates.
func (r *resource) tryDeleteFirst(program string) error {
	goal := r.goal(program)
	goal.Replace, goal.DeleteBeforeReplace = true, true
	_, err := r.deploy(goal, false)
	return err
}

func barePod(image, spec, container string) string {
	return skipAwait + `spec: {terminationGracePeriodSeconds: 0, containers: [{name: c, image: "` + image + `", ` + container + `}], ` + spec + `}`
}

func TestAReplacementThatAPolicyForbidsDeletesNothing(t *testing.T) {
	for _, reason := range []string{"Forbidden", "Invalid", "RequestEntityTooLarge"} {
		t.Run(reason, func(t *testing.T) {
			r := start(t).resource("v1", "Pod", "team-web")
			r.up(barePod("web:1", "", ""))
			uid := r.live.UID()
			r.forbid("object.metadata.name.startsWith('team-') && object.spec.containers[0].image != 'web:bad'", reason)

			Mentions(t, r.anotherRun().tryPreview(barePod("web:bad", "", "")), "left as it is", "the team forbids it")
			Mentions(t, r.anotherRun().tryDeleteFirst(barePod("web:bad", "", "")), "left as it is", "the team forbids it")
			Equal(t, "UID", r.live.UID(), uid)

			r = r.anotherRun()
			r.up(barePod("web:2", "", "")) // the policy would refuse a dry run under any other name
			Equal(t, "image", r.live.At("spec containers c image"), "web:2")
			Omits(t, r.logged(), "could not")
		})
	}
}

func TestOnlyADeleteThatMakesRoomIsRefusedForThePolicy(t *testing.T) {
	run := start(t)
	fixed, named := run.resource("v1", "ConfigMap", "c"), run.resource("v1", "ConfigMap", "")
	named.urn += "-2"
	fixed.up("data: {a: old}")
	named.up("data: {a: old}")
	run.forbid("object.data.a == 'new'", "Forbidden")

	err := fixed.anotherRun().tryDeleteFirst("data: {a: {SECRET: hidden-password}}")
	Mentions(t, err, "the team forbids it: [secret]")
	Omits(t, err, "hidden-password")

	named.anotherRun().up("data: {a: new}") // it creates first, and deletes after
	again := fixed.anotherRun()
	again.wantDiff("data: {a: old}")
	again.destroy()
	Equal(t, "exists", fixed.live.Exists(), false)
}

func TestAPolicyThatTheRunChangesOnlyWarnsUntilTheDelete(t *testing.T) {
	r := start(t).resource("v1", "Pod", "web")
	r.up(barePod("web:1", "", ""))
	r.forbid("false", "Forbidden")
	r = r.anotherRun()
	_, err := r.resource(admission, "ValidatingAdmissionPolicy", "$NS").check("spec: {}")
	Must(t, err)
	Must(t, r.tryPreview(barePod("web:2", "", "")))
	Mentions(t, r.logged(), "could not confirm", "the team forbids it")
	Mentions(t, r.tryDeleteFirst(barePod("web:2", "", "")), "left as it is")
}

func TestWhatTheRunMayStillCureOnlyWarnsUntilTheDelete(t *testing.T) {
	r := start(t).resource("v1", "Pod", "web")
	r.up(barePod("web:1", "", ""))
	uid := r.live.UID()
	for says, c := range map[string]struct{ spec, setting string }{
		"permission refused": {"", "kubeconfig: " + r.Account("get", "list", "watch", "delete")},
		"no PriorityClass":   {"priorityClassName: later", "context: ''"},
		`RuntimeClass "late`: {"runtimeClassName: later", "context: ''"},
	} {
		next := r.anotherRun(c.setting)
		Must(t, next.tryPreview(barePod("web:2", c.spec, "")))
		Mentions(t, next.logged(), "could not confirm", says)
		Mentions(t, next.tryDeleteFirst(barePod("web:2", c.spec, "")), "left as it is", says)
		Equal(t, "UID", r.live.UID(), uid)
	}

	next := r.anotherRun()
	Must(t, next.tryPreview(barePod("web:2", "serviceAccountName: later", "")))
	Mentions(t, next.logged(), "could not confirm", "service account")
	done := Meanwhile(func() error { return next.tryDeleteFirst(barePod("web:2", "serviceAccountName: later", "")) })
	r.Object("v1", "ServiceAccount", "later").Create("admin", "{}")
	Must(t, done())
	Equal(t, "image", r.live.At("spec containers c image"), "web:2")
}

func TestAWebhookThatIsDownOnlyWarnsUntilTheDelete(t *testing.T) {
	r := start(t).resource("v1", "Pod", "web")
	r.up(barePod("web:1", "", ""))
	uid, closed := r.live.UID(), r.Proxy()
	closed.Close()
	r.Object(admission, "ValidatingWebhookConfiguration", "$NS").Create("admin", `webhooks: [{name: down.example.com,
		sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: "`+closed.URL+`"},
		namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}},
		rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}]`)
	Eventually(t, "the webhook is in force", func() bool {
		next := r.anotherRun()
		Must(t, next.tryPreview(barePod("web:2", "", "")))
		return strings.Contains(next.logged(), "failed calling webhook")
	})
	r.timeout = 3
	Mentions(t, r.anotherRun().tryDeleteFirst(barePod("web:2", "", "")), "left as it is", "failed calling webhook")
	Equal(t, "UID", r.live.UID(), uid)
}

func TestAFullQuotaStopsAReplacementOnlyIfTheOldObjectDoesNotFreeIt(t *testing.T) {
	r := start(t).resource("v1", "Pod", "web")
	asking := func(image, cpu string) string { return barePod(image, "", "resources: {requests: {cpu: "+cpu+"}}") }
	r.up(asking("web:1", "100m"))
	r.Object("v1", "Pod", "other").Create("someone", asking("web:1", "100m"))
	quota := r.Object("v1", "ResourceQuota", "q")
	quota.Create("admin", "spec: {hard: {pods: '2', requests.cpu: 300m}}")
	// The controller counts the pods in its cache, which may lag. For minutes, only a change of the limits has it count again.
	Eventually(t, "the quota is counted", func() bool {
		quota.Edit("admin", fmt.Sprintf("spec: {hard: {secrets: %d}}", time.Now().UnixMilli()))
		return quota.At("status used pods") == "2"
	})
	Eventually(t, "the quota is in force", func() bool {
		next := r.anotherRun()
		Must(t, next.tryPreview(asking("web:2", "200m")))
		return strings.Contains(next.logged(), "exceeded quota")
	})

	Mentions(t, r.anotherRun().tryDeleteFirst(asking("web:2", "250m")), "left as it is", "exceeded quota")
	Mentions(t, r.anotherRun().tryPreview(barePod("web:2", "", "")), "left as it is", "must specify requests.cpu")
	Must(t, r.anotherRun().tryUp(asking("web:2", "200m")))
	Equal(t, "image", r.live.At("spec containers c image"), "web:2")
}

func TestAServiceKeepsItsOwnPortThroughAReplacementButCannotTakeAnothers(t *testing.T) {
	r := start(t).resource("v1", "Service", "s")
	program := func(port any, label string) string {
		return fmt.Sprintf("metadata: {labels: {l: %s}}\nspec: {type: NodePort, ports: [{port: 1, nodePort: %v}]}", label, port)
	}
	portOf := func(o Object) any { return o.At("spec ports").([]any)[0].(map[string]any)["nodePort"] }
	other := r.Object("v1", "Service", "other")
	other.Create("someone", program("null", "a"))
	r.up(program("null", "a"))
	port, uid := portOf(r.live), r.live.UID()
	r.forbid("object.metadata.labels.l != 'bad'", "Forbidden")

	Mentions(t, r.anotherRun().tryDeleteFirst(program(portOf(other), "b")), "left as it is", "already allocated")
	Mentions(t, r.anotherRun().tryDeleteFirst(program(port, "bad")), "left as it is", "the team forbids it")
	Equal(t, "UID", r.live.UID(), uid)
	Must(t, r.anotherRun().tryDeleteFirst(program(port, "b")))
	Equal(t, "port", portOf(r.live), port)
}

func TestAListLosesNoItemIfTheReplacementOfOneWouldBeRefused(t *testing.T) {
	r := start(t).resource("v1", "ConfigMapList", "")
	items := func(value string) string {
		return "items: [{metadata: {name: first}, data: {a: x}}, {metadata: {name: second}, data: {a: " + value + "}}]"
	}
	r.up(items("x"))
	first := r.Object("v1", "ConfigMap", "first")
	uid := first.UID()
	r.forbid("object.data.a != 'bad'", "Forbidden")
	Mentions(t, r.anotherRun().tryDeleteFirst(items("bad")), "ConfigMap "+r.Name+"/second", "left as it is")
	Equal(t, "UID", first.UID(), uid)
	Must(t, r.anotherRun().tryDeleteFirst(items("good")))
}

func TestTheDeleteOfAnObjectThatAnotherResourceWantsIsRefused(t *testing.T) {
	const items = "items: [{metadata: {name: c}, data: {a: x}}]"
	for name, c := range map[string]struct {
		oldType, old, newType, now string
		skipped                    bool
	}{
		"renamed":                {"ConfigMap", "data: {a: x}", "ConfigMap", "data: {a: x}", false},
		"renamed, and malformed": {"ConfigMap", "data: {a: x}", "ConfigMap", "dta: {a: x}", false},
		"renamed, and skipped":   {"ConfigMap", "data: {a: x}", "ConfigMap", "data: {a: x}", true},
		"moved into a List":      {"ConfigMap", "data: {a: x}", "ConfigMapList", items, false},
		"a renamed List":         {"ConfigMapList", items, "ConfigMapList", items, false},
	} {
		t.Run(name, func(t *testing.T) {
			old := start(t).resource("v1", c.oldType, "c")
			old.up(c.old)
			old = old.anotherRun()
			renamed := old.resource("v1", c.newType, "c")
			renamed.urn += "-renamed"
			if c.skipped {
				_, err := renamed.check(c.now)
				Must(t, err)
			} else {
				Mentions(t, renamed.tryUp(c.now), "ConfigMap "+old.Name+"/c")
			}
			live := old.Object("v1", "ConfigMap", "c")
			Mentions(t, old.tryDestroy(), "is not deleted", "aliases")
			Equal(t, "data", live.At("data a"), "x")

			old.anotherRun().destroy()
			Equal(t, "exists", live.Exists(), false)
		})
	}
}

func TestAWebhookRefusesAReplacementWhateverStatusItChooses(t *testing.T) {
	run, proxy := behindProxy(t)
	r := run.resource("v1", "ConfigMap", "c")
	r.up("{}")
	proxy.Inject(onlyFor(isWrite, answering(http.StatusInternalServerError, "application/json",
		`{"kind": "Status", "apiVersion": "v1", "status": "Failure", "code": 500, "message": "admission webhook \"a.example.com\" denied the request: no"}`)))
	Mentions(t, r.tryDeleteFirst("data: {a: b}"), "would be refused", "denied the request: no")
}

func TestAReplacementThatGetsNoDryRunDeletesNothing(t *testing.T) {
	run, proxy := behindProxy(t)
	r := run.resource("v1", "ConfigMap", "c")
	r.up("{}")
	proxy.Inject(onlyFor(func(req *http.Request) bool { return req.URL.Query().Has("dryRun") }, answering(http.StatusBadRequest, "application/json",
		`{"kind": "Status", "apiVersion": "v1", "status": "Failure", "code": 400, "message": "admission webhook a.example.com does not support dry run"}`)))
	Mentions(t, r.tryDeleteFirst("data: {a: b}"), "could not be checked", "kubectl delete configmap/c")
	Equal(t, "exists", r.live.Exists(), true)
}

func TestAReplacementThatTheStoreCannotHoldDeletesNothing(t *testing.T) {
	r := start(t).resource("batch/v1", "Job", "once")
	program := func(size int) string {
		return "spec: {suspend: true, template: {spec: {restartPolicy: Never, containers: [{name: c, image: c, args: [" + strings.Repeat("x", size) + "]}]}}}"
	}
	r.up(program(1))
	uid := r.live.UID()
	Mentions(t, r.anotherRun().tryUp(program(1600<<10)), "left as it is", "too large")
	Equal(t, "UID", r.live.UID(), uid)
}

func TestAServiceIsNotReplacedForAnAddressThatIsTaken(t *testing.T) {
	r := start(t).resource("v1", "Service", "s")
	at := func(address any) string { return fmt.Sprintf("spec: {clusterIP: %v, ports: [{port: 1}]}", address) }
	other := r.Object("v1", "Service", "$NS").In("default")
	other.Create("someone", at("null"))
	r.up(at("null"))
	uid, taken := r.live.UID(), other.At("spec clusterIP")

	Mentions(t, r.anotherRun().tryUp(at(taken)), "left as it is", "default/"+r.Name)
	if IsAtLeast(t, "1.23") { // before that, a dry run does not check the range
		Mentions(t, r.anotherRun().tryUp(at("192.0.2.1")), "left as it is")
	}
	Mentions(t, r.anotherRun().tryDeleteFirst("spec: {type: NodePort, ports: [{port: 1, nodePort: 80}]}"), "left as it is", "node port 80")
	limited := r.anotherRun("kubeconfig: " + r.Account("get", "list", "watch", "create", "patch", "delete"))
	Mentions(t, limited.tryUp(at(taken)), "could not be checked")
	Equal(t, "UID", r.live.UID(), uid)

	Must(t, limited.tryDeleteFirst(at(r.live.At("spec clusterIP"))))
	other.Delete()
	limited.anotherRun().up(at(taken))
}

func TestWhatTheDeployingAccountNeedsIsNotDeletedToMakeRoom(t *testing.T) {
	const rbac, everything = "rbac.authorization.k8s.io/v1", "rules: [{apiGroups: ['*'], resources: ['*'], verbs: ['*']}]"
	binding := func(role, account string) string {
		return "{roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: " + role + "}, subjects: [{kind: ServiceAccount, name: " + account + ", namespace: $NS}]}"
	}
	admin := start(t)
	account, role := admin.resource("v1", "ServiceAccount", "ci"), admin.resource(rbac, "Role", "old")
	own, others := admin.resource(rbac, "RoleBinding", "own"), admin.resource(rbac, "RoleBinding", "others")
	admin.Object(rbac, "Role", "new").Create("admin", everything)
	account.up("{}")
	role.up(everything)
	others.up(binding("old", "app"))
	own.up(binding("old", "ci"))
	asCI := "kubeconfig: " + admin.Kubeconfig(func(_ *api.Cluster, user *api.AuthInfo) {
		user.Impersonate = "system:serviceaccount:" + admin.Name + ":ci"
	})
	Eventually(t, "the binding is in force", func() bool { return others.anotherRun(asCI).tryUp(binding("new", "app")) == nil })

	for r, program := range map[*resource]string{own: binding("new", "ci"), role: everything, account: "{}"} {
		uid := r.live.UID()
		Mentions(t, r.anotherRun(asCI).tryDeleteFirst(program), "left as it is", "the account that runs Pulumi")
		Equal(t, "UID", r.live.UID(), uid)
	}
	own.anotherRun().up(binding("new", "ci"))
}

func TestAStatefulSetsClaimsOutliveItsReplacementButNotItsDelete(t *testing.T) {
	Since(t, retentionPolicySince, "persistentVolumeClaimRetentionPolicy")
	r := start(t).resource("apps/v1", "StatefulSet", "db")
	program := func(replicas, service string) string {
		return deployment("replicas: "+replicas+", serviceName: "+service+`, persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete},
			volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]`, "", "")
	}
	used, spare := r.Object("v1", "PersistentVolumeClaim", "data-db-0"), r.Object("v1", "PersistentVolumeClaim", "data-db-1")
	isOwned := func() bool { return used.At("metadata ownerReferences") != nil }
	r.up(program("2", "first"))
	Eventually(t, "the set owns its claims", func() bool { return isOwned() && spare.At("metadata ownerReferences") != nil })
	r.up(program("1", "first"))
	uids := []string{used.UID(), spare.UID()}

	r = r.anotherRun()
	r.up(program("1", "second"))
	Equal(t, "the claims", []string{used.UID(), spare.UID()}, uids)

	t.Log("a replacement under another name is created first")
	Eventually(t, "the new set owns the claim", isOwned)
	r = r.anotherRun()
	r.up("metadata: {name: other}\n" + program("1", "second"))
	Equal(t, "the claim, and whether it is being deleted", []any{used.UID(), used.At("metadata deletionTimestamp")}, []any{uids[0], nil})

	used = r.Object("v1", "PersistentVolumeClaim", "data-other-0")
	Eventually(t, "the third set owns its claim", isOwned)
	r.anotherRun().destroy()
	Eventually(t, "the claim goes", func() bool { return !used.Exists() })
}

func TestAStatefulSetsClaimsOutliveTheReplacementOfItsRelease(t *testing.T) {
	Since(t, retentionPolicySince, "persistentVolumeClaimRetentionPolicy")
	r := start(t).release()
	chart := "chart: " + webChart(r.Space, greeting, Files{"templates/db.yaml": "apiVersion: apps/v1\nkind: StatefulSet\nmetadata: {name: db}\n" +
		strings.ReplaceAll(deployment(`persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete},
		volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]`, "", ""), "\n", " ")})
	claim := r.Object("v1", "PersistentVolumeClaim", "data-db-0")
	isOwned := func() bool { return claim.At("metadata ownerReferences") != nil }
	r.up(chart)
	Eventually(t, "the set owns its claim", isOwned)
	uid := claim.UID()

	r = r.anotherRun()
	Must(t, r.tryDeleteFirst(chart))
	Equal(t, "the claim, and whether it is being deleted", []any{claim.UID(), claim.At("metadata deletionTimestamp")}, []any{uid, nil})

	Eventually(t, "the new set owns the claim", isOwned)
	r.anotherRun().destroy()
	Eventually(t, "the claim goes", func() bool { return !claim.Exists() })
}
