package e2e

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tenon/internal/aws/schema"
	"tenon/internal/aws/table"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/sandbox/cloud"
)

func TestAnAddonsUpdateCarriesResolveConflicts(t *testing.T) {
	t.Parallel()
	for _, example := range []string{"eks-addon-yaml", "eks-addon-typescript"} {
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
			  subnet: {type: "aws-native:ec2:Subnet", properties: {vpcId: "${vpc.vpcId}", availabilityZone: "${zones[0]}"}}`)
	}
	program("10.0.0.0/16")
	AWS.Inject(cloud.Fault{Operation: "CreateResource", Match: p.Name + `\"`, ErrorCode: "Throttling"})
	Mentions(t, p.pulumi("up"), "Retrying after Throttling", "IN_PROGRESS")
	Equal(t, "zone", Find(p.stored("subnet"), "outputs availabilityZone"), "us-east-1a")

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

var (
	sdkToken    = regexp.MustCompile(`__pulumiType = '(aws-native:[^']+)'`)
	sdkProperty = regexp.MustCompile(`resourceInputs\["(\w+)"\]`)
)

// The SDK is newer than the table, so either may have properties that the other
// lacks. A name is wrong if the two spell the same letters differently.
func TestTokensAndNamesAreThePublishedSDKs(t *testing.T) {
	t.Parallel()
	Use(t)
	files, err := filepath.Glob(filepath.Join(node.Modules, "@pulumi", "aws-native", "*", "*.js"))
	Must(t, err)
	var tokens, shared, agreed int
	var onlyOurs []string
	for _, file := range files {
		source, err := os.ReadFile(file)
		Must(t, err)
		token := sdkToken.FindSubmatch(source)
		if token == nil || strings.HasSuffix(string(token[1]), ":CustomResourceEmulator") {
			continue
		}
		tokens++
		name := schema.TypeName(string(token[1]))
		if name == "" {
			t.Errorf("%s has no CloudFormation name", token[1])
		}
		data, err := table.Schema(name)
		if Must(t, err); len(data) == 0 {
			continue
		}
		shared++
		theirs := map[string]string{}
		for _, match := range sdkProperty.FindAllSubmatch(source, -1) {
			theirs[strings.ToLower(string(match[1]))] = string(match[1])
		}
		parsed, err := schema.Parse(data)
		Must(t, err)
		for _, property := range parsed.Shape().Fields() {
			ours := schema.TopName(property)
			switch theirs[strings.ToLower(ours)] {
			case ours:
				agreed++
			case "":
				onlyOurs = append(onlyOurs, name+"."+property)
			default:
				t.Errorf("%s: we say %s, and the SDK %s", name, ours, theirs[strings.ToLower(ours)])
			}
		}
	}
	docs, err := os.ReadFile("../docs/aws-native.md")
	Must(t, err)
	Equal(t, "names that only the table has, besides Id", slices.DeleteFunc(slices.Clone(onlyOurs), func(name string) bool { return strings.HasSuffix(name, ".Id") }),
		[]string{"AWS::ApiGatewayV2::Stage.AccessPolicyId", "AWS::Route53::RecordSet.GeoProximityLocation"})
	Mentions(t, strings.Join(strings.Fields(string(docs)), " "), fmt.Sprintf(
		"All %d types of SDK 1.79.0 map to their CloudFormation names. The table has schemas for %d of them, with %d top-level properties named as in the SDK and %d that it lacks",
		tokens, shared, agreed, len(onlyOurs)))
}

// Nested names are checked against the SDK's type declarations, which list every struct's fields.
func TestNestedNamesAreThePublishedSDKs(t *testing.T) {
	t.Parallel()
	Use(t)
	declarations, err := os.ReadFile(filepath.Join(node.Modules, "@pulumi", "aws-native", "types", "output.d.ts"))
	Must(t, err)
	spellings := map[string]map[string]bool{}
	module := ""
	declared := regexp.MustCompile(`^(?:export declare namespace (\w+)|        (\w+)\??:)`)
	for line := range strings.Lines(string(declarations)) {
		if match := declared.FindStringSubmatch(line); match != nil && match[1] != "" {
			module = match[1]
		} else if match != nil {
			key := module + " " + strings.ToLower(match[2])
			if spellings[key] == nil {
				spellings[key] = map[string]bool{}
			}
			spellings[key][match[2]] = true
		}
	}
	compared := 0
	for _, name := range table.Names() {
		data, err := table.Schema(name)
		if Must(t, err); len(data) == 0 {
			continue
		}
		parsed, err := schema.Parse(data)
		Must(t, err)
		for _, definition := range parsed.Definitions {
			for property := range definition.Properties {
				ours := schema.PropertyName(property)
				theirs := spellings[strings.Split(schema.Token(name), ":")[1]+" "+strings.ToLower(ours)]
				if theirs[ours] {
					compared++
				} else if theirs != nil {
					t.Errorf("%s: we say %s, and the SDK %v", name, ours, slices.Collect(maps.Keys(theirs)))
				}
			}
		}
	}
	Equal(t, "at least 20000 names were compared", compared >= 20000, true)
}
