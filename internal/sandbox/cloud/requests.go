package cloud

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/json"

	"tenon/internal/doc"
)

// listRequests gives its pages in no useful order, since AWS promises none.
func (s *Server) listRequests(body []byte) (any, error) {
	var in struct {
		ResourceRequestStatusFilter struct{ Operations, OperationStatuses []string }
		NextToken                   string
		MaxResults                  int
	}
	if err := json.Unmarshal(body, &in); err != nil {
		return nil, refuse("ValidationException", "the request is not JSON")
	}
	admits := func(wanted []string, v string) bool { return len(wanted) == 0 || slices.Contains(wanted, v) }
	events := []event{}
	for token, r := range s.requests {
		filter := in.ResourceRequestStatusFilter
		if token > in.NextToken && admits(filter.Operations, r.event.Operation) && admits(filter.OperationStatuses, r.event.OperationStatus) {
			r.name(r.id)
			events = append(events, r.event)
		}
	}
	slices.SortFunc(events, func(a, b event) int { return strings.Compare(a.RequestToken, b.RequestToken) })
	const usualSize = 20
	if size := cmp.Or(in.MaxResults, usualSize); len(events) > size {
		return doc.Object{"ResourceRequestStatusSummaries": events[:size], "NextToken": events[size-1].RequestToken}, nil
	}
	return doc.Object{"ResourceRequestStatusSummaries": events}, nil
}

// naming returns the words with which a refusal names the request that is in the way.
func (s *Server) naming(r *request) string {
	if s.terse {
		return ""
	}
	return " with RequestToken " + r.event.RequestToken
}

func (s *Server) repeatsToken(body string) bool {
	var in input
	return json.Unmarshal([]byte(body), &in) == nil && s.byToken[in.ClientToken] != nil
}
