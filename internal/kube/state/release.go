package state

import (
	"errors"
	"time"

	"tenon/internal/doc"
	"tenon/internal/kube/restart"
)

// A Release is what is stored for a Helm release. The rest of its outputs repeat its inputs.
type Release struct {
	// Inputs are the checked inputs that were last applied.
	Inputs doc.Object
	// Values and Version are the release's own, as last seen.
	Values  doc.Object
	Version string
	Status  ReleaseStatus
	// ResourceNames lists the release's objects by kind and version.
	ResourceNames doc.Object
	Cluster       Cluster
	// FirstDeployed is the first install's time, which tells apart releases of one name on two clusters.
	// It is in seconds; FirstDeployedNanos is the fraction. Older state has 0 for the fraction, or for both.
	FirstDeployed, FirstDeployedNanos int64
	// Drift has a line for each difference between the release's objects and its manifest, as the last refresh found them.
	Drift []string
	// DriftIsRestored says that the refresh found some drift that is restored by default.
	DriftIsRestored bool
	// Renewal is when the first certificate in the release's objects is past half its life, in seconds
	// since 1970. It is NoRenewal if there is none, and 0 in older state.
	Renewal int64
	// CRDsCurrent says that the last write left the cluster with the chart's crds folder as it is.
	CRDsCurrent bool
	// Restart says when the pods that read a ConfigMap or Secret are due to restart.
	Restart restart.ReleaseMemory
	// Inherited marks state that another provider wrote.
	Inherited bool
}

// NoRenewal is the Renewal of a release that has no certificate.
const NoRenewal = -1

// IsInstall reports whether a release that was first installed at the given time is known to be this one.
func (r Release) IsInstall(at time.Time) bool {
	return at.Unix() == r.FirstDeployed && (r.FirstDeployedNanos == 0 || int64(at.Nanosecond()) == r.FirstDeployedNanos)
}

// ReleaseStatus is the output named status.
type ReleaseStatus struct {
	Name       string `json:"name"`
	Namespace  string `json:"namespace"`
	Chart      string `json:"chart"`
	Version    string `json:"version"`
	AppVersion string `json:"appVersion"`
	Revision   int    `json:"revision"`
	Status     string `json:"status"`
}

// ChecksumKey is the checked input that digests a release's chart. The official provider ignores it.
const ChecksumKey = "checksum"

// DriftKey is the output that holds a release's drift, if there is any.
const DriftKey = "drift"

// RestartKey holds, under TenonKey, what package restart keeps.
const RestartKey = "restart"

// DecodeRelease reads a release's outputs.
func DecodeRelease(outputs doc.Object) (Release, error) {
	own := doc.Map(outputs, TenonKey)
	r := Release{
		Inputs: doc.Map(outputs, InputsKey), Values: doc.Map(outputs, "values"), Version: doc.String(outputs, "version"),
		ResourceNames: doc.Map(outputs, "resourceNames"), Inherited: own == nil,
		Cluster: decodeCluster(own), FirstDeployed: doc.Int(own, "firstDeployed"), FirstDeployedNanos: doc.Int(own, "firstDeployedNanos"),
	}
	r.CRDsCurrent, r.DriftIsRestored, r.Renewal = doc.Bool(own, "crdsCurrent"), doc.Bool(own, "driftIsRestored"), doc.Int(own, "renewal")
	for _, line := range doc.List(outputs, DriftKey) {
		r.Drift = append(r.Drift, doc.String(line))
	}
	if own != nil {
		if err := checkFormat(own); err != nil {
			return r, err
		}
	}
	return r, errors.Join(doc.Into(doc.Map(outputs, "status"), &r.Status), doc.Into(doc.Map(own, RestartKey), &r.Restart))
}

// Encode returns the outputs to store.
func (r Release) Encode() doc.Object {
	outputs := doc.Overlay(r.Inputs, nil)
	delete(outputs, ChecksumKey)
	outputs[InputsKey], outputs["values"], outputs["version"] = r.Inputs, doc.Overlay(r.Values, nil), r.Version
	outputs["resourceNames"], outputs["status"] = doc.Overlay(r.ResourceNames, nil), doc.From(r.Status)
	for _, line := range r.Drift {
		outputs[DriftKey] = append(doc.List(outputs, DriftKey), line)
	}
	if !r.Inherited {
		own := r.Cluster.encode(doc.Object{"format": format, "firstDeployed": r.FirstDeployed})
		if r.FirstDeployedNanos != 0 {
			own["firstDeployedNanos"] = r.FirstDeployedNanos
		}
		if r.DriftIsRestored {
			own["driftIsRestored"] = true
		}
		if r.Renewal != 0 {
			own["renewal"] = r.Renewal
		}
		if r.CRDsCurrent {
			own["crdsCurrent"] = true
		}
		if len(r.Restart.Readers)+len(r.Restart.Sources) > 0 {
			own[RestartKey] = doc.From(r.Restart)
		}
		outputs[TenonKey] = own
	}
	return outputs
}
