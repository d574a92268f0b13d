package kubernetes_test

import (
	"strings"
	"testing"

	. "tenon/internal/dev/testbed"
)

func TestAYieldIsSaidOnceWithTheWayToEndIt(t *testing.T) {
	r := start(t)
	web := r.resource("apps/v1", "Deployment", "web")
	web.up(notWaiting + "\n" + deployment("replicas: 2", "", ""))
	web.live.Edit("autoscaler", "spec: {replicas: 4}", "scale")
	web.refresh()
	web.live.Edit("autoscaler", "spec: {replicas: 5}", "scale")
	web.up(notWaiting + "\n" + deployment("replicas: 2, minReadySeconds: 1", "", ""))
	said := r.logged()
	Equal(t, "lines about the field", strings.Count(said, "spec.replicas is left to autoscaler"), 1)
	Mentions(t, said, "drop `replicas`")
	web.up(notWaiting + "\n" + deployment("", "", ""))
	Equal(t, "replicas once they are dropped", web.live.At("spec replicas"), int64(5))
}
