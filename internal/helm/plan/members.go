package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/doc"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	kubeplan "tenon/internal/kube/plan"
)

// A Release is what the decisions about a release's objects depend on, besides the objects.
type Release struct {
	Name, Namespace string
	// Adopt lets the release take over objects that no other release has, and TakeOwnership any.
	Adopt, TakeOwnership bool
	// IsDeclared reports whether the program declares an object as a resource of its own.
	IsDeclared func(object.Ref) bool
}

// ID is the release's namespace and name.
func (r Release) ID() string { return r.Namespace + "/" + r.Name }

// A Member is an object of a manifest.
type Member struct {
	// Ref is its identity on the cluster, and GVK the version to read it through.
	Ref      object.Ref
	GVK      schema.GroupVersionKind
	Rendered doc.Object
}

// Place gives the release's namespace to an object that names none. It does so for
// every custom kind, since only the cluster knows its scope; a read ignores a needless namespace.
func (r Release) Place(rendered doc.Object) Member {
	ref := object.RefOf(rendered)
	if kinds.Of(ref.GroupKind).ClusterScoped {
		ref.Namespace = ""
	} else if ref.Namespace == "" {
		ref.Namespace = r.Namespace
	}
	return Member{ref, object.GVK(rendered), rendered}
}

// Refs returns the members' identities.
func Refs(members []Member) []object.Ref {
	refs := make([]object.Ref, len(members))
	for i, m := range members {
		refs[i] = m.Ref
	}
	return refs
}

// Merged lays the members that declare one object over each other.
func Merged(all []Member) (members []Member) {
	places := map[object.Ref]int{}
	for _, m := range all {
		if i, isRepeated := places[m.Ref]; isRepeated && m.Ref.Name != "" {
			members[i].Rendered = doc.Overlay(members[i].Rendered, m.Rendered)
		} else {
			places[m.Ref], members = len(members), append(members, m)
		}
	}
	return members
}

// Body returns the object in its namespace.
func (m Member) Body() doc.Object {
	body := doc.Overlay(m.Rendered, doc.Object{"metadata": doc.Object{}})
	if doc.Delete(body, "metadata", "namespace"); m.Ref.Namespace != "" {
		doc.Set(body, m.Ref.Namespace, "metadata", "namespace")
	}
	return body
}

// Marked returns the object as Helm sends it: in its namespace, with the release's label and annotations.
func (r Release) Marked(m Member) doc.Object {
	body := m.Body()
	for key, marks := range map[string]doc.Object{
		"labels":      {kubeplan.ManagedByLabel: "Helm"},
		"annotations": {kubeplan.ReleaseNameAnnotation: r.Name, kubeplan.ReleaseNamespaceAnnotation: r.Namespace},
	} {
		for name, v := range doc.Map(body, "metadata", key) {
			if isText(v) && marks[name] == nil { // an old manifest can have what CheckMetadata refuses
				marks[name] = doc.String(v)
			}
		}
		doc.Set(body, marks, "metadata", key)
	}
	return body
}

// isText reports whether Helm takes a value for a string. To Helm, a null is an empty one.
func isText(v any) bool {
	_, isString := v.(string)
	return isString || v == nil
}

// CheckMetadata refuses a label or an annotation that is no string, as an unquoted true or 80 is not.
func CheckMetadata(rendered doc.Object) error {
	for _, key := range []string{"labels", "annotations"} {
		entries := doc.Map(rendered, "metadata", key)
		if entries == nil && doc.At(rendered, "metadata", key) != nil {
			return fmt.Errorf("metadata.%s must be a map", key)
		}
		for _, name := range slices.Sorted(maps.Keys(entries)) {
			if !isText(entries[name]) {
				return fmt.Errorf("%s must be a string: put its value in quotes, in the values or in the template", doc.Keys("metadata", key, name))
			}
		}
	}
	return nil
}

// IsHook reports whether an object is a hook, which Helm does not count to the release.
func IsHook(obj doc.Object) bool { return object.Annotation(obj, object.HookAnnotation) != "" }

// MayExpire reports whether the object is a Job that the cluster deletes some time after it has finished.
func (m Member) MayExpire() bool {
	return m.Ref.GroupKind == kinds.Job && doc.At(m.Rendered, "spec", "ttlSecondsAfterFinished") != nil
}

// Runs reports whether the object runs a program once.
func (m Member) Runs() bool { return m.Ref.GroupKind == kinds.Job || m.Ref.GroupKind == kinds.Pod }

// OutlivesUninstall reports whether helm uninstall leaves the object, as it does for a resource policy of any value.
func (m Member) OutlivesUninstall() bool {
	_, has := doc.Map(m.Rendered, "metadata", "annotations")["helm.sh/resource-policy"]
	return has
}

// WithSecrets returns an object that is about to be written with a journal entry that names its secret fields.
// Other resources that read or patch the object go by that. A field that the live entry names stays secret.
func WithSecrets(body, live doc.Object, manager string, secrets []doc.Path) doc.Object {
	return WithNewData(body, live, manager, secrets, 0)
}

// WithNewData is WithSecrets for a ConfigMap or a Secret that gets new data. The entry also says when, unless at is zero.
func WithNewData(body, live doc.Object, manager string, secrets []doc.Path, at int64) doc.Object {
	secrets = slices.DeleteFunc(slices.Clone(secrets), func(p doc.Path) bool { return slices.ContainsFunc(object.SecretPaths(body), p.HasPrefix) })
	keys, newData := journal.SecretKeys(secrets), journal.DataChange{At: at}
	if old := journal.Of(journal.Read(live), manager); old != nil {
		keys, newData = append(keys, old.Secrets...), cmp.Or(newData, old.NewData)
	}
	if len(keys) == 0 && at == 0 {
		return body
	}
	slices.SortFunc(keys, slices.Compare)
	entry := journal.Entry{Manager: manager, Secrets: slices.CompactFunc(keys, slices.Equal), NewData: newData}
	return doc.Overlay(body, doc.Object{"metadata": doc.Object{"annotations": doc.Object{journal.Key(manager): entry.Encode()}}})
}
