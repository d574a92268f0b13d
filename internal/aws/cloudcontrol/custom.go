package cloudcontrol

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	lambdatypes "github.com/aws/aws-sdk-go-v2/service/lambda/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/google/uuid"
	"k8s.io/apimachinery/pkg/util/json"

	"tenon/internal/doc"
)

// A CustomHandler is the Lambda function behind a CloudFormation custom resource, and the place in S3 where it answers.
type CustomHandler struct {
	*Client
	Function, Bucket, KeyPrefix string
	// Status is told of a request's progress.
	Status func(string)
}

// A CustomEvent is a request to the function, in CloudFormation's format. Send fills in RequestID and ResponseURL.
type CustomEvent struct {
	RequestType           string
	RequestID             string `json:"RequestId"`
	ResponseURL           string
	ResourceType          string
	LogicalResourceID     string `json:"LogicalResourceId"`
	StackID               string `json:"StackId"`
	PhysicalResourceID    string `json:"PhysicalResourceId,omitempty"`
	ResourceProperties    doc.Object
	OldResourceProperties doc.Object `json:",omitzero"`
}

// A CustomResponse is the function's answer.
type CustomResponse struct {
	Status, Reason     string
	PhysicalResourceID string `json:"PhysicalResourceId"`
	NoEcho             bool
	Data               doc.Object
}

// Send invokes the function and waits for its answer until ctx ends, which must have a deadline.
// If the function reports a failure, it returns the answer and an error.
func (h CustomHandler) Send(ctx context.Context, event CustomEvent) (CustomResponse, error) {
	if err := h.admit(ctx); err != nil {
		return CustomResponse{}, err
	}
	store := s3.NewFromConfig(h.config, func(o *s3.Options) {
		o.UsePathStyle, o.RequestChecksumCalculation = h.settings.S3PathStyle, aws.RequestChecksumCalculationWhenRequired
		h.override("s3", &o.BaseEndpoint)
	})
	event.RequestID = uuid.NewString()
	key := strings.TrimPrefix(h.KeyPrefix+"/", "/") + event.RequestID + ".json"
	// Without the bucket the function would do its work, and its answer would be lost.
	if _, err := h.fetch(ctx, store, key); codeOf(err) != "NoSuchKey" && codeOf(err) != "AccessDenied" && codeOf(err) != "NotFound" && err != nil {
		return CustomResponse{}, fmt.Errorf("bucketName %s: %w", h.Bucket, err)
	}
	deadline, _ := ctx.Deadline()
	const longestSignature = 7 * 24 * time.Hour
	signed, err := s3.NewPresignClient(store).PresignPutObject(ctx, &s3.PutObjectInput{Bucket: &h.Bucket, Key: &key},
		s3.WithPresignExpires(min(time.Until(deadline)+time.Minute, longestSignature)))
	if err != nil {
		return CustomResponse{}, explain(err)
	}
	event.ResponseURL = signed.URL
	if err := h.invoke(ctx, event); err != nil {
		return CustomResponse{}, err
	}
	return h.awaitResponse(ctx, store, key)
}

func (h CustomHandler) invoke(ctx context.Context, event CustomEvent) error {
	payload, err := json.Marshal(event)
	if err != nil {
		return err
	}
	functions := lambda.NewFromConfig(h.config, func(o *lambda.Options) { h.override("lambda", &o.BaseEndpoint) })
	for n := 2; ; n++ {
		_, err := functions.Invoke(ctx, &lambda.InvokeInput{FunctionName: &h.Function, InvocationType: lambdatypes.InvocationTypeEvent, Payload: payload})
		switch err = explain(err); {
		case err == nil:
			return nil
		case ctx.Err() != nil && codeOf(err) == "":
			return fmt.Errorf("invoking serviceToken %s: %w\nSee the function's log, since it may have done its work", h.Function, err)
		case codeOf(err) != "ResourceNotReady" && codeOf(err) != "ResourceConflict":
			return fmt.Errorf("invoking serviceToken %s: %w", h.Function, err)
		}
		h.Status("Waiting for the function to become active")
		if stopped := sleep(ctx, backoff(n)); stopped != nil {
			return fmt.Errorf("%w, while the function was not ready: %w", stopped, err)
		}
	}
}

func (h CustomHandler) awaitResponse(ctx context.Context, store *s3.Client, key string) (CustomResponse, error) {
	h.Status("Waiting for the function's response")
	var response CustomResponse
	var lastErr error
	for n := 0; ; n++ {
		if stopped := sleep(ctx, min(backoff(n), 5*time.Second)); stopped != nil {
			return response, errors.Join(fmt.Errorf("%w, and the function has not answered at s3://%s/%s: see its log, "+
				"since it may have done its work", stopped, h.Bucket, key), lastErr)
		}
		body, err := h.fetch(ctx, store, key)
		// S3 also denies a key that does not exist yet, unless the credentials may list the bucket.
		if err != nil {
			if ctx.Err() == nil && codeOf(err) != "NoSuchKey" {
				lastErr = err
			}
			continue
		}
		switch {
		case json.Unmarshal(body, &response) != nil || response.Status != "SUCCESS" && response.Status != "FAILED":
			return CustomResponse{}, fmt.Errorf("the function's response at s3://%s/%s is not a JSON object with a Status of SUCCESS or FAILED", h.Bucket, key)
		case response.Status == "FAILED":
			return response, fmt.Errorf("the function failed: %s", response.Reason)
		}
		return response, nil
	}
}

func (h CustomHandler) fetch(ctx context.Context, store *s3.Client, key string) ([]byte, error) {
	out, err := store.GetObject(ctx, &s3.GetObjectInput{Bucket: &h.Bucket, Key: &key})
	if err != nil {
		return nil, explain(err)
	}
	defer out.Body.Close()
	const largest = 1 << 20 // CloudFormation itself takes 4 KB
	return io.ReadAll(io.LimitReader(out.Body, largest))
}
