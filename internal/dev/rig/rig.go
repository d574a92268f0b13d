// Package rig builds and installs what the tests and the benchmark run: Tenon's binaries, the published SDKs,
// and the programs that have Go modules of their own. It works only in a checkout of the project.
package rig

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"tenon/internal/sandbox/parts"
	"tenon/internal/userdir"
)

// Path returns the absolute path of a file in the checkout.
func Path(name string) string {
	_, thisFile, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(thisFile), "..", "..", "..", filepath.FromSlash(name))
}

// Output runs a command, and returns its standard output and standard error together. If the command fails, the
// error includes that text too.
func Output(cmd *exec.Cmd) (string, error) {
	out, err := cmd.CombinedOutput()
	if err != nil {
		return string(out), fmt.Errorf("%s: %w\n%s", strings.Join(cmd.Args, " "), err, out)
	}
	return string(out), nil
}

// Build compiles packages of the checkout into a folder.
func Build(ctx context.Context, dir string, packages ...string) error {
	return build(ctx, Path("."), dir+string(filepath.Separator), packages...)
}

func build(ctx context.Context, module, output string, packages ...string) error {
	// A release has no support for Go plugins either. With it, the linker would keep all code that a plugin could call.
	args := []string{"build", "-buildvcs=false", "-ldflags=-s -w", "-tags=kustomize_disable_go_plugin_support", "-o", output}
	cmd := exec.CommandContext(ctx, "go", append(args, packages...)...)
	cmd.Dir = module
	_, err := Output(cmd)
	return err
}

// UseParts finds, downloads or builds the given programs, and puts them on this process's PATH. It also turns
// off downloads from the programs' makers, for any tenon that this process runs.
func UseParts(ctx context.Context, wanted ...parts.Part) error {
	os.Setenv(parts.DownloadsSetting, "off")
	for _, part := range wanted {
		dir, err := part.Get(ctx, os.Stderr)
		if err != nil {
			return err
		}
		os.Setenv(part.Setting, dir)
		if !slices.Contains(filepath.SplitList(os.Getenv("PATH")), dir) {
			os.Setenv("PATH", dir+string(filepath.ListSeparator)+os.Getenv("PATH"))
		}
	}
	return nil
}

// Program builds one of the checkout's nested Go modules, unless it is cached, and returns the path of the
// binary, which has the given name.
func Program(ctx context.Context, module, name string) (string, error) {
	name = parts.Executable(name)
	dir, err := once(ctx, module, func(work string) error {
		fmt.Fprintf(os.Stderr, "Building %s (once; it is kept for later runs)\n", module)
		return build(ctx, Path(module), filepath.Join(work, name), ".")
	})
	return filepath.Join(dir, name), err
}

// PeerSetting is the environment variable that names another binary of the official provider.
const PeerSetting = "TENON_PEER"

// Peer returns the official Kubernetes provider.
func Peer(ctx context.Context) (string, error) {
	if path := os.Getenv(PeerSetting); path != "" {
		return filepath.Abs(path)
	}
	return Program(ctx, "tools/peer", "pulumi-resource-kubernetes")
}

// once returns a folder in Tenon's cache that fill has made from source, a folder in the checkout. It calls fill
// again only when the files in source have changed.
func once(ctx context.Context, source string, fill func(work string) error) (string, error) {
	digest, files := sha256.New(), os.DirFS(Path(source))
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(files, name)
		digest.Write(data)
		return err
	})
	if err != nil {
		return "", err
	}
	dir, err := userdir.Cache("rig", fmt.Sprintf("%s-%.6x", filepath.Base(source), digest.Sum(nil)))
	if err != nil {
		return "", err
	}
	exists := func() bool {
		_, err := os.Stat(dir)
		return err == nil
	}
	return dir, parts.Fill(ctx, dir, exists, func(_, result string) error { return fill(result) })
}
