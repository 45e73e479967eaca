//go:build !linux

package process

// evict has nothing to do where Chrome is started without a script, and ends as our child.
func evict(string) {}
