package kubernetes_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"sync"
	"testing"
	"time"

	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

// These tests play the controllers, gateways and components of managed platforms.

func TestPatchForceAdoptsUnderAnSDKThatDid(t *testing.T) {
	run := start(t)
	const roles = "data: {mapRoles: ours}}"
	auth := run.resource("v1", "ConfigMap", "aws-auth")
	auth.live.Create("vpcLambda", "data: {mapRoles: theirs}")
	uid := auth.live.UID()
	Mentions(t, auth.tryUp("{"+forced+roles), "already exists")
	Mentions(t, auth.anotherRun("version: 4.29.0").tryUp("{"+forced+roles), "already exists")
	Mentions(t, auth.anotherRun("version: 4.19.0").tryUp("{"+roles), "already exists")

	auth = auth.anotherRun("version: 4.19.0")
	auth.up("{" + forced + roles)
	Equal(t, "UID and roles", []any{auth.live.UID(), auth.live.At("data mapRoles")}, []any{uid, "ours"})
	auth.settled("{" + forced + roles)
}

func TestAnOrdinaryUpdateOfACustomResourceChangesNoAnnotation(t *testing.T) {
	for setting, killedFields := range map[string]string{"enableServerSideApply: true": "mode: odd, ", "enableServerSideApply: false": ""} {
		t.Run(setting, func(t *testing.T) {
			run := start(t, setting)
			run.crd().up(crd("v1: " + size + ", " + parts + ", mode: {type: string, default: usual}"))
			const one, two = "spec: {parts: [{name: http}]}", "spec: {parts: [{name: http}, {name: https}]}"
			gateway := run.resource(v1, "Widget", "w")
			gateway.up(one)
			annotations := gateway.live.At("metadata annotations")
			gateway.up(two)
			gateway.live.Edit("operator", "spec: {size: 7}")
			spec := gateway.live.At("spec")

			t.Log("what a killed update has added is still taken back")
			for range 2 {
				Must(t, new(*gateway).tryUp("spec: {"+killedFields+"parts: [{name: http}, {name: https}, {name: lost}]}"))
				gateway = gateway.anotherRun(setting)
				gateway.refresh()
				gateway.up(two)
				Equal(t, "spec", gateway.live.At("spec"), spec)
				gateway.settled(two)
			}
			Equal(t, "annotations", gateway.live.At("metadata annotations"), annotations)
			Omits(t, run.logged()+gateway.logged(), "annotation")

			t.Log("a write that must change the journal says so")
			Must(t, gateway.tryPreview("spec: {mode: {SECRET: hidden}}"))
			Mentions(t, gateway.logged(), "sets the annotation tenon/journal-", "restart")
		})
	}
}

func TestASwitchGivesACustomResourceNoAnnotation(t *testing.T) {
	run := start(t)
	run.crd().up(crd("v1: " + parts))
	gateway := run.resource(v1, "Widget", "w")
	const manager, one = "pulumi-kubernetes-0123abcd", "spec: {parts: [{name: http}]}"
	gateway.live.Apply(manager, one)
	gateway.inherit(one, manager)
	gateway.killedIn("spec: {parts: [{name: http}, {name: lost}]}")
	gateway.up("spec: {parts: [{name: http}, {name: https}]}")
	Equal(t, "spec", gateway.live.At("spec"), any(Parse(t, "parts: [{name: http}, {name: https}]")))
	Equal(t, "annotations", gateway.live.At("metadata annotations"), nil)
}

// An addition is an entry that a platform's controller adds to a value which has only one owner.
type addition struct {
	apiVersion, kind, manager, path string
	// body returns an object that has the entries, and entry one entry.
	body  func(entries ...string) string
	entry string
}

