//go:build !linux

package process

// Reap does nothing: only in a Linux container can pagedrain be PID 1.
func Reap() (stop func()) { return func() {} }
