package awsnative_test

import (
	"context"
	"strings"
	"testing"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/dev/engine"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/provider/awsnative"
	"tenon/internal/sandbox/cloud"
)

const parameterType = "AWS::SSM::Parameter"

func newStack(t *testing.T) *stack { return &stack{account: start(t)} }

func TestNoWriteIsSentButTheResourcesOwn(t *testing.T) {
	s := newStack(t)
	writes := func(command func()) (sent []string) {
		s.strike = func(call cloud.Call) blow {
			if !strings.HasPrefix(call.Operation, "Get") && !strings.HasPrefix(call.Operation, "List") && !strings.HasPrefix(call.Operation, "Describe") {
				sent = append(sent, call.Operation+" "+doc.String(Parse(t, call.Body), "TypeName"))
			}
			return blow{}
		}
		command()
		return sent
	}
	Equal(t, "a create", writes(func() { s.up(s.goal(bucketType, "bucketName: logs")) }), []string{"CreateResource " + bucketType})
	Equal(t, "an update", writes(func() { s.up(s.goal(bucketType, "bucketName: logs, "+tag("a"))) }), []string{"UpdateResource " + bucketType})
	Equal(t, "a refresh", writes(func() { Must(t, s.tryRefresh()) }), []string(nil))
	s.state = nil
	Equal(t, "an import", writes(func() {
		Must(t, s.run(func(ctx context.Context, d *engine.Deployment) error {
			return d.Import(ctx, s.resource(bucketType).URN, "logs")
		}))
	}), []string(nil))
	Equal(t, "a delete", writes(func() { s.up() }), []string{"DeleteResource " + bucketType})
}

func TestAKilledCreateIsTakenUp(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		typeName, program string
		finished, terse   bool
	}{
		"an identifier from AWS, in progress":                    {typeName: vpcType},
		"an automatic name, in progress":                         {typeName: bucketType},
		"a chosen name, in progress":                             {typeName: bucketType, program: "bucketName: logs"},
		"a chosen name, finished":                                {typeName: bucketType, program: "bucketName: logs", finished: true},
		"a chosen name in an identifier from AWS, finished":      {typeName: "AWS::SNS::Topic", program: "topicName: news", finished: true},
		"an automatic name, and a refusal that names no request": {typeName: bucketType, terse: true},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStack(t)
			if c.terse {
				s.OmitRequestTokens()
			}
			goal := s.goal(c.typeName, c.program)
			for range 2 { // the second time, the first token is that of a resource which was destroyed
				sent := false
				s.strike = func(call cloud.Call) blow {
					if sent = sent || call.Operation == "CreateResource"; call.Operation == "GetResourceRequestStatus" && sent {
						return killAfter
					}
					return blow{Fault: cloud.Fault{Held: true}}
				}
				Mentions(t, s.tryUp(goal), "killed")
				if c.finished {
					s.Finish()
				}
				deletes := len(s.Calls("DeleteResource", ""))
				s.up(goal)
				s.Finish()
				Mentions(t, s.messages.Take(), "taking up "+s.only().ID)
				Equal(t, "resources, whether ours exists, and deletes", []any{s.Count(), s.only().desired() != nil, len(s.Calls("DeleteResource", ""))}, []any{1, true, deletes})
				Must(t, s.tryRefresh())
				s.up(goal)
				Equal(t, "the next run", s.steps[0].Op, engine.OpSame)
				s.up()
				Equal(t, "resources after a destroy", s.Count(), 0)
			}
		})
	}
}

func TestAKilledCreateThatCannotBeTakenUpIsNamedAndKept(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		typeName string
		terse    bool
	}{
		"an identifier from AWS": {typeName: vpcType},
		"an automatic name":      {typeName: bucketType},
		"an automatic name, and a refusal that names no request": {typeName: bucketType, terse: true},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStack(t)
			Mentions(t, s.at("CreateResource", killAfter).tryUp(s.goal(c.typeName, "")), "killed")
			s.Finish()
			left := s.Identifiers(c.typeName)[0]
			if c.terse {
				s.OmitRequestTokens()
				left = "a resource that AWS does not name"
			}
			s.up(s.goal(c.typeName, ""))
			warnings := strings.Join(s.messages.Take(), "\n")
			Mentions(t, warnings, "may have left "+left, "Unless this is a replacement")
			Equal(t, "warnings, resources and deletes", []int{strings.Count(warnings, "may have left"), s.Count(), len(s.Calls("DeleteResource", ""))}, []int{1, 2, 0})
		})
	}
}

