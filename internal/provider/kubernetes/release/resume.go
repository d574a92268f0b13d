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
func (r Release) resumes(h helmrelease.Release, last *helmrelease.Revision) bool {
	if last.IsFailureOf(h.Owner) && !last.HasOtherCreator(h) {
		return true
	}
	return last.IsUnfinishedCreate(h) && !r.run.Record.Stored.Has(instanceOf(h, last))
}

// nameFor names a new release that the program does not. If an interrupted create has left one, it gets that one's name.
func (r Release) nameFor(ctx context.Context, in releaseInputs, n resource.Naming) (string, error) {
	name, err := pulumi.NewUniqueName(n.Seed, r.req.URN.Name()+"-", 0, 0, nil)
	if err != nil || r.run.Cluster == nil || doc.HasUnknown(r.req.News.Object["namespace"]) {
		return name, err
	}
	in.Namespace = cmp.Or(in.Namespace, r.run.Settings.Namespace, "default")
	h := r.handle(in)
	var last *helmrelease.Revision
	err = cluster.Retry{}.Do(ctx, func(context.Context) (err error) {
		last, err = h.FindUnfinishedCreate()
		return err
	})
	switch fault := cluster.FaultOf(err); {
	case fault.Passing():
		return "", fmt.Errorf("looking for a release that an interrupted run may have left: %w", err)
	case last != nil && !r.isStoredAs(last.Name()):
		return last.Name(), nil
	}
	return name, nil // any other failure stops the create too, which then says why
}

// isStoredAs reports whether the engine has shown this resource with a release of the given name, which it is now replacing.
func (r Release) isStoredAs(name string) bool {
	earlier, isReplaced := r.run.Record.Objects.Get(r.req.URN)
	return isReplaced && earlier.Name == name
}

// instanceOf tells a release from others of its name, as a UID would.
func instanceOf(h helmrelease.Release, last *helmrelease.Revision) string {
	return instanceAt(h.Namespace, h.Name, last.FirstDeployed().Unix())
}

func instanceAt(namespace, name string, firstDeployed int64) string {
	return fmt.Sprintf("%s/%s %d", namespace, name, firstDeployed)
}
