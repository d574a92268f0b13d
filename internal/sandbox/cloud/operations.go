package cloud

import (
	"cmp"
	"crypto/rand"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/json"

	"tenon/internal/doc"
)

type input struct {
	TypeName, Identifier, DesiredState, PatchDocument, ClientToken, RequestToken string
	ResourceModel, NextToken                                                     string
}

// A request is a write under way. It takes effect when it is due.
type request struct {
	input
	event event
	// id is the resource's identifier, which the event shows only from the first poll on if the service chose it.
	id  string
	due time.Time
	// unnamed keeps the identifier out of the events.
	unnamed bool
	// unlocked lets other writes to the resource go ahead, and endsWhenPolled makes the next poll the last.
	unlocked, endsWhenPolled bool
	// finish does the handler's work, or returns why it fails.
	finish func() (code, message string)
}

func (r *request) name(id string) {
	if r.event.Identifier = id; r.unnamed {
		r.event.Identifier = ""
	}
}

type event struct {
	TypeName, RequestToken, Operation, OperationStatus string
	Identifier, StatusMessage, ErrorCode               string  `json:",omitempty"`
	EventTime, RetryAfter                              float64 `json:",omitempty"`
}

func epoch(t time.Time) float64 { return float64(t.UnixMilli()) / 1000 }

// handlerTime is how long a write takes, unless a fault says otherwise.
const handlerTime = 3 * time.Millisecond

func (s *Server) cloudControl(operation string, body []byte, fault Fault) (any, error) {
	var in input
	if err := json.Unmarshal(body, &in); err != nil {
		return nil, refuse("ValidationException", "the request is not JSON")
	}
	if operation == "GetResourceRequestStatus" || operation == "CancelResourceRequest" {
		return s.follow(in.RequestToken, operation == "CancelResourceRequest")
	}
	if operation == "ListResourceRequests" {
		return s.listRequests(body)
	}
	t, err := s.typeOf(in.TypeName)
	if err != nil {
		return nil, err
	}
	switch operation {
	case "GetResource":
		return s.get(in)
	case "ListResources":
		return s.list(t, in)
	case "CreateResource", "UpdateResource", "DeleteResource":
		return s.write(t, strings.ToUpper(strings.TrimSuffix(operation, "Resource")), in, fault)
	}
	return nil, refuse("UnknownOperationException", "the stand-in does not serve %s", operation)
}

func (s *Server) describeResource(k key) (doc.Object, error) {
	model, err := json.Marshal(s.resources[k].model)
	return doc.Object{"Identifier": k.id, "Properties": string(model)}, err
}

func notFound(in input) error {
	return refuse("ResourceNotFoundException", "Resource of type '%s' with identifier '%s' was not found.", in.TypeName, in.Identifier)
}

func (s *Server) get(in input) (any, error) {
	if s.resources[key{in.TypeName, in.Identifier}] == nil {
		return nil, notFound(in)
	}
	description, err := s.describeResource(key{in.TypeName, in.Identifier})
	return doc.Object{"TypeName": in.TypeName, "ResourceDescription": description}, err
}

// pageSize is the size of every page of a list. MaxResults is ignored, as AWS may do.
const pageSize = 3

func (s *Server) list(t *resourceType, in input) (any, error) {
	if doc.At(t.schema, "handlers", "list") == nil {
		return nil, refuse("UnsupportedActionException", "Resource type %s does not support LIST action", in.TypeName)
	}
	var query doc.Object
	if json.Unmarshal([]byte(cmp.Or(in.ResourceModel, "{}")), &query) != nil {
		return nil, refuse("ValidationException", "ResourceModel is not a JSON object")
	}
	for _, name := range doc.List(t.schema, "handlers", "list", "handlerSchema", "required") {
		if query[doc.String(name)] == nil {
			return nil, refuse("InvalidRequestException", "Missing or invalid ResourceModel property: required key [%s] not found", name)
		}
	}
	var ids []string
	for k, r := range s.resources {
		if k.typeName == in.TypeName && reflect.DeepEqual(doc.Overlay(r.model, query), r.model) {
			ids = append(ids, k.id)
		}
	}
	slices.Sort(ids)
	start, err := strconv.Atoi(cmp.Or(in.NextToken, "0"))
	if err != nil || start < 0 || start > len(ids) {
		return nil, refuse("InvalidRequestException", "NextToken is not valid")
	}
	descriptions := []any{}
	for _, id := range ids[start:min(start+pageSize, len(ids))] {
		description, err := s.describeResource(key{in.TypeName, id})
		if err != nil {
			return nil, err
		}
		descriptions = append(descriptions, description)
	}
	page := doc.Object{"TypeName": in.TypeName, "ResourceDescriptions": descriptions}
	if start+pageSize < len(ids) {
		page["NextToken"] = strconv.Itoa(start + pageSize)
	}
	return page, nil
}