func TestAKilledReplacementIsTakenUpEvenIfItHasFinished(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		typeName, before, after string
		deleteFirst             bool
	}{
		"an identifier from AWS":               {vpcType, "cidrBlock: 10.0.0.0/16", "cidrBlock: 10.1.0.0/16", false},
		"an identifier from AWS, old one gone": {vpcType, "cidrBlock: 10.0.0.0/16", "cidrBlock: 10.1.0.0/16", true},
		"an automatic name":                    {"AWS::IAM::Role", "assumeRolePolicyDocument: {}, path: /a/", "assumeRolePolicyDocument: {}, path: /b/", false},
		"an identifier made from the name":     {queueType, "queueName: a", "queueName: b", false},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStack(t)
			s.up(s.goal(c.typeName, c.before))
			goal := s.goal(c.typeName, c.after)
			goal.DeleteBeforeReplace = c.deleteFirst
			Mentions(t, s.at("CreateResource", killAfter).tryUp(goal), "killed")
			s.Finish()
			s.Age(2 * time.Hour)
			s.up(goal)
			takenUp := s.only().ID
			Mentions(t, s.messages.Take(), "taking up "+takenUp)
			Equal(t, "resources", s.Identifiers(c.typeName), []string{takenUp})
			for range 2 {
				s.up(goal)
				Equal(t, "the next run", s.steps[0].Op, engine.OpSame)
				Must(t, s.tryRefresh())
			}

			t.Log("and going back and forth again makes new ones, even while the old ones are retained")
			if c.typeName == vpcType {
				back := s.goal(c.typeName, c.before)
				back.RetainOnDelete, goal.RetainOnDelete = true, true
				s.up(goal)
				s.up(back)
				s.up(goal)
				Equal(t, "resources, and whether the first is in the state again", []any{s.Count(), s.only().ID == takenUp}, []any{3, false})
			}
		})
	}
}

func TestAKilledReplacementIsFoundAmongOthersIfNoRefusalNamesIt(t *testing.T) {
	s := newStack(t)
	s.OmitRequestTokens()
	for range 3 {
		s.resource(roleType).up(trust) // its name has the same form as ours
	}
	s.up(s.goal(roleType, trust+"path: /a/"))
	goal := s.goal(roleType, trust+"path: /b/")
	Mentions(t, s.at("CreateResource", killAfter).tryUp(goal), "killed")
	s.Finish()
	s.up(goal)
	Equal(t, "roles, and our path", []any{s.Count(), s.only().live("Path")}, []any{4, "/b/"})
}

func TestAKilledCreateIsTakenUpIfASecondOneCollidesWithIt(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		typeName, program string
		collides          bool
	}{
		{"AWS::EC2::Subnet", "vpcId: v, cidrBlock: 10.0.0.0/24", true},
		{"AWS::EC2::EIPAssociation", "allocationId: a, instanceId: i", true},
		{vpcType, "", false},
	} {
		t.Run(c.typeName, func(t *testing.T) {
			s := newStack(t)
			goal := s.goal(c.typeName, c.program)
			Mentions(t, s.at("CreateResource", killAfter).tryUp(goal), "killed")
			s.Finish()
			s.strike = func(cloud.Call) blow { return blow{Fault: cloud.Fault{ErrorCode: "InvalidRequest"}} }
			err := s.tryUp(goal)
			Equal(t, "success, a state, and resources", []any{err == nil, len(s.state) == 1, s.Count()}, []any{c.collides, c.collides, 1})
		})
	}
}

func TestAFailedCreateIsNotReportedAsLeftBehind(t *testing.T) {
	s := newStack(t)
	s.OmitRequestTokens()
	Mentions(t, s.at("CreateResource", blow{Fault: cloud.Fault{ErrorCode: "InvalidRequest"}}).tryUp(s.goal(bucketType, "")), "InvalidRequest")
	s.up(s.goal(bucketType, ""))
	Equal(t, "messages", s.messages.Take(), []string(nil))
}

func TestRequestsWithTheSameTimeDoNotHideAKilledRun(t *testing.T) {
	s := newStack(t)
	goal := s.goal(bucketType, "bucketName: logs")
	s.named(bucketType, "earlier").up("bucketName: logs")
	Must(t, s.run(func(ctx context.Context, d *engine.Deployment) error { return d.Import(ctx, goal.URN, "logs") }))
	s.up()
	for _, killed := range []struct {
		operation string
		goals     []engine.Goal
	}{{"CreateResource", []engine.Goal{goal}}, {"DeleteResource", nil}} {
		Mentions(t, s.at(killed.operation, killAfter).tryUp(killed.goals...), "killed")
		s.Finish()
		s.TieTimes()
		s.up(goal)
		Equal(t, "buckets after a killed "+killed.operation, s.Count(), 1)
	}
}

