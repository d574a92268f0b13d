package sandbox

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

type process struct {
	path   string
	args   []string
	kill   context.CancelFunc
	exited chan struct{}
}

// RestartAPIServer kills the API server and starts it again, on the same data. It does not wait for it.
func (s *Sandbox) RestartAPIServer() error {
	i := slices.IndexFunc(s.processes, func(p *process) bool { return filepath.Base(p.path) == "kube-apiserver" })
	p := s.processes[i]
	p.kill()
	<-p.exited
	s.processes = slices.Delete(s.processes, i, i+1)
	return s.run(context.Background(), p.path, p.args...)
}

// run starts a program that lives as long as ctx. It is killed, not asked to
// stop: the cluster's data is thrown away, and a polite API server takes a minute.
func (s *Sandbox) run(ctx context.Context, path string, args ...string) error {
	name := filepath.Base(path)
	logPath := s.Dir.path(name + ".log")
	log, err := os.Create(logPath)
	if err != nil {
		return err
	}
	defer log.Close()

	ctx, kill := context.WithCancel(ctx)
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Dir = s.Dir.data()
	cmd.Env = []string{} // ETCD_* or proxy settings of the user's must not reach it
	cmd.Stdout, cmd.Stderr = log, log
	cmd.SysProcAttr = childAttributes()
	if err := cmd.Start(); err != nil {
		kill()
		return err
	}
	p := &process{path: path, args: args, kill: kill, exited: make(chan struct{})}
	s.processes = append(s.processes, p)
	go func() {
		defer close(p.exited)
		err := cmd.Wait()
		if ctx.Err() != nil {
			return
		}
		select {
		case s.failed <- fmt.Errorf("%s exited (%v); %s ends with:\n%s", name, err, logPath, tail(logPath)): //nolint:errorlint // err may be nil
		default:
		}
	}()
	return nil
}

const startLimit = 3 * time.Minute

// await repeats try until it succeeds, a process exits or the start takes too long.
func (s *Sandbox) await(ctx context.Context, what string, try func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	for {
		err := try(ctx)
		if err == nil {
			return nil
		}
		select {
		case failure := <-s.failed:
			return failure
		case <-ctx.Done():
			return fmt.Errorf("waiting for %s: %w (logs are in %s)", what, err, s.Dir.data())
		case <-time.After(50 * time.Millisecond):
		}
	}
}

func tail(path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		return err.Error()
	}
	lines := strings.Split(strings.TrimSpace(string(data)), "\n")
	return strings.Join(lines[max(0, len(lines)-10):], "\n")
}
