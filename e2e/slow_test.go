//go:build slow

package e2e

import (
	"context"
	"os/exec"
	"strings"

	"tenon/internal/dev/rig"
)

// The build tag slow adds the tests that take too long for CI, such as those that have to compile a large program.

// goEnv lets the go command find its caches once HOME is another folder.
var goEnv []string

func init() {
	corednsExamples = append(corednsExamples, "coredns-go")
	preparations = append(preparations, func(ctx context.Context) (err error) {
		for _, key := range []string{"CGO_ENABLED", "GOCACHE", "GOENV", "GOMODCACHE"} {
			value, err := exec.CommandContext(ctx, "go", "env", key).Output()
			if err != nil {
				return err
			}
			goEnv = append(goEnv, key+"="+strings.TrimSpace(string(value)))
		}
		goExample, err = rig.Program(ctx, "examples/coredns-go", "coredns-go")
		return err
	})
}

func init() { addonExamples = append(addonExamples, "eks-addon-yaml") }
