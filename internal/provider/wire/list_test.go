package wire_test

import (
	"cmp"
	"slices"
	"strconv"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"pgregory.net/rapid"

	"tenon/internal/provider/wire"
)

// A page collects the answer to one List call.
type page struct {
	grpc.ServerStream
	ids  []string
	next string
}

func (p *page) Send(response *pulumirpc.ListResponse) error {
	if result := response.GetResult(); result != nil {
		p.ids = append(p.ids, result.GetId())
	}
	p.next = response.GetContinuation().GetContinuationToken()
	return nil
}

func TestAListHasEachItemOnceHoweverItIsPaged(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const largest = 7
		// The service looks at its rows a page at a time, and its filter can leave a page empty.
		matches := rapid.SliceOfN(rapid.Bool(), 0, 40).Draw(t, "rows")
		ownSize := rapid.IntRange(0, 12).Draw(t, "the size that the service insists on")
		pager := wire.Pager{Largest: largest, Fetch: func(size int64, token string) (items []*wire.Listed, next string, _ error) {
			if size < 1 || size > largest {
				t.Fatalf("the service was asked for a page of %d", size)
			}
			from, _ := strconv.Atoi(token)
			to := min(from+cmp.Or(ownSize, int(size)), len(matches))
			for i := from; i < to; i++ {
				if matches[i] {
					items = append(items, &wire.Listed{Id: strconv.Itoa(i)})
				}
			}
			if to < len(matches) {
				next = strconv.Itoa(to)
			}
			return items, next, nil
		}}
		limit, size := rapid.Int64Range(-1, 20).Draw(t, "limit"), rapid.Int64Range(-1, 9).Draw(t, "page size")
		countsDown := rapid.Bool().Draw(t, "the caller sends what is left of the limit")

		var have, want []string
		for req := (&pulumirpc.ListRequest{Limit: limit, PageSize: size}); ; {
			var p page
			if err := pager.Answer(req, &p); err != nil {
				t.Fatal(err)
			}
			if size > 0 && int64(len(p.ids)) > size || len(p.ids) == 0 && p.next != "" {
				t.Fatalf("a page has %d items", len(p.ids))
			}
			if have, req.ContinuationToken = append(have, p.ids...), p.next; p.next == "" {
				break
			}
			if countsDown {
				req.Limit -= int64(len(p.ids))
			}
		}
		for i, match := range matches {
			if match && (limit < 1 || int64(len(want)) < limit) {
				want = append(want, strconv.Itoa(i))
			}
		}
		if !slices.Equal(have, want) {
			t.Fatalf("the list is %v, not %v", have, want)
		}
	})
}
