package inspect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"

	"tenon/internal/kube/plan"
)

// ExplainClash says which resource of the stack has an object that another resource could not create, and gives the lines
// that make the second the successor of the first. name is KIND/ID, such as Deployment/shop/web or Release/shop/web.
func (s Stack) ExplainClash(name, newURN string) (string, error) {
	kind, id, _ := strings.Cut(name, "/")
	if kind == "" || id == "" {
		return "", fmt.Errorf("%q is not KIND/ID, such as Deployment/shop/web, Namespace/shop or Release/shop/web", name)
	}
	now, err := urn.Parse(newURN)
	if err != nil {
		return "", fmt.Errorf("%q is not a resource's URN: copy it from the error of `pulumi up`", newURN)
	}
	var answers []string
	for _, p := range s.Providers {
		for _, m := range p.Members {
			if ref := m.Ref(); strings.EqualFold(ref.Kind, kind) && ref.ID() == id && m.Scope() == plan.Whole && !m.Creating {
				answers = append(answers, fmt.Sprintf("%s belongs to %s", ref, m.URN)+waysToSucceed(m, now))
			}
		}
	}
	if len(answers) == 0 {
		return "", fmt.Errorf("no resource of this stack has %s %s, so it was not renamed. To take it over, give the new resource the option import: %q", kind, id, id)
	}
	return strings.Join(answers, "\n\n"), nil
}

func waysToSucceed(old Member, now urn.URN) string {
	if old.URN == now {
		return ", which is the resource that was being created.\nIf its provider was replaced but leads to the same cluster, give both the same clusterIdentifier."
	}
	if hint := renamedComponentHint(old, now); hint != "" {
		return hint
	}
	return "\nIf that resource was renamed, moved or retyped in the program, add to its resource options:\n    aliases: [" + aliasFor(old.URN, now) + "]"
}

// aliasFor spells the shortest alias that makes one resource the successor of another.
func aliasFor(old, now urn.URN) string {
	switch {
	case old.QualifiedType() == now.QualifiedType():
		return fmt.Sprintf("{name: %q}", old.Name())
	case old.Name() == now.Name() && old.QualifiedType() == old.Type() && now.QualifiedType() == now.Type():
		return fmt.Sprintf("{type: %q}", old.Type())
	}
	return fmt.Sprintf("%q", old)
}

const chartType = "kubernetes:helm.sh/v4:Chart"

// prefixing lists the components that put their own name in front of their children's.
var prefixing = []tokens.Type{chartType, "kubernetes:yaml/v2:ConfigFile", "kubernetes:yaml/v2:ConfigGroup", "kubernetes:kustomize/v2:Directory"}

// renamedComponentHint is for two children of the same sort of component. It is "" if no change to the component would do.
//
// The old prefix is needed beside the alias: once a failed run has stored the new component, the engine derives no aliases for the children.
func renamedComponentHint(old Member, now urn.URN) string {
	prefix, hasID := strings.CutSuffix(old.URN.Name(), old.Ref().ID())
	if !hasID || !old.Parent.IsValid() {
		return ""
	}
	component := old.Parent.Type()
	ancestry := strings.TrimSuffix(string(now.QualifiedType()), urn.TypeDelimiter+string(now.Type()))
	if !slices.Contains(prefixing, component) || !strings.HasSuffix(ancestry, string(component)) {
		return ""
	}
	alias := fmt.Sprintf("{name: %q}", old.Parent.Name())
	if ancestry != string(old.Parent.QualifiedType()) {
		alias = fmt.Sprintf("%q", old.Parent)
	}
	hint := fmt.Sprintf("\nIf the %s %q was renamed or moved in the program, add to its resource options:\n    aliases: [%s],"+
		"\nand to its arguments:\n    resourcePrefix: %q,", component.Name(), old.Parent.Name(), alias, strings.TrimSuffix(prefix, ":"))
	if component == chartType {
		hint += fmt.Sprintf("\nand, unless it has a name already, this one, so that its objects keep theirs:\n    name: %q,", old.Parent.Name())
	}
	return hint
}
