package resource

import (
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"
)

// SameClusterHint is a line for the error of a create that found its own resource's object.
const SameClusterHint = "\n  - if its provider was replaced but leads to the same cluster, give both the same clusterIdentifier"

// RenameHint is a line for the error of a create that found the object of another resource of the stack.
func RenameHint(alias string) string {
	return "\n  - if the resource was renamed, moved or retyped in the program, add the resource option aliases: [" + alias + "]"
}

// AliasFor spells the shortest alias that makes one resource the successor of another.
func AliasFor(old, now urn.URN) string {
	switch {
	case old.QualifiedType() == now.QualifiedType():
		return fmt.Sprintf("{name: %q}", old.Name())
	case old.Name() == now.Name() && old.QualifiedType() == old.Type() && now.QualifiedType() == now.Type():
		return fmt.Sprintf("{type: %q}", old.Type())
	}
	return fmt.Sprintf("%q", old)
}
