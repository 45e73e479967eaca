//go:build !linux

package process

// Tenants has nothing to kill where Chrome is started without a script, and ends as our child.
func Tenants(string) (kill func()) { return func() {} }
