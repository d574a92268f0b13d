// Package cloudcontrol talks to AWS: Cloud Control's requests with their polling
// and retries, CloudFormation's schemas, and the few lookups that the invokes need.
package cloudcontrol

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	ststypes "github.com/aws/aws-sdk-go-v2/service/sts/types"
	"github.com/aws/smithy-go/logging"

	"tenon/internal/debuglog"
	"tenon/internal/memo"
)

// Settings say how to reach one region of one account. What is unset comes from the AWS SDK's usual chain.
type Settings struct {
	Region, Profile, CredentialsFile string
	AccessKey, SecretKey, Token      string
	AssumeRole                       *Role
	// ServiceRole is the role that Cloud Control's handlers act as.
	ServiceRole string
	// Endpoints maps a service, such as cloudcontrol or sts, to its URL.
	Endpoints   map[string]string
	MaxAttempts int
	// S3PathStyle puts a bucket's name in the path of a URL, and not in its host.
	S3PathStyle bool

	SkipValidation                     bool
	AllowedAccounts, ForbiddenAccounts []string

	// patience is how long a request may go unanswered before it is sent again.
	patience time.Duration
}

// A Role is assumed on top of the base credentials.
type Role struct {
	RoleArn, SessionName, ExternalID, Policy string
	DurationSeconds                          int
	PolicyArns, TransitiveTagKeys            []string
	Tags                                     map[string]string
}

// A Client is safe for concurrent use.
type Client struct {
	settings Settings
	config   aws.Config
	api      *cloudcontrol.Client
	// redirected is set if Cloud Control's endpoint is not one of AWS's. The requests
	// that the provider can do without then go only to services that have an endpoint set.
	redirected bool

	account   memo.Memo[struct{}, string]
	described memo.Memo[description, described]
	listing   memo.Memo[struct{}, listing]
	// unreachable holds the error of a DescribeType request that got no answer. No more are sent after one.
	unreachable atomic.Pointer[error]
}

// New prepares a client. It makes no request.
func New(ctx context.Context, s Settings) (*Client, error) {
	const defaultAttempts, defaultPatience = 25, 35 * time.Second // a read handler may take 30 s
	s.MaxAttempts = cmp.Or(s.MaxAttempts, defaultAttempts)
	options := []func(*config.LoadOptions) error{
		config.WithRegion(s.Region), config.WithSharedConfigProfile(s.Profile), config.WithAppID("tenon"), config.WithLogger(logging.Nop{}),
		config.WithHTTPClient(awshttp.NewBuildableClient().WithTimeout(cmp.Or(s.patience, defaultPatience))),
		config.WithRetryer(func() aws.Retryer {
			return retry.NewStandard(func(o *retry.StandardOptions) { o.MaxAttempts, o.RateLimiter = s.MaxAttempts, ratelimit.None })
		}),
	}
	if s.CredentialsFile != "" {
		options = append(options, config.WithSharedCredentialsFiles([]string{s.CredentialsFile}))
	}
	if s.AccessKey+s.SecretKey+s.Token != "" {
		options = append(options, config.WithCredentialsProvider(credentials.NewStaticCredentialsProvider(s.AccessKey, s.SecretKey, s.Token)))
	}
	loaded, err := config.LoadDefaultConfig(ctx, options...)
	if err != nil {
		return nil, fmt.Errorf("loading the AWS configuration: %w", err)
	}
	if debuglog.On() {
		loaded.APIOptions = append(loaded.APIOptions, logRequests)
	}
	c := &Client{settings: s, config: loaded}
	if s.AssumeRole != nil {
		c.config.Credentials = aws.NewCredentialsCache(stscreds.NewAssumeRoleProvider(c.sts(), s.AssumeRole.RoleArn, s.AssumeRole.apply))
	}
	c.api = cloudcontrol.NewFromConfig(c.config, func(o *cloudcontrol.Options) { c.override("cloudcontrol", &o.BaseEndpoint) })
	c.redirected = isOutsideAWS(aws.ToString(c.api.Options().BaseEndpoint), s.Region)
	return c, nil
}

func isOutsideAWS(endpoint, region string) bool {
	parsed, err := url.Parse(endpoint)
	if endpoint == "" || err != nil {
		return false
	}
	_, domain, _ := Partition(region) // which fails only for an empty region
	return !strings.HasSuffix(parsed.Hostname(), "."+domain) && !strings.HasSuffix(parsed.Hostname(), ".api.aws")
}

func (r *Role) apply(o *stscreds.AssumeRoleOptions) {
	o.RoleSessionName, o.Duration = r.SessionName, time.Duration(r.DurationSeconds)*time.Second
	o.ExternalID, o.Policy, o.TransitiveTagKeys = optional(r.ExternalID), optional(r.Policy), r.TransitiveTagKeys
	for _, arn := range r.PolicyArns {
		o.PolicyARNs = append(o.PolicyARNs, ststypes.PolicyDescriptorType{Arn: &arn})
	}
	for key, value := range r.Tags {
		o.Tags = append(o.Tags, ststypes.Tag{Key: &key, Value: &value})
	}
}

func optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func (c *Client) override(service string, endpoint **string) {
	*endpoint = cmp.Or(optional(c.settings.Endpoints[service]), *endpoint)
}

func (c *Client) sts() *sts.Client {
	return sts.NewFromConfig(c.config, func(o *sts.Options) { c.override("sts", &o.BaseEndpoint) })
}

// Account returns the ID of the account that the credentials belong to.
func (c *Client) Account(ctx context.Context) (string, error) {
	return c.account.Get(struct{}{}, func() (string, error) {
		identity, err := c.sts().GetCallerIdentity(ctx, &sts.GetCallerIdentityInput{})
		if err != nil {
			return "", explain(err)
		}
		return aws.ToString(identity.Account), nil
	})
}

var errWrongAccount = errors.New("check the profile and the credentials")

// admit checks the credentials before a request. The lists of accounts apply even where validation is skipped.
func (c *Client) admit(ctx context.Context) error {
	allowed, forbidden := c.settings.AllowedAccounts, c.settings.ForbiddenAccounts
	if len(allowed)+len(forbidden) == 0 && (c.settings.SkipValidation || c.redirected && c.sts().Options().BaseEndpoint == nil) {
		return nil
	}
	switch account, err := c.Account(ctx); {
	case err != nil:
		return err
	case slices.Contains(forbidden, account):
		return fmt.Errorf("account %s is among forbiddenAccountIds: %w", account, errWrongAccount)
	case len(allowed) > 0 && !slices.Contains(allowed, account):
		return fmt.Errorf("account %s is not among allowedAccountIds: %w", account, errWrongAccount)
	}
	return nil
}
