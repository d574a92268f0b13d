package kubernetes_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

// traffic is what has gone through a proxy.
type traffic struct {
	mu       sync.Mutex
	requests []*http.Request
	answers  strings.Builder
}

type overheard struct {
	http.ResponseWriter
	*traffic
}

func (o overheard) Write(p []byte) (int, error) {
	o.mu.Lock()
	o.answers.Write(p)
	o.mu.Unlock()
	return o.ResponseWriter.Write(p)
}

func (o overheard) Unwrap() http.ResponseWriter { return o.ResponseWriter }

func overhear(proxy *Proxy) *traffic {
	seen := &traffic{}
	proxy.Inject(func(w http.ResponseWriter, req *http.Request, server http.Handler) {
		req.Header.Set("Accept-Encoding", "identity")
		seen.mu.Lock()
		seen.requests = append(seen.requests, req)
		seen.mu.Unlock()
		server.ServeHTTP(overheard{w, seen}, req)
	})
	return seen
}

func (s *traffic) count(matches func(*http.Request) bool) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(slices.DeleteFunc(slices.Clone(s.requests), func(req *http.Request) bool { return !matches(req) }))
}

func (s *traffic) mentions(text string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.Count(s.answers.String(), text)
}

func isSharedWatch(req *http.Request) bool {
	return isWatch(req) && !req.URL.Query().Has("fieldSelector") && !req.URL.Query().Has("labelSelector")
}

func TestASmallStackReceivesNothingOfItsNeighbours(t *testing.T) {
	run, proxy := behindProxy(t)
	theirs := run.Object("v1", "ConfigMap", "stranger")
	theirs.Create("someone", "{}")
	run.Object("apps/v1", "Deployment", "stranger").Create("someone", strings.ReplaceAll(deployment("", "", "image: 'c:unready'"), "web", "stranger"))
	run.Object("v1", "Service", "stranger").Create("someone", "spec: {selector: {app: stranger}, ports: [{port: 80}]}")
	seen := overhear(proxy)

	web, service, settings := run.resource("apps/v1", "Deployment", "web"), run.resource("v1", "Service", "web"), run.resource("v1", "ConfigMap", "web")
	rolledOut := web.startUp(deployment("", "", "image: 'web:slow-2s'"))
	Eventually(t, "the wait looks at pods", func() bool { return seen.mentions(`"PodList"`) > 0 })
	theirs.Edit("someone", "data: {a: b}")
	service.up("spec: {selector: {app: web}, ports: [{port: 80}]}")
	Must(t, rolledOut())
	settings.up("{}")
	Mentions(t, web.tryUp(deployment("", "", "image: 'NOT VALID'")), "InvalidImageName")
	for _, r := range []*resource{web, service, settings} {
		r.destroy()
	}
	Equal(t, "mentions of others' objects", seen.mentions("stranger"), 0)
}

func TestManyWaitsShareAWatch(t *testing.T) {
	run, proxy := behindProxy(t)
	seen := overhear(proxy)
	const count = 40
	var all errgroup.Group
	all.SetLimit(4)
	for i := range count {
		r := run.resource("v1", "ConfigMap", fmt.Sprint("c", i))
		r.up("metadata: {finalizers: [example.com/hold]}")
		all.Go(func() error {
			gone := Meanwhile(r.tryDestroy)
			Eventually(t, "the collector has finished", func() bool {
				return r.live.At("metadata deletionTimestamp") != nil && len(doc.List(r.live.At("metadata finalizers"))) == 1
			})
			return errors.Join(r.live.TryEdit("controller", "metadata: {finalizers: null}"), gone())
		})
	}
	Must(t, all.Wait())
	if watches := seen.count(isWatch); watches > count/2 || seen.count(isSharedWatch) == 0 {
		t.Errorf("%d deletes opened %d watches", count, watches)
	}
	Equal(t, "lists", seen.mentions(`"ConfigMapList"`), 0)
}

