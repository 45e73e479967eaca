//go:build unix

package daemon

import "syscall"

// checkWritable returns an error if no file could be created in a folder, for its permissions or a read-only mount.
func checkWritable(folder string) error {
	const writeAndSearch = 0o2 | 0o1 // W_OK and X_OK of access(2)
	return syscall.Access(folder, writeAndSearch)
}
