// Package successor checks what a dry run cannot: whether a replacement can be created once the old object has been deleted. It does no I/O.
package successor

import (
	"encoding/json"
	"slices"
	"strings"

	"tenon/internal/doc"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
)

// WithoutFreed returns a copy of a replacement without what only one object can have and the old one has:
// a Service's node ports and address, and a PriorityClass's place as the default. The server would refuse
// those before it had judged the rest. It also reports whether it left anything out.
func WithoutFreed(next, old doc.Object) (doc.Object, bool) {
	next, freed := doc.Clone(next), false
	drop := func(from doc.Object, key string, taken ...any) {
		if v := from[key]; v != nil && slices.Contains(taken, v) {
			delete(from, key)
			freed = true
		}
	}
	switch kind := object.RefOf(old).GroupKind; {
	case kind == kinds.Service:
		spec, ports := doc.Map(next, "spec"), nodePorts(old)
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
		drop(next, "globalDefault", true)
	}
	return next, freed
}

func nodePorts(service doc.Object) []any {
	ports := []any{doc.Int(service, "spec", "healthCheckNodePort")}
	for _, port := range doc.List(service, "spec", "ports") {
		ports = append(ports, doc.Int(port, "nodePort"))
	}
	return ports
}

// UnusualNodePort returns a port of a Service's replacement that is outside Kubernetes' default range, or 0.
// An old Service that has such a port shows that the cluster has another range.
func UnusualNodePort(next, old doc.Object) int64 {
	isUnusual := func(port any) bool { return doc.Int(port) != 0 && (doc.Int(port) < 30000 || doc.Int(port) > 32767) }
	ports := nodePorts(next)
	i := slices.IndexFunc(ports, isUnusual)
	if i < 0 || object.RefOf(old).GroupKind != kinds.Service || slices.ContainsFunc(nodePorts(old), isUnusual) {
		return 0
	}
	return doc.Int(ports[i])
}

// storeLimit is the size of the largest object that etcd holds, unless its operator has raised that.
const storeLimit = 1536 << 10

// IsTooLarge reports whether the cluster's store would refuse a replacement. An old object that is as large shows that it has more room.
func IsTooLarge(next, old doc.Object) bool {
	size := func(obj doc.Object) int {
		var text strings.Builder
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(object.Content(obj)) // the server has just read it as JSON
		return text.Len()
	}
	return size(next) > max(storeLimit, size(old))
}
