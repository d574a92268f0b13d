package simulation

import (
	"fmt"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/kballard/go-shellquote"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/userdir"
)

// A World is what all histories share: the test's cluster, with a custom resource and a policy on it.
type World struct {
	// Provider is the path of a provider binary. If it is empty, the provider runs in this process.
	Provider string
	// Previews has `tenon preview` run before each update and destroy that no fault strikes. It needs the provider in this process.
	Previews bool
	client   dynamic.Interface
	// server passes a request on to the API server, with the credentials for it.
	server http.Handler

	mu     sync.Mutex
	counts map[string]int
}

const fixtures = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.simulation.example.com}
spec:
  group: simulation.example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          status: {type: object, properties: {replicas: {type: integer}}}
          spec:
            type: object
            properties:
              model: {type: string}
              size: {type: string}
              token: {type: string}
              replicas: {type: integer, default: 1}
              hosts: {type: array, items: {type: string}}
              rules:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                items: {type: object, required: [name], properties: {name: {type: string}, value: {type: string}}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: simulation}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {refused: "true"}}
    resourceRules: [{apiGroups: ["*"], apiVersions: ["*"], operations: [CREATE], resources: [deployments, statefulsets, secrets]}]
  validations: [{expression: "false", reason: Forbidden, message: this object is against the policy}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: simulation}
spec: {policyName: simulation, validationActions: [Deny]}
`

// placeSettings tell a provider where to find a `pulumi`, and where it could keep something for a later run.
var placeSettings = []string{"PATH", "HOME", "PULUMI_HOME", "TMPDIR", userdir.CacheSetting}

// NewWorld prepares the cluster that testbed.Main has started.
func NewWorld(t *testing.T, provider string) *World {
	space := testbed.Use(t).Name
	config, err := testbed.Dir.Config()
	testbed.Must(t, err)
	transport, err := rest.TransportFor(config)
	testbed.Must(t, err)
	target, err := url.Parse(config.Host)
	testbed.Must(t, err)
	w := &World{Provider: provider, counts: map[string]int{}}
	w.server = &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target) }, Transport: transport, ErrorLog: log.New(io.Discard, "", 0),
	}
	w.client, err = dynamic.NewForConfig(config)
	testbed.Must(t, err)

	t.Setenv("GOTMPDIR", testbed.Scratch) // for the histories' own folders
	// The providers in this process share its environment. So that each finds its folders empty, these are where nothing can be put.
	for _, setting := range placeSettings {
		t.Setenv(setting, filepath.Join(os.DevNull, "nowhere"))
	}

	for _, fixture := range testbed.ParseAll(t, fixtures) {
		w.applyClusterWide(t, doc.Map(fixture))
	}
	testbed.Eventually(t, "the policy takes effect", func() bool {
		refused := &unstructured.Unstructured{Object: secret.object("refused", fields{refusedLabel: `"true"`})}
		_, err := w.client.Resource(secret.resource).Namespace(space).Create(t.Context(), refused, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
		return apierrors.IsForbidden(err)
	})
	testbed.Eventually(t, "the custom resource's schema is published", func() bool {
		answer := httptest.NewRecorder()
		w.server.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "/openapi/v3", nil))
		return strings.Contains(answer.Body.String(), widget.apiVersion())
	})
	w.server = rememberDescriptions(w.server)
	return w
}

func (w *World) applyClusterWide(t *testing.T, obj doc.Object) {
	body := &unstructured.Unstructured{Object: obj}
	resource, _ := meta.UnsafeGuessKindToResource(body.GroupVersionKind())
	_, err := w.client.Resource(resource).Apply(t.Context(), body.GetName(), body, metav1.ApplyOptions{FieldManager: "simulation"})
	testbed.Must(t, err)
}

func kubeconfig(server string) string {
	return fmt.Sprintf("current-context: c\ncontexts: [{name: c, context: {cluster: c}}]\nclusters: [{name: c, cluster: {server: %q}}]\n", server)
}

func (w *World) count(what string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.counts[what]++
}

// Counts tells how often each operation, fault and violation has happened.
func (w *World) Counts() map[string]int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return maps.Clone(w.counts)
}

var namespaces atomic.Int64

// Play plays one history as a subtest, in a namespace and a stack of its own. It is safe for concurrent use.
// For an ID that is a bare seed, it returns the histories that strike each request of the seed's chosen command.
func (w *World) Play(t *testing.T, id ID) []ID {
	var requests []request
	t.Run(id.String(), func(t *testing.T) {
		h := w.newHistory(t)
		defer func() {
			if t.Failed() || testing.Verbose() {
				t.Logf("history %s:\n%s\n\nTo repeat it: %s", id, strings.Join(h.story, "\n"), w.replayCommand(id))
			}
		}()
		w.count("histories")
		h.play(id, &requests)
	})
	return variants(id, requests)
}

// The environment variables that the package's test reads.
const (
	ReplaySetting   = "TENON_SIM_REPLAY"
	ProviderSetting = "TENON_SIM_PROVIDER"
)

func (w *World) replayCommand(id ID) string {
	line := fmt.Sprintf("%s=%s go test -count=1 ./internal/dev/simulation", ReplaySetting, id)
	if w.Provider != "" {
		line = shellquote.Join(ProviderSetting+"="+w.Provider) + " " + line
	}
	return line
}

func (w *World) newHistory(t *testing.T) *history {
	name := fmt.Sprint("simulation-", namespaces.Add(1))
	w.applyClusterWide(t, doc.Object{"apiVersion": "v1", "kind": "Namespace", "metadata": doc.Object{"name": name}})
	h := &history{t: t, world: w, proxy: &proxy{server: w.server}}

	front := httptest.NewServer(h.proxy)
	t.Cleanup(func() {
		front.CloseClientConnections()
		front.Close()
	})

	h.stack = &stack{name: name, settings: doc.Object{"kubeconfig": kubeconfig(front.URL), "namespace": name}}
	h.ledger = &ledger{t: t, client: w.client, namespace: name, objects: map[address]*object{}}
	h.oracle = &oracle{ledger: h.ledger, stack: h.stack, sent: map[*resource]fields{}, forgetful: map[*resource]bool{}}
	h.oracle.violated = func(p property, text string) {
		w.count("violations of property " + string(p))
		fmt.Printf("%s breaks property %s\n", t.Name(), p) // the full report waits for the end of the sweep
		t.Fatalf("VIOLATION of property %s: %s", p, text)
	}
	return h
}
