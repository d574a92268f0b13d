package apply_test

import (
	"context"
	"testing"
	"time"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

func TestMain(m *testing.M) { Main(m, nil) }

// A subject is one whole resource on the sandbox, with no provider around it.
type subject struct {
	Space
	job  apply.Job
	last apply.Result
}

// newSubject connects through the kubeconfig.
func newSubject(space Space, kubeconfig string) *subject {
	client, err := cluster.Target{Kubeconfig: kubeconfig}.ClientConfig()
	Must(space.T, err)
	config, err := client.ClientConfig()
	Must(space.T, err)
	c, err := cluster.New(config)
	Must(space.T, err)
	space.T.Cleanup(c.Close)
	s := &subject{Space: space}
	s.job = apply.Job{
		Cluster: c, Report: s, Scope: plan.Whole, Writer: apply.ServerSide{}, Manager: "subject", Began: time.Now(),
		Source:         journal.Source{Stack: "test", URN: "subject"},
		ConfirmAbsence: func(context.Context) error { return nil },
	}
	return s
}

func (*subject) Status(string) {}
func (*subject) Info(string)   {}
func (*subject) Warn(string)   {}

func (s *subject) create(declared doc.Object) (err error) {
	s.last, err = s.job.Create(s.T.Context(), declared, false, func(string) bool { return false })
	return err
}

func (s *subject) update(declared doc.Object) error {
	result, err := s.job.Update(s.T.Context(), declared, s.last.Memory, object.UID(s.last.Live))
	if result.Live != nil {
		s.last = result
	}
	return err
}
