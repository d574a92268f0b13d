// Package manifest turns YAML, JSON and kustomizations into Kubernetes objects.
package manifest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"regexp"
	"strconv"
	"time"

	"go.yaml.in/yaml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	kubejson "k8s.io/apimachinery/pkg/util/json"

	"tenon/internal/doc"
)

// A Document is one YAML or JSON document of a file. Its root is always a map.
type Document struct {
	Object doc.Object
	// Source is the file's name and the line that the document starts at.
	Source string
}

// Objects returns the documents' objects.
func Objects(documents []Document) []doc.Object {
	objects := make([]doc.Object, len(documents))
	for i, d := range documents {
		objects[i] = d.Object
	}
	return objects
}

// Decode reads a stream of YAML or JSON documents as kubectl would, and leaves out the empty ones.
// The name is for error messages.
func Decode(name string, data []byte) ([]Document, error) {
	if len(data) > MaxSize {
		return nil, fmt.Errorf("%s: %w", name, ErrTooLarge)
	}
	text, err := toUTF8(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return new(Decoder).DecodeAt(name, 1, text)
}

func toUTF8(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text, err
}

// A Decoder decodes several texts that share one set of limits.
type Decoder struct {
	// written counts the documents that have aliases, before they are expanded. decoded counts all results.
	written, decoded tally
}

// DecodeAt is Decode for UTF-8 text that starts at the given line of its file.
func (d *Decoder) DecodeAt(name string, firstLine int, text []byte) ([]Document, error) {
	var documents []Document
	for line, piece := range pieces(firstLine, text) {
		values, err := d.decode(piece)
		if err != nil {
			return nil, locate(name, line, err)
		}
		source := fmt.Sprintf("%s:%d", name, line)
		for _, v := range values {
			if obj, isMap := v.(doc.Object); isMap {
				documents = append(documents, Document{obj, source})
			} else if v != nil {
				return nil, fmt.Errorf("%s: the document is not a map of keys to values", source)
			}
		}
	}
	return documents, nil
}

// pieces cuts a text before each "---", and yields each part with the line that it starts at.
func pieces(line int, text []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		start, at, previous, count := 0, 0, []byte(nil), 0
		for current := range bytes.Lines(text) {
			if isSeparator(current) && count < MaxValues {
				end := at
				if bytes.HasPrefix(previous, []byte("%YAML ")) { // it belongs to the next document
					end -= len(previous)
				}
				if !yield(line, text[start:end]) {
					return
				}
				start, line, count = end, line+bytes.Count(text[start:end], []byte("\n")), count+1
			}
			at, previous = at+len(current), current
		}
		yield(line, text[start:])
	}
}

func isSeparator(line []byte) bool {
	rest, found := bytes.CutPrefix(line, []byte("---"))
	return found && (len(rest) == 0 || bytes.ContainsAny(rest[:1], " \t\r\n\f"))
}

func (d *Decoder) decode(piece []byte) ([]any, error) {
	if hasTooManyMarks(piece) {
		return nil, ErrTooManyValues
	}
	if mayHaveAliases(piece) {
		if err := d.written.addYAML(piece); err != nil {
			return nil, err
		}
	}
	values, err := parse(piece)
	if err != nil {
		return nil, err
	}
	return values, d.decoded.addValues(values)
}

var parsersLine = regexp.MustCompile(`(?s)^yaml: line (\d+): (.*)`)

// locate puts the file's name and line before an error. The parser counts lines from the document's start.
func locate(name string, first int, err error) error {
	if match := parsersLine.FindStringSubmatch(err.Error()); match != nil {
		within, _ := strconv.Atoi(match[1])
		return fmt.Errorf("%s:%d: %s", name, first+within-1, match[2])
	}
	return fmt.Errorf("%s:%d: %w", name, first, err)
}

func parse(text []byte) ([]any, error) {
	if values, isJSON := parseJSON(text); isJSON {
		return values, nil
	}
	var values []any
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var raw any
		switch err := decoder.Decode(&raw); {
		case errors.Is(err, io.EOF):
			return values, nil
		case err != nil:
			return nil, cmp.Or(parsersLimit(err), err)
		}
		v, err := convert(raw)
		if err != nil {
			return nil, err
		}
		values = append(values, v)
	}
}

// parseJSON reads a text of JSON objects. A YAML parser would refuse several objects in a row,
// and escaped surrogate pairs.
func parseJSON(text []byte) (values []any, isJSON bool) {
	for decoder := json.NewDecoder(bytes.NewReader(text)); ; {
		var raw json.RawMessage
		if err := decoder.Decode(&raw); err != nil {
			return values, errors.Is(err, io.EOF)
		}
		var obj doc.Object
		if raw[0] != '{' || kubejson.Unmarshal(raw, &obj) != nil {
			return nil, false
		}
		values = append(values, obj)
	}
}

// convert turns the YAML parser's Go types into those of a JSON document.
func convert(raw any) (v any, err error) {
	switch raw := raw.(type) {
	case map[any]any:
		obj := make(doc.Object, len(raw))
		for key, child := range raw {
			if obj[fmt.Sprint(key)], err = convert(child); err != nil {
				return nil, err
			}
		}
		return obj, nil
	case []any:
		list := make([]any, len(raw))
		for i, item := range raw {
			if list[i], err = convert(item); err != nil {
				return nil, err
			}
		}
		return list, nil
	case int:
		return int64(raw), nil
	case uint64:
		return float64(raw), nil
	case float64:
		if math.IsNaN(raw) || math.IsInf(raw, 0) {
			return nil, fmt.Errorf("%v is not a number that Kubernetes can store: put it in quotes", raw)
		}
		return doc.Whole(raw), nil
	case time.Time:
		return raw.Format(time.RFC3339Nano), nil
	}
	return raw, nil
}

// Salvage returns whatever documents can be read from a text, and the items of any Lists
// among them. It is for finding secrets in a manifest that may be faulty, so it checks nothing.
func Salvage(text []byte) []Document {
	var documents []Document
	for line, piece := range pieces(1, text) {
		found, _ := new(Decoder).DecodeAt("", line, piece)
		documents = append(documents, found...)
	}
	return Items(documents)
}
