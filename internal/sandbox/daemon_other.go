//go:build !unix

package sandbox

import "syscall"

func daemonAttributes() *syscall.SysProcAttr { return nil }
