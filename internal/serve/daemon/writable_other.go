//go:build !unix

package daemon

import "os"

// checkWritable only finds a folder that is missing. Here, a lack of permission shows when a profile is saved.
func checkWritable(folder string) error {
	_, err := os.Stat(folder)
	return err
}
