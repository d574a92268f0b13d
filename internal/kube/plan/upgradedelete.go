package plan

import (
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
	case IsAdopted(in.Live), of != r.id && of != "":
		return DeletePlan{Outcome: Spare, Reason: "it is not deleted, because another resource or release has it now"}
	case of == "":
		return DeletePlan{Outcome: Spare, Warning: "it is not deleted, because its annotations no longer give it to this release"}
	case HasKeepPolicy(in.Live):
		return DeletePlan{Outcome: Spare, Reason: "it is not deleted, because its helm.sh/resource-policy is keep"}
	}
	return DeletePlan{Outcome: RemoveObject, Propagation: metav1.DeletePropagationBackground}
}

// HasKeepPolicy reports whether an object asks Helm to leave it when its release goes.
func HasKeepPolicy(obj doc.Object) bool {
	return strings.EqualFold(strings.TrimSpace(object.Annotation(obj, "helm.sh/resource-policy")), "keep")
}
