package state

import "tenon/internal/doc"

// A Cluster identifies the cluster that a resource was last seen on.
type Cluster struct {
	// Digests are those of the server's address and certificate authority.
	Digests string
}

func decodeCluster(own doc.Object) Cluster { return Cluster{Digests: doc.String(own, "cluster")} }

// encode adds the cluster's keys to Tenon's own part of a state.
func (c Cluster) encode(own doc.Object) doc.Object {
	if c.Digests != "" {
		own["cluster"] = c.Digests
	}
	return own
}
