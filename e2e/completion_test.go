package e2e

import (
	"testing"

	. "tenon/internal/dev/testbed"
)

func TestShellCompletion(t *testing.T) {
	t.Parallel()
	p := &project{Space: Use(t), dir: t.TempDir()}
	for _, shell := range []string{"bash", "fish", "powershell", "zsh"} {
		Mentions(t, p.tenon("completion", shell), "__complete")
	}
	Mentions(t, p.tenon("__complete", "install", ""), "aws-native\nkubernetes\n")
}
