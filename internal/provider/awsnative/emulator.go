package awsnative

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/google/uuid"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/aws/cloudcontrol"
	"tenon/internal/aws/schema"
	"tenon/internal/doc"
	"tenon/internal/provider/wire"
)

// A CustomResourceEmulator runs a CloudFormation custom resource without a stack. Each
// operation sends an event to a Lambda function, which writes its answer to an S3 bucket.
const emulatorToken = "aws-native:cloudformation:CustomResourceEmulator"

const (
	customProperties = "customResourceProperties"
	// emulatorTimeout is the limit of an operation in CloudFormation too.
	emulatorTimeout = time.Hour
)

var (
	emulatorTexts = []string{"bucketKeyPrefix", "bucketName", "resourceType", "serviceToken", "stackId"}
	functionARN   = regexp.MustCompile(`^arn:aws[a-z-]*:lambda:[a-z0-9-]+:\d{12}:function:[\w.-]+(:[\w$.-]+)?$`)
)

func (c *call) checkEmulator(context.Context, *pulumirpc.CheckRequest) (wire.Document, []schema.Misfit, error) {
	inputs := wire.Document{Object: doc.Overlay(c.news.Object, nil), Secrets: c.news.Secrets}
	maps.DeleteFunc(inputs.Object, func(_ string, v any) bool { return v == nil })
	if inputs.Object["stackId"] == nil {
		inputs.Object["stackId"] = string(c.urn.Stack())
	}
	var misfits []schema.Misfit
	refuse := func(key, reason string) { misfits = append(misfits, schema.Misfit{At: doc.Keys(key), Reason: reason}) }
	for _, key := range emulatorTexts {
		if inputs.Object[key] == nil {
			refuse(key, "it is required")
		}
	}
	for _, key := range slices.Sorted(maps.Keys(inputs.Object)) {
		v := inputs.Object[key]
		switch text, isText := v.(string); {
		case key != customProperties && !slices.Contains(emulatorTexts, key):
			refuse(key, "there is no such property")
		case doc.IsUnknown(v):
		case key == customProperties && doc.Map(v) == nil:
			refuse(key, "must be a map")
		case key != customProperties && !isText:
			refuse(key, "must be a string")
		case key == "serviceToken" && !functionARN.MatchString(text):
			refuse(key, "must be the ARN of a Lambda function, such as arn:aws:lambda:us-east-1:123456789012:function:name")
		}
	}
	return inputs, misfits, nil
}

// diffEmulator compares the inputs literally: only the function knows what they mean.
func (c *call) diffEmulator() *pulumirpc.DiffResponse {
	var entries []wire.DiffEntry
	for _, d := range doc.Compare(c.baseline(), c.news.Object) {
		e := wire.DiffEntry{At: d.At, Kind: pulumirpc.PropertyDiff_UPDATE, FromInputs: true}
		if d.At.Get(c.baseline()) == nil {
			e.Kind = pulumirpc.PropertyDiff_ADD
		} else if d.At.Get(c.news.Object) == nil {
			e.Kind = pulumirpc.PropertyDiff_DELETE
		}
		entries = append(entries, e)
	}
	return wire.DiffResponse(entries)
}

// readEmulator returns the state as it is, since a custom resource has no way to be read.
func (c *call) readEmulator(req *pulumirpc.ReadRequest) (*pulumirpc.ReadResponse, error) {
	if c.baseline() == nil {
		return nil, errors.New("a CustomResourceEmulator cannot be imported, since a custom resource cannot be read")
	}
	return &pulumirpc.ReadResponse{Id: c.id, Properties: req.GetProperties(), Inputs: req.GetInputs()}, nil
}

func (c *call) createEmulator(ctx context.Context, req *pulumirpc.CreateRequest) (*pulumirpc.CreateResponse, error) {
	if req.GetPreview() {
		return &pulumirpc.CreateResponse{Properties: c.emulatorPreview().Encode()}, nil
	}
	ctx, cancel := withEmulatorTimeout(ctx, req.GetTimeout())
	defer cancel()
	response, err := c.sendEvent(ctx, c.news.Object, cloudcontrol.CustomEvent{RequestType: "Create"})
	switch {
	case err != nil && response.PhysicalResourceID == "":
		return nil, c.fail(err)
	case err != nil: // the function has named what it made, and gets the chance to finish or delete it
		return nil, wire.PartialFailure(c.fail(err), response.PhysicalResourceID, c.emulatorState(response), nil)
	}
	response.PhysicalResourceID = cmp.Or(response.PhysicalResourceID, uuid.NewString())
	return &pulumirpc.CreateResponse{Id: response.PhysicalResourceID, Properties: c.emulatorState(response).Encode()}, nil
}

