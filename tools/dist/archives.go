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

	"github.com/natefinch/atomic"
	"github.com/spf13/cobra"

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
		if err := os.MkdirAll(*out, 0o755); err != nil {
			return err
		}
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
		return publish(filepath.Join(*out, "checksums.txt"), &sums)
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
		packed, err := p.pack(built, a.programs)
		if err != nil {
			return err
		}
		name := fmt.Sprintf("%s-%s-%s.tar.gz", a.name, p.os, p.arch)
		fmt.Fprintf(sums, "%x  %s\n", sha256.Sum256(packed.Bytes()), name)
		if err := publish(filepath.Join(out, name), packed); err != nil {
			return err
		}
	}
	return nil
}

// pack stores no times and no owners, so that the same source gives the same archive.
func (p platform) pack(built string, programs []string) (*bytes.Buffer, error) {
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	entries := tar.NewWriter(zipped)
	for _, program := range programs {
		name := p.executable(program)
		data, err := os.ReadFile(filepath.Join(built, name))
		if err != nil {
			return nil, err
		}
		if err := entries.WriteHeader(&tar.Header{Name: name, Mode: 0o755, Size: int64(len(data))}); err != nil {
			return nil, err
		}
		if _, err := entries.Write(data); err != nil {
			return nil, err
		}
	}
	return &packed, errors.Join(entries.Close(), zipped.Close())
}

func publish(path string, content *bytes.Buffer) error {
	if err := atomic.WriteFile(path, content); err != nil {
		return err
	}
	return os.Chmod(path, 0o644)
}
