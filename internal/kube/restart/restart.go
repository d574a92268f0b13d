// Package restart decides when a workload's pods restart because a ConfigMap or a Secret that they read has new data.
// It does no I/O.
//
// Such a source has a Revision, which is the time of its last change and so says nothing about its data. A workload
// has a Mark for each source, which is the revision that its pods were started with. Both are kept in the state.
// The pods restart while a revision is later than its mark, so a run that dies between the two writes leaves the restart due.
package restart

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
	"tenon/internal/kube/object"
)

// Annotation turns the restarts on with "true", and off with "false". It can stand on a workload, on its pod template or on a source.
const Annotation = "tenon/restartOnChange"

// Trigger is the annotation of the pod template whose new value restarts the pods.
const Trigger = "tenon/restartedFor"

var (
	// TriggerPath is the field that Trigger is.
	TriggerPath = fieldpath.MakePathOrDie("spec", "template", "metadata", "annotations", Trigger)
	// TriggerKeys is the same, as the keys of a document.
	TriggerKeys = []string{"spec", "template", "metadata", "annotations", Trigger}
)

// A Revision says when a source last got new data, in milliseconds since 1970. It is zero if no such time is known.
type Revision struct {
	At int64 `json:"at"`
	// IsFirst is set if the source was created then.
	IsFirst bool `json:"first,omitempty"`
}

// A Mark says that a workload's pods have a source's data as of some time.
type Mark struct {
	At int64 `json:"at"`
	// IsAssumed is set if the source's revision was not known, so that At is when the workload began to read it.
	IsAssumed bool `json:"assumed,omitempty"`
}

// Marks holds a workload's marks by keys such as Secret/db. A missing one is older than any revision.
type Marks map[string]Mark

// Memory is what the state keeps: a source's revision, or a workload's marks.
type Memory struct {
	Revision Revision `json:"revision,omitzero"`
	Marks    Marks    `json:"reads,omitempty"`
}

// A Source is a ConfigMap or a Secret of the program.
type Source struct {
	Revision Revision
	// Choice is the value of its Annotation.
	Choice string
	// IsMutable is set under enableConfigMapMutable or enableSecretMutable, which people set in order not to restart.
	IsMutable bool
	// Resource names the resource that writes it.
	Resource string
}

// A Workload is an object that Rolls.
type Workload struct {
	// Now is what the program declares, and Last what it declared last time. Live is nil if the object does not exist yet.
	Now, Last, Live doc.Object
	Marks           Marks
	// Since is the time as of which the pods are taken to have the sources that Last does not read.
	Since int64
	// InChart is set if a chart has rendered it.
	InChart bool
	// Release, if set, names the resource of its Helm release.
	Release string
}

// A Plan says whether a workload's pods restart, and what that means for them.
type Plan struct {
	// Causes lists the sources whose data is newer than the pods. With none, nothing restarts.
	Causes []object.Ref
	// Trigger is the new value for that annotation. The same revisions give the same value, so a repeated write restarts nothing.
	Trigger string
	Effect  Effect
	// Marks is to be stored once the workload is written.
	Marks Marks
}

// Plan is given the sources that are known. One that is not restarts nothing.
func (w Workload) Plan(sources map[object.Ref]Source) Plan {
	p, before := Plan{Marks: Marks{}}, Reads(w.Last)
	var reasons []string
	for _, r := range Reads(w.Now) {
		mark := w.Marks[r.key()]
		if !slices.ContainsFunc(before, func(old Reference) bool { return old.key() == r.key() }) {
			mark = Mark{At: w.Since, IsAssumed: true}
		}
		if source, isKnown := sources[r.Ref]; isKnown {
			if w.Live != nil && isStale(mark, r, source.Revision) && w.RestartsFor(source) {
				p.Causes = append(p.Causes, r.Ref)
				reasons = append(reasons, r.key()+" "+time.UnixMilli(source.Revision.At).UTC().Format(time.RFC3339Nano))
			}
			mark = Mark{At: source.Revision.At}
		}
		if mark != (Mark{}) {
			p.Marks[r.key()] = mark
		}
	}
	if p.Causes != nil {
		p.Trigger, p.Effect = strings.Join(reasons, ", "), w.effect()
	}
	return p
}

// MayRestart reports whether the workload would restart for new data in a source that has no say in it.
func (w Workload) MayRestart() bool { return w.Live != nil && w.RestartsFor(Source{}) }

// HasNewTemplate reports whether the program has changed the pod template, so that the pods restart anyway.
// A release keeps too little of its workloads to tell.
func (w Workload) HasNewTemplate() bool {
	return w.Release == "" && len(doc.Compare(doc.Map(w.Last, "spec", "template"), doc.Map(w.Now, "spec", "template"))) > 0
}

// After returns the workload as it is once the plan has been carried out.
func (w Workload) After(p Plan) Workload {
	w.Last, w.Marks = w.Now, p.Marks
	if w.Live == nil {
		w.Live = w.Now
	}
	return w
}

func isStale(mark Mark, r Reference, revision Revision) bool {
	havePodsWaited := revision.IsFirst && mark.IsAssumed && !r.IsOptional // they cannot have started before the source was there
	return revision.At > mark.At && !havePodsWaited
}

// RestartsFor reports whether the restarts are on for the workload and a source.
func (w Workload) RestartsFor(source Source) bool {
	if choice := prevailing(source.Choice, ChoiceOf(w.Now)); choice != "" {
		return choice == "true"
	}
	return !w.InChart && !source.IsMutable && !w.hasReloader()
}

// ChoiceOf returns the value of the Annotation on an object or on its pod template, or "".
func ChoiceOf(obj doc.Object) string {
	return prevailing(object.Annotation(obj, Annotation), object.Annotation(doc.Map(obj, "spec", "template"), Annotation))
}

// prevailing returns the one of two values of the Annotation that counts.
func prevailing(a, b string) string {
	if b == "false" {
		return b
	}
	return cmp.Or(a, b)
}

// hasReloader reports whether Stakater's Reloader restarts the workload. Somebody else may have added its
// annotations, and where it manages all workloads, only its note of the last restart shows that.
func (w Workload) hasReloader() bool {
	for _, obj := range []doc.Object{w.Now, w.Live} {
		for _, holder := range []doc.Object{obj, doc.Map(obj, "spec", "template")} {
			for key, value := range doc.Map(holder, "metadata", "annotations") {
				if domain, _, _ := strings.Cut(key, "/"); strings.HasSuffix(domain, "reloader.stakater.com") && value != "false" {
					return true
				}
			}
		}
	}
	return false
}

// CheckAnnotation returns an error if an object's Annotation has a value that means nothing.
func CheckAnnotation(obj doc.Object) error {
	for _, holder := range []doc.Object{obj, doc.Map(obj, "spec", "template")} {
		if text := object.Annotation(holder, Annotation); text != "" && text != "true" && text != "false" {
			return fmt.Errorf(`annotation %s: %q is neither "true" nor "false"`, Annotation, text)
		}
	}
	return nil
}
