package doc

import (
	"maps"
	"slices"
)

// A Difference is a place where two documents disagree.
type Difference struct {
	At       Path
	Old, New any
	// Added and Removed are set if the key is missing from the old or the new document. They tell that case apart
	// from a key whose value is null.
	Added, Removed bool
}

// Compare lists the differences between two documents, using no schema, sorted by key. Two lists of the same
// length are compared item by item. Lists of different lengths are one difference.
func Compare(old, now any) []Difference { return compare(nil, old, now) }

func compare(at Path, old, now any) []Difference {
	var found []Difference
	oldMap, wasMap := old.(Object)
	newMap, isMap := now.(Object)
	oldList, wasList := old.([]any)
	newList, isList := now.([]any)
	switch {
	case wasMap && isMap:
		keys := slices.AppendSeq(slices.Collect(maps.Keys(oldMap)), maps.Keys(newMap))
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			before, was := oldMap[key]
			after, is := newMap[key]
			if was && is {
				found = append(found, compare(at.Key(key), before, after)...)
			} else {
				found = append(found, Difference{At: at.Key(key), Old: before, New: after, Added: is, Removed: was})
			}
		}
	case wasList && isList && len(oldList) == len(newList):
		for i := range newList {
			found = append(found, compare(at.Index(i), oldList[i], newList[i])...)
		}
	case wasMap || wasList || old != now || IsUnknown(now):
		found = append(found, Difference{At: at, Old: old, New: now})
	}
	return found
}
