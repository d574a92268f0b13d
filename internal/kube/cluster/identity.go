package cluster

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
)

// An Identity is what tells clusters apart with no request: digests of the server's
// address, with its path, and, after a dot, of its certificate authority.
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

// UID returns a digest of the UID of namespace kube-system, which lasts as long as the cluster, at
// whatever address. It is "" if the account may not read that namespace, or there is none.
func (c *Cluster) UID(ctx context.Context) (string, error) {
	return shared(ctx, c, &c.uid, struct{}{}, func(ctx context.Context) (string, error) {
		namespaces := Resource{GVK: kinds.Namespace.WithVersion("v1"), plural: "namespaces", cluster: c}
		system, err := namespaces.Get(ctx, object.Ref{Name: metav1.NamespaceSystem})
		switch {
		case err != nil && !FaultOf(err).Forbidden():
			return "", err
		case object.UID(system) == "":
			return "", nil
		}
		return fmt.Sprintf("%.6x", sha256.Sum256([]byte(object.UID(system)))), nil
	})
}
