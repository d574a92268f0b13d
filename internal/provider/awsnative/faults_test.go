package awsnative_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	. "tenon/internal/dev/testbed"
	"tenon/internal/dev/trial"
	"tenon/internal/doc"
	"tenon/internal/provider/wire"
	"tenon/internal/sandbox/cloud"
)

func TestPassingFaultsAreRetried(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]cloud.Fault{
		"a throttled request":     {Exception: "ThrottlingException"},
		"a throttled handler":     {ErrorCode: "Throttling", Times: 2},
		"a busy service":          {ErrorCode: "ResourceConflict"},
		"a concurrent operation":  {Exception: "ConcurrentOperationException", Times: 2},
		"an answer that was lost": {LosesAnswer: true},
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t).resource(vpcType)
			for _, fault.Operation = range []string{"CreateResource", "UpdateResource", "DeleteResource"} {
				r.Inject(fault)
			}
			r.up("enableDnsSupport: true")
			r.up("enableDnsSupport: false")
			id := r.ID
			Must(t, r.Destroy(t.Context()))
			Equal(t, "the resource", r.Desired(vpcType, id), doc.Object(nil))
			Equal(t, "resources left", r.Count(), 0)
			Equal(t, "creates sent", len(r.Calls("CreateResource", "")), max(fault.Times, 1)+1)
		})
	}

	t.Run("but not for ever", func(t *testing.T) {
		r := start(t, "maxRetries: 2").resource(vpcType)
		r.Inject(cloud.Fault{Operation: "CreateResource", ErrorCode: "Throttling", Times: 5})
		Mentions(t, r.tryUp(""), "AWS::EC2::VPC: Throttling", "maxRetries")
		Equal(t, "ID and creates", []any{r.ID, len(r.Calls("CreateResource", ""))}, []any{"", 2})
	})
}

func TestPollingHonoursRetryAfter(t *testing.T) {
	r := start(t).resource(vpcType)
	r.Inject(cloud.Fault{Operation: "CreateResource", Takes: time.Second})
	r.Inject(cloud.Fault{Operation: "GetResource", Exception: "ResourceNotFoundException"}) // a first read can miss
	r.up("")
	Equal(t, "polls", len(r.Calls("GetResourceRequestStatus", "")), 1)
}

func TestAFailedHandlerLosesNothing(t *testing.T) {
	a := start(t)
	r := a.resource(queueType)
	r.Inject(cloud.Fault{Operation: "CreateResource", ErrorCode: "ServiceLimitExceeded"})
	Mentions(t, r.tryUp("queueName: q"), "ServiceLimitExceeded")
	Equal(t, "ID when nothing was made", r.ID, "")

	r.Inject(cloud.Fault{Operation: "CreateResource", ErrorCode: "Throttling", LeavesResource: true})
	Mentions(t, r.tryUp("queueName: q"), "Throttling")
	Equal(t, "the half-made resource is in the state, once", []any{r.desired() != nil, r.Failed, a.Count()}, []any{true, true, 1})
	r.up("queueName: q, delaySeconds: 1")

	r.Inject(cloud.Fault{Operation: "UpdateResource", ErrorCode: "NotStabilized", LeavesResource: true})
	Mentions(t, r.tryUp("queueName: q, delaySeconds: 2"), "NotStabilized")
	Equal(t, "what AWS did apply", r.state().Object["delaySeconds"], int64(2))
	r.up("queueName: q, delaySeconds: 1")
	Equal(t, "after going back", r.desired()["DelaySeconds"], int64(1))

	r.Inject(cloud.Fault{Operation: "DeleteResource", ErrorCode: "AccessDenied"})
	Mentions(t, r.Destroy(t.Context()), "AccessDenied", "grant")
	Equal(t, "still in the state", r.ID != "", true)
}

func TestAnothersResourceIsNeverAdopted(t *testing.T) {
	a := start(t)
	a.resource(addonType).up(addon)
	r := a.resource(addonType)
	Mentions(t, r.tryUp(addon), "AlreadyExists", "import")
	Equal(t, "ID", r.ID, "")
}

