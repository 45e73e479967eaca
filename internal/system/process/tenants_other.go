//go:build !linux

package process

// Tenants does nothing outside Linux. There Chrome has no wrapper script, so killing our own child is enough.
func Tenants(string) (kill func()) { return func() {} }
