package testbed

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"tenon/internal/doc"
	"tenon/internal/sandbox"
)

// A Space is one test's namespace on the sandbox.
type Space struct {
	T    *testing.T
	Name string
	site
}

var spaces atomic.Int64

// Use marks a test as needing the cluster, and gives it a namespace.
func Use(t *testing.T) Space {
	t.Helper()
	return UseNamed(t, fmt.Sprintf("test-%d", spaces.Add(1)))
}

// UseNamed is Use for a test whose fixtures hold the namespace's name. The namespace may exist already.
func UseNamed(t *testing.T, namespace string) Space {
	t.Helper()
	if testing.Short() {
		t.Skip("-short runs only the tests that need no cluster")
	}
	return Space{t, namespace, shared}.open()
}

// Elsewhere starts a second sandbox, for a test that needs two clusters or would
// disturb the others. It returns a namespace of the same name there.
func (s Space) Elsewhere() (Space, *sandbox.Sandbox) {
	other, err := sandbox.Start(s.T.Context(), sandbox.Dir(s.T.TempDir()), io.Discard)
	Must(s.T, err)
	s.T.Cleanup(other.Stop)
	s.site, err = siteOf(other.Dir)
	Must(s.T, err)
	return s.open(), other
}

func (s Space) open() Space {
	s.Object("v1", "Namespace", s.Name).Apply("testbed", "{}")
	account := s.Object("v1", "ServiceAccount", "default")
	Eventually(s.T, "the namespace gets its account", account.Exists)
	return s
}

// Expand replaces each $NS with the namespace's name, which also serves to make cluster-wide names unique.
func (s Space) Expand(text string) string { return strings.ReplaceAll(Dedent(text), "$NS", s.Name) }

// Kubeconfig writes a copy of the sandbox's kubeconfig, with edits, and returns its path.
func (s Space) Kubeconfig(edit func(*api.Cluster, *api.AuthInfo)) string {
	config, err := clientcmd.LoadFromFile(s.dir.Kubeconfig())
	Must(s.T, err)
	context := config.Contexts[config.CurrentContext]
	context.Namespace = s.Name
	if edit != nil {
		edit(config.Clusters[context.Cluster], config.AuthInfos[context.AuthInfo])
	}
	path := filepath.Join(s.T.TempDir(), "kubeconfig")
	Must(s.T, clientcmd.WriteToFile(*config, path))
	return path
}

// Account returns a kubeconfig for a user who may only use the verbs, and only in the namespace.
func (s Space) Account(verbs ...string) string {
	name := strings.Join(verbs, "-")
	const rbac = "rbac.authorization.k8s.io/v1"
	s.Object(rbac, "Role", name).Create("testbed", `rules: [{apiGroups: ["*"], resources: ["*"], verbs: [`+strings.Join(verbs, ",")+`]}]`)
	s.Object(rbac, "RoleBinding", name).Create("testbed", `{roleRef: {kind: Role, name: `+name+`}, subjects: [{kind: User, name: `+name+`}]}`)
	Eventually(s.T, "the role takes effect", func() bool {
		review := s.Object("authorization.k8s.io/v1", "SubjectAccessReview", "").Create("testbed",
			`spec: {user: `+name+`, resourceAttributes: {namespace: $NS, resource: pods, verb: `+verbs[0]+`}}`)
		return doc.Bool(review, "status", "allowed")
	})
	return s.Kubeconfig(func(_ *api.Cluster, user *api.AuthInfo) { user.Impersonate = name })
}

// Unreachable returns a kubeconfig whose server is a closed port on loopback.
func (s Space) Unreachable() string {
	return s.Kubeconfig(func(cluster *api.Cluster, _ *api.AuthInfo) { cluster.Server = "https://127.0.0.1:1" })
}
