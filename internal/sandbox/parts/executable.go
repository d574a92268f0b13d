package parts

import "runtime"

// Executable returns the file name of a program on this operating system.
func Executable(name string) string {
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
}
