package awsnative

import (
	"encoding/json"
	"strings"

	"tenon/internal/aws/schema"
	"tenon/internal/aws/table"
)

// languages returns the schema's language section. With it, the code that
// `pulumi import` and `pulumi convert` generate refers to the published SDKs.
func languages() (map[string]json.RawMessage, error) {
	namespaces := map[string]string{"aws-native": "AwsNative"}
	for _, name := range table.Names() {
		module := strings.Split(schema.Token(name), ":")[1]
		if namespaces[module] = schema.TypeWord(strings.Split(name, "::")[1]); module == "configuration" {
			namespaces[module] = "Configuration"
		}
	}
	csharp, err := json.Marshal(struct {
		Namespaces map[string]string `json:"namespaces"`
	}{namespaces})
	return map[string]json.RawMessage{
		"csharp": csharp,
		"go":     json.RawMessage(`{"importBasePath": "github.com/pulumi/pulumi-aws-native/sdk/go/aws", "generateExtraInputTypes": true}`),
		"java":   json.RawMessage(`{"basePackage": "com.pulumi", "packages": {"aws-native": "awsnative"}}`),
		"nodejs": json.RawMessage(`{"packageName": "@pulumi/aws-native"}`),
		"python": json.RawMessage(`{"packageName": "pulumi_aws_native", "inputTypes": "classes-and-dicts"}`),
	}, err
}
