package plan

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/resize"
)

// A DeleteOutcome is what the delete of a resource does to its object.
type DeleteOutcome int

// The outcomes of a delete.
const (
	// Spare leaves the cluster as it is: the object has gone, or is somebody else's now.
	Spare DeleteOutcome = iota
	// RemoveObject deletes the object.
	RemoveObject
	// Withdraw removes our fields, gives back what they overwrote, and leaves the object.
	Withdraw
	// Refuse fails, and leaves the object on the cluster and in the state.
	Refuse
	// HandOver leaves the object as it is, and gives up our fields: a Helm release or another resource has it now.
	HandOver
)

// DeleteInput is all that the plan for a delete depends on.
type DeleteInput struct {
	Scope Scope
	// Stored is the object as the state has it. Live is the one that has its name now, or nil.
	Stored, Live doc.Object
	Last         Memory
	// Manager is the resource's field manager, and Holder its token if it adopted the object.
	Manager, Holder string

	// Wanted is set if the program declares the object under another resource, whose create has not succeeded.
	Wanted bool
	// Needed, if set, says what else in the program has the object and goes on with it.
	Needed string
	// Objection, if set, is the reason to keep the object because the dry run of its replacement has failed.
	Objection string
	// Cascade is what would go with the object, and Guard is the setting deleteGuard.
	Cascade Cascade
	Guard   Guard
}

// A DeletePlan says what a delete does.
type DeletePlan struct {
	Outcome DeleteOutcome
	// Reason, if set, tells the user why the object is not deleted.
	Reason string
	// Warning, if set, says what else goes with a removed object.
	Warning string
	// Propagation says what becomes of a removed object's dependents.
	Propagation metav1.DeletionPropagation
	// Wait is set if the delete is over only once the removed object has gone.
	Wait bool
}

// Delete returns the plan for deleting a resource.
func Delete(in DeleteInput) DeletePlan {
	if in.Live == nil {
		return DeletePlan{Outcome: Spare}
	}
	return in.Scope.delete(in)
}

func (whole) delete(in DeleteInput) DeletePlan {
	holder := object.Annotation(in.Live, HolderAnnotation)
	switch {
	case !in.isSameObject():
		return spareNamesake
	case in.takenByRelease():
		if in.Wanted { // the release has failed, so the program may yet go back to this resource
			return DeletePlan{Outcome: Refuse, Reason: WantedReason}
		}
		return DeletePlan{Outcome: HandOver, Reason: "a Helm release has taken the object over, so it is not deleted"}
	case strings.HasPrefix(in.Holder, KeptHolderPrefix):
		return DeletePlan{Outcome: Spare, Reason: "it is not deleted, because this resource found it there, kept by helm.sh/resource-policy. If nobody needs it, run: " + object.RefOf(in.Live).Command("kubectl", "delete")}
	case holder == "" || holder == in.Holder:
		return in.removeOrRefuse()
	}
	const adopted = "another resource has adopted the object, so it is not deleted"
	// If the adopter writes under our own manager's name, there is nothing of ours to withdraw.
	owners, _ := field.ReadOwners(in.Live) // if they are unreadable, the withdrawal says so
	if slices.ContainsFunc(owners.Of(HolderPath), func(m field.Manager) bool { return m.Name == in.Manager }) {
		return DeletePlan{Outcome: Spare, Reason: adopted}
	}
	return DeletePlan{Outcome: Withdraw, Reason: adopted}
}

// delete also withdraws from a target that was restored from a backup, which has a new UID but our fields.
func (patch) delete(in DeleteInput) DeletePlan {
	if !in.isSameObject() && !in.Last.Marks(in.Live) {
		return spareNamesake
	}
	return DeletePlan{Outcome: Withdraw}
}

var spareNamesake = DeletePlan{Outcome: Spare, Reason: "it is gone already; the object that now has its name is left alone"}

// isSameObject reports whether the live object is the stored one. The earliest state has no UID to tell by.
func (in DeleteInput) isSameObject() bool {
	return object.UID(in.Stored) == "" || object.UID(in.Stored) == object.UID(in.Live) || resize.Replaces(in.Live, object.UID(in.Stored))
}

// WantedReason is why an object that the program still declares is not deleted.
const WantedReason = "it is not deleted, because the program still declares it under another resource, which this run could not create. " +
	"If the resource was renamed, give the new one the old name in its aliases option, and run the command again. " +
	"To move objects into or out of a Helm release, set the provider's upsertExistingObjects"

func (in DeleteInput) removeOrRefuse() DeletePlan {
	p, ref, guard := removal(in.Last.Declared), object.RefOf(in.Live), in.Guard.For(in.Live, in.Last.Declared)
	switch {
	case object.Terminating(in.Live): // nothing can keep it now
	case in.Wanted:
		return DeletePlan{Outcome: Refuse, Reason: WantedReason}
	case in.isDataOfUnknownHook():
		return DeletePlan{Outcome: Spare, Warning: "it is not deleted, because it can hold data, and the chart may have left it out only since its hook event " +
			"is one that Helm does not know. If nobody needs it, run: " + object.RefOf(in.Live).Command("kubectl", "delete")}
	case in.Needed != "":
		return DeletePlan{Outcome: HandOver, Reason: "the object is not deleted, because " + in.Needed}
	case in.Objection != "":
		return DeletePlan{Outcome: Refuse, Reason: in.Objection}
	case in.Cascade.IsRefusedBy(guard):
		return DeletePlan{Outcome: Refuse, Reason: in.Cascade.Refusal(ref, guard)}
	default:
		p.Warning = in.Cascade.Warning(ref)
	}
	return p
}

// isDataOfUnknownHook reports whether the object holds data, and was declared as a hook for an event such as Helm 2's crd-install.
// A chart's render drops those, as Helm's does, though the chart still has them.
func (in DeleteInput) isDataOfUnknownHook() bool {
	return kinds.Of(object.RefOf(in.Live).GroupKind).HoldsData && object.HasUnknownHookEvent(in.Last.Declared)
}

// removal follows the annotations that the object was declared with.
func removal(declared doc.Object) DeletePlan {
	skipsWait := object.Annotation(declared, SkipAwaitAnnotation) == "true" && kinds.Of(object.RefOf(declared).GroupKind).SkipAwaitCoversDelete
	p := DeletePlan{Outcome: RemoveObject, Propagation: metav1.DeletePropagationForeground, Wait: !skipsWait}
	switch strings.ToLower(object.Annotation(declared, PropagationAnnotation)) {
	case "background":
		p.Propagation = metav1.DeletePropagationBackground
	case "orphan":
		p.Propagation = metav1.DeletePropagationOrphan
	}
	return p
}

// String names the outcome for the debug log.
func (o DeleteOutcome) String() string {
	return [...]string{Spare: "spare", RemoveObject: "remove", Withdraw: "withdraw", Refuse: "refuse", HandOver: "hand over"}[o]
}
