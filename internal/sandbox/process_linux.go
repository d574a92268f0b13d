package sandbox

import "syscall"

// childAttributes makes a child die with this process, even if that is killed,
// and keeps the terminal's Ctrl-C from reaching it first.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
}
