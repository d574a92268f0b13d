// Command demo is the quickest way from a fresh clone to `tenon demo`. It imports little, so that it starts in
// seconds. It then downloads what it can while it compiles the rest, and hands over to tenon.
package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"syscall"

	"tenon/internal/sandbox/parts"
	"tenon/internal/userdir"
)

func main() {
	verbose := flag.Bool("verbose", false, "Show the program, and all that Pulumi prints")
	if flag.Parse(); flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	tenon, err := prepare()
	if err == nil {
		err = become(tenon, "demo", fmt.Sprintf("--verbose=%t", *verbose))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(2)
	}
}

// prepare gets all that the demo runs, and returns the path of tenon.
func prepare() (string, error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// go run works only inside the checkout, so the working folder leads to Tenon's module.
	here, err := os.Getwd()
	if err != nil {
		return "", err
	}
	bin, err := userdir.Cache("demo", fmt.Sprintf("%.6x", sha256.Sum256([]byte(here))))
	if err != nil {
		return "", err
	}
	build := parts.Build{
		Name: "Tenon", Module: here, Output: bin + string(filepath.Separator), Quick: true,
		Packages: []string{"tenon/cmd/tenon", "tenon/cmd/pulumi-resource-kubernetes"},
	}
	err = parts.GetQuickly(ctx, os.Stderr, &build, parts.Etcd, parts.Kubernetes, parts.Pulumi)
	if ctx.Err() != nil {
		return "", errors.New("interrupted; the next run goes on from here")
	}
	return filepath.Join(bin, parts.Executable("tenon")), err
}

// become replaces this process, so that a signal reaches the program once. Windows can only run it as a child.
func become(command ...string) error {
	if runtime.GOOS != "windows" {
		return syscall.Exec(command[0], command, os.Environ())
	}
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd.Run()
}
