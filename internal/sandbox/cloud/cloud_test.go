package cloud_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol"

	. "tenon/internal/dev/testbed"
	"tenon/internal/sandbox/cloud"
)

// The provider's tests mean something only while the stand-in refuses what AWS does.
func TestTheStandInIsStrict(t *testing.T) {
	server, err := cloud.Start()
	Must(t, err)
	defer server.Close()
	client := cloudcontrol.New(cloudcontrol.Options{
		Region: "eu-west-1", BaseEndpoint: &server.URL, Credentials: credentials.NewStaticCredentialsProvider("key", "secret", ""),
	})
	ctx, addon, id := t.Context(), aws.String("AWS::EKS::Addon"), aws.String("c|a")
	outcome := func(token *string) (ended string) {
		Eventually(t, "the request ends", func() bool {
			out, err := client.GetResourceRequestStatus(ctx, &cloudcontrol.GetResourceRequestStatusInput{RequestToken: token})
			Must(t, err)
			ended = string(out.ProgressEvent.OperationStatus) + " " + aws.ToString(out.ProgressEvent.StatusMessage)
			return out.ProgressEvent.OperationStatus != "IN_PROGRESS"
		})
		return ended
	}
	create := func(token, desired string) string {
		out, err := client.CreateResource(ctx, &cloudcontrol.CreateResourceInput{TypeName: addon, ClientToken: &token, DesiredState: &desired})
		if err != nil {
			return err.Error()
		}
		return outcome(out.ProgressEvent.RequestToken)
	}
	const desired = `{"ClusterName": "c", "AddonName": "a", "AddonVersion": "v1", "ResolveConflicts": "OVERWRITE",
		"Tags": [{"Key": "a", "Value": "x"}, {"Key": "b", "Value": "x"}]}`
	Mentions(t, create("t1", `{"AddonName": "a"}`), "Model validation failed", "ClusterName")
	Mentions(t, create("t2", desired), "SUCCESS")
	Mentions(t, create("t2", desired), "SUCCESS")
	Mentions(t, create("t2", `{}`), "ClientTokenConflictException")
	Mentions(t, create("t3", desired), "FAILED", "already exists")

	read, err := client.GetResource(ctx, &cloudcontrol.GetResourceInput{TypeName: addon, Identifier: id})
	Must(t, err)
	Omits(t, *read.ResourceDescription.Properties, "ResolveConflicts")
	Mentions(t, *read.ResourceDescription.Properties, `"Arn"`, `[{"Key":"b"`)

	const version = `{"op": "replace", "path": "/AddonVersion", "value": "v2"}`
	for _, c := range [][2]string{
		{version, "FAILED Conflicts found"},
		{version + `, {"op": "add", "path": "/ResolveConflicts", "value": "OVERWRITE"}`, "SUCCESS"},
		{`{"op": "replace", "path": "/ResolveConflicts", "value": "NONE"}`, "can only be updated using 'add'"},
		{`{"op": "replace", "path": "/ConfigurationValues", "value": "x"}`, "noSuchPath"},
		{`{"op": "remove", "path": "/ConfigurationValues"}`, "noSuchPath"},
		{`{"op": "replace", "path": "/AddonName", "value": "b"}`, "NotUpdatableException"},
		{`{"op": "remove", "path": "/Arn"}`, "readOnlyProperties"},
		{`{"op": "add", "path": "/Nothing", "value": 1}`, "Model validation failed"},
		{"", "PENDING"},
		{version, "ConcurrentOperationException"},
	} {
		out, err := client.UpdateResource(ctx, &cloudcontrol.UpdateResourceInput{TypeName: addon, Identifier: id, PatchDocument: aws.String("[" + c[0] + "]")})
		if err != nil {
			Mentions(t, err, c[1])
		} else {
			Mentions(t, outcome(out.ProgressEvent.RequestToken), c[1])
		}
	}
}
