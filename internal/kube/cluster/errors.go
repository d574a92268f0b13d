package cluster

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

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

// UnreachableError says that no answer came from the cluster.
type UnreachableError struct {
	// Host is empty if the settings name no cluster at all.
	Host string
	Err  error
	// Lost is set if it has answered earlier in this run.
	Lost bool
}

func (e *UnreachableError) Error() string {
	const wayOut = "check that the cluster is running, and the provider's kubeconfig and context"
	if e.Host == "" {
		return fmt.Sprintf("no cluster is configured: %v; %s", e.Err, wayOut)
	}
	return fmt.Sprintf("the cluster at %s is unreachable: %v; %s", e.Host, e.Err, wayOut)
}

func (e *UnreachableError) Unwrap() error { return e.Err }

// IsUnreachable reports whether err is an UnreachableError.
func IsUnreachable(err error) bool {
	_, is := errors.AsType[*UnreachableError](err)
	return is
}

// IsNotServed reports whether err is a NotServedError.
func IsNotServed(err error) bool {
	_, is := errors.AsType[*NotServedError](err)
	return is
}

// Classify marks an error that came from the connection and not from the server.
func (c *Cluster) Classify(err error) error {
	transport, failed := errors.AsType[*url.Error](err)
	switch {
	case err == nil || errors.Is(err, context.Canceled) || IsUnreachable(err):
		return err
	case failed && strings.HasPrefix(transport.Err.Error(), "getting credentials:"): // the cluster may be well, so nothing may be forgotten for this
		return fmt.Errorf("%w; log in again, or correct the kubeconfig's credential plugin", transport.Err)
	case failed:
		return &UnreachableError{Host: c.config.Host, Err: transport.Err, Lost: c.answered.Load()}
	case strings.Contains(err.Error(), "when reading response body"): // client-go gives this no type
		return &UnreachableError{Host: c.config.Host, Err: err, Lost: true}
	}
	return err
}

// IsLost reports whether a connection that worked has broken.
func IsLost(err error) bool {
	unreachable, is := errors.AsType[*UnreachableError](err)
	return is && unreachable.Lost
}

// namesMissing reports whether err is the server's word that the named object
// does not exist. A version that is no longer served is a 404 too, but a bare one.
func namesMissing(err error, name string) bool {
	status, ok := errors.AsType[*apierrors.StatusError](err)
	return ok && apierrors.IsNotFound(err) && !apierrors.IsUnexpectedServerError(err) &&
		status.ErrStatus.Details != nil && status.ErrStatus.Details.Name == name
}
