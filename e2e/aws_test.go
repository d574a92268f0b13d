package e2e

import (
	"strings"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/sandbox/cloud"
)

// addonExamples gains the YAML example under the build tag slow.
var addonExamples = []string{"eks-addon-typescript"}

func TestAnAddonsUpdateCarriesResolveConflicts(t *testing.T) {
	t.Parallel()
	for _, example := range addonExamples {
		t.Run(example, func(t *testing.T) {
			t.Parallel()
			p := fromExample(t, example)
			id := p.Name + "|coredns"
			p.pulumi("config", "set", "cluster", p.Name)
			p.pulumi("up")
			upgrade := func(version string) {
				t.Helper()
				p.pulumi("config", "set", "version", version)
				Mentions(t, p.pulumi("up"), "1 updated")
				calls := AWS.Calls("UpdateResource", id)
				Equal(t, "patch", Parse(t, calls[len(calls)-1].Body)["PatchDocument"],
					`[{"op":"replace","path":"/AddonVersion","value":"`+version+`"},{"op":"add","path":"/ResolveConflicts","value":"OVERWRITE"}]`)
				Equal(t, "version", AWS.Desired("AWS::EKS::Addon", id)["AddonVersion"], version)
			}
			upgrade("v2")
			p.pulumi("refresh", "--expect-no-changes")
			upgrade("v3")

			p.pulumi("state", "delete", "--yes", doc.String(p.stored("coredns"), "urn"))
			if p.language == "yaml" {
				p.pulumi("import", "--yes", "--skip-preview", "--protect=false", "--generate-code=false", "aws-native:eks:Addon", "coredns", id)
			} else { // that command needs the language host
				p.write("index.ts", strings.Replace(p.run("cat", "index.ts"), "});", `}, { import: "`+id+`" });`, 1))
				Mentions(t, p.pulumi("up"), "1 imported")
			}
			upgrade("v4")
			p.pulumi("preview", "--expect-no-changes")
			p.pulumi("destroy")
			Equal(t, "the add-on", AWS.Desired("AWS::EKS::Addon", id), doc.Object(nil))
		})
	}
}

func TestAWSFromYAML(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	program := func(block string) {
		p.write("Main.yaml", `
			variables:
			  zones: {fn::invoke: {function: "aws-native:index:getAzs", return: azs}}
			resources:
			  vpc: {type: "aws-native:ec2:Vpc", properties: {cidrBlock: `+block+`, tags: [{key: test, value: $NS}]}}
			  own: {type: "pulumi:providers:aws-native", properties: {region: us-east-1, skipRegionValidation: true, s3UsePathStyle: true}}
			  newer: {type: "aws-native:amplify:Webhook", properties: {appId: a, branchName: $NS}, options: {provider: "${own}"}}
			  subnet: {type: "aws-native:ec2:Subnet", properties: {vpcId: "${vpc.vpcId}", availabilityZone: "${zones[0]}"}}`)
	}
	program("10.0.0.0/16")
	AWS.Inject(cloud.Fault{Operation: "CreateResource", Match: p.Name + `\"`, ErrorCode: "Throttling"})
	Mentions(t, p.pulumi("up"), "Retrying after Throttling", "IN_PROGRESS")
	Equal(t, "zone", Find(p.stored("subnet"), "outputs availabilityZone"), "us-east-1a")

	t.Log("tenon drift covers them")
	Mentions(t, p.tenon("drift"), "No drift in 3 objects")
	vpc := doc.String(p.stored("vpc"), "id")
	AWS.Alter("AWS::EC2::VPC", vpc, func(model doc.Object) { model["Tags"] = []any{doc.Object{"Key": "test", "Value": "theirs"}} })
	report, code := p.fails("tenon", "drift")
	Mentions(t, report, "AWS::EC2::VPC "+vpc, `tags.test is "theirs"`)
	Equal(t, "the exit code", code, 1)

	t.Log("and so does tenon preview")
	report, code = p.fails("tenon", "preview", "--refresh")
	Mentions(t, report, "AWS::EC2::VPC "+vpc, `tags.test: "theirs" => "`+p.Name+`"`)
	Equal(t, "the exit code for overwriting another's change", code, 3)

	t.Log("the provider itself asks for a replacement, and says when it must go by its table")
	program("10.1.0.0/16")
	p.env = append(p.env, "AWS_ACCESS_KEY_ID="+cloud.NoDescribeKey)
	Mentions(t, p.pulumi("preview"), "2 to replace", "goes by its own table")

	stored := p.stored("vpc")
	p.env = append(p.env, "AWS_ACCESS_KEY_ID="+cloud.ExpiredKey)
	Mentions(t, p.pulumiFails("refresh"), "the credentials have expired")
	p.env = append(p.env, "AWS_REGION=")
	Mentions(t, p.pulumiFails("destroy"), "no AWS region is set")
	Equal(t, "ID", p.stored("vpc")["id"], stored["id"])
}
