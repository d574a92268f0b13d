package simulation

import (
	"fmt"
	"slices"
	"strings"
)

// A fault is what the proxy does to a request.
type fault string

const (
	killBefore  fault = "kill-before"  // the run dies, and the server never sees the request
	killAfter   fault = "kill-after"   // the run dies once the server has carried it out
	unavailable fault = "503"          // in the server's place, once
	timeout     fault = "504"          // once the server has carried it out
	dropped     fault = "dropped"      // the connection closes once the server has carried it out
	gateway     fault = "404"          // a gateway's plain answer to this request and all later ones of the command
	blackout    fault = "504-then-404" // the provider cannot find out what became of its write
)

var (
	writeFaults = []fault{killAfter, killBefore, timeout, blackout, dropped, unavailable, gateway}
	readFaults  = []fault{gateway, killBefore, unavailable, dropped}
)

// A request is named by its place among a command's writes, or among its reads. A dry run counts as a read.
type request struct {
	write bool
	// number counts from 1.
	number int
}

func (r request) String() string {
	if r.write {
		return fmt.Sprint("write-", r.number)
	}
	return fmt.Sprint("read-", r.number)
}

// A strike is a fault at a request. The zero value hits nothing.
type strike struct {
	at    request
	fault fault
}

// An ID determines a history. The seed chooses all up to one command, which suffers the strike.
// What follows that command depends on both.
type ID struct {
	Seed   uint64
	strike strike
}

// String returns a form such as 12, or 12/write-1/kill-after.
func (id ID) String() string {
	if id.strike.fault == "" {
		return fmt.Sprint(id.Seed)
	}
	return fmt.Sprintf("%d/%s/%s", id.Seed, id.strike.at, id.strike.fault)
}

// ParseID is the reverse of String.
func ParseID(text string) (ID, error) {
	var id ID
	var sort string
	spaced := strings.NewReplacer("/read-", " read ", "/write-", " write ", "/", " ").Replace(text)
	_, _ = fmt.Sscan(spaced, &id.Seed, &sort, &id.strike.at.number, &id.strike.fault) // the comparison below finds any mistake
	id.strike.at.write = sort == "write"
	possible := id.strike.at.number > 0 && slices.Contains(writeFaults, id.strike.fault)
	if id.String() != text || id.strike.fault != "" && !possible {
		return id, fmt.Errorf("%q is not a history such as 12 or 12/write-1/kill-after; the faults are %v", text, writeFaults)
	}
	return id, nil
}

// variants strikes each request in turn: a write with every fault, and a read with one.
func variants(seed uint64, requests []request) []ID {
	var ids []ID
	for _, at := range requests {
		faults := writeFaults
		if !at.write {
			faults = []fault{readFaults[(seed+uint64(at.number))%uint64(len(readFaults))]}
		}
		for _, f := range faults {
			ids = append(ids, ID{seed, strike{at, f}})
		}
	}
	return ids
}