var validToken = regexp.MustCompile(`^[-A-Za-z0-9+/=]{0,128}$`)

func (s *Server) write(t *resourceType, operation string, in input, fault Fault) (any, error) {
	const longestDocument = 262144
	switch earlier := s.byToken[in.ClientToken]; {
	case !validToken.MatchString(in.ClientToken) || len(in.DesiredState)+len(in.PatchDocument) > longestDocument:
		return nil, refuse("ValidationException", "the client token or the document breaks the API's limits")
	case earlier != nil && earlier.input == in:
		return doc.Object{"ProgressEvent": earlier.event}, nil
	case earlier != nil:
		return nil, refuse("ClientTokenConflictException", "ClientToken %s is already associated with an existing operation%s", in.ClientToken, s.naming(earlier))
	case doc.At(t.schema, "handlers", strings.ToLower(operation)) == nil:
		return nil, refuse("UnsupportedActionException", "Resource type %s does not support %s action", in.TypeName, operation)
	}

	r := &request{input: in, id: in.Identifier, due: time.Now().Add(cmp.Or(fault.Takes, handlerTime)), unnamed: fault.HidesIdentifier, unlocked: fault.Unlocked}
	r.event = event{
		TypeName: in.TypeName, Identifier: in.Identifier, RequestToken: rand.Text(), Operation: operation,
		OperationStatus: "IN_PROGRESS", EventTime: epoch(time.Now()), RetryAfter: epoch(r.due.Add(time.Millisecond)),
	}
	if fault.Held {
		r.due, r.event.RetryAfter = r.due.Add(24*time.Hour), 0
	}
	prepare := map[string]func(*resourceType, *request) error{"CREATE": s.create, "UPDATE": s.update, "DELETE": s.delete}[operation]
	if err := prepare(t, r); err != nil {
		return nil, err
	}
	for _, other := range s.pending {
		if other.TypeName == r.TypeName && other.id == r.id && !other.unlocked {
			return nil, refuse("ConcurrentOperationException", "Concurrent operation found for resource %s%s", r.id, s.naming(other))
		}
	}
	r.name(r.event.Identifier)
	if work := r.finish; fault.ErrorCode != "" {
		r.finish = func() (string, string) {
			if fault.LeavesResource {
				work()
			}
			return fault.ErrorCode, cmp.Or(fault.Message, "injected")
		}
	}
	s.requests[r.event.RequestToken], s.pending = r, append(s.pending, r)
	if in.ClientToken != "" {
		s.byToken[in.ClientToken] = r
	}
	return doc.Object{"ProgressEvent": r.event}, nil
}

