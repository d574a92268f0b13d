package wire

import (
	"errors"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// PartialFailure is the error of an operation that failed but left a resource
// behind. The engine stores it, and calls Update next time even with no diff.
// Inputs are given for Read only.
func PartialFailure(cause error, id string, outputs Document, inputs *Document) error {
	detail := &pulumirpc.ErrorResourceInitFailed{Id: id, Properties: outputs.Encode(), Reasons: []string{cause.Error()}}
	if inputs != nil {
		detail.Inputs = inputs.Encode()
	}
	withDetail, err := status.New(codes.Unknown, cause.Error()).WithDetails(detail)
	if err != nil {
		return errors.Join(cause, err)
	}
	return withDetail.Err()
}
