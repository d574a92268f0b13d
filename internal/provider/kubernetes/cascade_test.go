package kubernetes_test

import (
	"fmt"
	"testing"

	"k8s.io/client-go/tools/clientcmd/api"

	. "tenon/internal/dev/testbed"
)

func TestANamespaceNamesWhatWouldBeLostWithIt(t *testing.T) {
	r := start(t).resource("v1", "Namespace", "$NS-doomed")
	r.up("{}")
	inside := r.Name + "-doomed"
	own := func(run *run, apiVersion, kind, name, program string) {
		res := run.resource(apiVersion, kind, name)
		res.urn += "-" + name
		res.up("metadata: {namespace: $NS-doomed}\n" + program)
	}
	own(r.run, "v1", "Service", "ours", "spec: {clusterIP: None, selector: {app: none}}")
	own(r.run, "apps/v1", "Deployment", "ours", deployment("replicas: 0", "", ""))
	r.Object("apps/v1", "Deployment", "theirs").In(inside).Create("someone", deployment("replicas: 0", "", ""))
	r.Object("v1", "Secret", "theirs").In(inside).Create("someone", "{}")
	r.Object("v1", "Event", "noise").In(inside).Create("someone", "involvedObject: {namespace: $NS-doomed}")
	Eventually(t, "the controllers add theirs", func() bool {
		return r.Object("v1", "Endpoints", "ours").In(inside).Exists() && r.Object("v1", "ConfigMap", "kube-root-ca.crt").In(inside).Exists()
	})
	lost := r.Expand("2 objects that this stack did not make: Deployment $NS-doomed/theirs, Secret $NS-doomed/theirs\n" +
		"  - 2 objects that this stack made and does not mean to delete: Deployment $NS-doomed/ours, Service $NS-doomed/ours")

	guarded := r.anotherRun("deleteGuard: true")
	Mentions(t, guarded.tryDestroy(), "is not deleted", lost, "kubectl annotate --overwrite namespace/"+inside+" tenon/deleteGuard=false")
	Equal(t, "terminating", r.live.At("metadata deletionTimestamp"), nil)

	r.live.Edit("kubectl-annotate", "metadata: {annotations: {tenon/deleteGuard: 'false'}}")
	guarded.timeout = 0.1
	Mentions(t, guarded.tryDestroy(), "still being deleted")
	Mentions(t, guarded.logged(), "also deletes", lost)
}

func TestACRDNamesTheObjectsThatWouldBeLostWithIt(t *testing.T) {
	run := start(t)
	r := run.crd()
	r.up("metadata: {annotations: {tenon/deleteGuard: 'true'}}\n" + crd("v1: size: {type: integer}"))
	widget := func(name string) Object { return run.Object("$NS.example.com/v1", "Widget", name) }
	ownedBy := func(name, uid string) string {
		return "metadata: {ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: " + name + ", uid: " + uid + "}]}"
	}
	ours := run.resource("v1", "ConfigMap", "ours")
	ours.up("{}")
	theirs := run.Object("v1", "ConfigMap", "theirs")
	theirs.Create("someone", "{}")
	widget("derived").Create("operator", ownedBy("ours", ours.live.UID()))
	widget("theirs").Create("operator", ownedBy("theirs", theirs.UID()))
	declared := run.resource("$NS.example.com/v1", "Widget", "declared")
	declared.up("{}")

	Mentions(t, r.tryDestroy(), "deleteGuard is on",
		"1 object that this stack did not make: Widget "+run.Name+"/theirs\n", "does not mean to delete: Widget "+run.Name+"/declared\n")
	for i := range 30 {
		widget(fmt.Sprint("many-", i)).Create("someone", "{}")
	}
	Mentions(t, r.tryDestroy(), "31 objects", "and 11 more")

	for i := range 30 {
		widget(fmt.Sprint("many-", i)).Delete()
	}
	widget("theirs").Delete()
	declared.destroy()
	r.destroy()
	Omits(t, run.logged(), "also deletes")
}

func TestWhatCannotBeListedIsSaidAndStopsAGuardedDelete(t *testing.T) {
	r := start(t).resource("v1", "Namespace", "$NS-doomed")
	r.up(skipAwait)
	r.Object(rbac, "ClusterRole", "$NS").Create("admin", "rules: [{apiGroups: [''], resources: [namespaces], verbs: [get, delete]}]")
	r.Object(rbac, "ClusterRoleBinding", "$NS").Create("admin", "{roleRef: {kind: ClusterRole, name: $NS}, subjects: [{kind: User, name: $NS}]}")
	account := "kubeconfig: " + r.Kubeconfig(func(_ *api.Cluster, user *api.AuthInfo) { user.Impersonate = r.Name })
	Eventually(t, "the role takes effect", func() bool {
		review := r.Object("authorization.k8s.io/v1", "SubjectAccessReview", "").Create("testbed", "spec: {user: $NS, resourceAttributes: {resource: namespaces, verb: get}}")
		return Find(review, "status allowed") == true
	})
	Mentions(t, r.anotherRun(account, "deleteGuard: true").tryDestroy(), "is not deleted", "could not be listed", "ConfigMap, ", "may not list")
	unguarded := r.anotherRun(account)
	unguarded.destroy()
	Mentions(t, unguarded.logged(), "could not be listed")
}
