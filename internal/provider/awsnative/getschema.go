package awsnative

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/aws/schema"
	"tenon/internal/aws/table"
	pulumischema "tenon/internal/provider/schema"
)

type (
	properties = pulumischema.Properties
	property   = pulumischema.Property
	objectType = pulumischema.ObjectType
	function   = pulumischema.Function
)

// packageSchema is the schema while it is being built.
type packageSchema struct {
	pulumischema.Package

	// structs holds the token of each struct of the type being added.
	structs map[any]string
	// resource is the token of that type.
	resource string
	// taken holds the token of every struct so far.
	taken map[string]bool
}

var (
	text     = property{Type: "string"}
	texts    = property{Type: "array", Items: &text}
	integer  = property{Type: "integer"}
	flag     = property{Type: "boolean"}
	secret   = property{Type: "string", Secret: true}
	anything = property{Ref: "pulumi.json#/Any"}
	anyMap   = property{Type: "object", AdditionalProperties: &anything}
)

func object(props properties) objectType { return objectType{Type: "object", Properties: props} }

func lookup(inputs, outputs properties) function {
	return function{Inputs: object(inputs), Outputs: object(outputs)}
}

// GetSchema implements the protocol. It describes the types of the table, for YAML programs and pulumi import.
func (p *Provider) GetSchema(_ context.Context, req *pulumirpc.GetSchemaRequest) (*pulumirpc.GetSchemaResponse, error) {
	if req.GetVersion() != 0 {
		return nil, errors.New("only version 0 of the schema exists")
	}
	defer collectEagerly()()
	s := packageSchema{taken: map[string]bool{}, Package: pulumischema.Package{
		Name: "aws-native", DisplayName: "AWS Cloud Control (Tenon)", Types: map[string]objectType{},
		Settings: properties{
			"region": text, "profile": text, "sharedCredentialsFile": text, "accessKey": secret, "secretKey": secret, "token": secret,
			"roleArn": text, "maxRetries": integer, "skipCredentialsValidation": flag, "allowedAccountIds": texts, "forbiddenAccountIds": texts,
			"insecure": flag, "s3UsePathStyle": flag, "skipGetEc2Platforms": flag, "skipMetadataApiCheck": flag, "skipRegionValidation": flag,
			"skipRequestingAccountId": flag,
			"assumeRole":              anything, "endpoints": anything, "defaultTags": anything, "ignoreTags": anything, "autoNaming": anything,
		},
		Resources: map[string]objectType{extensionToken: {
			Type: "object", Properties: properties{"outputs": anything},
			InputProperties: properties{
				"type": text, "properties": anything, "createOnly": texts, "writeOnly": texts, "tagsProperty": text, "tagsStyle": text, "autoNaming": anything,
			},
		}, emulatorToken: {
			Type: "object",
			Properties: properties{
				"physicalResourceId": text, "data": anyMap, "stackId": text, "serviceToken": text, "bucket": text, "resourceType": text, "noEcho": flag,
			},
			InputProperties: properties{
				"bucketKeyPrefix": text, "bucketName": text, customProperties: anyMap, "resourceType": text, "serviceToken": text, "stackId": text,
			},
		}},
		Functions: map[string]function{
			"aws-native:index:getAccountId":          lookup(nil, properties{"accountId": text}),
			"aws-native:index:getRegion":             lookup(nil, properties{"region": text}),
			"aws-native:index:getPartition":          lookup(nil, properties{"partition": text, "dnsSuffix": text}),
			"aws-native:index:getUrlSuffix":          lookup(nil, properties{"urlSuffix": text}),
			"aws-native:index:getAzs":                lookup(properties{"region": text}, properties{"azs": texts}),
			"aws-native:index:cidr":                  lookup(properties{"ipBlock": text, "count": integer, "cidrBits": integer}, properties{"subnets": texts}),
			"aws-native:index:getSsmParameterString": lookup(properties{"name": text}, properties{"value": text}),
			"aws-native:index:getSsmParameterList":   lookup(properties{"name": text}, properties{"value": texts}),
			"aws-native:index:importValue":           lookup(properties{"name": text}, properties{"value": text}),
		},
	}}
	for _, name := range table.Names() {
		t, err := parseTableType(name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		s.add(t)
		if err := s.Compact(); err != nil {
			return nil, err
		}
	}
	var err error
	if s.Language, err = languages(); err != nil {
		return nil, err
	}
	// The text is 6 MB, and gRPC copies it. Each stage's garbage is returned first, so that the peaks do not add up.
	debug.FreeOSMemory()
	encoded, err := s.Text()
	debug.FreeOSMemory()
	return &pulumirpc.GetSchemaResponse{Schema: encoded}, err
}

// eager guards the garbage collector's setting, which is the whole process's.
var eager sync.Mutex

// collectEagerly keeps the heap near what is in use until the result is called.
// Parsing every schema makes much garbage, and the heap would otherwise double.
func collectEagerly() (restore func()) {
	const growthPercent = 30
	eager.Lock()
	usual := debug.SetGCPercent(growthPercent)
	return func() {
		debug.SetGCPercent(usual)
		eager.Unlock()
	}
}

func (s *packageSchema) add(t *schema.Type) {
	token := schema.Token(t.Name)
	s.structs, s.resource = map[any]string{}, token
	resource := objectType{Type: "object", Properties: properties{}, InputProperties: properties{}}
	arguments, results := properties{}, properties{}
	for _, name := range t.Shape().Fields() {
		prop, pointer := s.property(t.Shape().Field(name), token+schema.TypeWord(name), 0), schema.Pointer{name}
		if schema.TopName(name) != "urn" { // Pulumi reserves that output
			resource.Properties[schema.TopName(name)] = prop
		}
		if t.IsInput(name) {
			resource.InputProperties[schema.TopName(name)] = prop
		}
		if t.Identifier.Cover(pointer) {
			arguments[schema.PropertyName(name)] = prop
		}
		if !t.WriteOnly.Cover(pointer) {
			results[schema.PropertyName(name)] = prop
		}
	}
	if !t.Lacks("list") {
		query := object(properties{})
		for _, name := range t.ListQuery().Fields() {
			query.Properties[schema.TopName(name)] = s.property(t.ListQuery().Field(name), token+schema.TypeWord(name), 0)
		}
		resource.ListInputs = &query
	}
	hasGetter := len(arguments) == len(t.Identifier) && len(arguments) > 0
	s.Resources[token] = resource
	if split := strings.LastIndex(token, ":") + 1; hasGetter {
		s.Functions[token[:split]+"get"+token[split:]] = lookup(arguments, results)
	}
}

// property describes a shape. A struct becomes a type. As in the SDKs, that is named after
// its definition, or else after the first place where it stands, which token spells.
func (s *packageSchema) property(shape schema.Shape, token string, depth int) property {
	kinds := slices.DeleteFunc([]string{"object", "array", "string", "boolean", "number", "integer"}, func(kind string) bool { return !shape.Allows(kind) })
	const deepest = 8 // of lists and maps within each other, which can be circular
	switch {
	case slices.Equal(kinds, []string{"number", "integer"}):
		return property{Type: "number"}
	case len(kinds) != 1 || depth > deepest:
		return anything
	case kinds[0] == "array":
		item := s.property(shape.Item(), token+"Item", depth+1)
		return property{Type: "array", Items: &item}
	case kinds[0] != "object":
		return property{Type: kinds[0]}
	case !shape.IsStruct():
		value := s.property(shape.Field(""), token, depth+1)
		return property{Type: "object", AdditionalProperties: &value}
	}
	if s.structs[shape.Identity()] == "" {
		base := token + "Properties"
		if name := shape.Definition(); name != "" {
			base = s.definitionToken(name)
		}
		token = base
		for n := 2; s.taken[token] || schema.TypeName(token) != ""; n++ {
			token = fmt.Sprint(base, n)
		}
		fields := properties{}
		s.structs[shape.Identity()], s.Types[token], s.taken[token] = token, object(fields), true
		for _, name := range shape.Fields() {
			fields[schema.PropertyName(name)] = s.property(shape.Field(name), token+schema.TypeWord(notInToken.Replace(name)), 0)
		}
	}
	return property{Ref: "#/types/" + s.structs[shape.Identity()]}
}

// definitionToken puts the resource's name before a definition's, unless it starts with that already.
func (s *packageSchema) definitionToken(name string) string {
	split := strings.LastIndex(s.resource, ":") + 1
	name = schema.TypeWord(notInToken.Replace(name))
	if resource := s.resource[split:]; !strings.HasPrefix(name, resource) || name == resource {
		name = resource + name
	}
	return s.resource[:split] + name
}

var notInToken = strings.NewReplacer(".", "", "-", "", ":", "", "/", "", " ", "")
