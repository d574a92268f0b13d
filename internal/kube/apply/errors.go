package apply

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// malformed matches the server's answer to an unknown field, a wrong type or a
// repeated list key. It comes as a bare HTTP 500, though the fault is the user's.
var malformed = regexp.MustCompile(`(?s)failed to create typed patch object(?: \([^)]*\))?: (?:errors:\s*)?(.*)`)

// goValue is how that answer prints a value of the wrong type.
var goValue = regexp.MustCompile(`&(?:value\.valueUnstructured)?\{(?:Value:)?(.*)\}`)

func isMalformed(err error) bool { return err != nil && malformed.MatchString(err.Error()) }

// IsInvalid reports whether the server refused a write for its content.
func IsInvalid(err error) bool {
	return isMalformed(err) || apierrors.IsInvalid(err) || apierrors.IsBadRequest(err)
}

// namesLostVersion reports whether an apply failed because some manager's entry
// names a version that the CRD no longer has.
func namesLostVersion(err error) bool {
	return err != nil && strings.Contains(err.Error(), "request to convert CR to an invalid group/version")
}

// outgrowsOldVersion reports whether an apply failed because the object has a
// field that some manager's version lacks. That happens only to a CRD with no
// conversion, in which a field has the same path in every version.
func outgrowsOldVersion(err error) bool {
	return apierrors.IsInternalError(err) && !isMalformed(err) && strings.Contains(err.Error(), "field not declared in schema")
}

func causes(err error) []metav1.StatusCause {
	if status, ok := errors.AsType[*apierrors.StatusError](err); ok && status.ErrStatus.Details != nil {
		return status.ErrStatus.Details.Causes
	}
	return nil
}

// lostRace reports whether a guarded write failed because the object changed, went or was made anew.
func lostRace(err error) bool {
	return apierrors.IsConflict(err) || slices.ContainsFunc(causes(err), func(c metav1.StatusCause) bool { return c.Field == "metadata.uid" })
}

// explained keeps an error's identity under better words.
type explained struct {
	text string
	err  error
}

func (e explained) Error() string { return e.text }
func (e explained) Unwrap() error { return e.err }

// Explain adds the way out to the server's refusals.
func Explain(err error) error {
	switch {
	case err == nil:
		return nil
	case isMalformed(err):
		faults := goValue.ReplaceAllString(malformed.FindStringSubmatch(err.Error())[1], "$1")
		return explained{"the inputs do not fit the kind's schema: " + faults +
			"\nCorrect them; `kubectl explain` lists the kind's fields.", err}
	case apierrors.IsUnauthorized(err):
		return fmt.Errorf("the cluster refused the credentials: %w; log in again, or correct the provider's kubeconfig", err)
	case IsRefused(err):
		return fmt.Errorf("permission refused: %w\nGrant it to that account with a Role or ClusterRole, or use other credentials", err)
	case apierrors.IsInvalid(err) && strings.Contains(err.Error(), "immutable"):
		return fmt.Errorf("%w\nRestore the value, or name the field in the replaceOnChanges option to have the object made anew", err)
	}
	return err
}

// IsRefused reports whether the account lacks a permission. A quota's or a
// policy's refusal is Forbidden too, but is about the object.
func IsRefused(err error) bool {
	return apierrors.IsForbidden(err) && strings.Contains(err.Error(), " cannot ")
}
