package render

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"

	"tenon/internal/kube/manifest"
)

// A PostRenderer is a program that reads the rendered objects, without hooks, and prints them edited.
type PostRenderer struct {
	Command string   `json:"command"`
	Args    []string `json:"args"`
}

const postRendered = "the post-renderer's output"

// Run pipes the rendered objects through the program, and checks its output against the limits.
func (p PostRenderer) Run(ctx context.Context, rendered *bytes.Buffer) (*bytes.Buffer, error) {
	ctx, kill := context.WithCancel(ctx)
	defer kill()
	edited, complaints := cappedBuffer{onFull: kill}, cappedBuffer{onFull: kill}
	cmd := exec.CommandContext(ctx, p.Command, p.Args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = rendered, &edited, &complaints
	switch err := cmd.Run(); {
	case edited.full || complaints.full:
		return nil, fmt.Errorf("%s: %w", postRendered, manifest.ErrTooLarge)
	case err != nil:
		return nil, fmt.Errorf("the post-renderer %s failed: %w\n%s", p.Command, err, complaints.data)
	case len(bytes.TrimSpace(edited.data)) == 0:
		return nil, fmt.Errorf("the post-renderer %s printed nothing, which would delete every object: it must print them", p.Command)
	}
	return bytes.NewBuffer(edited.data), manifest.Check(postRendered, edited.data)
}

// A cappedBuffer takes up to manifest.MaxSize bytes, and calls onFull if it is given more.
type cappedBuffer struct {
	data   []byte
	full   bool
	onFull func()
}

func (b *cappedBuffer) Write(p []byte) (int, error) {
	if len(b.data)+len(p) > manifest.MaxSize {
		b.full = true
		b.onFull()
		return 0, manifest.ErrTooLarge
	}
	b.data = append(b.data, p...)
	return len(p), nil
}
