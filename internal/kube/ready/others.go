package ready

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"tenon/internal/doc"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
)

func phaseIn(phases ...string) rule {
	return func(obj doc.Object, _ Surroundings) Verdict {
		if phase := doc.String(obj, "status", "phase"); phase == "" {
			return noStatus
		} else if !slices.Contains(phases, phase) {
			return waiting("it is %s, not %s", phase, phases[0])
		}
		return Verdict{}
	}
}

// StorageClassOf names the class that Surroundings.StorageClass should hold, if any.
func StorageClassOf(obj doc.Object) string {
	if object.RefOf(obj).GroupKind != kinds.Claim {
		return ""
	}
	return doc.String(obj, "spec", "storageClassName")
}

func claim(obj doc.Object, around Surroundings) Verdict {
	switch {
	case doc.String(obj, "status", "phase") == "Lost":
		return failed("its volume is lost")
	case doc.String(around.StorageClass, "volumeBindingMode") == "WaitForFirstConsumer":
		return Verdict{} // it binds only once a pod uses it
	}
	return phaseIn("Bound")(obj, around)
}

func crd(obj doc.Object, around Surroundings) Verdict {
	switch names := condition(obj, "NamesAccepted"); {
	case doc.String(names, "status") == "False" && around.isOldNews(obj, "NamesAccepted", 5*time.Second):
		return waiting("%s", Describe(names))
	case doc.String(names, "status") == "False":
		return failed("%s", Describe(names))
	case !holds(obj, "Established"):
		return waiting("it is not established yet")
	}
	return Verdict{}
}

func secret(obj doc.Object, _ Surroundings) Verdict {
	if doc.String(obj, "type") == "kubernetes.io/service-account-token" && doc.String(obj, "data", "token") == "" {
		return waiting("its token has not been issued yet")
	}
	return Verdict{}
}

func quota(obj doc.Object, _ Surroundings) Verdict {
	if len(doc.Compare(doc.Map(obj, "spec", "hard"), doc.Map(obj, "status", "hard"))) > 0 {
		return waiting("its limits are not enforced yet")
	}
	return Verdict{}
}

// byKstatus judges a built-in kind that has a status and no rule, such as a ReplicaSet.
func byKstatus(obj doc.Object, _ Surroundings) Verdict {
	result, err := status.Compute(&unstructured.Unstructured{Object: obj})
	switch {
	case err != nil:
		return waiting("its status cannot be read: %v", err)
	case result.Status == status.CurrentStatus:
		return Verdict{}
	case result.Status == status.FailedStatus:
		return failed("%s", result.Message)
	}
	return waiting("%s", cmp.Or(result.Message, "its status does not say that it is ready"))
}
