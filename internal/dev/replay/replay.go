// Package replay tries the aws-native provider against replies that were recorded on AWS.
// The stand-in answers with the recorded model, and checks each patch as AWS would.
package replay

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/json"

	"tenon/internal/aws/schema"
	"tenon/internal/aws/table"
	"tenon/internal/dev/trial"
	"tenon/internal/doc"
	"tenon/internal/provider/awsnative"
	"tenon/internal/sandbox/cloud"
)

// A Record is what a template declared, and what GetResource then returned, in CloudFormation's names.
type Record struct {
	Name     string     `json:"name"`
	Type     string     `json:"type"`
	Declared doc.Object `json:"declared"`
	Live     doc.Object `json:"live"`
}

// Read parses a file with one record on each line.
func Read(in io.Reader) ([]Record, error) {
	var records []Record
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, 16<<20)
	for n := 1; lines.Scan(); n++ {
		line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\uFEFF")))
		if len(line) == 0 {
			continue
		}
		var r Record
		if err := json.Unmarshal(line, &r); err != nil {
			return nil, fmt.Errorf("line %d is not a JSON object in UTF-8: %w", n, err)
		}
		if r.Type == "" || r.Declared == nil || r.Live == nil {
			return nil, fmt.Errorf("line %d needs type, declared and live", n)
		}
		if r.Name == "" {
			r.Name = fmt.Sprint("line ", n)
		}
		r.Declared, r.Live = doc.Rewrite(r.Declared, doc.Whole), doc.Rewrite(r.Live, doc.Whole)
		records = append(records, r)
	}
	if len(records) == 0 && lines.Err() == nil {
		return nil, errors.New("it has no records")
	}
	return records, lines.Err()
}

// A Tally counts what a replay did.
type Tally struct {
	Records, Failed int
	// TagEdits counts the records whose tags were updated.
	TagEdits int
	// Edits counts the inputs that were changed or removed, and Warned those that gave a warning in place of a diff.
	Edits, Warned int
}

// Run replays the records, and prints each failure. If verbose, it also prints the warnings that stand in for a diff.
func Run(ctx context.Context, records []Record, out io.Writer, verbose bool) (Tally, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	server, err := cloud.Start()
	if err != nil {
		return Tally{}, err
	}
	defer server.Close()
	s := &session{server: server}
	if s.messages, err = trial.Listen(ctx); err != nil {
		return Tally{}, err
	}
	s.provider, err = trial.Configure(ctx, doc.Object{
		"region": "us-east-1", "accessKey": "replay", "secretKey": "replay",
		"endpoints": doc.Object{"cloudcontrol": server.URL, "cloudformation": server.URL, "sts": server.URL},
	}, s.messages)
	if err != nil {
		return Tally{}, err
	}
	for _, record := range records {
		s.Records, s.warnings = s.Records+1, nil
		if err := s.replay(ctx, record); ctx.Err() != nil {
			return s.Tally, ctx.Err()
		} else if err != nil {
			s.Failed++
			fmt.Fprintf(out, "FAIL %s\n     %s\n", record.Name, strings.ReplaceAll(err.Error(), "\n", "\n     "))
		}
		for _, warning := range s.warnings {
			if verbose {
				fmt.Fprintf(out, "warn %s: %s\n", record.Name, warning)
			}
		}
	}
	return s.Tally, nil
}

type session struct {
	Tally
	server   *cloud.Server
	provider *awsnative.Provider
	messages trial.Messages
	// warnings are the current record's.
	warnings []string
	// serial makes each resource's URN new, since the provider gives a warning only once for each.
	serial int
}

// A subject is one record's resource.
type subject struct {
	*session
	Record
	t        *schema.Type
	resource *trial.Resource
}

func (s *session) declare(typeName string) *trial.Resource {
	s.serial++
	return trial.Declare(s.provider, schema.Token(typeName), fmt.Sprint("r", s.serial))
}

func (s *session) replay(ctx context.Context, record Record) error {
	text, err := table.Schema(record.Type)
	if err != nil || len(text) == 0 {
		return errors.Join(err, fmt.Errorf("the table has no type %s", record.Type))
	}
	t, err := schema.Parse(text)
	if err != nil {
		return err
	}
	// CloudFormation chose a name where the template had none. A program would have that name in its inputs.
	if name := t.NameRule().Property; name != "" && record.Declared[name] == nil && record.Live[name] != nil {
		record.Declared = doc.Overlay(record.Declared, doc.Object{name: record.Live[name]})
	}
	r := subject{s, record, t, s.declare(record.Type)}
	s.server.Replay(record.Type, record.Live)
	if err := r.resource.Settle(ctx, r.program(r.Declared)); err != nil {
		return fmt.Errorf("create: %w", err)
	}
	defer s.server.Remove(record.Type, r.resource.ID)
	return errors.Join(r.checkImport(ctx), r.checkEdits(ctx), r.checkTagEdit(ctx))
}

func (r subject) program(model doc.Object) doc.Object { return doc.Map(r.t.Shape().ToSDK(model)) }

func (r subject) checkImport(ctx context.Context) error {
	imported := r.declare(r.Type)
	imported.ID = r.resource.ID
	if err := imported.Refresh(ctx); err != nil {
		return fmt.Errorf("import: %w", err)
	}
	lines, err := imported.Diff(ctx, r.program(r.Declared))
	if err != nil || slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, "REPLACE") }) {
		return errors.Join(err, fmt.Errorf("import: the same program shows %v", lines))
	}
	return nil
}
