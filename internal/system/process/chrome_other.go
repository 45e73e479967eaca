//go:build !linux

package process

// FindChrome does nothing outside Linux. There Chrome has no wrapper script, so killing our own child is enough.
func FindChrome(string) (kill func()) { return func() {} }
