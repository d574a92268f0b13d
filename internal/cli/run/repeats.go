package run

import (
	"bytes"
	"io"
	"regexp"
	"slices"
)

// Pulumi warns each time that it finds a provider on PATH, which is a dozen times a run, and has no setting against that.

// pathWarning matches a line that ends in the warning. In JSON a quote follows it, so no document loses a line.
var pathWarning = regexp.MustCompile(`using (pulumi-resource-(?:kubernetes|aws-native)) from \$PATH at [^"]*/pulumi-resource-[^"\s]+\n?$`)

// DropRepeats copies Pulumi's output, with that warning only once for each provider. It holds nothing back, not even half a line.
func DropRepeats(out io.Writer, in io.Reader) error {
	_, err := io.Copy(&repeatDropper{out: out, said: map[string]bool{}}, in)
	return err
}

type repeatDropper struct {
	out  io.Writer
	said map[string]bool
	// inLine is set while a line is unfinished, and dropping if that line is left out. Pulumi writes a line and its end separately.
	inLine, dropping bool
}

func (d *repeatDropper) Write(chunk []byte) (int, error) {
	var kept []byte
	for line := range bytes.Lines(chunk) {
		d.dropping = d.dropping && d.inLine && string(line) == "\n"
		if match := pathWarning.FindSubmatch(line); match != nil && !d.inLine {
			d.dropping, d.said[string(match[1])] = d.said[string(match[1])], true
		}
		if d.inLine = !bytes.HasSuffix(line, []byte("\n")); !d.dropping {
			kept = append(kept, line...)
		}
	}
	_, err := d.out.Write(kept)
	return len(chunk), err
}

// showsProgress reports whether the command is one of Pulumi's that show a deployment's progress as text.
func showsProgress(command []string) bool {
	isJSON := slices.Contains(command, "--json") || slices.Contains(command, "-j")
	return isPulumi(command[0]) && !isJSON && slices.ContainsFunc(command[1:], func(word string) bool {
		return slices.Contains([]string{"up", "preview", "refresh", "destroy", "import"}, word)
	})
}
