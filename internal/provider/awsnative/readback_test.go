package awsnative_test

import (
	"encoding/json"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/sandbox/cloud"
)

// These tests are about what a read returns and an update refuses, and about what no update can carry.

const (
	aclType    = "AWS::WAFv2::WebACL"
	visibility = "visibilityConfig: {sampledRequestsEnabled: true, cloudWatchMetricsEnabled: true, metricName: m}, "
	acl        = "scope: REGIONAL, defaultAction: {allow: {}}, " + visibility
)

func TestUndeclaredValuesThatBreakTheSchemaAreRemoved(t *testing.T) {
	a := start(t)
	r := a.resource(aclType)
	r.up(acl + tag("a"))
	r.up(acl + tag("b"))
	r.wantPatch("remove /Description", "replace /Tags")

	invoke := a.resource("AWS::Lambda::EventInvokeConfig")
	invoke.up("functionName: f, qualifier: q, maximumRetryAttempts: 1")
	invoke.up("functionName: f, qualifier: q, maximumRetryAttempts: 2")
	invoke.wantPatch("remove /DestinationConfig/OnFailure", "remove /DestinationConfig/OnSuccess", "replace /MaximumRetryAttempts")

	t.Log("one that says something is named in the preview")
	logs := a.resource("AWS::Logs::LogGroup")
	logs.up(tag("a"))
	logs.alter("RetentionInDays: 2")
	logs.refresh()
	Mentions(t, logs.warnings(tag("b")), "retentionInDays is not declared")
	logs.up(tag("b"))
	logs.wantPatch("remove /RetentionInDays", "replace /Tags")
}

func TestWithOnlyTheTableAValueIsRemovedOnlyOnceAWSRefusesIt(t *testing.T) {
	a := start(t, "accessKey: "+cloud.NoDescribeKey)
	Must(t, a.Redefine("AWS::Logs::LogGroup", func(schema doc.Object) {
		doc.Set(schema, doc.Object{"type": "string"}, "properties", "NewerThanTheTable")
	}))
	r := a.resource("AWS::Logs::LogGroup")
	r.up(tag("a"))
	r.alter("NewerThanTheTable: kept, RetentionInDays: 2")
	r.up(tag("b"))
	r.wantPatch("remove /RetentionInDays", "replace /Tags")
	Equal(t, "the newer property and the updates sent", []any{r.live("NewerThanTheTable"), len(a.Calls("UpdateResource", ""))}, []any{"kept", 2})
}

func TestOnlyOneOfTwoSpellingsIsSent(t *testing.T) {
	a := start(t)
	rule := func(name, search string) string {
		return "{name: " + name + ", priority: 1, action: {block: {}}, " + visibility + "statement: {notStatement: {statement: {byteMatchStatement: {" + search +
			", fieldToMatch: {uriPath: {}}, positionalConstraint: EXACTLY, textTransformations: [{priority: 0, type: NONE}]}}}}}"
	}
	rules := "description: text, rules: [" + rule("a", "searchString: /a") + ", " + rule("b", "searchStringBase64: L2I=") + "], "
	r := a.resource(aclType)
	r.up(acl + rules + tag("a"))
	r.up(acl + rules + tag("b"))
	r.wantPatch("remove /Rules/0/Statement/NotStatement/Statement/ByteMatchStatement/SearchStringBase64",
		"remove /Rules/1/Statement/NotStatement/Statement/ByteMatchStatement/SearchString", "replace /Tags")

	nodes := a.resource("AWS::EKS::Nodegroup")
	const pool = "clusterName: c, nodeRole: r, subnets: [a], launchTemplate: "
	nodes.up(pool + "{id: lt-1, version: '1'}")
	nodes.up(pool + "{id: lt-1, version: '2'}")
	nodes.wantPatch("remove /LaunchTemplate/Name", "replace /LaunchTemplate/Version")
	nodes.up(pool + "{name: other, version: '2'}")
	Equal(t, "template", nodes.desired()["LaunchTemplate"], any(Parse(t, "{Name: other, Version: '2'}")))

	t.Log("a pair that no table lists is learned from AWS's refusal")
	Must(t, a.Redefine(queueType, func(schema doc.Object) {
		doc.Set(schema, doc.Object{"type": "string"}, "properties", "KmsMasterKeyArn")
	}))
	queue := a.resource(queueType)
	queue.up("kmsMasterKeyId: k, " + tag("a"))
	queue.alter("KmsMasterKeyArn: 'arn:k'")
	queue.Inject(cloud.Fault{Operation: "UpdateResource", ErrorCode: "InvalidRequest", Message: "Specify either KmsMasterKeyId or KmsMasterKeyArn"})
	queue.up("kmsMasterKeyId: k, " + tag("b"))
	queue.wantPatch("remove /KmsMasterKeyArn", "replace /Tags")
}

func TestAWholeNumberWithAPointIsTheSameNumber(t *testing.T) {
	r := start(t).resource(queueType)
	r.up(tag("a"))
	r.Alter(queueType, r.ID, func(model doc.Object) { model["DelaySeconds"] = json.Number("5.0") })
	r.up(tag("b"))
	r.wantPatch("replace /Tags")
}