func (s *Server) create(t *resourceType, r *request) error {
	var desired doc.Object
	if json.Unmarshal([]byte(r.DesiredState), &desired) != nil || desired == nil {
		return refuse("ValidationException", "DesiredState is not a JSON object")
	}
	if model := s.recordings[r.TypeName]; model != nil {
		delete(s.recordings, r.TypeName)
		r.id = cmp.Or(t.identify(model), r.event.RequestToken)
		r.finish = func() (string, string) {
			s.resources[key{r.TypeName, r.id}] = &resource{desired, model, true}
			return "", ""
		}
		return nil
	}
	for _, path := range t.paths("readOnlyProperties") {
		if len(valuesAt(desired, path)) > 0 && !t.lists("createOnlyProperties", strings.Join(path, "/")) {
			return refuse("ValidationException", "readOnlyProperties [/properties/%s] cannot be set", strings.Join(path, "/"))
		}
	}
	if err := t.validate(desired); err != nil {
		return err
	}
	model := s.readBack(t, desired)
	if r.id = cmp.Or(t.identify(model), r.event.RequestToken); r.id == t.identify(desired) {
		r.event.Identifier = r.id
	}
	r.finish = func() (string, string) {
		if s.resources[key{r.TypeName, r.id}] != nil {
			return "AlreadyExists", "Resource of type '" + r.TypeName + "' with identifier '" + r.id + "' already exists."
		}
		if s.isTaken(r.TypeName, desired) {
			return "AlreadyExists", strings.Join(uniqueValues[r.TypeName], " and ") + " is already in use."
		}
		if reason := objection(r.TypeName, desired); reason != "" {
			return "InvalidRequest", reason
		}
		s.resources[key{r.TypeName, r.id}] = &resource{desired: desired, model: model}
		s.contribute(r.TypeName, nil, model)
		return "", ""
	}
	return nil
}

func (s *Server) update(t *resourceType, r *request) error {
	existing := s.resources[key{r.TypeName, r.id}]
	if existing == nil {
		return notFound(r.input)
	}
	desired, err := t.patched(existing, r.PatchDocument)
	if strings.Join(strings.Fields(r.PatchDocument), "") == "[]" {
		r.event.OperationStatus, r.event.RetryAfter, r.due = "PENDING", 0, time.Now().Add(24*time.Hour)
	}
	r.finish = func() (string, string) {
		if reason := objection(r.TypeName, desired); reason != "" {
			return "GeneralServiceException", reason
		}
		if existing.recorded {
			existing.desired, existing.model = desired, doc.Clone(desired)
			t.hideWriteOnly(existing.model)
			return "", ""
		}
		// Every add-on counts as one whose Kubernetes objects somebody has changed.
		if mode := desired["ResolveConflicts"]; r.TypeName == "AWS::EKS::Addon" && mode != "OVERWRITE" && mode != "PRESERVE" {
			return "InvalidRequest", "Conflicts found when trying to apply. Will not continue due to resolve conflicts mode."
		}
		before := existing.model
		existing.desired, existing.model = t.asGiven(existing, desired), s.readBack(t, desired)
		s.contribute(r.TypeName, before, existing.model)
		return "", ""
	}
	return err
}

func (s *Server) delete(_ *resourceType, r *request) error {
	r.finish = func() (string, string) {
		if s.resources[key{r.TypeName, r.id}] == nil {
			return "NotFound", notFound(r.input).Error()
		}
		s.contribute(r.TypeName, s.resources[key{r.TypeName, r.id}].model, nil)
		delete(s.resources, key{r.TypeName, r.id})
		return "", ""
	}
	return nil
}

// settle finishes the requests that are due.
func (s *Server) settle() {
	s.pending = slices.DeleteFunc(s.pending, func(r *request) bool {
		if time.Now().Before(r.due) {
			return false
		}
		r.event.OperationStatus, r.event.RetryAfter, r.event.EventTime = "SUCCESS", 0, epoch(r.due)
		r.name(r.id)
		if r.event.ErrorCode, r.event.StatusMessage = r.finish(); r.event.ErrorCode != "" {
			r.event.OperationStatus = "FAILED"
		}
		return true
	})
}

func (s *Server) follow(token string, cancel bool) (any, error) {
	r := s.requests[token]
	if r == nil {
		return nil, refuse("RequestTokenNotFoundException", "Request with token %s was not found", token)
	}
	if r.endsWhenPolled && !cancel {
		r.due = time.Now()
		s.settle()
	}
	if i := slices.Index(s.pending, r); cancel && i >= 0 {
		s.pending, r.event.OperationStatus = slices.Delete(s.pending, i, i+1), "CANCEL_COMPLETE"
	} else if cancel {
		return nil, refuse("ValidationException", "Only a request that is pending or in progress can be cancelled")
	}
	r.name(r.id)
	return doc.Object{"ProgressEvent": r.event}, nil
}
