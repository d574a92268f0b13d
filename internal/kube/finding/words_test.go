package finding

import (
	"testing"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
)

func TestAFieldInWords(t *testing.T) {
	kubectl := []field.Manager{{Name: "kubectl-set", Operation: field.Update}}
	rules := func(verb string) any {
		return doc.Object{"resources": []any{"deployments", "statefulsets", "daemonsets", "replicasets", "controllerrevisions"}, "verbs": []any{"get", verb}}
	}
	for want, f := range map[string]Field{
		`a is "x", set by kubectl-set (Update), and becomes "y"`:                   {Ours: "y", Theirs: "x", Owners: kubectl, Fate: Restored},
		`a is (absent), and becomes 1`:                                             {Ours: 1, Fate: Restored},
		`a is "x", and is removed; it cannot stand beside b`:                       {Theirs: "x", Fate: Restored, Beside: "b"},
		`a is "x"; the program does not declare it`:                                {Theirs: "x", Fate: Left},
		`a is "x"; the release has "y"; a note`:                                    {Ours: "y", Theirs: "x", Fate: Left, InRelease: true, Note: "a note"},
		`a is "x"`:                                                                 {Theirs: "x", Fate: Restored, Forgotten: true},
		`a is left to kubectl-set (Update), which set it to 4; the program has 1`:  {Ours: 1, Theirs: 4, Owners: kubectl, Fate: Yielded},
		`a is [secret], and becomes [secret]`:                                      {Ours: "y\ny", Theirs: "x\nx", Fate: Restored, Secret: true},
		`a is [secret], and becomes "y"`:                                           {Ours: "y", Theirs: "x", Fate: Restored, Secret: true, OursIsPublic: true},
		`a is "x\nx", and becomes (not known yet)`:                                 {Ours: doc.Unknown{}, Theirs: "x\nx", Fate: Restored},
		`data lacks a key whose name is secret`:                                    {Ours: "y", Shown: "data", Hidden: "a key", Secret: true},
		`a has its items in another order`:                                         {Ours: []string{"p", "q"}, Theirs: []string{"q", "p"}, Order: true},
		`a\x1b[2J\n is 1; the program has 2`:                                       {Ours: 2, Theirs: 1, Shown: "a\x1b[2J\n"},
		"a was changed (- declared, + live)\n      p\n    - q\n    + r":            {Ours: "p\nq\n", Theirs: "p\nr\n"},
		"a was changed (- declared, + live)\n      - get\n    - - list\n    + - x": {Ours: rules("list"), Theirs: rules("x")},
	} {
		if f.Path = fieldpath.MakePathOrDie("a"); f.String() != want {
			t.Errorf("have %q\nwant %q", f.String(), want)
		}
	}
}
