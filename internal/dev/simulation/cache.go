package simulation

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"sync"
)

// description matches the discovery documents and the schemas, which no history changes.
var description = regexp.MustCompile(`^/(api(/v1)?|apis(/[^/]+){0,2}|openapi/v3(/.*)?)$`)

// rememberDescriptions asks the server only once for what each new provider asks again.
func rememberDescriptions(server http.Handler) http.Handler {
	var answers sync.Map
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if !description.MatchString(req.URL.Path) {
			server.ServeHTTP(w, req)
			return
		}
		req.Header.Set("Accept-Encoding", "identity")
		key := [2]string{req.URL.Path, req.Header.Get("Accept")}
		known, _ := answers.Load(key)
		answer, found := known.(*httptest.ResponseRecorder)
		if !found {
			answer = httptest.NewRecorder()
			if server.ServeHTTP(answer, req); answer.Code == http.StatusOK {
				answers.Store(key, answer)
			}
		}
		maps.Copy(w.Header(), answer.Header())
		w.WriteHeader(answer.Code)
		_, _ = w.Write(answer.Body.Bytes()) // the provider may have been killed
	})
}
