package plan_test

import (
	"slices"
	"testing"

	"tenon/internal/dev/fieldtest"
	"tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/kube/field"
)

func TestAPatchsContainerGoesThoughItsDeleteIsInterrupted(t *testing.T) {
	for writes := range 3 {
		s := deployment(t)
		s.Apply("installer", pod("image: one", ""))
		patch := s.Patch("us")
		patch.Up("spec: {template: {spec: {containers: [{name: sidecar, image: 'proxy:1'}]}}}")
		fillInPullPolicy(t, s)

		patch.Killed(writes, func(r *fieldtest.Resource) { r.Destroy() })
		patch.Destroy()
		s.Has("spec template spec containers sidecar", "null")
	}
}

func TestAPullPolicyFollowsAPatchsImageThoughItsWriteIsInterrupted(t *testing.T) {
	for writes := range 3 {
		s := deployment(t)
		s.Apply("installer", pod("image: 'web:1'", ""))
		patch := s.Patch("us")
		sidecar := func(image string) string {
			return "spec: {template: {spec: {containers: [{name: sidecar, image: '" + image + "'}]}}}"
		}
		patch.Up(sidecar("proxy:1"))
		fillInPullPolicy(t, s)

		patch.Killed(writes, func(r *fieldtest.Resource) { r.Up(sidecar("proxy:latest")) })
		patch.Up(sidecar("proxy:latest"))
		s.Has("spec template spec containers sidecar imagePullPolicy", "null")
		patch.Destroy()
		s.Has("spec template spec containers sidecar", "null")
	}
}

// fillInPullPolicy gives the sidecar a default, as the server would.
func fillInPullPolicy(t *testing.T, s *fieldtest.Server) {
	t.Helper()
	s.Edit("defaults", "spec: {template: {spec: {containers: [{name: sidecar, imagePullPolicy: IfNotPresent}]}}}")
	live := s.Live()
	owners, err := field.ReadOwners(live)
	testbed.Must(t, err)
	// A default has no owner.
	entries, err := slices.DeleteFunc(owners, func(e field.Entry) bool { return e.Name == "defaults" }).Encode()
	testbed.Must(t, err)
	doc.Set(live, entries, "metadata", "managedFields")
	s.Replace("defaults", live)
}
