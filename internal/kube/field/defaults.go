package field

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

// defaults lists the default values that the server fills into built-in types but does not publish in its
// schema. They matter in three places only: inside a value that is owned as a whole, inside a struct that is
// invalid if it holds nothing but its defaults, and in an immutable field, where dropping the default value must
// not replace the object. Anywhere else, a default is just a field that the program did not declare.
var defaults = map[string]any{
	"CSIDriverSpec.attachRequired":                    true,
	"CSIDriverSpec.volumeLifecycleModes":              []any{"Persistent"},
	"ConfigMapVolumeSource.defaultMode":               int64(0o644),
	"DeviceRequest.allocationMode":                    "ExactCount",
	"DeviceRequest.count":                             int64(1),
	"DeviceSubRequest.allocationMode":                 "ExactCount",
	"DeviceSubRequest.count":                          int64(1),
	"DownwardAPIVolumeSource.defaultMode":             int64(0o644),
	"EndpointPort.name":                               "",
	"EndpointPort.protocol":                           "TCP",
	"ExactDeviceRequest.allocationMode":               "ExactCount",
	"ExactDeviceRequest.count":                        int64(1),
	"HTTPGetAction.path":                              "/",
	"HTTPGetAction.scheme":                            "HTTP",
	"HostPathVolumeSource.type":                       "",
	"MatchResources.matchPolicy":                      "Equivalent",
	"NamedRuleWithOperations.scope":                   "*",
	"NetworkPolicyPort.protocol":                      "TCP",
	"ObjectFieldSelector.apiVersion":                  "v1",
	"PersistentVolumeClaim.apiVersion":                "v1",
	"PersistentVolumeClaim.kind":                      "PersistentVolumeClaim",
	"PersistentVolumeClaimSpec.volumeMode":            "Filesystem",
	"PersistentVolumeClaimStatus.phase":               "Pending",
	"Probe.failureThreshold":                          int64(3),
	"Probe.periodSeconds":                             int64(10),
	"Probe.successThreshold":                          int64(1),
	"Probe.timeoutSeconds":                            int64(1),
	"ProjectedVolumeSource.defaultMode":               int64(0o644),
	"ResourceFieldSelector.divisor":                   "0",
	"RoleRef.apiGroup":                                "rbac.authorization.k8s.io",
	"RuleWithOperations.scope":                        "*",
	"SecretVolumeSource.defaultMode":                  int64(0o644),
	"ServiceAccountTokenProjection.expirationSeconds": int64(3600),
	"ServiceReference.port":                           int64(443),
	"Subject.apiGroup":                                "rbac.authorization.k8s.io",
}

func serverDefault(model, key string) any {
	return defaults[model[strings.LastIndex(model, ".")+1:]+"."+key]
}

// plainFields has a line for each built-in type: its name in the OpenAPI schema, then the fields that are not
// pointers in Go. For those fields the server cannot tell the zero value from an absent one, and its schema does
// not say which they are.
//
//go:embed plainfields.txt
var plainFields string

var plainFieldsByModel = sync.OnceValue(func() map[string][]string {
	byModel := map[string][]string{}
	for line := range strings.Lines(plainFields) {
		words := strings.Fields(line)
		byModel[words[0]] = words[1:]
	}
	return byModel
})

func zeroIsAbsent(model, key string) bool {
	return slices.Contains(plainFieldsByModel()[model], key)
}
