package kubernetes_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/tools/clientcmd/api"

	. "tenon/internal/dev/testbed"
)

const rbac = "rbac.authorization.k8s.io/v1"

func TestADeleteNamesTheFinalizerThatBlocksIt(t *testing.T) {
	r := start(t).resource("v1", "ConfigMap", "c")
	r.up("metadata: {finalizers: [example.com/stuck]}")
	r.timeout = 2
	Mentions(t, r.tryDestroy(), "finalizer example.com/stuck", "stays in the state")
	r.live.Edit("controller", "metadata: {finalizers: null}")
	r.timeout = 60
	r.destroy()
	Equal(t, "exists", r.live.Exists(), false)
}

func TestANamespaceNamesWhatBlocksItEvenToAnAccountThatMayNotWatch(t *testing.T) {
	r := start(t).resource("v1", "Namespace", "$NS-doomed")
	r.up("{}")
	blocker := r.Object("v1", "ConfigMap", "c").In(r.Name + "-doomed")
	blocker.Create("someone", "metadata: {finalizers: [example.com/stuck]}")
	r.Object(rbac, "ClusterRole", "$NS").Create("admin", "rules: [{apiGroups: [''], resources: [namespaces], verbs: [get, delete]}]")
	r.Object(rbac, "ClusterRoleBinding", "$NS").Create("admin", "{roleRef: {kind: ClusterRole, name: $NS}, subjects: [{kind: User, name: $NS}]}")
	r.run, r.timeout = configure(r.Space, "kubeconfig: "+r.Kubeconfig(func(_ *api.Cluster, user *api.AuthInfo) { user.Impersonate = r.Name })), 2
	Eventually(t, "the error names the finalizer", func() bool { return strings.Contains(fmt.Sprint(r.tryDestroy()), "example.com/stuck in 1 resource") })
	Equal(t, "finalizers", blocker.At("metadata finalizers"), any([]any{"example.com/stuck"}))
	blocker.Edit("controller", "metadata: {finalizers: null}")
	r.timeout = 120
	r.destroy()
	Equal(t, "exists", r.live.Exists(), false)
}

func TestAChildThatNeverGoesIsExplained(t *testing.T) {
	run := start(t)
	for policy, blocked := range map[string]bool{"foreground": true, "background": false, "Orphan": false} {
		name := strings.ToLower(policy)
		r := run.resource("v1", "ConfigMap", name)
		r.up("metadata: {annotations: {pulumi.com/deletionPropagationPolicy: " + policy + "}}")
		child := run.Object("v1", "ConfigMap", name+"-child")
		child.Create("controller", `metadata: {finalizers: [example.com/stuck],
			ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: `+name+`, uid: `+r.live.UID()+`, blockOwnerDeletion: true}]}`)
		if blocked {
			r.timeout = 3
			Mentions(t, r.tryDestroy(), "objects that it owns are still there", "deletionPropagationPolicy: background")
			continue
		}
		r.destroy()
		Equal(t, "the child is an orphan", child.At("metadata ownerReferences") == nil, policy == "Orphan")
	}
}

func TestADeleteEndsThoughASuccessorHasTheNameBeforeTheWatchBegins(t *testing.T) {
	t.Parallel()
	space := Use(t)
	proxy := space.Proxy()
	r := configure(space, "kubeconfig: "+proxy.Kubeconfig(nil)).resource("v1", "ConfigMap", "c")
	r.up("metadata: {finalizers: [example.com/slow]}")
	succeeded, succeed := context.WithCancel(t.Context())
	defer succeed()
	proxy.Inject(func(w http.ResponseWriter, req *http.Request, server http.Handler) {
		if req.Method == http.MethodGet {
			<-succeeded.Done()
		}
		server.ServeHTTP(w, req)
	})
	done := Meanwhile(r.tryDestroy)
	Eventually(t, "it terminates", func() bool { return r.live.At("metadata deletionTimestamp") != nil })
	r.live.Edit("controller", "metadata: {finalizers: null}")
	r.live.Create("controller", "data: {whose: theirs}")
	succeed()
	Must(t, done())
	Equal(t, "the successor", r.live.At("data whose"), "theirs")
}

func TestAHundredObjectsThatVanishAtOnceAreAllSeenToGo(t *testing.T) {
	run := start(t)
	var all errgroup.Group
	for i := range 100 {
		r := run.resource(rbac, "ClusterRoleBinding", fmt.Sprint("$NS-", i))
		all.Go(func() error { return errors.Join(r.tryUp("roleRef: {kind: ClusterRole, name: none}"), r.tryDestroy()) })
	}
	Must(t, all.Wait())
}
