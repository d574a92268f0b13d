package awsnative_test

import (
	"regexp"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	. "tenon/internal/dev/testbed"
	"tenon/internal/dev/trial"
	"tenon/internal/doc"
	"tenon/internal/provider/wire"
	"tenon/internal/sandbox/cloud"
)

const (
	addonType   = "AWS::EKS::Addon"
	clusterType = "AWS::EKS::Cluster"
	vpcType     = "AWS::EC2::VPC"
	dbType      = "AWS::RDS::DBCluster"
	queueType   = "AWS::SQS::Queue"

	addon   = "clusterName: c, addonName: coredns, "
	cluster = "name: c, roleArn: r, resourcesVpcConfig: {subnetIds: [a, b]}, "
)

func TestWriteOnlyPropertiesGoWithEveryUpdate(t *testing.T) {
	r := start(t).resource(addonType)
	r.up(addon + "addonVersion: v1, resolveConflicts: OVERWRITE")
	Equal(t, "ID and output", []any{r.ID, r.state().Object["resolveConflicts"]}, []any{"c|coredns", "OVERWRITE"})
	r.wantDiff(addon+"addonVersion: v2, resolveConflicts: OVERWRITE", "UPDATE addonVersion")
	r.up(addon + "addonVersion: v2, resolveConflicts: OVERWRITE")
	r.wantPatch("replace /AddonVersion", "add /ResolveConflicts")

	t.Log("the stand-in refuses the same update without it")
	Mentions(t, r.tryUp(addon+"addonVersion: v3"), "Conflicts found")
	r.wantPatch("replace /AddonVersion")
	r.up(addon + "addonVersion: v3, resolveConflicts: PRESERVE")
}

func TestWriteOnlyPropertiesInsideOthers(t *testing.T) {
	a := start(t)
	function := a.resource("AWS::Lambda::Function")
	const code = "role: 'arn:aws:iam::123456789012:role/r', code: {zipFile: source}, "
	function.up(code + "timeout: 5")
	function.up(code + "timeout: 6")
	Equal(t, "code", function.desired()["Code"], any(doc.Object{"ZipFile": "source"}))

	listener := a.resource("AWS::ElasticLoadBalancingV2::Listener")
	action := func(secret string) string {
		return `loadBalancerArn: l, defaultActions: [{type: authenticate-oidc, authenticateOidcConfig: {clientId: i, clientSecret: {SECRET: ` +
			secret + `}, issuer: i, authorizationEndpoint: a, tokenEndpoint: t, userInfoEndpoint: u}}], `
	}
	listener.up(action("first-secret") + "port: 80")
	listener.up(action("first-secret") + "port: 81")
	Mentions(t, listener.desired(), "ClientSecret:first-secret")
	listener.wantDiff(action("second-secret")+"port: 81", "UPDATE defaultActions")
	listener.up(action("second-secret") + "port: 81")
	Mentions(t, listener.desired(), "ClientSecret:second-secret")

	state := listener.state()
	for _, path := range state.Secrets {
		delete(state.Object, path[0].Key)
	}
	Omits(t, state.Object, "second-secret")
}

func TestWhatTheServiceFilledInIsLeftAlone(t *testing.T) {
	r := start(t).resource(clusterType)
	r.up(cluster + "version: '1.30'")
	r.alter("KubernetesNetworkConfig: {IpFamily: ipv4, ServiceIpv4Cidr: 10.0.0.0/16}, ResourcesVpcConfig: {EndpointPublicAccess: true}")
	inputs := r.Inputs.AsMap()
	r.refresh()
	Equal(t, "inputs after a refresh", r.Inputs.AsMap(), inputs)
	r.wantDiff(cluster + "version: '1.30'")
	r.up(cluster + "version: '1.31'")
	r.wantPatch("replace /Version")

	t.Log("also inside a declared object, which has a read-only child")
	r.alter("KubernetesNetworkConfig: {ServiceIpv6Cidr: 'fd00::/108'}")
	balancing := func(on string) string {
		return cluster + "version: '1.31', kubernetesNetworkConfig: {ipFamily: ipv4, elasticLoadBalancing: {enabled: " + on + "}}"
	}
	r.up(balancing("true"))
	r.up(balancing("false"))
	r.wantPatch("replace /KubernetesNetworkConfig/ElasticLoadBalancing/Enabled")
	r.up(cluster + "version: '1.31'")
	r.wantPatch("remove /KubernetesNetworkConfig/ElasticLoadBalancing")
}

