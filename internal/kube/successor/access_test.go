package successor_test

import (
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/kube/successor"
)

func TestWhetherOurAccountDependsOnAnObject(t *testing.T) {
	object := func(apiVersion, kind, name, rest string) string {
		return "{apiVersion: " + apiVersion + ", kind: " + kind + ", metadata: {namespace: ns, name: " + name + "}, " + rest + "}"
	}
	binding := func(subject string) string {
		return object("rbac.authorization.k8s.io/v1", "RoleBinding", "b", "subjects: ["+subject+"]")
	}
	const (
		byIt      = `{allowed: true, reason: 'RBAC: allowed by RoleBinding "b/ns" of Role "r" to Group "devs"'}`
		byAnother = `{allowed: true, reason: 'RBAC: allowed by ClusterRoleBinding "b" of ClusterRole "r" to Group "devs"'}`
		us        = "{kind: ServiceAccount, name: ci}"
	)
	for name, c := range map[string]struct {
		old, create, bind string
		want              bool
	}{
		"the binding that lets it create":       {binding(""), byIt, "{}", true},
		"that binding's role":                   {object("rbac.authorization.k8s.io/v1", "Role", "r", ""), byIt, "{}", true},
		"a role named like its cluster role":    {object("rbac.authorization.k8s.io/v1", "Role", "r", ""), byAnother, "{}", false},
		"somebody else's binding":               {binding("{kind: User, name: jo}"), byAnother, "{}", false},
		"a binding whose rights it must hold":   {binding(us), byAnother, "{}", true},
		"the same through a group":              {binding("{kind: Group, name: devs}"), byAnother, byIt, true},
		"a binding that it may make regardless": {binding(us), byAnother, byAnother, false},
		"itself":                                {object("v1", "ServiceAccount", "ci", ""), byAnother, "{}", true},
		"another account":                       {object("v1", "ServiceAccount", "app", ""), byAnother, "{}", false},
		"its namespace":                         {object("v1", "Namespace", "ns", ""), byAnother, "{}", true},
		"a namespace that starts alike":         {object("v1", "Namespace", "'n'", ""), byAnother, "{}", false},
	} {
		access := successor.Access{
			Who: Parse(t, "userInfo: {username: 'system:serviceaccount:ns:ci', groups: [devs]}"), Create: Parse(t, c.create), Bind: Parse(t, c.bind),
		}
		Equal(t, name, access.DependsOn(Parse(t, c.old)), c.want)
	}
}
