package hook

import (
	"slices"
	"testing"

	"tenon/internal/doc"
)

func newHook(kind, name string, annotations doc.Object) doc.Object {
	version := map[string]string{"Job": "batch/v1", "CustomResourceDefinition": "apiextensions.k8s.io/v1", "Secret": "v1"}[kind]
	return doc.Object{"apiVersion": version, "kind": kind, "metadata": doc.Object{"name": name, "annotations": annotations}}
}

func TestHooksRunByWeightAndName(t *testing.T) {
	var hooks []doc.Object
	for _, h := range [][4]string{
		{"Job", "ten", "pre-install", "10"}, {"Job", "two", "post-install, Pre-Install", "2"}, {"Secret", "b", "pre-install", "heavy"},
		{"Job", "b", "pre-install", ""}, {"Job", "a", "pre-install", "0"}, {"Job", "z", "pre-install", "-5"},
		{"Job", "later", "post-install", ""}, {"Job", "test", "test", ""}, {"Job", "dropped", "pre-install,crd-install", ""},
	} {
		hooks = append(hooks, newHook(h[0], h[1], doc.Object{"helm.sh/hook": h[2], weightAnnotation: h[3]}))
	}
	var order []string
	for _, hook := range At(PreInstall, hooks) {
		order = append(order, Label(hook))
	}
	if want := []string{"Job z", "Job a", "Secret b", "Job b", "Job two", "Job ten"}; !slices.Equal(order, want) {
		t.Errorf("the order is %q, not %q", order, want)
	}
}

func TestWhatBecomesOfAnObjectWithAHooksName(t *testing.T) {
	for _, c := range []struct {
		kind, policies string
		isHook         bool
		want           clearance
	}{
		{"Job", "", true, remove},
		{"Secret", "", false, remove},
		{"Secret", "hook-succeeded, Before-Hook-Creation", true, remove},
		{"Job", "hook-succeeded", true, remove},
		{"Secret", "hook-failed", true, overwrite},
		{"Job", "hook-succeeded", false, refuse},
		{"CustomResourceDefinition", "", true, overwrite},
		{"CustomResourceDefinition", "before-hook-creation", false, refuse},
	} {
		declared, found := doc.Object{"helm.sh/hook": "pre-install"}, doc.Object{}
		if c.policies != "" {
			declared[policyAnnotation] = c.policies
		}
		if c.isHook {
			found = declared
		}
		if have := clearanceFor(newHook(c.kind, "a", declared), newHook(c.kind, "a", found)); have != c.want {
			t.Errorf("%+v gives %v", c, have)
		}
	}
}