func TestACreateThatIsCutShortReachesTheState(t *testing.T) {
	t.Parallel()
	for cause, cut := range map[string]func(resource) error{
		"timeout ran out": func(r resource) error {
			r.Timeout = 1
			return r.tryUp("")
		},
		"cancelled": func(r resource) error {
			ctx, cancel := context.WithCancel(r.t.Context())
			done := Meanwhile(func() error { return r.Up(ctx, r.program("")) })
			Eventually(r.t, "the create is sent", func() bool { return len(r.Calls("CreateResource", "")) > 0 })
			cancel()
			return done()
		},
	} {
		t.Run(cause, func(t *testing.T) {
			if testing.Short() {
				t.Skip("it waits out a grace period")
			}
			r := start(t).resource(vpcType)
			r.Inject(cloud.Fault{Operation: "CreateResource", Takes: 8 * time.Second})
			Mentions(t, cut(r), cause)
			r.Timeout = 0
			if cause == "cancelled" { // a read misses the resource until the create ends
				refreshed, resumed := *r.Resource, *r.Resource
				resuming := Meanwhile(func() error { return resumed.Up(t.Context(), r.program("")) })
				Must(t, refreshed.Refresh(t.Context()))
				Must(t, resuming())
				Equal(t, "IDs after a refresh and an update, and resources", []any{refreshed.ID, resumed.ID, r.Count()}, []any{r.ID, r.ID, 1})
				return
			}
			Must(t, r.Destroy(t.Context())) // which waits for the create to end
			Equal(t, "resources left", r.Count(), 0)
			Equal(t, "deletes", len(r.Calls("DeleteResource", "")), 1)
		})
	}
}

func TestAResourceDeletedOutside(t *testing.T) {
	r := start(t).resource(queueType)
	r.up("delaySeconds: 1")
	r.Remove(queueType, r.ID)
	Mentions(t, r.tryUp("delaySeconds: 2"), "deleted outside Pulumi", "pulumi refresh")
	stale := *r.Resource
	Must(t, stale.Destroy(t.Context()))
	r.refresh()
	Equal(t, "ID after a refresh", r.ID, "")
}

func TestCredentials(t *testing.T) {
	a := start(t)
	r := a.resource(queueType)
	r.up("delaySeconds: 1")
	for setting, want := range map[string]string{
		"accessKey: " + cloud.ExpiredKey:                                       "credentials have expired",
		"skipCredentialsValidation: true, accessKey: " + cloud.ExpiredKey:      "credentials have expired",
		"skipCredentialsValidation: true, allowedAccountIds: ['111111111111']": "not among allowedAccountIds",
		"forbiddenAccountIds: '[\"" + cloud.Account + "\"]'":                   "among forbiddenAccountIds",
		"accessKey: null, secretKey: null":                                     "no usable AWS credentials",
	} {
		a.configure(setting)
		id := r.ID
		for _, err := range []error{r.tryUp("delaySeconds: 2"), r.Refresh(t.Context()), r.Destroy(t.Context())} {
			Mentions(t, err, queueType, want)
		}
		Equal(t, "ID and delay", []any{r.ID, r.desired()["DelaySeconds"]}, []any{id, int64(1)})
	}

	usedKey := func(delay string, settings ...string) cloud.Call {
		a.configure(settings...)
		r.up("delaySeconds: " + delay)
		calls := a.Calls("UpdateResource", "")
		return calls[len(calls)-1]
	}
	assumed := usedKey("3", "assumeRole: {roleArn: 'arn:aws:iam::1:role/a', externalId: outer}", "roleArn: 'arn:aws:iam::1:role/handlers'")
	Equal(t, "key of an assumed role", assumed.AccessKey, cloud.AssumedKey)
	Mentions(t, assumed.Body, "role/handlers")
	Equal(t, "times that the role was assumed", len(a.Calls("AssumeRole", "ExternalId=outer")), 1)

	file := filepath.Join(os.Getenv("HOME"), "credentials")
	Must(t, os.WriteFile(file, []byte("[work]\naws_access_key_id = FROMPROFILE\naws_secret_access_key = x\n"), 0o600))
	Equal(t, "key of a profile", usedKey("4", "accessKey: null, secretKey: null, profile: work, sharedCredentialsFile: ~/credentials").AccessKey, "FROMPROFILE")
}

func TestSettingsThatCannotWork(t *testing.T) {
	a := start(t)
	for setting, want := range map[string]string{
		"region: null":          "aws-native:region",
		"assumeRole: 'hidden{'": "assumeRole: it should look like",
		"maxRetries: many":      "maxRetries",
		"insecure: true":        "AWS_CA_BUNDLE",
	} {
		_, err := trial.Configure(t.Context(), a.settings(setting), trial.Messages{})
		Mentions(t, err, want)
		Omits(t, err, "hidden")
	}
	a.configure("endpoints: [{cloudcontrol: '"+a.URL+"'}, {sts: '"+a.URL+"'}]", "skipRegionValidation: 'true'")
	a.resource(vpcType).up("")

	bag := func(text string) wire.Document { return wire.Document{Object: Parse(t, text)} }
	for news, want := range map[string]string{"region: b": "region", "{region: a, profile: p}": ""} {
		d, err := a.provider.DiffConfig(t.Context(), &pulumirpc.DiffRequest{OldInputs: bag("region: a").Encode(), News: bag(news).Encode()})
		Must(t, err)
		Equal(t, "replaces", strings.Join(d.GetReplaces(), ""), want)
	}
}

