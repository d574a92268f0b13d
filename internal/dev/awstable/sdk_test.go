package main

import (
	"encoding/json"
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
	"tenon/internal/dev/rig"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/provider/awsnative"
)

// An sdk holds the published SDK's type declarations: for each interface, the type of each field as text.
type sdk map[string]map[string]string

var (
	sdkToken       = regexp.MustCompile(`__pulumiType = '(aws-native:[^']+)'`)
	sdkDeclaration = regexp.MustCompile(`^ *(?:export )?(?:declare )?(?:namespace (\w+)|(?:interface|class) (\w+).*\{|(?:readonly )?"?([\w.-]+)"?\??: (.*))`)
	sdkReference   = regexp.MustCompile(`inputs\.([\w.]+Args)`)
)

// read adds the declarations of a file, with the name of each preceded by the prefix and its namespace.
func (s sdk) read(t *testing.T, file, prefix string) {
	text, err := os.ReadFile(file)
	Must(t, err)
	var namespace string
	var fields map[string]string
	var last string
	for line := range strings.Lines(string(text)) {
		switch match := sdkDeclaration.FindStringSubmatch(line); {
		case match == nil && line == "}\n":
			namespace = ""
		case strings.Contains(line, "[key: string]") && fields != nil:
			fields[last] += line
		case match == nil:
		case match[1] != "":
			namespace = match[1] + "."
		case match[2] != "":
			fields = map[string]string{}
			s[prefix+namespace+match[2]] = fields
		case fields != nil:
			last, fields[match[3]] = match[3], match[4]
		}
	}
}

// A comparison walks the SDK's inputs beside a type's CloudFormation schema and Tenon's Pulumi schema.
type comparison struct {
	sdk     sdk
	types   doc.Object
	visited map[string]bool
	names   int
	faults  []string
}

// compare takes nil for ours where the Pulumi schema allows any value, as it does for a union.
func (c *comparison) compare(at, declaration string, shape schema.Shape, ours doc.Object) {
	for name, text := range c.sdk[declaration] {
		c.names++
		i := slices.IndexFunc(shape.Fields(), func(field string) bool { return shape.SDKName(field) == name })
		if i < 0 || ours != nil && ours[name] == nil {
			c.faults = append(c.faults, at+"."+name)
			continue
		}
		inner, property := shape.Field(shape.Fields()[i]), doc.Map(ours, name)
		for range 3 { // lists and maps around a struct
			if items := inner.Item(); !inner.IsStruct() && !items.IsFree() {
				inner = items
			} else if !inner.IsStruct() {
				inner = inner.Field("")
			}
			if property["$ref"] == nil {
				property = doc.Overlay(doc.Map(property, "items"), doc.Map(property, "additionalProperties"))
			}
		}
		token := strings.TrimPrefix(doc.String(property, "$ref"), "#/types/")
		for _, reference := range sdkReference.FindAllStringSubmatch(text, -1) {
			if pair := fmt.Sprint(reference[1], inner.Identity()); !c.visited[pair] {
				c.visited[pair] = true
				c.compare(at+"."+name, reference[1], inner, doc.Map(c.types, token, "properties"))
			}
		}
	}
}

// YAML programs and pulumi import see only what GetSchema describes.
func TestTheSchemaHasEveryTypeAndInputOfThePublishedSDK(t *testing.T) {
	if testing.Short() {
		t.Skip("-short runs only the quick tests")
	}
	node, err := rig.InstallNode(t.Context())
	Must(t, err)
	response, err := awsnative.New().GetSchema(t.Context(), nil)
	Must(t, err)
	var ours doc.Object
	Must(t, json.Unmarshal([]byte(response.GetSchema()), &ours))
	Equal(t, "languages", slices.Sorted(maps.Keys(doc.Map(ours, "language"))), []string{"csharp", "go", "java", "nodejs", "python"})

	root := filepath.Join(node.Modules, "@pulumi", "aws-native")
	c := &comparison{sdk: sdk{}, types: doc.Map(ours, "types")}
	c.sdk.read(t, filepath.Join(root, "types", "input.d.ts"), "")
	files, err := filepath.Glob(filepath.Join(root, "*", "*.js"))
	Must(t, err)
	inSDK := 0
	for _, file := range files {
		source, err := os.ReadFile(file)
		Must(t, err)
		match := sdkToken.FindSubmatch(source)
		if match == nil {
			continue
		}
		token := string(match[1])
		declaration := token + token[strings.LastIndex(token, ":")+1:] + "Args"
		c.sdk.read(t, strings.TrimSuffix(file, ".js")+".d.ts", token)
		if c.sdk[declaration] == nil || doc.Map(ours, "resources", token) == nil {
			t.Fatalf("%s is missing", token)
		}
		if strings.HasSuffix(token, ":CustomResourceEmulator") {
			Equal(t, token, slices.Sorted(maps.Keys(doc.Map(ours, "resources", token, "inputProperties"))), slices.Sorted(maps.Keys(c.sdk[declaration])))
			continue
		}
		inSDK++
		text, err := table.Schema(schema.TypeName(token))
		Must(t, err)
		parsed, err := schema.Parse(text)
		Must(t, err)
		c.visited = map[string]bool{}
		c.compare(token, declaration, parsed.Shape(), doc.Overlay(doc.Map(ours, "resources", token, "inputProperties"), nil))
	}
	c.sdk.read(t, filepath.Join(root, "provider.d.ts"), "")
	for name := range c.sdk["ProviderArgs"] {
		if doc.At(ours, "provider", "inputProperties", name) == nil {
			c.faults = append(c.faults, "the setting "+name)
		}
	}
	// By mistake, the SDK gives this one property the type of another resource's property of the same name.
	c.faults = slices.DeleteFunc(c.faults, func(at string) bool {
		return strings.HasPrefix(at, "aws-native:ec2:TransitGatewayMulticastDomain.options.")
	})
	slices.Sort(c.faults)
	Equal(t, "inputs that Tenon lacks", strings.Join(c.faults, "\n"), "")

	complete := 0
	for _, name := range table.Names() {
		text, err := table.Schema(name)
		if Must(t, err); strings.Contains(string(text), `"handlers":{`) {
			complete++
		}
	}
	docs, err := os.ReadFile(rig.Path("docs/aws-native.md"))
	Must(t, err)
	Mentions(t, strings.Join(strings.Fields(string(docs)), " "), fmt.Sprintf("The table has %d types, among them all %d of SDK 1.79.0", len(table.Names()), inSDK),
		fmt.Sprintf("Of these types, %d come", complete), fmt.Sprintf("The other %d come", len(table.Names())-complete), fmt.Sprintf("%d input names", c.names))
}
