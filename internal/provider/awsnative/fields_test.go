package awsnative_test

import (
	"fmt"
	"testing"

	"tenon/internal/change"
	. "tenon/internal/dev/testbed"
)

// plan previews a program in a new run, and returns the provider's plan as lines.
func (r resource) plan(program string) (lines []string) {
	r.t.Helper()
	r.configure()
	r.provider.Engine.SendPlansTo(func(p change.Plan) error {
		lines = append(lines, fmt.Sprint(p.Action, " ", p.Object))
		for _, f := range p.Fields {
			line := fmt.Sprint(f.Path, ": ", f.Old, " -> ", f.New)
			if f.Overwrites {
				line += ", overwriting"
			}
			lines = append(lines, line)
		}
		for _, n := range p.Notes {
			lines = append(lines, string(n.Topic))
		}
		return nil
	})
	Must(r.t, r.Preview(r.t.Context(), r.program(program)))
	return lines
}

func TestAPreviewsPlanComparesWithTheLiveResource(t *testing.T) {
	r := start(t).resource(serviceType)
	r.up("cluster: c, desiredCount: 2, healthCheckGracePeriodSeconds: 1, " + tag("a"))
	r.alter("DesiredCount: 40, HealthCheckGracePeriodSeconds: 9")
	edited := "cluster: c, desiredCount: 3, healthCheckGracePeriodSeconds: 1, serviceConnectConfiguration: {enabled: true}, " + tag("b")
	Equal(t, "plan", r.plan(edited), []string{
		"update " + serviceType + " " + r.ID, "desiredCount: 40 -> 3, overwriting", "serviceConnectConfiguration.enabled: <nil> -> [secret]", "tags.k: a -> b",
	})
	Equal(t, "updates", len(r.Calls("UpdateResource", "")), 0)

	r.Remove(serviceType, r.ID)
	Mentions(t, r.plan(edited), "refusal")
}

func TestAPreviewsPlanLeavesOutOthersItemsOfASharedList(t *testing.T) {
	r := start(t).resource(groupType)
	r.up(group(443, 80))
	r.alter("SecurityGroupIngress: [{IpProtocol: tcp, FromPort: 22, ToPort: 22, CidrIp: 10.0.0.0/8}, " +
		"{IpProtocol: tcp, FromPort: 80, ToPort: 80, CidrIp: 10.0.0.0/8}, {IpProtocol: tcp, FromPort: 443, ToPort: 443, CidrIp: 10.0.0.0/8}]")
	Equal(t, "plan", r.plan(group(443, 8080)), []string{
		"update " + groupType + " " + r.ID, "securityGroupIngress[1].fromPort: 80 -> 8080", "securityGroupIngress[1].toPort: 80 -> 8080",
	})
}

func TestAPreviewsPlanShowsNoSecret(t *testing.T) {
	s := newStack(t)
	const plain = "name: p, type: String, value: plain"
	s.up(s.goal(parameterType, plain))
	s.killUpdate(parameterType, "name: p, type: String, value: {SECRET: hunter2}", killAfter)
	s.Watch(nil)
	r := s.only()
	r.Inputs = s.state[0].Inputs
	Mentions(t, r.plan(plain), "value: [secret] -> [secret]")

	r.up("name: p, type: String, value: {SECRET: hunter3}")
	r.alter("Value: hunter4")
	Mentions(t, r.plan(plain), "value: [secret] -> [secret]")
}

func TestAPreviewsPlanShowsAWriteThatNoReadCan(t *testing.T) {
	s := newStack(t)
	s.up(s.goal(serviceType, "cluster: c"))
	s.killUpdate(serviceType, "cluster: c, serviceConnectConfiguration: {enabled: true}", killAfter)
	s.Watch(nil)
	r := s.only()
	r.Inputs = s.state[0].Inputs
	Mentions(t, r.plan("cluster: c"), "values that AWS does not return")
}

func TestAnUnchangedValueThatBecomesSecretIsNamedUntilARefreshEncryptsIt(t *testing.T) {
	s := newStack(t)
	s.up(s.goal(parameterType, "type: String, value: v, tags: {a: hunter2}"))
	s.up(s.goal(parameterType, "type: String, value: v, tags: {a: {SECRET: hunter2}}"))
	Mentions(t, s.inClear(), "hunter2")
	Mentions(t, s.messages.Take(), "tags.a is secret now")
	Must(t, s.tryRefresh())
	Omits(t, s.inClear(), "hunter2")
}
