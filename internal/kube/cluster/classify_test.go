package cluster

import (
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestOnlyTheServersOwnWordsDecideAFault(t *testing.T) {
	const (
		lacks   = `User "jo" cannot create resource "pods" in API group "" in the namespace "a"`
		webhook = `admission webhook "a.example.com" denied the request: `
		policy  = `pods "p" is forbidden: ValidatingAdmissionPolicy 'a' with binding 'b' denied request: `
	)
	for _, c := range []struct {
		code    int32
		message string
		want    Fault
	}{
		{403, `pods "p" is forbidden: ` + lacks, Denied},
		{403, `pods is forbidden: ` + lacks, Denied},
		{403, `forbidden: User "system:anonymous" cannot get path "/apis"`, Denied},
		{403, `roles.rbac.authorization.k8s.io "r" is forbidden: user "jo" (groups=["a"]) is attempting to grant RBAC permissions not currently held:` + "\n{}", Denied},
		{403, `pods "p" is forbidden: violates PodSecurity: it cannot be so`, Rejected},
		{403, webhook + "containers cannot run as root", Rejected},
		{403, webhook + `pods is forbidden: ` + lacks, Rejected},
		{403, policy + lacks, Rejected},
		{403, policy + "error looking up service account", Rejected},
		{400, webhook + "it does not support dry run", Invalid},
		{400, webhook + "failed to create typed patch object: x", Invalid},
		{401, webhook + "who are you?", Rejected},
		{404, webhook + "no such team", Rejected},
		{409, webhook + "that host is taken", Rejected},
		{500, webhook + "failed calling webhook", Transient},
	} {
		err := &apierrors.StatusError{ErrStatus: metav1.Status{Code: c.code, Message: c.message}}
		if have := faultOfAnswer(err); have != c.want {
			t.Errorf("%d %s: fault %d, want %d", c.code, c.message, have, c.want)
		}
	}
}
