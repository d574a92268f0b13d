// Package resize decides how a StatefulSet gets another size in its claim templates, which no update can change.
// Its claims are expanded, and the set is deleted without its pods and made again around them. The package does no I/O.
package resize

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
)

// TemplatesPath is the field of a StatefulSet that holds its claim templates.
var TemplatesPath = fieldpath.MakePathOrDie("spec", "volumeClaimTemplates")

// sizeKeys lead to the size in a claim, or in a claim template.
var sizeKeys = []string{"spec", "resources", "requests", "storage"}

func templates(set doc.Object) []any { return doc.List(set, "spec", "volumeClaimTemplates") }

// sizeIn returns the size in the set's template that has the same name as another, or nil.
func sizeIn(set doc.Object, template any) any {
	for _, own := range templates(set) {
		if doc.String(own, "metadata", "name") == doc.String(template, "metadata", "name") {
			return doc.At(own, sizeKeys...)
		}
	}
	return nil
}

// IsSet reports whether an object is a StatefulSet.
func IsSet(obj doc.Object) bool { return object.RefOf(obj).GroupKind == kinds.StatefulSet }

// Differs reports whether want gives one of a StatefulSet's claim templates another size.
func Differs(set, want doc.Object) bool {
	return IsSet(set) && slices.ContainsFunc(templates(set), func(template any) bool {
		size := sizeIn(want, template)
		return size != nil && !doc.IsUnknown(size) && field.Quantity(size).Cmp(*field.Quantity(doc.At(template, sizeKeys...))) != 0
	})
}

// WithSizesOf returns a copy of a set in which the claim templates have another's sizes.
func WithSizesOf(set, other doc.Object) doc.Object {
	set = doc.Clone(set)
	for _, template := range templates(set) {
		if size := sizeIn(other, template); size != nil && doc.At(template, sizeKeys...) != nil && doc.Map(template) != nil {
			doc.Set(doc.Map(template), size, sizeKeys...)
		}
	}
	return set
}

// A Growth is a claim that is smaller than its template.
type Growth struct {
	Claim    doc.Object
	From, To string
}

// Growths picks, from the claims of a set's namespace, those that must grow.
func Growths(want doc.Object, claims []doc.Object) []Growth {
	var growths []Growth
	for _, template := range templates(want) {
		size := field.Quantity(doc.At(template, sizeKeys...))
		for _, claim := range claimsOf(want, template, claims) {
			asked, given := field.Quantity(doc.At(claim, sizeKeys...)), field.Quantity(doc.At(claim, "status", "capacity", "storage"))
			if asked.Cmp(*size) < 0 && given.Cmp(*size) < 0 && !object.Terminating(claim) {
				growths = append(growths, Growth{claim, asked.String(), size.String()})
			}
		}
	}
	return growths
}

// claimsOf picks the claims of one template. Those that remain from a larger number of replicas count too, since the set takes them
// up again when it scales up. A copy such as data-db-20250131 does not: it lacks the set's labels, and is far beyond the other numbers.
func claimsOf(set doc.Object, template any, claims []doc.Object) []doc.Object {
	prefix := doc.String(template, "metadata", "name") + "-" + object.RefOf(set).Name
	named := slices.DeleteFunc(slices.Clone(claims), func(claim doc.Object) bool {
		_, isNumbered := ordinal(claim, prefix)
		return !isNumbered
	})
	end := doc.Int(set, "spec", "ordinals", "start") + max(replicas(set), int64(len(named)))
	return slices.DeleteFunc(named, func(claim doc.Object) bool {
		n, _ := ordinal(claim, prefix)
		for key, value := range doc.Map(set, "spec", "selector", "matchLabels") {
			if doc.String(claim, "metadata", "labels", key) != value {
				return n >= end
			}
		}
		return false
	})
}

// ordinal returns the number in a name such as db-0.
func ordinal(obj doc.Object, prefix string) (int64, bool) {
	suffix, hasPrefix := strings.CutPrefix(object.RefOf(obj).Name, prefix+"-")
	n, err := strconv.ParseUint(suffix, 10, 31)
	return int64(n), hasPrefix && err == nil && suffix == strconv.FormatUint(n, 10)
}

// String names the claim and both sizes.
func (g Growth) String() string {
	return fmt.Sprintf("%s from %s to %s", object.RefOf(g.Claim).Name, g.From, g.To)
}

// Patch is the merge patch that expands the claim.
func (g Growth) Patch() doc.Object {
	patch := doc.Object{}
	doc.Set(patch, g.To, sizeKeys...)
	return patch
}

// Advice says how to expand a claim that a new set takes up.
func (g Growth) Advice() string {
	patch, _ := json.Marshal(g.Patch()) // documents always encode, and a size needs no more quoting
	claim := object.RefOf(g.Claim)
	return fmt.Sprintf("the StatefulSet takes up the earlier claim %s, which has %s and not %s. To expand it, run:\n    %s --patch '%s'",
		claim.Name, g.From, g.To, claim.Command("kubectl", "patch"), patch)
}

// Class names the claim's StorageClass, or is "".
func (g Growth) Class() string {
	if name := object.Annotation(g.Claim, "volume.beta.kubernetes.io/storage-class"); name != "" {
		return name
	}
	return doc.String(g.Claim, "spec", "storageClassName")
}

// AllowsExpansion reports whether an object is a StorageClass whose claims can grow.
func AllowsExpansion(obj doc.Object) bool {
	return obj["kind"] == "StorageClass" && doc.Bool(obj, "allowVolumeExpansion")
}

// Obstacle says why the claim cannot grow, or is "". class is its StorageClass, or nil if that does not exist.
func (g Growth) Obstacle(class doc.Object) string {
	switch {
	case doc.String(g.Claim, "status", "phase") != "Bound":
		return "it is not bound to a volume, and only a bound claim can be expanded"
	case g.Class() == "":
		return "it has no StorageClass, so nothing can expand it"
	case class == nil:
		return "its StorageClass " + g.Class() + " does not exist"
	case !doc.Bool(class, "allowVolumeExpansion"):
		return "its StorageClass " + g.Class() + " does not have allowVolumeExpansion"
	}
	return ""
}

// A RefusalError says that a set cannot be resized, and how to change its templates alone.
type RefusalError struct {
	Set     object.Ref
	Reasons []string
}

func (e *RefusalError) Error() string {
	command := shellquote.Join(slices.Concat([]string{"kubectl", "delete"}, e.Set.Args(), []string{"--cascade=orphan"})...)
	return "its claim templates cannot get their new size, so it is left as it is:\n  - " + strings.Join(e.Reasons, "\n  - ") +
		"\nTo change the templates alone, so that only new claims get that size, run this and then `pulumi up`. The pods keep running:\n    " + command
}

// Message tells the user what a resize does.
func Message(growths []Growth) string {
	const remade = "the StatefulSet is made again around its running pods"
	if len(growths) == 0 {
		return "no claim has to grow, so the claims stay as they are, and " + remade
	}
	return Expanding(growths) + ", and " + remade
}

// Expanding names the claims that grow.
func Expanding(growths []Growth) string {
	names := make([]string, len(growths))
	for i, g := range growths {
		names[i] = g.String()
	}
	return "its claims grow in place (" + strings.Join(names, ", ") + ")"
}
