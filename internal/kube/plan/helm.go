package plan

import (
	"slices"
	"strings"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
)

// This file has the rules for an object that moves between a Helm release and a resource of its own.

// Helm's marks on the objects of a release.
const (
	ReleaseNameAnnotation      = "meta.helm.sh/release-name"
	ReleaseNamespaceAnnotation = "meta.helm.sh/release-namespace"
	ManagedByLabel             = "app.kubernetes.io/managed-by"
)

// ReleaseHolderPrefix begins the HolderAnnotation of an object that a Release has taken over.
const ReleaseHolderPrefix = "release-"

func isReleaseHolder(holder string) bool { return strings.HasPrefix(holder, ReleaseHolderPrefix) }

var releaseNamePath = fieldpath.MakePathOrDie("metadata", "annotations", ReleaseNameAnnotation)

// ReleaseOf returns the release that an object's annotations name, as namespace/name, or "".
func ReleaseOf(obj doc.Object) string {
	name := object.Annotation(obj, ReleaseNameAnnotation)
	if name == "" {
		return ""
	}
	return object.Annotation(obj, ReleaseNamespaceAnnotation) + "/" + name
}

// HasHelmsLabel reports whether the object has the label without which Helm does not count it as a release's.
func HasHelmsLabel(obj doc.Object) bool {
	return doc.String(obj, "metadata", "labels", ManagedByLabel) == "Helm"
}

// IsAdopted reports whether the last to take the object over was a resource other than a Release.
func IsAdopted(live doc.Object) bool {
	holder := object.Annotation(live, HolderAnnotation)
	return holder != "" && !isReleaseHolder(holder)
}

// HasResource reports whether a resource other than a Release has written to the object.
func HasResource(live doc.Object) bool {
	return IsAdopted(live) || slices.ContainsFunc(object.Managers(live), func(m field.Manager) bool {
		return strings.HasPrefix(m.Name, ClientSideManager)
	}) || slices.ContainsFunc(journal.Read(live), func(e journal.Entry) bool { return !IsHelms(field.Manager{Name: e.Manager}) })
}

// IsHelms reports whether m is the helm command or a Release.
func IsHelms(m field.Manager) bool {
	return isHelmCommand(m) || m.Subresource == "" && slices.Contains(binaryNames, m.Name)
}

func isHelmCommand(m field.Manager) bool {
	return m.Subresource == "" && strings.TrimSuffix(m.Name, ".exe") == "helm"
}

// isAdopting reports whether this is the write that takes an existing object over.
func (p *planner) isAdopting() bool { return p.Holder != "" && p.Last.Declared == nil }

// adoptsFrom reports whether this write takes the object over from the release for which m wrote. That
// includes hooks and the crds folder, which have none of Helm's marks. If Helm writes again later, it is a rival.
func (p *planner) adoptsFrom(m field.Manager) bool {
	return p.isAdopting() && IsHelms(m) || p.takesBackFrom(m)
}

// takesBackFrom reports whether m is a Release that took the object from this resource, in a move that the program has
// since given up. The user must allow existing objects to be taken over, as for a move in the other direction.
func (p *planner) takesBackFrom(m field.Manager) bool {
	return p.Options.MayAdopt && p.Scope == Whole && IsHelms(m) && !isHelmCommand(m) && isReleaseHolder(object.Annotation(p.Live, HolderAnnotation))
}

