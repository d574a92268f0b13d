package awsnative_test

import (
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

const managedStage = "AWS::ApiGatewayV2::ApiGatewayManagedOverrides"

func TestANestedPropertyMayHaveCloudFormationsName(t *testing.T) {
	r := start(t).resource(managedStage)
	const settings = "{'GET /': {ThrottlingBurstLimit: 5}}"
	r.up("apiId: a, stage: {routeSettings: " + settings + "}")
	Equal(t, "sent", doc.Map(r.desired(), "Stage", "RouteSettings"), Parse(t, settings))
	Equal(t, "output", doc.Map(r.state().Object, "stage", "routeSettings"), Parse(t, settings))
}

func TestDefaultTagsReplaceNoUntaggedResource(t *testing.T) {
	a := start(t)
	for typeName, program := range map[string]string{"AWS::Personalize::DatasetGroup": "name: g", "AWS::EC2::KeyPair": "keyName: k"} {
		a.configure()
		r := a.resource(typeName)
		r.up(program)
		a.configure("defaultTags: {tags: {team: a}}")
		r.wantDiff(program)
		Must(t, r.Destroy(t.Context()))
		r.up(program)
		Equal(t, "a new one's tags", r.column("Tags", "Key"), "team")
	}
}

func TestATableThatIsNamedInsideItsInputGetsNoSecondName(t *testing.T) {
	r := start(t).resource("AWS::Glue::Table")
	r.up("catalogId: c, databaseName: d, tableInput: {name: t}")
	Equal(t, "name", r.desired()["Name"], nil)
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
