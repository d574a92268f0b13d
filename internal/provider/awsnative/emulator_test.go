package awsnative_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/dev/trial"
	"tenon/internal/doc"
	"tenon/internal/sandbox/cloud"
)

const functionARN = "arn:aws:lambda:eu-west-1:123456789012:function:custom"

// emulator returns a resource whose function answers with the YAML entries in its property "answer".
func emulator(t *testing.T) resource {
	a := start(t, "s3UsePathStyle: true")
	a.resource(bucketType).up("bucketName: answers")
	a.DefineFunction(functionARN, func(event doc.Object) doc.Object {
		answer := doc.String(event, "ResourceProperties", "answer")
		if event["RequestType"] == "Delete" {
			answer = doc.String(event, "ResourceProperties", "onDelete")
		}
		if answer == "none" {
			return nil
		}
		return doc.Overlay(doc.Object{"Status": "SUCCESS"}, Parse(t, "{"+answer+"}"))
	})
	return resource{trial.Declare(a.provider, "aws-native:cloudformation:CustomResourceEmulator", "thing"), a, ""}
}

func custom(properties string) string {
	return "serviceToken: '" + functionARN + "', resourceType: 'Custom::Thing', bucketName: answers, bucketKeyPrefix: p, customResourceProperties: {" + properties + "}"
}

// events returns the type of each event so far, with its physical ID.
func (r resource) events() string {
	var lines []string
	for _, call := range r.Calls("Invoke", "") {
		event := Parse(r.t, call.Body)
		lines = append(lines, strings.TrimSpace(doc.String(event, "RequestType")+" "+doc.String(event, "PhysicalResourceId")))
	}
	return strings.Join(lines, ", ")
}

func TestACustomResourcesLife(t *testing.T) {
	r := emulator(t)
	r.Inject(cloud.Fault{Operation: "Invoke", Exception: "ResourceConflictException"}) // the function is not active yet
	const first = "answer: 'PhysicalResourceId: one, Data: {Size: 1}', deep: [{size: 1.5, set: true}]"
	r.up(custom(first))
	event := Parse(t, r.Calls("Invoke", "")[1].Body)
	Equal(t, "event", []any{event["ResourceType"], event["LogicalResourceId"], event["StackId"], doc.At(event, "ResourceProperties", "deep")},
		[]any{"Custom::Thing", "thing", "trial", []any{doc.Object{"size": "1.5", "set": "true"}}})
	Mentions(t, event["ResponseURL"], "/answers/p/"+doc.String(event, "RequestId")+".json")
	state := r.state().Object
	delete(state, "__inputs")
	Equal(t, "state", state, Parse(t, "{physicalResourceId: one, data: {Size: 1}, noEcho: false, bucket: answers, stackId: trial, "+
		"resourceType: 'Custom::Thing', serviceToken: '"+functionARN+"'}"))
	Omits(t, r.state().Secrets, "data")

	const second = "answer: 'PhysicalResourceId: two, NoEcho: true, Data: {Password: p}'"
	r.wantDiff(custom(second), "DELETE customResourceProperties.deep", "UPDATE customResourceProperties.answer")
	r.up(custom(second))
	Mentions(t, r.state().Secrets, "data")
	Mentions(t, Parse(t, r.Calls("Invoke", "Update")[0].Body)["OldResourceProperties"], "deep")
	Mentions(t, Parse(t, r.Calls("Invoke", "Delete")[0].Body)["ResourceProperties"], "deep")
	Equal(t, "ID", r.ID, "one")
	Must(t, r.Destroy(t.Context()))
	Equal(t, "events", r.events(), "Create, Create, Update one, Delete one, Delete two")
}

func TestACustomResourceThatFails(t *testing.T) {
	r := emulator(t)
	Mentions(t, r.tryUp(strings.Replace(custom(""), "answers", "absent", 1)), "bucketName absent", "NoSuchBucket")
	Mentions(t, r.tryUp("serviceToken: x, bucket: b"), "serviceToken: must be the ARN", "bucket: there is no such property", "bucketName: it is required")
	Equal(t, "events", r.events(), "")

	Mentions(t, r.tryUp(custom("answer: 'Status: OK'")), "SUCCESS or FAILED")
	err := r.tryUp(custom("answer: 'Status: FAILED, Reason: bad hunter22', key: {SECRET: hunter22}"))
	Mentions(t, err, "the function failed: bad [secret]")
	r.Timeout = 0.3
	Mentions(t, r.tryUp(custom("answer: none")), "timeout ran out")
	r.Timeout = 0
	Equal(t, "ID", r.ID, "")

	Mentions(t, r.tryUp(custom("answer: 'Status: FAILED, PhysicalResourceId: half', onDelete: 'Status: FAILED'")), "the function failed")
	Equal(t, "ID", r.ID, "half")
	Mentions(t, r.tryUp(custom("answer: 'PhysicalResourceId: whole'")), "did not delete the old one")
	Equal(t, "physical ID", r.state().Object["physicalResourceId"], "whole")

	r.Outputs = nil
	Mentions(t, r.Refresh(t.Context()), "cannot be imported")
}

func TestATimeoutInTheMiddleOfARequestIsExplained(t *testing.T) {
	r := emulator(t)
	bucket := r.resource(bucketType)
	bucket.up("bucketName: doomed")
	silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, req *http.Request) {
		_, _ = io.Copy(io.Discard, req.Body)
		<-req.Context().Done()
	}))
	defer silent.Close()
	r.configure("s3UsePathStyle: true", "endpoints: {lambda: '"+silent.URL+"', cloudcontrol: '"+silent.URL+"'}")
	bucket.Provider = r.provider
	r.Timeout, bucket.Timeout = 0.3, 0.3

	Mentions(t, bucket.Destroy(t.Context()), "timeout ran out before AWS answered")
	Eventually(t, "the time runs out in the call of the function", func() bool {
		err := r.tryUp(custom("answer: none"))
		Mentions(t, err, "timeout ran out before AWS answered")
		return strings.Contains(fmt.Sprint(err), "may have done its work")
	})
}
