package awsnative_test

import (
	"context"
	"testing"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/dev/engine"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/provider/awsnative"
	"tenon/internal/provider/wire"
	"tenon/internal/sandbox/cloud"
)

const parameterType = "AWS::SSM::Parameter"

func newStack(t *testing.T) *stack { return &stack{account: start(t)} }

func TestAKilledCreateIsTakenUp(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		typeName, program string
		terse             bool
	}{
		"an identifier from AWS": {typeName: vpcType},
		"a chosen name":          {typeName: bucketType, program: "bucketName: logs"},
		"an automatic name":      {typeName: bucketType},
		"an automatic name, and a refusal that names no request": {typeName: bucketType, terse: true},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStack(t)
			if c.terse {
				s.OmitRequestTokens()
			}
			goal := s.goal(c.typeName, c.program)
			for _, b := range []blow{killAfter, killDuring} {
				Mentions(t, s.at("CreateResource", b).tryUp(goal), "killed")
				if b == killAfter {
					s.Finish()
				}
				deletes := len(s.Calls("DeleteResource", ""))
				s.up(goal)
				s.Finish()
				Equal(t, "resources, whether ours exists, and deletes", []any{s.Count(), s.only().desired() != nil, len(s.Calls("DeleteResource", ""))}, []any{1, true, deletes})
				Must(t, s.tryRefresh())
				s.up(goal)
				Equal(t, "the next run", s.steps[0].Op, engine.OpSame)
				s.up()
			}
		})
	}
}

func TestAPreviewShowsTheNameThatATakenUpResourceHas(t *testing.T) {
	s := newStack(t)
	Mentions(t, s.at("CreateResource", killAfter).tryUp(s.goal(bucketType, "")), "killed")
	s.up(s.goal(bucketType, ""))
	id := s.only().ID
	Must(t, s.run(func(ctx context.Context, d *engine.Deployment) error {
		d.Preview = true
		return d.Up(ctx, s.goal(bucketType, tag("a")))
	}))
	Equal(t, "name", s.only().state().Object["bucketName"], id)
}

func TestAKilledCreateOfAnotherProgramMakesWay(t *testing.T) {
	s := newStack(t)
	Mentions(t, s.at("CreateResource", killDuring).tryUp(s.goal(bucketType, "bucketName: logs, "+tag("a"))), "killed")
	s.up(s.goal(bucketType, "bucketName: logs"))
	Equal(t, "resources and tags", []any{s.Count(), s.only().live("Tags")}, []any{1, nil})
	Mentions(t, s.messages.Take(), "logs", "interrupted")

	t.Log("which does not put the later one at risk")
	s.state = nil
	Mentions(t, s.tryUp(s.goal(bucketType, "bucketName: logs, "+tag("b"))), "AlreadyExists")
	Equal(t, "deletes", len(s.Calls("DeleteResource", "")), 1)
}

func TestACreateThatReachedTheStateIsNeverTakenUp(t *testing.T) {
	t.Parallel()
	for name, denied := range map[string]string{"with every right": "", "without notes": "Note", "without the list": "ListResourceRequests"} {
		t.Run(name, func(t *testing.T) {
			s := newStack(t)
			goal, seen := s.goal(vpcType, ""), map[string]bool{}
			upAnew := func(when string, resources int) {
				t.Helper()
				s.up(goal)
				Equal(t, when+": an earlier ID, and resources", []any{seen[s.only().ID], s.Count()}, []any{false, resources})
				seen[s.only().ID] = true
			}
			s.denied = denied
			upAnew("at first", 1)
			if denied == "Note" {
				Mentions(t, s.messages.Take(), "can leave no note")
			}
			goal.Replace = true
			upAnew("under --replace", 1)
			s.denied = ""
			upAnew("under --replace, by an administrator", 1)
			s.up()
			upAnew("after a destroy", 1)
			s.state = nil
			upAnew("after the state has forgotten it", 2)
		})
	}
}

func TestAKilledCreateThatSomebodyHasTakenOverIsLeftAlone(t *testing.T) {
	s := newStack(t)
	Mentions(t, s.at("CreateResource", killAfter).tryUp(s.goal(bucketType, "bucketName: logs")), "killed")
	s.Finish()
	other := &stack{account: s.account}
	Must(t, other.run(func(ctx context.Context, d *engine.Deployment) error {
		return d.Import(ctx, s.named(bucketType, "theirs").URN, "logs")
	}))
	for _, program := range []string{"bucketName: logs", "bucketName: logs, " + tag("a")} {
		Mentions(t, s.tryUp(s.goal(bucketType, program)), "AlreadyExists")
	}
	Equal(t, "deletes", len(s.Calls("DeleteResource", "")), 0)

	t.Log("or has made anew under the same name")
	Mentions(t, s.at("CreateResource", killAfter).tryUp(s.goal(bucketType, "bucketName: data")), "killed")
	s.Finish()
	s.Remove(bucketType, "data")
	s.Watch(nil)
	s.named(bucketType, "theirs").up("bucketName: data")
	Mentions(t, s.tryUp(s.goal(bucketType, "bucketName: data")), "AlreadyExists")
	Equal(t, "deletes", len(s.Calls("DeleteResource", "")), 0)
}

