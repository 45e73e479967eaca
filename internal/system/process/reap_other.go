//go:build !linux

package process

// Reap does nothing: only in a Linux container can pagedrain be the first process.
func Reap() (stop func()) { return func() {} }
