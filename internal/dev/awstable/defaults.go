package main

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"tenon/internal/doc"
)

// statedDefaults returns, by path, the default that AWS's prose gives for each
// property that cannot be updated. Few schemas have the keyword for it.
func (s serviceSpec) statedDefaults(schema doc.Object, r specStruct) map[string]string {
	const deepest = 5
	found := map[string]string{}
	fixed := func(path string) bool {
		return schema["handlers"] != nil && doc.At(schema, "handlers", "update") == nil ||
			slices.ContainsFunc(doc.List(schema, "createOnlyProperties"), func(p any) bool { return strings.HasPrefix("/properties/"+path+"/", doc.String(p)+"/") })
	}
	var visit func(node doc.Object, described specStruct, prefix string, depth int)
	visit = func(node doc.Object, described specStruct, prefix string, depth int) {
		for _, name := range slices.Sorted(maps.Keys(doc.Map(node, "properties"))) {
			written, p, path := doc.Map(node, "properties", name), described.Properties[name], prefix+name
			inner := resolve(schema, written)
			if value := statedDefault(p.Documentation+"\n"+doc.String(written, "description"), doc.List(inner, "enum")); value != "" && fixed(path) {
				found[path] = value
			}
			if items := doc.Map(inner, "items"); items != nil {
				inner, path = resolve(schema, items), path+"/*"
			}
			if p.Type.Element != nil {
				p.Type = *p.Type.Element
			}
			if depth < deepest {
				visit(inner, s.definitions[p.Type.Reference.ID], path+"/", depth+1)
			}
		}
	}
	visit(schema, r, "", 0)
	return found
}

const (
	// A literal is a word in quotes, a number, a boolean, or a word in capitals.
	literal = "(?:[`\"'*]+([^`\"'*\\s]+)[`\"'*]|(\\d+(?:[./]\\d+)*|(?i:true|false)|[A-Z][A-Z0-9_]+)\\b)"
	omitted = `(?:not|n't|no \w+ is) (?:specif|provide|set|include)|omit|unspecified`
)

var (
	// statements match the usual ways to name a default, such as "The default value is X" and "X (default)".
	statements = []*regexp.Regexp{
		regexp.MustCompile(`\b[Dd]efault\**(?: \w+){0,3}?\s*(?: is(?: set to)?|:|s to| value of|, \w+ \w+ is(?: set to)?)\**\s+` + literal),
		regexp.MustCompile(literal + "`*" + `\s+(?:\((?:the )?[Dd]efault\)|is the default|is used by default)`),
	}
	aboutOmitting = regexp.MustCompile(`(?i)[^.\n]*(?:default|` + omitted + `)[^.\n]*`)
	word          = regexp.MustCompile(`[\w-]+`)
)

// statedDefault returns the default that a description names, or "".
func statedDefault(description string, choices []any) string {
	for _, statement := range statements {
		if match := statement.FindStringSubmatch(description); match != nil {
			return strings.Join(match[1:], "")
		}
	}
	for _, sentence := range aboutOmitting.FindAllString(description, -1) {
		named := slices.DeleteFunc(slices.Clone(choices), func(choice any) bool {
			return !slices.Contains(word.FindAllString(sentence, -1), doc.String(choice))
		})
		if len(named) == 1 {
			return doc.String(named[0])
		}
	}
	return ""
}
