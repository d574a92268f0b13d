package helper

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/doc"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/parallel"
)

// A member is one of a chart's objects, as a child's inputs list it and as the cluster has it.
type member struct {
	ref object.Ref
	gvk schema.GroupVersionKind
	// tag is one word about it: the version of its chart, fromEarlier, or an ownerTag.
	tag string
	// live is nil if the object does not exist, or is being deleted.
	live doc.Object
	// wanted says that the program declares it in this run.
	wanted bool
}

const (
	noTag = "-"
	// fromEarlier tags an object that the Chart had in its last update and does not render, as when a transform has renamed it.
	fromEarlier = "?"
)

func memberOf(obj doc.Object, tag string) member {
	return member{ref: object.RefOf(obj), gvk: object.GVK(obj), tag: cmp.Or(tag, noTag)}
}

// String writes a member on one line, since the engine pays for each node of the state.
func (m member) String() string {
	return strings.Join([]string{m.tag, m.gvk.GroupVersion().String(), m.gvk.Kind, m.ref.ID()}, " ")
}

func spell(members []member) []any {
	lines := []any{}
	for _, m := range members {
		lines = append(lines, m.String())
	}
	return lines
}

// readMembers is the reverse of spell.
func readMembers(lines []any) (members []member) {
	for _, line := range lines {
		if fields := strings.SplitN(doc.String(line), " ", 4); len(fields) == 4 {
			members = append(members, memberAt(schema.FromAPIVersionAndKind(fields[1], fields[2]), fields[3], fields[0]))
		}
	}
	return members
}

func memberAt(gvk schema.GroupVersionKind, id, tag string) member {
	m := member{ref: object.Ref{GroupKind: kinds.Canonical(gvk.GroupKind()), Name: id}, gvk: gvk, tag: tag}
	if namespace, name, found := strings.Cut(id, "/"); found {
		m.ref.Namespace, m.ref.Name = namespace, name
	}
	return m
}

// versionOf returns the label in which charts write their name and version by convention.
func versionOf(obj doc.Object) string { return doc.String(obj, "metadata", "labels", "helm.sh/chart") }

// ownerTag says who has an object. Its start changes if the object is made again or a resource takes it over, and its end if a Helm release does.
func ownerTag(obj doc.Object) string {
	return fmt.Sprintf("%.4x", sha256.Sum256([]byte(object.UID(obj)+object.Annotation(obj, plan.HolderAnnotation)))) + helmMark(obj)
}

func helmMark(obj doc.Object) string {
	switch {
	case object.HasManager(obj, "helm"):
		return "/helm"
	case plan.ReleaseOf(obj) != "":
		return "/release"
	}
	return ""
}

// hasNewOwner compares the live object with its ownerTag. A release that the object came from may have taken its marks off since.
func (m member) hasNewOwner() bool {
	digest, _, _ := strings.Cut(m.tag, "/")
	return ownerTag(m.live) != m.tag && ownerTag(m.live) != digest
}

// find reads the members' objects.
func (h Hooks) find(ctx context.Context, members []member) ([]member, error) {
	if h.run.Cluster == nil {
		return nil, h.run.NoCluster
	}
	return members, cmp.Or(parallel.Each(members, func(i int, m member) error {
		live, err := h.run.Job(h.req.Log).Find(ctx, m.gvk, m.ref)
		if !object.Terminating(live) {
			members[i].live = live
		}
		return err
	})...)
}
