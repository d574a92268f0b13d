package simulation

import (
	"slices"
	"testing"

	. "tenon/internal/dev/testbed"
)

func TestAHistoryIsFoundAgainByItsID(t *testing.T) {
	requests := []request{{write: true, number: 1}, {number: 10}}
	for _, id := range slices.Concat(variants(ID{Seed: 12}, requests), variants(ID{Seed: 2, Release: true}, requests), []ID{{Seed: 7}, {Release: true}}) {
		parsed, err := ParseID(id.String())
		if Must(t, err); parsed != id {
			t.Errorf("%s is read as %s", id, parsed)
		}
	}
	for _, text := range []string{"", "x", "release-", "-1", "12/", "12/write-1", "12/write-1/flood", "12/send-1/404", "12/read-0/404", "12/read-1/404/1"} {
		_, err := ParseID(text)
		Mentions(t, err, "is not a history")
	}
}

func TestFlattenUndoesAManifest(t *testing.T) {
	for _, k := range kinds {
		content, h := k.base(1), history{oracle: &oracle{}}
		for _, e := range k.editable {
			content[e.path] = h.value(k, e, "ours")
		}
		Equal(t, k.name, flatten(k.object("name", content)), content)
	}
}