func TestASharedWatchIsGivenUpInABusyNamespace(t *testing.T) {
	run, proxy := behindProxy(t)
	seen := overhear(proxy)
	var waits []func() error
	for i := range 5 {
		waits = append(waits, run.resource("v1", "ConfigMap", fmt.Sprint("c", i)).startUp("metadata: {annotations: {pulumi.com/waitFor: 'jsonpath={.data.done}'}}"))
		Eventually(t, "it waits", func() bool { return seen.count(isWatch) > i })
	}
	Eventually(t, "a watch is shared", func() bool { return seen.count(isSharedWatch) == 1 })
	busy := run.Object("v1", "ConfigMap", "busy")
	busy.Create("someone", "{}")
	for i := range 130 {
		busy.Edit("someone", fmt.Sprintf("data: {count: '%d'}", i))
	}
	Eventually(t, "each wait has its own watch", func() bool { return seen.count(isWatch)-seen.count(isSharedWatch) >= 5 })
	busy.Edit("someone", "data: {count: afterwards}")
	for i, wait := range waits {
		run.Object("v1", "ConfigMap", fmt.Sprint("c", i)).Edit("controller", "data: {done: x}")
		Must(t, wait())
	}
	Equal(t, "mentions of the last change", seen.mentions("afterwards"), 0)
}

func TestAnUnchangedObjectCostsNoRequestOfItsOwn(t *testing.T) {
	for _, lean := range []string{"false", "true"} {
		t.Run("lean="+lean, func(t *testing.T) {
			run, proxy := behindProxy(t, "leanState: "+lean)
			type declared struct {
				*resource
				program string
			}
			stack := []declared{
				{run.crd(), crd("v1: sizes: {type: array, items: {type: integer}}")},
				{run.resource("$NS.example.com/v1", "Widget", "w"), "spec: {sizes: [1]}"},
				{run.resource("apps/v1", "Deployment", "web"), deployment("", "", "resources: {limits: {cpu: 1000m}}")},
				{run.resource("v1", "Service", "web"), "spec: {selector: {app: web}, ports: [{port: 80}]}"},
				{run.resource("v1", "Secret", ""), "stringData: {a: {SECRET: b}}"},
				{run.resource("v1", "ServicePatch", "web"), "metadata: {labels: {a: b}}"},
				{run.resource("v1", "ConfigMapList", ""), "items: [{metadata: {name: a}}, {metadata: {name: b}}]"},
			}
			for _, r := range stack {
				Must(t, r.tryUp(r.program))
			}
			for _, r := range stack {
				r.refresh()
			}
			seen, next := overhear(proxy), through(run.Space, proxy, "leanState: "+lean)
			for _, r := range stack {
				r.in(next).up(r.program)
			}
			var paths []string // besides discovery, one read of metadata for each kind that is waited for
			for _, req := range seen.requests {
				if strings.Contains(req.Header.Get("Accept"), "PartialObjectMetadataList") {
					paths = append(paths, path.Base(req.URL.Path))
				} else if strings.Count(req.URL.Path, "/") > 3 {
					paths = append(paths, req.Method+" "+req.URL.Path)
				}
			}
			Equal(t, "requests", paths, []string{"customresourcedefinitions", "deployments", "services"})
		})
	}
}

func TestAListsItemsAreUnderWayTogether(t *testing.T) {
	run, proxy := behindProxy(t)
	r := run.resource("v1", "ConfigMapList", "")
	// together holds back the requests of one method for the items until those of all three have come.
	together := func(method string) {
		var arrived atomic.Int32
		all, release := context.WithCancel(t.Context())
		t.Cleanup(release)
		proxy.Inject(func(w http.ResponseWriter, req *http.Request, server http.Handler) {
			if req.Method == method && strings.Contains(req.URL.Path, "/configmaps/") {
				if arrived.Add(1) == 3 {
					release()
				}
				<-all.Done()
			}
			server.ServeHTTP(w, req)
		})
	}
	together(http.MethodPatch)
	Must(t, r.tryUp("items: [{metadata: {name: c}}, {metadata: {name: a}}, {metadata: {name: b}}]"))
	together(http.MethodGet)
	r.refresh()
	var names []string
	for _, item := range doc.List(r.state().Object, "items") {
		names = append(names, doc.String(item, "metadata", "name"))
	}
	Equal(t, "the order", names, []string{"c", "a", "b"})
	together(http.MethodDelete)
	r.destroy()
}
