package awsnative_test

import (
	"strings"
	"testing"

	"tenon/internal/dev/engine"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

// killUpdate runs `up` with a program, and kills it once AWS has the update.
func (s *stack) killUpdate(typeName, program string, b blow) {
	s.t.Helper()
	Mentions(s.t, s.at("UpdateResource", b).tryUp(s.goal(typeName, program)), "killed")
	if !b.Held {
		s.Finish()
	}
}

// wantSettled checks that a program needs no further step.
func (s *stack) wantSettled(typeName, program string) {
	s.t.Helper()
	s.up(s.goal(typeName, program))
	Equal(s.t, "the next run", s.steps[0].Op, engine.OpSame)
}

func TestARevertUndoesAKilledUpdate(t *testing.T) {
	t.Parallel()
	const service, resolver = "cluster: c, desiredCount: 2, ", "apiId: a, typeName: Query, fieldName: f, "
	for name, c := range map[string]struct{ typeName, before, killed, final string }{
		"a changed value":      {serviceType, service, "cluster: c, desiredCount: 3", service},
		"an added tag":         {serviceType, service, service + tag("a"), service},
		"a dropped tag":        {serviceType, service + tag("a"), service, service + tag("a")},
		"a write-only value":   {serviceType, service, service + "serviceConnectConfiguration: {enabled: true}", service},
		"a part of the update": {serviceType, service, "cluster: c, desiredCount: 3, " + tag("a"), "cluster: c, desiredCount: 3"},
		"a dropped default": {bucketType, "bucketName: b, versioningConfiguration: {status: Suspended}", "bucketName: b, " + tag("a"),
			"bucketName: b, versioningConfiguration: {status: Suspended}"},
		"a rule in a shared list":  {groupType, group(443), group(443, 3389), group(443)},
		"the first rule of a list": {groupType, group(), group(3389), group()},
		"an order": {"AWS::AppSync::Resolver", resolver + "pipelineConfig: {functions: [a, b]}",
			resolver + "pipelineConfig: {functions: [b, a]}", resolver + "pipelineConfig: {functions: [a, b]}"},
	} {
		for when, b := range map[string]blow{"finished": killAfter, "under way": killDuring, "refreshed": killAfter} {
			t.Run(name+", "+when, func(t *testing.T) {
				s := newStack(t)
				s.up(s.goal(c.typeName, c.before))
				s.killUpdate(c.typeName, c.killed, b)
				if when == "refreshed" {
					Must(t, s.tryRefresh())
				}
				s.up(s.goal(c.typeName, c.final))
				s.Finish()
				Mentions(t, s.messages.Take(), "has missed an update")
				got, declared := s.only().desired(), s.only().program(c.final)
				for name := range doc.Overlay(s.only().program(c.killed), declared) {
					Equal(t, name, meaning(got[strings.ToUpper(name[:1])+name[1:]], name == "pipelineConfig"), meaning(declared[name], name == "pipelineConfig"))
				}
				s.wantSettled(c.typeName, c.final)
			})
		}
	}
}

func TestWhatAKilledUpdateWroteIsSecret(t *testing.T) {
	t.Parallel()
	for name, prepare := range map[string]func(*stack){
		"our own state": func(*stack) {},
		"the official provider's state": func(s *stack) {
			delete(s.state[0].Outputs.Fields, "__updates")
			delete(s.state[0].Outputs.Fields, "__stamp")
		},
		"an import": func(s *stack) {
			imported := s.only().imported()
			s.state = []*engine.State{{URN: s.state[0].URN, ID: imported.ID, Inputs: imported.Inputs, Outputs: imported.Outputs}}
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStack(t)
			const plain = "name: p, type: String, value: plain"
			s.up(s.goal(parameterType, plain))
			prepare(s)
			s.killUpdate(parameterType, "name: p, type: String, value: {SECRET: hunter2}, tags: {added: {SECRET: hunter3}}", killDuring)
			for range 2 {
				Must(t, s.tryRefresh())
				Equal(t, "value", s.only().state().Object["value"], "hunter2")
				Omits(t, s.inClear()+strings.Join(s.messages.Take(), "\n"), "hunter2", "hunter3")
			}
			s.up(s.goal(parameterType, plain))
			Omits(t, s.inClear(), "hunter2", "hunter3")
			Equal(t, "value", s.only().live("Value"), "plain")
		})
	}
}

