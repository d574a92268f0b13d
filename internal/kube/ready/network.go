package ready

import (
	"slices"

	"tenon/internal/doc"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
)

// HasEndpoints reports whether the object is a Service that Surroundings.EndpointSlices
// decide. A headless one is not: its pods often need it before they can start.
func HasEndpoints(obj doc.Object) bool {
	spec := doc.Map(obj, "spec")
	return object.RefOf(obj).GroupKind == kinds.Service && len(doc.Map(spec, "selector")) > 0 &&
		doc.String(spec, "clusterIP") != "None" && doc.String(spec, "type") != "ExternalName"
}

// service waits for an address if it is a load balancer, and for one ready pod
// if it has pods. With none it is ready: they may be waiting for its name.
func service(obj doc.Object, around Surroundings) Verdict {
	if doc.String(obj, "spec", "type") == "LoadBalancer" && !hasAddress(obj) {
		return waiting("its load balancer has no address yet")
	}
	if !HasEndpoints(obj) || around.NoEndpoints {
		return Verdict{}
	}
	listed, unready := false, 0
	for _, slice := range around.EndpointSlices {
		if !object.OwnedBy(slice, obj) {
			continue
		}
		listed = true
		for _, endpoint := range doc.List(slice, "endpoints") {
			if doc.At(endpoint, "conditions", "ready") != false {
				return Verdict{}
			}
			if !doc.Bool(endpoint, "conditions", "terminating") {
				unready++
			}
		}
	}
	switch {
	case !listed:
		return waiting("its endpoints have not been listed yet")
	case unready > 0:
		return waiting("none of its %d pods is ready", unready)
	}
	return Verdict{}
}

func ingress(obj doc.Object, _ Surroundings) Verdict {
	if !hasAddress(obj) {
		return waiting(`no ingress controller has given it an address; if none will, add the annotation pulumi.com/skipAwait: "true"`)
	}
	return Verdict{}
}

// Backends names the Services that an Ingress routes to.
func Backends(obj doc.Object) []string {
	if object.RefOf(obj).GroupKind != kinds.Ingress {
		return nil
	}
	names := []string{doc.String(obj, "spec", "defaultBackend", "service", "name")}
	for _, rule := range doc.List(obj, "spec", "rules") {
		for _, path := range doc.List(rule, "http", "paths") {
			names = append(names, doc.String(path, "backend", "service", "name"))
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

func hasAddress(obj doc.Object) bool {
	return len(doc.List(obj, "status", "loadBalancer", "ingress")) > 0
}
