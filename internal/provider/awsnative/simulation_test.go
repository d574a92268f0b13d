package awsnative_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"tenon/internal/dev/engine"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/provider/wire"
	"tenon/internal/sandbox/cloud"
)

// A sort is a type with the values that its properties take in a history. "" leaves a property out.
type sort struct {
	typeName, fixed string
	choices         map[string][]string
}

var tagChoices = []string{"", "[{key: a, value: x}]", "[{key: a, value: z}, {key: b, value: x}]"}

var sorts = []sort{
	{vpcType, "", map[string][]string{"cidrBlock": {"10.0.0.0/16", "10.1.0.0/16"}, "enableDnsSupport": {"", "true", "false"}, "tags": tagChoices}},
	{bucketType, "", map[string][]string{"bucketName": {"logs", "data"}, "versioningConfiguration": {"", "{status: Enabled}", "{status: Suspended}"}, "tags": tagChoices}},
	{parameterType, "type: String", map[string][]string{ // it has an automatic name, and its description is write-only
		"value": {"one", "two", "{SECRET: hunter2}"}, "description": {"", "first", "second"}, "tags": {"", "{a: x}", "{a: z, b: x}"},
	}},
	{groupType, "groupDescription: d", map[string][]string{"securityGroupIngress": {
		"", "[{ipProtocol: tcp, fromPort: 1, toPort: 1, cidrIp: 10.0.0.0/8}]",
		"[{ipProtocol: tcp, fromPort: 1, toPort: 1, cidrIp: 10.0.0.0/8}, {ipProtocol: udp, fromPort: 2, toPort: 2, cidrIp: 10.0.0.0/8}]",
	}, "tags": tagChoices}},
	{"AWS::EC2::VolumeAttachment", "volumeId: v, device: d", map[string][]string{"instanceId": {"one", "two"}}},
	{"AWS::AppSync::Resolver", "apiId: a, typeName: Query, fieldName: f", map[string][]string{
		"pipelineConfig": {"{functions: [fetch, authorize]}", "{functions: [authorize, fetch]}", "{functions: [fetch]}"},
	}},
}

// A program has the properties of each resource, by its type.
type program map[string]map[string]string

// edited returns a program with one resource added, removed or changed.
func (p program) edited(random *rand.Rand, among []sort) program {
	next, s := maps.Clone(p), among[random.IntN(len(among))]
	if p[s.typeName] != nil && random.IntN(6) == 0 {
		delete(next, s.typeName)
		return next
	}
	next[s.typeName] = map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(s.choices)) {
		value, isSet := p[s.typeName][name]
		if !isSet || random.IntN(2) == 0 {
			value = s.choices[name][random.IntN(len(s.choices[name]))]
		}
		next[s.typeName][name] = value
	}
	return next
}

func (s *stack) goals(p program, replace bool) []engine.Goal {
	var goals []engine.Goal
	for _, sort := range sorts {
		if p[sort.typeName] == nil {
			continue
		}
		entries := []string{sort.fixed}
		for name, value := range p[sort.typeName] {
			if value != "" {
				entries = append(entries, name+": "+value)
			}
		}
		goal := s.goal(sort.typeName, strings.TrimPrefix(strings.Join(entries, ", "), ", "))
		goal.Replace = replace && sort.typeName == vpcType
		goals = append(goals, goal)
	}
	return goals
}

var blows = map[string]blow{
	"kill-before": killBefore, "kill-after": killAfter, "kill-during": killDuring,
	"throttle": {Fault: cloud.Fault{Exception: "ThrottlingException"}}, "busy-handler": {Fault: cloud.Fault{ErrorCode: "Throttling"}},
	"ctrl-c": {end: context.Canceled}, "lost-reply": {Fault: cloud.Fault{LosesAnswer: true}},
}

// A history is a few runs that go well, one that is struck at a request, and then a retry, a revert or another edit, which may be killed too.
type history struct {
	seed, request int
	blow          string
}

func (h history) String() string { return fmt.Sprintf("%d-%d-%s", h.seed, h.request, h.blow) }

// play returns the requests of the run that it strikes.
func (h history) play(t *testing.T) []cloud.Call {
	s, random := &stack{account: open(t)}, rand.New(rand.NewPCG(uint64(h.seed), 0))
	among := []sort{sorts[random.IntN(len(sorts))], sorts[random.IntN(len(sorts))]}
	before := program{}
	for range random.IntN(4) {
		before = before.edited(random, among)
		s.up(s.goals(before, false)...)
	}
	struck, replace := before.edited(random, among).edited(random, among), random.IntN(4) == 0
	if random.IntN(8) == 0 {
		struck = program{}
	}
	t.Logf("from %v to %v, replace %v", before, struck, replace)
	unstored := map[string]bool{}
	requests := s.suffer(s.goals(struck, replace), h.request, blows[h.blow], unstored)

	random = rand.New(rand.NewPCG(uint64(h.seed), uint64(h.request*len(h.blow)+1)))
	final := []program{struck, before, struck.edited(random, among)}[random.IntN(3)]
	if random.IntN(2) == 0 {
		s.Finish()
	}
	if random.IntN(3) == 0 {
		t.Log("refresh")
		Must(t, s.tryRefresh())
		Omits(t, s.inClear(), "hunter2")
	}
	// The engine deletes a replaced resource last, so one that is still there keeps a revert from having its name.
	isInTheWay := func(old *engine.State) bool { return old.Replaced && old.ID == final[bucketType]["bucketName"] }
	if slices.ContainsFunc(s.state, isInTheWay) && (h.blow == "kill-before" || requests[h.request-1].Operation != "DeleteResource") {
		s.up(s.goals(struck, false)...)
	}
	t.Logf("then %v", final)
	if random.IntN(2) == 0 {
		s.suffer(s.goals(final, false), 1+random.IntN(20), []blow{killBefore, killAfter}[random.IntN(2)], unstored)
	}
	s.suffer(s.goals(final, false), 0, blow{}, unstored)
	for typeName := range unstored { // no call has come for these since their create was killed
		s.removeUnstored(typeName)
	}
	s.Finish()
	s.check(final)
	return requests
}

