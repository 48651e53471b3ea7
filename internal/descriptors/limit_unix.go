//go:build unix

package descriptors

import "syscall"

// limit gives the soft limit, which Go has raised to the hard one at the start.
func limit() int {
	var files syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &files); err != nil {
		return unlimited
	}
	return int(min(files.Cur, unlimited))
}
