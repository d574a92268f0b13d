package plan

import (
	"slices"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/resize"
)

// onlyResizes reports whether a leaf is a StatefulSet's claim templates, and nothing but their sizes changes. An update sees to that.
func (p *planner) onlyResizes(leaf *field.Node) bool {
	return leaf.Path.Equals(resize.TemplatesPath) && slices.ContainsFunc([]*field.Node{p.last, p.live}, func(old *field.Node) bool {
		resized := p.shape.Tree(resize.WithSizesOf(doc.Map(p.now.Value), doc.Map(old.Value)))
		return resized.Find(leaf.Path).Equal(old.Find(leaf.Path))
	})
}
