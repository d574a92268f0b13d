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
	l := &limits{stack: s, unstored: map[string]map[string]string{}, lost: map[string][]lostCreate{}}
	requests := l.suffer(struck, replace, h.request, blows[h.blow])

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
		l.suffer(struck, false, 0, blow{})
	}
	t.Logf("then %v", final)
	if random.IntN(2) == 0 {
		l.suffer(final, false, 1+random.IntN(20), []blow{killBefore, killAfter}[random.IntN(2)])
	}
	l.suffer(final, false, 0, blow{})
	l.removeLeftovers()
	s.check(final)
	return requests
}

// limits does by hand what the documented limits leave to the user, and fails a history that needs more than that.
type limits struct {
	*stack
	// unstored holds, by type, the properties of the last create if that was killed.
	unstored map[string]map[string]string
	// lost holds, by type, the killed creates that may have left a resource.
	lost     map[string][]lostCreate
	warnings []string
}

// A lostCreate is one that was killed, and that no later one had to take up.
type lostCreate struct {
	properties map[string]string
	// replaces is the ID of the entry whose diff led to it, if any did.
	replaces string
	// isMet is set once another create has followed for that same entry, so that a warning must name its resource.
	isMet bool
}

// follow settles the killed creates of a type after a create that has reached the state.
func (l *limits) follow(typeName string, stored lostCreate) {
	l.lost[typeName] = slices.DeleteFunc(l.lost[typeName], func(lost lostCreate) bool {
		return stored.replaces != "" && lost.replaces == stored.replaces && maps.Equal(lost.properties, stored.properties)
	})
	for i, lost := range l.lost[typeName] {
		l.lost[typeName][i].isMet = lost.isMet || lost.replaces == stored.replaces
	}
}

// hasChosenIdentifier lists the types whose killed create is taken up even after it has finished.
var hasChosenIdentifier = map[string]bool{bucketType: true, "AWS::EC2::VolumeAttachment": true}

// suffer runs `up` with a blow at one request, and returns the requests.
func (l *limits) suffer(p program, replace bool, request int, b blow) (requests []cloud.Call) {
	for typeName, properties := range l.unstored {
		if hasChosenIdentifier[typeName] && !maps.Equal(properties, p[typeName]) { // it would be in the way, or stay for ever
			l.t.Log("by hand: delete the killed create of another program's", typeName)
			l.remove(typeName, l.strays(typeName))
			delete(l.unstored, typeName)
		}
	}
	l.strike = func(call cloud.Call) blow {
		if requests = append(requests, call); len(requests) == request {
			l.t.Log("struck at", call.Operation, call.Body)
			return b
		}
		return blow{}
	}
	earlier := l.state
	if err := l.tryUp(l.goals(p, replace)...); b.end == nil || len(requests) < request {
		Must(l.t, err)
	}
	l.warnings = append(l.warnings, l.messages.Take()...)
	for _, step := range l.steps {
		typeName := typeOf(step.URN)
		create := lostCreate{properties: p[typeName]}
		if step.Diff != nil {
			create.replaces = step.Old.ID
		}
		switch {
		case !step.Op.Creates():
		case errors.Is(step.Err, engine.ErrKilled):
			l.unstored[typeName] = p[typeName]
			l.lost[typeName] = append(l.lost[typeName], create)
		case step.Stored != nil:
			delete(l.unstored, typeName)
			l.follow(typeName, create)
			if typeName == vpcType && slices.ContainsFunc(earlier, func(old *engine.State) bool { return old.ID == step.Stored.ID }) {
				l.t.Errorf("a create has given %s, which the state had", step.Stored.ID)
			}
		}
	}
	return requests
}

// strays returns the resources of a type that are in no state.
func (l *limits) strays(typeName string) []string {
	l.Finish()
	return slices.DeleteFunc(l.Identifiers(typeName), func(id string) bool {
		return slices.ContainsFunc(l.state, func(stored *engine.State) bool { return stored.ID == id })
	})
}

func (l *limits) remove(typeName string, ids []string) {
	for _, id := range ids {
		l.Remove(typeName, id)
	}
}

// removeLeftovers allows one for each lost create with no chosen identifier.
func (l *limits) removeLeftovers() {
	l.Finish()
	for typeName, lost := range l.lost {
		if hasChosenIdentifier[typeName] {
			continue
		}
		strays, warnings := l.strays(typeName), strings.Join(l.warnings, "\n")
		unnamed := slices.DeleteFunc(slices.Clone(strays), func(id string) bool { return strings.Contains(warnings, id) })
		unmet := slices.DeleteFunc(slices.Clone(lost), func(c lostCreate) bool { return c.isMet })
		if len(strays) > len(lost) || len(unnamed) > len(unmet) {
			l.t.Errorf("the killed creates %v have left %v, and no warning names %v", lost, strays, unnamed)
		}
		if len(strays) > 0 {
			l.t.Log("by hand: delete", strays, "of", lost)
		}
		l.remove(typeName, strays)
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
