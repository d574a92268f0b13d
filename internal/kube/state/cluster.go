package state

import "tenon/internal/doc"

// A Cluster identifies the cluster that a resource was last seen on.
type Cluster struct {
	// Digests are those of the server's address and certificate authority.
	Digests string
	// UID is a digest of the UID of namespace kube-system. It is "" if that could not be read, or if the state does not record it.
	UID string
}

func decodeCluster(own doc.Object) Cluster {
	return Cluster{Digests: doc.String(own, "cluster"), UID: doc.String(own, "clusterUid")}
}

// encode adds the cluster's keys to Tenon's own part of a state.
func (c Cluster) encode(own doc.Object) doc.Object {
	if c.Digests != "" {
		own["cluster"] = c.Digests
	}
	if c.UID != "" {
		own["clusterUid"] = c.UID
	}
	return own
}