func TestCreateOnly(t *testing.T) {
	a := start(t)
	vpc := a.resource(vpcType)
	vpc.up("cidrBlock: 10.0.0.0/16")
	old := vpc.ID
	vpc.wantDiff("cidrBlock: 10.1.0.0/16", "UPDATE_REPLACE cidrBlock")
	vpc.up("cidrBlock: 10.1.0.0/16")
	Equal(t, "the old VPC", a.Desired(vpcType, old), doc.Object(nil))

	t.Log("one that is write-only too is not in the patch")
	pooled := a.resource(vpcType)
	pooled.up("ipv4IpamPoolId: p, ipv4NetmaskLength: 16, enableDnsSupport: true")
	pooled.up("ipv4IpamPoolId: p, ipv4NetmaskLength: 16, enableDnsSupport: false")
	pooled.wantPatch("replace /EnableDnsSupport")
	pooled.wantDiff("ipv4IpamPoolId: q, ipv4NetmaskLength: 16, enableDnsSupport: false", "UPDATE_REPLACE ipv4IpamPoolId")

	t.Log("neither a default nor drift replaces")
	pooled.alter("CidrBlock: 10.9.0.0/16")
	vpc.alter("CidrBlock: 10.9.0.0/16")
	pooled.up("ipv4IpamPoolId: p, ipv4NetmaskLength: 16, enableDnsSupport: false")
	vpc.refresh()
	vpc.wantDiff("cidrBlock: 10.1.0.0/16")
	pooled.wantDiff("ipv4IpamPoolId: p, ipv4NetmaskLength: 16, enableDnsSupport: false, cidrBlock: 10.9.0.0/16")
}

func TestAnUpdateThatAWSCanNeverAcceptSaysWhy(t *testing.T) {
	r := start(t).resource("AWS::DataZone::Project")
	r.up("domainIdentifier: dzd-a, name: one")
	Mentions(t, r.tryUp("domainIdentifier: dzd-a, name: two"), "domainIdentifier is write-only and create-only", "replaceOnChanges")
}

func TestAnotherSpellingNeverReplaces(t *testing.T) {
	r := start(t).resource(dbType)
	r.up("dbClusterIdentifier: MyDatabase, backupRetentionPeriod: 1")
	Equal(t, "read back", r.state().Object["dbClusterIdentifier"], "mydatabase")
	r.wantDiff("dbClusterIdentifier: MyDatabase, backupRetentionPeriod: 2", "UPDATE backupRetentionPeriod")
	r.up("dbClusterIdentifier: MYDATABASE, backupRetentionPeriod: 2")
	r.wantPatch("replace /BackupRetentionPeriod")
	r.wantDiff("dbClusterIdentifier: other, backupRetentionPeriod: 2", "UPDATE_REPLACE dbClusterIdentifier")
}

func TestImport(t *testing.T) {
	a := start(t)
	made := a.resource(dbType)
	made.up("dbClusterIdentifier: db, snapshotIdentifier: snap, backupRetentionPeriod: 3, port: 1234, kmsKeyId: key")
	r := a.resource(dbType)
	r.ID = made.ID
	r.refresh()
	Equal(t, "imported inputs", []any{r.Inputs.AsMap()["port"], r.Inputs.AsMap()["dbClusterArn"]}, []any{1234.0, nil})

	r.alter("Port: 4321")
	r.refresh()

	const program = "dbClusterIdentifier: db, snapshotIdentifier: snap, "
	r.wantDiff(program + "backupRetentionPeriod: 3")
	Must(t, r.tryUp(program+"backupRetentionPeriod: 3"))
	r.wantDiff(program, "DELETE backupRetentionPeriod")
	r.up(program + "backupRetentionPeriod: 4")
	r.wantPatch("replace /BackupRetentionPeriod")
	Equal(t, "ID", r.ID, made.ID)

	missing := a.resource(dbType)
	missing.ID = "absent"
	missing.refresh()
	Equal(t, "ID of what does not exist", missing.ID, "")
}

