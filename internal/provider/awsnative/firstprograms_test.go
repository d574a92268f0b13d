package awsnative_test

import (
	"encoding/json"
	"strings"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/aws/schema"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/provider/awsnative"
	"tenon/internal/provider/wire"
)

const (
	classicBalancer = "AWS::ElasticLoadBalancing::LoadBalancer"
	listeners       = "loadBalancerName: lb, listeners: [{instancePort: '80', loadBalancerPort: '80', protocol: HTTP}]"
	managedStage    = "AWS::ApiGatewayV2::ApiGatewayManagedOverrides"
	buildProject    = "name: pp, artifacts: {type: NO_ARTIFACTS}, environment: {computeType: c, image: i, type: t}, serviceRole: r, source: {type: GITHUB}"
)

// firstPrograms are programs that the first release's schemas allowed. Each has the entry that the first release sent.
var firstPrograms = []struct{ typeName, program, sent string }{
	{classicBalancer, listeners + ", policies: [{policyName: p, policyType: t, attributes: [{Name: a, Value: b}]}]",
		"Policies: [{PolicyName: p, PolicyType: t, Attributes: [{Name: a, Value: b}]}]"},
	{"AWS::ServiceCatalog::CloudFormationProduct", "name: p, owner: o, provisioningArtifactParameters: [{info: {LoadTemplateFromURL: u}}]",
		"ProvisioningArtifactParameters: [{Info: {LoadTemplateFromURL: u}}]"},
	{"AWS::CodeBuild::Project", buildProject + ", triggers: {filterGroups: [[{Type: EVENT, Pattern: PUSH}]]}",
		"Triggers: {FilterGroups: [[{Type: EVENT, Pattern: PUSH}]]}"},
	{managedStage, "apiId: a, stage: {routeSettings: {'GET /': {ThrottlingBurstLimit: 5}}}", "Stage: {RouteSettings: {'GET /': {ThrottlingBurstLimit: 5}}}"},
	{"AWS::MediaLive::Channel", "name: c, encoderSettings: {captionDescriptions: [{destinationSettings: {embeddedDestinationSettings: {StyleControl: s}}}]}",
		"EncoderSettings: {CaptionDescriptions: [{DestinationSettings: {EmbeddedDestinationSettings: {StyleControl: s}}}]}"},
	{"AWS::ElementalInference::Feed", "name: f, outputs: [{name: o, status: ENABLED, outputConfig: {cropping: {TemplateGroups: []}}}]",
		"Outputs: [{Name: o, Status: ENABLED, OutputConfig: {Cropping: {TemplateGroups: []}}}]"},
	{"AWS::Route53::RecordSet", "name: a, type: A, hostedZoneId: z, setIdentifier: s, geoProximityLocation: {awsRegion: r, coordinates: {latitude: '1', longitude: '2'}}",
		"GeoProximityLocation: {AWSRegion: r, Coordinates: {Latitude: '1', Longitude: '2'}}"},
	{"AWS::AppSync::ApiCache", "apiId: a, apiCachingBehavior: FULL_REQUEST_CACHING, type: SMALL, ttl: 1.5", "Ttl: 1.5"},
	{"AWS::CodeBuild::Project", buildProject + ", autoRetryLimit: 1.5", "AutoRetryLimit: 1.5"},
	{"AWS::MediaLive::InputSecurityGroup", `tags: '{"a": "b"}'`, `Tags: '{"a": "b"}'`},
	{"AWS::LakeFormation::DataLakeSettings", "parameters: {CROSS_ACCOUNT_VERSION: 3}", "Parameters: {CROSS_ACCOUNT_VERSION: 3}"},
}

func TestAProgramForTheFirstReleaseSendsWhatItSentAndHasNoDiff(t *testing.T) {
	t.Parallel()
	for _, c := range firstPrograms {
		t.Run(c.typeName, func(t *testing.T) {
			a := start(t)
			r := a.resource(c.typeName)
			sent := Parse(t, "{"+c.sent+"}")
			Must(t, a.Redefine(c.typeName, func(definition doc.Object) { // as an AWS would be on which the program worked
				for name := range sent {
					doc.Set(definition, doc.Object{}, "properties", name)
				}
			}))
			Must(t, r.tryUp(c.program))
			for name, want := range sent {
				Equal(t, name, JSON(t, r.desired()[name]), JSON(t, want))
				key := schema.TopName(name)
				Equal(t, "output "+key, JSON(t, r.state().Object[key]), JSON(t, r.program(c.program)[key]))
			}
			// The first release stored the program as it was written.
			r.setState(c.program, c.program+", __inputs: {SECRET: {"+c.program+"}}")
			r.wantDiff(c.program)
		})
	}
}

