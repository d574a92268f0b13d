package doctor

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/cli/inspect"
	"tenon/internal/doc"
	helmplan "tenon/internal/helm/plan"
	"tenon/internal/kube/cascade"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// A Cascade is what the delete of one of the stack's Namespaces or CRDs would take with it today. It is no finding.
type Cascade struct {
	Object string `json:"object"`
	URN    string `json:"urn"`
	// Foreign and Kept are those of plan.Cascade. Each has at most namedLimit objects, and Omitted counts the rest.
	Foreign  []string `json:"foreign"`
	Kept     []string `json:"kept"`
	Omitted  int      `json:"omitted"`
	Unlisted []string `json:"unlisted"`
	// Lines is the same in short, for a person.
	Lines []string `json:"-"`
}

const namedLimit = 500

// A container is a live Namespace or CRD, with the resource whose delete would remove it.
type container struct {
	urn  string
	live doc.Object
}

// cascades returns those of the site's cascades that are not empty.
func (s *site) cascades(ctx context.Context, stored []inspect.Stored) (cascades []Cascade, unchecked []string) {
	var containers []container
	c := s.cluster
	for _, r := range s.objects {
		if r.Scope() == plan.Whole && !r.Creating && r.Input.Live != nil && plan.Cascades(r.Ref()) && !outlivesResource(r, stored) {
			containers = append(containers, container{string(r.URN), r.Input.Live})
		}
	}
	stack := cascade.NewStack(journal.Source{Stack: s.stack})
	for _, r := range stored {
		if !r.Managed {
			continue
		}
		stack.Add(string(r.URN.Type()), r.Outputs, r.Kept)
		inRelease, gaps := releaseContainers(ctx, c, r)
		containers, unchecked = append(containers, inRelease...), append(unchecked, gaps...)
	}

	found := make([]plan.Cascade, len(containers))
	var group errgroup.Group
	group.SetLimit(2) // each search has many requests in flight
	for i, holder := range containers {
		group.Go(func() error {
			found[i] = cascade.Find(ctx, c, holder.live, stack, nil)
			return nil
		})
	}
	_ = group.Wait() // a search never fails
	for i, holder := range containers {
		if !found[i].Empty() {
			cascades = append(cascades, holder.report(found[i]))
		}
	}
	return cascades, unchecked
}

// outlivesResource reports whether the delete of a resource leaves its object, as it does for a chart's CRD with the resource policy keep.
func outlivesResource(r inspect.Reading, stored []inspect.Stored) bool {
	return strings.HasPrefix(object.Annotation(r.Input.Live, plan.HolderAnnotation), plan.KeptHolderPrefix) ||
		slices.ContainsFunc(stored, func(s inspect.Stored) bool { return s.URN == r.URN && s.Managed && s.Retained })
}

// releaseContainers returns the Namespaces and CRDs on this cluster that a Helm release's uninstall would delete.
func releaseContainers(ctx context.Context, c *cluster.Cluster, r inspect.Stored) (containers []container, unchecked []string) {
	if r.URN.Type() != "kubernetes:helm.sh/v3:Release" || r.Retained {
		return nil, nil
	}
	for _, gvk := range []schema.GroupVersionKind{kinds.Namespace.WithVersion("v1"), kinds.CRD.WithVersion("v1")} {
		for _, id := range doc.List(r.Outputs, "resourceNames", gvk.GroupKind().String()+"/"+gvk.GroupVersion().String()) {
			ref := object.Ref{GroupKind: gvk.GroupKind(), Name: path.Base(doc.String(id))}
			_, live, err := c.Find(ctx, gvk, ref)
			if err != nil {
				unchecked = append(unchecked, fmt.Sprintf("what would go with %s: %v", ref, err))
			} else if object.Annotation(live, "meta.helm.sh/release-name") == doc.String(r.Outputs, "status", "name") &&
				!(helmplan.Member{Rendered: live}).OutlivesUninstall() && live != nil {
				containers = append(containers, container{string(r.URN), live})
			}
		}
	}
	return containers, unchecked
}

func (c container) report(found plan.Cascade) Cascade {
	names := func(refs []object.Ref) []string {
		all := []string{}
		for _, ref := range plan.Sample(refs, namedLimit) {
			all = append(all, ref.String())
		}
		return all
	}
	report := Cascade{
		Object: object.RefOf(c.live).String(), URN: c.urn, Lines: found.Lines(),
		Foreign: names(found.Foreign), Kept: names(found.Kept), Unlisted: append([]string{}, found.Unlisted...),
	}
	report.Omitted = len(found.Foreign) + len(found.Kept) - len(report.Foreign) - len(report.Kept)
	return report
}
