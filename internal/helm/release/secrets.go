package release

import (
	"context"
	"sync"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	"tenon/internal/helm/render"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/report"
)

// Secrets say what is secret about a release.
type Secrets struct {
	// Values are the secret paths in the program's values, and StoredValues those in the newest revision's.
	Values, StoredValues []doc.Path
	// Ever says that some value is secret, or has been.
	Ever bool
	// Redactor returns a function that masks the given secrets in a message, however it spells them.
	Redactor func(secrets []string) func(message string) string
	// Repeats reports whether a value holds the very text of a secret input.
	Repeats func(any) bool
}

// secretsOf finds what depends on secrets in a stored revision's objects. Helm stores a chart without its
// subcharts, so those of newer are used, if it is given. Where they render something else, that is masked.
func (r Release) secretsOf(ctx context.Context, v *Revision, newer fetch.Chart, objects []manifest.Document) render.Secrets {
	if len(r.Secrets.StoredValues) == 0 {
		return render.Secrets{}
	} else if v.record.Chart == nil || v.record.Chart.Metadata == nil {
		return render.AllSecret()
	}
	c := fetch.Chart{Loaded: v.record.Chart}.Clone()
	c.Loaded.Metadata.Dependencies = nil
	if newer.Loaded != nil {
		c.Loaded.SetDependencies(newer.EnabledBy(v.Values()).Loaded.Dependencies()...)
	}
	for _, path := range r.Secrets.StoredValues { // reuseValues copies the user's values into the chart's defaults
		if path = path.UpToList(); len(path) == 0 {
			clear(c.Loaded.Values)
		} else {
			delete(doc.Map(path[:len(path)-1].Get(c.Loaded.Values)), path[len(path)-1].Key)
		}
	}
	t, _ := r.template(v.Values(), nil) // with the wrong capabilities, more is masked
	if t.SecretValues = r.Secrets.StoredValues; v.Number() > 1 {
		t.UpgradeTo = v.Number()
	}
	return render.FindSecrets(ctx, c, t, objects)
}

// A masker keeps secrets out of the messages of one operation. Errors of Helm and of the API server quote the objects
// that were sent, so it masks the data of every Secret, and whatever a template has made of a secret value.
// It does its work only when there is a message. It is safe for concurrent use.
type masker struct {
	redactor func(secrets []string) func(message string) string
	// isTemplated picks the objects that are searched for values made of secrets. find is called once, for the first.
	isTemplated func(doc.Object) bool
	find        func(seen []manifest.Document) render.Secrets

	mu      sync.Mutex
	unread  []manifest.Document
	seen    []manifest.Document
	secrets *render.Secrets
	texts   []string
	redact  func(message string) string
}

// see takes objects that later messages may quote.
func (m *masker) see(objects []manifest.Document) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.unread = append(m.unread, objects...)
}

// catchUp looks at the objects that have come since the last message. The caller holds the lock.
func (m *masker) catchUp() {
	if m.redact != nil && m.unread == nil {
		return
	}
	known := len(m.seen)
	m.seen, m.unread = append(m.seen, m.unread...), nil
	for _, d := range m.seen[known:] {
		var secrets render.Secrets
		if m.isTemplated(d.Object) {
			if m.secrets == nil {
				m.secrets = new(m.find(m.seen))
			}
			secrets = *m.secrets
		}
		m.texts = append(m.texts, secrets.Texts(d.Object)...)
	}
	m.redact = m.redactor(m.texts)
}

func (m *masker) mask(text string) string {
	if text == "" {
		return ""
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.catchUp()
	return m.redact(text)
}

// found returns what depends on secrets in the objects seen so far.
func (m *masker) found() render.Secrets {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.catchUp(); m.secrets == nil {
		m.secrets = new(m.find(m.seen))
	}
	return *m.secrets
}

func (m *masker) maskError(err error) error { return maskedError{m.mask(err.Error()), err} }

// A maskedError keeps its cause for errors.Is and errors.As.
type maskedError struct {
	text  string
	cause error
}

func (e maskedError) Error() string { return e.text }
func (e maskedError) Unwrap() error { return e.cause }

type maskedReporter struct {
	next   report.Reporter
	masker *masker
}

func (r maskedReporter) Status(text string) { r.next.Status(r.masker.mask(text)) }
func (r maskedReporter) Info(text string)   { r.next.Info(r.masker.mask(text)) }
func (r maskedReporter) Warn(text string)   { r.next.Warn(r.masker.mask(text)) }
