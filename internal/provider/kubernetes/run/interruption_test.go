package run

import (
	"strings"
	"testing"

	"tenon/internal/provider/wire"
)

func TestSignsOfAnInterruption(t *testing.T) {
	for newestFirst, want := range map[string]bool{
		"":                                      false,
		"update:in-progress update:succeeded":   false,
		"update:succeeded refresh:succeeded":    false,
		"refresh:succeeded update:succeeded":    true,
		"update:in-progress refresh:succeeded":  true,
		"update:succeeded update:failed":        true,
		"update:in-progress update:in-progress": true,
	} {
		var history []wire.PastRun
		for entry := range strings.FieldsSeq(newestFirst) {
			kind, result, _ := strings.Cut(entry, ":")
			history = append(history, wire.PastRun{Kind: kind, Result: result})
		}
		if showsInterruption(nil, history) != want {
			t.Errorf("history %q: want %t", newestFirst, want)
		}
		if !showsInterruption([]wire.Stored{{Creating: true}}, history) {
			t.Errorf("history %q hides a pending create", newestFirst)
		}
	}
}
