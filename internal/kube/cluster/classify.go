package cluster

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilnet "k8s.io/apimachinery/pkg/util/net"
)

// This file and admission.go are the only ones that read the text of an error. The server and client-go
// give several failures no type or reason of their own.

// forbidden matches the start of a 403's message, which names the resource and the object if there are any.
const forbidden = `(?:\S+ (?:"[^"]*" )?is )?forbidden: `

var (
	// malformed matches the server's answer to an unknown field, a wrong type or a
	// repeated list key. It comes as a bare HTTP 500, though the mistake is the user's.
	malformed = regexp.MustCompile(`(?s)failed to create typed patch object(?: \([^)]*\))?: (?:errors:\s*)?(.*)`)
	// goValue is how that answer prints a value of the wrong type.
	goValue = regexp.MustCompile(`&(?:value\.valueUnstructured)?\{(?:Value:)?(.*)\}`)
	// excerpt is how a server before Kubernetes 1.23 quotes the bytes around a mistake. It cuts values short, so a secret in it would not be recognised.
	excerpt = regexp.MustCompile(`(?s), error found in #\d+ byte of \.\.\.\|.*\|\.\.\.`)
	// denial matches the server's two ways to say that an account lacks a permission.
	denial             = regexp.MustCompile(`^` + forbidden + `(?:User ".*" cannot \S+ (?:resource|path) "|user ".*" \(groups=.*\) is attempting to grant RBAC permissions)`)
	refusedCredentials = regexp.MustCompile(`remote error: tls: .*certificate|Proxy Authentication Required`)
	// admissionRefusal matches what the server puts before the words of a webhook or a policy, which may be anything.
	admissionRefusal = regexp.MustCompile(`^(?:admission webhook "[^"]*" denied the request|(?:` + forbidden + `)?ValidatingAdmissionPolicy ')`)
)

// Classify turns the error of a request into an Error. Every method of this package
// does that itself; call it for the error of a library that makes its own requests.
func (c *Cluster) Classify(err error) error {
	if _, done := errors.AsType[*Error](err); done || err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	transport, noAnswer := errors.AsType[*url.Error](err)
	_, refused := errors.AsType[*apierrors.StatusError](err)
	timedOut := errors.Is(err, errSilent) || errors.Is(err, context.DeadlineExceeded) && !isDialError(err)
	switch {
	case noAnswer && !timedOut && isAboutCredentials(transport.Err):
		return badCredentials(transport.Err)
	case noAnswer && !c.answered.Load():
		return c.offline(Unreachable, transport.Err)
	case timedOut && !c.answered.Load():
		return c.offline(Unreachable, err)
	case timedOut:
		return &Error{Unanswered, fmt.Sprintf("the cluster at %s did not answer in time: %v", c.config.Host, err), err}
	case noAnswer:
		return c.offline(ConnectionLost, transport.Err)
	case !refused && strings.Contains(err.Error(), "when reading response body"):
		return c.offline(ConnectionLost, err)
	}
	fault := faultOfAnswer(err)
	return &Error{fault, explain(fault, err), err}
}

// isAboutCredentials reports whether a request failed because they could not be had, or because a handshake or a proxy refused them.
func isAboutCredentials(err error) bool {
	_, wasSent := errors.AsType[networkError](err)
	certificate, isInvalid := errors.AsType[x509.CertificateInvalidError](err)
	return !wasSent && !isEOF(err) || isInvalid && certificate.Reason == x509.Expired || refusedCredentials.MatchString(err.Error())
}

// badCredentials is no Unreachable fault: the cluster may be well, and deleteUnreachable would forget its resources.
func badCredentials(cause error) error {
	return &Error{Other, fmt.Sprintf("the kubeconfig's credentials cannot be used: %v; log in again, or correct them", cause), cause}
}

func isDialError(err error) bool {
	failed, is := errors.AsType[*net.OpError](err)
	return is && failed.Op == "dial"
}

