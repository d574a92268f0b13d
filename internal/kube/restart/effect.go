package restart

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/intstr"

	"tenon/internal/doc"
	"tenon/internal/kube/object"
)

// An Effect is what a new pod template does to a workload's pods.
type Effect int

// The effects.
const (
	// Rolling replaces the pods a few at a time.
	Rolling Effect = iota
	// Recreated stops all the pods before it starts any.
	Recreated
	// Unavailable is a rolling update that may take every pod away at once, as it does the only pod of a StatefulSet.
	Unavailable
	// Paused, OnDelete and Partitioned leave some or all of the pods running with the old data.
	Paused
	OnDelete
	Partitioned
	// NoPods is for a workload that is scaled to zero.
	NoPods
)

func (w Workload) effect() Effect {
	kind, spec := object.RefOf(w.Now).Kind, doc.Overlay(doc.Map(w.Live, "spec"), doc.Map(w.Now, "spec"))
	replicas, isCounted := spec["replicas"].(int64)
	if live, has := doc.At(w.Live, "spec", "replicas").(int64); has && replicas == doc.Int(w.Last, "spec", "replicas") {
		replicas = live // an autoscaler may have it
	}
	switch {
	case isCounted && replicas == 0:
		return NoPods
	case doc.Bool(spec, "paused"):
		return Paused
	case doc.String(spec, "updateStrategy", "type") == "OnDelete":
		return OnDelete
	case doc.Int(spec, "updateStrategy", "rollingUpdate", "partition") > 0:
		return Partitioned
	case doc.String(spec, "strategy", "type") == "Recreate":
		return Recreated
	case kind == "Deployment" && isCounted && mostUnavailable(spec, replicas) >= replicas,
		kind == "StatefulSet" && isCounted && max(1, doc.Int(spec, "updateStrategy", "rollingUpdate", "maxUnavailable")) >= replicas,
		doc.String(spec, "updateStrategy", "rollingUpdate", "maxUnavailable") == "100%":
		return Unavailable
	}
	return Rolling
}

// mostUnavailable returns how many pods a Deployment's rolling update may take away at once.
func mostUnavailable(spec doc.Object, replicas int64) int64 {
	scaled := func(key string, roundUp bool) int64 {
		limit := intstr.FromString("25%")
		if v := doc.At(spec, "strategy", "rollingUpdate", key); v != nil {
			limit = intstr.Parse(fmt.Sprint(v))
		}
		n, _ := intstr.GetScaledValueFromIntOrPercent(&limit, int(replicas), roundUp) // the server refuses a bad one
		return int64(n)
	}
	if scaled("maxSurge", true) == 0 {
		return max(1, scaled("maxUnavailable", false))
	}
	return scaled("maxUnavailable", false)
}

// Announce tells the user of the restart, if there is one.
func (p Plan) Announce(log interface {
	Info(string)
	Warn(string)
}) {
	switch text, isWarning := p.message(); {
	case p.Causes == nil:
	case isWarning:
		log.Warn(text)
	default:
		log.Info(text)
	}
}

func (p Plan) message() (text string, isWarning bool) {
	names := make([]string, len(p.Causes))
	for i, ref := range p.Causes {
		names[i] = ref.String()
	}
	cause := "the data of " + strings.Join(names, " and ") + " has changed"
	const wayOut = ". To leave the pods running with the old data, add the annotation " + Annotation + `: "false"`
	switch p.Effect {
	case Recreated:
		return "its pods restart, because " + cause + ". That means downtime, since its strategy is Recreate" + wayOut, true
	case Unavailable:
		return "its pods restart, because " + cause + ". That means downtime, since no pod stays in service meanwhile" + wayOut, true
	case Paused:
		return cause + ", but it is paused, so its pods restart only once it is resumed", true
	case OnDelete:
		return cause + ", but its update strategy is OnDelete, so each pod gets the new data only once you delete it", true
	case Partitioned:
		return cause + ", so the pods from its partition upwards restart. Those below it keep the old data", true
	case NoPods:
		return cause + ", which its pod template records. It has no pod to restart", false
	default:
		return "its pods get a rolling restart, because " + cause, false
	}
}
