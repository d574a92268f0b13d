package object

import (
	"cmp"
	"context"
	"fmt"
	"os"

	pulumi "github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/provider/kubernetes/resource"
)

// name gives the object a name if the program did not. That goes for generateName
// too: a name that the server chose would be lost with the server's answer.
func (o *Object) name(obj doc.Object, n resource.Naming) []resource.BadInput {
	at := doc.Keys("metadata", "name")
	if name := doc.At(obj, "metadata", "name"); name != nil && name != "" {
		return nil
	}
	var name string
	var err error
	switch old, prefix := o.req.OldInputs.Object, doc.At(obj, "metadata", "generateName"); {
	case o.isPatch():
		return []resource.BadInput{resource.Bad(at, "a Patch must name the object that it changes")}
	case prefix != nil && isNameless(old):
		doc.Delete(obj, "metadata", "name")
		return nil // the server named it for the official provider, and the state has that name
	case plan.Autonamed(old) && object.RefOf(old).Name != "":
		name = object.RefOf(old).Name // generateName counts only when an object is made, so editing it renames nothing
	case doc.IsUnknown(prefix):
		doc.Set(obj, prefix, "metadata", "name")
		return nil
	case doc.String(prefix) != "":
		const longest, random = 63, 5 // as the server has it
		text := doc.String(prefix)
		name, err = pulumi.NewUniqueName(n.Seed, text[:min(len(text), longest-random)], random, 0, []rune("bcdfghjklmnpqrstvwxz2456789"))
	case n.Options.GetMode() == pulumirpc.CheckRequest_AutonamingOptions_DISABLE:
		return []resource.BadInput{resource.Bad(at, "automatic naming is disabled, so a name is required")}
	case n.Options != nil:
		name = n.Options.GetProposedName()
	default:
		name, err = pulumi.NewUniqueName(n.Seed, o.req.URN.Name()+"-", 0, 0, nil)
	}
	if err != nil {
		return []resource.BadInput{resource.Bad(at, err.Error())}
	}
	doc.Set(obj, name, "metadata", "name")
	doc.Set(obj, "true", "metadata", "annotations", plan.AutonamedAnnotation)
	return nil
}

// nameAfterLeftover gives a new auto-named resource the name of the object that an interrupted
// create of it has left, if there is one. The create then finds that object, and goes on with it.
func (o *Object) nameAfterLeftover(ctx context.Context, obj doc.Object, n resource.Naming) error {
	isNew := len(o.req.OldInputs.Object) == 0 && plan.Autonamed(obj) && !doc.IsUnknown(doc.At(obj, "metadata", "namespace"))
	enforced := n.Options.GetMode() == pulumirpc.CheckRequest_AutonamingOptions_ENFORCE
	if !isNew || enforced || o.run.Cluster == nil || o.run.Settings.RenderTo != "" {
		return nil
	}
	name, err := o.run.LeftoverName(ctx, o.req, obj)
	if name != "" {
		doc.Set(obj, name, "metadata", "name")
	}
	if fault := cluster.FaultOf(err); err == nil || fault == cluster.Unreachable { // a preview needs no cluster, and a create says so itself
		return nil
	}
	return fmt.Errorf("looking for an object that an interrupted run may have left: %w", err)
}

// keepLegacyMarks carries over what the official provider once added by itself, and still does client-side.
func (o *Object) keepLegacyMarks(obj doc.Object) {
	label := []string{"metadata", "labels", "app.kubernetes.io/managed-by"}
	value := cmp.Or(os.Getenv("PULUMI_KUBERNETES_MANAGED_BY_LABEL"), "pulumi")
	isNew := len(o.req.OldInputs.Object) == 0
	// It wrote the label over a chart's own, so an object that has it keeps it whatever the program says.
	if doc.String(o.req.OldInputs.Object, label...) == value || isNew && o.run.Settings.ClientSide && doc.At(obj, label...) == nil {
		doc.Set(obj, value, label...)
	}
	const annotation = "pulumi.com/initialApiVersion"
	if version := object.Annotation(o.req.OldInputs.Object, annotation); version != "" {
		doc.Set(obj, version, "metadata", "annotations", annotation)
	}
}
