package kubernetes

import (
	"cmp"
	"os"

	pulumi "github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/doc"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// naming is what the engine offers for an object that has no name.
type naming struct {
	seed    []byte
	options *pulumirpc.CheckRequest_AutonamingOptions
}

// name gives the object a name if the program did not. That goes for generateName
// too: a name that the server chose would be lost with the server's answer.
func (c *call) name(obj doc.Object, n naming) []fault {
	at := doc.Keys("metadata", "name")
	if name := doc.At(obj, "metadata", "name"); name != nil && name != "" {
		return nil
	}
	var name string
	var err error
	switch old, prefix := c.oldInputs.Object, doc.At(obj, "metadata", "generateName"); {
	case c.isPatch():
		return []fault{{at, "a Patch must name the object that it changes"}}
	case doc.IsUnknown(prefix):
		doc.Set(obj, prefix, "metadata", "name")
		return nil
	case prefix != nil && isNameless(old):
		doc.Delete(obj, "metadata", "name")
		return nil // the server named it for the official provider, and the state has that name
	case plan.Autonamed(old) && object.RefOf(old).Name != "" && doc.String(prefix) == doc.String(old, "metadata", "generateName"):
		name = object.RefOf(old).Name
	case doc.String(prefix) != "":
		const longest, random = 63, 5 // as the server has it
		text := doc.String(prefix)
		name, err = pulumi.NewUniqueName(n.seed, text[:min(len(text), longest-random)], random, 0, []rune("bcdfghjklmnpqrstvwxz2456789"))
	case n.options.GetMode() == pulumirpc.CheckRequest_AutonamingOptions_DISABLE:
		return []fault{{at, "automatic naming is disabled, so a name is required"}}
	case n.options != nil:
		name = n.options.GetProposedName()
	default:
		name, err = pulumi.NewUniqueName(n.seed, c.urn.Name()+"-", 0, 0, nil)
	}
	if err != nil {
		return []fault{{at, err.Error()}}
	}
	doc.Set(obj, name, "metadata", "name")
	doc.Set(obj, "true", "metadata", "annotations", plan.AutonamedAnnotation)
	return nil
}

// keepLegacyMarks carries over what the official provider once added by itself, and still does client-side.
func (c *call) keepLegacyMarks(obj doc.Object) {
	label := []string{"metadata", "labels", "app.kubernetes.io/managed-by"}
	value := cmp.Or(os.Getenv("PULUMI_KUBERNETES_MANAGED_BY_LABEL"), "pulumi")
	isNew := len(c.oldInputs.Object) == 0
	// It wrote the label over a chart's own, so an object that has it keeps it whatever the program says.
	if doc.String(c.oldInputs.Object, label...) == value || isNew && c.settings.clientSide && doc.At(obj, label...) == nil {
		doc.Set(obj, value, label...)
	}
	const annotation = "pulumi.com/initialApiVersion"
	if version := object.Annotation(c.oldInputs.Object, annotation); version != "" {
		doc.Set(obj, version, "metadata", "annotations", annotation)
	}
}
