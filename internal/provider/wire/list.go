package wire

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"math"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
)

// A ListStream carries the answer to one List call.
type ListStream = grpc.ServerStreamingServer[pulumirpc.ListResponse]

// A Listed is one result of a list. Its Id must be fit for import.
type Listed = pulumirpc.ListResponse_Result

// A Pager answers List calls from a service that lists in pages.
type Pager struct {
	// Largest is the size of the largest page to ask the service for.
	Largest int64
	// Fetch returns one of the service's pages, and the token of the next. "" names the first page, and follows the last.
	Fetch func(size int64, token string) (items []*Listed, next string, err error)
}

// A bookmark is the content of a continuation token. A service may ignore the size
// of a page that it is asked for, so a bookmark can point into one of its pages.
type bookmark struct {
	// Page is the service's token for the page, and Skip how many of its items have been sent.
	Page string
	Skip int64
	// Left is how many more items the limit allows, or 0 if there is no limit.
	Left int64
}

// Answer streams one page. It is empty only at the end of the list, since a caller may stop after the first.
func (p Pager) Answer(req *pulumirpc.ListRequest, stream ListStream) error {
	at, err := readBookmark(req.GetContinuationToken())
	if err != nil {
		return err
	}
	// The protocol has each call repeat the first one's limit, but `pulumi do` sends what is left of it.
	left, room := min(orNoLimit(req.GetLimit()), orNoLimit(at.Left)), orNoLimit(req.GetPageSize())
	for sent := false; !sent; {
		size := min(p.Largest, room)
		if at.Skip == 0 { // a page that is read again must be asked for as it was the first time
			size = min(size, left)
		}
		items, next, err := p.Fetch(size, at.Page)
		if err != nil {
			return err
		}
		for ; at.Skip < int64(len(items)) && room > 0 && left > 0; at.Skip++ {
			if err := stream.Send(&pulumirpc.ListResponse{Response: &pulumirpc.ListResponse_Result_{Result: items[at.Skip]}}); err != nil {
				return err
			}
			sent, room, left = true, room-1, left-1
		}
		if at.Skip >= int64(len(items)) {
			at.Page, at.Skip = next, 0
		}
		if left == 0 || at.Page == "" && at.Skip == 0 {
			return nil
		}
	}
	if req.GetLimit() > 0 || at.Left > 0 {
		at.Left = left
	}
	return at.send(stream)
}

func orNoLimit(n int64) int64 { return cmp.Or(max(n, 0), math.MaxInt64) }

func readBookmark(token string) (at bookmark, err error) {
	text, err := base64.RawURLEncoding.DecodeString(token)
	if token != "" && (err != nil || json.Unmarshal(text, &at) != nil || at.Skip < 0) {
		return at, errors.New("the continuation token is not one that this provider gave: start the list again")
	}
	return at, nil
}

func (b bookmark) send(stream ListStream) error {
	text, err := json.Marshal(b)
	if err != nil {
		return err
	}
	continuation := &pulumirpc.ListResponse_Continuation{ContinuationToken: base64.RawURLEncoding.EncodeToString(text)}
	return stream.Send(&pulumirpc.ListResponse{Response: &pulumirpc.ListResponse_Continuation_{Continuation: continuation}})
}

// ListUnknown answers a List call whose query is not known yet.
func ListUnknown(stream ListStream) error {
	return stream.Send(&pulumirpc.ListResponse{Response: &pulumirpc.ListResponse_Computed_{Computed: &pulumirpc.ListResponse_Computed{}}})
}