func TestANullInAListIsNoDrift(t *testing.T) {
	r := start(t).resource("AWS::S3::Bucket")
	const tiering = "intelligentTieringConfigurations: [{id: a, status: Enabled, tierings: [{accessTier: ARCHIVE_ACCESS, days: 90}]}], "
	r.Replay(r.typeName, Parse(t, `{BucketName: b, IntelligentTieringConfigurations: [
		{Id: a, Status: Enabled, TagFilters: [null], Tierings: [{AccessTier: ARCHIVE_ACCESS, Days: 90}, null]}]}`))
	r.up("bucketName: b, " + tiering)
	r.up("bucketName: b, " + tiering + tag("a"))
	Equal(t, "nulls sent", doc.HasNull(r.desired()), false)
}

func TestAnUnchangedObjectThatCannotBeSentWholeIsLeftOut(t *testing.T) {
	r := start(t).resource("AWS::Pipes::Pipe")
	pipe := func(batch, filter string) string {
		const arn = "'arn:aws:iam::123456789012:role/r'"
		return "roleArn: " + arn + ", source: " + arn + ", target: " + arn +
			", sourceParameters: {dynamoDbStreamParameters: {startingPosition: LATEST, batchSize: " + batch + "}, " + filter + "}"
	}
	const filter = "filterCriteria: {filters: [{pattern: p}]}"
	r.up(pipe("5", ""))
	Mentions(t, r.warnings(pipe("5", filter)), "sourceParameters.dynamoDbStreamParameters is left out")
	r.up(pipe("5", filter))
	Equal(t, "parameters", r.desired()["SourceParameters"], any(Parse(t, "FilterCriteria: {Filters: [{Pattern: p}]}")))

	t.Log("an edit to that object itself has no valid patch, and the preview says so")
	Mentions(t, r.warnings(pipe("6", filter)), "startingPosition is write-only and create-only")
	Mentions(t, r.tryUp(pipe("6", filter)), "Model validation failed", "replaceOnChanges")
}

func TestAPipeFromKafkaCanBeUpdated(t *testing.T) {
	for name, kafka := range map[string]string{
		"topic alone":     "topicName: orders",
		"more settings":   "topicName: orders, startingPosition: LATEST, batchSize: 5",
		"an odd password": "topicName: orders, credentials: {basicAuth: 'arn:aws:secretsmanager:eusc-de-east-1:123456789012:secret:s'}",
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t, "accessKey: "+cloud.NoDescribeKey).resource("AWS::Pipes::Pipe")
			Must(t, r.Redefine(r.typeName, func(schema doc.Object) { // AWS may accept more than the table does
				doc.Map(schema, "definitions")["SelfManagedKafkaAccessConfigurationCredentials"] = doc.Object{}
			}))
			const arn = "'arn:aws:iam::123456789012:role/r'"
			pipe := "roleArn: " + arn + ", source: 'smk://host:9092', target: " + arn + ", sourceParameters: {selfManagedKafkaParameters: {" + kafka + "}}"
			r.up(pipe)
			r.up(pipe + ", enrichment: " + arn)
			r.wantPatch("add /Enrichment")
		})
	}
}

func TestDroppingOnlyAWriteOnlyValueIsSent(t *testing.T) {
	r := start(t).resource(serviceType)
	const connect, volumes = "serviceConnectConfiguration: {enabled: true}, ", "volumeConfigurations: [{name: v}], "
	r.up("cluster: c, " + connect + volumes)
	Equal(t, "warnings", r.warnings("cluster: c, "+volumes), "")
	r.up("cluster: c, " + volumes)
	Equal(t, "sent without it", r.desired()["ServiceConnectConfiguration"], nil)

	Equal(t, "warnings", r.warnings("cluster: c"), "")
	r.up("cluster: c")
	Equal(t, "updates, and what is left of it", []any{len(r.Calls("UpdateResource", "")), r.desired()["VolumeConfigurations"]}, []any{2, nil})
}

func TestTheValuesOfAMapAreRenamed(t *testing.T) {
	r := start(t).resource("AWS::Cognito::IdentityPoolRoleAttachment")
	r.up("identityPoolId: p, roleMappings: {idp: {type: Token, ambiguousRoleResolution: Deny}}")
	Equal(t, "sent", r.desired()["RoleMappings"], any(Parse(t, "idp: {Type: Token, AmbiguousRoleResolution: Deny}")))

	function := r.resource("AWS::Lambda::Function")
	function.up("role: 'arn:aws:iam::123456789012:role/r', code: {zipFile: z}, environment: {variables: {PORT: 8080}}")
	Equal(t, "a number in a map of strings", function.live("Environment", "Variables", "PORT"), "8080")

	t.Log("stored inputs may have CloudFormation's names there")
	const old = "identityPoolId: p, roleMappings: {idp: {Type: Token, AmbiguousRoleResolution: {SECRET: Deny}}}"
	r.setState(old, old+", __inputs: {SECRET: {"+old+"}}")
	r.wantDiff(old)
	inputs, err := r.Check(t.Context(), r.program(old), nil)
	Must(t, err)
	Equal(t, "still secret", doc.At(inputs.AsMap(), "roleMappings", "idp", "AmbiguousRoleResolution", "value"), "Deny")
}
