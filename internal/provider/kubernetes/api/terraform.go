package api

import (
	"encoding/json"
	"slices"
	"strings"
)

// This file tells Pulumi's Terraform converter which resource and which field stands for each of Terraform's.

// TerraformProviders names the Terraform providers that have a mapping.
func TerraformProviders() []string { return []string{"kubernetes", "helm"} }

// terraformKinds lists the kinds that Terraform's provider has. Its type is kubernetes_, the kind in snake case, and the
// version. A star marks the version that its older type, with no version, stands for.
const terraformKinds = `
	admissionregistration.k8s.io/v1:MutatingWebhookConfiguration* admissionregistration.k8s.io/v1:ValidatingWebhookConfiguration*
	admissionregistration.k8s.io/v1:ValidatingAdmissionPolicy apiregistration.k8s.io/v1:APIService*
	apps/v1:DaemonSet* apps/v1:Deployment* apps/v1:StatefulSet* batch/v1:CronJob* batch/v1:Job*
	autoscaling/v1:HorizontalPodAutoscaler* autoscaling/v2:HorizontalPodAutoscaler autoscaling/v2beta2:HorizontalPodAutoscaler
	certificates.k8s.io/v1:CertificateSigningRequest* discovery.k8s.io/v1:EndpointSlice node.k8s.io/v1:RuntimeClass
	core/v1:ConfigMap* core/v1:Endpoints* core/v1:LimitRange* core/v1:Namespace* core/v1:PersistentVolume* core/v1:PersistentVolumeClaim*
	core/v1:Pod* core/v1:ReplicationController* core/v1:ResourceQuota* core/v1:Secret* core/v1:Service* core/v1:ServiceAccount*
	networking.k8s.io/v1:Ingress networking.k8s.io/v1beta1:Ingress* networking.k8s.io/v1:IngressClass* networking.k8s.io/v1:NetworkPolicy*
	policy/v1:PodDisruptionBudget* policy/v1beta1:PodSecurityPolicy* scheduling.k8s.io/v1:PriorityClass*
	rbac.authorization.k8s.io/v1:ClusterRole* rbac.authorization.k8s.io/v1:ClusterRoleBinding*
	rbac.authorization.k8s.io/v1:Role* rbac.authorization.k8s.io/v1:RoleBinding*
	storage.k8s.io/v1:CSIDriver* storage.k8s.io/v1:StorageClass*`

// terraformName returns Terraform's name for a field, where that follows no rule, or else "".
func terraformName(owner Name, field string) string {
	_, _, name := owner.Parts()
	return map[string]string{
		"Secret.stringData": "data", "Secret.data": "binary_data", // Terraform's data is plain text
		"DaemonSetSpec.updateStrategy": "strategy", "StorageClass.provisioner": "storage_provisioner",
		"Volume.cephfs": "ceph_fs", "PersistentVolumeSpec.cephfs": "ceph_fs",
		"EndpointSubset.addresses": "address", "EndpointSubset.notReadyAddresses": "not_ready_address",
	}[name+"."+field]
}

// sometimesPlural lists the repeated blocks that keep their plural in some of Terraform's resources. The others are singular.
const sometimesPlural = `allowed_topologies cluster_role_selectors host_aliases image_pull_secrets items match_conditions match_expressions
	match_fields match_label_expressions ports sources allowed_host_paths allowed_flex_volumes host_ports audit_annotations validations variables
	resource_rules exclude_resource_rules`

type terraformResource struct {
	Token  string          `json:"tok"`
	Fields terraformFields `json:"fields"`
}

// terraformFields holds, by Terraform's names, only the fields that the converter would otherwise get wrong.
type terraformFields map[string]terraformField

