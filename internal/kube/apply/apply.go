// Package apply carries plans out on a cluster, and waits for the result.
package apply

import (
	"context"
	"time"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/ready"
)

// A Reporter tells the user what is going on.
type Reporter interface {
	// Status replaces the resource's progress line.
	Status(text string)
	Info(text string)
	Warn(text string)
}

// A Job is one operation on one resource.
type Job struct {
	Cluster *cluster.Cluster
	Report  Reporter
	// Patch is set for a resource that owns some fields of another's object.
	Patch bool
	// Stack names the stack, for the generated field managers' names.
	Stack string
	// Manager is the field manager to write as. If it is empty, one is generated.
	Manager string
	Options plan.Options
	// Secrets lists the positions in the inputs that messages must not show.
	Secrets []doc.Path
	// Preview turns every write into a dry run.
	Preview bool
	// Timeout is the user's limit for the operation's wait, or 0.
	Timeout time.Duration
	// Holder is the resource's token, if it adopted its object; see plan.HolderAnnotation.
	Holder string
	// FreshSchema says that the kind's CRD was written in this run, and may not be in force yet.
	FreshSchema bool
	// ClientSide writes by POST and merge patch, for a program that has turned server-side apply off.
	ClientSide bool
	// Around holds the instructions for the readiness rules.
	Around ready.Surroundings
}

// A Result is what a write leaves behind. Live is nil if nothing was written;
// it can be set beside an error, and must then be stored all the same.
type Result struct {
	Resource cluster.Resource
	Live     doc.Object
	Memory   plan.Memory
	Holder   string
	// Complete reports that our manager now holds every declared field.
	Complete bool
}

// KindOf returns what a plan needs to know about a resource.
func KindOf(ctx context.Context, r cluster.Resource) (plan.Kind, error) {
	shape, err := r.Shape(ctx)
	return plan.Kind{Shape: shape, HasStatus: r.HasStatus, HasScale: r.HasScale}, err
}

func (j Job) write(force bool) cluster.Write {
	return cluster.Write{Manager: j.Manager, Force: force, DryRun: j.Preview}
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
