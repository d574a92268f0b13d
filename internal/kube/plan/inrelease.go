package plan

import (
	"crypto/sha256"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"tenon/internal/doc"
	"tenon/internal/kube/object"
)

// InRelease returns the scope in which the Helm release with the given namespace/name deletes one of its objects.
func InRelease(id string) Scope { return inRelease{id: id} }

type inRelease struct {
	whole
	id string
}

// delete goes by Helm's annotations alone. Controllers often overwrite its label.
func (r inRelease) delete(in DeleteInput) DeletePlan {
	switch of := ReleaseOf(in.Live); {
	case IsAdopted(in.Live), of != r.id && of != "", IsHeldByOtherRelease(in.Live, r.id):
		return DeletePlan{Outcome: Spare, Reason: "it is not deleted, because another resource or release has it now"}
	case of == "":
		return DeletePlan{Outcome: Spare, Warning: "it is not deleted, because its annotations no longer give it to this release"}
	case HasKeepPolicy(in.Live):
		return DeletePlan{Outcome: Spare, Reason: "it is not deleted, because its helm.sh/resource-policy is keep"}
	}
	return DeletePlan{Outcome: RemoveObject, Propagation: metav1.DeletePropagationBackground}
}

// ReleaseHolder begins the HolderAnnotation of an object that the release with the given namespace/name has taken over.
func ReleaseHolder(id string) string {
	return fmt.Sprintf("%s%.4x-", ReleaseHolderPrefix, sha256.Sum256([]byte(id)))
}

// IsHeldByOtherRelease reports whether another release has taken the object over, though it may not have written it yet.
func IsHeldByOtherRelease(live doc.Object, id string) bool {
	holder := object.Annotation(live, HolderAnnotation)
	namesRelease := isReleaseHolder(holder) && strings.Count(holder, "-") == 2
	return namesRelease && !strings.HasPrefix(holder, ReleaseHolder(id))
}

// HasKeepPolicy reports whether an object asks Helm to leave it when its release goes.
func HasKeepPolicy(obj doc.Object) bool {
	return strings.EqualFold(strings.TrimSpace(object.Annotation(obj, "helm.sh/resource-policy")), "keep")
}
