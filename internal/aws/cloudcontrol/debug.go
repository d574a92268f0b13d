package cloudcontrol

import (
	"context"
	"net/http"
	"time"

	awsmiddleware "github.com/aws/aws-sdk-go-v2/aws/middleware"
	"github.com/aws/smithy-go/middleware"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"tenon/internal/debuglog"
)

// logRequests has each attempt of an operation written to the debug log.
func logRequests(stack *middleware.Stack) error {
	return stack.Deserialize.Add(middleware.DeserializeMiddlewareFunc("DebugLog", logRequest), middleware.After)
}

func logRequest(ctx context.Context, in middleware.DeserializeInput, next middleware.DeserializeHandler) (middleware.DeserializeOutput, middleware.Metadata, error) {
	began := time.Now()
	out, metadata, err := next.HandleDeserialize(ctx, in)
	var answer *http.Response
	if response, is := out.RawResponse.(*smithyhttp.Response); is && err == nil {
		answer = response.Response
	}
	if req, is := in.Request.(*smithyhttp.Request); is {
		debuglog.Request(req.Request, awsmiddleware.GetServiceID(ctx)+" "+awsmiddleware.GetOperationName(ctx), answer, began)
	}
	return out, metadata, err
}
