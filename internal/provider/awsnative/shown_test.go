package awsnative_test

import (
	"fmt"
	"strings"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/sandbox/cloud"
)

// These tests hold an update to what its diff showed.

const (
	groupType   = "AWS::EC2::SecurityGroup"
	roleType    = "AWS::IAM::Role"
	serviceType = "AWS::ECS::Service"

	trust = "assumeRolePolicyDocument: {Statement: []}, "
)

func tag(value string) string { return "tags: [{key: k, value: " + value + "}], " }

func group(ports ...int) string {
	var rules []string
	for _, port := range ports {
		rules = append(rules, fmt.Sprintf("{ipProtocol: tcp, fromPort: %d, toPort: %[1]d, cidrIp: 10.0.0.0/8}", port))
	}
	if len(rules) == 0 {
		return "groupDescription: d, "
	}
	return "groupDescription: d, securityGroupIngress: [" + strings.Join(rules, ", ") + "], "
}

// groupWithSeparateRule declares port 443, and has port 22 from a resource of its own.
func groupWithSeparateRule(a *account) resource {
	r := a.resource(groupType)
	r.up(group(443) + tag("a"))
	a.resource("AWS::EC2::SecurityGroupIngress").up("groupId: " + r.ID + ", ipProtocol: tcp, fromPort: 22, toPort: 22, cidrIp: 10.0.0.0/8")
	return r
}

func TestASharedListLosesOnlyWhatWeDeclaredAndDropped(t *testing.T) {
	r := groupWithSeparateRule(start(t))
	ports := func(want string) {
		t.Helper()
		Equal(t, "ports", r.column("SecurityGroupIngress", "FromPort"), want)
	}
	r.up(group(443) + tag("b")) // which also refreshes, and finds no drift
	r.wantPatch("replace /Tags")
	ports("22 443")
	r.up(group(443, 80) + tag("b"))
	ports("22 443 80")
	r.up(group(8443, 80) + tag("b"))
	ports("22 80 8443")

	t.Log("a rule of ours that somebody removes is drift, and comes back after a refresh")
	r.Alter(groupType, r.ID, func(model doc.Object) {
		model["SecurityGroupIngress"] = []any{Parse(t, "{IpProtocol: tcp, FromPort: 22, ToPort: 22, CidrIp: 10.0.0.0/8}")}
	})
	Must(t, r.tryUp(group(8443, 80, 81)+tag("b")))
	ports("22 81")
	r.wantDiff(group(8443, 80, 81) + tag("b"))
	r.refresh()
	r.wantDiff(group(8443, 80, 81)+tag("b"), "UPDATE securityGroupIngress")
	r.up(group(8443, 80, 81) + tag("b"))
	ports("22 80 81 8443")

	r.up(group() + tag("b"))
	ports("22")
}

func TestAnImportedSharedListKeepsWhatTheProgramLeavesOut(t *testing.T) {
	r := groupWithSeparateRule(start(t)).imported()
	Mentions(t, r.warnings(group(443)+tag("b")), "securityGroupIngress has imported items")
	r.up(group(443) + tag("b"))
	r.wantPatch("replace /Tags")
	r.up(group(80) + tag("b"))
	Equal(t, "ports", r.column("SecurityGroupIngress", "FromPort"), "22 80")
}

