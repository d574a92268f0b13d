package list

import (
	"tenon/internal/provider/kubernetes/resource"
	"tenon/internal/provider/kubernetes/run"
	"tenon/internal/provider/wire"
)

// Items returns a request for each item of a stored List, as the program that was last applied would
// make it. An item that a refresh has found gone has no outputs.
func Items(r *run.Run, req *resource.Request) []*resource.Request {
	l := New(r, new(*req), func(*resource.Request) resource.Resource { return nil })
	l.req.News = req.OldInputs // ignoreChanges names items by their place in the program
	entries := itemsOf(req.Outputs)
	for _, declared := range itemsOf(req.OldInputs) {
		if indexOf(entries, declared.Object) < 0 {
			entries = append(entries, declared)
		}
	}
	requests := make([]*resource.Request, len(entries))
	for i, entry := range entries {
		requests[i] = l.item(wire.Document{}, entry.Object).req
	}
	return requests
}
