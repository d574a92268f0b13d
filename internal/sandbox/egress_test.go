package sandbox_test

import (
	"fmt"
	"net"
	"strings"
	"sync/atomic"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1 "k8s.io/client-go/kubernetes/typed/core/v1"

	. "tenon/internal/dev/testbed"
)

func TestMain(m *testing.M) { Main(m, nil) }

// The address 0.0.0.0 stands for every address outside loopback: the proxy refuses it like the
// others, but without the proxy a call would arrive at this test's own listener.
func TestTheAPIServerReachesOnlyLoopback(t *testing.T) {
	s := Use(t)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
	defer listener.Close()
	var calls atomic.Int64
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			calls.Add(1)
			conn.Close()
		}
	}()
	port := listener.Addr().(*net.TCPAddr).Port
	s.Object("v1", "Service", "outside").Create("admin", "spec: {type: ExternalName, externalName: 0.0.0.0}")
	service := fmt.Sprintf("service: {namespace: $NS, name: outside, port: %d}", port)

	config, err := Dir.Config()
	Must(t, err)
	core, err := corev1.NewForConfig(config)
	Must(t, err)
	callWebhook := func(name, clientConfig string) (failure error) {
		s.Object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", name).Create("admin", `webhooks: [{name: `+name+`.example.com,
			sideEffects: None, admissionReviewVersions: [v1], objectSelector: {matchLabels: {hook: `+name+`}}, clientConfig: {`+clientConfig+`},
			rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}]}]`)
		Eventually(t, "the webhook is in force", func() bool {
			failure = core.RESTClient().Post().Namespace(s.Name).Resource("configmaps").Param("dryRun", metav1.DryRunAll).
				Body([]byte(`{"metadata": {"name": "a", "labels": {"hook": "` + name + `"}}}`)).Do(t.Context()).Error()
			return failure != nil && !strings.Contains(failure.Error(), "not found") // the server learns of a new Service a moment later
		})
		return failure
	}

	const refusal = "reaches only loopback"
	Mentions(t, callWebhook("service", service), "failed calling webhook", refusal)
	Mentions(t, callWebhook("url", fmt.Sprintf("url: 'https://0.0.0.0:%d'", port)), "failed calling webhook", refusal)
	api := s.Object("apiregistration.k8s.io/v1", "APIService", "v1.outside.example.com")
	api.Create("admin", "spec: {group: outside.example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1, "+service+"}")
	Eventually(t, "the aggregated API is tried", func() bool { return strings.Contains(fmt.Sprint(api.At("status")), "FailedDiscoveryCheck") })
	Mentions(t, api.At("status"), refusal)
	Equal(t, "calls that got through", calls.Load(), int64(0))

	Omits(t, callWebhook("local", fmt.Sprintf("url: 'https://127.0.0.1:%d'", port)), refusal)
	Equal(t, "a webhook on loopback is called", calls.Load() > 0, true)
}
