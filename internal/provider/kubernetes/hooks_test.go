package kubernetes_test

import (
	"fmt"
	"net/http"
	"path"
	"strings"
	"sync"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/helm/hook"
	"tenon/internal/provider/kubernetes/helper"
)

// preInstall creates the child that runs a new Chart's pre-install hooks, which are given as YAML.
func (r *run) preInstall(timeout float64, secrets []string, hooks ...string) error {
	chart := helper.Chart{
		Name: "app", Namespace: r.Name, Secrets: secrets,
		Hooks: map[hook.Event][]doc.Object{}, Labels: map[hook.Event][]string{hook.PreInstall: {"some"}},
	}
	for _, text := range hooks {
		one := Parse(r.T, r.Expand(text))
		doc.Set(one, "pre-install", "metadata", "annotations", "helm.sh/hook")
		chart.Hooks[hook.PreInstall] = append(chart.Hooks[hook.PreInstall], one)
	}
	child := chart.WithHooks(nil)[0]
	Equal(r.T, "the manifests are secret", child.Inputs.HasSecret(doc.Keys("manifests")), true)
	urn := fmt.Sprintf("urn:pulumi:%s::test::kubernetes:helm.sh/v4:Chart$%s::%s", r.Name, child.Type, child.Name)
	_, err := r.provider.Create(r.T.Context(), &pulumirpc.CreateRequest{Urn: urn, Properties: child.Inputs.Encode(), Timeout: timeout})
	return err
}

func hookMetadata(name string, weight int, policies string) string {
	if policies != "" {
		policies = fmt.Sprintf(", helm.sh/hook-delete-policy: %q", policies)
	}
	return fmt.Sprintf(`metadata: {name: %s, annotations: {helm.sh/hook-weight: "%d"%s}}`, name, weight, policies)
}

func jobAsHook(name string, weight int, policies, image string) string {
	return fmt.Sprintf(`{apiVersion: batch/v1, kind: Job, %s, spec: {backoffLimit: 0, template: {spec: {restartPolicy: Never, containers: [{name: c, image: %q}]}}}}`,
		hookMetadata(name, weight, policies), image)
}

func TestHooksFollowTheirWeightsAndPolicies(t *testing.T) {
	t.Parallel()
	space := Use(t)
	proxy := space.Proxy()
	var mu sync.Mutex
	var writes []string
	proxy.Inject(func(w http.ResponseWriter, req *http.Request, server http.Handler) {
		if req.Method != http.MethodGet {
			mu.Lock()
			writes = append(writes, req.Method+" "+strings.ReplaceAll(path.Base(req.URL.Path), space.Name, "NS"))
			mu.Unlock()
		}
		server.ServeHTTP(w, req)
	})
	r := configure(space, fmt.Sprintf("kubeconfig: %q", proxy.Kubeconfig(nil)))
	hooks := []string{
		`{apiVersion: $NS.example.com/v1, kind: Widget, ` + hookMetadata("widget", 2, "") + `}`,
		jobAsHook("job", 1, "hook-succeeded", "c:1"),
		`{apiVersion: v1, kind: ServiceAccount, ` + hookMetadata("account", -1, "before-hook-creation,hook-succeeded") + `}`,
		`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, ` + hookMetadata("widgets.$NS.example.com", 0, "before-hook-creation,hook-succeeded") +
			`, ` + crd("v1: size: {type: integer}") + `}`,
	}
	Must(t, r.preInstall(60, nil, hooks...))
	Must(t, r.preInstall(60, nil, hooks...))
	mu.Lock()
	defer mu.Unlock()
	Equal(t, "writes", writes, []string{
		"POST serviceaccounts", "POST customresourcedefinitions", "POST jobs", "POST widgets", "DELETE job", "DELETE account",
		"POST serviceaccounts", "PATCH widgets.NS.example.com", "POST jobs", "DELETE widget", "POST widgets", "DELETE job", "DELETE account",
	})
}

func TestAFailedHookStopsTheRestAndShowsNoSecret(t *testing.T) {
	r := start(t)
	configMap := func(name string, weight int) string {
		return `{apiVersion: v1, kind: ConfigMap, ` + hookMetadata(name, weight, "hook-succeeded") + `}`
	}
	err := r.preInstall(60, nil, configMap("earlier", 0), jobAsHook("migrate", 1, "hook-failed", "c:crash"), configMap("later", 2))
	Mentions(t, err, "pre-install hook Job migrate failed", "BackoffLimitExceeded", "exited with code 1", "simulated crash")
	Equal(t, "jobs left", len(r.List("batch/v1", "Job")), 0)
	Equal(t, "earlier is left, later is made", []bool{r.Object("v1", "ConfigMap", "earlier").Exists(), r.Object("v1", "ConfigMap", "later").Writes() > 0}, []bool{false, false})

	err = r.preInstall(2, []string{"hunter22"}, jobAsHook("stuck", 0, "hook-succeeded", "hunter22:missing"))
	Mentions(t, err, "Job stuck failed", "not ready after 2s")
	Omits(t, err, "kubectl logs")                                                  // its container has never started
	Must(t, r.preInstall(60, nil, jobAsHook("stuck", 0, "hook-succeeded", "c:1"))) // what the last run left is not in the way

	err = r.preInstall(60, []string{"hunter 22"}, `{apiVersion: v1, kind: ConfigMap, metadata: {name: bad, labels: {a: hunter 22}}}`)
	Mentions(t, err, "ConfigMap bad failed", "[secret]")
	Omits(t, err.Error()+r.logged(), "hunter")
}
