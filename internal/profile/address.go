package profile

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"
)

// CheckAddress returns an error for anything but an HTTP(S) address with a host.
func CheckAddress(address string) error {
	parsed, err := url.Parse(address)
	switch {
	case err != nil:
		return fmt.Errorf("the address cannot be read: %w", errors.Unwrap(err))
	case parsed.User != nil:
		return errors.New("the address holds a user name or password, which would be stored with the records")
	case parsed.Scheme != "http" && parsed.Scheme != "https":
		return fmt.Errorf("the address %q does not start with http:// or https://", address)
	case parsed.Hostname() == "":
		return fmt.Errorf("the address %q has no host", address)
	}
	return nil
}

var notInName = regexp.MustCompile(`[^\pL\pN.]+`)

// maxNameStem is how many characters of a URL go into the name made from it, so that the name fits in a table.
const maxNameStem = 48

// NameFor returns the name of a site that is given as a bare URL: its host and path, and a short hash of the whole URL.
func NameFor(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		parsed = &url.URL{}
	}
	hostAndPath := strings.ToLower(strings.TrimPrefix(parsed.Hostname(), "www.") + parsed.Path)
	stem := []rune(notInName.ReplaceAllString(hostAndPath, "-"))
	stem = stem[:min(len(stem), maxNameStem)]
	return fmt.Sprintf("%s-%.3x", strings.Trim(string(stem), "-."), sha256.Sum256([]byte(address)))
}
