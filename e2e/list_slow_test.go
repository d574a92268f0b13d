//go:build slow

package e2e

import (
	"fmt"
	"testing"

	. "tenon/internal/dev/testbed"
)

func TestPulumiDoListsOnAWS(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	var resources, want []string
	for i := range 5 {
		resources = append(resources, fmt.Sprintf(`a%d: {type: "aws-native:eks:Addon", properties: {clusterName: $NS, addonName: a%[1]d}}`, i))
		want = append(want, fmt.Sprintf("%s|a%d", p.Name, i))
	}
	p.program(resources...)
	p.pulumi("up")
	// The stand-in's pages have three items.
	Equal(t, "all", p.list("aws-native:eks:Addon", "--cluster-name", p.Name, "--all"), want)
	Equal(t, "a part", p.list("aws-native:eks:Addon", "--cluster-name", p.Name, "--count", "4"), want[:4])
}