func TestAThrottledListStillFindsAKilledCreate(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits for the AWS SDK's pauses")
	}
	s := newStack(t)
	goal := s.goal(vpcType, "")
	Mentions(t, s.at("CreateResource", killDuring).tryUp(goal), "killed")
	throttles := 4
	s.strike = func(call cloud.Call) blow {
		if call.Operation != "ListResourceRequests" || throttles == 0 {
			return blow{}
		}
		throttles--
		return blow{Fault: cloud.Fault{Exception: "ThrottlingException"}}
	}
	s.up(goal)
	s.Finish()
	Equal(t, "resources", s.Count(), 1)
}

func TestADeleteSparesAResourceThatTheProgramHasUnderAnotherName(t *testing.T) {
	s := newStack(t)
	goal := s.goal(bucketType, "bucketName: logs")
	s.up(goal)
	goal.Replace = true
	Mentions(t, s.tryUp(goal), "neither replaced nor deleted")
	goal.Replace, goal.URN = false, goal.URN+"-renamed"
	for _, entry := range s.state {
		if !entry.Replaced { // as an alias does
			entry.URN = goal.URN
		}
	}
	s.up(goal)
	Equal(t, "buckets", s.Identifiers(bucketType), []string{"logs"})
}

func TestTheNameOfAResourceThatWasTakenUpReachesItsInputs(t *testing.T) {
	s := newStack(t)
	goal := s.goal(bucketType, "")
	Mentions(t, s.at("CreateResource", killDuring).tryUp(goal), "killed")
	s.up(goal)
	stored := s.state[0]
	checked, err := s.provider.Check(t.Context(), &pulumirpc.CheckRequest{Urn: goal.URN, News: goal.Inputs, Olds: stored.Inputs, OldOutputs: stored.Outputs})
	Must(t, err)
	Equal(t, "the checked name", checked.GetInputs().AsMap()["bucketName"], any(stored.ID))

	t.Log("and under an engine that gives Check no outputs, it keeps that name")
	s.up(s.goal(bucketType, tag("a")))
	Equal(t, "the step and the buckets", []any{s.steps[0].Op, s.Identifiers(bucketType)}, []any{engine.OpUpdate, []string{stored.ID}})
}

func TestAKilledCreateWithAnAutomaticNameAndOtherInputsIsNotTakenUp(t *testing.T) {
	s := newStack(t)
	Mentions(t, s.at("CreateResource", killDuring).tryUp(s.goal(bucketType, tag("a"))), "killed")
	s.up(s.goal(bucketType, tag("b")))
	Mentions(t, s.messages.Take(), "may have left")
	Equal(t, "resources, and the stored one's tag", []any{s.Count(), s.only().column("Tags", "Value")}, []any{2, "b"})
}

func TestABucketThatLeftTheStateHoursAfterItsCreateIsAClash(t *testing.T) {
	s := newStack(t)
	goal := s.goal(bucketType, "bucketName: logs")
	s.up(goal)
	s.Age(2 * time.Hour)
	s.state = nil // as after `pulumi state move`
	Mentions(t, s.tryUp(goal), "AlreadyExists")
	s.up()
	Equal(t, "resources", s.Count(), 1)
}

func TestAKilledCreateOfAnotherProgramIsNotDeleted(t *testing.T) {
	s := newStack(t)
	Mentions(t, s.at("CreateResource", killDuring).tryUp(s.goal(bucketType, "bucketName: logs, "+tag("a"))), "killed")
	Mentions(t, s.tryUp(s.goal(bucketType, "bucketName: logs")), "AlreadyExists")
	Mentions(t, s.messages.Take(), "may have left logs")
	Equal(t, "resources and deletes", []int{s.Count(), len(s.Calls("DeleteResource", ""))}, []int{1, 0})
}

