package release

import (
	"context"
	"encoding/base64"
	"net/url"
	"slices"
	"strings"
	"sync"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	"tenon/internal/helm/generated"
	"tenon/internal/helm/render"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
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
	if v == nil || len(r.Secrets.StoredValues) == 0 {
		return render.Secrets{}
	} else if v.chart().Loaded == nil {
		return render.AllSecret()
	}
	c := v.chart().Clone()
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

// A masker keeps secrets out of the messages of one session. Errors of Helm and of the API server quote the objects
// that were sent, so it masks the data of every Secret, and whatever a template has made of a secret value.
// It does its work only when there is a message. It is safe for concurrent use.
type masker struct {
	redactor func(secrets []string) func(message string) string
	// isTemplated picks the objects that are searched for values made of secrets. find is called once, for the first.
	isTemplated func(doc.Object) bool
	find        func(seen []manifest.Document) render.Secrets
	// chart and names have the words that are no secret, even in a Secret.
	chart fetch.Chart
	names string

	mu      sync.Mutex
	unread  []manifest.Document
	seen    []manifest.Document
	secrets *render.Secrets
	texts   []string
	// hidden holds the Secrets' data and the generated values that can be recognised in another object.
	hidden   []string
	isPublic func(string) bool
	redact   func(message string) string
}

// see takes objects that later messages may quote.
func (m *masker) see(objects []manifest.Document) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.unread = append(m.unread, objects...)
}

// seeGenerated takes values that the templates have generated. A short one is more often part of a name than a password.
func (m *masker) seeGenerated(sets ...generated.Set) {
	const shortest = 8
	for _, set := range sets {
		for _, v := range set {
			for _, text := range []string{v.Text, v.Key} {
				if len(text) >= shortest && v.Function != "now" {
					m.texts, m.hidden = append(m.texts, text), append(m.hidden, strings.TrimSpace(text))
				}
			}
		}
	}
}

// hide notes the data of a Secret, unless it is short or the chart's own words.
func (m *masker) hide(obj doc.Object) {
	const shortest = 6
	if object.RefOf(obj).GroupKind != kinds.Secret || m.chart.Loaded == nil {
		return
	} else if m.isPublic == nil {
		m.isPublic = render.IsChartsOwn(m.chart, m.names)
	}
	obj = doc.Clone(obj)
	object.FoldStringData(obj)
	for _, v := range doc.Map(obj, "data") {
		if text := strings.TrimSpace(fromBase64(doc.String(v))); len(text) >= shortest && !m.isPublic(text) && !slices.Contains(m.hidden, text) {
			m.hidden = append(m.hidden, text)
		}
	}
}

func fromBase64(text string) string {
	data, _ := base64.StdEncoding.DecodeString(text)
	return string(data)
}

// repeats reports whether a value has a hidden text in it, as it is or in base64.
func (m *masker) repeats(v any) bool {
	m.mu.Lock()
	m.catchUp()
	hidden := m.hidden
	m.mu.Unlock()
	return len(hidden) > 0 && doc.Any(v, func(v any) bool {
		text := doc.String(v)
		return slices.ContainsFunc(hidden, func(secret string) bool {
			return len(text) >= len(secret) && (strings.Contains(text, secret) || strings.Contains(fromBase64(text), secret) ||
				strings.Contains(text, base64.StdEncoding.EncodeToString([]byte(secret))) || strings.Contains(text, url.QueryEscape(secret)))
		})
	})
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
		if m.hide(d.Object); m.isTemplated(d.Object) {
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
