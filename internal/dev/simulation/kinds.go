package simulation

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/doc"
)

// A kind says what the simulation may write to objects of one type.
type kind struct {
	name     string
	resource schema.GroupVersionResource
	// base returns the fields that make an object valid. If immutable is set, they
	// differ for each edition, in a way that only a replacement can bring about.
	base      func(edition int) fields
	immutable bool
	editable  []editable
	// holdsData is set if the provider must not take a finished object up again, even for the resource that made it.
	holdsData bool
}

// An editable is a field that programs and other managers set at random.
type editable struct {
	path string
	// format makes a value in JSON from a word. Without one, the value is a number.
	format string
	// required fields are never dropped from a whole object.
	required bool
	// secret fields are Pulumi secrets in the program.
	secret bool
	// private fields are written only by a whole resource.
	private bool
}

const (
	text       = `%q`
	atomicList = `["run",%q]`
	atomicMap  = `{"pool":%q,"zone":"a"}`

	replicas  = "spec.replicas"
	container = "spec.template.spec.containers[name=web]"
	// claimTemplates is the same in each StatefulSet, and is left out of its fields.
	claimTemplates = "spec.volumeClaimTemplates"
	// refusedLabel marks the objects that the cluster's policy does not let anybody create.
	refusedLabel = "metadata.labels.refused"
)

var (
	// A paused Deployment makes no ReplicaSet, so it costs no rollout.
	deployment = &kind{
		name: "Deployment", resource: schema.GroupVersionResource{Group: "apps", Version: "v1", Resource: "deployments"}, immutable: true,
		base: func(edition int) fields {
			app := encode(fmt.Sprint("edition-", edition))
			return fields{"spec.paused": "true", "spec.selector.matchLabels.app": app, "spec.template.metadata.labels.app": app}
		},
		editable: []editable{
			{path: container + ".image", format: text, required: true},
			{path: container + ".args", format: atomicList},
			{path: container + ".env[name=A].value", format: text},
			{path: container + ".env[name=B].value", format: text},
			{path: container + ".env[name=TOKEN].value", format: text, secret: true, private: true},
			{path: "spec.template.spec.containers[name=worker].image", format: text, private: true},
			{path: "spec.template.spec.nodeSelector", format: atomicMap},
			{path: "metadata.labels.team", format: text},
			{path: replicas},
		},
	}
	configMap = &kind{
		name: "ConfigMap", resource: schema.GroupVersionResource{Version: "v1", Resource: "configmaps"},
		base: func(int) fields { return fields{} },
		editable: []editable{
			{path: "data.a", format: text}, {path: "data.b", format: text}, {path: "data.c", format: text},
			{path: "metadata.labels.team", format: text}, {path: "metadata.annotations.note", format: text},
		},
	}
	secret = &kind{
		name: "Secret", resource: schema.GroupVersionResource{Version: "v1", Resource: "secrets"}, immutable: true, holdsData: true,
		base: func(edition int) fields { return fields{"type": encode(fmt.Sprint("example.com/edition-", edition))} },
		editable: []editable{
			{path: "data.a", format: text, secret: true}, {path: "data.b", format: text, secret: true}, {path: "data.c", format: text, secret: true},
			{path: "metadata.labels.team", format: text},
		},
	}
	widget = &kind{
		name: "Widget", resource: schema.GroupVersionResource{Group: "simulation.example.com", Version: "v1", Resource: "widgets"},
		base: func(int) fields { return fields{"spec.model": `"basic"`} },
		editable: []editable{
			{path: "spec.size", format: text},
			{path: "spec.token", format: text, secret: true},
			{path: "spec.hosts", format: atomicList},
			{path: "spec.rules[name=a].value", format: text},
			{path: "spec.rules[name=b].value", format: text},
			{path: "metadata.labels.team", format: text},
			{path: replicas},
		},
	}
	// No class has the claims' name for one, so no claim is bound and no pod starts.
	claim = &kind{
		name: "PersistentVolumeClaim", resource: schema.GroupVersionResource{Version: "v1", Resource: "persistentvolumeclaims"}, holdsData: true,
		base: func(int) fields {
			return fields{"spec.accessModes": `["ReadWriteOnce"]`, "spec.resources.requests.storage": `"1Gi"`, "spec.storageClassName": `"none"`}
		},
		editable: onlyMetadata,
	}
	// Its claim goes when it is deleted.
	statefulSet = &kind{
		name: "StatefulSet", resource: schema.GroupVersionResource{Group: "apps", Version: "v1", Resource: "statefulsets"}, immutable: true,
		base: func(edition int) fields {
			return fields{
				"spec.serviceName": encode(fmt.Sprint("edition-", edition)), "spec.persistentVolumeClaimRetentionPolicy.whenDeleted": `"Delete"`,
				"spec.selector.matchLabels.app": `"db"`, "spec.template.metadata.labels.app": `"db"`, container + ".image": `"db:1"`,
			}
		},
		editable: onlyMetadata,
	}
	namespace = &kind{
		name: "Namespace", resource: schema.GroupVersionResource{Version: "v1", Resource: "namespaces"}, holdsData: true,
		base: func(int) fields { return fields{} }, editable: onlyMetadata,
	}
	onlyMetadata = []editable{{path: "metadata.labels.team", format: text}, {path: "metadata.labels.tier", format: text}, {path: "metadata.annotations.note", format: text}}

	chartKinds = []*kind{deployment, configMap, secret, widget, claim}
	kinds      = slices.Concat(chartKinds, []*kind{statefulSet, namespace})
)

func (k *kind) apiVersion() string { return k.resource.GroupVersion().String() }

func (k *kind) field(path string) (editable, bool) {
	i := slices.IndexFunc(k.editable, func(e editable) bool { return e.path == path })
	if i < 0 {
		return editable{}, false
	}
	return k.editable[i], true
}

// shared returns the fields that Patches and other managers write. Only the scale subresource writes their replicas.
func (k *kind) shared() []editable {
	return slices.DeleteFunc(slices.Clone(k.editable), func(e editable) bool { return e.private || e.path == replicas })
}

// stored returns a field's value as the API takes it.
func (k *kind) stored(path, value string) any {
	if k == secret && strings.HasPrefix(path, "data.") && value != "" {
		return base64.StdEncoding.EncodeToString([]byte(doc.String(decode(value))))
	}
	return decode(value)
}

// object builds a manifest.
func (k *kind) object(name string, content fields) doc.Object {
	obj := doc.Object{"apiVersion": k.apiVersion(), "kind": k.name}
	if name != "" {
		put(obj, "metadata.name", name)
	}
	for _, path := range content.paths() {
		put(obj, path, k.stored(path, content[path]))
	}
	if k == statefulSet && content["spec.serviceName"] != "" {
		put(obj, claimTemplates, []any{doc.Object{"metadata": doc.Object{"name": claimTemplate}, "spec": claim.object("", claim.base(0))["spec"]}})
	}
	return obj
}

// An address names an object in a history's namespace.
type address struct {
	kind *kind
	name string
}

func (a address) String() string { return a.kind.name + " " + a.name }
