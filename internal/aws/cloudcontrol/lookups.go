package cloudcontrol

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/xml"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
)

// Partition returns the partition that a region lies in, and its domain. The AWS SDK keeps
// its list of partitions private, but tells both when it resolves an endpoint.
func Partition(region string) (name, dnsSuffix string, err error) {
	endpoint, err := cloudcontrol.NewDefaultEndpointResolver().ResolveEndpoint(region, cloudcontrol.EndpointResolverOptions{})
	_, dnsSuffix, _ = strings.Cut(endpoint.URL, "."+region+".")
	return endpoint.PartitionID, dnsSuffix, err
}

// Parameter returns an SSM parameter's value, which must be of the given type.
func (c *Client) Parameter(ctx context.Context, name, kind string) (string, error) {
	if err := c.admit(ctx); err != nil {
		return "", err
	}
	client := ssm.NewFromConfig(c.config, func(o *ssm.Options) { c.override("ssm", &o.BaseEndpoint) })
	out, err := client.GetParameter(ctx, &ssm.GetParameterInput{Name: &name})
	if err != nil {
		return "", fmt.Errorf("parameter %q: %w", name, explain(err))
	}
	if string(out.Parameter.Type) != kind {
		return "", fmt.Errorf("parameter %q is a %s, and this function reads only a %s", name, out.Parameter.Type, kind)
	}
	return aws.ToString(out.Parameter.Value), nil
}

// Export returns the value that a CloudFormation stack exports under a name.
func (c *Client) Export(ctx context.Context, name string) (string, error) {
	if err := c.admit(ctx); err != nil {
		return "", err
	}
	for pages := cloudformation.NewListExportsPaginator(c.cloudFormation(), nil); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return "", explain(err)
		}
		for _, export := range page.Exports {
			if aws.ToString(export.Name) == name {
				return aws.ToString(export.Value), nil
			}
		}
	}
	return "", fmt.Errorf("no stack in %s exports %q", c.settings.Region, name)
}

// Zones lists a region's availability zones. The request is made by hand, since
// EC2's SDK is larger than the rest of the provider and this is its only use.
func (c *Client) Zones(ctx context.Context, region string) ([]string, error) {
	if err := c.admit(ctx); err != nil {
		return nil, err
	}
	if strings.Trim(region, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" {
		return nil, fmt.Errorf("%q is not a region's name", region)
	}
	_, domain, err := Partition(region)
	if err != nil {
		return nil, err
	}
	endpoint := cmp.Or(c.settings.Endpoints["ec2"], os.Getenv("AWS_ENDPOINT_URL_EC2"), aws.ToString(c.config.BaseEndpoint),
		"https://ec2."+region+"."+domain)
	form := url.Values{
		"Action": {"DescribeAvailabilityZones"}, "Version": {"2016-11-15"}, "Filter.1.Name": {"region-name"}, "Filter.1.Value.1": {region},
	}.Encode()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, endpoint, strings.NewReader(form))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	keys, err := c.config.Credentials.Retrieve(ctx)
	if err != nil {
		return nil, explain(err)
	}
	if err := v4.NewSigner().SignHTTP(ctx, keys, request, fmt.Sprintf("%x", sha256.Sum256([]byte(form))), "ec2", region, time.Now()); err != nil {
		return nil, err
	}
	response, err := c.api.Options().HTTPClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	var answer struct {
		Zones   []string `xml:"availabilityZoneInfo>item>zoneName"`
		Refusal Error    `xml:"Errors>Error"`
	}
	if err := xml.NewDecoder(response.Body).Decode(&answer); err != nil {
		return nil, fmt.Errorf("EC2 answered %s: %w", response.Status, err)
	}
	if response.StatusCode != http.StatusOK {
		return nil, &answer.Refusal
	}
	return answer.Zones, nil
}
