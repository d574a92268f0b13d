package state

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/kube/kinds"
)

// A Token is a resource's Pulumi type. Its Kind is the type's name, which may end in Patch or List.
type Token struct{ schema.GroupVersionKind }

// ParseToken reads kubernetes:<group>/<version>:<name>.
func ParseToken(text string) (Token, error) {
	parts := strings.Split(text, ":")
	if len(parts) != 3 || parts[0] != "kubernetes" || strings.Count(parts[1], "/") > 1 {
		return Token{}, fmt.Errorf("type %q is not of the form kubernetes:<group>/<version>:<Kind>", text)
	}
	gvk := schema.FromAPIVersionAndKind(strings.TrimPrefix(parts[1], "core/"), parts[2])
	if gvk.Group == "apiregistration" {
		gvk.Group += ".k8s.io"
	}
	return Token{gvk}, nil
}

// String is the reverse of ParseToken.
func (t Token) String() string {
	group := t.Group
	if group == "" {
		group = "core"
	}
	return fmt.Sprintf("kubernetes:%s/%s:%s", group, t.Version, t.Kind)
}

// IsPatchOf reports whether the type is the Patch for a kind. A kind whose own name ends in Patch is not.
func (t Token) IsPatchOf(kind string) bool { return t.Kind == kind+"Patch" }

// IsList reports whether the type is a built-in kind's List.
func (t Token) IsList() bool { return kinds.BuiltIn(t.Group) && strings.HasSuffix(t.Kind, "List") }

// StackName is how a stack is named in the checksum of a generated field manager.
func StackName(project, stack string) string { return project + "/" + stack }
