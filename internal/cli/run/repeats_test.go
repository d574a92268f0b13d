package run

import (
	"io"
	"strings"
	"testing"
)

func TestOnlyRepeatsOfThePathWarningAreDropped(t *testing.T) {
	const (
		warning = "warning: using pulumi-resource-kubernetes from $PATH at /bin/pulumi-resource-kubernetes"
		another = "warning: using pulumi-resource-aws-native from $PATH at /bin/pulumi-resource-aws-native\n"
		rest    = "warning: using pulumi-resource-random from $PATH at /bin\n" + `"message": "` + warning + `\n",` + "\n@ updating..."
	)
	var out strings.Builder
	var writes []io.Reader
	for _, text := range []string{warning, "\n", " + pulumi:pulumi:Stack dev create " + warning + "\x1b[0m", "\n", another + another + rest} {
		writes = append(writes, strings.NewReader(text))
	}
	if err := DropRepeats(&out, io.MultiReader(writes...)); err != nil || out.String() != warning+"\n"+another+rest {
		t.Errorf("error %v, output:\n%s", err, out.String())
	}
}
