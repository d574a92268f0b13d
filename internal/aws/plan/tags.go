package plan

import (
	"maps"
	"slices"
	"strings"

	"tenon/internal/aws/schema"
	"tenon/internal/doc"
)

// TagRules say where a resource's tags are, and which of them others manage.
type TagRules struct {
	Property string
	Style    schema.TagStyle
	// IgnoredKeys and IgnoredPrefixes come on top of AWS's own aws: tags.
	IgnoredKeys, IgnoredPrefixes []string
}

// isTags reports whether this is the property that holds the resource's tags.
func (p place) isTags() bool {
	return len(p.path) == 1 && p.in.Tags.Style != schema.NoTags && p.name() == p.in.Tags.Property
}

// isSystemTag reports whether a tag is one that only AWS can set.
func isSystemTag(key string) bool { return strings.HasPrefix(key, "aws:") }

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
		return own[key] != nil || !isSystemTag(key) && !slices.Contains(r.IgnoredKeys, key) && !slices.ContainsFunc(r.IgnoredPrefixes, hasPrefix)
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

// WithDefaults returns the model with those default tags that it lacks. Where a tag
// requires a switch, such as PropagateAtLaunch, that is on, as it is for the tags of a CloudFormation stack.
func (r TagRules) WithDefaults(t *schema.Type, declared doc.Object, defaults map[string]string) doc.Object {
	if r.Style == schema.NoTags || doc.IsUnknown(declared[r.Property]) {
		return declared
	}
	missing, own := doc.Object{}, r.byKey(declared)
	switches, item := doc.Object{}, t.Shape().Field(r.Property).Item()
	for _, name := range item.Fields() {
		if item.Requires(name) && item.Field(name).Allows("boolean") {
			switches[name] = true
		}
	}
	for key, value := range defaults {
		if own[key] == nil && r.Style == schema.TagMap {
			missing[key] = value
		} else if own[key] == nil {
			missing[key] = doc.Overlay(switches, doc.Object{"Key": key, "Value": value})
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