func (c *call) updateEmulator(ctx context.Context, req *pulumirpc.UpdateRequest) (*pulumirpc.UpdateResponse, error) {
	if req.GetPreview() {
		return &pulumirpc.UpdateResponse{Properties: c.emulatorPreview().Encode()}, nil
	}
	ctx, cancel := withEmulatorTimeout(ctx, req.GetTimeout())
	defer cancel()
	oldID := c.physicalID()
	response, err := c.sendEvent(ctx, c.news.Object, cloudcontrol.CustomEvent{
		RequestType: "Update", PhysicalResourceID: oldID, OldResourceProperties: eventProperties(c.baseline()),
	})
	if err != nil {
		return nil, c.fail(err)
	}
	response.PhysicalResourceID = cmp.Or(response.PhysicalResourceID, oldID)
	// A new ID means that the function has replaced what it manages.
	if response.PhysicalResourceID != oldID {
		if _, err := c.sendEvent(ctx, c.baseline(), cloudcontrol.CustomEvent{RequestType: "Delete", PhysicalResourceID: oldID}); err != nil {
			err = fmt.Errorf("the function replaced %s by %s, but did not delete the old one, so delete it yourself: %w", oldID, response.PhysicalResourceID, err)
			return nil, wire.PartialFailure(c.fail(err), c.id, c.emulatorState(response), nil)
		}
	}
	return &pulumirpc.UpdateResponse{Properties: c.emulatorState(response).Encode()}, nil
}

func (c *call) deleteEmulator(ctx context.Context, timeout float64) error {
	ctx, cancel := withEmulatorTimeout(ctx, timeout)
	defer cancel()
	_, err := c.sendEvent(ctx, c.baseline(), cloudcontrol.CustomEvent{RequestType: "Delete", PhysicalResourceID: c.physicalID()})
	return err
}

func withEmulatorTimeout(ctx context.Context, seconds float64) (context.Context, context.CancelFunc) {
	return withTimeout(ctx, cmp.Or(max(seconds, 0), emulatorTimeout.Seconds()))
}

// physicalID can differ from the resource's ID, which Pulumi never changes.
func (c *call) physicalID() string {
	return cmp.Or(doc.String(c.outputs.Object, "physicalResourceId"), c.id)
}

func (c *call) sendEvent(ctx context.Context, inputs doc.Object, event cloudcontrol.CustomEvent) (cloudcontrol.CustomResponse, error) {
	event.ResourceType, event.StackID, event.LogicalResourceID = doc.String(inputs, "resourceType"), doc.String(inputs, "stackId"), c.urn.Name()
	event.ResourceProperties = eventProperties(inputs)
	return cloudcontrol.CustomHandler{
		Client: c.client, Status: c.log.Status,
		Function: doc.String(inputs, "serviceToken"), Bucket: doc.String(inputs, "bucketName"), KeyPrefix: doc.String(inputs, "bucketKeyPrefix"),
	}.Send(ctx, event)
}

// eventProperties turns numbers and booleans into strings, as CloudFormation does.
func eventProperties(inputs doc.Object) doc.Object {
	return doc.Rewrite(doc.Overlay(doc.Map(inputs, customProperties), nil), func(v any) any {
		switch v := v.(type) {
		case float64:
			return strconv.FormatFloat(v, 'f', -1, 64)
		case int64, bool:
			return fmt.Sprint(v)
		}
		return v
	})
}

// emulatorOutputs maps each output that repeats an input to that input.
var emulatorOutputs = map[string]string{"stackId": "stackId", "serviceToken": "serviceToken", "bucket": "bucketName", "resourceType": "resourceType"}

func (c *call) emulatorPreview() wire.Document {
	outputs := wire.Document{Object: doc.Object{"physicalResourceId": doc.Unknown{}, "data": doc.Unknown{}, "noEcho": doc.Unknown{}}}
	for output, input := range emulatorOutputs {
		if outputs.Object[output] = c.news.Object[input]; c.news.HasSecret(doc.Keys(input)) {
			outputs.Secrets = append(outputs.Secrets, doc.Keys(output))
		}
	}
	return outputs
}

func (c *call) emulatorState(response cloudcontrol.CustomResponse) wire.Document {
	outputs := c.emulatorPreview()
	data := doc.Overlay(response.Data, nil)
	maps.Copy(outputs.Object, doc.Object{"physicalResourceId": response.PhysicalResourceID, "data": data, "noEcho": response.NoEcho, inputsKey: c.news.Object})
	outputs.Secrets = slices.Concat(outputs.Secrets, []doc.Path{doc.Keys(inputsKey)}, c.news.SecretsAt(doc.Keys(inputsKey)))
	// A function may hand a secret input back without saying so.
	if response.NoEcho || c.redactor.Finds(data) {
		outputs.Secrets = append(outputs.Secrets, doc.Keys("data"))
	}
	return outputs
}
