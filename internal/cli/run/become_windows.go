package run

import (
	"os"
	"os/exec"
	"os/signal"
)

// become runs the program and exits with its code, since Windows cannot replace a process. It returns only on
// failure.
func become(program string, command []string) error {
	// The console sends Ctrl-C to the program too, so here it is only kept from ending this process.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	cmd := exec.Command(program, command[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	err := cmd.Run()
	if cmd.ProcessState != nil {
		os.Exit(cmd.ProcessState.ExitCode())
	}
	return err
}

// filterOutput does nothing here.
func filterOutput() {}
