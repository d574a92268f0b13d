package ready

import (
	"slices"

	"tenon/internal/doc"
	"tenon/internal/kube/object"
)

func phaseIn(phases ...string) rule {
	return func(obj doc.Object, _ Surroundings) Verdict {
		if phase := doc.String(obj, "status", "phase"); !slices.Contains(phases, phase) {
			return waiting("it is %s, not %s", phase, phases[0])
		}
		return Verdict{}
	}
}

// StorageClassOf names the class that Surroundings.StorageClass should hold, if any.
func StorageClassOf(obj doc.Object) string {
	if object.RefOf(obj).GroupKind.String() != "PersistentVolumeClaim" {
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

func crd(obj doc.Object, _ Surroundings) Verdict {
	switch names := condition(obj, "NamesAccepted"); {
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
