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

// An upgrade is the story of one resource that the first release made and today's provider takes over.
type upgrade struct {
	// name names the fixture in testdata/firstrelease.
	name, typeName string
	// token is the resource's Pulumi type, if that is not the one for typeName.
	token string
	// program is what the first release applied. Today's provider applies edit, and must send patch for it.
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
}

// A snapshot is a resource's state, and what the stand-in held: what its handler last got, and what a read returns.
type snapshot struct {
	Resource released.Resource `json:"resource"`
	Desired  doc.Object        `json:"desired"`
	Model    doc.Object        `json:"model"`
}

// record creates the resource with the release's binary, and saves the fixture.
func (story upgrade) record(a *account) {
	t, ctx, r := a.t, a.t.Context(), a.resource(story.typeName)
	if story.token != "" {
		r.URN = "urn:pulumi:trial::tenon::" + story.token + "::subject"
	}
	provider := released.Provider(t, "aws-native")
	_, err := provider.Configure(ctx, &pulumirpc.ConfigureRequest{Args: released.Bag(t, a.settings()), AcceptSecrets: true})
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
	released.Save(t, story.name, fixture, nil)
	a.Remove(story.typeName, r.ID)
}

// restore puts the fixture's resource in the stand-in, and returns it with its state.
func (story upgrade) restore(a *account) resource {
	var fixture snapshot
	released.Load(a.t, story.name, &fixture, nil)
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

// The fixtures are what the first release's binary returned, and what the stand-in held. Each ending starts from
// them afresh, because an update or a refresh would turn the state into today's.
func TestStateOfTheFirstReleaseOpensWithNoChange(t *testing.T) {
	t.Parallel()
	for _, story := range upgrades {
		t.Run(story.name, func(t *testing.T) {
			a := start(t)
			if released.Recording() {
				story.record(a)
			}
			writes := func() int {
				return len(a.Calls("CreateResource", "")) + len(a.Calls("UpdateResource", "")) + len(a.Calls("DeleteResource", ""))
			}
			for _, ending := range []string{"destroy", "edit", "refresh and edit"} {
				t.Log(ending)
				a.configure()
				r := story.restore(a)
				id, before := r.ID, writes()
				if ending == "refresh and edit" {
					r.refresh()
				}
				if ending != "destroy" {
					r.wantDiff(story.program)
					Must(t, r.tryUp(story.program))
					Equal(t, "writes", writes(), before)

					r.up(story.edit)
					r.wantPatch(story.patch...)
					Equal(t, "ID", r.ID, id)
					for key, want := range Parse(t, story.edited) {
						Equal(t, key, JSON(t, r.desired()[key]), JSON(t, want))
					}
				}
				Must(t, r.Destroy(t.Context()))
				Equal(t, "resources left", a.Count(), 0)
			}
		})
	}
}
