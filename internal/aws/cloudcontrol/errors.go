package cloudcontrol

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/smithy-go"
)

// An Error is AWS's refusal of a request, or a handler's failure.
type Error struct {
	// Code is the handler's error code, or the exception's name without "Exception".
	Code, Message string
	// fromHandler is set if AWS accepted the request, and the failure came later.
	fromHandler bool
}

const replaceAdvice = "name the property in the replaceOnChanges option to have the resource made anew"

var advice = map[string]string{
	"AccessDenied":         "grant that permission to the credentials, or to the provider's roleArn",
	"AlreadyExists":        "to take it over, add the resource option import with its identifier; or choose another name",
	"ConcurrentOperation":  "`aws cloudcontrol list-resource-requests` shows the other request: repeat the command once that has ended",
	"ExpiredToken":         "the credentials have expired: log in again, then repeat the command",
	"InvalidClientTokenId": "AWS does not know these credentials: check the profile and the keys",
	"NotUpdatable":         "restore the value, or " + replaceAdvice,
	"Throttling":           "AWS kept throttling: repeat the command, with a lower --parallel or a higher maxRetries",
	"UnrecognizedClient":   "AWS does not know these credentials: check the profile and the keys",
	"UnsupportedAction":    "the type lacks that handler; for an update, " + replaceAdvice,
}

func (e *Error) Error() string {
	text := e.Code + ": " + e.Message
	if wayOut := advice[e.Code]; wayOut != "" {
		text += "\nWhat to do: " + wayOut
	}
	return text
}

func codeOf(err error) string {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal.Code
	}
	return ""
}

// isUnclear reports whether AWS may have carried out a request in spite of the error.
func isUnclear(err error) bool {
	return err != nil && slices.Contains([]string{"", "ServiceInternalError", "NetworkFailure"}, codeOf(err))
}

// unlessRefusal is for a request that Tenon can do without, where the credentials lack the right to it.
func unlessRefusal(err error) error {
	if !isUnclear(err) && codeOf(err) != "Throttling" {
		return nil
	}
	return err
}

// Unfinished is the error of a write that was given up while AWS may still have been at work on it.
type Unfinished struct {
	error
	// Token is the request's, if AWS has told it.
	Token string
}

// explain reduces an SDK error to AWS's own words.
func explain(err error) error {
	if api, ok := errors.AsType[smithy.APIError](err); ok {
		return &Error{Code: strings.TrimSuffix(api.ErrorCode(), "Exception"), Message: api.ErrorMessage()}
	}
	if err != nil && strings.Contains(err.Error(), "get credentials") {
		return fmt.Errorf("no usable AWS credentials were found: log in, or set the provider's profile or keys (%w)", err)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("a timeout ran out before AWS answered (%w)", err)
	}
	return err
}
