//go:build unix

package run

import (
	"io/fs"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// become replaces this process with the program, which so gets the terminal and each signal directly, and whose
// exit is ours. It returns only on failure.
func become(program string, command []string) error {
	return syscall.Exec(program, command, os.Environ())
}

// filterOutput passes those of this process's outputs that are pipes, as in CI, through `tenon run --drop-repeats`. A terminal
// must stay Pulumi's own, and a file must be complete when Pulumi exits. If the filter cannot start, the output stays as it is.
func filterOutput() {
	if os.Getpid() == 1 || os.Getppid() == 1 {
		return // a container ends with its first process, and would cut the filter short
	}
	stdout, _ := os.Stdout.Stat()
	stderr, _ := os.Stderr.Stat()
	if os.SameFile(stdout, stderr) { // one filter keeps their lines in order
		filter(os.Stdout, os.Stderr)
		return
	}
	filter(os.Stdout)
	filter(os.Stderr)
}

func filter(outputs ...*os.File) {
	info, statErr := outputs[0].Stat()
	self, err := os.Executable()
	if statErr != nil || err != nil || info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) == 0 {
		return
	}
	in, pipe, err := os.Pipe()
	if err != nil {
		return
	}
	defer in.Close()
	defer pipe.Close()
	cmd := exec.Command(self, "run", "--drop-repeats")
	cmd.Stdin, cmd.Stdout = in, outputs[0]
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // Ctrl-C must not end it while Pulumi is still writing
	if cmd.Start() != nil {
		return
	}
	for _, output := range outputs {
		_ = unix.Dup2(int(pipe.Fd()), int(output.Fd())) // if that fails, the filter gets no input
	}
}
