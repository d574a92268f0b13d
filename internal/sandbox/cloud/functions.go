package cloud

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"k8s.io/apimachinery/pkg/util/json"

	"tenon/internal/doc"
)

// This file has as much of Lambda and S3 as a CloudFormation custom resource needs.

// A Function gets a custom resource's event, and returns the response to send, or nil to send none.
type Function func(event doc.Object) doc.Object

// DefineFunction gives the function with an ARN its code.
func (s *Server) DefineFunction(arn string, f Function) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.functions[arn] = f
}

func (s *Server) serveInvoke(w http.ResponseWriter, r *http.Request, call Call) {
	call.Operation = "Invoke"
	arn := strings.TrimSuffix(strings.TrimPrefix(r.URL.Path, "/2015-03-31/functions/"), "/invocations")
	var event doc.Object
	_, err := s.receive(call)
	switch {
	case err != nil:
	case s.functions[arn] == nil:
		err = refuse("ResourceNotFoundException", "Function not found: %s", arn)
	case r.Header.Get("X-Amz-Invocation-Type") != "Event" || json.Unmarshal([]byte(call.Body), &event) != nil:
		err = refuse("InvalidRequestContentException", "the stand-in takes only asynchronous invocations with a JSON object")
	}
	if err != nil {
		writeJSON(w, nil, err)
		return
	}
	go s.respond(s.functions[arn], event)
	w.WriteHeader(http.StatusAccepted)
}

// respond runs a function and uploads its response, but only to the stand-in itself.
func (s *Server) respond(f Function, event doc.Object) {
	response := f(event)
	body, err := json.Marshal(response)
	if err != nil || response == nil || !strings.HasPrefix(doc.String(event, "ResponseURL"), s.URL+"/") {
		return
	}
	request, err := http.NewRequest(http.MethodPut, doc.String(event, "ResponseURL"), bytes.NewReader(body))
	if err != nil {
		return
	}
	if answer, err := http.DefaultClient.Do(request); err == nil {
		answer.Body.Close()
	}
}

// serveObject serves GetObject and PutObject, with the bucket in the path, for the buckets that Cloud Control has made.
func (s *Server) serveObject(w http.ResponseWriter, r *http.Request, call Call) {
	call.Operation = map[string]string{http.MethodGet: "GetObject", http.MethodPut: "PutObject"}[r.Method]
	bucket, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	_, err := s.receive(call)
	switch {
	case err != nil:
	case call.Operation == "":
		err = refuse("NotImplemented", "the stand-in does not serve this request")
	case s.resources[key{"AWS::S3::Bucket", bucket}] == nil:
		err = refuse("NoSuchBucket", "The specified bucket does not exist")
	case r.Method == http.MethodPut && signedHeaders(r.URL) != "host":
		err = refuse("SignatureDoesNotMatch", "the function does not know of the headers that were signed")
	case r.Method == http.MethodPut:
		s.objects[r.URL.Path] = []byte(call.Body)
		return
	case s.objects[r.URL.Path] == nil:
		err = refuse("NoSuchKey", "The specified key does not exist.")
	default:
		_, _ = w.Write(s.objects[r.URL.Path]) // the client has gone
		return
	}
	refused, _ := errors.AsType[refusal](err)
	if strings.HasPrefix(refused.name, "NoSuch") {
		w.WriteHeader(http.StatusNotFound)
	} else {
		w.WriteHeader(http.StatusForbidden)
	}
	fmt.Fprint(w, element("Error", element("Code", refused.name)+element("Message", refused.message)))
}

func signedHeaders(presigned *url.URL) string { return presigned.Query().Get("X-Amz-SignedHeaders") }
