package release

import (
	"cmp"
	"context"
	"fmt"

	pulumi "github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"tenon/internal/doc"
	helmrelease "tenon/internal/helm/release"
	"tenon/internal/kube/cluster"
	"tenon/internal/provider/kubernetes/resource"
)

// resumes reports whether a create may go on with an existing release, because an earlier create of the same resource left it.
func (r Release) resumes(ctx context.Context, h helmrelease.Release, last *helmrelease.Revision) bool {
	if last.IsFailureOf(h.Owner) && !last.HasOtherCreator(h) {
		return true
	}
	return last.IsCreationOf(h) && r.run.AbandonedRelease(ctx, r.req, h.Namespace+"/"+last.Name(), last.FirstDeployed())
}

// nameFor names a new release that the program does not. If an interrupted create has left one, it gets that one's name.
func (r Release) nameFor(ctx context.Context, in releaseInputs, n resource.Naming) (string, error) {
	name, err := pulumi.NewUniqueName(n.Seed, r.req.URN.Name()+"-", 0, 0, nil)
	if err != nil || r.run.Cluster == nil || r.run.ProviderID == "" || doc.HasUnknown(r.req.News.Object["namespace"]) {
		return name, err
	}
	in.Namespace = cmp.Or(in.Namespace, r.run.Settings.Namespace, "default")
	h := r.handle(in)
	var last *helmrelease.Revision
	err = cluster.RetryRead(ctx, func() (err error) {
		last, err = h.NewestCreation()
		return err
	})
	switch fault := cluster.FaultOf(err); {
	case fault.Passing():
		return "", fmt.Errorf("looking for a release that an interrupted run may have left: %w", err)
	case last != nil && r.run.AbandonedRelease(ctx, r.req, h.Namespace+"/"+last.Name(), last.FirstDeployed()):
		return last.Name(), nil
	}
	return name, nil // any other failure stops the create too, which then says why
}
