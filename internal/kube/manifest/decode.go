// Package manifest turns YAML, JSON and kustomizations into Kubernetes objects.
package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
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

// MaxSize bounds a file, both as it is and with its aliases expanded.
const MaxSize = 64 << 20

// ErrTooLarge says that a file is past MaxSize.
var ErrTooLarge = fmt.Errorf("it is larger than the limit of %d MiB, counting each alias as a copy: split it, or use fewer aliases", MaxSize>>20)

// A Document is one map in a file.
type Document struct {
	Object doc.Object
	// Source is the file's name and the line that the document starts at.
	Source string
}

var separator = regexp.MustCompile(`(?m)^(%YAML .*\n)?---(\s|\z)`)

// Decode reads a stream of YAML or JSON documents as kubectl would, and leaves out the empty ones.
func Decode(name string, data []byte) ([]Document, error) {
	if len(data) > MaxSize {
		return nil, fmt.Errorf("%s: %w", name, ErrTooLarge)
	}
	text, err := toUTF8(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return DecodeAt(name, 1, text)
}

func toUTF8(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text, err
}

// DecodeAt is Decode for UTF-8 text that starts at the given line of its file.
func DecodeAt(name string, line int, text []byte) ([]Document, error) {
	var documents []Document
	budget, start := MaxSize, 0
	for _, next := range append(separator.FindAllIndex(text, -1), []int{len(text)}) {
		piece := text[start:next[0]]
		values, err := parse(piece, &budget)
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
		start, line = next[0], line+bytes.Count(piece, []byte("\n"))
	}
	return documents, nil
}

var parsersLine = regexp.MustCompile(`(?s)^yaml: line (\d+): (.*)`)

// locate turns the parser's line within a document into a line of the file.
func locate(name string, first int, err error) error {
	if match := parsersLine.FindStringSubmatch(err.Error()); match != nil {
		within, _ := strconv.Atoi(match[1])
		return fmt.Errorf("%s:%d: %s", name, first+within-1, match[2])
	}
	return fmt.Errorf("%s:%d: %w", name, first, err)
}

func parse(text []byte, budget *int) ([]any, error) {
	if values, isJSON := parseJSON(text); isJSON {
		return values, nil
	}
	var values []any
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var raw any
		switch err := decoder.Decode(&raw); {
		case errors.Is(err, io.EOF):
			return values, nil
		case err != nil && err.Error() == "yaml: document contains excessive aliasing":
			return nil, ErrTooLarge
		case err != nil:
			return nil, err
		}
		v, err := convert(raw, budget)
		if err != nil {
			return nil, err
		}
		values = append(values, v)
	}
}

// parseJSON reads what YAML cannot: objects one after another, and escaped surrogate pairs.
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

// convert makes a document of the parser's values, and charges their size to the budget.
func convert(raw any, budget *int) (v any, err error) {
	text, _ := raw.(string)
	if *budget -= 1 + len(text); *budget < 0 {
		return nil, ErrTooLarge
	}
	switch raw := raw.(type) {
	case map[any]any:
		obj := make(doc.Object, len(raw))
		for key, child := range raw {
			name := fmt.Sprint(key)
			*budget -= len(name)
			if obj[name], err = convert(child, budget); err != nil {
				return nil, err
			}
		}
		return obj, nil
	case []any:
		list := make([]any, len(raw))
		for i, item := range raw {
			if list[i], err = convert(item, budget); err != nil {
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
