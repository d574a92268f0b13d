package awsnative_test

import (
	"os"
	"strings"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	. "tenon/internal/dev/testbed"
	"tenon/internal/dev/trial"
	"tenon/internal/doc"
	"tenon/internal/provider/wire"
	"tenon/internal/sandbox/cloud"
)

func TestTheTableServesWhateverStopsDescribeType(t *testing.T) {
	a := start(t, "maxRetries: 1")
	r := a.resource(queueType)
	r.up("delaySeconds: 0")
	for i, exception := range []string{"ThrottlingException", "TypeNotFoundException", "CFNRegistryException"} {
		a.configure("maxRetries: 1")
		a.Inject(cloud.Fault{Operation: "DescribeType", Exception: exception})
		r.up("delaySeconds: " + string(rune('1'+i)))
		Mentions(t, a.messages.Take(), "goes by its own table", strings.TrimSuffix(exception, "Exception"))
	}
	a.configure("maxRetries: 1", "endpoints: {cloudformation: 'http://127.0.0.1:1'}")
	r.up("delaySeconds: 9")
}

func TestATypeThatIsNewerThanAWSsArchiveNeedsNoDescribeType(t *testing.T) {
	a := start(t, "accessKey: "+cloud.NoDescribeKey)
	const webhook = "AWS::Amplify::Webhook"
	// The table's source for such a type does not tell what is write-only.
	Must(t, a.Redefine(webhook, func(schema doc.Object) { schema["writeOnlyProperties"] = []any{"/properties/Description"} }))
	r := a.resource(webhook)
	r.up("appId: a, branchName: one, description: d")
	r.up("appId: a, branchName: two, description: d")
	r.wantPatch("replace /BranchName", "add /Description")
	r.wantDiff("appId: b, branchName: two, description: d", "UPDATE_REPLACE appId")
	a.resource("AWS::DynamoDB::Backup").up("tableName: t")
}

// This test is not parallel, since it changes the environment.
func TestTheEnvironment(t *testing.T) {
	server, err := cloud.Start()
	Must(t, err)
	defer server.Close()
	a := &account{Server: server, t: t}
	a.messages, err = trial.Listen(t.Context())
	Must(t, err)

	t.Log("with only Cloud Control's endpoint set, no other service is called")
	t.Setenv("AWS_ENDPOINT_URL", "")
	// A request to AWS would now fail at the proxy that TestMain sets, with an error or a warning.
	a.provider, err = trial.Configure(t.Context(), doc.Object{
		"region": "eu-west-1", "accessKey": "key", "secretKey": "secret", "maxRetries": "1", "endpoints": doc.Object{"cloudcontrol": server.URL},
	}, a.messages)
	Must(t, err)
	r := a.resource(queueType)
	r.up("queueName: a, delaySeconds: 1")
	r.up("queueName: b, delaySeconds: 2")
	Equal(t, "messages", a.messages.Take(), []string(nil))

	t.Log("a profile beside keys gives a warning that names the one in use")
	config := t.TempDir() + "/config"
	Must(t, os.WriteFile(config, []byte("[profile work]\naws_access_key_id = FROMPROFILE\naws_secret_access_key = x\n"), 0o600))
	for key, value := range map[string]string{"AWS_CONFIG_FILE": config, "AWS_PROFILE": "work", "AWS_ACCESS_KEY_ID": "FROMENV", "AWS_SECRET_ACCESS_KEY": "x"} {
		t.Setenv(key, value)
	}
	for profile, want := range map[string][2]string{"null": {"FROMENV", "uses the keys in the environment"}, "work": {"FROMPROFILE", `Tenon uses the profile "work"`}} {
		a.configure("accessKey: null, secretKey: null, profile: " + profile)
		a.resource(vpcType).up("")
		creates := a.Calls("CreateResource", "")
		Equal(t, "key", creates[len(creates)-1].AccessKey, want[0])
		Mentions(t, a.messages.Take(), want[1])
	}
}

func TestPartitions(t *testing.T) {
	a := start(t)
	for region, want := range map[string]string{
		"eusc-de-east-1": "{partition: aws-eusc, dnsSuffix: amazonaws.eu}", "cn-north-1": "{partition: aws-cn, dnsSuffix: amazonaws.com.cn}",
		"us-gov-west-1": "{partition: aws-us-gov, dnsSuffix: amazonaws.com}", "us-isob-east-1": "{partition: aws-iso-b, dnsSuffix: sc2s.sgov.gov}",
		"xx-new-1": "{partition: aws, dnsSuffix: amazonaws.com}",
	} {
		a.configure("region: " + region)
		response, err := a.provider.Invoke(t.Context(), &pulumirpc.InvokeRequest{Tok: "aws-native:index:getPartition", Args: wire.Document{}.Encode()})
		Must(t, err)
		Equal(t, region, response.GetReturn().AsMap(), Parse(t, want))
	}
}

func TestAPreviewNamesAValueThatAWSWillRefuse(t *testing.T) {
	a := start(t)
	r := a.resource("AWS::Logs::LogGroup")
	r.up("retentionInDays: 30")
	Mentions(t, r.Preview(t.Context(), r.program("retentionInDays: 31")), "retentionInDays", "must be one of 1, 3, 5")
	fresh := a.resource(addonType)
	Mentions(t, fresh.Preview(t.Context(), fresh.program(addon+"tags: [{key: '', value: v}]")), "tags[*].key", "at least 1")

	t.Log("the table may be older than the service, so it only warns")
	a.configure("accessKey: " + cloud.NoDescribeKey)
	Mentions(t, r.warnings("retentionInDays: 31"), "retentionInDays", "must be one of")

	t.Log("and AWS's own schema overrules it")
	Must(t, a.Redefine(r.typeName, func(schema doc.Object) { doc.Delete(schema, "properties", "RetentionInDays", "enum") }))
	a.configure()
	Equal(t, "warnings", r.warnings("retentionInDays: 31"), "")
}
