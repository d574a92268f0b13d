package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"

	. "tenon/internal/dev/testbed"
)

// A blow ends a running pulumi, which leads a process group.
type blow func(pulumi *os.Process) error

// ctrlC does what a terminal does.
func ctrlC(pulumi *os.Process) error { return syscall.Kill(-pulumi.Pid, syscall.SIGINT) }

// killProvider kills the providers that this pulumi started, and no other test's.
func killProvider(pulumi *os.Process) error {
	return exec.Command("pkill", "-KILL", "-P", strconv.Itoa(pulumi.Pid), "-f", "pulumi-resource-kubernetes").Run()
}

func waiting(out string) bool { return strings.Contains(out, "Waiting") }

// interrupt runs a command of a YAML project, strikes once the moment has come, and returns the output.
func (p *project) interrupt(command string, strike blow, moment func(out string) bool) string {
	p.T.Helper()
	return p.interruptCommand(p.command("pulumi", command), strike, moment)
}

func (p *project) interruptCommand(cmd *exec.Cmd, strike blow, moment func(out string) bool) string {
	p.T.Helper()
	log, err := os.Create(filepath.Join(p.T.TempDir(), "log"))
	Must(p.T, err)
	defer log.Close()
	out := func() string {
		text, err := os.ReadFile(log.Name())
		Must(p.T, err)
		return string(text)
	}
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = log, log, &syscall.SysProcAttr{Setpgid: true}
	Must(p.T, cmd.Start())
	var ended atomic.Bool
	go func() {
		_ = cmd.Wait() // an interrupted run may or may not count as failed
		ended.Store(true)
	}()
	Eventually(p.T, "the moment comes", func() bool { return ended.Load() || moment(out()) })
	if ended.Load() {
		p.T.Fatalf("%v ended too soon:\n%s", cmd.Args, out())
	}
	Must(p.T, strike(cmd.Process))
	Eventually(p.T, "pulumi ends", ended.Load)
	Omits(p.T, out(), "panic", "internal error")
	return out()
}
