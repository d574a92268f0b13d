package resource

import (
	"errors"

	"github.com/kballard/go-shellquote"
)

// SameClusterHint is a line for the error of a create that may have found its own resource's object.
const SameClusterHint = "\n  - if its provider was replaced but leads to the same cluster, give both the same clusterIdentifier"

// RenameHint is a line for the error of a create that may have found the object of another resource of the stack.
// Only the stack's state knows which resource that is, so it gives the command that reads it.
func (r *Request) RenameHint(kind, id string) string {
	command := shellquote.Join("tenon", "doctor", "--stack", string(r.URN.Stack()), "--renamed", kind+"/"+id, "--to") + " " + r.URN.Quote()
	return "\n  - if the resource was renamed, moved or retyped in the program, add its old name to the aliases option. This prints the lines:\n        " + command
}

// DeleteFirstHint ends a line that asks for deleteBeforeReplace. A component does not pass that option on.
const DeleteFirstHint = "add the resource option deleteBeforeReplace, which a component's child gets from a transform"

// ErrNotReplaced is for the delete that ends a replacement whose create adopted the old object or release, or took it for that of an interrupted run.
var ErrNotReplaced = errors.New("it was not replaced: the new resource has gone on with the same one, as it would after an interrupted create. Nothing was deleted." +
	"\n  - if the program gives its name, " + DeleteFirstHint +
	"\n  - then, or if its name is automatic, run the same command again")
