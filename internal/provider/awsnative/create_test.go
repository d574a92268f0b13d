package awsnative_test

import (
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/sandbox/cloud"
)

const bucketType = "AWS::S3::Bucket"

func TestAFailedCreateStoresNothingWithoutProof(t *testing.T) {
	a := start(t)
	a.resource(bucketType).up("bucketName: logs")
	for _, code := range []string{"AccessDenied", "InvalidRequest", "ServiceInternalError", "NotStabilized", "Throttling"} {
		for _, readsDenied := range []int{0, 2} {
			r := a.resource(bucketType)
			a.Inject(cloud.Fault{Operation: "CreateResource", ErrorCode: code})
			if readsDenied > 0 {
				a.Inject(cloud.Fault{Operation: "GetResource", Exception: "AccessDeniedException", Times: readsDenied})
			}
			Mentions(t, r.tryUp("bucketName: logs"), code, "none is stored", "--request-token")
			Equal(t, "ID after "+code, r.ID, "")
			a.ClearFaults()
		}
	}

	t.Log("with no such bucket, the next run creates it")
	r := a.resource(bucketType)
	a.Inject(cloud.Fault{Operation: "CreateResource", ErrorCode: "AccessDenied"})
	a.Inject(cloud.Fault{Operation: "GetResource", Exception: "AccessDeniedException", Times: 2})
	Mentions(t, r.tryUp("bucketName: new"), "AccessDenied")
	r.up("bucketName: new")

	t.Log("an ARN that is made of the name proves no more than the name")
	topic := a.resource("AWS::SNS::Topic")
	a.Replay(topic.typeName, Parse(t, "{TopicName: alerts, TopicArn: 'arn:aws:sns:eu-west-1:123456789012:alerts'}"))
	a.Inject(cloud.Fault{Operation: "CreateResource", ErrorCode: "AccessDenied", LeavesResource: true})
	Mentions(t, topic.tryUp("topicName: alerts"), "none is stored", "import")
	Equal(t, "ID", topic.ID, "")
}

func TestAFailedCreateStoresWhatItIsProvenToHaveMade(t *testing.T) {
	a := start(t)
	for _, c := range [][2]string{{bucketType, "bucketName: free"}, {bucketType, ""}, {vpcType, ""}} {
		r := a.resource(c[0])
		a.Inject(cloud.Fault{Operation: "CreateResource", ErrorCode: "AccessDenied", LeavesResource: true})
		Mentions(t, r.tryUp(c[1]), "AccessDenied")
		Must(t, r.Destroy(t.Context()))
		Equal(t, "resources left", a.Count(), 0)
	}
}

func TestACreateThatMayHaveMadeSomethingIsNotRepeated(t *testing.T) {
	a := start(t)
	for i, code := range []string{"ServiceInternalError", "NetworkFailure"} {
		a.Inject(cloud.Fault{Operation: "CreateResource", ErrorCode: code, LeavesResource: true, HidesIdentifier: true})
		err := a.resource(vpcType).tryUp("")
		polls := a.Calls("GetResourceRequestStatus", "")
		Mentions(t, err, code, "--request-token "+Parse(t, polls[len(polls)-1].Body)["RequestToken"].(string))
		Equal(t, "VPCs", a.Count(), i+1)
	}
}

func TestMaxRetriesBoundsAllLayersTogether(t *testing.T) {
	a := start(t, "maxRetries: 2")
	a.Inject(cloud.Fault{Operation: "CreateResource", ErrorCode: "Throttling"})
	a.Inject(cloud.Fault{Operation: "CreateResource", Exception: "ThrottlingException", Times: 9})
	Mentions(t, a.resource(vpcType).tryUp(""), "Throttling")
	Equal(t, "creates", len(a.Calls("CreateResource", "")), 2)

	a.ClearFaults()
	a.Inject(cloud.Fault{Operation: "CreateResource", LosesAnswer: true, Times: 9})
	Mentions(t, a.named(vpcType, "second").tryUp(""), "list-resource-requests")
	Eventually(t, "the handler ends", func() bool { return a.Count() > 0 })
	Equal(t, "creates and VPCs", []int{len(a.Calls("CreateResource", "")), a.Count()}, []int{4, 1})
}