// takenByRelease reports whether a release has taken the object over since the resource got it.
// A Release says so in HolderAnnotation. The helm command leaves only its own marks.
func (in DeleteInput) takenByRelease() bool {
	holder, release := object.Annotation(in.Live, HolderAnnotation), ReleaseOf(in.Live)
	switch {
	case isReleaseHolder(holder) && (holder != in.Holder || in.Last.Inherited):
		return true
	case holder != "" && holder != in.Holder:
		return false
	case release == "" && object.Annotation(in.Live, "helm.sh/hook") != "": // Helm makes a hook anew, and a refresh then stores that one
		return in.Last.Journal.Created != 0 && !in.Last.Marks(in.Live) && slices.ContainsFunc(object.Managers(in.Live), isHelmCommand)
	case release == "": // Helm puts no marks on the CRDs of a crds folder
		return object.RefOf(in.Live).GroupKind == kinds.CRD && in.helmCameLater(object.Managers(in.Live))
	case !HasHelmsLabel(in.Live), release == ReleaseOf(in.Last.Declared):
		return false
	}
	owners, _ := field.ReadOwners(in.Live) // owners that cannot be read show nothing
	if marked := owners.Of(releaseNamePath); len(marked) > 0 && all(marked, undoesRollouts) && object.RefOf(in.Live).Kind == "Deployment" {
		return false // the marks are those of an old ReplicaSet
	}
	madeByUs := in.Holder == "" && in.Last.Journal.Created != 0 // this still tells after a refresh has stored the marks
	return madeByUs || release != ReleaseOf(in.Stored) || in.isMarkedAgain() || in.helmCameLater(owners.Of(releaseNamePath))
}

// undoesRollouts reports whether m is a name under which a rollout is undone. That copies an old ReplicaSet's annotations to its Deployment.
func undoesRollouts(m field.Manager) bool {
	return m.Operation == field.Update && slices.Contains([]string{"kubectl", "kubectl-rollout", "k9s"}, strings.TrimSuffix(m.Name, ".exe"))
}

// helmCameLater reports whether the helm command is among the managers, and has written since the resource got the object.
// A resource that applies leaves Helm no field when it adopts. For one that was imported, or is older than its journal, the times tell.
func (in DeleteInput) helmCameLater(managers []field.Manager) bool {
	return slices.ContainsFunc(object.Managers(in.Live), func(ours field.Manager) bool {
		return ours.Name == in.Manager && ours.Subresource == "" && slices.ContainsFunc(managers, func(m field.Manager) bool {
			return isHelmCommand(m) && (in.Last.Journal.Created != 0 && ours.Operation == field.Apply || ours.Time != "" && m.Time > ours.Time)
		})
	})
}

// isMarkedAgain reports whether Helm has written its annotation anew since the object was stored.
func (in DeleteInput) isMarkedAgain() bool {
	before, _ := field.ReadOwners(in.Stored) // owners that cannot be read show nothing
	now, _ := field.ReadOwners(in.Live)
	return len(before) > 0 && slices.ContainsFunc(now.Of(releaseNamePath), func(m field.Manager) bool {
		return IsHelms(m) && !slices.ContainsFunc(before.Of(releaseNamePath), func(old field.Manager) bool { return old.Name == m.Name })
	})
}

// HandOverPatch returns the merge patch that carries out HandOver. It changes no value but our own annotations.
func HandOverPatch(in DeleteInput) (doc.Object, error) {
	owners, err := field.ReadOwners(in.Live)
	if err != nil {
		return nil, err
	}
	leaves := func(m field.Manager) bool {
		return m.Subresource == "" && m.Name == in.Manager || IsKeeper(m) || m.Operation == field.Update && slices.Contains(clientSideNames, m.Name)
	}
	ours := owners.HeldBy(leaves)
	owners = owners.Revoke(leaves, ours)
	// A Helm that applies server-side owns all that it declares already, and would prune the rest if it were given it.
	if i := slices.IndexFunc(owners, func(e field.Entry) bool { return IsHelms(e.Manager) && e.Operation == field.Update }); i >= 0 {
		owners = owners.Grant(owners[i].Manager, ours)
	}
	entries, err := owners.Encode()
	annotations := doc.Object{journal.Key(in.Manager): nil}
	if IsAdopted(in.Live) {
		annotations[HolderAnnotation] = nil
	}
	return doc.Object{"metadata": doc.Object{
		"annotations": annotations, "managedFields": entries, "resourceVersion": object.ResourceVersion(in.Live),
	}}, err
}
