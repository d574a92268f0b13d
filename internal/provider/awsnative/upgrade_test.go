package awsnative_test

import (
	"maps"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/dev/released"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

// An upgrade is the story of one resource that an earlier Tenon made and today's provider takes over.
type upgrade struct {
	// name names the fixture.
	name, typeName string
	settings       string
	// token is the resource's Pulumi type, if that is not the one for typeName.
	token string
	// program is what the earlier Tenon applied. Today's provider applies edit, if there is one, and must send patch for it.
	program, edit string
	patch         []string
	// edited holds entries that the resource's handler must then have got.
	edited string
}

var upgrades = []upgrade{
	{
		name: "write-only", typeName: "AWS::EKS::Addon",
		program: "clusterName: main, addonName: coredns, addonVersion: v1, resolveConflicts: OVERWRITE, tags: [{key: b, value: x}, {key: a, value: x}]",
		edit:    "clusterName: main, addonName: coredns, addonVersion: v2, resolveConflicts: OVERWRITE, tags: [{key: b, value: x}, {key: a, value: x}]",
		patch:   []string{"replace /AddonVersion", "add /ResolveConflicts"},
		edited:  "{AddonVersion: v2, ResolveConflicts: OVERWRITE}",
	},
	{
		name: "auto-named", typeName: "AWS::SSM::Parameter",
		program: "type: String, value: {SECRET: first-password}, description: kept",
		edit:    "type: String, value: {SECRET: second-password}, description: kept",
		patch:   []string{"add /Description", "replace /Value"},
		edited:  "{Value: second-password, Description: kept}",
	},
	{
		name: "extension", typeName: "AWS::Logs::LogGroup", token: "aws-native:index:ExtensionResource",
		program: "type: 'AWS::Logs::LogGroup', properties: {LogGroupName: logs, RetentionInDays: 1}",
		edit:    "type: 'AWS::Logs::LogGroup', properties: {LogGroupName: logs, RetentionInDays: 3}",
		patch:   []string{"replace /RetentionInDays"},
		edited:  "{RetentionInDays: 3}",
	},
	{name: "nameless", typeName: "AWS::Glue::Table", program: "catalogId: c, databaseName: d, tableInput: {name: t}"},
	{name: "nameless-template", typeName: "AWS::VerifiedPermissions::PolicyTemplate", program: "policyStoreId: s, statement: x"},
	{name: "default-tags", typeName: "AWS::ApiGatewayV2::Stage", settings: "defaultTags: {tags: {team: a}}", program: "apiId: a, stageName: s"},
	{name: "fixed-tags", typeName: "AWS::Personalize::DatasetGroup", settings: "defaultTags: {tags: {team: a}}", program: "name: g"},
	{
		name: "free-form", typeName: "AWS::ElasticLoadBalancing::LoadBalancer",
		program: "loadBalancerName: lb, listeners: [{instancePort: '80', loadBalancerPort: '80', protocol: HTTP}], " +
			"policies: [{policyName: p, policyType: t, attributes: [{Name: a, Value: b}]}]",
	},
}

// A snapshot is a resource's state, and what the stand-in held: what its handler last got, and what a read returns.
type snapshot struct {
	Resource released.Resource `json:"resource"`
	Desired  doc.Object        `json:"desired"`
	Model    doc.Object        `json:"model"`
}

// record creates the resource with the earlier binary, and saves the fixture.
func (story upgrade) record(a *account, release released.Release) {
	t, ctx, r := a.t, a.t.Context(), a.resource(story.typeName)
	if story.token != "" {
		r.URN = "urn:pulumi:trial::tenon::" + story.token + "::subject"
	}
	provider := release.Provider(t, "aws-native")
	_, err := provider.Configure(ctx, &pulumirpc.ConfigureRequest{Args: released.Bag(t, a.settings(story.settings)), AcceptSecrets: true})
	Must(t, err)
	checked, err := provider.Check(ctx, &pulumirpc.CheckRequest{Urn: r.URN, News: released.Bag(t, r.program(story.program))})
	Must(t, err)
	Equal(t, "failures", len(checked.GetFailures()), 0)
	created, err := provider.Create(ctx, &pulumirpc.CreateRequest{Urn: r.URN, Properties: checked.GetInputs()})
	Must(t, err)
	r.ID = created.GetId()
	fixture := snapshot{
		Resource: released.Resource{URN: r.URN, ID: r.ID, Inputs: checked.GetInputs().AsMap(), Outputs: created.GetProperties().AsMap()},
		Desired:  r.desired(),
	}
	a.Alter(story.typeName, r.ID, func(model doc.Object) { fixture.Model = doc.Clone(model) })
	release.Save(t, story.name, fixture, nil)
	a.Remove(story.typeName, r.ID)
}

// restore puts the fixture's resource in the stand-in, and returns it with its state.
func (story upgrade) restore(a *account, release released.Release) resource {
	var fixture snapshot
	release.Load(a.t, story.name, &fixture, nil)
	if story.edit == "" { // AWS may have made up a part of its identifier
		a.Replay(story.typeName, fixture.Model)
	}
	client := cloudcontrol.New(cloudcontrol.Options{
		BaseEndpoint: &a.URL, Region: "eu-west-1", Credentials: credentials.NewStaticCredentialsProvider("key", "secret", ""),
	})
	_, err := client.CreateResource(a.t.Context(), &cloudcontrol.CreateResourceInput{TypeName: &story.typeName, DesiredState: aws.String(JSON(a.t, fixture.Desired))})
	Must(a.t, err)
	r, stored := a.resource(story.typeName), fixture.Resource
	r.URN, r.ID, r.Inputs, r.Outputs = stored.URN, stored.ID, released.Bag(a.t, stored.Inputs), released.Bag(a.t, stored.Outputs)
	Eventually(a.t, "the resource exists", func() bool { return r.desired() != nil })
	a.Alter(story.typeName, r.ID, func(model doc.Object) { maps.Copy(model, fixture.Model) })
	return r
}

// The fixtures are what an earlier binary returned, and what the stand-in held.
func TestStateOfAnEarlierTenonOpensWithNoChange(t *testing.T) {
	t.Parallel()
	for _, release := range released.All {
		for _, story := range upgrades {
			t.Run(string(release)+"/"+story.name, func(t *testing.T) {
				a := start(t)
				if release.Recording() {
					story.record(a, release)
				}
				story.play(a, release)
			})
		}
	}
}

// play starts each ending from the fixture afresh, because an update or a refresh would turn the state into today's.
func (story upgrade) play(a *account, release released.Release) {
	t := a.t
	writes := func() int {
		return len(a.Calls("CreateResource", "")) + len(a.Calls("UpdateResource", "")) + len(a.Calls("DeleteResource", ""))
	}
	for _, ending := range []string{"destroy", "edit", "refresh and edit"} {
		t.Log(ending)
		a.configure(story.settings)
		r := story.restore(a, release)
		id, before := r.ID, writes()
		if ending == "refresh and edit" {
			r.refresh()
		}
		if ending != "destroy" {
			r.wantDiff(story.program)
			Must(t, r.tryUp(story.program))
			Equal(t, "writes", writes(), before)
		}
		if ending != "destroy" && story.edit != "" {
			r.up(story.edit)
			r.wantPatch(story.patch...)
			for key, want := range Parse(t, story.edited) {
				Equal(t, key, JSON(t, r.desired()[key]), JSON(t, want))
			}
		}
		Equal(t, "ID", r.ID, id)
		Must(t, r.Destroy(t.Context()))
		Equal(t, "resources left", a.Count(), 0)
	}
}