func TestARuleThatAWSRespellsIsStillOurs(t *testing.T) {
	r := start(t).resource(groupType)
	r.Replay(groupType, Parse(t, `{Id: sg-1, GroupDescription: d, GroupName: g, SecurityGroupIngress: [
		{IpProtocol: tcp, FromPort: 1, ToPort: 1, CidrIp: 192.168.0.0/16},
		{IpProtocol: tcp, FromPort: 1, ToPort: 1, CidrIp: 10.0.0.0/8},
		{IpProtocol: tcp, FromPort: 1, ToPort: 1, SourceSecurityGroupId: sg-2}]}`))
	const byName = "{ipProtocol: tcp, fromPort: 1, toPort: 1, sourceSecurityGroupName: other}"
	r.up("groupDescription: d, securityGroupIngress: [{ipProtocol: '6', fromPort: 1, toPort: 1, cidrIp: 10.1.2.3/8}, " + byName + "]")
	r.up("groupDescription: d, securityGroupIngress: [" + byName + "]")
	Equal(t, "rules", r.desired()["SecurityGroupIngress"], Parse(t, `rules: [
		{IpProtocol: tcp, FromPort: 1, ToPort: 1, SourceSecurityGroupId: sg-2, SourceSecurityGroupName: other},
		{IpProtocol: tcp, FromPort: 1, ToPort: 1, CidrIp: 192.168.0.0/16}]`)["rules"])
}

func TestDeclaredEgressReplacesTheRuleThatAllowsEverything(t *testing.T) {
	r := start(t).resource(groupType)
	r.up(group())
	const egress = "groupDescription: d, securityGroupEgress: [{ipProtocol: tcp, fromPort: 443, toPort: 443, cidrIp: 10.0.0.0/8}]"
	Mentions(t, r.warnings(egress), "allows all traffic, is removed")
	r.up(egress)
	Equal(t, "ranges", r.column("SecurityGroupEgress", "CidrIp"), "10.0.0.0/8")
}

func TestARolesSeparatePolicyOutlivesEditsToItsOwn(t *testing.T) {
	a := start(t)
	r := a.resource(roleType)
	own := func(action string) string {
		return trust + "policies: [{policyName: own, policyDocument: {Statement: [{Action: " + action + "}]}}]"
	}
	r.up(own("a"))
	a.resource("AWS::IAM::RolePolicy").up("roleName: " + r.ID + ", policyName: separate, policyDocument: {Statement: []}")
	r.refresh()
	Mentions(t, r.messages.Take(), "policies has new items")
	r.up(own("b"))
	Equal(t, "policies", r.column("Policies", "PolicyName"), "own separate")
	Mentions(t, r.live("Policies"), "Action:b")
	r.up(trust)
	Equal(t, "policies", r.column("Policies", "PolicyName"), "separate")
}

func TestDriftWaitsForARefresh(t *testing.T) {
	r := start(t).resource(serviceType)
	r.up("cluster: c, desiredCount: 2, " + tag("a"))
	r.alter("DesiredCount: 40")
	for _, value := range []string{"b", "c"} {
		Must(t, r.tryUp("cluster: c, desiredCount: 2, "+tag(value)))
		r.wantPatch("replace /Tags")
		r.wantDiff("cluster: c, desiredCount: 2, " + tag(value))
	}
	Equal(t, "tasks", r.live("DesiredCount"), int64(40))

	r.refresh()
	r.IgnoreChanges = []string{"desiredCount"}
	r.up("cluster: c, desiredCount: 2, " + tag("d"))
	Equal(t, "tasks under ignoreChanges", r.live("DesiredCount"), int64(40))
	r.IgnoreChanges = nil
	r.wantDiff("cluster: c, desiredCount: 2, "+tag("d"), "UPDATE desiredCount")
	r.up("cluster: c, desiredCount: 2, " + tag("d"))
	Equal(t, "tasks", r.live("DesiredCount"), int64(2))
}

