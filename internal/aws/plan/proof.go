package plan

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tenon/internal/aws/schema"
	"tenon/internal/doc"
)

// A create that fails can still carry an identifier, even that of somebody else's resource with
// the same name. These functions tell whether the identifier itself shows who made the resource.

// ChosenIdentifier returns the identifier that a resource will have, or "" if AWS decides a part of it.
func ChosenIdentifier(t *schema.Type, declared doc.Object) string {
	var parts []string
	for _, p := range t.Identifier {
		part := first(p.Select(declared))
		if part == nil || !isScalar(part) {
			return ""
		}
		parts = append(parts, fmt.Sprint(part))
	}
	return strings.Join(parts, "|")
}

var (
	identifierWord = regexp.MustCompile(`[A-Za-z0-9]+`)
	accountNumber  = regexp.MustCompile(`^\d{12}$`)
	// An ARN, a URL, an account or a region could have been worked out before the create.
	predictable = regexp.MustCompile(`^arn:|://|\b\d{12}\b|^[a-z]{2,4}(-[a-z]+)+-\d$`)
)

// IsIssued reports whether AWS made an identifier up for a new resource, as it does for vpc-0a1b2c3d.
func IsIssued(id string, declared doc.Object) bool {
	declares := func(test func(text string) bool) bool {
		return doc.Any(declared, func(v any) bool { return doc.String(v) != "" && test(strings.ToLower(doc.String(v))) })
	}
	// isDeclared reports whether a declared value and the identifier have a whole part in common.
	isDeclared := declares(func(text string) bool {
		return hasPart(strings.ToLower(id), text) || slices.ContainsFunc(strings.Split(strings.ToLower(id), "|"), func(part string) bool { return hasPart(text, part) })
	})
	if !isDeclared && !predictable.MatchString(id) && strings.ContainsAny(id, "0123456789") {
		return true
	}
	// Otherwise it needs a word that looks random, and that the program does not have.
	words := identifierWord.FindAllString(strings.ToLower(id), -1)
	if isARN(id) && len(words) > 3 {
		words = words[3:] // the service's name can look random too
	}
	return slices.ContainsFunc(words, func(word string) bool {
		const shortest = 8
		isRandom := len(word) >= shortest && strings.ContainsAny(word, "0123456789") && !accountNumber.MatchString(word)
		return isRandom && !declares(func(text string) bool { return strings.Contains(text, word) })
	})
}

// hasPart reports whether the part stands in the text between separators, as a name does in an ARN.
func hasPart(text, part string) bool {
	separators := strings.NewReplacer(":", "|", "/", "|")
	return strings.Contains("|"+separators.Replace(text)+"|", "|"+separators.Replace(part)+"|")
}
