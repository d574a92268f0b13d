package plan

import "tenon/internal/kube/finding"

// These are finding's.
type (
	Contested = finding.Field
	Annotate  = finding.Annotate
	Explainer finding.Explainer
)

// These are finding's.
var (
	Names = finding.Names
	Quote = finding.Quote
)

// Yield is finding's.
func (Explainer) Yield(c finding.Field) string { return c.As(finding.Yielded).String() }

func (c FieldChange) show(v any) string {
	text, _ := finding.Field{Theirs: v, Secret: c.Secret}.Values()
	return text
}
