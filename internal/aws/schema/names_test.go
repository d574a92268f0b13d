package schema_test

import (
	"testing"

	"tenon/internal/aws/schema"
	"tenon/internal/aws/table"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

func TestNames(t *testing.T) {
	for name, want := range map[string]string{
		"DBClusterIdentifier": "dbClusterIdentifier", "TargetGroupARNs": "targetGroupArns", "SSEAlgorithm": "sseAlgorithm",
		"MultiAZ": "multiAz", "TTL": "ttl", "EC2InstanceType": "ec2InstanceType", "S3BucketARN": "s3BucketArn",
		"Ipv6CidrBlock": "ipv6CidrBlock", "IPv6Address": "iPv6Address", "vCpu": "vCpu", "Id": "awsId",
	} {
		Equal(t, name, schema.TopName(name), want)
	}
	for name, want := range map[string]string{
		"AWS::EC2::VPC":                   "aws-native:ec2:Vpc",
		"AWS::Config::ConfigRule":         "aws-native:configuration:ConfigRule",
		"AWS::MediaConnect::BridgeOutput": "aws-native:mediaconnect:BridgeOutputResource",
		"AWS::MediaConnect::FlowOutput":   "aws-native:mediaconnect:FlowOutput",
	} {
		Equal(t, name, schema.Token(name), want)
	}
}

func TestNoTwoTypesShareAToken(t *testing.T) {
	for _, name := range table.Names() {
		Equal(t, "the way back", schema.TypeName(schema.Token(name)), name)
	}
}

func TestOnlyDeclaredNamesAreConverted(t *testing.T) {
	parsed, err := schema.Parse([]byte(`{"definitions": {"Bare": {"type": "object"}, "Item": {"type": "object", "properties": {"Id": {"type": "string"}}}},
		"properties": {"Id": {"type": "string"}, "Policy": {"type": ["object", "string"]}, "Bare": {"$ref": "#/definitions/Bare"},
			"ByName": {"type": "object", "patternProperties": {".*": {"$ref": "#/definitions/Item"}}},
			"Either": {"oneOf": [{"properties": {"OneURL": {}}}, {"type": "array", "items": {"$ref": "#/definitions/Item"}}]}}}`))
	Must(t, err)
	for model, sdk := range map[string]string{
		"{Id: a, Policy: {Version: v}, Bare: {StartAt: s}}": "{awsId: a, policy: {Version: v}, bare: {StartAt: s}}",
		"{ByName: {MyKey: {Id: a}}, Either: {OneURL: u}}":   "{byName: {MyKey: {id: a}}, either: {oneUrl: u}}",
		"Either: [{Id: a}]": "either: [{id: a}]",
	} {
		Equal(t, "to the SDK", parsed.Shape().ToSDK(Parse(t, model)), any(Parse(t, sdk)))
		back, misfits := parsed.Shape().FromSDK(Parse(t, sdk))
		Equal(t, "back", []any{back, len(misfits)}, []any{Parse(t, model), 0})
	}
}

func FuzzParse(f *testing.F) {
	seed, err := table.Schema("AWS::EKS::Addon")
	Must(f, err)
	f.Add(seed)
	f.Add([]byte(`{"typeName": "A::B::C", "properties": {"A": {"$ref": "#/definitions/A"}}, "definitions": {"A": {"oneOf": [{"$ref": "#/definitions/A"}]}}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		parsed, err := schema.Parse(data)
		if err != nil {
			return
		}
		parsed.Tags()
		parsed.NameRule()
		for _, name := range parsed.Shape().Fields() {
			outputs := doc.Map(parsed.Shape().ToSDK(doc.Object{name: []any{doc.Object{"A": "x"}}}))
			Equal(t, "outputs of "+name, len(outputs), 1)
			parsed.Shape().FromSDK(outputs)
		}
	})
}