// suffer runs `up` with a blow at one request, and returns the requests. It keeps account of the types whose last create was not stored.
func (s *stack) suffer(goals []engine.Goal, request int, b blow, unstored map[string]bool) (requests []cloud.Call) {
	s.strike = func(call cloud.Call) blow {
		if requests = append(requests, call); len(requests) == request {
			s.t.Log("struck at", call.Operation, call.Body)
			return b
		}
		return blow{}
	}
	earlier := s.state
	if err := s.tryUp(goals...); b.end == nil || len(requests) < request {
		Must(s.t, err)
	}
	for _, step := range s.steps {
		if !step.Op.Creates() {
			continue
		}
		typeName := typeOf(step.URN)
		if delete(unstored, typeName); step.Stored == nil {
			unstored[typeName] = true
		} else if typeName == vpcType && slices.ContainsFunc(earlier, func(old *engine.State) bool { return old.ID == step.Stored.ID }) {
			s.t.Errorf("a create has given %s, which the state had", step.Stored.ID)
		}
		if errors.Is(step.Err, engine.ErrKilled) && b != killBefore && strings.Contains(requests[request-1].Body, "/receipt/") {
			s.removeUnstored(typeName) // nothing can tell this kill from a create that was stored
		}
	}
	return requests
}

func (s *stack) removeUnstored(typeName string) {
	s.Finish()
	for _, id := range s.Identifiers(typeName) {
		if !slices.ContainsFunc(s.state, func(stored *engine.State) bool { return stored.ID == id }) {
			s.Remove(typeName, id)
		}
	}
}

// check holds the account to a program: each resource is there once, is as declared, and shows no diff.
func (s *stack) check(p program) {
	t, goals := s.t, s.goals(p, false)
	Equal(t, "resources in the account and in the state", []int{s.Count(), len(s.state)}, []int{len(p), len(p)})
	for _, goal := range goals {
		typeName := typeOf(goal.URN)
		stored := s.state[slices.IndexFunc(s.state, func(stored *engine.State) bool { return stored.URN == goal.URN })]
		declared, err := wire.Decode(goal.Inputs)
		Must(t, err)
		desired := s.Desired(typeName, stored.ID)
		for name := range p[typeName] {
			have := desired[strings.ToUpper(name[:1])+name[1:]]
			Equal(t, typeName+" "+name, meaning(have, name == "pipelineConfig"), meaning(declared.Object[name], name == "pipelineConfig"))
		}
	}
	for range 2 {
		s.up(goals...)
		for _, step := range s.steps {
			Equal(t, "the step of an unchanged program for "+step.URN, step.Op, engine.OpSame)
		}
		Must(t, s.tryRefresh())
		Omits(t, s.inClear(), "hunter2")
	}
}

// meaning spells a value without the case of its names, and without the order of a list unless that matters.
func meaning(v any, ordered bool) string {
	var parts []string
	for _, item := range doc.List(v) {
		parts = append(parts, meaning(item, ordered))
	}
	for name, child := range doc.Map(v) {
		parts = append(parts, strings.ToLower(name)+":"+meaning(child, ordered))
	}
	if kind := reflect.ValueOf(v).Kind(); kind != reflect.Map && kind != reflect.Slice && v != nil {
		return fmt.Sprint(v)
	}
	if !ordered || doc.Map(v) != nil {
		slices.Sort(parts)
	}
	return "(" + strings.Join(parts, " ") + ")"
}

var histories = flag.Int("histories", 100, "how many histories the simulation plays, at least")

// TestSimulation plays each seed once with no fault, and then strikes each request of one run with each blow that fits it.
func TestSimulation(t *testing.T) {
	t.Parallel()
	var group errgroup.Group
	group.SetLimit(50) // a history mostly waits between its polls
	played := 0
	for seed := 0; played < *histories; seed++ {
		// The calm one is no subtest, so that -run can name a history by itself.
		for i, call := range (history{seed: seed}).play(t) {
			isWrite := slices.Contains([]string{"CreateResource", "UpdateResource", "DeleteResource"}, call.Operation)
			for _, name := range slices.Sorted(maps.Keys(blows)) {
				if h := (history{seed, i + 1, name}); isWrite || name != "kill-during" && name != "busy-handler" {
					played++
					group.Go(func() error {
						t.Run(h.String(), func(t *testing.T) { h.play(t) })
						return nil
					})
				}
			}
		}
	}
	Must(t, group.Wait())
	t.Log(played, "histories")
}
