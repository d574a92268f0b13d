// Package cloud is a stand-in for AWS Cloud Control, and for the few other calls
// that the aws-native provider makes. It is written from AWS's documentation, its
// users' reports and recorded replies, and shares no logic with the provider, only the schemas.
package cloud

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"time"

	"tenon/internal/doc"
)

// The stand-in's one account, and the access keys that behave specially. Any other key may do anything.
const (
	Account = "123456789012"
	// ExpiredKey is refused as expired.
	ExpiredKey = "EXPIRED"
	// NoDescribeKey lacks the permission cloudformation:DescribeType.
	NoDescribeKey = "NODESCRIBE"
)

// A Server is a running stand-in. Its exported methods let a test act as AWS, or as another user.
type Server struct {
	URL string

	http *http.Server

	mu        sync.Mutex
	types     map[string]*resourceType
	resources map[key]*resource
	requests  map[string]*request
	byToken   map[string]*request
	pending   []*request
	faults    []*Fault
	watcher   func(Call) Fault
	calls     []Call
	terse     bool
	serial    int
	// recordings holds, by type, the model that the next create is to have.
	recordings map[string]doc.Object
	// functions and objects are Lambda's and S3's. An object's key starts with /BUCKET/.
	functions map[string]Function
	objects   map[string][]byte
}

// Start serves on a free port of loopback.
func Start() (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s := &Server{
		URL: "http://" + listener.Addr().String(), types: map[string]*resourceType{},
		resources: map[key]*resource{}, requests: map[string]*request{}, byToken: map[string]*request{},
		recordings: map[string]doc.Object{}, functions: map[string]Function{}, objects: map[string][]byte{},
	}
	s.http = &http.Server{Handler: http.HandlerFunc(s.serve), ReadHeaderTimeout: time.Minute}
	go func() { _ = s.http.Serve(listener) }() // it ends with Close
	return s, nil
}

// Close stops the server.
func (s *Server) Close() { s.http.Close() }

// A refusal is an exception, as opposed to a failure that a progress event reports.
type refusal struct{ name, message string }

func (r refusal) Error() string { return r.name + ": " + r.message }

func refuse(name, format string, args ...any) error {
	return refusal{name, fmt.Sprintf(format, args...)}
}

// A Call is one request that the stand-in received.
type Call struct {
	Operation, AccessKey, Region, Body string
	At                                 time.Time
}

var credentialScope = regexp.MustCompile(`^AWS4-HMAC-SHA256 Credential=([^/]+)/\d+/([^/]+)/([^/]+)/aws4_request`)

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, 4<<20))
	scope := credentialScope.FindStringSubmatch(r.Header.Get("Authorization"))
	if err == nil && r.Method == http.MethodPut { // a presigned URL has its signature in the query
		scope = credentialScope.FindStringSubmatch("AWS4-HMAC-SHA256 Credential=" + r.URL.Query().Get("X-Amz-Credential"))
	}
	if err != nil || scope == nil || r.Method != http.MethodPost && scope[3] != "s3" {
		writeJSON(w, nil, refuse("MissingAuthenticationTokenException", "this is not a signed AWS request"))
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.settle()

	call, region, service := Call{AccessKey: scope[1], Region: scope[2], Body: string(body), At: time.Now()}, scope[2], scope[3]
	target := r.Header.Get("X-Amz-Target")
	switch {
	case service == "s3":
		s.serveObject(w, r, call)
		return
	case service == "lambda":
		s.serveInvoke(w, r, call)
		return
	case target == "":
		s.serveQuery(w, call, region, service)
		return
	}
	_, call.Operation, _ = strings.Cut(target, ".")
	fault, err := s.receive(call)
	var answer any
	switch {
	case err != nil:
	case service == "cloudcontrolapi" && strings.HasPrefix(target, "CloudApiService."):
		answer, err = s.cloudControl(call.Operation, body, fault)
	case service == "ssm" && call.Operation == "GetParameter":
		answer, err = s.getParameter(body)
	default:
		err = refuse("UnknownOperationException", "the stand-in does not serve %s", target)
	}
	if fault.LosesAnswer {
		err = refuse("ServiceInternalErrorException", "the answer was lost")
	}
	writeJSON(w, answer, err)
}

func writeJSON(w http.ResponseWriter, answer any, err error) {
	w.Header().Set("Content-Type", "application/x-amz-json-1.0")
	if err != nil {
		r, ok := errors.AsType[refusal](err)
		if !ok {
			r = refusal{"ServiceInternalErrorException", err.Error()}
		}
		status := http.StatusBadRequest
		if r.name == "ServiceInternalErrorException" {
			status = http.StatusInternalServerError
		}
		w.WriteHeader(status)
		answer = map[string]string{"__type": r.name, "Message": r.message}
	}
	_ = json.NewEncoder(w).Encode(answer) // the client has gone
}