func TestASecretThatOutlastsItsInputStaysSecret(t *testing.T) {
	r := start(t).resource(dbType)
	r.up("kmsKeyId: {SECRET: hidden}, port: 1")
	r.up("port: 2")
	Equal(t, "output", r.state().Object["kmsKeyId"], "hidden")
	Mentions(t, r.state().Secrets, "kmsKeyId")
}

func TestDroppingAWriteOnlyPropertyRemovesNoPathThatTheModelLacks(t *testing.T) {
	r := start(t).resource("AWS::SSM::Parameter")
	r.up("type: String, value: v, description: d")
	r.wantDiff("type: String, value: v", "DELETE description")
	r.up("type: String, value: v")
	r.wantPatch("replace /Type")
	Equal(t, "description", r.desired()["Description"], nil)
}

func TestTheProgramsOwnReorderingIsSent(t *testing.T) {
	a := start(t)
	r := a.resource("AWS::AppSync::Resolver")
	pipeline := func(functions string) string {
		return "apiId: a, typeName: Query, fieldName: f, kind: PIPELINE, pipelineConfig: {functions: [" + functions + "]}"
	}
	r.up(pipeline("fetch, authorize")) // which the stand-in reads back the other way round
	r.wantDiff(pipeline("authorize, fetch"), "UPDATE pipelineConfig.functions")
	r.up(pipeline("authorize, fetch"))
	Equal(t, "functions", doc.List(r.desired(), "PipelineConfig", "Functions"), []any{"authorize", "fetch"})

	t.Log("an import has only the service's order")
	r.imported().wantDiff(pipeline("authorize, fetch"))

	t.Log("a list in a map is no different")
	roles := a.resource("AWS::Cognito::IdentityPoolRoleAttachment")
	const rule = "{claim: c, matchType: Equals, value: v, roleArn: "
	mappings := func(first, second string) string {
		return "identityPoolId: p, roleMappings: {m: {type: Rules, rulesConfiguration: {rules: [" + rule + first + "}, " + rule + second + "}]}}}"
	}
	roles.up(mappings("admin", "guest"))
	roles.alter("RoleMappings: " + JSON(t, roles.desired()["RoleMappings"])) // the service keeps this order
	roles.up(mappings("guest", "admin"))
	Equal(t, "the first rule", doc.String(doc.List(roles.desired(), "RoleMappings", "m", "RulesConfiguration", "Rules")[0], "RoleARN"), "guest")

	t.Log("steps that cannot be updated replace their resource")
	model := a.resource("AWS::SageMaker::Model")
	model.up("containers: [{image: prepare}, {image: predict}]")
	model.wantDiff("containers: [{image: predict}, {image: prepare}]", "UPDATE_REPLACE containers")

	t.Log("where only a replacement could change the order, the user is told")
	nodes := a.resource("AWS::EKS::Nodegroup")
	nodes.up("clusterName: c, nodeRole: r, subnets: [a, b]")
	Mentions(t, nodes.warnings("clusterName: c, nodeRole: r, subnets: [b, a]"), "subnets cannot be updated", "--replace")
	nodes.wantDiff("clusterName: c, nodeRole: r, subnets: [b, a]")
}

func TestADefaultTagHasEveryKeyThatItsTypeRequires(t *testing.T) {
	r := start(t, "defaultTags: {tags: {team: a}}").resource("AWS::AutoScaling::AutoScalingGroup")
	r.up("minSize: '1', maxSize: '1'")
	Equal(t, "tags", JSON(t, r.desired()["Tags"]), `[{"Key":"team","PropagateAtLaunch":true,"Value":"a"}]`)
}