func TestAnEditLeavesTheOtherEntriesOfItsMapOrSet(t *testing.T) {
	a := start(t)
	function := a.resource("AWS::Lambda::Function")
	program := func(value string) string {
		return "role: 'arn:aws:iam::123456789012:role/r', code: {zipFile: z}, environment: {variables: {AA: " + value + ", BB: b}}, " +
			"tags: [{key: a, value: " + value + "}, {key: b, value: b}]"
	}
	function.up(program("one"))
	function.alter("Environment: {Variables: {BB: changed, CC: added}}, Tags: [{Key: a, Value: one}, {Key: b, Value: changed}, {Key: c, Value: added}]")
	Must(t, function.tryUp(program("two")))
	Equal(t, "variables", function.live("Environment", "Variables"), any(Parse(t, "{AA: two, BB: changed, CC: added}")))
	Equal(t, "tags", function.column("Tags", "Value"), "added changed two")
	function.wantDiff(program("two"))

	function.refresh()
	function.wantDiff(program("two"), "UPDATE environment.variables", "UPDATE tags")
	function.up(program("two"))
	Equal(t, "variables", function.live("Environment", "Variables"), any(Parse(t, "{AA: two, BB: b}")))
	Equal(t, "tags", function.column("Tags", "Value"), "b two")
}

func TestAWriteOnlyValueJoinsItsListAsThatIsLive(t *testing.T) {
	r := start(t).resource("AWS::ElasticLoadBalancingV2::Listener")
	const actions = `loadBalancerArn: l, defaultActions: [{type: authenticate-oidc, authenticateOidcConfig: {clientId: i, clientSecret: s,
		issuer: i, authorizationEndpoint: a, tokenEndpoint: t, userInfoEndpoint: u}}, {type: forward, targetGroupArn: blue}], `
	r.up(actions + "port: 80")
	r.Alter(r.typeName, r.ID, func(model doc.Object) {
		for _, action := range doc.List(model, "DefaultActions") {
			if doc.String(action, "Type") == "forward" {
				doc.Map(action)["TargetGroupArn"] = "green"
			}
		}
	})
	Must(t, r.tryUp(actions+"port: 81"))
	Mentions(t, r.desired(), "ClientSecret:s", "TargetGroupArn:green")
}

func TestRevertingAFailedUpdateRemovesWhatItAdded(t *testing.T) {
	a := start(t)
	r := groupWithSeparateRule(a)
	r.Inject(cloud.Fault{Operation: "UpdateResource", ErrorCode: "NotStabilized", LeavesResource: true})
	Mentions(t, r.tryUp(group(443, 3389)+tag("a")), "NotStabilized")
	r.refresh()
	r.wantDiff(group(443)+tag("a"), "UPDATE securityGroupIngress")
	r.up(group(443) + tag("a"))
	Equal(t, "ports", r.column("SecurityGroupIngress", "FromPort"), "22 443")

	service := a.resource(serviceType)
	service.up("cluster: c, desiredCount: 2")
	service.alter("DesiredCount: 40")
	service.Inject(cloud.Fault{Operation: "UpdateResource", ErrorCode: "NotStabilized", LeavesResource: true})
	Mentions(t, service.tryUp("cluster: c, desiredCount: 2, platformVersion: {SECRET: hidden}"), "NotStabilized")
	Mentions(t, service.state().Secrets, "__attempted", "platformVersion")
	Must(t, service.tryUp("cluster: c, desiredCount: 2"))
	service.wantPatch("remove /PlatformVersion")
	Equal(t, "tasks and the record of the failure", []any{service.live("DesiredCount"), service.state().Object["__attempted"]}, []any{int64(40), nil})
}

func TestAHalfMadeResourceIsFinished(t *testing.T) {
	r := start(t).resource(queueType)
	const program = "queueName: q, delaySeconds: 5"
	r.Replay(queueType, Parse(t, "{QueueUrl: q-1, QueueName: q}"))
	r.Inject(cloud.Fault{Operation: "CreateResource", ErrorCode: "NotStabilized", LeavesResource: true})
	Mentions(t, r.tryUp(program), "NotStabilized")
	r.wantDiff(program, "ADD delaySeconds")

	t.Log("also from state that does not record what is missing")
	r.setState(program, "queueName: q, queueUrl: q-1, __inputs: {SECRET: {"+program+"}}")
	Mentions(t, r.warnings(program), "delaySeconds, so it is sent again")
	r.up(program)
	r.wantPatch("add /DelaySeconds")
}
