package drift_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"

	"tenon/internal/aws/schema"
	"tenon/internal/cli/drift"
	"tenon/internal/cli/inspect"
	. "tenon/internal/dev/testbed"
	"tenon/internal/dev/trial"
	"tenon/internal/doc"
	"tenon/internal/provider/wire"
	"tenon/internal/sandbox/cloud"
	"tenon/internal/userdir"
)

const serviceType, parameterType, groupType = "AWS::ECS::Service", "AWS::SSM::Parameter", "AWS::EC2::SecurityGroup"

// An awsStack is a state whose resources are on the stand-in.
type awsStack struct {
	*cloud.Server
	t      *testing.T
	stored []inspect.Stored
}

func newAWSStack(t *testing.T) *awsStack {
	server, err := cloud.Start()
	Must(t, err)
	t.Cleanup(server.Close)
	for key, value := range map[string]string{
		"AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull, "AWS_PROFILE": "", "AWS_EC2_METADATA_DISABLED": "true",
		"AWS_ENDPOINT_URL": server.URL, "AWS_REGION": "us-east-1", "AWS_ACCESS_KEY_ID": "ambient", "AWS_SECRET_ACCESS_KEY": "secret",
		userdir.CacheSetting: t.TempDir(),
	} {
		t.Setenv(key, value)
	}
	return &awsStack{Server: server, t: t}
}

func (s *awsStack) parse(entries string) doc.Object {
	return Parse(s.t, "{"+strings.ReplaceAll(entries, "SECRET:", `"4dabf18193072939515e22adb298388d": "1b47061264138c4ac30d75fd1eb44270", value:`)+"}")
}

// add creates a resource under a provider of its own, and returns it. Both are given as entries of a YAML map.
func (s *awsStack) add(settings, typeName, program string) *trial.Resource {
	name := fmt.Sprint("r", len(s.stored))
	provider, err := trial.Configure(s.t.Context(), s.parse(settings), trial.Messages{})
	Must(s.t, err)
	r := trial.Declare(provider, schema.Token(typeName), name)
	Must(s.t, r.Up(s.t.Context(), s.parse(program)))
	inputs, err := wire.Decode(r.Inputs)
	Must(s.t, err)
	outputs, err := wire.Decode(r.Outputs)
	Must(s.t, err)
	providerURN := "urn:pulumi:trial::tenon::pulumi:providers:aws-native::" + name
	s.stored = append(s.stored, inspect.Stored{URN: urn.URN(providerURN), ID: "id", Inputs: s.parse(settings), Managed: true}, inspect.Stored{
		URN: urn.URN(r.URN), ID: r.ID, Provider: providerURN + "::id", Managed: true,
		Inputs: inputs.Object, InputSecrets: inputs.Secrets, Outputs: outputs.Object, OutputSecrets: outputs.Secrets,
	})
	return r
}

func (s *awsStack) alter(typeName, id, model string) {
	s.Alter(typeName, id, func(live doc.Object) {
		for key, v := range s.parse(model) {
			live[key] = v
		}
	})
}

// scan returns the report, and its text followed by its JSON.
func (s *awsStack) scan() (drift.Report, string) {
	s.Watch(func(call cloud.Call) cloud.Fault {
		if strings.HasSuffix(call.Operation, "Resource") && call.Operation != "GetResource" {
			s.t.Errorf("a scan has sent %s", call.Operation)
		}
		return cloud.Fault{}
	})
	defer s.Watch(nil)
	report, err := drift.Scan(s.t.Context(), drift.Options{}, drift.Stack{Resources: s.stored})
	Must(s.t, err)
	var text strings.Builder
	Must(s.t, report.WriteText(&text, false))
	Must(s.t, json.NewEncoder(&text).Encode(report))
	return report, text.String()
}