func TestAProviderThatOutlivesItsEngineLeavesTheCreateToTheNextRun(t *testing.T) {
	s := newStack(t)
	goal := s.goal(vpcType, "")
	host, err := engine.Listen()
	Must(t, err)
	defer host.Close()
	plugin, err := host.Serve(awsnative.New())
	Must(t, err)
	_, err = plugin.Configure(t.Context(), &pulumirpc.ConfigureRequest{Args: wire.Document{Object: s.settings()}.Encode()})
	Must(t, err)
	s.Inject(cloud.Fault{Operation: "CreateResource", Held: true})
	done := Meanwhile(func() error { return (&engine.Deployment{Provider: plugin}).Up(t.Context(), goal) })
	Eventually(t, "the create is sent", func() bool { return len(s.Calls("CreateResource", "")) > 0 })
	host.Kill() // which closes the connection, and waits for the provider's calls to end
	Mentions(t, done(), "rpc error")
	s.Finish()
	s.up(goal)
	Equal(t, "resources", s.Count(), 1)
}

func TestAKilledCreateThatFailedDoesNotFailTheNextRun(t *testing.T) {
	s := newStack(t)
	goal := s.goal(vpcType, "")
	Mentions(t, s.at("CreateResource", blow{cloud.Fault{ErrorCode: "ServiceLimitExceeded"}, engine.ErrKilled}).tryUp(goal), "killed")
	s.Finish()
	s.up(goal)
	Equal(t, "resources", s.Count(), 1)
}

func TestARevertUndoesAnInterruptedUpdate(t *testing.T) {
	t.Parallel()
	const before = "cluster: c, desiredCount: 2, healthCheckGracePeriodSeconds: 1"
	for name, c := range map[string]struct {
		blow
		refresh bool
		denied  string
	}{
		"cancelled":                 {blow: cancelDuring},
		"cancelled, then refreshed": {blow: cancelDuring, refresh: true},
		"cancelled, with no notes":  {blow: cancelDuring, denied: "Note"},
		"cancelled, with no list":   {blow: cancelDuring, denied: "ListResourceRequests"},
		"killed":                    {blow: killDuring},
		"killed, then refreshed":    {blow: killDuring, refresh: true},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStack(t)
			s.denied = c.denied
			s.up(s.goal(serviceType, before))
			edited := s.goal(serviceType, "cluster: c, desiredCount: 3, healthCheckGracePeriodSeconds: 1, serviceConnectConfiguration: {enabled: true}, "+tag("a"))
			Equal(t, "the update fails", s.at("UpdateResource", c.blow).tryUp(edited) != nil, true)
			if c.refresh {
				Must(t, s.tryRefresh())
			}
			s.up(s.goal(serviceType, before))
			s.Finish()
			got := s.only().desired()
			Equal(t, "tasks, tags and the write-only value", []any{got["DesiredCount"], got["Tags"], got["ServiceConnectConfiguration"]}, []any{int64(2), nil, nil})
			s.up(s.goal(serviceType, before))
			Equal(t, "the next run", s.steps[0].Op, engine.OpSame)
		})
	}
}

func TestRevertingAKilledUpdateLeavesWhatOthersDid(t *testing.T) {
	s := newStack(t)
	s.up(s.goal(groupType, group(443)+tag("a")))
	Mentions(t, s.at("UpdateResource", killAfter).tryUp(s.goal(groupType, group(443, 3389)+tag("a"))), "killed")
	s.Finish()
	r := s.only()
	s.Alter(groupType, r.ID, func(model doc.Object) {
		model["SecurityGroupIngress"] = append(doc.List(model, "SecurityGroupIngress"), Parse(t, "{IpProtocol: tcp, FromPort: 22, ToPort: 22, CidrIp: 10.0.0.0/8}"))
		model["Tags"] = []any{Parse(t, "{Key: k, Value: theirs}")}
	})
	s.up(s.goal(groupType, group(443)+tag("a")))
	Equal(t, "ports and tags", []string{r.column("SecurityGroupIngress", "FromPort"), r.column("Tags", "Value")}, []string{"22 443", "theirs"})
}

func TestAnUpdateThatNeverArrivedRemovesNothing(t *testing.T) {
	s := newStack(t)
	s.up(s.goal(serviceType, "cluster: c"))
	s.only().alter("PlatformVersion: chosen")
	Must(t, s.tryRefresh())
	Mentions(t, s.at("UpdateResource", killBefore).tryUp(s.goal(serviceType, "cluster: c, platformVersion: ours")), "killed")
	s.up(s.goal(serviceType, "cluster: c"))
	Equal(t, "version", s.only().live("PlatformVersion"), "chosen")
}

