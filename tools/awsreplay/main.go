// Command awsreplay tries the aws-native provider against replies that were recorded on AWS. It
// talks only to a stand-in of its own. Each line of the file is a JSON object with a name, a type,
// the declared properties, and the live ones that GetResource returned.
//
//	go run ./tools/awsreplay [-v] replies.jsonl
//
// The stand-in answers with the recorded model, and the tool checks that:
//
//   - there is no diff after the create, or after a refresh;
//   - an import with the same program plans no replacement;
//   - a tag edit changes only tags and write-only values, removes only what would be refused, and leaves a valid model;
//   - each changed or removed input gives a diff. A removal may give a warning instead, which -v prints.
//
// A record shows only what a read returns, and not what the service accepts.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"

	"tenon/internal/dev/replay"
	"tenon/internal/userdir"
)

func main() {
	flags := flag.NewFlagSet("awsreplay", flag.ExitOnError) // Pulumi's logger has put its own flags in the default set
	verbose := flags.Bool("v", false, "also print each warning that a removal gives in place of a diff")
	if flags.Parse(os.Args[1:]) != nil || flags.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: awsreplay [-v] FILE.jsonl")
		os.Exit(2)
	}
	if err := run(flags.Arg(0), *verbose); err != nil {
		fmt.Fprintln(os.Stderr, "awsreplay:", err)
		os.Exit(1)
	}
}

func run(name string, verbose bool) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	records, err := replay.Read(file)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	scratch, err := os.MkdirTemp("", "tenon-replay-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if err := isolate(scratch); err != nil {
		return err
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	tally, err := replay.Run(ctx, records, os.Stdout, verbose)
	if err != nil {
		return err
	}
	fmt.Printf("%d of %d records pass. %d had their tags edited. Of %d changed or removed inputs, %d gave a warning in place of a diff.\n",
		tally.Records-tally.Failed, tally.Records, tally.TagEdits, tally.Edits, tally.Warned)
	if tally.Failed > 0 {
		return fmt.Errorf("%d records failed", tally.Failed)
	}
	return nil
}

// isolate hides the user's AWS settings and Tenon's cache from the provider.
func isolate(scratch string) error {
	var err error
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "AWS_") {
			err = errors.Join(err, os.Unsetenv(name))
		}
	}
	absent := filepath.Join(scratch, "absent")
	return errors.Join(err, os.Setenv(userdir.CacheSetting, scratch), os.Setenv("AWS_CONFIG_FILE", absent),
		os.Setenv("AWS_SHARED_CREDENTIALS_FILE", absent), os.Setenv("AWS_EC2_METADATA_DISABLED", "true"))
}
