package wire

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/doc"
)

// Settings reads a provider's configuration as text, whichever way an SDK typed
// it. A key that is present beats its environment variable.
type Settings struct {
	Values doc.Object
	Getenv func(string) string
	Faults []SettingError
	// Asked, if not nil, collects the keys that are read, each after Prefix and with its environment variable.
	Asked  map[string]string
	Prefix string
}

// A SettingError is a setting that cannot be used.
type SettingError struct {
	Key string
	Err error
}

func (e SettingError) Error() string { return fmt.Sprintf("provider setting %s: %v", e.Key, e.Err) }

// Text returns a setting. One that is not a string comes as JSON.
func (s *Settings) Text(key, env string) string {
	if s.Asked != nil {
		s.Asked[s.Prefix+key] = env
	}
	switch v := s.Values[key].(type) {
	case nil:
		return s.Getenv(env)
	case string:
		return v
	default:
		if doc.HasUnknown(v) {
			return ""
		}
		text, _ := json.Marshal(v) // it was JSON before
		return string(text)
	}
}

// Flag reports whether a setting is exactly true.
func (s *Settings) Flag(key, env string) bool { return s.Text(key, env) == "true" }

// Check records a setting's fault, if there is one.
func (s *Settings) Check(key string, err error) {
	if err != nil {
		s.Faults = append(s.Faults, SettingError{key, err})
	}
}

// ConfigResponse is the answer to CheckConfig, which leaves the settings as they are.
func ConfigResponse(req *pulumirpc.CheckRequest, faults []SettingError) *pulumirpc.CheckResponse {
	response := &pulumirpc.CheckResponse{Inputs: req.GetNews()}
	for _, fault := range faults {
		response.Failures = append(response.Failures, &pulumirpc.CheckFailure{Property: fault.Key, Reason: fault.Err.Error()})
	}
	return response
}

// ConfigDiff is the answer to DiffConfig. replaces picks, from the changed
// settings, those that replace the provider and with it all its resources.
func ConfigDiff(req *pulumirpc.DiffRequest, replaces func(changed []string, olds, news doc.Object) []string) (*pulumirpc.DiffResponse, error) {
	before, oldErr := Decode(cmp.Or(req.GetOldInputs(), req.GetOlds()))
	after, newErr := Decode(req.GetNews())
	if err := errors.Join(oldErr, newErr); err != nil {
		return nil, err
	}
	olds, news := before.Object, after.Object
	response := &pulumirpc.DiffResponse{Changes: pulumirpc.DiffResponse_DIFF_NONE}
	for _, key := range slices.Sorted(maps.Keys(doc.Overlay(olds, news))) {
		if !strings.HasPrefix(key, "__") && !reflect.DeepEqual(olds[key], news[key]) {
			response.Changes, response.Diffs = pulumirpc.DiffResponse_DIFF_SOME, append(response.Diffs, key)
		}
	}
	response.Replaces = replaces(response.Diffs, olds, news)
	return response, nil
}

// Seconds converts a custom timeout.
func Seconds(n float64) time.Duration { return time.Duration(n * float64(time.Second)) }