// fits checks a value against a property of a Pulumi schema, at least as strictly as Pulumi YAML does.
func fits(t *testing.T, types doc.Object, at string, v any, property doc.Object) {
	if property["$ref"] == "pulumi.json#/Any" {
		return
	}
	if token, found := strings.CutPrefix(doc.String(property, "$ref"), "#/types/"); found {
		property = doc.Map(types, token)
	}
	want := "string"
	switch v := v.(type) {
	case doc.Object:
		want = "object"
		for key, child := range v {
			fits(t, types, at+"."+key, child, doc.Overlay(doc.Map(property, "properties", key), doc.Map(property, "additionalProperties")))
		}
	case []any:
		want = "array"
		for _, item := range v {
			fits(t, types, at+"[*]", item, doc.Map(property, "items"))
		}
	case float64:
		want = "number"
	case int64:
		want = "integer"
	}
	Equal(t, "the type of "+at, doc.String(property, "type"), want)
}

func TestAYAMLProgramForTheFirstReleaseFitsTheSchema(t *testing.T) {
	t.Parallel()
	response, err := awsnative.New().GetSchema(t.Context(), nil)
	Must(t, err)
	var all doc.Object
	Must(t, json.Unmarshal([]byte(response.GetSchema()), &all))
	types := doc.Map(all, "types")
	for _, c := range firstPrograms {
		resource := doc.Map(all, "resources", schema.Token(c.typeName))
		for _, side := range []string{"inputProperties", "properties"} {
			fits(t, types, c.typeName, Parse(t, "{"+c.program+"}"), doc.Object{"type": "object", "properties": resource[side]})
		}
	}
	getter := doc.Map(all, "functions", "aws-native:certificatemanager:getCertificate")
	fits(t, types, "arguments", doc.Object{"id": "x"}, doc.Map(getter, "inputs"))
	fits(t, types, "results", doc.Object{"id": "x", "validationMethod": "DNS"}, doc.Map(getter, "outputs"))
	fits(t, types, "outputs", doc.Object{"awsId": "x"}, doc.Map(all, "resources", "aws-native:certificatemanager:Certificate"))
}

func TestAGetterTakesAndGivesWhatItDidInTheFirstRelease(t *testing.T) {
	a := start(t)
	r := a.resource(classicBalancer)
	r.up(listeners + ", policies: [{policyName: p, policyType: t, attributes: [{name: a}]}]")
	Equal(t, "with the SDK's names", JSON(t, doc.At(doc.List(r.state().Object, "policies")[0], "attributes")), `[{"name":"a"}]`)
	response, err := a.provider.Invoke(t.Context(), &pulumirpc.InvokeRequest{
		Tok: "aws-native:elasticloadbalancing:getLoadBalancer", Args: wire.Document{Object: doc.Object{"id": r.ID}}.Encode(),
	})
	Must(t, err)
	Equal(t, "result", JSON(t, doc.At(doc.List(response.GetReturn().AsMap(), "policies")[0], "attributes")), `[{"Name":"a","name":"a"}]`)

	Mentions(t, r.tryUp(listeners+", sourceSecurityGroup: {groupName: g}"), "sourceSecurityGroup", "AWS sets it")
}

func TestNamesAndDefaultTagsAreThoseOfTheFirstRelease(t *testing.T) {
	a := start(t, "defaultTags: {tags: {team: a}}")
	stage := a.resource("AWS::ApiGatewayV2::Stage")
	stage.up("apiId: a, stageName: s")
	Equal(t, "a stage's tags", JSON(t, stage.desired()["Tags"]), `{"team":"a"}`)

	template := a.resource("AWS::VerifiedPermissions::PolicyTemplate")
	template.up("policyStoreId: s, statement: x")
	Equal(t, "a template has a name", template.desired()["Name"] != nil, false)

	group := a.resource("AWS::Personalize::DatasetGroup")
	group.up("name: g")
	Equal(t, "a new group's tags", group.column("Tags", "Key"), "team")
	group.setState("name: g", "name: g, __inputs: {SECRET: {name: g}}")
	group.wantDiff("name: g")
}

func TestASecretStaysOneUnderEitherName(t *testing.T) {
	r := start(t).resource(managedStage)
	program := func(settings string) string { return "apiId: a, stage: {routeSettings: {r: {" + settings + "}}}" }
	r.up(program("LoggingLevel: {SECRET: hidden}"))
	for _, settings := range []string{"loggingLevel: {SECRET: hidden}", "loggingLevel: {SECRET: hidden}, DataTraceEnabled: true"} {
		r.up(program(settings))
		r.refresh()
		stage := r.Outputs.AsMap()["stage"]
		for _, name := range []string{"LoggingLevel", "loggingLevel"} {
			Equal(t, settings+" shows "+name, doc.String(stage, "routeSettings", "r", name), "")
		}
		Mentions(t, JSON(t, stage), "hidden")
	}
}
