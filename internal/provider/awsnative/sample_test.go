package awsnative_test

import (
	"maps"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"

	"tenon/internal/doc"
)

// A sampler makes values that fit a raw CloudFormation schema. Different variants give different values where they can.
type sampler struct {
	schema  doc.Object
	variant int
	// rich has it fill in optional properties too, near the top.
	rich bool
	// through is a pointer that must have a value. A list there gets two items.
	through string
}

func (s sampler) listed(keyword, pointer string) bool {
	return slices.ContainsFunc(doc.List(s.schema, keyword), func(p any) bool { return strings.HasPrefix(pointer+"/", doc.String(p)+"/") })
}

func (s sampler) readOnly(pointer string) bool {
	return s.listed("readOnlyProperties", pointer) && !slices.Contains(doc.List(s.schema, "createOnlyProperties"), any(pointer))
}

// flatten follows references, and merges in one branch of each union.
func (s sampler) flatten(node doc.Object) doc.Object {
	for range 16 {
		var more []any
		rest := doc.Overlay(node, nil)
		if ref := doc.String(node, "$ref"); ref != "" {
			more = append(more, doc.At(s.schema, strings.Split(ref, "/")[1:]...))
		}
		for _, union := range []string{"oneOf", "anyOf"} {
			if branches := doc.List(node, union); len(branches) > 0 {
				more = append(more, branches[s.variant/2%len(branches)])
			}
		}
		if more = append(more, doc.List(node, "allOf")...); len(more) == 0 {
			break
		}
		maps.DeleteFunc(rest, func(key string, _ any) bool {
			return key == "$ref" || strings.HasSuffix(key, "Of") && key != "multipleOf"
		})
		for _, other := range more {
			required := slices.Concat(doc.List(rest, "required"), doc.List(other, "required"))
			rest = doc.Overlay(doc.Map(other), rest)
			rest["required"] = required
		}
		node = rest
	}
	return node
}

func (s sampler) value(node doc.Object, pointer string) any {
	node = s.flatten(node)
	depth := strings.Count(pointer, "/")
	kind := doc.String(node, "type")
	if kinds := doc.List(node, "type"); len(kinds) > 0 {
		kind = doc.String(kinds[0])
	}
	switch choices := doc.List(node, "enum"); {
	case node["const"] != nil:
		return node["const"]
	case len(choices) > 0:
		return choices[(s.variant+1)%len(choices)]
	case depth > 24:
		return doc.Object{}
	case kind == "string":
		return s.text(node)
	case kind == "boolean":
		return s.variant%2 == 0
	case kind == "integer" || kind == "number":
		n := max(doc.Int(node, "minimum"), 1)
		if step := doc.Int(node, "multipleOf"); step > 0 {
			n = (n+step-1)/step*step + step*int64(s.variant%2)
		} else {
			n += int64(s.variant % 2)
		}
		if limit, bounded := node["maximum"].(int64); bounded {
			n = min(n, limit)
		}
		return n
	case kind == "array" || node["items"] != nil:
		count := max(doc.Int(node, "minItems"), 1)
		if (s.rich && depth < 3 || pointer == s.through) && count == 1 && node["maxItems"] != int64(1) {
			count = 2 // so that the stand-in has something to reorder
		}
		items := make([]any, count)
		for i := range items {
			items[i] = s.value(doc.Map(node, "items"), pointer+"/*")
			s.variant++
		}
		return items
	}
	return s.object(node, pointer)
}

func (s sampler) object(node doc.Object, pointer string) doc.Object {
	obj := doc.Object{}
	for _, name := range slices.Sorted(maps.Keys(doc.Map(node, "properties"))) {
		wanted := slices.Contains(doc.List(node, "required"), any(name)) || int64(len(obj)) < doc.Int(node, "minProperties") ||
			s.rich && strings.Count(pointer, "/") < 5 && pointer != "/properties" && node["maxProperties"] == nil
		wanted = wanted || strings.HasPrefix(s.through+"/", pointer+"/"+name+"/")
		if wanted && !s.readOnly(pointer+"/"+name) {
			obj[name] = s.value(doc.Map(node, "properties", name), pointer+"/"+name)
		}
	}
	if len(doc.Map(node, "properties")) > 0 {
		return obj
	}
	for pattern, inner := range doc.Map(node, "patternProperties") {
		return doc.Object{s.text(doc.Object{"pattern": pattern}): s.value(doc.Map(inner), pointer+"/key")}
	}
	if inner := doc.Map(node, "additionalProperties"); inner != nil {
		obj["SomeKey"] = s.value(inner, pointer+"/key")
	} else if node["additionalProperties"] != false {
		obj["SomeKey"] = s.text(nil)
	}
	return obj
}

// text repeats the pattern's parts ever more often, until the result is long enough.
func (s sampler) text(node doc.Object) string {
	pattern, err := syntax.Parse(doc.String(node, "pattern"), syntax.Perl)
	if err != nil || doc.String(node, "pattern") == "" {
		pattern, _ = syntax.Parse("[A-Z][a-z]+", syntax.Perl)
	}
	var text string
	for _, repeats := range []int{1, 2, 3, 5, 8, 12, 16, 20, 24, 32, 36, 48, 64, 128, 256, 1024} {
		if text = s.expand(pattern, repeats); int64(utf8.RuneCountInString(text)) >= doc.Int(node, "minLength") {
			if longest := doc.Int(node, "maxLength"); longest > 0 && int64(utf8.RuneCountInString(text)) > longest {
				return string([]rune(text)[:longest])
			}
			return text
		}
	}
	return text + strings.Repeat("a", int(doc.Int(node, "minLength"))-utf8.RuneCountInString(text))
}

func (s sampler) expand(re *syntax.Regexp, repeats int) string {
	switch re.Op {
	case syntax.OpLiteral:
		return string(re.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return string(rune('a' + s.variant%26))
	case syntax.OpCharClass:
		var fitting []rune
		for _, c := range "abcdefABCDEF123456" {
			for i := 0; i < len(re.Rune); i += 2 {
				if re.Rune[i] <= c && c <= re.Rune[i+1] {
					fitting = append(fitting, c)
				}
			}
		}
		fitting = append(fitting, re.Rune[0])
		return string(fitting[s.variant%len(fitting)])
	case syntax.OpAlternate:
		return s.expand(re.Sub[s.variant/2%len(re.Sub)], repeats)
	case syntax.OpQuest:
		return strings.Repeat(s.expand(re.Sub[0], repeats), min(repeats-1, 1))
	case syntax.OpStar, syntax.OpPlus, syntax.OpRepeat:
		count := max(repeats, re.Min)
		if re.Op == syntax.OpRepeat && re.Max >= 0 {
			count = min(count, re.Max)
		}
		return strings.Repeat(s.expand(re.Sub[0], 1), count)
	}
	var text string
	for _, sub := range re.Sub {
		text += s.expand(sub, repeats)
	}
	return text
}
