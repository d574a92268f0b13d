package testbed

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
)

// An auditEvent is one line of the server's audit log.
type auditEvent struct {
	Verb, RequestURI, UserAgent, Stage string
	ObjectRef                          struct{ Resource, Namespace, Name string }
}

// An auditLog reads a sandbox's audit log. All of a package's tests share it, so it decodes each line only once.
type auditLog struct {
	path string

	mu     sync.Mutex
	offset int64
	events []auditEvent
}

// read returns every event that has been logged so far. The caller must not change them.
func (l *auditLog) read() ([]auditEvent, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	file, err := os.Open(l.path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if _, err := file.Seek(l.offset, io.SeekStart); err != nil {
		return nil, err
	}
	for lines := bufio.NewReader(file); ; {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) { // the server may be in the middle of this line
			return l.events, nil
		} else if err != nil {
			return nil, err
		}
		l.offset += int64(len(line))
		var event auditEvent
		if json.Unmarshal(line, &event) == nil { // a server that was killed may have left half a line
			l.events = append(l.events, event)
		}
	}
}

// Requests lists the requests that providers have made about an object, from the server's audit log. Each is a
// verb, with "dry-run " in front if it was a dry run. For an Object with no name, it lists the requests about
// the kind as a whole, such as list and watch.
func (o Object) Requests() []string {
	return o.space.requests(func(event auditEvent) bool {
		ref := event.ObjectRef
		if event.Verb == "list" || event.Verb == "watch" { // the log gives the name that it selects
			ref.Name = ""
		}
		return ref.Name == o.name && ref.Resource == o.resource.Resource && (o.namespace == "" || ref.Namespace == o.namespace)
	})
}

// Requests is Object.Requests for everything in the namespace.
func (s Space) Requests() []string {
	return s.requests(func(event auditEvent) bool { return event.ObjectRef.Namespace == s.Name })
}

func (s Space) requests(chosen func(auditEvent) bool) []string {
	// The server logs a request after it has answered it. So this sends one more request and waits for that to
	// appear in the log; the earlier ones are then there too.
	marker := s.Object("v1", "ConfigMap", fmt.Sprintf("marker-%d", spaces.Add(1)))
	marker.Exists()
	var events []auditEvent
	Eventually(s.T, "the audit log catches up", func() bool {
		var err error
		events, err = s.audit.read()
		Must(s.T, err)
		return slices.ContainsFunc(events, func(event auditEvent) bool { return event.ObjectRef.Name == marker.name })
	})
	var requests []string
	for _, event := range events {
		if event.Verb == "watch" && event.Stage != "ResponseStarted" {
			continue
		}
		if strings.HasPrefix(event.UserAgent, "pulumi-kubernetes/") && chosen(event) {
			if strings.Contains(event.RequestURI, "dryRun=All") {
				event.Verb = "dry-run " + event.Verb
			}
			requests = append(requests, event.Verb)
		}
	}
	return requests
}

// Writes counts the real writes among the Requests.
func (o Object) Writes() int {
	return len(slices.DeleteFunc(o.Requests(), func(verb string) bool { return verb == "get" || strings.HasPrefix(verb, "dry-run") }))
}
