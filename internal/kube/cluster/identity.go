package cluster

import (
	"crypto/sha256"
	"fmt"
	"os"
	"strings"

	"k8s.io/client-go/rest"
)

// An Identity is what tells clusters apart with no request: digests of the server's
// address and, after a dot, of its certificate authority.
type Identity string

func identify(config *rest.Config) Identity {
	authority := config.CAData
	if len(authority) == 0 {
		authority, _ = os.ReadFile(config.CAFile) // a public authority has no file
	}
	identity := fmt.Sprintf("%.3x.", sha256.Sum256([]byte(address(config))))
	if len(authority) > 0 {
		identity += fmt.Sprintf("%.3x", sha256.Sum256(authority))
	}
	return Identity(identity)
}

func address(config *rest.Config) string {
	return strings.TrimSuffix(strings.TrimSuffix(config.Host, "/"), ":443")
}

// Identity returns the cluster's.
func (c *Cluster) Identity() Identity { return c.identity }

// Differs reports whether two identities have nothing in common. A tunnel changes
// a cluster's address and a rotation its authority, but hardly both at once.
func (i Identity) Differs(other Identity) bool {
	address, authority, _ := strings.Cut(string(i), ".")
	otherAddress, otherAuthority, _ := strings.Cut(string(other), ".")
	return i != "" && other != "" && address != otherAddress && (authority != otherAuthority || authority == "")
}
