package apply_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/discovery"

	"tenon/internal/dev/samples"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/field"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// One change in sweepShare is tried. With the tag slow, all are.
var sweepShare = 20

// mayDiffer lists, by kind, the fields in which an updated object need not equal a new one.
var mayDiffer = map[string][]field.Pattern{
	// Dropped replicas stay, since an autoscaler may be taking over.
	"Deployment":            field.MustParsePatterns("spec.replicas"),
	"ReplicaSet":            field.MustParsePatterns("spec.replicas"),
	"ReplicationController": field.MustParsePatterns("spec.replicas"),
	"StatefulSet":           field.MustParsePatterns("spec.replicas"),
	// A node keeps its range for life.
	"Node": field.MustParsePatterns("spec.podCIDR", "spec.podCIDRs"),
}

// isAlike reports whether two values mean the same: both are made up for each object, or one only spells out the other's absence.
func isAlike(d doc.Difference) bool {
	name := d.At[len(d.At)-1].Key
	if name == "rollingUpdate" {
		return d.New == nil && reflect.DeepEqual(d.Old, doc.Object{"partition": int64(0)})
	}
	isAllocated := strings.HasSuffix(name, "controller-uid") || strings.HasSuffix(name, "odePort") || strings.HasPrefix(d.At.String(), "spec.clusterIP")
	return isAllocated && d.Old != nil && d.New != nil && d.Old != "None" && d.New != "None"
}

// For each field of each built-in kind, "create A, update to B" must give what "create B" gives, or else be planned as a replacement.
func TestAnUpdateEndsWhereACreateWould(t *testing.T) {
	all, err := samples.All()
	Must(t, err)
	for _, sample := range all {
		t.Run(object.RefOf(sample).String(), func(t *testing.T) {
			t.Parallel()
			space := Use(t)
			s := newSubject(space, space.Kubeconfig(nil))
			r, err := s.job.Cluster.Resource(t.Context(), object.GVK(sample))
			if cluster.FaultOf(err) == cluster.NotServed {
				t.Log(err)
				return
			}
			Must(t, err)
			if r.Namespaced {
				doc.Set(sample, s.Name, "metadata", "namespace")
			}
			if sample["involvedObject"] != nil {
				doc.Set(sample, s.Name, "involvedObject", "namespace")
			}
			_, err = r.Apply(t.Context(), sample, cluster.Write{Manager: s.job.Manager, DryRun: true})
			Must(t, err)
			changes, err := samples.Changes(s.get(samples.SchemaPath(sample)), sample, 3)
			Must(t, err)
			compared := 0
			for i, c := range slices.DeleteFunc(changes, isLeftOut) {
				if i%sweepShare == 0 {
					reverse := samples.Change{Verb: "undo " + c.Verb, At: c.At, Before: c.After, After: c.Before}
					compared += s.compare(r, c, 2*i) + s.compare(r, reverse, 2*i+1)
				}
			}
			t.Logf("%d updates compared", compared)
		})
	}
}

// isLeftOut leaves the depths of a pod's spec to one kind, since they are the same in all. It also leaves out the
// inside of a CRD's schema, which is sent whole, and made-up node ports, which only a real create finds to be out of range.
func isLeftOut(c samples.Change) bool {
	at := c.At.String()
	_, inPod, _ := strings.Cut(at, "template.spec.")
	if c.Before["kind"] == "Pod" {
		inPod = strings.TrimPrefix(at, "spec.")
	}
	isRepeated := c.Before["kind"] != "PodTemplate" && strings.Contains(inPod, ".")
	return isRepeated || strings.Contains(at, "openAPIV3Schema.") || strings.HasSuffix(at, "odePort")
}

// compare tries one change, and returns 1 if both objects are valid and the change is an update.
func (s *subject) compare(r cluster.Resource, c samples.Change, serial int) int {
	ctx, title := s.T.Context(), fmt.Sprintf("%s %s (%s to %s)", c.Verb, c.At, JSON(s.T, c.At.Get(c.Before)), JSON(s.T, c.At.Get(c.After)))
	before, after := doc.Clone(c.Before), doc.Clone(c.After)
	if name := object.RefOf(before).Name; !strings.Contains(name, ".") { // one with dots has a meaning
		doc.Set(before, fmt.Sprint(name, "-", serial), "metadata", "name")
		doc.Set(after, fmt.Sprint(name, "-", serial), "metadata", "name")
	}
	object.FoldStringData(before)
	object.FoldStringData(after)
	dryRun := cluster.Write{Manager: s.job.Manager, DryRun: true}
	want, err := r.Apply(ctx, after, dryRun)
	if err == nil {
		_, err = r.Apply(ctx, before, dryRun)
	}
	if err != nil { // a made-up value can be refused in any way
		return 0
	}
	Must(s.T, s.create(before))
	defer s.remove(r)

	kind, err := r.Kind(ctx)
	Must(s.T, err)
	p, err := plan.Make(plan.Input{Kind: kind, Scope: plan.Whole, Now: after, Last: s.last.Memory, Live: s.last.Live, Manager: s.job.Manager})
	Must(s.T, err)
	if p.Replaces() {
		return 0
	}
	if err := s.update(after); err != nil {
		if !c.IsIn(samples.Unchangeable[r.GVK.Kind]) && !c.IsIn(kinds.Of(r.GVK.GroupKind()).Immutable) {
			s.T.Errorf("%s: %v", title, err)
		}
		return 0
	}
	have := s.last.Live
	for _, d := range doc.Compare(meaning(kind.Shape, want), meaning(kind.Shape, have)) {
		if !isAlike(d) && !(samples.Change{At: d.At, Before: want, After: have}).IsIn(mayDiffer[r.GVK.Kind]) {
			s.T.Errorf("%s: %s is %s, but %s in a new object", title, d.At, JSON(s.T, d.New), JSON(s.T, d.Old))
		}
	}
	return 1
}

// meaning leaves out the status, and the metadata that controllers and Tenon write.
func meaning(shape field.Shape, obj doc.Object) doc.Object {
	content := doc.Object{"metadata": doc.Object{"labels": doc.At(journal.Without(obj), "metadata", "labels")}}
	for key, v := range obj {
		if key != "metadata" && key != "status" {
			content[key] = v
		}
	}
	return shape.WithoutNulls(content)
}

// remove deletes the object. If the next one has its name, it waits for that.
func (s *subject) remove(r cluster.Resource) {
	ref := object.RefOf(s.last.Live)
	_, err := r.StartDelete(s.T.Context(), s.last.Live, metav1.DeletePropagationBackground, false)
	Must(s.T, err)
	Eventually(s.T, "the name is free", func() bool {
		if !strings.Contains(ref.Name, ".") {
			return true
		}
		_, err := r.Merge(s.T.Context(), ref, []byte(`{"metadata": {"finalizers": null}}`), cluster.Write{})
		return cluster.FaultOf(err) == cluster.NotFound
	})
}

func (s *subject) get(path string) []byte {
	client, err := discovery.NewDiscoveryClientForConfig(s.job.Cluster.Config())
	Must(s.T, err)
	document, err := client.RESTClient().Get().AbsPath(path).DoRaw(s.T.Context())
	Must(s.T, err)
	return document
}