func TestBadInputsAreNamed(t *testing.T) {
	r := start(t).resource(addonType)
	for program, want := range map[string]string{
		"addonName: a":                        "clusterName: it is required",
		addon + "addonVerison: v":             "addonVerison: there is no such property",
		addon + "tags: [{key: k, valu: v}]":   "tags[0].valu: there is no such property",
		addon + "preserveOnDelete: 'yes'":     "preserveOnDelete: the schema does not allow a value of type string",
		addon + "arn: mine":                   "arn: AWS sets it",
		addon + "resolveConflicts: SOMETIMES": "Model validation failed",
		addon + "podIdentityAssociations: [{serviceAccount: s, roleArn: {SECRET: hidden-role}}]": "[secret]",
	} {
		err := r.tryUp(program)
		Mentions(t, err, want)
		Omits(t, err, "hidden-role")
	}
	Equal(t, "resources made", r.Count(), 0)
}

func TestInvokes(t *testing.T) {
	a := start(t)
	a.resource("AWS::SSM::Parameter").up("name: one, type: String, value: v, tags: {KeepMyCase: x}")
	a.resource("AWS::SSM::Parameter").up("name: many, type: StringList, value: 'a,b'")
	invoke := func(call string) (doc.Object, error) {
		token, args, _ := strings.Cut(call, " ")
		if !strings.Contains(token, ":") {
			token = "index:" + token
		}
		response, err := a.provider.Invoke(t.Context(), &pulumirpc.InvokeRequest{Tok: "aws-native:" + token, Args: wire.Document{Object: Parse(t, "{"+args+"}")}.Encode()})
		return response.GetReturn().AsMap(), err
	}
	for call, want := range map[string]string{
		"getAccountId":                    "accountId: '" + cloud.Account + "'",
		"getRegion":                       "region: eu-west-1",
		"getPartition":                    "{partition: aws, dnsSuffix: amazonaws.com}",
		"getUrlSuffix":                    "urlSuffix: amazonaws.com",
		"getAzs region: us-west-2":        "azs: [us-west-2a, us-west-2b, us-west-2c]",
		"getSsmParameterString name: one": "value: v",
		"getSsmParameterList name: many":  "value: [a, b]",
		"importValue name: sandbox":       "value: exported",
		"cidr ipBlock: 10.0.0.0/24, count: 2, cidrBits: 5":      "subnets: [10.0.0.0/27, 10.0.0.32/27]",
		"cidr ipBlock: '2001:db8::/56', count: 2, cidrBits: 64": "subnets: ['2001:db8::/64', '2001:db8:0:1::/64']",
	} {
		result, err := invoke(call)
		Must(t, err)
		Equal(t, call, result, Parse(t, want))
	}
	got, err := invoke("ssm:getParameter name: one")
	Must(t, err)
	Equal(t, "a getter", []any{got["value"], got["tags"]}, []any{"v", doc.Object{"KeepMyCase": "x"}})

	for call, want := range map[string]string{
		"getSsmParameterString name: many":                 "is a StringList",
		"importValue name: absent":                         `exports "absent"`,
		"getAzs region: 'x.example/'":                      "not a region's name",
		"cidr ipBlock: 10.0.0.0/24, count: 9, cidrBits: 5": "do not fit",
		"ssm:getParameter name: absent":                    "does not exist",
		"ssm:getParameter":                                 "argument name is required",
		"nothing":                                          "no such function",
	} {
		_, err := invoke(call)
		Mentions(t, err, want)
	}
}

func TestTheAccountTrialOnTheStandIn(t *testing.T) {
	a := start(t)
	var out strings.Builder
	Mentions(t, trial.OnAccount(t.Context(), "999999999999", a.settings(), &out), "not among allowedAccountIds")
	Equal(t, "writes to the wrong account", len(a.Calls("CreateResource", "")), 0)
	Must(t, trial.OnAccount(t.Context(), cloud.Account, a.settings(), &out))
	Equal(t, "types tried, updates and resources left", []int{strings.Count(out.String(), "ok  "), len(a.Calls("UpdateResource", "")), a.Count()}, []int{4, 4, 0})
}
