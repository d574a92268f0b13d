package plan

import (
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/object"
)

func under(parent string, names ...string) []string {
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = parent + "." + name
	}
	return paths
}

// A Pod's image can change in place, but programs expect a new Pod for it.
var containerFields = []string{
	"args", "command", "env", "envFrom", "image", "imagePullPolicy", "lifecycle", "livenessProbe", "name", "ports",
	"readinessProbe", "resources", "securityContext", "startupProbe", "stdin", "stdinOnce", "terminationMessagePath",
	"terminationMessagePolicy", "tty", "volumeDevices", "volumeMounts", "workingDir",
}

// immutable lists the fields that no update can change, by kind.
var immutable = map[string][]string{
	"ClusterRoleBinding.rbac.authorization.k8s.io": {"roleRef"},
	"DaemonSet.apps":                        {"spec.selector"},
	"Deployment.apps":                       {"spec.selector"},
	"EndpointSlice.discovery.k8s.io":        {"addressType"},
	"IngressClass.networking.k8s.io":        {"spec.controller"},
	"Job.batch":                             under("spec", "completionMode", "completions", "podFailurePolicy", "selector", "template"),
	"PersistentVolumeClaim":                 under("spec", "accessModes", "dataSource", "dataSourceRef", "selector", "storageClassName", "volumeMode", "volumeName"),
	"PriorityClass.scheduling.k8s.io":       {"preemptionPolicy", "value"},
	"ReplicaSet.apps":                       {"spec.selector"},
	"ResourceQuota":                         {"spec.scopes"},
	"RoleBinding.rbac.authorization.k8s.io": {"roleRef"},
	"RuntimeClass.node.k8s.io":              {"handler"},
	"Secret":                                {"type"},
	"Service":                               {"spec.clusterIP"},
	"StatefulSet.apps":                      under("spec", "podManagementPolicy", "selector", "serviceName", "volumeClaimTemplates"),
	"StorageClass.storage.k8s.io":           {"parameters", "provisioner", "reclaimPolicy", "volumeBindingMode"},
	"PersistentVolume": under("spec", "awsElasticBlockStore", "azureDisk", "azureFile", "cephfs", "cinder", "csi", "fc",
		"flexVolume", "flocker", "gcePersistentDisk", "glusterfs", "hostPath", "iscsi", "local", "nfs",
		"photonPersistentDisk", "portworxVolume", "quobyte", "rbd", "scaleIO", "storageos", "vsphereVolume"),
	"Pod": append(append(under("spec.containers[*]", containerFields...), under("spec.initContainers[*]", containerFields...)...),
		under("spec", "affinity", "automountServiceAccountToken", "dnsConfig", "dnsPolicy", "enableServiceLinks",
			"hostAliases", "hostIPC", "hostNetwork", "hostPID", "hostname", "imagePullSecrets", "nodeName", "nodeSelector",
			"overhead", "preemptionPolicy", "priority", "priorityClassName", "readinessGates", "restartPolicy",
			"runtimeClassName", "schedulerName", "securityContext", "serviceAccount", "serviceAccountName",
			"shareProcessNamespace", "subdomain", "terminationGracePeriodSeconds", "topologySpreadConstraints", "volumes")...),
}

// replacePatterns lists the fields whose change makes a new object.
func (p *planner) replacePatterns() []field.Pattern {
	if p.Patch {
		return nil
	}
	patterns := field.MustParsePatterns(immutable[p.ref.GroupKind.String()]...)
	if p.ref.GroupKind != object.ConfigMap && p.ref.GroupKind != object.Secret {
		return patterns
	}
	data := field.MustParsePatterns(dataKeys...)
	if doc.Bool(p.Live, "immutable") {
		return append(append(patterns, data...), field.MustParsePatterns("immutable")...)
	}
	if Rolls(p.Now, doc.Keys("data"), p.Options.MutableData) {
		return append(patterns, data...)
	}
	return patterns
}

// Rolls reports whether an edit at a path gives a ConfigMap or a Secret a new name. That is what rolls
// the pods that use it. Under a fixed name a replacement would roll nothing, and leave a gap.
func Rolls(now doc.Object, at doc.Path, mutableData bool) bool {
	kind := object.RefOf(now).GroupKind
	return (kind == object.ConfigMap || kind == object.Secret) && Autonamed(now) && !mutableData && slices.Contains(dataKeys, at[0].Key)
}

var dataKeys = []string{"data", "binaryData", "stringData"}

// Autonamed reports whether the provider chose the object's name.
func Autonamed(obj doc.Object) bool { return object.Annotation(obj, AutonamedAnnotation) == "true" }

// replacing returns the program's edits that need a new object. Drift never does,
// and nor does an edit that only catches up with the cluster.
func (p *planner) replacing() *fieldpath.Set {
	patterns, set := p.replacePatterns(), fieldpath.NewSet()
	if len(patterns) == 0 {
		return set
	}
	wrote := p.found.HeldBy(p.isPastSelf)
	for leaf := range p.now.Leaves() {
		live := p.live.Find(leaf.Path)
		if !covered(patterns, leaf) || leaf.Equal(p.last.Find(leaf.Path)) || leaf.Equal(live) {
			continue
		}
		// In a value that we did not write, what the program leaves out may be defaults.
		if wrote.Has(leaf.Path) || !leaf.PartOf(live) {
			set.Insert(leaf.Path)
		}
	}
	for old := range p.last.Leaves() {
		now, live := p.now.Nearest(old.Path), p.live.Find(old.Path)
		dropped := len(now.Path) < len(old.Path) && !doc.IsUnknown(now.Value)
		if dropped && covered(patterns, old) && wrote.Has(old.Path) && live != nil && !live.Vacant() && !live.IsDefault() {
			set.Insert(old.Path)
		}
	}
	return set
}

// identityChanges compares what names the object. A new version is only a new view of it.
func (p *planner) identityChanges() []Change {
	if p.Last.Declared == nil {
		return nil
	}
	live := object.RefOf(p.Live)
	var changes []Change
	add := func(differs, replaces bool, keys ...string) {
		if at := doc.Keys(keys...); differs {
			changes = append(changes, Change{Op: Update, At: at, Replaces: replaces})
		}
	}
	add(doc.String(p.Last.Declared, "apiVersion") != p.me.APIVersion, live.Group != p.ref.Group, "apiVersion")
	add(live.Kind != p.ref.Kind, true, "kind")
	add(live.Name != p.ref.Name, true, "metadata", "name")
	add(live.Namespace != "" && doc.At(p.Now, "metadata", "namespace") != nil && live.Namespace != p.ref.Namespace,
		true, "metadata", "namespace")
	return changes
}
