package debuglog

import (
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// shownParameters are the query's parameters whose values are known to be no credential.
var shownParameters = []string{"dryRun", "fieldManager", "fieldValidation", "force", "limit", "resourceVersion", "watch"}

// Request logs an HTTP request that has ended. where is what may be shown of its address, and response is nil if none came.
func Request(req *http.Request, where string, response *http.Response, began time.Time) {
	if !On() {
		return
	}
	words, query := []string{req.Method, where}, req.URL.Query()
	for _, name := range slices.Sorted(maps.Keys(query)) {
		if slices.Contains(shownParameters, name) {
			words = append(words, name+"="+query.Get(name))
		}
	}
	answer := "no answer"
	if response != nil {
		answer = strconv.Itoa(response.StatusCode) + " " + http.StatusText(response.StatusCode)
	}
	Printf("request %s: %s after %s", strings.Join(words, " "), answer, time.Since(began).Round(time.Millisecond))
}
