package state

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/doc"
	"tenon/internal/kube/kinds"
)

// A Token is a resource's Pulumi type. Its Kind is the type's name, which may end in Patch or List.
type Token struct {
	schema.GroupVersionKind
	// Extension names the typed CRD package that the type belongs to. It is "" for the package kubernetes.
	Extension string
}

// ParseToken reads <package>:<group>/<version>:<name>. The package is kubernetes, or an extension with any name. A CRD's
// group always has a dot, which tells an extension's types from those of other providers, such as aws:s3/bucket:Bucket.
func ParseToken(text string) (Token, error) {
	bad := func() (Token, error) {
		return Token{}, fmt.Errorf("type %q is not of the form kubernetes:<group>/<version>:<Kind>", text)
	}
	parts := strings.Split(text, ":")
	if len(parts) != 3 || strings.Count(parts[1], "/") > 1 {
		return bad()
	}
	t := Token{GroupVersionKind: schema.FromAPIVersionAndKind(strings.TrimPrefix(parts[1], "core/"), parts[2])}
	if parts[0] != "kubernetes" {
		if t.Extension = parts[0]; t.Extension == "" || !strings.Contains(t.Group, ".") {
			return bad()
		}
	}
	if t.Group == "apiregistration" {
		t.Group += ".k8s.io"
	}
	return t, nil
}

// String is the reverse of ParseToken.
func (t Token) String() string {
	return fmt.Sprintf("%s:%s/%s:%s", cmp.Or(t.Extension, "kubernetes"), cmp.Or(t.Group, "core"), t.Version, t.Kind)
}

// IsPatchOf reports whether the type is the Patch for a kind. A kind whose own name ends in Patch is not.
func (t Token) IsPatchOf(kind string) bool { return t.Kind == kind+"Patch" }

// IsList reports whether the type is a kind's List. A custom kind's own name may end in List too, so for those the
// resource's documents decide: the first one that is not empty. Pass the stored ones first, so that the answer never changes.
func (t Token) IsList(documents ...doc.Object) bool {
	if named := strings.HasSuffix(t.Kind, "List"); !named || kinds.BuiltIn(t.Group) {
		return named
	}
	first := slices.IndexFunc(documents, func(d doc.Object) bool { return len(d) > 0 })
	return first >= 0 && onlyHoldsObjects(documents[first])
}

// onlyHoldsObjects reports whether a document has no name and no content but items that look like objects.
func onlyHoldsObjects(d doc.Object) bool {
	for key, value := range d {
		if value != nil && !slices.Contains([]string{"apiVersion", "kind", "metadata", "items"}, key) && !strings.HasPrefix(key, "__") {
			return false
		}
	}
	if doc.At(d, "metadata", "name") != nil || doc.At(d, "metadata", "generateName") != nil {
		return false
	}
	items, isList := d["items"].([]any)
	return doc.IsUnknown(d["items"]) || isList && !slices.ContainsFunc(items, func(item any) bool {
		return !doc.IsUnknown(item) && doc.At(item, "metadata") == nil && doc.At(item, "spec") == nil
	})
}

// StackName is how a stack is named in the checksum of a generated field manager.
func StackName(project, stack string) string { return project + "/" + stack }
