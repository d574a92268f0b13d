package simulation

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"path"
	"slices"
	"strings"

	"tenon/internal/cli/doctor"
	"tenon/internal/cli/inspect"
	"tenon/internal/dev/testbed"
)

// consultDoctor checks that `tenon doctor` names what an abandoned create has left.
func (h *history) consultDoctor(export []byte, o *object) {
	h.tell("tenon doctor")
	h.world.count("doctor")
	view := httptest.NewServer(http.HandlerFunc(h.serveOwnNamespace))
	defer view.Close()
	defer view.CloseClientConnections()
	stored, err := inspect.ReadExport(export)
	testbed.Must(h.t, err)
	var options doctor.Options
	options.Target.Kubeconfig = kubeconfig(view.URL)
	report, err := doctor.Examine(h.t.Context(), stored, options)
	testbed.Must(h.t, err)
	h.oracle.judgeText("doctor's report", encode(report))
	for _, f := range report.Findings {
		h.tell("    %s: %s", f.Object, f.Problem)
	}
	if !slices.ContainsFunc(report.Findings, func(f doctor.Finding) bool {
		return slices.Contains(strings.Fields(strings.ReplaceAll(f.Object, "/", " ")), o.name) && (f.Problem == doctor.Orphan || f.Problem == doctor.LeftoverManager && o.maker == nil)
	}) {
		h.oracle.fail(sameObjects, "an interrupted create has left %s or fields of it, and doctor does not name it as an orphan", o)
	}
}

// serveOwnNamespace narrows doctor's search to this history's namespace and kinds. A
// search of the whole cluster would cost more with each history that has been played.
func (h *history) serveOwnNamespace(w http.ResponseWriter, req *http.Request) {
	group, plural := path.Split(req.URL.Path)
	switch {
	case !strings.Contains(req.Header.Get("Accept"), "PartialObjectMetadataList"):
	case !slices.ContainsFunc(kinds, func(k *kind) bool { return k.resource.Resource == plural }):
		http.Error(w, "not part of this history", http.StatusForbidden)
		return
	case plural == namespace.resource.Resource:
		req.URL.RawQuery = url.Values{"fieldSelector": {h.ledger.selector(namespace)}}.Encode()
	case !strings.Contains(group, "/namespaces/"):
		req.URL.Path = path.Join(group, "namespaces", h.ledger.namespace, plural)
	}
	h.world.server.ServeHTTP(w, req)
}
