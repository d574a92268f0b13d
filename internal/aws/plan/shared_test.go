package plan_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"tenon/internal/aws/plan"
	"tenon/internal/aws/schema"
	"tenon/internal/aws/table"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

// Whatever others add or remove, and in whatever order AWS lists the rules, an update
// removes exactly the rules that the program dropped and adds exactly those that it added.
func TestASharedListChangesOnlyByTheProgramsEdit(t *testing.T) {
	text, err := table.Schema("AWS::EC2::SecurityGroup")
	Must(t, err)
	kind, err := schema.Parse(text)
	Must(t, err)
	random := rand.New(rand.NewPCG(3, 4))
	some := func(ports ...int64) []int64 {
		return slices.DeleteFunc(slices.Clone(ports), func(int64) bool { return random.IntN(3) == 0 })
	}
	group := func(ports []int64) doc.Object {
		rules := []any{}
		for _, i := range random.Perm(len(ports)) {
			rules = append(rules, doc.Object{"IpProtocol": "tcp", "CidrIp": "10.0.0.0/8", "FromPort": ports[i], "ToPort": ports[i]})
		}
		return doc.Object{"GroupDescription": "d", "SecurityGroupIngress": rules}
	}
	for range 200 {
		before, now := some(1, 2, 3, 4), some(1, 2, 3, 4)
		live := slices.Concat(some(before...), some(8, 9))
		in := plan.Input{Type: kind, Before: group(before), Baseline: group(before), Now: group(now), Stored: group(slices.Concat(before, some(7, 8)))}
		var have, want []int64
		after := group(live)["SecurityGroupIngress"]
		for _, operation := range plan.Patch(in.Settled(), group(live), plan.Evidence{}).Operations {
			after = operation.Value
		}
		for _, rule := range doc.List(after) {
			have = append(have, doc.Int(rule, "FromPort"))
		}
		for port := range int64(10) {
			was, is := slices.Contains(before, port), slices.Contains(now, port)
			if is && !was || slices.Contains(live, port) && (is || !was) {
				want = append(want, port)
			}
		}
		slices.Sort(have)
		Equal(t, fmt.Sprint(before, " to ", now, " on ", live), have, want)
	}
}
