package plan

import (
	"tenon/internal/doc"
	"tenon/internal/kube/finding"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
)

// Mending says which drift in a release's objects an update undoes though the program has not changed.
type Mending int

// MendPersons, the default, restores what a person's tool has changed, and a missing object unless that would run a program again.
const (
	MendPersons Mending = iota
	MendAll
	MendNothing
)

// FateOf says what becomes of a drifted field.
func (m Mending) FateOf(c Change) finding.Fate {
	return restoredIf(m == MendAll || m == MendPersons && !c.IsRivals())
}

// FateOfMissing says what becomes of an object that is gone or, if live is not nil, going.
func (m Mending) FateOfMissing(member Member, live doc.Object) finding.Fate {
	return restoredIf(m == MendAll || m == MendPersons && live == nil && !member.Runs())
}

func restoredIf(isRestored bool) finding.Fate {
	if isRestored {
		return finding.Restored
	}
	return finding.Left
}

// Keeps returns the drift that a write must leave for the fields to meet their fates.
func (m Mending) Keeps() KeptDrift {
	return map[Mending]KeptDrift{MendPersons: KeepRivals, MendAll: KeepNone, MendNothing: KeepAll}[m]
}

// KeepsInUpgrade returns the drift that an upgrade leaves. Helm 3's never undoes that of a custom resource, and operators rely on that.
func (m Mending) KeepsInUpgrade(ref object.Ref) KeptDrift {
	if kinds.BuiltIn(ref.Group) || m == MendAll {
		return KeepNone
	}
	return KeepRivals
}
