package plan

import (
	"maps"
	"slices"
	"strings"

	"tenon/internal/aws/schema"
	"tenon/internal/doc"
)

// TagRules say where a resource's tags are, and which of them are not the program's business.
type TagRules struct {
	Property string
	Style    schema.TagStyle
	// IgnoredKeys and IgnoredPrefixes come on top of AWS's own aws: tags.
	IgnoredKeys, IgnoredPrefixes []string
}

// byKey returns a model's tags. For a list, each value is the whole item.
func (r TagRules) byKey(model doc.Object) doc.Object {
	if r.Style == schema.TagMap {
		return doc.Map(model, r.Property)
	}
	tags := doc.Object{}
	for _, tag := range doc.List(model, r.Property) {
		tags[doc.String(tag, "Key")] = tag
	}
	return tags
}

// foreign returns the live tags that are others' to set, and that the program does not declare.
func (r TagRules) foreign(live, declared doc.Object) doc.Object {
	if r.Style == schema.NoTags {
		return nil
	}
	tags, own := maps.Clone(r.byKey(live)), r.byKey(declared)
	maps.DeleteFunc(tags, func(key string, _ any) bool {
		hasPrefix := func(prefix string) bool { return strings.HasPrefix(key, prefix) }
		return own[key] != nil || !hasPrefix("aws:") && !slices.Contains(r.IgnoredKeys, key) && !slices.ContainsFunc(r.IgnoredPrefixes, hasPrefix)
	})
	return tags
}

func (r TagRules) withoutForeign(live, declared doc.Object) doc.Object {
	foreign := r.foreign(live, declared)
	if len(foreign) == 0 {
		return live
	}
	live = doc.Clone(live)
	if r.Style == schema.TagMap {
		maps.DeleteFunc(doc.Map(live, r.Property), func(key string, _ any) bool { return foreign[key] != nil })
	} else {
		live[r.Property] = slices.DeleteFunc(doc.List(live, r.Property), func(tag any) bool { return foreign[doc.String(tag, "Key")] != nil })
	}
	if isEmpty(live[r.Property]) {
		delete(live, r.Property)
	}
	return live
}

// withForeign adds the foreign tags to the declared ones, since tags are sent whole.
func (r TagRules) withForeign(declared, before, live doc.Object) doc.Object {
	if declared[r.Property] == nil && before[r.Property] == nil {
		return declared
	}
	return r.add(declared, r.foreign(live, declared))
}

// WithDefaults returns the model with those default tags that it lacks.
func (r TagRules) WithDefaults(declared doc.Object, defaults map[string]string) doc.Object {
	if r.Style == schema.NoTags || doc.IsUnknown(declared[r.Property]) {
		return declared
	}
	missing, own := doc.Object{}, r.byKey(declared)
	for key, value := range defaults {
		if own[key] == nil && r.Style == schema.TagMap {
			missing[key] = value
		} else if own[key] == nil {
			missing[key] = doc.Object{"Key": key, "Value": value}
		}
	}
	return r.add(declared, missing)
}

func (r TagRules) add(model, tags doc.Object) doc.Object {
	if len(tags) == 0 {
		return model
	}
	if r.Style == schema.TagMap {
		return doc.Overlay(model, doc.Object{r.Property: tags})
	}
	list := slices.Clone(doc.List(model, r.Property))
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		list = append(list, tags[key])
	}
	return doc.Overlay(model, doc.Object{r.Property: list})
}
