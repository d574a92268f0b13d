package successor

import (
	"cmp"
	"slices"
	"strings"

	"tenon/internal/doc"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
)

// Access is what the server says about our own account. Each field is the status of a review, or nil.
type Access struct {
	// Who names the account and its groups.
	Who doc.Object
	// Create says whether it may create a replacement. Bind, for a binding, says whether it may grant that one's role without having it.
	Create, Bind doc.Object
}

// MayGrantAccess reports whether an account could lose its permissions with the object.
func MayGrantAccess(ref object.Ref) bool {
	return ref.Group == kinds.RBAC || ref.GroupKind == kinds.ServiceAccount || ref.GroupKind == kinds.Namespace
}

// DependsOn reports whether the account may be unable to replace an object once that has gone.
func (a Access) DependsOn(old doc.Object) bool {
	ref, user := object.RefOf(old), doc.String(a.Who, "userInfo", "username")
	// The server names the first binding that allows a request, and its role: RoleBinding "name/namespace" of Role "name".
	isReason := func(review doc.Object) bool {
		reason, named := doc.String(review, "reason"), " "+ref.Kind+` "`+ref.Name
		return strings.Contains(reason, named+`"`) || strings.Contains(reason, named+"/")
	}
	isUs := func(subject any) bool {
		switch name := doc.String(subject, "name"); doc.String(subject, "kind") {
		case "Group":
			return slices.Contains(doc.List(a.Who, "userInfo", "groups"), any(name))
		case "User":
			return name == user
		default:
			return user == accountName(cmp.Or(doc.String(subject, "namespace"), ref.Namespace), name)
		}
	}
	switch ref.GroupKind {
	case kinds.ServiceAccount:
		return user == accountName(ref.Namespace, ref.Name)
	case kinds.Namespace:
		return strings.HasPrefix(user, accountName(ref.Name, ""))
	}
	// Unless it may bind the new role, the account must hold all that role's permissions, and the old binding may be where it has them from.
	mayBind := doc.Bool(a.Bind, "allowed") && !isReason(a.Bind)
	return isReason(a.Create) || !mayBind && slices.ContainsFunc(doc.List(old, "subjects"), isUs)
}

func accountName(namespace, name string) string {
	return "system:serviceaccount:" + namespace + ":" + name
}