func TestWhatAnInterruptedUpdateWroteIsSecret(t *testing.T) {
	t.Parallel()
	for name, b := range map[string]blow{"killed": killDuring, "cancelled": cancelDuring} {
		t.Run(name, func(t *testing.T) {
			s := newStack(t)
			plain := s.goal(parameterType, "type: String, value: plain")
			s.up(plain)
			Equal(t, "the update fails", s.at("UpdateResource", b).tryUp(s.goal(parameterType, "type: String, value: {SECRET: hunter2}")) != nil, true)
			s.Finish()
			for range 2 {
				Must(t, s.tryRefresh())
				Equal(t, "value", s.only().state().Object["value"], "hunter2")
				Omits(t, s.inClear(), "hunter2")
			}
			Omits(t, s.Calls("Note", ""), "hunter2")
			s.up(plain)
			Mentions(t, s.inClear(), "value:plain")
		})
	}
}

func TestADeleteWaitsForACancelledCreate(t *testing.T) {
	s := newStack(t)
	unlocked := cancelDuring
	unlocked.Unlocked = true
	Mentions(t, s.at("CreateResource", unlocked).tryUp(s.goal(bucketType, "bucketName: logs")), "cancelled")
	s.up()
	s.Finish()
	Equal(t, "resources", s.Count(), 0)
}

func TestAResourceThatStaysInTheProgramComesBackAfterAKilledDelete(t *testing.T) {
	s := newStack(t)
	goal := s.goal(bucketType, "bucketName: logs")
	s.up(goal)
	Mentions(t, s.at("DeleteResource", killDuring).tryUp(), "killed")
	s.up(goal)
	s.Finish()
	Equal(t, "it exists", s.only().desired() != nil, true)
	s.up(goal)
	Equal(t, "the next run", s.steps[0].Op, engine.OpSame)
}

func TestAWriteThatAlwaysMeetsAnotherGivesUp(t *testing.T) {
	r := start(t, "maxRetries: 3").resource(vpcType)
	r.up("")
	r.Inject(cloud.Fault{Operation: "DeleteResource", Exception: "ConcurrentOperationException", Times: 4})
	Mentions(t, r.Destroy(t.Context()), "ConcurrentOperation")
	Equal(t, "deletes", len(r.Calls("DeleteResource", "")), 3)
}

func TestAWriteWaitsForAnotherHoweverLongThatTakes(t *testing.T) {
	s := newStack(t)
	s.up(s.goal(vpcType, ""))
	r := s.only()
	Mentions(t, s.at("UpdateResource", killDuring).tryUp(s.goal(vpcType, tag("a"))), "killed") // it ends only if somebody waits for it
	s.Watch(nil)
	s.configure("maxRetries: 2")
	r.Provider = s.provider
	Must(t, r.Destroy(t.Context()))
}

func TestAnOldEntrysDeleteSparesTheResourceThatNowHasItsName(t *testing.T) {
	s := newStack(t)
	s.up(s.goal(bucketType, "bucketName: logs"))
	Mentions(t, s.at("DeleteResource", killAfter).tryUp(s.goal(bucketType, "bucketName: data")), "killed")
	s.up(s.goal(bucketType, "bucketName: logs"))
	Equal(t, "buckets", s.Identifiers(bucketType), []string{"logs"})
}

func TestAKilledCreateThatMayHaveGainedDataIsNotDeleted(t *testing.T) {
	s := newStack(t)
	Mentions(t, s.at("CreateResource", killAfter).tryUp(s.goal(bucketType, "bucketName: logs")), "killed")
	s.Finish()
	s.Age(2 * time.Hour)
	Mentions(t, s.tryUp(s.goal(bucketType, "bucketName: logs, "+tag("a"))), "AlreadyExists")
	Mentions(t, s.messages.Take(), "logs may be left from an interrupted run")
	Equal(t, "deletes", len(s.Calls("DeleteResource", "")), 0)
}

func TestUnchangedResourcesShareOneRequest(t *testing.T) {
	s := newStack(t)
	goals := []engine.Goal{s.goal(vpcType, ""), s.goal(bucketType, ""), s.goal(queueType, "")}
	s.up(goals...)
	var operations []string
	s.strike = func(call cloud.Call) blow {
		operations = append(operations, call.Operation)
		return blow{}
	}
	s.up(goals...)
	Equal(t, "requests", operations, []string{"GetCallerIdentity", "ListResourceRequests"})

	t.Log("and a preview works without it")
	s.Close()
	s.configure("maxRetries: 1")
	d := &engine.Deployment{Provider: engine.Direct(s.provider), Resources: s.state, Preview: true}
	Must(t, d.Up(t.Context(), goals...))
	Mentions(t, s.messages.Take(), "cannot see what a killed run")
}