func TestReplacingAChosenNameWithoutDeletingFirstFailsAndLosesNothing(t *testing.T) {
	s := newStack(t)
	goal := s.goal(bucketType, "bucketName: logs")
	s.up(goal)
	replacing := goal
	replacing.Replace = true
	for range 2 {
		Mentions(t, s.tryUp(replacing), "neither replaced nor deleted", "deleteBeforeReplace")
	}
	s.up(goal)
	Equal(t, "ID, resources and deletes", []any{s.only().ID, s.Count(), len(s.Calls("DeleteResource", ""))}, []any{"logs", 1, 0})

	t.Log("and deleting first makes a new one")
	s.only().alter("AccelerateConfiguration: {AccelerationStatus: Enabled}")
	replacing.DeleteBeforeReplace = true
	s.up(replacing)
	Equal(t, "resources, and the old one's setting", []any{s.Count(), s.only().live("AccelerateConfiguration")}, []any{1, nil})
}

func TestAFinishedCreateWithAnIdentifierFromAWSIsNeverTakenUp(t *testing.T) {
	t.Parallel()
	for name, denied := range map[string]string{"with every right": "", "without the list": "ListResourceRequests"} {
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
			goal.Replace = true
			upAnew("under --replace", 1)
			s.denied = ""
			upAnew("under --replace, by an administrator", 1)
			s.denied = denied
			upAnew("under --replace, after the administrator", 1)
			s.up()
			upAnew("after a destroy", 1)
			s.state = nil
			upAnew("after the state has forgotten it", 2)
		})
	}
}

func TestAKilledCreateThatSomebodyHasChangedIsLeftAlone(t *testing.T) {
	s := newStack(t)
	Mentions(t, s.at("CreateResource", killAfter).tryUp(s.goal(bucketType, "bucketName: logs")), "killed")
	s.Finish()
	s.Watch(nil)
	theirs := s.named(bucketType, "theirs")
	theirs.ID = "logs"
	theirs.refresh()
	theirs.up("bucketName: logs, " + tag("theirs"))
	for _, program := range []string{"bucketName: logs", "bucketName: logs, " + tag("a")} {
		Mentions(t, s.tryUp(s.goal(bucketType, program)), "AlreadyExists")
	}
	Equal(t, "deletes", len(s.Calls("DeleteResource", "")), 0)

	t.Log("or has made anew under the same name")
	data := s.goal(bucketType, "bucketName: data")
	data.URN += "-data"
	Mentions(t, s.at("CreateResource", killAfter).tryUp(data), "killed")
	s.Finish()
	Equal(t, "resources", s.Count(), 2)
	s.Remove(bucketType, "data")
	s.Watch(nil)
	s.named(bucketType, "theirs").up("bucketName: data")
	Mentions(t, s.tryUp(data), "AlreadyExists")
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
	_, err = plugin.Configure(t.Context(), s.configuration())
	Must(t, err)
	s.Inject(cloud.Fault{Operation: "CreateResource", Held: true})
	done := Meanwhile(func() error { return (&engine.Deployment{Provider: plugin}).Up(t.Context(), goal) })
	Eventually(t, "the create is sent", func() bool { return len(s.Calls("CreateResource", "")) > 0 })
	host.Kill() // which closes the connection, and waits for the provider's calls to end
	Mentions(t, done(), "rpc error")
	s.FinishWhenPolled()
	s.up(goal)
	Mentions(t, s.messages.Take(), "taking up")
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

func TestARevertUndoesACancelledUpdate(t *testing.T) {
	t.Parallel()
	const before = "cluster: c, desiredCount: 2, healthCheckGracePeriodSeconds: 1"
	for name, c := range map[string]struct {
		blow
		refresh bool
		denied  string
	}{
		"cancelled":                 {blow: cancelDuring},
		"cancelled, then refreshed": {blow: cancelDuring, refresh: true},
		"cancelled, with no list":   {blow: cancelDuring, denied: "ListResourceRequests"},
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

func TestRevertingACancelledUpdateLeavesWhatOthersDid(t *testing.T) {
	s := newStack(t)
	s.up(s.goal(groupType, group(443)+tag("a")))
	Mentions(t, s.at("UpdateResource", cancelDuring).tryUp(s.goal(groupType, group(443, 3389)+tag("a"))), "cancelled")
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

func TestWhatACancelledUpdateWroteIsSecret(t *testing.T) {
	s := newStack(t)
	plain := s.goal(parameterType, "type: String, value: plain")
	s.up(plain)
	Mentions(t, s.at("UpdateResource", cancelDuring).tryUp(s.goal(parameterType, "type: String, value: {SECRET: hunter2}")), "cancelled")
	s.Finish()
	for range 2 {
		Must(t, s.tryRefresh())
		Equal(t, "value", s.only().state().Object["value"], "hunter2")
		Omits(t, s.inClear(), "hunter2")
	}
	s.up(plain)
	Mentions(t, s.inClear(), "value:plain")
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
