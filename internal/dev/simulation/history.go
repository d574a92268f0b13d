package simulation

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"testing"
)

// A history is the life of one stack in one namespace: program edits, commands, other managers' writes and faults.
type history struct {
	t     *testing.T
	world *World
	// random makes the history's choices, and names seeds the auto-names.
	random, names *rand.Rand
	counter       int
	story         []string

	program program
	// release is the Release, in a history that has one. The program then lists its members.
	release *resource
	// versions holds the program as each command found it.
	versions [][]content

	stack  *stack
	proxy  *proxy
	ledger *ledger
	oracle *oracle
}

// play lives through the history. As soon as it knows them, it stores the requests of the command that
// the ID's strike aims at, since a violation that comes later ends its goroutine.
func (h *history) play(id ID, requests *[]request) {
	h.random, h.names = rand.New(rand.NewPCG(id.Seed, 0)), rand.New(rand.NewPCG(id.Seed, 1))
	conclude := h.conclude
	if id.Release {
		h.inventRelease()
		conclude = h.concludeRelease
	} else {
		h.invent()
	}
	if !id.Release || h.chance(80) { // otherwise the fault may strike the install
		h.pulumi(command{verb: verbUp, skipPreview: true}, strike{})
	}
	h.versions = append(h.versions, h.program.version())
	if h.chance(30) {
		h.round(strike{})
	}
	*requests = h.round(id.strike).requests

	digest := fnv.New64()
	fmt.Fprint(digest, id)
	h.random = rand.New(rand.NewPCG(id.Seed, digest.Sum64()))
	if h.chance(45) {
		h.revert(h.versions[len(h.versions)-2])
	}
	if h.chance(45) {
		var second strike
		if id.strike.fault != "" && h.chance(40) {
			second = strike{request{write: true, number: 1 + h.random.IntN(2)}, pick(h, writeFaults)}
		}
		h.round(second)
	}
	if h.chance(25) {
		h.interfere()
	}
	if h.chance(15) {
		h.revert(pick(h, h.versions))
	}
	conclude()
}

// round is some writes by others, some edits, and a command.
func (h *history) round(s strike) *outcome {
	for range h.random.IntN(3) {
		h.interfere()
	}
	for range 1 + h.random.IntN(3) {
		h.editProgram()
	}
	if h.release != nil && h.release.chart.movable && h.chance(60) {
		h.move()
	}
	h.versions = append(h.versions, h.program.version())

	c := command{verb: verbUp, refresh: h.chance(35), continueOnError: h.chance(15), skipPreview: h.chance(15)}
	switch roll := h.random.IntN(100); {
	case roll < 5:
		c = command{verb: verbRefresh, skipPreview: true}
	case roll < 15:
		c.verb = verbDestroy
	case roll < 40:
		if mend := h.blunder(&c); mend != nil {
			defer mend()
		}
	case roll < 55:
		if r := pick(h, h.program); r.objectName == "" {
			c.replace = r
		}
	}
	o := h.pulumi(c, s)
	for _, failure := range o.failures() {
		if isConflict(failure.Err) && h.chance(60) {
			h.setForce(failure.resource, true)
		}
	}
	return o
}

func (h *history) tell(format string, args ...any) {
	h.story = append(h.story, fmt.Sprintf(format, args...))
}

func (h *history) chance(percent int) bool { return h.random.IntN(100) < percent }

func pick[S ~[]T, T any](h *history, choices S) T { return choices[h.random.IntN(len(choices))] }

// next returns a number that the history has not used. None is a default, and none is the start of another.
func (h *history) next() int {
	h.counter++
	return 100 + h.counter
}

func (h *history) word(author string) string { return fmt.Sprintf("%s-%d", author, h.next()) }

// value returns a value that nobody has written before, and that tells who wrote it.
func (h *history) value(k *kind, e editable, author string) string {
	if e.format == "" {
		return fmt.Sprint(h.next())
	}
	word := h.word(author)
	if e.secret && (k == secret || author == "ours") {
		word = "hush-" + word
		h.oracle.secrets = append(h.oracle.secrets, secretOf(word))
	}
	return fmt.Sprintf(e.format, word)
}
