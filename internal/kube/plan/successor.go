package plan

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"tenon/internal/doc"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
)

// This file says what the deletion of an object frees for the one that replaces it.

// WithoutFreed returns a copy of a replacement without what only one object can have and the old one has:
// a Service's node ports and address, and a PriorityClass's place as the default. The server would refuse
// those before it had judged the rest. It also reports whether it left anything out.
func WithoutFreed(successor, old doc.Object) (doc.Object, bool) {
	successor, freed := doc.Clone(successor), false
	drop := func(from doc.Object, key string, taken ...any) {
		if v := from[key]; v != nil && slices.Contains(taken, v) {
			delete(from, key)
			freed = true
		}
	}
	switch kind := object.RefOf(old).GroupKind; {
	case kind == kinds.Service:
		spec, ports := doc.Map(successor, "spec"), []any{doc.Int(old, "spec", "healthCheckNodePort")}
		for _, port := range doc.List(old, "spec", "ports") {
			ports = append(ports, doc.Int(port, "nodePort"))
		}
		drop(spec, "healthCheckNodePort", ports...)
		for _, port := range doc.List(spec, "ports") {
			drop(doc.Map(port), "nodePort", ports...)
		}
		if ip := doc.String(old, "spec", "clusterIP"); ip != "" && ip != "None" {
			drop(spec, "clusterIP", ip)
			if ips := doc.List(spec, "clusterIPs"); len(ips) > 0 && ips[0] == ip {
				delete(spec, "clusterIPs")
				freed = true
			}
		}
	case kind.Group == "scheduling.k8s.io" && doc.Bool(old, "globalDefault"):
		drop(successor, "globalDefault", true)
	}
	return successor, freed
}

// FreesQuota reports whether deleting the object may make up for a quota's shortages,
// which are given by resource name. Where it cannot tell, it says yes.
func FreesQuota(old doc.Object, shortages map[string]resource.Quantity) bool {
	for name, shortage := range shortages {
		if most, known := mostUsed(old, name); known && most.Cmp(shortage) < 0 {
			return false
		}
	}
	return true
}

// mostUsed returns an upper bound of what an object counts for in a quota.
func mostUsed(obj doc.Object, name string) (most resource.Quantity, known bool) {
	add := func(v any) {
		if amount, err := resource.ParseQuantity(fmt.Sprint(v)); err == nil {
			most.Add(amount)
		}
	}
	spec := doc.Map(obj, "spec")
	switch {
	case strings.HasPrefix(name, "count/"), strings.HasSuffix(name, "persistentvolumeclaims"),
		slices.Contains([]string{"configmaps", "pods", "replicationcontrollers", "secrets", "services", "services.loadbalancers"}, name):
		add(1)
	case name == "services.nodeports":
		add(len(doc.List(spec, "ports")))
	case strings.HasSuffix(name, "requests.storage"):
		add(doc.At(spec, "resources", "requests", "storage"))
		add(doc.At(obj, "status", "allocatedResources", "storage"))
	case object.RefOf(obj).GroupKind == kinds.Pod && !strings.Contains(name, "deviceclass"):
		section, what := "requests", strings.TrimPrefix(name, "requests.")
		if limited, isLimit := strings.CutPrefix(name, "limits."); isLimit {
			section, what = "limits", limited
		}
		add(doc.At(spec, "overhead", what))
		for _, part := range slices.Concat([]any{spec}, doc.List(spec, "containers"), doc.List(spec, "initContainers")) {
			add(doc.At(part, "resources", section, what))
		}
	default:
		return most, false
	}
	return most, true
}
