package schema

import (
	"strings"
	"sync"

	"tenon/internal/aws/table"
)

func isCapital(c byte) bool { return 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' }

// fold writes acronyms as words: DBClusterARNs becomes DbClusterArns.
func fold(name string) string {
	var b strings.Builder
	for start := 0; start < len(name); {
		end := start
		for end < len(name) && isCapital(name[end]) {
			end++
		}
		if end-start < 2 {
			b.WriteByte(name[start])
			start++
			continue
		}
		// The run's last capital begins the next word, unless only a plural's s follows.
		plural := strings.HasPrefix(name[end:], "s") && (end+1 == len(name) || isCapital(name[end+1]))
		word := end
		if end < len(name) && !plural {
			word--
		}
		b.WriteString(name[start:start+1] + strings.ToLower(name[start+1:word]) + name[word:end])
		start = end
	}
	return b.String()
}

// PropertyName returns the SDKs' name for a property. It cannot be undone without the schema.
func PropertyName(name string) string {
	if name == "" {
		return ""
	}
	name = fold(name)
	return strings.ToLower(name[:1]) + name[1:]
}

// TypeWord returns a name as it appears in the name of one of the SDKs' types.
func TypeWord(name string) string {
	if name == "" {
		return ""
	}
	name = fold(name)
	return strings.ToUpper(name[:1]) + name[1:]
}

// TopName is PropertyName for a resource's own properties, where id is Pulumi's.
func TopName(name string) string {
	if name == "Id" {
		return "awsId"
	}
	return PropertyName(name)
}

// Token returns the Pulumi type for a name such as AWS::EC2::VPC.
func Token(typeName string) string {
	parts := strings.Split(typeName, "::")
	if len(parts) != 3 {
		return ""
	}
	module, name := strings.ToLower(parts[1]), fold(parts[2])
	if module == "config" {
		module = "configuration"
	}
	if strings.HasSuffix(name, "Output") && typeName != "AWS::MediaConnect::FlowOutput" {
		name += "Resource"
	}
	return "aws-native:" + module + ":" + name
}

var typeNames = sync.OnceValue(func() map[string]string {
	names := map[string]string{}
	for _, name := range table.Names() {
		names[Token(name)] = name
	}
	return names
})

// TypeName is the reverse of Token. It returns "" for a token that the table lacks.
func TypeName(token string) string { return typeNames()[token] }

// GuessTypeName names a type that is newer than the table, if the table knows its
// service. The guess is wrong if the name has an acronym, and then no such type is found.
func GuessTypeName(token string) string {
	module := token[:strings.LastIndex(token, ":")+1]
	for _, known := range table.Names() {
		if strings.HasPrefix(Token(known), module) && strings.Count(module, ":") == 2 {
			return known[:strings.LastIndex(known, ":")+1] + token[len(module):]
		}
	}
	return ""
}
