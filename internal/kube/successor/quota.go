package successor

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
)

// FitsInPlaceOf reports whether the quotas have room for all that a replacement asks for beyond
// what the old object has. If the quotas are not known, it may ask for nothing more.
func FitsInPlaceOf(next, old doc.Object, quotas []doc.Object) bool {
	freed := demands(old)
	for name, more := range demands(next) {
		more.Sub(freed[name])
		isFull := func(quota doc.Object) bool {
			return slices.ContainsFunc([]string{name, strings.TrimPrefix(name, "requests.")}, func(spelling string) bool {
				hard := doc.At(quota, "status", "hard", spelling)
				room := field.Quantity(hard)
				room.Sub(*field.Quantity(doc.At(quota, "status", "used", spelling)))
				return hard != nil && room.Cmp(more) < 0
			})
		}
		if more.Sign() > 0 && (len(quotas) == 0 || slices.ContainsFunc(quotas, isFull)) {
			return false
		}
	}
	return true
}

// demands returns what a Pod, a claim or a Service counts for in a quota, besides being one object.
func demands(obj doc.Object) map[string]resource.Quantity {
	sums, spec := map[string]resource.Quantity{}, doc.Map(obj, "spec")
	add := func(name string, amount any) {
		sum := sums[name]
		sum.Add(*field.Quantity(amount))
		sums[name] = sum
	}
	for _, part := range slices.Concat([]any{spec}, doc.List(spec, "containers"), doc.List(spec, "initContainers")) {
		limits := doc.Map(part, "resources", "limits")
		for name, amount := range limits {
			add("limits."+name, amount)
		}
		for name, amount := range doc.Overlay(limits, doc.Map(part, "resources", "requests")) {
			add("requests."+name, amount)
		}
	}
	if class := doc.String(spec, "storageClassName"); class != "" {
		add(class+".storageclass.storage.k8s.io/requests.storage", doc.At(spec, "resources", "requests", "storage"))
		add(class+".storageclass.storage.k8s.io/persistentvolumeclaims", 1)
	}
	if spec["type"] == "LoadBalancer" {
		add("services.loadbalancers", 1)
	}
	if spec["type"] == "LoadBalancer" || spec["type"] == "NodePort" {
		add("services.nodeports", len(doc.List(spec, "ports")))
	}
	return sums
}
