package successor

import (
	"cmp"
	"regexp"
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
	ref := object.RefOf(old)
	user, groups := a.identity()
	// The server names the first binding that allows a request, and its role: RoleBinding "name/namespace" of Role "name".
	isReason := func(review doc.Object) bool {
		reason, named := doc.String(review, "reason"), " "+ref.Kind+` "`+ref.Name
		return strings.Contains(reason, named+`"`) || strings.Contains(reason, named+"/")
	}
	isUs := func(subject any) bool {
		switch name := doc.String(subject, "name"); doc.String(subject, "kind") {
		case "Group":
			return slices.Contains(groups, any(name))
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

// grantee matches the end of the server's reason for allowing a request.
var grantee = regexp.MustCompile(` to (ServiceAccount|User|Group) "([^"]*)"$`)

// identity returns the account's name and groups. Before Kubernetes 1.28 the server names only the subject through which it has a permission.
func (a Access) identity() (user string, groups []any) {
	switch match := grantee.FindStringSubmatch(doc.String(a.Create, "reason")); {
	case a.Who != nil || match == nil:
		return doc.String(a.Who, "userInfo", "username"), doc.List(a.Who, "userInfo", "groups")
	case match[1] == "ServiceAccount":
		name, namespace, _ := strings.Cut(match[2], "/")
		return accountName(namespace, name), nil
	case match[1] == "Group":
		return "", []any{match[2]}
	default:
		return match[2], nil
	}
}

func accountName(namespace, name string) string {
	return "system:serviceaccount:" + namespace + ":" + name
}