func TestRetryingAKilledUpdateLeavesWhatOthersDid(t *testing.T) {
	s := newStack(t)
	s.up(s.goal(serviceType, "cluster: c, desiredCount: 2"))
	s.only().alter("DesiredCount: 40, PlatformVersion: theirs")
	edited := "cluster: c, desiredCount: 2, " + tag("a")
	s.killUpdate(serviceType, edited, killAfter)
	s.up(s.goal(serviceType, edited))
	r := s.only()
	Equal(t, "tasks, version and tags", []any{r.live("DesiredCount"), r.live("PlatformVersion"), r.column("Tags", "Value")}, []any{int64(40), "theirs", "a"})
	s.wantSettled(serviceType, edited)
}

func TestRetryingAKilledUpdateLeavesOthersEntriesInTheEditedList(t *testing.T) {
	s := newStack(t)
	s.up(s.goal(serviceType, "cluster: c, "+tag("a")))
	s.killUpdate(serviceType, "cluster: c, "+tag("b"), killAfter)
	s.only().alter("Tags: [{Key: k, Value: b}, {Key: cost, Value: theirs}]")
	s.up(s.goal(serviceType, "cluster: c, "+tag("b")))
	Equal(t, "tags", s.only().column("Tags", "Value"), "b theirs")
}

func TestNothingUndeclaredIsRemovedWithoutProofThatAKilledRunAddedIt(t *testing.T) {
	s := newStack(t)
	s.up(s.goal(groupType, group(443)+tag("a")))
	s.killUpdate(groupType, group(443, 3389)+tag("b"), killAfter)
	r := s.only()
	s.Alter(groupType, r.ID, func(model doc.Object) {
		model["SecurityGroupIngress"] = append(doc.List(model, "SecurityGroupIngress"), Parse(t, "{IpProtocol: tcp, FromPort: 22, ToPort: 22, CidrIp: 10.0.0.0/8}"))
	})
	s.up(s.goal(groupType, group(443)+tag("a")))
	Equal(t, "ports and tags", []string{r.column("SecurityGroupIngress", "FromPort"), r.column("Tags", "Value")}, []string{"22 3389 443", "a"})
	Mentions(t, s.messages.Take(), "left as they are: securityGroupIngress")
}

func TestWhatAnotherToolAddedThroughCloudControlStays(t *testing.T) {
	s := newStack(t)
	const program = "cluster: c, desiredCount: 2, "
	s.up(s.goal(serviceType, program))
	s.Watch(nil)
	s.only().imported().up(program + tag("theirs"))
	t.Log("even if the run that finds out is killed too")
	s.killUpdate(serviceType, program, killAfter)
	s.up(s.goal(serviceType, program))
	Equal(t, "tags", s.only().column("Tags", "Value"), "theirs")
	s.wantSettled(serviceType, program)
}

func TestARevertOfAKilledUpdateHeedsIgnoreChanges(t *testing.T) {
	s := newStack(t)
	goal := s.goal(serviceType, "cluster: c, desiredCount: 2, "+tag("a"))
	goal.IgnoreChanges = []string{"desiredCount"}
	s.up(goal)
	s.killUpdate(serviceType, "cluster: c, desiredCount: 2, "+tag("b"), killAfter)
	s.only().alter("DesiredCount: 40")
	s.up(goal)
	Equal(t, "tasks and tags", []any{s.only().live("DesiredCount"), s.only().column("Tags", "Value")}, []any{int64(40), "a"})
}

func TestAnotherProvidersUpdatesAreNoDiff(t *testing.T) {
	s := newStack(t)
	s.up(s.goal(serviceType, "cluster: c, desiredCount: 1"))
	const program = "cluster: c, desiredCount: 2"
	s.up(s.goal(serviceType, program))
	delete(s.state[0].Outputs.Fields, "__updates")
	s.wantSettled(serviceType, program)
	Must(t, s.tryRefresh())
	s.wantSettled(serviceType, program)

	t.Log("and after that refresh, a killed one is seen")
	s.killUpdate(serviceType, "cluster: c, desiredCount: 3", killAfter)
	s.up(s.goal(serviceType, program))
	Equal(t, "tasks", s.only().live("DesiredCount"), int64(2))
}
