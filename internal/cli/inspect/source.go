package inspect

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
)

// A Source says where a stack's export comes from.
type Source struct {
	// File holds an export; "-" is standard input. If it is empty, the Pulumi CLI is asked.
	File string
	// Dir is the project's folder, and Stack the stack's name, or "" for the current one.
	Dir, Stack string
	// KeepEncrypted leaves the secrets as they are, so that no key is needed.
	KeepEncrypted bool
	// The CLI may ask for a passphrase through these.
	Stdin  io.Reader
	Stderr io.Writer
}

// Read returns the stack's resources.
func (s Source) Read(ctx context.Context) ([]Stored, error) {
	name, data, err := s.fetch(ctx)
	var stored []Stored
	if err == nil {
		stored, err = ReadExport(data)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the stack from %s: %w", name, err)
	}
	return stored, nil
}

func (s Source) fetch(ctx context.Context) (name string, data []byte, err error) {
	if s.File != "" {
		return ReadFile(s.File, s.Stdin)
	}
	// The export must show secrets, so that secret fields can be compared, and a cluster can be reached whose
	// kubeconfig is stored as a secret. No secret is printed.
	export := exec.CommandContext(ctx, "pulumi", "stack", "export")
	if !s.KeepEncrypted {
		export.Args = append(export.Args, "--show-secrets")
	}
	if s.Stack != "" {
		export.Args = append(export.Args, "--stack="+s.Stack)
	}
	export.Dir, export.Stdin, export.Stderr = s.Dir, s.Stdin, s.Stderr
	data, err = export.Output()
	return "pulumi stack export", data, err
}

// ReadFile reads a file, or standard input for "-". It also returns a name for messages.
func ReadFile(file string, stdin io.Reader) (name string, data []byte, err error) {
	if file == "-" {
		data, err = io.ReadAll(stdin)
		return "standard input", data, err
	}
	data, err = os.ReadFile(file)
	return file, data, err
}

// StackNames lists the stacks of the project in Dir. A project with none is an error.
func (s Source) StackNames(ctx context.Context) ([]string, error) {
	list := exec.CommandContext(ctx, "pulumi", "stack", "ls", "--json")
	list.Dir, list.Stderr = s.Dir, s.Stderr
	var stacks []struct{ Name string }
	data, err := list.Output()
	if err == nil {
		err = json.Unmarshal(data, &stacks)
	}
	if err == nil && len(stacks) == 0 {
		err = errors.New("the project has no stack: check `pulumi whoami --verbose`")
	}
	if err != nil {
		return nil, fmt.Errorf("listing the stacks with `pulumi stack ls`: %w", err)
	}
	names := make([]string, len(stacks))
	for i, stack := range stacks {
		names[i] = stack.Name
	}
	return names, nil
}
