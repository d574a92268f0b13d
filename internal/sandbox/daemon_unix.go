//go:build unix

package sandbox

import "syscall"

// daemonAttributes lets the supervisor outlive the terminal that started it.
func daemonAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
