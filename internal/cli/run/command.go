package run

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"tenon/internal/cli/install"
)

func isPulumi(word string) bool { return strings.TrimSuffix(filepath.Base(word), ".exe") == "pulumi" }

// projectFolder returns the folder in which the command's pulumi will look for its project. It fails if a
// variable or a flag would keep Pulumi from using the providers on PATH.
func projectFolder(providers install.Providers, environment, command []string) (string, error) {
	variable := func(name string) (value string) {
		for _, setting := range environment {
			if rest, found := strings.CutPrefix(setting, name+"="); found {
				value = rest
			}
		}
		return value
	}
	isOn := func(name string) bool { return variable(name) == "1" || strings.EqualFold(variable(name), "true") }

	if isOn("PULUMI_IGNORE_AMBIENT_PLUGINS") {
		return "", errors.New("PULUMI_IGNORE_AMBIENT_PLUGINS is set, so Pulumi would pass over Tenon and run the official providers: " +
			"unset it for this command, or use `tenon install`, which does not depend on PATH")
	}
	for attached := range strings.SplitSeq(variable("PULUMI_DEBUG_PROVIDERS"), ",") {
		if name, _, _ := strings.Cut(attached, ":"); slices.Contains(providers, name) {
			return "", fmt.Errorf("PULUMI_DEBUG_PROVIDERS names %s, so Pulumi would use that process and not Tenon: unset it for this command", name)
		}
	}

	flags := pflag.NewFlagSet("pulumi", pflag.ContinueOnError)
	flags.ParseErrorsAllowlist.UnknownFlags = true
	dir, remote := flags.StringP("cwd", "C", variable("PULUMI_OPTION_CWD"), ""), flags.Bool("remote", isOn("PULUMI_OPTION_REMOTE"), "")
	flags.BoolP("help", "h", false, "")
	// These are declared so that their values, as in -sCanary, are not read as flags.
	for _, name := range []string{"stack", "message", "config", "target"} {
		flags.StringP(name, name[:1], "", "")
	}
	// The command may be another that starts pulumi, as in `aws-vault exec prod -- pulumi up`.
	if i := slices.IndexFunc(command, isPulumi); i >= 0 {
		_ = flags.Parse(command[i+1:]) // pulumi reports a malformed flag itself
	}
	if *remote {
		return "", errors.New("with --remote, Pulumi runs on another machine, which would use the official providers: " +
			"commit a launcher with `tenon install --from`")
	}
	return cmp.Or(*dir, "."), nil
}