func TestMeaning(t *testing.T) {
	a := start(t)
	role := a.resource("AWS::IAM::Role")
	const trust = `assumeRolePolicyDocument: '{"Statement": [{"Effect": "Allow", "Action": ["sts:AssumeRole"]}]}', `
	role.up(trust + "tags: [{key: a, value: x}, {key: b, value: x}], managedPolicyArns: [], policies: [{policyName: p, policyDocument: {Statement: []}}]")
	role.alter(`AssumeRolePolicyDocument: {Statement: {Effect: Allow, Action: "sts:AssumeRole"}}`)
	role.refresh()
	role.wantDiff(trust + "tags: [{key: b, value: x}, {key: a, value: x}], managedPolicyArns: [], policies: [{policyName: p, policyDocument: {Statement: []}}]")
	Mentions(t, role.state().Object["assumeRolePolicyDocument"], "Statement:")

	permission := a.resource("AWS::Lambda::Permission")
	const grant = "functionName: f, action: 'lambda:InvokeFunction', principal: "
	permission.up(grant + "'123456789012'")
	permission.alter("Principal: 'arn:aws:iam::123456789012:root'")
	permission.refresh()
	imported := a.resource("AWS::Lambda::Permission")
	imported.ID = permission.ID
	imported.refresh()
	imported.wantDiff(grant + "'123456789012'")
	imported.wantDiff(grant+"'210987654321'", "UPDATE_REPLACE principal")

	fleet := a.resource("AWS::CodeBuild::Fleet")
	fleet.up("computeConfiguration: {vCpu: 2, machineType: GENERAL}")
	Equal(t, "names that start in lower case", fleet.desired()["ComputeConfiguration"], any(Parse(t, "{vCpu: 2, machineType: GENERAL}")))
}

func TestDrift(t *testing.T) {
	r := start(t).resource(queueType)
	const program = "delaySeconds: 1, visibilityTimeout: 40, "
	r.up(program + "messageRetentionPeriod: 100")
	r.alter("DelaySeconds: 9, VisibilityTimeout: null, MessageRetentionPeriod: null")
	r.wantDiff(program + "messageRetentionPeriod: 100")

	t.Log("with no refresh, the patch still fits the live model")
	Must(t, r.tryUp("delaySeconds: 1, visibilityTimeout: 41"))
	r.wantPatch("add /VisibilityTimeout")
	r.refresh()
	r.up(program)
	r.wantPatch("replace /DelaySeconds", "replace /VisibilityTimeout")

	r.alter("DelaySeconds: 9")
	r.refresh()
	r.wantDiff(program, "UPDATE delaySeconds")
	r.IgnoreChanges = []string{"delaySeconds"}
	r.wantDiff(program)
	r.up("delaySeconds: 1, visibilityTimeout: 50")
	r.wantPatch("replace /VisibilityTimeout")
	r.IgnoreChanges = nil
	r.up(program)
	Equal(t, "delay", r.desired()["DelaySeconds"], int64(1))
}

func TestTags(t *testing.T) {
	a := start(t, `defaultTags: '{"tags": {"team": "shop", "own": "default"}}'`, "ignoreTags: {keyPrefixes: ['cost:']}")
	queue := a.resource(queueType)
	queue.up("tags: [{key: own, value: {SECRET: one}}]")
	Equal(t, "a list", queue.desired()["Tags"], Parse(t, "t: [{Key: own, Value: one}, {Key: team, Value: shop}]")["t"])
	queue.alter("Tags: [{Key: 'cost:centre', Value: x}, {Key: team, Value: shop}, {Key: 'aws:owner', Value: x}, {Key: own, Value: one}]")
	queue.refresh()
	queue.wantDiff("tags: [{key: own, value: one}]")
	queue.up("tags: [{key: own, value: two}]")
	Mentions(t, queue.desired()["Tags"], "cost:centre", "aws:owner", "Value:two")

	parameter := a.resource("AWS::SSM::Parameter")
	parameter.up("type: String, value: v, tags: {KeepMyCase: x}")
	Equal(t, "a map", parameter.desired()["Tags"], any(Parse(t, "{KeepMyCase: x, team: shop, own: default}")))
}