type terraformField struct {
	Name string `json:"name,omitempty"`
	// MaxItemsOne marks a block that is one object, and not a list of them.
	MaxItemsOne bool `json:"maxItemsOne,omitempty"`
	// The converter looks a block's fields up in Fields, but in Element if its path has an index.
	Fields  terraformFields `json:"fields,omitempty"`
	Element *terraformField `json:"element,omitempty"`
}

// TerraformMapping returns the mapping for one of TerraformProviders, and nil for any other.
func TerraformMapping(provider string) ([]byte, error) {
	resources := map[string]terraformResource{}
	switch provider {
	case "helm":
		fields := terraformFields{}
		for name := range releaseInputs() {
			if theirs := snakeCase(name); camelCase(theirs) != name {
				fields[theirs] = terraformField{Name: name}
			}
		}
		resources["helm_release"] = terraformResource{releaseToken, fields}
	case "kubernetes":
		types, err := BuiltIn()
		if err != nil {
			return nil, err
		}
		for entry := range strings.FieldsSeq(terraformKinds) {
			name, isDefault := strings.CutSuffix(entry, "*")
			_, version, kind := Name(name).Parts()
			theirs, resource := "kubernetes_"+snakeCase(kind), terraformResource{base + ":" + name, types.terraformFields(Name(name))}
			if kind != "Ingress" || version == "v1" {
				resources[theirs+"_"+version] = resource
			}
			if isDefault {
				resources[strings.Replace(theirs, "daemon_set", "daemonset", 1)] = resource
			}
		}
	default:
		return nil, nil
	}
	return json.Marshal(map[string]any{"name": provider, "provider": struct{}{}, "dataSources": struct{}{}, "resources": resources})
}

func (types Types) terraformFields(name Name) terraformFields {
	fields := terraformFields{}
	for ours, value := range types[name].Fields {
		var field terraformField
		spellings := []string{snakeCase(ours)}
		switch {
		case value.Form == Object:
			field = terraformField{MaxItemsOne: true, Fields: types.terraformFields(value.Name)}
		case value.Form == List && value.Of.Form == Object:
			if field.Fields = types.terraformFields(value.Of.Name); len(field.Fields) > 0 {
				field.Element = &terraformField{Fields: field.Fields}
			}
			if !slices.Contains(strings.Fields(sometimesPlural), spellings[0]) {
				spellings = nil
			}
			spellings = append(spellings, singular(snakeCase(ours)))
		}
		if theirs := terraformName(name, ours); theirs != "" {
			spellings = []string{theirs}
		}
		for _, theirs := range spellings {
			if field.Name = ""; camelCase(theirs) != ours {
				field.Name = ours
			}
			if field.Name != "" || field.MaxItemsOne || len(field.Fields) > 0 {
				fields[theirs] = field
			}
		}
	}
	return fields
}

func singular(name string) string {
	if stem, found := strings.CutSuffix(name, "ies"); found {
		return stem + "y"
	}
	if strings.HasSuffix(name, "ss") || name == "tls" {
		return name
	}
	return strings.TrimSuffix(name, "s")
}

// snakeCase turns clusterIPs into cluster_ips, and targetCPUUtilization into target_cpu_utilization.
func snakeCase(name string) string {
	var words []string
	for start, i := 0, 1; i <= len(name); i++ {
		if i == len(name) || startsWord(name, i) {
			words, start = append(words, name[start:i]), i
		}
	}
	return strings.ToLower(strings.Join(words, "_"))
}

func startsWord(name string, i int) bool {
	upper := func(i int) bool { return i < len(name) && 'A' <= name[i] && name[i] <= 'Z' }
	endsAcronym := i+1 == len(name) || upper(i+1) || name[i+1] == 's' && (i+2 == len(name) || upper(i+2))
	return upper(i) && (!upper(i-1) || !endsAcronym)
}

// camelCase is how the converter spells a name that has no mapping.
func camelCase(name string) string {
	first, rest, _ := strings.Cut(name, "_")
	return first + Capitalize(strings.ReplaceAll(rest, "_", "-"))
}
