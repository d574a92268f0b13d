package plan

import (
	"regexp"
	"slices"
	"strings"

	"tenon/internal/aws/schema"
	"tenon/internal/doc"
)

// Collides reports whether a replacement cannot exist beside the old resource, because the schema says
// so, because it is only a part of others, or because both would have a value that must be unique. nameProperty holds the resource's name.
// If nameIsRenewed, that name is an automatic one, and the replacement gets another.
func Collides(in Input, nameProperty string, nameIsRenewed bool) bool {
	stays := func(p schema.Pointer) bool {
		if nameIsRenewed && p.Text() == nameProperty {
			return false
		}
		old := slices.Concat(p.Select(in.Before), p.Select(in.Stored))
		return slices.ContainsFunc(items(p.Select(in.Now)), func(v any) bool {
			return slices.ContainsFunc(items(old), func(w any) bool {
				return sameDocument(v, w, false) || doc.String(v) != "" && strings.EqualFold(doc.String(v), doc.String(w))
			})
		})
	}
	unique := append([]schema.Pointers{in.Type.Identifier, {{nameProperty}}}, in.Type.OtherIdentifiers...)
	for _, paths := range in.Type.Facts.Claims {
		var group schema.Pointers
		for _, path := range paths {
			group = append(group, strings.Split(path, "/"))
		}
		unique = append(unique, group)
	}
	return in.Type.ReplacementStrategy == "delete_then_create" || isPartOfOthers(in.Type) || slices.ContainsFunc(unique, func(group schema.Pointers) bool {
		return len(group) > 0 && !slices.ContainsFunc(group, func(p schema.Pointer) bool { return !stays(p) })
	})
}

// items returns the values with each list among them replaced by its items.
func items(values []any) []any {
	var flat []any
	for _, v := range values {
		if list, isList := v.([]any); isList {
			flat = append(flat, list...)
		} else {
			flat = append(flat, v)
		}
	}
	return flat
}

var (
	linkName = regexp.MustCompile(`(Associations?|Attachment)$`)
	// Versions, credentials and grants are meant to overlap, so that their users can move over with no gap.
	overlappingName = regexp.MustCompile(`(Version|Revision|Deployment|Certificate|(Access|Api)Key|Permission|Ingress|Egress)$`)
)

// isPartOfOthers reports whether a type's resources only join others or configure one, as an attachment or a
// queue's policy does. A second one is then refused, or else it is the same thing to the service, and
// deleting the old one undoes it. Such a type says so in its name, or has no name, tags or data of its own.
func isPartOfOthers(t *schema.Type) bool {
	inputs := t.Shape().Fields()
	hasTags := slices.ContainsFunc(inputs, func(name string) bool { return strings.HasSuffix(name, "Tags") || strings.HasPrefix(name, "TagSpec") })
	standsAlone := hasTags || t.NameRule().Property != "" || t.Notes.HoldsData
	overlaps := overlappingName.MatchString(t.Name) && !strings.HasSuffix(t.Name, "DefaultVersion")
	return linkName.MatchString(t.Name) || len(inputs) > 0 && !standsAlone && !overlaps
}
