// Package ready judges whether an object is ready. The verdict is a function of
// live objects alone, never of the events that led to them. It does no I/O.
package ready

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/doc"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
)

// A State is how far an object has come.
type State int

// The states.
const (
	Ready State = iota
	// Waiting can still become Ready with no change to the object.
	Waiting
	// Failed cannot.
	Failed
	// Suspended is an object that its controller has been told to leave alone. It is not ready, and no wait would change that.
	Suspended
)

// Severity is higher for a worse state.
func (s State) Severity() int { return slices.Index([]State{Ready, Suspended, Waiting, Failed}, s) }

// A Verdict is a state and, unless that is Ready, the reason.
type Verdict struct {
	State  State
	Reason string
}

// EndsWait reports whether a wait has nothing more to expect, and no failure to report.
func (v Verdict) EndsWait() bool { return v.State == Ready || v.State == Suspended }

// Surroundings are what a rule may need besides the object.
type Surroundings struct {
	// Pods are those of the object's namespace. They explain a wait or end a
	// hopeless one, but never make an object ready, so they may be left out.
	Pods []doc.Object
	// EndpointSlices include a Service's own, unless NoEndpoints says
	// that they may not be read.
	EndpointSlices []doc.Object
	NoEndpoints    bool
	// StorageClass is a claim's class, if it could be read.
	StorageClass doc.Object
	// TimeoutSeconds is the limit that the user set, if any.
	TimeoutSeconds int64
	// ToCompletion makes a Pod ready only once it has succeeded.
	ToCompletion bool
	// AllKinds also judges the kinds that have no rule: by the user's Rows, by Tenon's, or else by their conventional conditions.
	AllKinds bool
	Rows     kinds.HealthRows
	// StatusIsOptional says that nothing in the kind's definition suggests that a controller reports on it.
	StatusIsOptional bool
	// Children may include those that the object owns. They only explain a wait.
	Children []doc.Object
	// AsHelm also counts as ready whatever Helm 3 does.
	AsHelm bool
	// Queued says that a Job which is suspended is not meant to stay so, but waits for its turn.
	Queued bool
	// Before, if set, is the object as it was when the wait began, which was Waited ago.
	Before doc.Object
	Waited time.Duration
}

type rule func(obj doc.Object, around Surroundings) Verdict

// rules holds the rule behind each name in the table of kinds.
var rules = map[kinds.Readiness]rule{
	kinds.ClaimBound:           claim,
	kinds.CRDEstablished:       crd,
	kinds.DaemonSetRolledOut:   withPods(daemonSet),
	kinds.DeploymentRolledOut:  withPods(deployment),
	kinds.IngressHasAddress:    ingress,
	kinds.JobComplete:          withPods(job),
	kinds.NamespaceActive:      phaseIn("Active"),
	kinds.PodReady:             pod,
	kinds.QuotaEnforced:        quota,
	kinds.ReplicasAvailable:    replicationController,
	kinds.ServiceHasEndpoints:  service,
	kinds.StatefulSetRolledOut: withPods(statefulSet),
	kinds.TokenIssued:          secret,
	kinds.VolumeAvailable:      phaseIn("Available", "Bound", "Released"),
}

// HasRule reports whether the kind has a rule of its own.
func HasRule(kind schema.GroupKind) bool { return kinds.Of(kind).Readiness != kinds.ReadyAtOnce }

// Judge returns the object's state. A kind with no rule is ready once it exists.
func Judge(obj doc.Object, around Surroundings) Verdict {
	judge := around.ruleFor(obj)
	switch {
	case around.AsHelm && readyForHelm(obj):
		return Verdict{}
	case object.Terminating(obj) && !HasFinished(obj) && (judge != nil || around.AllKinds):
		return failed("it is being deleted")
	case judge == nil:
		return Verdict{}
	}
	return judge(obj, around)
}

// HasFinished reports whether the object is a Job that has run to its end. Its outcome
// stands though it is deleted, as ttlSecondsAfterFinished has it be.
func HasFinished(obj doc.Object) bool {
	return object.RefOf(obj).GroupKind == kinds.Job && (holds(obj, "Complete") || holds(obj, "Failed"))
}

func waiting(format string, args ...any) Verdict {
	return Verdict{Waiting, fmt.Sprintf(format, args...)}
}

func failed(format string, args ...any) Verdict {
	return Verdict{Failed, fmt.Sprintf(format, args...)}
}

// condition returns the entry of status.conditions with the given type, or nil.
func condition(obj doc.Object, kind string) doc.Object {
	for _, c := range doc.List(obj, "status", "conditions") {
		if strings.EqualFold(doc.String(c, "type"), kind) {
			return doc.Map(c)
		}
	}
	return nil
}

// isOldNews reports whether a condition is still as it was before the wait, and has had less than the grace to change.
// The run that is waiting may just have removed its cause.
func (around Surroundings) isOldNews(obj doc.Object, kind string, grace time.Duration) bool {
	return around.Waited < grace && reflect.DeepEqual(condition(around.Before, kind), condition(obj, kind))
}

func holds(obj doc.Object, kind string) bool {
	return doc.String(condition(obj, kind), "status") == "True"
}

// Describe joins the reason and the message of a condition, a container's state or an event.
func Describe(state doc.Object) string {
	reason, message := doc.String(state, "reason"), strings.TrimSpace(doc.String(state, "message"))
	if reason == "" || message == "" {
		return reason + message
	}
	return reason + ": " + message
}

// Listing puts reasons, each of which may have several lines, under a title. It leaves out what would not fit on a screen.
func Listing(title string, reasons []string) string {
	const most = 20
	if len(reasons) > most {
		reasons = append(reasons[:most:most], fmt.Sprintf("and %d more", len(reasons)-most))
	}
	return strings.ReplaceAll(title+"\n"+strings.Join(reasons, "\n"), "\n", "\n  ")
}
