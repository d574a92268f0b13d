package cluster

import (
	"bytes"
	"encoding/json"
	"net/http"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"tenon/internal/kube/kinds"
)

// A gateway in front of a cluster can answer in its place, with a 404 for a route that
// it lacks or a 200 for its login page. This file tells those from an API server's answers.

// A subject is what a request's path is about.
type subject struct {
	// root is set for the documents that every API server has.
	root bool
	// resource is zero unless the path is that of a collection or an object.
	resource schema.GroupVersionResource
	name     string
}

// subjectOf reads a path below the server's address. It returns the zero subject for one
// whose answers have no fixed form, such as a pod's log.
func subjectOf(path string) subject {
	parts := strings.Split(strings.Trim(path, "/"), "/")
	var version schema.GroupVersion
	switch {
	case parts[0] != "api" && parts[0] != "apis":
		return subject{}
	case len(parts) == 1, len(parts) == 2 && parts[0] == "api" && parts[1] == "v1":
		return subject{root: true}
	case parts[0] == "api":
		version, parts = schema.GroupVersion{Version: parts[1]}, parts[2:]
	case len(parts) > 2:
		version, parts = schema.GroupVersion{Group: parts[1], Version: parts[2]}, parts[3:]
	default:
		return subject{}
	}
	if len(parts) > 2 && parts[0] == "namespaces" {
		parts = parts[2:]
	}
	switch len(parts) {
	case 1:
		return subject{resource: version.WithResource(parts[0])}
	case 2:
		return subject{resource: version.WithResource(parts[0]), name: parts[1]}
	}
	return subject{}
}

var protobufPrefix = []byte("k8s\x00")

// isSuccess reports whether the body of a 2xx answer is one that an API server would send.
func (s subject) isSuccess(method string, body []byte) bool {
	var answer struct{ Kind string }
	switch {
	case bytes.HasPrefix(body, protobufPrefix):
		return true
	case json.Unmarshal(body, &answer) != nil || answer.Kind == "":
		return false
	case answer.Kind != "Status", method == http.MethodPost:
		return true
	}
	status := statusIn(body)
	// An aggregated API may answer a delete with a success that names nothing. StartDelete checks that by a read.
	isBare := status != nil && status.Status == metav1.StatusSuccess && status.Details == nil && !kinds.BuiltIn(s.resource.Group)
	return method == http.MethodDelete && (s.name == "" || isBare || s.isNamedBy(status))
}

// isNotFound reports whether the body of a 404 is the API server's own. One that could be taken
// to mean that an object is gone must name it. A write can also miss its namespace.
func (s subject) isNotFound(method string, body []byte) bool {
	status := statusIn(body)
	if method == http.MethodGet || method == http.MethodDelete {
		return s.isNamedBy(status)
	}
	return status != nil
}

func (s subject) isNamedBy(status *metav1.Status) bool {
	if status == nil || status.Details == nil || s.name == "" || status.Details.Name != s.name {
		return false
	}
	// An aggregated API may give the kind in place of the resource. An OpenShift Project is a view of a Namespace, and names that.
	isView := !kinds.BuiltIn(s.resource.Group) && status.Details.Kind == "namespaces" && status.Details.Group == ""
	return status.Details.Kind == s.resource.Resource || s.resource.Group != "" && status.Details.Group == s.resource.Group || isView
}

// statusIn returns nil unless the body is a Kubernetes Status, in JSON or protobuf.
func statusIn(body []byte) *metav1.Status {
	decoded, _, _ := scheme.Codecs.UniversalDeserializer().Decode(body, &schema.GroupVersionKind{Version: "v1"}, nil)
	status, _ := decoded.(*metav1.Status)
	return status
}
