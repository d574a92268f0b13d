package resize_test

import (
	"fmt"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/kube/resize"
)

func set(t *testing.T, size string) doc.Object {
	return Parse(t, `{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {selector: {matchLabels: {app: db}}, volumeClaimTemplates: [
		{metadata: {name: data}, spec: {resources: {requests: {storage: `+size+`}}}},
		{metadata: {name: log}, spec: {resources: {requests: {storage: 1Gi}}}}]}}`)
}

func TestSizesAreComparedByMeaning(t *testing.T) {
	for size, differs := range map[string]bool{"8192Mi": false, "8589934592": false, "8G": true, "20Gi": true} {
		Equal(t, size, resize.Differs(set(t, "8Gi"), set(t, size)), differs)
	}
}

func TestOnlyTheSetsOwnSmallClaimsGrow(t *testing.T) {
	claim := func(metadata, asked, given string) doc.Object {
		return Parse(t, fmt.Sprintf("{metadata: {name: %s}, spec: {resources: {requests: {storage: %s}}}, status: {capacity: {storage: %s}}}", metadata, asked, given))
	}
	Equal(t, "growths", fmt.Sprint(resize.Growths(set(t, "20Gi"), []doc.Object{
		claim("data-db-0", "8Gi", "8Gi"), claim("data-db-17, labels: {app: db}", "10Gi", "10Gi"), claim("log-db-0", "1Gi", "1Gi"),
		claim("data-db-1", "20Gi", "8Gi"), claim("data-db-2", "8Gi", "50Gi"), claim("data-db-3, deletionTimestamp: now", "8Gi", "8Gi"),
		claim("data-db-replica-0", "8Gi", "8Gi"), claim("data-db-0-0", "8Gi", "8Gi"), claim("data-db2-0", "8Gi", "8Gi"),
		claim("data-db-20250131", "8Gi", "8Gi"), claim("data-db-01", "8Gi", "8Gi"),
	})), "[data-db-0 from 8Gi to 20Gi data-db-17 from 10Gi to 20Gi]")
}

func TestWhyAClaimCannotGrow(t *testing.T) {
	const bound = "{spec: {storageClassName: ssd}, status: {phase: Bound}}"
	for _, c := range []struct{ claim, class, want string }{
		{"{spec: {storageClassName: ssd}, status: {phase: Pending}}", "allowVolumeExpansion: true", "not bound"},
		{"status: {phase: Bound}", "", "no StorageClass"},
		{bound, "", "ssd does not exist"},
		{bound, "provisioner: a", "does not have allowVolumeExpansion"},
	} {
		Mentions(t, resize.Growth{Claim: Parse(t, c.claim)}.Obstacle(Parse(t, c.class)), c.want)
	}
	Equal(t, "the obstacle", resize.Growth{Claim: Parse(t, bound)}.Obstacle(Parse(t, "allowVolumeExpansion: true")), "")
}
