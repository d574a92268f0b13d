package wire

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"tenon/internal/doc"
)

// A Redactor removes secret values from text that others wrote, such as a server's error.
type Redactor struct {
	// texts holds each secret in every spelling it may appear in, longest first.
	texts []string
}

// NewRedactor collects the secret values of the documents.
func NewRedactor(documents ...Document) Redactor {
	var texts []string
	for _, d := range documents {
		for _, path := range d.Secrets {
			doc.Any(path.Get(d.Object), func(v any) bool {
				texts = append(texts, spellings(v)...)
				return false
			})
		}
	}
	r := redactorOf(texts)
	hideFromDebugLog(r)
	return r
}

func redactorOf(texts []string) Redactor {
	slices.SortFunc(texts, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return Redactor{slices.DeleteFunc(slices.Compact(texts), func(text string) bool { return strings.TrimSpace(text) == "" })}
}

func spellings(v any) []string {
	switch v := v.(type) {
	case int64, float64:
		return []string{fmt.Sprint(v)}
	case string:
		plain := []string{v}
		if decoded, err := base64.StdEncoding.DecodeString(v); err == nil && utf8.Valid(decoded) {
			plain = append(plain, string(decoded))
		}
		all := []string{base64.StdEncoding.EncodeToString([]byte(v))}
		for _, text := range plain {
			inGo := strconv.Quote(text)
			inJSON, _ := json.Marshal(text)
			all = append(all, text, inGo[1:len(inGo)-1], string(inJSON[1:len(inJSON)-1]))
		}
		return all
	}
	return nil
}

// distinctive is the length from which a secret is recognised even inside a
// word. A shorter one must stand alone, or a secret "a" would wreck every message.
const distinctive = 6

// Redact replaces each secret in text with [secret].
func (r Redactor) Redact(text string) string {
	const mark = "\x00" // no secret is found inside it, as one could be inside "[secret]"
	for _, secret := range r.texts {
		var b strings.Builder
		for {
			before, after, found := strings.Cut(text, secret)
			b.WriteString(before)
			if !found {
				break
			}
			previous, _ := utf8.DecodeLastRuneInString(b.String())
			next, _ := utf8.DecodeRuneInString(after)
			if len(secret) < distinctive && (inWord(previous) || inWord(next)) {
				b.WriteString(secret)
			} else {
				b.WriteString(mark)
			}
			text = after
		}
		text = b.String()
	}
	return strings.ReplaceAll(text, mark, "[secret]")
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// Finds reports whether a value repeats a secret, in a string or a map's key.
func (r Redactor) Finds(v any) bool {
	if len(r.texts) == 0 {
		return false
	}
	switch v := v.(type) {
	case string:
		decoded, err := base64.StdEncoding.DecodeString(v) // a template may have encoded a longer text around it
		return r.Redact(v) != v || err == nil && utf8.Valid(decoded) && r.Redact(string(decoded)) != string(decoded)
	case int64, float64:
		return slices.Contains(r.texts, fmt.Sprint(v))
	case []any:
		return slices.ContainsFunc(v, r.Finds)
	case doc.Object:
		for key, child := range v {
			if r.Finds(key) || r.Finds(child) {
				return true
			}
		}
	}
	return false
}