func TestAutoNaming(t *testing.T) {
	a := start(t)
	name := func(typeName, resourceName, program, property string) any {
		r := a.resource(typeName)
		r.Resource = trial.Declare(a.provider, regexp.MustCompile(`aws-native:\w+:\w+`).FindString(r.URN), resourceName)
		inputs, err := r.Check(t.Context(), r.program(program), nil)
		if err != nil {
			return err
		}
		return inputs.AsMap()[property]
	}
	matches := func(name any, pattern string) {
		t.Helper()
		if !regexp.MustCompile("^" + pattern + "$").MatchString(doc.String(name)) {
			t.Errorf("%v is not %s", name, pattern)
		}
	}
	const long = "abcdefghijklmnopqrstuvwxyz0123456789abcdefghijklmnopqrstuvwxyz0123456789"
	matches(name(queueType, "q", "fifoQueue: true", "queueName"), `q-[0-9a-f]{7}\.fifo`)
	matches(name(dbType, "d", "", "dbClusterIdentifier"), "")
	matches(name(clusterType, long+long[:24], cluster[9:], "name"), long+long[:24]+"-[0-9a-f]{3}")
	Mentions(t, name(clusterType, long+long, cluster[9:], "name"), "no automatic name fits in 100")
	a.configure("autoNaming: {autoTrim: true, randomSuffixMinLength: 4}")
	matches(name(clusterType, long+long, cluster[9:], "name"), long[:48]+long[25:]+"-[0-9a-f]{4}")

	a.configure()
	r := a.resource(queueType)
	for mode, want := range map[pulumirpc.CheckRequest_AutonamingOptions_Mode]any{
		pulumirpc.CheckRequest_AutonamingOptions_DISABLE: nil,
		pulumirpc.CheckRequest_AutonamingOptions_ENFORCE: "given",
		pulumirpc.CheckRequest_AutonamingOptions_PROPOSE: "given.fifo",
	} {
		checked, err := a.provider.Check(t.Context(), &pulumirpc.CheckRequest{
			Urn: r.URN, News: wire.Document{Object: r.program("fifoQueue: true")}.Encode(),
			Autonaming: &pulumirpc.CheckRequest_AutonamingOptions{Mode: mode, ProposedName: "given"},
		})
		Must(t, err)
		Equal(t, mode.String(), checked.GetInputs().AsMap()["queueName"], want)
	}
}

func TestTheOldResourceGoesFirstOnlyIfItIsInTheWay(t *testing.T) {
	a := start(t)
	for program, deleteFirst := range map[string]bool{"name: fixed,": true, "": false} {
		r := a.resource(clusterType)
		r.up(program + " resourcesVpcConfig: {subnetIds: [a]}, roleArn: one")
		r.up(program + " resourcesVpcConfig: {subnetIds: [a]}, roleArn: two")
		creates, deletes := a.Calls("CreateResource", ""), a.Calls("DeleteResource", "")
		Equal(t, program+"deleted first", deletes[len(deletes)-1].At.Before(creates[len(creates)-1].At), deleteFirst)
	}
}

func TestTheOfficialProvidersStateOpensAndOursHasItsForm(t *testing.T) {
	r := start(t).resource(addonType)
	const program = addon + "addonVersion: v1, resolveConflicts: OVERWRITE"
	r.up(program)
	arn := doc.String(r.state().Object, "arn")
	official := wire.Document{Object: r.program(program + ", arn: " + arn + ", __stamp: '" + doc.String(r.state().Object, "__stamp") + "', __updates: '', __inputs: {SECRET: {" + program + "}}")}.Encode()
	Equal(t, "our outputs, which add only a stamp and the known updates", r.Outputs.AsMap(), official.AsMap())

	// Its older releases wrapped secrets many times over, and kept the service's defaults.
	r.Outputs = wire.Document{Object: r.program(addon + "addonVersion: v1, serviceAccountRoleArn: default, resolveConflicts: {SECRET: {SECRET: OVERWRITE}}, " +
		"__inputs: {SECRET: {" + addon + "addonVersion: v1, serviceAccountRoleArn: default, resolveConflicts: {SECRET: {SECRET: OVERWRITE}}}}")}.Encode()
	r.alter("ServiceAccountRoleArn: default")
	r.wantDiff(program)
	r.up(addon + "addonVersion: v2, resolveConflicts: OVERWRITE")
	r.wantPatch("replace /AddonVersion", "add /ResolveConflicts")
}

