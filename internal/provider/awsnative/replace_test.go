package awsnative_test

import (
	"cmp"
	"os"
	"regexp"
	"strings"
	"testing"

	"tenon/internal/aws/plan"
	"tenon/internal/aws/schema"
	"tenon/internal/aws/table"
	"tenon/internal/dev/engine"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

const taskType = "AWS::ECS::TaskDefinition"

func task(container, rest string) string {
	return "family: f, containerDefinitions: [{name: side, image: i}, {name: app, image: i, " + container + "}], " + rest
}

const (
	privileged = "privileged: true, environment: [{name: A, value: a}], "
	taskRole   = "taskRoleArn: 'arn:aws:iam::123456789012:role/r', "
)

func TestDroppingACreateOnlyValueReplaces(t *testing.T) {
	r := start(t).resource(taskType)
	r.up(task(privileged+"essential: false", taskRole))
	r.wantDiff(task("essential: false", taskRole), "UPDATE_REPLACE containerDefinitions")
	r.wantDiff(task(privileged, taskRole), "UPDATE_REPLACE containerDefinitions")
	r.wantDiff(task(privileged+"essential: false", ""), "DELETE_REPLACE taskRoleArn")
	r.up(task("", ""))
	Omits(t, r.desired(), "Privileged", "TaskRoleArn")

	t.Log("also where the service adds nothing to the model, so that the state looks like an import's")
	subnet := r.resource("AWS::EC2::Subnet")
	subnet.up("vpcId: v, availabilityZone: a")
	subnet.wantDiff("vpcId: v", "DELETE_REPLACE availabilityZone")
	subnet.alter("AvailabilityZoneId: az1")
	subnet.refresh()
	subnet.wantDiff("vpcId: v, availabilityZoneId: az1")
}

func TestWhatNeverReplacesWhenItIsDropped(t *testing.T) {
	a := start(t)
	t.Log("a default")
	r := a.resource(taskType)
	r.up(task("essential: true, privileged: false, portMappings: [{containerPort: 1, protocol: tcp}]", "networkMode: bridge"))
	Mentions(t, r.warnings(task("portMappings: [{containerPort: 1}]", "")), "containerDefinitions[*].essential", "networkMode", "its default")
	r.wantDiff(task("portMappings: [{containerPort: 1}]", ""))

	t.Log("one of a list of choices, if no default is known")
	document := a.resource("AWS::SSM::Document")
	document.up("content: c, documentType: Command")
	Mentions(t, document.warnings("content: c"), "documentType cannot be updated", "pulumi up --replace")
	document.wantDiff("content: c")

	t.Log("a value that the service chose, and the program declared only later")
	vpc := a.resource(vpcType)
	vpc.up("ipv4IpamPoolId: p, " + tag("a"))
	vpc.alter("CidrBlock: 10.0.0.0/16")
	vpc.refresh()
	vpc.up("ipv4IpamPoolId: p, cidrBlock: 10.0.0.0/16, " + tag("b"))
	vpc.wantDiff("ipv4IpamPoolId: p, " + tag("b"))

	t.Log("an imported value, also after updates")
	made := a.resource(taskType)
	made.up(task(privileged, taskRole))
	imported := made.imported()
	imported.wantDiff(task("", ""))
	imported.up(task(privileged, taskRole+tag("a")))
	imported.up(task(privileged, taskRole+tag("b")))
	Mentions(t, imported.warnings(task("", tag("b"))), "taskRoleArn", "already had", "pulumi up --replace")
	imported.wantDiff(task("", tag("b")))

	t.Log("a value that the official provider imported")
	const official = "family: f, taskRoleArn: r, cpu: '256'"
	made.setState(official, official+", taskDefinitionArn: a, __inputs: {SECRET: {"+official+"}}")
	made.wantDiff("family: f, cpu: '256'")

	t.Log("a value that was imported by an older schema, in which a read-only property was an input")
	made.setState(official+", taskDefinitionArn: a", official+", taskDefinitionArn: a, __inputs: {SECRET: {}}")
	Equal(t, "warnings", made.warnings("family: f"), "")

	t.Log("anything on a type that holds data")
	db := a.resource(dbType)
	db.up("dbClusterIdentifier: db, dbSubnetGroupName: g")
	Mentions(t, db.warnings("dbClusterIdentifier: db"), "dbSubnetGroupName", "loses the resource's data", "pulumi up --replace '"+db.URN+"'")
	db.wantDiff("dbClusterIdentifier: db")
}

// The first release took such a removal for no change, so the engine stored the new inputs beside the old outputs.
func TestARemovalUnderTheFirstReleaseStaysWithoutEffect(t *testing.T) {
	r := start(t).resource(taskType)
	r.up(task(privileged+"user: root", taskRole))
	id := r.ID
	inputs, err := r.Check(t.Context(), r.program(task("user: root", "")), nil)
	Must(t, err)
	r.Inputs = inputs
	r.wantDiff(task("user: root", ""))
	r.up(task("user: root", tag("a")))
	Equal(t, "ID", r.ID, id)
	r.wantDiff(task("", tag("a")), "UPDATE_REPLACE containerDefinitions")
}

func TestAnImportIsNotReplacedForASpelling(t *testing.T) {
	a := start(t)
	const function = "authType: NONE, targetFunctionArn: 'arn:aws:lambda:eu-west-1:123456789012:function:"
	url := a.resource("AWS::Lambda::Url")
	url.up(function + "f'")
	Equal(t, "read back", url.live("TargetFunctionArn"), "f")
	url.imported().wantDiff(function + "f'")
	url.imported().wantDiff(function+"g'", "UPDATE_REPLACE targetFunctionArn")
	url.wantDiff("authType: NONE, targetFunctionArn: 'arn:aws:lambda:eu-west-1:210987654321:function:f'", "UPDATE_REPLACE targetFunctionArn")

	t.Log("also where the schema does not announce it")
	r := a.resource(taskType)
	const program = "family: f, cpu: '256', containerDefinitions: [{name: app, image: i, credentialSpecs: ['arn:aws:s3:::b/spec'], user: Root}]"
	r.Replay(taskType, Parse(t, "{TaskDefinitionArn: a, Family: f, Cpu: '256', ContainerDefinitions: [{Name: app, Image: i, CredentialSpecs: [spec], User: root}]}"))
	r.up(program)
	r.imported().wantDiff(program)
}

func TestTheOldResourceGoesFirstIfBothWouldNeedTheSameThing(t *testing.T) {
	a := start(t)
	const nodes = "clusterName: c, nodeRole: r, subnets: "
	const listener = "serviceIdentifier: svc-0123456789abcdefg, port: 80, defaultAction: {fixedResponse: {statusCode: 404}}, protocol: "
	for _, c := range []struct {
		typeName, before, after string
		deletesFirst            bool
	}{
		{"AWS::EC2::NatGateway", "allocationId: e, subnetId: a", "allocationId: e, subnetId: b", true},
		{"AWS::EC2::NatGateway", "allocationId: f, subnetId: a", "allocationId: g, subnetId: b", false},
		{"AWS::EC2::Subnet", "vpcId: v, cidrBlock: 10.0.0.0/24, availabilityZone: a", "vpcId: v, cidrBlock: 10.0.0.0/24, availabilityZone: b", true},
		{"AWS::EC2::Subnet", "vpcId: v, cidrBlock: 10.0.0.0/24", "vpcId: w, cidrBlock: 10.0.0.0/24", false},
		{"AWS::EKS::Nodegroup", "nodegroupName: pool-20260101, " + nodes + "[a]", "nodegroupName: pool-20260101, " + nodes + "[b]", true},
		{"AWS::EKS::Nodegroup", "nodegroupName: pool-abc1234, " + nodes + "[a]", "nodegroupName: pool-abc1234, " + nodes + "[b]", true},
		{"AWS::EKS::Nodegroup", nodes + "[a]", nodes + "[b]", false},
		{"AWS::EC2::VPCPeeringConnection", "vpcId: a, peerVpcId: b, peerRoleArn: one", "vpcId: a, peerVpcId: b, peerRoleArn: two", true},
		{"AWS::VpcLattice::Listener", listener + "HTTP", listener + "HTTPS", true},
	} {
		r := a.named(c.typeName, "pool")
		r.up(c.before)
		r.up(c.after)
		creates, deletes := a.Calls("CreateResource", ""), a.Calls("DeleteResource", "")
		Equal(t, c.after+" deleted first", deletes[len(deletes)-1].At.Before(creates[len(creates)-1].At), c.deletesFirst)
	}
}

func TestAnAutomaticNameFitsTheServicesLimit(t *testing.T) {
	a := start(t)
	const long = "abcdefghijklmnopqrstuvwxyz"
	targets := a.named("AWS::ElasticLoadBalancingV2::TargetGroup", long)
	targets.up("")
	Equal(t, "a target group's name", len(doc.String(targets.live("Name"))), 32)

	a.configure("autoNaming: {autoTrim: true}")
	for typeName, c := range map[string]struct {
		program, property string
		length            int
	}{
		"AWS::Lambda::Function":    {"role: 'arn:aws:iam::123456789012:role/r', code: {zipFile: z}", "FunctionName", 64},
		roleType:                   {trust, "RoleName", 64},              // only the linter has this limit
		"AWS::Backup::BackupVault": {"", "BackupVaultName", 50},          // this one is in a pattern
		queueType:                  {"fifoQueue: true", "QueueName", 80}, // with its suffix
	} {
		r := a.named(typeName, long+long+long+long)
		r.up(c.program)
		Equal(t, typeName, len(doc.String(r.live(c.property))), c.length)
	}
}

func TestAResourceWithoutANameIsNotGivenOne(t *testing.T) {
	r := start(t).resource(queueType)
	r.up("delaySeconds: 1")
	r.setState("delaySeconds: 1", "delaySeconds: 1, queueUrl: u, __inputs: {SECRET: {delaySeconds: 1}}")
	r.wantDiff("delaySeconds: 1")
}

func TestNothingIsDeletedForAReplacementThatAWSWouldRefuse(t *testing.T) {
	s := newStack(t)
	filter := func(group, unit string) engine.Goal {
		return s.goal("AWS::Logs::MetricFilter",
			"logGroupName: "+group+", filterPattern: p, metricTransformations: [{metricName: m, metricNamespace: s, metricValue: '1', unit: "+unit+"}]")
	}
	s.up(filter("a", "Seconds"))
	Mentions(t, s.tryUp(filter("b", "Fortnights")), "AWS would refuse metricTransformations[*].unit")
	Equal(t, "resources", s.Count(), 1)
}

func TestAnAttachmentMoves(t *testing.T) {
	r := start(t).resource("AWS::EC2::VolumeAttachment")
	r.up("volumeId: v, device: d, instanceId: one")
	r.up("volumeId: v, device: d, instanceId: two")
	Equal(t, "instance and attachments", []any{r.live("InstanceId"), r.Count()}, []any{"two", 1})
}

// The file is the rule's answer for every type, so that a change to the rule or to the table shows what it moves.
func TestTheTypesThatAlwaysDeleteFirstAreThoseOnRecord(t *testing.T) {
	t.Parallel()
	var have []string
	for _, name := range table.Names() {
		text, err := table.Schema(name)
		Must(t, err)
		parsed, err := schema.Parse(text)
		Must(t, err)
		if plan.Collides(plan.Input{Type: parsed}, "", false) {
			have = append(have, name)
		} else if strings.HasSuffix(name, "Association") || strings.HasSuffix(name, "Attachment") {
			t.Errorf("%s is made before the old one goes", name)
		}
	}
	want, err := os.ReadFile("testdata/delete-first.txt")
	Must(t, err)
	Equal(t, "types", have, strings.Fields(string(want)))
}

func TestAnAutomaticNameFollowsTheServicesRules(t *testing.T) {
	a := start(t)
	topic := a.resource("AWS::SNS::Topic")
	topic.up("fifoTopic: true")
	Mentions(t, topic.live("TopicName"), ".fifo")

	for _, c := range []struct{ typeName, program, property, want string }{
		{"AWS::KMS::Alias", "targetKeyId: k", "aliasName", `alias/My-Web-\w{7}`},
		{"AWS::GameLift::Location", "", "locationName", `custom-My-Web-\w{7}`},
		{"AWS::Cassandra::Keyspace", "", "keyspaceName", `My_Web_\w{7}`},
		{"AWS::FraudDetector::List", "", "name", `my_web_\w{7}`},
		{"AWS::EMR::WALWorkspace", "", "walWorkspaceName", `MyWeb\w{7}`},
		{"AWS::ECR::Repository", "", "repositoryName", `my-web-\w{7}`},
		{bucketType, "", "bucketName", `my-web-\w{7}`},
		{"AWS::S3Express::DirectoryBucket", "dataRedundancy: SingleAvailabilityZone, locationName: use1-az4", "bucketName", `my-web-\w{7}--use1-az4--x-s3`},
		{queueType, "", "queueName", `My-Web-\w{7}`},
		{"AWS::RedshiftServerless::Workgroup", "", "workgroupName", `my-web-\w{7}`}, // its rule is in a lookahead
		{bucketType + " My_Web", "", "bucketName", `my-web-\w{7}`},
		{"AWS::ElasticLoadBalancingV2::LoadBalancer My_Web", "", "name", `My-Web-\w{7}`},
		{queueType + " my.web", "fifoQueue: true", "queueName", `my-web-\w{7}\.fifo`},
		{"AWS::RDS::DBClusterParameterGroup 1st", "description: d, family: f, parameters: {}", "dbClusterParameterGroupName", `r1st-\w{7}`},
		{"AWS::NeptuneGraph::GraphSnapshot gs-web", "graphIdentifier: g", "snapshotName", `gsweb\w{7}`},
	} {
		typeName, resourceName, _ := strings.Cut(c.typeName, " ")
		r := a.named(typeName, cmp.Or(resourceName, "My-Web"))
		inputs, err := r.Check(t.Context(), r.program(c.program), nil)
		Must(t, err)
		if name := doc.String(inputs.AsMap(), c.property); !regexp.MustCompile("^" + c.want + "$").MatchString(name) {
			t.Errorf("%s is named %q, not %s", c.typeName, name, c.want)
		}
	}
}
