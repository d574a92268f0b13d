package simulation

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"strings"

	"tenon/internal/dev/engine"
	"tenon/internal/doc"
)

// A secretValue is a secret, with the texts that would give it away.
type secretValue struct {
	word   string
	traces []string
}

// secretOf lists the secret as it is and in base64, and the start of the usual digests of either, bare or in JSON.
func secretOf(word string) secretValue {
	encoded := base64.RawStdEncoding.EncodeToString([]byte(word))
	s := secretValue{word, []string{word, encoded}}
	padded := base64.StdEncoding.EncodeToString([]byte(word))
	for _, form := range []string{word, padded, encode(word), encode(padded)} {
		a, b, c := sha256.Sum256([]byte(form)), sha1.Sum([]byte(form)), md5.Sum([]byte(form))
		for _, digest := range [][]byte{a[:], b[:], c[:]} {
			s.traces = append(s.traces, hex.EncodeToString(digest[:4]), base64.StdEncoding.EncodeToString(digest[:6]), base64.URLEncoding.EncodeToString(digest[:6]))
		}
	}
	return s
}

func (j *oracle) judgeText(where, text string) {
	for _, s := range j.secrets {
		for _, trace := range s.traces {
			if strings.Contains(text, trace) {
				j.fail(secretsKept, "%s gives away the secret %s as %s: %s", where, s.word, trace, text)
			}
		}
	}
}

// judgeSecrets searches all that a step has shown or stored in clear.
func (j *oracle) judgeSecrets(s *step) {
	if s.Err != nil {
		j.judgeText("an error", s.Err.Error())
	}
	j.judgeText("a diff", strings.Join(s.Changes(), "\n"))
	if s.Stored != nil {
		j.judgeText("the state", s.Stored.ID+unencrypted(s.Stored.Inputs)+unencrypted(s.Stored.Outputs))
	}
	j.judgeMessages(s.messages)
}

func (j *oracle) judgeMessages(messages []engine.Message) {
	for _, m := range messages {
		if j.judgeText("a log line", m.Text); m.Warning {
			j.warnings = append(j.warnings, m.Text)
		}
	}
}

func (j *oracle) judgeAnnotations(o *object) {
	for key, value := range doc.Map(o.live, "metadata", "annotations") {
		j.judgeText("an annotation of "+o.String(), key+": "+doc.String(value))
	}
}
