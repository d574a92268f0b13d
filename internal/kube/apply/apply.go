// Package apply carries plans out on a cluster.
package apply

import (
	"context"
	"time"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/finding"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/report"
)

// A Job is one operation on one resource.
type Job struct {
	Cluster *cluster.Cluster
	Report  report.Reporter
	Scope   plan.Scope
	Writer  Writer
	// Source is the resource, as its journal and its generated field managers name it.
	Source journal.Source
	// Manager is the field manager to write as. If it is empty, one is generated.
	Manager string
	Options plan.Options
	// Secrets and StoredSecrets list the positions of the secret values in the inputs and in the stored object.
	Secrets, StoredSecrets []doc.Path
	// Annotate, if set, words the hints that ask for an annotation.
	Annotate finding.Annotate
	// Began is when the operation began.
	Began time.Time
	// Timeout is the user's limit for the operation, or 0.
	Timeout time.Duration
	// ConfirmAbsence is called before the job acts on finding its object gone, or another
	// object in its place. It returns an error unless this is the cluster that the object was on.
	ConfirmAbsence func(context.Context) error
	// Holder is the resource's token, if it adopted its object; see plan.HolderAnnotation.
	Holder string
	// Released, if set, returns an object that is being adopted as its Release declared it, or nil.
	Released func(ctx context.Context, live doc.Object) (doc.Object, error)
	// FreshSchema says that the kind's CRD was written in this run, and may not be in force yet.
	FreshSchema bool
	// WillExpand, if set, reports whether the run gives a StorageClass allowVolumeExpansion.
	WillExpand func(class string) bool
	// ResizesInRelease lets Upgrade make a StatefulSet again for the sake of its claim templates.
	ResizesInRelease bool
	// Redeclared, if set, gives what a CRD's own chart declares for one of its objects in this run, or nil if the chart deletes it.
	Redeclared func(object.Ref) (declared doc.Object, isCharts bool)
	// Lenient has TryCreate judge an object as Helm would send it: an unknown field is then only a warning.
	Lenient bool
}

// A Result is what a write leaves behind. Live is nil if nothing was written;
// it can be set beside an error, and must then be stored all the same.
type Result struct {
	Resource cluster.Resource
	Live     doc.Object
	// Before is the object as the write found it, or nil if it was created.
	Before doc.Object
	Memory plan.Memory
	Holder string
	// Complete reports that our manager now holds every declared field.
	Complete bool
}

func (j Job) write(force bool) cluster.Write {
	return cluster.Write{Manager: j.Manager, Force: force, DryRun: j.Writer.dryRun()}
}

// guarded returns the body with the live object's UID, so that it can neither
// create the object nor reach a later one of the same name; with lock, also with
// its resourceVersion.
func guarded(body, live doc.Object, lock bool) doc.Object {
	metadata := doc.Object{"uid": object.UID(live)}
	if lock {
		metadata["resourceVersion"] = doc.String(live, "metadata", "resourceVersion")
	}
	return doc.Overlay(body, doc.Object{"metadata": metadata})
}
