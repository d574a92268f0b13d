package plan

import "tenon/internal/kube/finding"

// These are finding's.
type (
	Contested = finding.Field
	Annotate  = finding.Annotate
	Explainer finding.Explainer
)

// Yield is finding's.
func (Explainer) Yield(c finding.Field) string { return c.As(finding.Yielded).String() }
