package cloud

import (
	"slices"
	"strings"
	"time"

	"tenon/internal/doc"
)

// A Fault disturbs the next requests of an operation. One with no effect set only delays them.
type Fault struct {
	// Operation is such as CreateResource. Only requests whose body holds Match are affected.
	Operation, Match string
	Times            int

	// Exception refuses the request at once.
	Exception string
	// ErrorCode lets the handler fail; with LeavesResource, after it has done its work.
	ErrorCode      string
	LeavesResource bool
	// HidesIdentifier keeps the resource's identifier out of the request's events.
	HidesIdentifier bool
	// Message is the handler's reason for failing.
	Message string
	// LosesAnswer carries the request out, and answers with a server error.
	LosesAnswer bool
	// Takes is how long the handler works.
	Takes time.Duration
	// Held keeps the handler at work until Finish or FinishWhenPolled.
	Held bool
	// Unlocked lets other writes to the resource go ahead while the handler works.
	Unlocked bool
}

// Watch has each later request shown to choose, which returns its fault. Injected faults then do not apply.
func (s *Server) Watch(choose func(Call) Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.watcher = choose
}

// Finish ends every request that is under way.
func (s *Server) Finish() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range s.pending {
		r.due = time.Now()
	}
	s.settle()
}

// FinishWhenPolled lets each held request end once somebody asks for its status.
func (s *Server) FinishWhenPolled() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range s.pending {
		r.endsWhenPolled = true
	}
}

// Age moves all requests so far into the past.
func (s *Server) Age(by time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range s.requests {
		r.event.EventTime -= by.Seconds()
	}
}

// TieTimes gives all requests so far the same time, as a clock of whole seconds can.
func (s *Server) TieTimes() {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := epoch(time.Now())
	for _, r := range s.requests {
		r.event.EventTime = now
	}
}

// OmitRequestTokens makes refusals stop naming the request that is in the way. AWS does not document that they name it.
func (s *Server) OmitRequestTokens() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.terse = true
}

// Inject adds a fault.
func (s *Server) Inject(f Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f.Times = max(f.Times, 1)
	s.faults = append(s.faults, &f)
}

// ClearFaults removes the faults that have not happened yet.
func (s *Server) ClearFaults() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults = nil
}

// receive records a call, and returns the fault that applies to it.
func (s *Server) receive(call Call) (Fault, error) {
	const remembered = 10000
	s.calls = append(s.calls[max(0, len(s.calls)-remembered):], call)
	if call.AccessKey == ExpiredKey {
		return Fault{}, refuse("ExpiredTokenException", "The security token included in the request is expired")
	}
	faults := s.faults
	if s.watcher != nil {
		f := s.watcher(call)
		f.Operation, f.Times = call.Operation, 1
		faults = []*Fault{&f}
	}
	for _, f := range faults {
		if f.Times == 0 || f.Operation != call.Operation || !strings.Contains(call.Body, f.Match) {
			continue
		}
		if f.Exception == "" && !f.LosesAnswer && s.repeatsToken(call.Body) {
			continue // no handler runs for it
		}
		if f.Times--; f.Exception != "" {
			return Fault{}, refuse(f.Exception, "injected")
		}
		return *f, nil
	}
	return Fault{}, nil
}

// Calls returns the recent requests of an operation whose body holds match.
func (s *Server) Calls(operation, match string) []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.calls), func(c Call) bool { return c.Operation != operation || !strings.Contains(c.Body, match) })
}

// Desired returns the state that a resource's handler last got, write-only values included, or nil.
func (s *Server) Desired(typeName, id string) doc.Object {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.settle(); s.resources[key{typeName, id}] == nil {
		return nil
	}
	return doc.Clone(s.resources[key{typeName, id}].desired)
}

// Alter changes what reads of a resource return, as the service or a person would.
func (s *Server) Alter(typeName, id string, edit func(model doc.Object)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	edit(s.resources[key{typeName, id}].model)
}

// Model returns what a read of a resource would.
func (s *Server) Model(typeName, id string) doc.Object {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.settle(); s.resources[key{typeName, id}] == nil {
		return nil
	}
	return doc.Clone(s.resources[key{typeName, id}].model)
}

// Replay makes the next create of a type succeed, and read back as a reply that was recorded on AWS.
func (s *Server) Replay(typeName string, reply doc.Object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.recordings[typeName] = doc.Clone(reply)
}

// Remove deletes a resource without the provider.
func (s *Server) Remove(typeName, id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.resources, key{typeName, id})
}

// Redefine edits a type's schema, as AWS does over time. For a type that the table lacks, edit gets an empty one.
func (s *Server) Redefine(typeName string, edit func(schema doc.Object)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	schema := doc.Object{"typeName": typeName}
	if t, err := s.typeOf(typeName); err == nil {
		schema = doc.Clone(t.schema)
	}
	edit(schema)
	t, err := newType(schema)
	s.types[typeName] = t
	return err
}

// Validate returns the objection that a create with this desired state would meet, if any.
func (s *Server) Validate(typeName string, desired doc.Object) error {
	s.mu.Lock()
	t, err := s.typeOf(typeName)
	s.mu.Unlock()
	if err != nil {
		return err
	}
	if reason := objection(typeName, desired); reason != "" {
		return refuse("InvalidRequestException", "%s", reason)
	}
	return t.validate(desired)
}

// Count returns how many resources exist.
func (s *Server) Count() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.settle()
	return len(s.resources)
}

// Identifiers returns those of a type's resources.
func (s *Server) Identifiers(typeName string) (ids []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for k := range s.resources {
		if k.typeName == typeName {
			ids = append(ids, k.id)
		}
	}
	return ids
}
