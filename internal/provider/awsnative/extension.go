package awsnative

import (
	"cmp"
	"slices"

	"tenon/internal/aws/facts"
	"tenon/internal/aws/schema"
	"tenon/internal/doc"
)

const extensionToken = "aws-native:index:ExtensionResource"

// extension is the kind of an ExtensionResource: any type, in CloudFormation's
// own names, whose inputs say which properties are create-only and write-only.
type extension struct {
	t      *schema.Type
	inputs doc.Object
}

// newExtension takes the notes that the table has, if the type is one of AWS's.
func newExtension(inputs doc.Object, notes schema.Notes) extension {
	pointers := func(key string) schema.Pointers {
		var list schema.Pointers
		for _, name := range doc.List(inputs, key) {
			list = append(list, schema.Pointer{doc.String(name)})
		}
		return list
	}
	name := doc.String(inputs, "type")
	return extension{&schema.Type{Name: name, CreateOnly: pointers("createOnly"), WriteOnly: pointers("writeOnly"), Facts: facts.About(name), Notes: notes}, inputs}
}

func (k extension) schema() *schema.Type { return k.t }

var tagStyles = map[string]schema.TagStyle{"": schema.TagList, "keyValueArray": schema.TagList, "stringMap": schema.TagMap, "none": schema.NoTags}

func (k extension) tags() (string, schema.TagStyle) {
	property, style := doc.String(k.inputs, "tagsProperty"), doc.String(k.inputs, "tagsStyle")
	if property == "" && style == "" {
		return "", schema.NoTags
	}
	return cmp.Or(property, "Tags"), tagStyles[style]
}

func (k extension) nameRule() schema.NameRule {
	rule := doc.Map(k.inputs, "autoNaming")
	return schema.NameRule{Property: doc.String(rule, "propertyName"), MinLength: int(doc.Int(rule, "minLength")), MaxLength: int(doc.Int(rule, "maxLength"))}
}

func (k extension) declared(inputs doc.Object) doc.Object {
	model, _ := k.t.Shape().FromSDK(doc.Map(inputs, "properties")) // with no schema this only drops nulls
	return model
}

func (extension) stored(outputs doc.Object) doc.Object { return doc.Map(outputs, "outputs") }

func (extension) asInputs(model, like doc.Object) doc.Object {
	inputs := doc.Overlay(like, nil)
	inputs["properties"] = model
	return inputs
}

func (extension) asOutputs(model doc.Object) doc.Object { return doc.Object{"outputs": model} }

func (extension) inputPath(p schema.Pointer) doc.Path {
	return doc.Keys(slices.Concat([]string{"properties"}, p)...)
}

func (k extension) inputName(p schema.Pointer) string { return k.inputPath(p).String() }

func (extension) outputPath(input doc.Path) doc.Path {
	return slices.Concat(doc.Keys("outputs"), input[1:])
}

// misfits returns what is wrong with the inputs around the model.
func (k extension) misfits() []schema.Misfit {
	var misfits []schema.Misfit
	if schema.Token(k.t.Name) == "" && !doc.IsUnknown(k.inputs["type"]) {
		misfits = append(misfits, schema.Misfit{At: doc.Keys("type"), Reason: "must be a type's name, such as MyOrg::Service::Thing"})
	}
	if v := k.inputs["properties"]; doc.Map(v) == nil && !doc.IsUnknown(v) {
		misfits = append(misfits, schema.Misfit{At: doc.Keys("properties"), Reason: "must be a map"})
	}
	if _, known := tagStyles[doc.String(k.inputs, "tagsStyle")]; !known {
		misfits = append(misfits, schema.Misfit{At: doc.Keys("tagsStyle"), Reason: "must be stringMap, keyValueArray or none"})
	}
	return misfits
}
