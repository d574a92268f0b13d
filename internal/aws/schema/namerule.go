package schema

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
)

// A NameRule says which property takes an automatic name, and what that may be.
type NameRule struct {
	Property             string
	MinLength, MaxLength int
	// pattern is the schema's, less what Go's regular expressions lack.
	pattern string
	// also holds more patterns that a name must match, and never those that it must not.
	also, never []string
}

// Allows reports whether a name has only characters that the service takes.
func (r NameRule) Allows(name string) bool {
	fits := func(pattern string) bool { return matches(pattern, name) }
	breaks := func(pattern string) bool { return !fits(pattern) }
	return fits(r.pattern) && !slices.ContainsFunc(r.also, breaks) && !slices.ContainsFunc(r.never, fits)
}

// Spellings returns the ways to write the start of a name, the most faithful first.
// Each begins with the text that the pattern demands there, such as "alias/".
func (r NameRule) Spellings(text string) []string {
	var start string
	if compiled, err := regexp.Compile(strings.TrimPrefix(r.pattern, "^")); err == nil && !r.Allows(text+"0000000") {
		start, _ = compiled.LiteralPrefix()
	}
	text = strings.TrimPrefix(text, start)
	var spellings []string
	for _, text := range []string{text, "r" + text} { // many names must begin with a letter
		spellings = append(spellings, start+text, start+strings.ToLower(text))
		for _, separator := range []string{"-", "_", ""} {
			plain := separators.ReplaceAllString(text, separator)
			spellings = append(spellings, start+plain, start+strings.ToLower(plain))
		}
	}
	return spellings
}

// heedLookaheads makes patterns of their own from the assertions at the start of a schema's pattern.
func (r *NameRule) heedLookaheads(pattern string) {
	pattern = strings.TrimPrefix(pattern, "^")
	for _, assertion := range Lookaround.FindAllString(pattern, -1) {
		rest, isAtStart := strings.CutPrefix(pattern, assertion)
		body := "^(" + assertion[len("(?="):]
		if _, err := regexp.Compile(body); err != nil || !isAtStart {
			return
		}
		if pattern = rest; strings.HasPrefix(assertion, "(?=") {
			r.also = append(r.also, body)
		} else if strings.HasPrefix(assertion, "(?!") {
			r.never = append(r.never, body)
		}
	}
}

var separators = regexp.MustCompile(`[^A-Za-z0-9]+`)

// NameRule returns the type's rule. Its Property is "" if it has none.
func (t *Type) NameRule() NameRule {
	word := t.Name[strings.LastIndex(t.Name, ":")+1:]
	short := strings.ToLower(word)
	var suffixed []string
	chosen := ""
	for _, name := range t.Shape().Fields() {
		stem, isName := strings.CutSuffix(strings.ToLower(name), "name")
		shape := t.Shape().Field(name)
		switch {
		case !isName || !t.IsInput(name) || shape.IsFree() || !shape.Allows("string"):
		case t.Handlers != nil && slices.Contains(t.Notes.MaybeWriteOnly, name): // AWS's own schema does not have it yet
		case t.CreateOnly.Cover(Pointer{word + "Input", name}) && !t.CreateOnly.Cover(Pointer{word + "Input"}): // the name is given in there
		case stem == "", stem == short && chosen == "":
			chosen = name
		case strings.HasSuffix(short, stem):
			suffixed = append(suffixed, name)
		}
	}
	if chosen == "" && len(suffixed) == 1 {
		chosen = suffixed[0]
	}
	if chosen == "" {
		return NameRule{}
	}
	rule := NameRule{Property: chosen, also: []string{t.Facts.NamePattern}}
	limits := []int{t.Facts.NameLength, t.Notes.NameLength}
	if nodes := t.Shape().Field(chosen).nodes; len(nodes) == 1 {
		rule.MinLength, rule.pattern = int(nodes[0].MinLength), Lookaround.ReplaceAllString(nodes[0].Pattern, "")
		rule.heedLookaheads(nodes[0].Pattern)
		limits = append(limits, int(nodes[0].MaxLength), longestMatch(rule.pattern))
	}
	if limits = slices.DeleteFunc(limits, func(limit int) bool { return limit <= 0 }); len(limits) > 0 {
		rule.MaxLength = slices.Min(limits)
	}
	return rule
}

// Lookaround finds the assertions, such as (?!aws), that Go's regular expressions lack.
// Without them an expression matches a little more than it did.
var Lookaround = regexp.MustCompile(`\(\?<?[=!](?:[^()\\]|\\.|\([^()]*\))*\)`)

// longestMatch returns the length of the longest name that a pattern is meant to allow, or 0 if there is no limit.
func longestMatch(pattern string) int {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	// A pattern with no anchor and no count, such as [a-z], says nothing of the length.
	if err != nil || !strings.HasSuffix(pattern, "$") && !strings.HasSuffix(pattern, "}") {
		return 0
	}
	if length := longest(parsed); length < unlimited {
		return length
	}
	return 0
}

const unlimited = 1 << 20

func longest(re *syntax.Regexp) int {
	total := 0
	for _, sub := range re.Sub {
		if re.Op == syntax.OpAlternate {
			total = max(total, longest(sub))
		} else {
			total += longest(sub)
		}
	}
	switch {
	case re.Op == syntax.OpLiteral:
		return len(re.Rune)
	case re.Op == syntax.OpCharClass || re.Op == syntax.OpAnyChar || re.Op == syntax.OpAnyCharNotNL:
		return 1
	case re.Op == syntax.OpStar || re.Op == syntax.OpPlus || re.Op == syntax.OpRepeat && re.Max < 0:
		return unlimited
	case re.Op == syntax.OpRepeat:
		total *= re.Max
	}
	return min(total, unlimited)
}
