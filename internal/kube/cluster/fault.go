package cluster

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// A Fault is the reason that a request failed. Classify works it out once, and
// every decision about an error goes by it, never by the error's text.
type Fault int

// The faults. FaultOf gives Other for nil, and for an error that is none of these.
const (
	Other Fault = iota

	// Unreachable means that the cluster has not answered at all in this run.
	Unreachable
	// ConnectionLost means that a connection which worked earlier has broken. A write may have been stored.
	ConnectionLost
	// Transient is a failure of the server or a proxy that usually passes. A write may have been stored.
	Transient
	// Unanswered means that a request ran out of time, on a cluster that has answered others. A write may have been stored.
	Unanswered
	// Foreign means that the answer is not an API server's, so it says nothing about the cluster. A write may have been stored.
	Foreign
	// WebhookDown means that the server could not call an admission webhook.
	WebhookDown

	// Unauthorized means that the server did not accept the credentials.
	Unauthorized
	// Denied means that the account lacks a permission.
	Denied
	// Rejected means that a policy, a webhook or a quota forbids the object.
	Rejected
	// NoServiceAccount means that a Pod's account does not exist. A new namespace gets its default one a moment later.
	NoServiceAccount

	// NotServed means that the cluster has no such kind in the version asked for. The error is a NotServedError.
	NotServed
	// NotFound is any other 404. A write gets one if its namespace or its API version is missing.
	NotFound
	// AlreadyExists is the answer to a POST for a name that is in use.
	AlreadyExists
	// Changed means that the object changed, went or was made anew since we read it.
	Changed
	// FieldConflict means that an apply would change a field that another manager owns.
	FieldConflict

	// Malformed means that the body has an unknown field, a wrong type or a repeated list key.
	Malformed
	// Invalid means that the server's validation refused a value.
	Invalid
	// VersionOnCreate means that the kind's storage refuses a resourceVersion in a new object, as that of Services does in Kubernetes 1.22.
	VersionOnCreate
	// NoDryRun means that a webhook with side effects cannot take part in a dry run.
	NoDryRun

	// VersionRemoved means that some manager's entry names a version that the CRD no longer has.
	VersionRemoved
	// VersionLacksField means that the object has a field that some manager's version lacks.
	// That happens only to a CRD with no conversion, in which a field has the same path in every version.
	VersionLacksField
)

// Offline reports whether no answer came from the cluster.
func (f Fault) Offline() bool { return f == Unreachable || f == ConnectionLost }

// Passing reports whether the same request may well work a moment later. If it was a write, it may have been stored.
func (f Fault) Passing() bool {
	return f == Transient || f == ConnectionLost || f == Unanswered || f == Foreign
}

// Forbidden reports whether the server answered 403, for whatever reason.
func (f Fault) Forbidden() bool { return f == Denied || f == Rejected || f == NoServiceAccount }

// BadContent reports whether the server found the body itself wrong.
func (f Fault) BadContent() bool { return f == Malformed || f == Invalid }

// An Error is a failed request. Its text includes the way out, where there is a known one.
type Error struct {
	Fault Fault
	text  string
	cause error
}

func (e *Error) Error() string { return e.text }
func (e *Error) Unwrap() error { return e.cause }

// FaultOf returns the fault of an error from this package, however it was wrapped since.
func FaultOf(err error) Fault {
	if classified, is := errors.AsType[*Error](err); is {
		return classified.Fault
	}
	return Other
}

// Causes returns the fields that the server's refusal names.
func Causes(err error) []metav1.StatusCause {
	if status, ok := errors.AsType[*apierrors.StatusError](err); ok && status.ErrStatus.Details != nil {
		return status.ErrStatus.Details.Causes
	}
	return nil
}

// NotServedError says that the cluster has no such kind in the version asked for.
type NotServedError struct {
	GVK schema.GroupVersionKind
	// ServedAs lists the API versions that do have the kind, the preferred one first.
	ServedAs []string
}

func (e *NotServedError) Error() string {
	text := fmt.Sprintf("the cluster does not serve kind %s in %s", e.GVK.Kind, e.GVK.GroupVersion())
	if len(e.ServedAs) > 0 {
		return text + ": use " + strings.Join(e.ServedAs, " or ")
	}
	return text + ": check the spelling, and that its CustomResourceDefinition is installed and is among this resource's dependencies"
}

const checkConnection = "check that the cluster is running, and the provider's kubeconfig and context"

// NotConfigured returns the error for settings from which no connection can be made. Unless
// the reason is in their credentials, they lead to no cluster at all, and that counts as unreachable.
func NotConfigured(reason error) error {
	if _, classified := errors.AsType[*Error](reason); classified {
		return reason
	}
	if errors.Is(reason, fs.ErrNotExist) || errors.Is(reason, fs.ErrPermission) { // a token's or a certificate's file
		return badCredentials(reason)
	}
	return &Error{Unreachable, fmt.Sprintf("no cluster is configured: %v; %s", reason, checkConnection), reason}
}

// foreign returns the error for an answer that is not an API server's. It does not quote the answer, which could repeat a secret.
func (c *Cluster) foreign(path, answer string) error {
	return &Error{Foreign, fmt.Sprintf("%s does not answer %s as a Kubernetes API server would: it sent %s. "+
		"Check any gateway or proxy in front of the cluster, and the server's address in the kubeconfig", c.config.Host, path, answer), nil}
}