func (c *Cluster) offline(fault Fault, cause error) error {
	return &Error{fault, fmt.Sprintf("the cluster at %s is unreachable: %v; %s", c.config.Host, cause, checkConnection), cause}
}

func faultOfAnswer(err error) Fault {
	says := func(phrase string) bool { return strings.Contains(err.Error(), phrase) }
	var message string
	if status, is := errors.AsType[*apierrors.StatusError](err); is {
		message = status.ErrStatus.Message
	}
	switch {
	case admissionRefusal.MatchString(message):
		return faultOfRefusal(err)
	case malformed.MatchString(err.Error()):
		return Malformed
	case says("request to convert CR to an invalid group/version"):
		return VersionRemoved
	case apierrors.IsInternalError(err) && says("field not declared in schema"):
		return VersionLacksField
	case apierrors.IsInternalError(err) && says("failed calling webhook"):
		return WebhookDown
	case says("resourceVersion should not be set on objects to be created"):
		return VersionOnCreate
	case says("does not support dry run"):
		return NoDryRun
	case apierrors.IsUnauthorized(err):
		return Unauthorized
	case apierrors.IsForbidden(err) && denial.MatchString(message):
		return Denied
	case apierrors.IsForbidden(err) && says("error looking up service account"):
		return NoServiceAccount
	case apierrors.IsForbidden(err):
		return Rejected
	case apierrors.IsNotFound(err):
		return NotFound
	case apierrors.IsAlreadyExists(err):
		return AlreadyExists
	case apierrors.HasStatusCause(err, metav1.CauseTypeFieldManagerConflict):
		return FieldConflict
	// A UID that belongs to an earlier object of the name is refused as an immutable field.
	case apierrors.IsConflict(err), slices.ContainsFunc(Causes(err), func(c metav1.StatusCause) bool { return c.Field == "metadata.uid" }):
		return Changed
	case apierrors.IsInvalid(err), apierrors.IsBadRequest(err):
		return Invalid
	case apierrors.IsInternalError(err), apierrors.IsServiceUnavailable(err), apierrors.IsTooManyRequests(err),
		apierrors.IsServerTimeout(err), apierrors.IsTimeout(err),
		utilnet.IsConnectionReset(err), utilnet.IsProbableEOF(err), utilnet.IsHTTP2ConnectionLost(err):
		return Transient
	}
	return Other
}

// faultOfRefusal goes by the status that a webhook or a policy chose, and never by its words.
func faultOfRefusal(err error) Fault {
	switch {
	case apierrors.IsInvalid(err), apierrors.IsBadRequest(err):
		return Invalid
	case apierrors.IsInternalError(err), apierrors.IsServiceUnavailable(err), apierrors.IsTooManyRequests(err), apierrors.IsTimeout(err):
		return Transient
	}
	return Rejected
}

// explain adds the way out to the server's words.
func explain(fault Fault, err error) string {
	text := excerpt.ReplaceAllString(err.Error(), "")
	switch {
	case fault == Malformed:
		mistakes := goValue.ReplaceAllString(malformed.FindStringSubmatch(text)[1], "$1")
		return "the inputs do not fit the kind's schema: " + mistakes + "\nCorrect them; `kubectl explain` lists the kind's fields."
	case fault == Unauthorized:
		return "the cluster refused the credentials: " + text + "; log in again, or correct the provider's kubeconfig"
	case fault == Denied:
		return "permission refused: " + text + "\nGrant it to that account with a Role or ClusterRole, or use other credentials"
	case fault == Invalid && strings.Contains(text, "immutable"):
		return text + "\nOnly a new object can have another value there. To keep this one, restore the value"
	}
	return text
}

// saysMissing reports whether err is the server's word that the named object
// does not exist. A version that is no longer served is a 404 too, but a bare one.
func saysMissing(err error, name string) bool {
	status, ok := errors.AsType[*apierrors.StatusError](err)
	return ok && apierrors.IsNotFound(err) && !apierrors.IsUnexpectedServerError(err) &&
		status.ErrStatus.Details != nil && status.ErrStatus.Details.Name == name
}
