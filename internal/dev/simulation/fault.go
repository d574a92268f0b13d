package simulation

import (
	"fmt"
	"slices"
	"strings"
)

// A fault is what the proxy does to a request.
type fault string

const (
	killBefore   fault = "kill-before"   // the run dies, and the server never sees the request
	killAfter    fault = "kill-after"    // the run dies once the server has carried it out
	killUnstored fault = "kill-unstored" // the run dies once the provider has answered the step, and before the engine has stored that
	ctrlC        fault = "ctrl-c"        // the user interrupts the run once the server has carried the request out
	unavailable  fault = "503"           // in the server's place, once
	timeout      fault = "504"           // once the server has carried it out
	dropped      fault = "dropped"       // the connection closes once the server has carried it out
	gateway      fault = "404"           // a gateway's plain answer to this request and all later ones of the command
	blackout     fault = "504-then-404"  // the provider cannot find out what became of its write
)

var (
	writeFaults = []fault{killAfter, killBefore, timeout, blackout, dropped, unavailable, gateway, killUnstored, ctrlC}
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
	Seed uint64
	// Release is set for a history of a Helm release.
	Release bool
	strike  strike
}

const releasePrefix = "release-"

// String returns a form such as 12, release-12, or 12/write-1/kill-after.
func (id ID) String() string {
	text := fmt.Sprint(id.Seed)
	if id.Release {
		text = releasePrefix + text
	}
	if id.strike.fault == "" {
		return text
	}
	return fmt.Sprintf("%s/%s/%s", text, id.strike.at, id.strike.fault)
}

// ParseID is the reverse of String.
func ParseID(text string) (ID, error) {
	id := ID{Release: strings.HasPrefix(text, releasePrefix)}
	var sort string
	spaced := strings.NewReplacer("/read-", " read ", "/write-", " write ", "/", " ").Replace(strings.TrimPrefix(text, releasePrefix))
	_, _ = fmt.Sscan(spaced, &id.Seed, &sort, &id.strike.at.number, &id.strike.fault) // the comparison below finds any mistake
	id.strike.at.write = sort == "write"
	possible := id.strike.at.number > 0 && slices.Contains(writeFaults, id.strike.fault)
	if id.String() != text || id.strike.fault != "" && !possible {
		return id, fmt.Errorf("%q is not a history such as 12, release-12 or 12/write-1/kill-after; the faults are %v", text, writeFaults)
	}
	return id, nil
}

// variants strikes each request in turn: a write with every fault, and a read with one. A Release makes many more
// requests, so each write gets one fault and only every fourth read is struck. The seed shifts both choices.
func variants(id ID, requests []request) []ID {
	var ids []ID
	for _, at := range requests {
		var faults []fault
		switch turn := id.Seed + uint64(at.number); {
		case at.write && !id.Release:
			faults = writeFaults
		case at.write:
			faults = inTurn(writeFaults, turn)
		case !id.Release:
			faults = inTurn(readFaults, turn)
		case turn%4 == 0:
			faults = inTurn(readFaults, turn/4)
		}
		for _, f := range faults {
			id.strike = strike{at, f}
			ids = append(ids, id)
		}
	}
	return ids
}

func inTurn(faults []fault, turn uint64) []fault { return []fault{faults[turn%uint64(len(faults))]} }