func additions() map[string]addition {
	account := func(entries ...string) string {
		if entries == nil {
			return "automountServiceAccountToken: true"
		}
		return "automountServiceAccountToken: true, imagePullSecrets: [" + strings.Join(entries, ", ") + "]"
	}
	webhook := func(entries ...string) string {
		selector := ""
		if entries != nil {
			selector = ", namespaceSelector: {matchExpressions: [" + strings.Join(entries, ", ") + "]}"
		}
		return "webhooks: [{name: a.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: 'https://localhost'}" + selector + "}]"
	}
	return map[string]addition{
		"AKS":       {"admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "admissionsenforcer", "webhooks a.example.com namespaceSelector", webhook, "{key: %s, operator: DoesNotExist}"},
		"OpenShift": {"v1", "ServiceAccount", "openshift.io/image-registry-pull-secrets_service-account-controller", "imagePullSecrets", account, "{name: %s}"},
	}
}

func (a addition) with(names ...string) string {
	var entries []string
	for _, name := range names {
		entries = append(entries, fmt.Sprintf(a.entry, name))
	}
	return a.body(entries...)
}

func TestWhatAPlatformAddsToOurValueStays(t *testing.T) {
	for platform, a := range additions() {
		for _, sort := range []string{"resource", "Release"} {
			t.Run(platform+" "+sort, func(t *testing.T) {
				r := start(t, "helmDrift: mend").resource(a.apiVersion, a.kind, "$NS")
				live, program := r.live, func(label string, names ...string) string {
					return "{metadata: {labels: {edition: " + label + "}}, " + a.with(names...) + "}"
				}
				if sort == "Release" {
					r, program = r.release(), func(label string, names ...string) string {
						return "chart: " + r.Chart("app", Files{"templates/all.yaml": "{apiVersion: " + a.apiVersion + ", kind: " + a.kind +
							", metadata: {name: $NS, labels: {edition: " + label + "} }, " + a.with(names...) + " }"})
					}
				}
				write := func(manager string, names ...string) { live.Edit(manager, "{"+a.with(names...)+"}") }
				first := program("a", "ours")
				r.up(first)
				write(a.manager, "ours", "platform")
				r.settled(first)
				r.up(program("b", "ours"))
				Mentions(t, live.At(a.path), "ours", "platform")

				t.Log("a change of ours needs no force")
				changed := program("b", "other")
				r.up(changed)
				Mentions(t, live.At(a.path), "other")
				Omits(t, live.At(a.path), "ours")

				t.Log("the loss of our entry is drift, though the platform has written since")
				write(a.manager, "platform")
				r.refresh()
				r.up(changed)
				Mentions(t, live.At(a.path), "other")

				t.Log("so is an addition by anybody else")
				write("stranger", "other", "extra")
				r.refresh()
				Equal(t, "there is a diff", len(r.diff(changed)) > 0, true)

				t.Log("what we drop goes")
				write(a.manager, "other", "platform")
				r.up(program("b"))
				Omits(t, live.At(a.path), "other")
			})
		}
	}
}

func TestAnOpenShiftProjectLeavesTheState(t *testing.T) {
	run, proxy := behindProxy(t)
	run.crd().up(crd("v1: " + size))
	const status = `{"kind": "Status", "apiVersion": "v1", "metadata": {}, `
	proxy.Inject(onlyFor(pathHas("/widgets/"), func(w http.ResponseWriter, req *http.Request, server http.Handler) {
		answer := httptest.NewRecorder()
		switch server.ServeHTTP(answer, req); {
		case answer.Code == http.StatusNotFound:
			answering(404, "application/json", status+`"status": "Failure", "reason": "NotFound", "code": 404,
				"message": "namespaces \"$NAME\" not found", "details": {"name": "$NAME", "kind": "namespaces"}}`)(w, req, nil)
		case req.Method == http.MethodDelete && answer.Code == http.StatusOK:
			answering(200, "application/json", status+`"status": "Success"}`)(w, req, nil)
		default:
			answering(answer.Code, "application/json", answer.Body.String())(w, req, nil)
		}
	}))
	deleted, refreshed := run.resource(v1, "Widget", "a"), run.resource(v1, "Widget", "b")
	deleted.up("{}")
	deleted.destroy()
	Equal(t, "it exists", deleted.live.Exists(), false)

	refreshed.up("{}")
	refreshed.live.Delete()
	Must(t, refreshed.tryDestroy())
	refreshed.refresh()
	Equal(t, "its ID", refreshed.id, "")
}

func TestARenewedOIDCTokenIsStoredAndShared(t *testing.T) {
	run := start(t)
	idToken := func(expires time.Time) string {
		return "e30." + base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, `{"exp": %d}`, expires.Unix())) + ".x"
	}
	renewed := idToken(time.Now().Add(time.Hour))
	var used sync.Map
	issuer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if path.Base(req.URL.Path) != "token" {
			fmt.Fprintf(w, `{"token_endpoint": "http://%s/token"}`, req.Host)
		} else if _, again := used.LoadOrStore(req.FormValue("refresh_token"), true); again {
			http.Error(w, `{"error": "invalid_grant"}`, http.StatusBadRequest)
		} else {
			fmt.Fprintf(w, `{"access_token": "x", "refresh_token": "second", "id_token": %q}`, renewed)
		}
	}))
	defer issuer.Close()

	// Each provider has an address of its own, since client-go would share the tokens for one address within this process.
	var proxies []*Proxy
	var sandboxToken string
	for range 2 {
		proxy := run.Proxy()
		proxy.Inject(func(w http.ResponseWriter, req *http.Request, server http.Handler) {
			req.Header.Set("Authorization", strings.Replace(req.Header.Get("Authorization"), renewed, sandboxToken, 1))
			server.ServeHTTP(w, req)
		})
		proxies = append(proxies, proxy)
	}
	kubeconfig := proxies[0].Kubeconfig(func(user *api.AuthInfo) {
		sandboxToken, user.Token = user.Token, ""
		user.AuthProvider = &api.AuthProviderConfig{Name: "oidc", Config: map[string]string{
			"idp-issuer-url": issuer.URL, "client-id": "tenon", "id-token": idToken(time.Unix(1, 0)), "refresh-token": "first",
		}}
	})
	file, err := clientcmd.LoadFromFile(kubeconfig)
	Must(t, err)
	file.Clusters["other"] = &api.Cluster{Server: proxies[1].URL, CertificateAuthorityData: CertificateOf(proxies[1].Server)}
	Must(t, clientcmd.WriteToFile(*file, kubeconfig))

	one, other := run.sibling("one", "kubeconfig: "+kubeconfig), run.sibling("other", "kubeconfig: "+kubeconfig, "cluster: other")
	created := one.resource("v1", "ConfigMap", "a").startUp("{}")
	other.resource("v1", "ConfigMap", "b").up("{}")
	Must(t, created())
	file, err = clientcmd.LoadFromFile(kubeconfig)
	Must(t, err)
	stored := doc.From(file.AuthInfos[file.Contexts[file.CurrentContext].AuthInfo].AuthProvider.Config)
	Equal(t, "the stored tokens", []any{stored["id-token"], stored["refresh-token"]}, []any{renewed, "second"})
}
