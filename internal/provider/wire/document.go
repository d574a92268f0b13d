// Package wire is where values cross between Pulumi's plugin protocol and plain
// documents. It also holds what every provider needs in order to serve.
package wire

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"
	"google.golang.org/protobuf/types/known/structpb"

	"tenon/internal/doc"
)

// A Document is a property bag whose secret values are plain, and are listed by their paths.
type Document struct {
	Object  doc.Object
	Secrets []doc.Path
	// Assets is set by DecodeWithAssets. It gives, for the spelled path of each asset, its file or URL if it has one.
	Assets map[string]string
}

var unknownMarks = []string{
	sig.UnknownBoolValue, sig.UnknownNumberValue, sig.UnknownStringValue, sig.UnknownArrayValue,
	sig.UnknownAssetValue, sig.UnknownArchiveValue, sig.UnknownObjectValue,
}

// Decode reads a property bag. A missing one gives a nil Object.
func Decode(bag *structpb.Struct) (Document, error) { return decodeInto(Document{}, bag) }

// DecodeWithAssets is Decode for a bag in which an asset stands for its content.
func DecodeWithAssets(bag *structpb.Struct) (Document, error) {
	return decodeInto(Document{Assets: map[string]string{}}, bag)
}

func decodeInto(d Document, bag *structpb.Struct) (Document, error) {
	if bag == nil {
		return d, nil
	}
	root, err := d.decode(structpb.NewStructValue(bag), make(doc.Path, 0, 16))
	d.Object = doc.Map(root)
	return d, err
}

// decode reuses the array behind at, so a path that is kept must be cloned.
func (d *Document) decode(v *structpb.Value, at doc.Path) (any, error) {
	switch kind := v.GetKind().(type) {
	case *structpb.Value_StringValue:
		if slices.Contains(unknownMarks, kind.StringValue) {
			return doc.Unknown{}, nil
		}
	case *structpb.Value_NumberValue:
		return doc.Whole(kind.NumberValue), nil
	case *structpb.Value_ListValue:
		list := make([]any, len(kind.ListValue.GetValues()))
		for i, item := range kind.ListValue.GetValues() {
			var err error
			if list[i], err = d.decode(item, append(at, doc.Step{Index: i, IsIndex: true})); err != nil {
				return nil, err
			}
		}
		return list, nil
	case *structpb.Value_StructValue:
		return d.decodeStruct(kind.StructValue.GetFields(), at)
	}
	return v.AsInterface(), nil
}

func (d *Document) decodeStruct(fields map[string]*structpb.Value, at doc.Path) (any, error) {
	switch mark := fields[sig.Key].GetStringValue(); {
	case mark == "":
	case mark == sig.AssetSig && d.Assets != nil:
		return d.decodeAsset(fields, at)
	case mark == sig.Secret:
		d.Secrets = append(d.Secrets, slices.Clone(at))
		return d.decode(fields["value"], at)
	default:
		return nil, fmt.Errorf("%s is an asset, an archive or a resource, which cannot stand here: pass its text or its ID", at)
	}
	obj := make(doc.Object, len(fields))
	for key, field := range fields {
		var err error
		if obj[key], err = d.decode(field, append(at, doc.Step{Key: key})); err != nil {
			return nil, err
		}
	}
	return obj, nil
}

// Encode is the reverse of Decode. A secret path that leads nowhere is ignored.
func (d Document) Encode() *structpb.Struct {
	return encode(d.Object, d.Secrets).GetStructValue()
}

// encode takes the secret paths relative to v.
func encode(v any, secrets []doc.Path) *structpb.Value {
	if inner := slices.DeleteFunc(slices.Clone(secrets), func(p doc.Path) bool { return len(p) == 0 }); len(inner) < len(secrets) {
		return structpb.NewStructValue(&structpb.Struct{Fields: map[string]*structpb.Value{
			sig.Key: structpb.NewStringValue(sig.Secret), "value": encode(v, inner),
		}})
	}
	switch v := v.(type) {
	case doc.Unknown:
		return structpb.NewStringValue(sig.UnknownStringValue)
	case string:
		return structpb.NewStringValue(strings.ToValidUTF8(v, "\uFFFD"))
	case bool:
		return structpb.NewBoolValue(v)
	case int64:
		return structpb.NewNumberValue(float64(v))
	case float64:
		return structpb.NewNumberValue(v)
	case []any:
		items := make([]*structpb.Value, len(v))
		for i, item := range v {
			items[i] = encode(item, below(secrets, doc.Path{{Index: i, IsIndex: true}}))
		}
		return structpb.NewListValue(&structpb.ListValue{Values: items})
	case doc.Object:
		fields := make(map[string]*structpb.Value, len(v))
		for key, child := range v {
			fields[key] = encode(child, below(secrets, doc.Path{{Key: key}}))
		}
		return structpb.NewStructValue(&structpb.Struct{Fields: fields})
	case nil:
		return structpb.NewNullValue()
	}
	panic(fmt.Sprintf("a document holds a %T", v))
}

// below returns the paths inside prefix, relative to it.
func below(paths []doc.Path, prefix doc.Path) []doc.Path {
	var inside []doc.Path
	for _, p := range paths {
		if p.HasPrefix(prefix) {
			inside = append(inside, p[len(prefix):])
		}
	}
	return inside
}

// Sub returns the document at a path. If all of it is secret, each of its values is.
func (d Document) Sub(at doc.Path) Document {
	sub := Document{Object: doc.Map(at.Get(d.Object))}
	if !slices.ContainsFunc(d.Secrets, at.HasPrefix) {
		sub.Secrets = below(d.Secrets, at)
		return sub
	}
	for key := range sub.Object {
		sub.Secrets = append(sub.Secrets, doc.Keys(key))
	}
	return sub
}

// HasSecret reports whether the value at a path is secret, or holds a secret.
func (d Document) HasSecret(at doc.Path) bool { return at.Overlaps(d.Secrets...) }

// SecretsAt returns the secret paths as they would be with the document at a path in another.
func (d Document) SecretsAt(at doc.Path) []doc.Path {
	paths := make([]doc.Path, len(d.Secrets))
	for i, p := range d.Secrets {
		paths[i] = slices.Concat(at, p)
	}
	return paths
}
