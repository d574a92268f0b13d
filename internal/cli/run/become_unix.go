//go:build unix

package run

import (
	"os"
	"syscall"
)

// become replaces this process with the program, which so gets the terminal and each signal directly, and whose
// exit is ours. It returns only on failure.
func become(program string, command []string) error {
	return syscall.Exec(program, command, os.Environ())
}
