package plan_test

import (
	"testing"

	"tenon/internal/aws/plan"
	. "tenon/internal/dev/testbed"
)

func TestOnlyAnIdentifierThatAWSMadeUpIsProof(t *testing.T) {
	declared := Parse(t, `{Name: logs-20260101, Vpc: vpc-0aa11bb22cc, Stream: "arn:aws:kinesis:eu-west-1:123456789012:stream/s1"}`)
	for id, want := range map[string]bool{
		"vpc-0f9e8d7c6b5a": true,
		"logs-20260101|3f2a9c1e-77aa-4b0e-9d11-5e6f7a8b":                                                 true,
		"arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/logs-20260101/17d3176aab5a792d": true,
		"logs-20260101":       false,
		"IGW|vpc-0aa11bb22cc": false,
		"s1":                  false,
		"123456789012":        false,
		"eu-west-1":           false,
		"default":             false,
		"arn:aws:route53resolver:eu-west-1:123456789012:config/default":  false,
		"https://sqs.eu-west-1.amazonaws.com/123456789012/logs-20260101": false,
	} {
		Equal(t, id, plan.IsIssued(id, declared), want)
	}
}
