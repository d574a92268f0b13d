package plan

import (
	"slices"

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
