package successor_test

import (
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/kube/successor"
)

func TestWhetherAReplacementFitsAFullQuota(t *testing.T) {
	pod := func(resources string) string {
		return "spec: {containers: [{resources: {" + resources + "}}, {resources: {requests: {cpu: 100m}}}]}"
	}
	claim := func(class, size string) string {
		return "spec: {storageClassName: " + class + ", resources: {requests: {storage: " + size + "}}}"
	}
	const small, cpu = "requests: {cpu: 100m}", "{hard: {cpu: 400m, pods: '1'}, used: {cpu: 300m, pods: '1'}}"
	const fast = "{hard: {fast.storageclass.storage.k8s.io/requests.storage: 5Gi}, used: {fast.storageclass.storage.k8s.io/requests.storage: 5Gi}}"
	for name, c := range map[string]struct {
		old, successor, quota string
		want                  bool
	}{
		"the same again":                  {pod(small), pod(small), cpu, true},
		"all the room that is left":       {pod(small), pod("requests: {cpu: 200m}"), cpu, true},
		"more than that":                  {pod(small), pod("requests: {cpu: 201m}"), cpu, false},
		"a limit that is also a request":  {pod(small), pod("limits: {cpu: '1'}"), cpu, false},
		"more of what has no quota":       {pod(small), pod("requests: {memory: 1Gi}"), cpu, true},
		"the same, under unknown quotas":  {pod(small), pod(small), "", true},
		"more, under unknown quotas":      {pod(small), pod("requests: {cpu: 101m}"), "", false},
		"a claim of the same class":       {claim("fast", "5Gi"), claim("fast", "5Gi"), fast, true},
		"a claim that moves to the class": {claim("slow", "5Gi"), claim("fast", "1Gi"), fast, false},
		"a new load balancer": {
			"spec: {}", "spec: {type: LoadBalancer}", "{hard: {services.loadbalancers: '0'}, used: {services.loadbalancers: '0'}}", false,
		},
	} {
		var quotas []doc.Object
		if c.quota != "" {
			quotas = append(quotas, Parse(t, "status: "+c.quota))
		}
		Equal(t, name, successor.FitsInPlaceOf(Parse(t, c.successor), Parse(t, c.old), quotas), c.want)
	}
}
