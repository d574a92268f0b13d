package journal

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"tenon/internal/kube/object"
)

// A Source is a resource that writes.
type Source struct {
	// Stack names its project and stack.
	Stack string
	URN   string
	// ProviderID differs between stacks of one name, and survives a stack's rename. Old engines do not send it.
	ProviderID string
}

// An Origin is what an entry says about its Source, in digests. An entry may lack any of them.
type Origin struct {
	// Resource is a digest of the URN. Unlike a Token, it is the same after a destroy.
	Resource string `json:"of,omitempty"`
	Stack    string `json:"stack,omitempty"`
	Provider string `json:"provider,omitempty"`
}

// StackLabel is the label under which the record of a Helm release has its Origin's Stack.
const StackLabel = "tenon-stack"

// Origin returns the digests for the resource's entries.
func (s Source) Origin() Origin {
	origin := Origin{Resource: digest(s.URN, 8), Stack: digest(s.Stack, 4)}
	if s.ProviderID != "" {
		origin.Provider = digest(s.ProviderID, 4)
	}
	return origin
}

// Token identifies the resource, under its provider, as a writer of one object.
func (s Source) Token(ref object.Ref) string {
	return digest(fmt.Sprintf("%q %q %q %q", s.ProviderID, s.URN, ref.GroupKind, ref.ID()), 8)
}

func digest(text string, bytes int) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:bytes])
}