func TestAWSsSchemaBeatsTheTable(t *testing.T) {
	a := start(t)
	Must(t, a.Redefine(vpcType, func(schema doc.Object) {
		doc.Set(schema, doc.Object{"type": "string"}, "properties", "NewDNSThing")
		schema["createOnlyProperties"] = []any{}
	}))
	r := a.resource(vpcType)
	r.up("cidrBlock: 10.0.0.0/16")
	Equal(t, "schemas asked for while the table suffices", len(a.Calls("DescribeType", "")), 0)
	r.wantDiff("cidrBlock: 10.1.0.0/16", "UPDATE cidrBlock")
	r.up("cidrBlock: 10.0.0.0/16, newDnsThing: x")
	Equal(t, "a property that the table lacks", r.desired()["NewDNSThing"], "x")
	a.configure()
	r.up("cidrBlock: 10.0.0.0/16, newDnsThing: z")
	Equal(t, "schemas asked for in two runs", len(a.Calls("DescribeType", "")), 1)

	t.Log("a replacement is checked against AWS, not the cache")
	Must(t, a.Redefine(queueType, func(doc.Object) {}))
	queue := a.resource(queueType)
	queue.up("queueName: one")
	queue.wantDiff("queueName: two", "UPDATE_REPLACE queueName")
	Must(t, a.Redefine(queueType, func(schema doc.Object) { schema["createOnlyProperties"] = []any{} }))
	a.configure()
	queue.wantDiff("queueName: two", "UPDATE queueName")

	t.Log("a type with no update handler is replaced")
	Must(t, a.Redefine("AWS::SNS::Topic", func(schema doc.Object) { doc.Delete(schema, "handlers", "update") }))
	topic := a.resource("AWS::SNS::Topic")
	topic.up("displayName: one")
	topic.wantDiff("displayName: two", "UPDATE_REPLACE displayName")
	topic.up("displayName: two")
}

func TestATypeThatTheTableLacks(t *testing.T) {
	a := start(t)
	for _, name := range []string{"AWS::EC2::NewerThanTenon"} {
		r := a.resource(name)
		Mentions(t, r.tryUp("kmsKey: k"), name, "not in Tenon's table", "TypeNotFound")
		Must(t, a.Redefine(name, func(schema doc.Object) {
			schema["properties"], schema["primaryIdentifier"] = Parse(t, "{Id: {type: string}, KMSKey: {type: string}}"), []any{"/properties/Id"}
		}))
		a.configure()
		r.up("kmsKey: k")
		Equal(t, "desired state and ID", []any{r.desired()["KMSKey"], r.state().Object["awsId"]}, []any{"k", r.ID})
	}
	Mentions(t, a.resource("AWS::NewService::Thing").tryUp(""), "ExtensionResource")
}

func TestWithoutDescribeTypeTheTableServes(t *testing.T) {
	r := start(t, "accessKey: "+cloud.NoDescribeKey).resource(vpcType)
	r.up("cidrBlock: 10.0.0.0/16")
	r.up("cidrBlock: 10.1.0.0/16, enableDnsSupport: true")
	Mentions(t, r.tryUp("newDnsThing: x"), "newDnsThing: there is no such property")
}

func TestExtensionResource(t *testing.T) {
	a := start(t, "defaultTags: {team: shop}")
	const thing = "Acme::Shop::Thing"
	Must(t, a.Redefine(thing, func(schema doc.Object) {
		for key, v := range Parse(t, `{properties: {Name: {type: string}, Size: {type: integer}, Password: {type: string}, Zone: {type: string}, Tags: {}},
			primaryIdentifier: [/properties/Name], createOnlyProperties: [/properties/Name, /properties/Zone], writeOnlyProperties: [/properties/Password]}`) {
			schema[key] = v
		}
	}))
	r := resource{trial.Declare(a.provider, "aws-native:index:ExtensionResource", "thing"), a, thing}
	program := func(properties string) string {
		return "type: '" + thing + "', writeOnly: [Password], createOnly: [Zone], tagsStyle: stringMap, autoNaming: {propertyName: Name}, " +
			"properties: {Password: {SECRET: hunter2}, " + properties + "}"
	}
	r.up(program("Size: 1, Zone: a"))
	Mentions(t, r.ID, "thing-")
	r.wantDiff(program("Size: 2, Zone: a"), "UPDATE properties.Size")
	r.up(program("Size: 2, Zone: a"))
	r.wantPatch("add /Password", "replace /Size")
	Equal(t, "outputs", doc.Map(r.state().Object, "outputs"), Parse(t, "{Name: "+r.ID+", Size: 2, Zone: a, Password: hunter2, Tags: {team: shop}}"))
	Mentions(t, r.state().Secrets, "outputs.Password")
	r.wantDiff(program("Size: 2, Zone: b"), "UPDATE_REPLACE properties.Zone")
	Must(t, r.Destroy(t.Context()))
}
