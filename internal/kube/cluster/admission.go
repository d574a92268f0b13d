package cluster

import (
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// An Admission is what the answer to a dry-run create says about the real one. It is finer
// than a Fault, and like Classify it must go by the server's words, which have no type of their own.
type Admission int

// The answers to a dry-run create.
const (
	// Undecided means that the request never got as far as a verdict, as with a webhook that takes no dry run.
	Undecided Admission = iota
	// Admitted includes "already exists", since the server looks for the name last of all.
	Admitted
	// ContentRefused means that the server's own validation refuses the object.
	ContentRefused
	// PolicyRefused means that a policy or a webhook does.
	PolicyRefused
	// OverQuota means that the object is admitted but for a full quota.
	OverQuota
	// Obstructed means that the create fails for now, for a reason outside the object: a missing permission
	// or dependency, an address that is in use, or a server or webhook that is down.
	Obstructed
)

var (
	// A webhook may choose any status code for its refusal.
	deniedByPolicy = regexp.MustCompile(`admission webhook "[^"]*" denied the request|ValidatingAdmissionPolicy '.*denied request`)
	mayPassLater   = regexp.MustCompile(`no PriorityClass with name|RuntimeClass "[^"]*" not found|is already marked as default|` +
		`attempting to grant RBAC permissions|status unknown for quota|insufficient quota to|because it is being terminated`)
)

// AdmissionOf reads the error, or nil, of a dry-run create.
func AdmissionOf(err error) Admission {
	if err == nil {
		return Admitted
	}
	switch fault, text := FaultOf(err), err.Error(); {
	case deniedByPolicy.MatchString(text) && strings.Contains(text, "no params found"):
		return Obstructed // the policy's parameter object may be still to come
	case deniedByPolicy.MatchString(text):
		return PolicyRefused
	case fault == AlreadyExists:
		return Admitted
	case fault.Forbidden() && strings.Contains(text, "exceeded quota: "):
		return OverQuota
	case fault.Forbidden() && mayPassLater.MatchString(text), onlyAllocated(Causes(err)):
		return Obstructed
	case fault == Rejected:
		return PolicyRefused
	case fault.BadContent(), apierrors.IsRequestEntityTooLargeError(err):
		return ContentRefused
	case fault == NoDryRun, fault == Other:
		return Undecided
	}
	return Obstructed
}

func onlyAllocated(causes []metav1.StatusCause) bool {
	return len(causes) > 0 && !slices.ContainsFunc(causes, func(c metav1.StatusCause) bool { return !strings.Contains(c.Message, "already allocated") })
}
