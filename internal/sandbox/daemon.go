package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// A background sandbox is run by a supervisor process, which holds a lock for
// as long as it lives. Files carry its two messages, "ready" and "stop", so no
// stale process ID is ever signalled.

const checkEvery = 100 * time.Millisecond

func (d Dir) lockFile() string      { return filepath.Join(string(d), "sandbox.lock") }
func (d Dir) supervisorLog() string { return filepath.Join(string(d), "sandbox.log") }
func (d Dir) readyFile() string     { return d.path("ready") }
func (d Dir) stopFile() string      { return d.path("stop") }

// Running reports whether a supervisor runs a sandbox in the folder.
func (d Dir) Running() (bool, error) {
	if !exists(d.lockFile()) {
		return false, nil
	}
	lock := flock.New(d.lockFile())
	defer lock.Close()
	free, err := lock.TryRLock()
	return !free && err == nil, err
}

// claim makes the folder a sandbox's. A sandbox deletes what it finds in its
// folder, so one that holds anything else is refused.
func (d Dir) claim() error {
	entries, err := os.ReadDir(string(d))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if exists(d.lockFile()) {
		return nil
	}
	if len(entries) > 0 {
		return fmt.Errorf("%s is not empty and is not a sandbox's folder: name a new or empty one with --dir", d)
	}
	if err := os.MkdirAll(string(d), 0o700); err != nil {
		return err
	}
	return os.WriteFile(d.lockFile(), nil, 0o600)
}

// Up runs the command, which must call Supervise, in the background, and waits
// until its sandbox is ready. It does nothing if one is running already.
func (d Dir) Up(ctx context.Context, supervisor *exec.Cmd) error {
	if running, err := d.Running(); running || err != nil {
		return err
	}
	if err := d.claim(); err != nil {
		return err
	}
	if err := os.RemoveAll(d.data()); err != nil {
		return err
	}
	log, err := os.Create(d.supervisorLog())
	if err != nil {
		return err
	}
	defer log.Close()
	supervisor.Stdout, supervisor.Stderr = log, log
	supervisor.SysProcAttr = daemonAttributes()
	if err := supervisor.Start(); err != nil {
		return err
	}
	exited := make(chan error, 1)
	go func() { exited <- supervisor.Wait() }()
	for !exists(d.readyFile()) {
		select {
		case <-exited:
			return fmt.Errorf("the sandbox did not start:\n%s", tail(d.supervisorLog()))
		case <-ctx.Done():
			return errors.Join(ctx.Err(), supervisor.Process.Signal(os.Interrupt))
		case <-time.After(checkEvery):
		}
	}
	return nil
}

// Supervise runs a sandbox until Down is called or ctx ends.
func (d Dir) Supervise(ctx context.Context, progress io.Writer) error {
	if err := d.claim(); err != nil {
		return err
	}
	lock := flock.New(d.lockFile())
	defer lock.Close()
	brief, cancel := context.WithTimeout(ctx, time.Second) // Running holds the lock for a moment
	defer cancel()
	if _, err := lock.TryLockContext(brief, checkEvery); err != nil {
		return fmt.Errorf("another sandbox is running in %s: %w", d, err)
	}
	s, err := Start(ctx, d, progress)
	if err != nil {
		return err
	}
	defer s.Stop()
	if err := os.WriteFile(d.readyFile(), nil, 0o600); err != nil {
		return err
	}
	for exists(d.readyFile()) && !exists(d.stopFile()) {
		select {
		case err := <-s.Failed():
			return err
		case <-ctx.Done():
			return nil
		case <-time.After(checkEvery):
		}
	}
	return nil
}

// Down stops the sandbox and deletes its cluster and its Pulumi state.
func (d Dir) Down(ctx context.Context) error {
	if !exists(d.lockFile()) {
		return nil
	}
	for {
		running, err := d.Running()
		if err != nil {
			return err
		}
		if !running {
			return os.RemoveAll(d.data())
		}
		// The folder is missing for a moment while the sandbox starts.
		if err := os.WriteFile(d.stopFile(), nil, 0o600); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(checkEvery):
		}
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