func TestAWSDrift(t *testing.T) {
	s := newAWSStack(t)
	service := s.add("", serviceType, "cluster: production, desiredCount: 2, tags: [{key: team, value: checkout}, {key: tier, value: web}]")
	group := s.add("", groupType, "groupDescription: d, securityGroupIngress: [{ipProtocol: tcp, fromPort: 1, toPort: 1, cidrIp: 10.0.0.0/8}]")
	gone := s.add("", "AWS::S3::Bucket", "bucketName: access-logs")
	_, text := s.scan()
	Mentions(t, text, "No drift in 3 objects.")

	s.alter(serviceType, service.ID, "DesiredCount: 40, PlatformVersion: undeclared, Cluster: other, "+
		"Tags: [{Key: tier, Value: web}, {Key: team, Value: payments}, {Key: 'aws:system', Value: x}]")
	s.Alter(groupType, group.ID, func(live doc.Object) {
		live["SecurityGroupIngress"] = append(doc.List(live, "SecurityGroupIngress"), s.parse("IpProtocol: tcp, FromPort: 22, ToPort: 22, CidrIp: 0.0.0.0/0"))
	})
	s.Remove("AWS::S3::Bucket", gone.ID)
	report, text := s.scan()
	Equal(t, "checked and drifted", []int{report.Checked, report.Drifted}, []int{3, 2})
	Mentions(t, text, "desiredCount is 40, and becomes 2", `tags.team is "payments", and becomes "checkout"`,
		`cluster is "other"; the program has "production"; only a replacement`, "securityGroupIngress has new items",
		"AWS::S3::Bucket access-logs\n  restore   the resource is missing")
	Omits(t, text, "undeclared", "tags.tier", "aws:system")

	s.stored[1].IgnoreChanges = []string{"desiredCount"}
	_, text = s.scan()
	Omits(t, text, "desiredCount")
}

func TestAWSDriftShowsNoSecret(t *testing.T) {
	s := newAWSStack(t)
	secret := s.add("", parameterType, "type: String, value: {SECRET: hunter2}")
	s.alter(parameterType, secret.ID, "Value: hunter3")
	copied := s.add("", parameterType, "type: String, value: plain")
	s.alter(parameterType, copied.ID, "Value: 'it is hunter2'")
	killed := s.add("", parameterType, "type: String, value: plain")
	Must(t, killed.Up(t.Context(), s.parse("type: String, value: {SECRET: hunter4}, tags: {a: {SECRET: hunter5}}"))) // the state misses this
	report, text := s.scan()
	Equal(t, "drifted", report.Drifted, 3)
	Mentions(t, text, "value is [secret]", "tags is [secret]; the program does not declare it")
	Omits(t, text, "hunter")
}

func TestAWSDriftUsesEachProvidersRegionAndRole(t *testing.T) {
	s := newAWSStack(t)
	first := s.add("region: eu-west-1, accessKey: own, secretKey: secret, roleArn: 'arn:aws:iam::123456789012:role/handler'", "AWS::S3::Bucket", "")
	second := s.add("region: ap-south-1, assumeRole: {roleArn: 'arn:aws:iam::123456789012:role/reader'}", "AWS::S3::Bucket", "")
	lastRead := func(id string) cloud.Call {
		calls := s.Calls("GetResource", id)
		return calls[len(calls)-1]
	}
	byProvider := lastRead(second.ID)
	s.scan()
	Equal(t, "the first's region and key", []string{lastRead(first.ID).Region, lastRead(first.ID).AccessKey}, []string{"eu-west-1", "own"})
	Mentions(t, lastRead(first.ID).Body, "role/handler")
	read := lastRead(second.ID)
	Equal(t, "the second's region, and whether it was read again with the role's key",
		[]any{read.Region, read.At.After(byProvider.At), read.AccessKey == "ambient"}, []any{"ap-south-1", true, false})

	t.Log("and what cannot be read is no drift")
	s.stored[0].Inputs["accessKey"] = cloud.ExpiredKey
	s.stored[2].Inputs["token"] = doc.Unknown{}
	report, text := s.scan()
	Equal(t, "checked and unread", []int{report.Checked, len(report.Unread)}, []int{0, 2})
	Mentions(t, text, "the credentials have expired", "--show-secrets")
}
