// Package stack has the earlier names of package inspect.
package stack

import "tenon/internal/cli/inspect"

// These are inspect's.
type (
	Access   = inspect.Access
	Provider = inspect.Provider
	Member   = inspect.Member
)

// Open is inspect's.
var Open = inspect.Open
