package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"tenon/internal/cli/install"
	"tenon/internal/version"
)

const (
	kubernetes = "pulumi-resource-kubernetes"
	awsNative  = "pulumi-resource-aws-native"
)

// An archive's name ends in the platform and .tar.gz. For a provider, pulumi plugin install expects just that.
var archives = []struct {
	name     string
	programs []string
}{
	{"tenon-v" + version.Tenon, []string{"tenon", awsNative, kubernetes}},
	{awsNative + "-v" + version.AWSNative, []string{awsNative}},
	{kubernetes + "-v" + version.Kubernetes, []string{kubernetes}},
}

func archivesCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "archives", Short: "Build the release archives and their checksums", Args: cobra.NoArgs}
	out := cmd.Flags().StringP("output", "o", "dist", "the folder to write to")
	platforms := cmd.Flags().StringSlice("platform",
		strings.Fields("linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64"), "those to build for")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		var sums bytes.Buffer
		for _, name := range *platforms {
			system, arch, valid := strings.Cut(name, "/")
			if !valid {
				return fmt.Errorf("--platform is %q: write it as linux/amd64", name)
			}
			if err := (platform{system, arch}).release(cmd.Context(), *out, &sums); err != nil {
				return err
			}
		}
		fmt.Print(&sums)
		return install.WriteFile(filepath.Join(*out, "checksums.txt"), sums.Bytes(), 0o644)
	}
	return cmd
}

func (p platform) release(ctx context.Context, out string, sums *bytes.Buffer) error {
	built, err := os.MkdirTemp("", "tenon-dist-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(built)
	if err := p.build(ctx, built); err != nil {
		return err
	}
	for _, a := range archives {
		packed, err := p.pack(ctx, built, a.programs)
		if err != nil {
			return err
		}
		name := fmt.Sprintf("%s-%s-%s.tar.gz", a.name, p.os, p.arch)
		fmt.Fprintf(sums, "%x  %s\n", sha256.Sum256(packed.Bytes()), name)
		if err := install.WriteFile(filepath.Join(out, name), packed.Bytes(), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// pack returns an archive of the programs, with the notices of what they link. It stores no times and no owners,
// so that the same source gives the same archive.
func (p platform) pack(ctx context.Context, built string, programs []string) (*bytes.Buffer, error) {
	modules, err := p.linked(ctx, programs)
	if err != nil {
		return nil, err
	}
	text, err := notices(modules)
	if err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	entries := tar.NewWriter(zipped)
	add := func(name string, mode int64, data []byte) error {
		if err := entries.WriteHeader(&tar.Header{Name: name, Mode: mode, Size: int64(len(data))}); err != nil {
			return err
		}
		_, err := entries.Write(data)
		return err
	}
	if err := add(noticesName, 0o644, text); err != nil {
		return nil, err
	}
	for _, program := range programs {
		name := p.executable(program)
		data, err := os.ReadFile(filepath.Join(built, name))
		if err != nil {
			return nil, err
		}
		if err := add(name, 0o755, data); err != nil {
			return nil, err
		}
	}
	return &packed, errors.Join(entries.Close(), zipped.Close())
}
