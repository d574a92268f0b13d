package kinds

import "slices"

// An exclusion says which fields of a struct the server refuses to have side by side.
// The rows go by Go type, not by kind: a probe is the same in every kind that has pods.
type exclusion struct {
	// oneOf lists fields of which at most one may be set. allBut does so by naming the others.
	oneOf, allBut []string
	// needs gives, for a field, the value that the struct's selector must have for it to be set.
	selector string
	needs    map[string]string
}

var exclusions = map[string]exclusion{
	"AppArmorProfile":                {selector: "type", needs: map[string]string{"localhostProfile": "Localhost"}},
	"CustomResourceConversion":       {selector: "strategy", needs: map[string]string{"webhook": "Webhook"}},
	"DeploymentStrategy":             {selector: "type", needs: map[string]string{"rollingUpdate": "RollingUpdate"}},
	"EnvVar":                         {oneOf: []string{"value", "valueFrom"}},
	"EnvVarSource":                   {allBut: []string{}},
	"IngressBackend":                 {oneOf: []string{"resource", "service"}},
	"LifecycleHandler":               {allBut: []string{}},
	"LimitResponse":                  {selector: "type", needs: map[string]string{"queuing": "Queue"}},
	"PodDisruptionBudgetSpec":        {oneOf: []string{"maxUnavailable", "minAvailable"}},
	"PodResourceClaim":               {allBut: []string{"name"}},
	"PriorityLevelConfigurationSpec": {selector: "type", needs: map[string]string{"exempt": "Exempt", "limited": "Limited"}},
	"Probe":                          {oneOf: []string{"exec", "grpc", "httpGet", "tcpSocket"}},
	"SeccompProfile":                 {selector: "type", needs: map[string]string{"localhostProfile": "Localhost"}},
	"ServiceBackendPort":             {oneOf: []string{"name", "number"}},
	"ServiceSpec":                    {selector: "type", needs: map[string]string{"loadBalancerSourceRanges": "LoadBalancer"}},
	"StatefulSetUpdateStrategy":      {selector: "type", needs: map[string]string{"rollingUpdate": "RollingUpdate"}},
	"Volume":                         {allBut: []string{"name"}},
	"VolumeMount":                    {oneOf: []string{"subPath", "subPathExpr"}},
	"WebhookClientConfig":            {oneOf: []string{"service", "url"}},
}

// Excludes reports whether a field of a built-in type, with the given value, rules out another of its fields.
func Excludes(typeName, name string, value any, other string) bool {
	e := exclusions[typeName]
	isChoice := func(name string) bool {
		return slices.Contains(e.oneOf, name) || e.allBut != nil && !slices.Contains(e.allBut, name)
	}
	if needed, depends := e.needs[other]; depends && name == e.selector {
		text, known := value.(string)
		return known && text != needed
	}
	return name != other && isChoice(name) && isChoice(other)
}

// HasExclusions reports whether any two fields of a built-in type rule each other out.
func HasExclusions(typeName string) bool {
	_, listed := exclusions[typeName]
	return listed
}
