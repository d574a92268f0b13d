package cascade_test

import (
	"fmt"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/kube/cascade"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// items reads entries such as "Pod p ownerReferences: [{uid: d}]". An object's UID is its name.
func items(t *testing.T, entries []string) (all []cascade.Item) {
	for _, entry := range entries {
		words := strings.SplitN(entry+" ", " ", 3)
		var meta metav1.ObjectMeta
		Must(t, doc.Into(Parse(t, "{namespace: shop, name: "+words[1]+", uid: "+words[1]+", "+words[2]+"}"), &meta))
		all = append(all, cascade.ItemOf(schema.ParseGroupKind(words[0]), meta))
	}
	return all
}

func names(refs []object.Ref) string {
	var all []string
	for _, ref := range refs {
		all = append(all, ref.Name)
	}
	return strings.Join(all, " ")
}

func TestWhatIsLostWithAContainer(t *testing.T) {
	stack := cascade.NewStack(journal.Source{Stack: "app/prod"})
	stack.Add("kubernetes:core/v1:ConfigMap", Parse(t, "{kind: ConfigMap, metadata: {uid: going}}"), false)
	stack.Add("kubernetes:core/v1:ConfigMap", Parse(t, "{kind: ConfigMap, metadata: {uid: retained}}"), true)
	stack.Add("kubernetes:core/v1:ConfigMapList", Parse(t, "{items: [{metadata: {uid: item}}]}"), false)
	stack.Add("kubernetes:core/v1:ConfigMapPatch", Parse(t, "{kind: ConfigMap, metadata: {uid: patched}}"), false)
	stack.Add("kubernetes:helm.sh/v3:Release", Parse(t, "{status: {namespace: shop, name: ours}}"), false)
	stack.Declares = func(ref object.Ref) bool { return ref.Name == "declared" }
	stack.Deletes = func(item cascade.Item) bool { return item.UID == "deleted" }

	writtenBy := func(stack, name string) string {
		return "ConfigMap " + name + " managedFields: [{manager: " + plan.ManagerName(stack, object.Ref{GroupKind: kinds.ConfigMap, Name: name}, 1) + "}]"
	}
	child := func(name string, owners ...string) string {
		return "Pod " + name + " ownerReferences: [{uid: " + strings.Join(owners, "}, {uid: ") + "}]"
	}
	inRelease := func(name string) string {
		return "Service of-" + name + " annotations: {meta.helm.sh/release-name: " + name + ", meta.helm.sh/release-namespace: shop}"
	}
	const terminating = " deletionTimestamp: '2026-01-02T03:04:05Z'"
	for name, c := range map[string]struct {
		inside, outside []string
		foreign, kept   string
	}{
		"what Kubernetes adds": {inside: []string{
			"ServiceAccount default", "ConfigMap kube-root-ca.crt", "Endpoints e managedFields: [{manager: kube-controller-manager}]",
		}},
		"what only looks like that": {inside: []string{"Endpoints e", "Secret default", "ServiceAccount robot"}, foreign: "e default robot"},
		"what goes anyway":          {inside: []string{"ConfigMap going", "ConfigMap item", writtenBy("app/prod", "deleted"), "Pod p" + terminating}},
		"what is meant to stay": {
			inside: []string{"ConfigMap retained", "ConfigMap declared", writtenBy("app/prod", "forgotten")}, kept: "declared forgotten retained",
		},
		"another stack's, and a Patch's target": {inside: []string{writtenBy("app/dev", "dev"), writtenBy("app/prod", "patched")}, foreign: "dev patched"},
		"releases": {
			inside: []string{inRelease("ours"), inRelease("theirs"), "Secret sh.helm.release.v1.ours.v1 labels: {owner: helm, name: ours}"}, foreign: "of-theirs",
		},
		"only the top of a family":       {inside: []string{"Job top", child("middle", "top"), child("low", "middle")}, foreign: "top"},
		"our own family":                 {inside: []string{"ConfigMap going", child("middle", "going"), child("low", "middle")}},
		"the container's own":            {inside: []string{child("p", "container")}},
		"a deleted owner's":              {inside: []string{child("p", "o")}, outside: []string{"Job o" + terminating}},
		"our grandchild, from outside":   {inside: []string{child("p", "o")}, outside: []string{child("o", "going"), "ConfigMap going"}},
		"a living owner's":               {inside: []string{child("p", "o")}, outside: []string{"Job o"}, foreign: "p"},
		"an unread owner's":              {inside: []string{child("p", "o")}, foreign: "p"},
		"one with a second owner":        {inside: []string{"ConfigMap going", child("p", "going", "o")}, outside: []string{"Job o"}, foreign: "p"},
		"a child of the default account": {inside: []string{"ServiceAccount default", child("p", "default")}, foreign: "p"},
		"owners in a circle":             {inside: []string{child("a", "b"), child("b", "a")}, foreign: "a b"},
	} {
		t.Run(name, func(t *testing.T) {
			found := cascade.Judge(shop(t), items(t, c.inside), items(t, c.outside), stack)
			Equal(t, "foreign and kept", []string{names(append(found.Unsure, found.Foreign...)), names(found.Kept)}, []string{c.foreign, c.kept})
		})
	}
}

func shop(t *testing.T) doc.Object {
	return Parse(t, "{apiVersion: v1, kind: Namespace, metadata: {name: shop, uid: container}}")
}

func TestWhatStopsADeleteByDefault(t *testing.T) {
	source := journal.Source{Stack: "app/prod"}
	stack := cascade.NewStack(source)
	stack.Deletes = func(cascade.Item) bool { return false }
	by := func(managers ...string) string {
		return " managedFields: [{manager: " + strings.Join(managers, "}, {manager: ") + "}]"
	}
	ofStack := func(stack string, patch bool) string {
		entry := journal.Entry{Manager: "team", Origin: journal.Source{Stack: stack}.Origin(), Patch: patch}
		return fmt.Sprintf(" annotations: {%s: %q}, managedFields: [{manager: kubectl-edit}, {manager: team, fieldsV1: {'f:metadata': {'f:annotations': {'f:%[1]s': {}}}}}]",
			journal.Key("team"), entry.Encode())
	}
	inRelease := func(namespace, more string) string {
		return ", annotations: {meta.helm.sh/release-name: app, meta.helm.sh/release-namespace: " + namespace + more + "}"
	}
	record := func(manager, stack string) string {
		return "Secret sh.helm.release.v1.app.v1 labels: {owner: helm, name: app, tenon-stack: '" + stack + "'}," + by(manager)
	}
	const keep, provider, official = ", helm.sh/resource-policy: keep", "pulumi-resource-kubernetes", "pulumi-kubernetes-00000000"
	for name, c := range map[string]struct {
		inside []string
		want   string
	}{
		"another stack's":          {[]string{"ConfigMap a" + ofStack("app/dev", false)}, "a"},
		"ours, with a hot-fix":     {[]string{"ConfigMap a" + ofStack("app/prod", false)}, ""},
		"a person's that we patch": {[]string{"ConfigMap a" + ofStack("app/prod", true)}, "a"},
		"GitOps tools'":            {[]string{"Service a" + by("kustomize-controller"), "Service b" + by("argocd-controller")}, "a b"},
		"an operator's":            {[]string{"Secret a" + by("some-operator")}, ""},
		"the official provider's":  {[]string{"ConfigMap a" + by(official, "kubectl-edit")}, ""},
		"claims that Pulumi wrote": {[]string{"PersistentVolumeClaim a" + by(official), "PersistentVolumeClaim b" + ofStack("app/prod", false)}, "a b"},
		"a StatefulSet's claim":    {[]string{"PersistentVolumeClaim a" + by("kube-controller-manager")}, ""},
		"what platforms add": {[]string{
			"ConfigMap istio-ca-root-cert" + by("kubectl-create"), "Lease.coordination.k8s.io a" + by("kubectl-create"), "ServiceAccount builder" + by("kubectl-create"),
		}, ""},
		"the helm command's release":     {[]string{"Service a" + by("helm") + inRelease("shop", ""), record("helm", "")}, "sh.helm.release.v1.app.v1 a"},
		"one from another namespace":     {[]string{"Service a" + by("helm") + inRelease("other", "")}, "a"},
		"another stack's Release":        {[]string{"Service a" + by(provider) + inRelease("shop", ""), record(provider, "other")}, "sh.helm.release.v1.app.v1 a"},
		"our Release, once Helm's":       {[]string{"Service a" + by("helm") + inRelease("shop", ""), record(provider, source.Origin().Stack)}, ""},
		"a ConfigMap that a chart keeps": {[]string{"ConfigMap a" + by("helm") + inRelease("shop", keep)}, ""},
		"data that a chart keeps":        {[]string{"PersistentVolumeClaim a" + by("helm") + inRelease("shop", keep), "Secret b" + by(provider) + inRelease("shop", keep)}, "a b"},
	} {
		Equal(t, name, names(cascade.Judge(shop(t), items(t, c.inside), nil, stack).Guarded), c.want)
	}
}
